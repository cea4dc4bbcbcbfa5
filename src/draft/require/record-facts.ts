import type { Json } from "../../core/json";
import { localName } from "../../views/formats/office/elements";
import { type NumeralKind, numeralOf } from "../../views/numerals";
import { findAll } from "../../views/pointer/resolve";
import type { Condition } from "../../views/pointer/syntax";
import {
  type Fact,
  factsOf,
  isFormulaFact,
  isScalar,
  isStoredNumber,
  kindOf,
  membersAt,
  namesAlong,
} from "../../views/tree/nodes";
import { pathKey } from "../../views/tree/paths";
import { holdsRandomId } from "../../views/tree/values";
import type { Path } from "../../views/view";
import { valueAt } from "../../views/view";
import { gridConditions } from "../naming";
import { datesIn } from "../prompt/dates";
import type { Prompt } from "../prompt/prompt";
import { wordsOf } from "../prompt/words";
import {
  holdsOtherDays,
  holdsTime,
  isChoice,
  isCountedName,
  isIdName,
  isOwnId,
  signAmong,
  steadyPieces,
} from "../signs";
import { type Edit, statedInFact } from "../study/edits";
import type { PartStudy } from "../study/part-study";
import type { Scene } from "../study/runs";

const LONGEST_WHOLE_VALUE = 400;
const MOST_UNSTATED_FACTS = 12;
/** A list of styles, such as `fill:red;stroke:none`. */
export const DECLARATIONS = /^[\w-]+[:=][^;\n]*(?:;\s*[\w-]+[:=][^;\n]*)+;?$/;
/** A size or an outline, which no two hands draw alike. */
const MEASURE = /^[-\d\s.,;a-zA-Z()]*\d\.\d[-\d\s.,;a-zA-Z()]*$/;

/** A fact worth checking, and what of its value: all of it, or pieces. */
export interface KeptFact extends Fact {
  tests: Pick<Condition, "operator" | "value">[];
}

/** The readable pieces of markup or of a long text, which an application may wrap differently each time. */
export function piecesOf(value: string): string[] {
  if (DECLARATIONS.test(value))
    return value
      .split(";")
      .map((piece) => piece.trim())
      .filter(Boolean);
  const body = value.replace(/<(head|style)\b[\s\S]*?<\/\1>/gi, "");
  return body
    .split(/<[^>]*>|\n/)
    .map((piece) => piece.trim())
    .filter((piece) => piece !== "" && piece.length <= LONGEST_WHOLE_VALUE);
}

export const isCompound = (value: string): boolean =>
  value.length > LONGEST_WHOLE_VALUE || value.includes("\n") || /^\s*<[^>]+>/.test(value) || DECLARATIONS.test(value);

/** `437.799999999999999989` reads better as `437.8`, and they compare equal. */
const shortestNumeral = (numeral: string): string =>
  /^-?\d+\.\d{12,}$/.test(numeral) ? String(Number(Number(numeral).toPrecision(14))) : numeral;

/** How to test a value so that a moment, a random id or this machine's paths inside it do not count. */
export function testsFor(
  value: string,
  { prompt, localTexts, at }: Scene,
  kind: NumeralKind = "text",
): KeptFact["tests"] {
  if (numeralOf(value) !== undefined)
    return [{ operator: "=", value: kind === "text" ? value : shortestNumeral(value) }];
  const [date] = datesIn(value);
  const hasUnstatedTime =
    date &&
    value.startsWith(date.spelled) &&
    /^[T ]\d\d:/.test(value.slice(date.spelled.length)) &&
    !prompt.namesTimeOfDay();
  if (hasUnstatedTime && prompt.states(value)) return [{ operator: "^=", value: date.spelled }];
  const isStated = (piece: string): boolean =>
    (holdsOtherDays(value, at) && !holdsRandomId(piece)) ||
    prompt.states(piece) !== undefined ||
    prompt.text.includes(piece.replace(/^T|:00.{0,6}$/g, ""));
  const pieces = (isCompound(value) ? piecesOf(value) : [value])
    .flatMap((piece) =>
      localTexts.reduce((rest, local) => rest.flatMap((each) => each.split(local).slice(-1)), [piece]),
    )
    .flatMap((piece) => steadyPieces(piece, isStated));
  if (pieces.length === 1 && pieces[0] === value) return [{ operator: "=", value }];
  return pieces
    .filter((piece) => /[\p{L}\d]{2}/u.test(piece))
    .map((piece) => ({ operator: "*=", value: piece.trim() }));
}

const statedRecords = new WeakMap<PartStudy, { kinds: string[]; ids: Set<string> }[]>();

/** The records that stood before the demonstration and that the prompt names, such as an account or a folder. */
function recordsNamedBy(prompt: Prompt, part: PartStudy) {
  return statedRecords.getOrInsertComputed(part, () =>
    findAll(part.base, [{ type: "descend" }]).flatMap(({ path, value }) => {
      if (typeof path.at(-1) !== "number" || isScalar(value)) return [];
      const own = factsOf(value, 24).filter(({ names }) => names.length === 1);
      if (!own.some((fact) => /\p{L}{2}/u.test(fact.value) && !isIdName(fact.name) && prompt.states(fact.value)))
        return [];
      const ids = own
        .filter(({ name }) => isIdName(name) || /^(?:number|nb|no)$/i.test(localName(name)))
        .map((fact) => fact.value);
      return [{ kinds: namesAlong(part.format, part.base, path).slice(-1).flatMap(wordsOf), ids: new Set(ids) }];
    }),
  );
}

