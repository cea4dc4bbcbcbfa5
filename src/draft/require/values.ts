import type { Check } from "../../checks/task/schema";
import { numeralOf } from "../../views/numerals";
import { textOf } from "../../views/pointer/match";
import { type Condition, keySegment, type Segment, selectorSegment } from "../../views/pointer/syntax";
import { factsOf, isFormulaFact, isScalar, isStoredNumber, kindCondition, membersAt } from "../../views/tree/nodes";
import { pathKey } from "../../views/tree/paths";
import { isElement, valueAt } from "../../views/view";
import { countMatching } from "../naming";
import { holdsOtherDays, isOwnId } from "../signs";
import { isFirstStamp } from "../study/doubts";
import type { Edit } from "../study/edits";
import type { Scene } from "../study/runs";
import { isCell } from "./cells";
import { newStyleChecks } from "./formatting";
import { DECLARATIONS, isCompound, testsFor } from "./record-facts";
import { countCheck, placementOf } from "./records";
import { locateInEnd, pointerIn, type Requirement, requirementFor, wholeRecordChecks } from "./requirement";

const MOST_PIECES = 16;

/** A paragraph or list item has nothing but its text to go by, so it is named by its new text and its neighbours. */
function requireByOwnText(edit: Edit, array: Segment[], scene: Scene): Requirement | undefined {
  const { part, oldPath = [], newPath = [] } = edit;
  const [before = "", after = ""] = [textOf(edit.before), textOf(edit.after)];
  const kind = kindCondition(valueAt(part.view, newPath));
  const old: Condition[] = [...kind, { steps: [], operator: "=", value: before }];
  const tests = testsFor(after, scene);
  const wanted: Condition[] = [...kind, ...tests.map((test) => ({ steps: [], ...test }))];
  const [earlier, siblings] = [membersAt(part.base, oldPath.slice(0, -1)), membersAt(part.view, newPath.slice(0, -1))];
  const isUnique = countMatching(earlier, old) === 1 && countMatching(siblings, wanted) === 1;
  if (!isUnique || numeralOf(after) !== undefined || isCell(part.view, newPath)) return undefined;
  const checks = [
    countCheck(part, array, wanted, 1, placementOf(part, newPath, scene.prompt)),
    countCheck(part, array, old, countMatching(siblings, old)),
    ...newStyleChecks(edit, [...array, selectorSegment(wanted)], scene),
    ...wholeRecordChecks(edit, [...array, selectorSegment(wanted)]),
  ];
  const places = [old, wanted].map((conditions) => [...array, selectorSegment(conditions)]);
  return requirementFor(
    edit,
    checks,
    places,
    tests.map(({ value }) => value),
  );
}

/** A check that a value does not hold a piece, which only a count of its record can say. Empty where there is no record. */
function lacks({ part, newPath = [] }: Edit, segments: Segment[], piece: string): Check[] {
  const depth = newPath.findLastIndex((step) => typeof step === "number");
  const record = segments[depth];
  const facts = factsOf(valueAt(part.view, newPath.slice(0, depth + 1)) ?? null);
  const condition = facts.find(({ path }) => pathKey(path) === pathKey(newPath.slice(depth + 1)))?.condition;
  if (record?.type !== "selector" || !condition) return [];
  return [
    countCheck(
      part,
      segments.slice(0, depth),
      [...record.conditions, { ...condition, operator: "*=", value: piece }],
      0,
    ),
  ];
}

/** Markup, a list of styles or a long text: it must hold its pieces, the new ones first, and not those that it lost. */
function pieceChecks(edit: Edit, segments: Segment[], at: { file: string; pointer: string }, scene: Scene): Check[] {
  const [before = "", after = ""] = [textOf(edit.before), textOf(edit.after)];
  const piecesIn = (text: string): string[] => testsFor(text, scene).map(({ value }) => value);
  const pieces = piecesIn(after).sort((left, right) => Number(before.includes(left)) - Number(before.includes(right)));
  const held = pieces.slice(0, MOST_PIECES).map((value): Check => {
    const holds: Check = { kind: "text_contains", ...at, value };
    // A style that comes along unasked may be the default, spelled out.
    const name = DECLARATIONS.test(after) ? value.replace(/(?<=[:=]).*/, "") : "";
    const isIncidental =
      edit.stated.length > 0 &&
      !before.includes(name) &&
      !edit.stated.some((each) => value.toLowerCase().includes(each.toLowerCase()));
    const absent =
      isIncidental && scene.prompt.states(value.slice(name.length)) === undefined ? lacks(edit, segments, name) : [];
    return absent.length > 0 ? { kind: "any_of", checks: [holds, ...absent] } : holds;
  });
  const lost = isCompound(before) ? piecesIn(before).filter((piece) => !after.includes(piece)) : [];
  return [...held, ...lost.slice(0, MOST_PIECES).flatMap((piece) => lacks(edit, segments, piece))];
}