/** Whether a field places its record under one that the prompt names. */
function placesRecord({ name, value }: Fact, part: PartStudy, prompt: Prompt): boolean {
  if (isOwnId(name)) return false;
  const words = wordsOf(localName(name)).filter((word) => word !== "id");
  if (words.some((word) => /^(?:parent|father|folder)$/.test(word))) return true;
  const alike = (left: string, right: string): boolean => left.startsWith(right) || right.startsWith(left);
  return recordsNamedBy(prompt, part).some(
    ({ kinds, ids }) =>
      ids.has(value) &&
      (value.length >= 8 ||
        /\p{L}/u.test(value) ||
        words.some((word) => word.length > 1 && kinds.some((kind) => alike(kind, word)))),
  );
}

/** Whether every earlier record of its kind agrees on another value, which is then the default. */
function departsFromDefault(fact: Fact, earlier: readonly Fact[][]): boolean {
  const usual = new Set(
    earlier.map((facts) => facts.find(({ names }) => names.join("/") === fact.names.join("/"))?.value),
  );
  // So is a grade that no other record has, such as the one urgent task's. A place in the list is new by its nature.
  const isGrade =
    /^\d$/.test(fact.value) &&
    !wordsOf(fact.name).some((word) => /^(?:order|index|rank|sort|number|nr|no)$/.test(word));
  if (isGrade && usual.size > 1 && !usual.has(fact.value) && !usual.has(undefined)) return true;
  return (
    earlier.length >= 2 && isChoice(fact.value) && usual.size === 1 && !usual.has(fact.value) && !usual.has(undefined)
  );
}

/** The values of a new record that the task asked for, or that say where it belongs. Ids and defaults stay free. */
export function keptFacts(edit: Edit, removed: readonly Json[], scene: Scene, everything = false): KeptFact[] {
  const { part, after = null, newPath = [] } = edit;
  const { prompt } = scene;
  const facts = factsOf(after);
  const earlier = membersAt(part.view, newPath.slice(0, -1))
    .filter((member) => member !== after && kindOf(member) === kindOf(after))
    .slice(0, 50)
    .map((member) => factsOf(member));
  const carried = new Set(removed.flatMap((record) => factsOf(record).map(({ name, value }) => `${name}=${value}`)));
  const at = (fact: Fact): Path => [...newPath, ...fact.path];
  const isSteady = (fact: Fact): boolean =>
    !part.volatile.covers(at(fact)) &&
    !isOwnId(fact.name) &&
    !holdsRandomId(fact.value) &&
    (fact.isText || !isCountedName(fact.value)) &&
    !(holdsTime(fact.value) && part.replays.length === 0) &&
    !signAmong(
      fact.names,
      ["view", "history", "time", "upkeep", ...(prompt.asksFor("geometry") ? [] : ["geometry" as const])],
      prompt,
    );
  const isStated = (fact: Fact): boolean =>
    statedInFact(fact, prompt).length > 0 && (isSteady(fact) || !signAmong([fact.name], ["view", "time"], prompt));
  // A new row's addressed cells are all content, though a word among them may be stored as a number.
  const isInCell = ({ path, isText }: Fact): boolean =>
    isText &&
    path.length === 4 &&
    gridConditions(valueAt(after, path.slice(0, 2)) ?? null, membersAt(after, ["children"])).length > 0;
  // A calendar or an address book writes a property only when it is set, as a repeat or a reminder is.
  const isExtra = ({ names, value }: Fact): boolean =>
    part.entry === "/document" &&
    !part.isResolved &&
    !holdsTime(value) &&
    !earlier.some((others) => others.some((other) => other.names.join("/") === names.join("/")));
  const isAsked = (fact: Fact): boolean =>
    isStated(fact) ||
    isInCell(fact) ||
    placesRecord(fact, part, prompt) ||
    (isSteady(fact) &&
      !isIdName(fact.name) &&
      (prompt.names(fact.name) ||
        fact.names.join("/") === part.body ||
        isFormulaFact(fact) ||
        departsFromDefault(fact, earlier) ||
        isExtra(fact) ||
        (/\p{L}{2}/u.test(fact.value) && carried.has(`${fact.name}=${fact.value}`))));
  const asked = facts.filter(isAsked);
  const rest =
    everything || !asked.some(isStated)
      ? facts.filter(
          (fact) =>
            isSteady(fact) &&
            !isIdName(fact.name) &&
            (fact.isText || isStoredNumber(fact) || !MEASURE.test(fact.value)) &&
            !asked.includes(fact) &&
            fact.value !== "",
        )
      : [];
  const cellOf = ({ path }: Fact): string => pathKey(path.slice(0, -2));
  const computed = new Set(facts.filter(isFormulaFact).map(cellOf));
  const results = facts.filter((fact) => isStoredNumber(fact) && computed.has(cellOf(fact)) && isSteady(fact));
  const kept = [
    ...asked,
    ...results,
    ...rest.sort((left, right) => Number(right.isText) - Number(left.isText)).slice(0, MOST_UNSTATED_FACTS),
  ];
  return [...new Set(kept)].map((fact) => {
    // Where the result is stored, any formula that gives it is right.
    if (isFormulaFact(fact) && results.some((result) => cellOf(result) === cellOf(fact)))
      return { ...fact, tests: [{ operator: "*=", value: "" }] };
    if (placesRecord(fact, part, prompt)) return { ...fact, tests: [{ operator: "=", value: fact.value }] };
    const tests = testsFor(fact.value, scene, part.numerals(at(fact)));
    const telling = tests.filter(({ value }) => prompt.statedIn(value).length > 0);
    return { ...fact, tests: tests.length > 1 && telling.length > 0 ? telling : tests };
  });
}