/** A record may be edited by making it anew, so its id is free, unless the id is what names it. */
function ownIdPlaces({ part, newPath = [] }: Edit, segments: Segment[]): Segment[][] {
  const depth = newPath.findLastIndex((step) => typeof step === "number");
  const record = segments[depth];
  if (record?.type !== "selector") return [];
  return factsOf(valueAt(part.view, newPath.slice(0, depth + 1)) ?? null, 30)
    .filter(({ name, names, value, isText }) => names.length === 1 && !isText && isOwnId(name) && /\d/.test(value))
    .filter(({ value }) => record.conditions.every((condition) => condition.value !== value))
    .map(({ path }) => [...segments.slice(0, depth + 1), ...path.map(keySegment)]);
}

/** Lines of plain text count as a whole, unless some were only added and the prompt leaves their place open. */
function isWholeText({ before, after }: Edit, tests: readonly { value: string }[], { prompt }: Scene): boolean {
  const [old = "", text = ""] = [textOf(before), textOf(after)];
  const isPlain = text.includes("\n") && tests.map(({ value }) => value).join(" ") === text.replace(/\s+/g, " ").trim();
  const lines = new Set(text.split("\n"));
  return isPlain && (old === "" || prompt.asksFor("placement") || old.split("\n").some((line) => !lines.has(line)));
}

/** A value that is new or changed under a key, in an attribute or as an element's text. */
export function requireValue(edit: Edit, scene: Scene): Requirement {
  const { part, newPath = [], after = null, unit } = edit;
  const segments = locateInEnd(part, newPath, scene.prompt);
  const isPositional = typeof newPath.at(-1) === "number" && segments.at(-1)?.type === "key";
  const byOwnText = isPositional && requireByOwnText(edit, segments.slice(0, -1), scene);
  if (byOwnText) return byOwnText;

  const text = textOf(after) ?? "";
  const node = valueAt(part.view, newPath);
  // `text_equals` compares characters, so a number that an element holds is checked as its only child.
  const isBareNumber =
    isElement(node) &&
    node.children.length === 1 &&
    node.children[0] === text &&
    numeralOf(text) !== undefined &&
    part.numerals(newPath) !== "text";
  const tests = testsFor(text, scene, unit && !isBareNumber ? "text" : part.numerals(newPath));
  const at = { file: part.file.path, pointer: pointerIn(part, segments) };
  // Where the result is stored, any formula that gives it is right.
  const cell = factsOf(valueAt(part.view, newPath.slice(0, -2)) ?? null, 10);
  const hasResult = isFormulaFact({ name: edit.names.at(-1) ?? "", value: text }) && cell.some(isStoredNumber);
  const checks: Check[] = [];
  const isStamp = isFirstStamp(edit, scene.prompt) && !holdsOtherDays(text, scene.at);
  if (hasResult) checks.push({ kind: "text_contains", ...at, value: "" });
  // Until the year 3000 or so, a time starts with the digit that it does today.
  else if (isStamp) checks.push({ kind: "text_contains", ...at, value: /\d{4}/.exec(text)?.[0][0] ?? "" });
  else if (isWholeText(edit, tests, scene))
    checks.push({ kind: "text_equals", ...at, value: text, normalize_whitespace: true });
  else if (isScalar(after) && tests[0]?.operator !== "=") {
    checks.push(...pieceChecks(edit, segments, at, scene));
  } else if (isBareNumber) {
    checks.push({ kind: "value_equals", ...at, pointer: `${at.pointer}/children`, value: [tests[0]?.value ?? text] });
  } else if (unit) checks.push({ kind: "text_equals", ...at, value: tests[0]?.value ?? text });
  else
    checks.push({ kind: "value_equals", ...at, value: typeof after === "string" ? (tests[0]?.value ?? after) : after });
  checks.push(...newStyleChecks(edit, segments, scene), ...(unit ? wholeRecordChecks(edit, segments) : []));
  return requirementFor(
    edit,
    checks,
    [segments, ...ownIdPlaces(edit, segments)],
    hasResult || isStamp ? [] : tests.map(({ value }) => value),
  );
}

export function requireKeyRemoved(edit: Edit, { prompt }: Scene): Requirement {
  const { part, oldPath = [], otherParent = [] } = edit;
  const segments = [...locateInEnd(part, otherParent, prompt), keySegment(oldPath.at(-1) ?? "")];
  return requirementFor(
    edit,
    [{ kind: "value_absent", file: part.file.path, pointer: pointerIn(part, segments) }],
    [segments],
  );
}
