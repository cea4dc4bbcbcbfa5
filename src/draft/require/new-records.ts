import type { Check } from "../../checks/task/schema";
import type { Json } from "../../core/json";
import { textOf } from "../../views/pointer/match";
import { type Condition, formatSelector, keySegment, type Segment, selectorSegment } from "../../views/pointer/syntax";
import { factsOf, isParagraph, kindCondition, kindOf, membersAt } from "../../views/tree/nodes";
import { pathKey } from "../../views/tree/paths";
import { holdsRandomId } from "../../views/tree/values";
import { isElement, type Path, valueAt } from "../../views/view";
import { countMatching, gridConditions, membersReached } from "../naming";
import type { Prompt } from "../prompt/prompt";
import type { Edit } from "../study/edits";
import type { Scene } from "../study/runs";
import { cellChecks, isCell } from "./cells";
import { newStyleChecks } from "./formatting";
import { type KeptFact, keptFacts } from "./record-facts";
import { blankAmongTexts, countCheck, distinct, placementOf } from "./records";
import { locateInEnd, placeIn, pointerIn, type Requirement, requirementFor, wholeRecordChecks } from "./requirement";

/** The facts as conditions on the record that is `from` steps into their paths. Those out of its reach are left out. */
function conditionsOf(facts: readonly KeptFact[], within: Json, from: number): Condition[] {
  const reachable = new Map(factsOf(within).map(({ path, condition }) => [pathKey(path), condition]));
  return facts.flatMap(({ path, tests }) => {
    const condition = reachable.get(pathKey(path.slice(from)));
    if (!condition) return [];
    return tests.map(({ operator, value }) => ({
      ...condition,
      value,
      operator: operator === "=" ? condition.operator : operator,
    }));
  });
}

/**
 * The record inside `record` that a fact must be tested on: one of several of a kind, whose values belong together, or
 * one that brings a deep fact within a selector's reach. Empty for the record itself.
 */
function innerRecord(record: Json, fact: KeptFact): Path {
  const members = fact.path.flatMap((step, depth) => (typeof step === "number" ? [fact.path.slice(0, depth + 1)] : []));
  const isRepeated = (path: Path): boolean => {
    const member = valueAt(record, path) ?? null;
    const alike = membersAt(record, path.slice(0, -1)).filter((sibling) => kindOf(sibling) === kindOf(member));
    return alike.length > 1 && factsOf(member, 3).length > 1;
  };
  const isInReach = (path: Path): boolean =>
    conditionsOf([fact], valueAt(record, path) ?? null, path.length).length > 0;
  return (
    members.findLast((path) => isRepeated(path) && isInReach(path)) ??
    (fact.condition ? [] : (members.find(isInReach) ?? []))
  );
}

interface Description {
  /** What selects the record itself. */
  conditions: Condition[];
  /** What selects each record inside it. */
  inner: Condition[][];
}

function describe(record: Json, siblings: readonly Json[], facts: readonly KeptFact[]): Description {
  const own = [...kindCondition(record), ...gridConditions(record, siblings)];
  const inner: Condition[][] = [];
  for (const group of Map.groupBy(facts, (fact) => pathKey(innerRecord(record, fact))).values()) {
    const path = innerRecord(record, group[0] as KeptFact);
    const member = valueAt(record, path) ?? null;
    const address = path.length > 0 ? gridConditions(member, membersAt(record, path.slice(0, -1))) : [];
    const staysOnRecord = path.length === 0 || (group.length === 1 && group[0]?.condition && address.length === 0);
    // Words tell the record from its fellows wherever they are in it.
    own.push(
      ...conditionsOf(
        staysOnRecord
          ? group
          : group.filter(({ isText, value }) => isText && /\p{L}{3}/u.test(value) && !holdsRandomId(value)),
        record,
        0,
      ),
    );
    if (!staysOnRecord)
      inner.push(distinct([...kindCondition(member), ...address, ...conditionsOf(group, member, path.length)]));
  }
  return { conditions: distinct([...own, ...blankAmongTexts(record, siblings)]), inner };
}

/** Each line of a longer text is looked for on its own. Together they must be all of it, however they are spaced. */
function wholeTextChecks(
  { part, newPath = [] }: Edit,
  facts: readonly KeptFact[],
  place: Segment[],
  prompt: Prompt,
): Check[] {
  const isWhole = ({ value, tests, isText }: KeptFact): boolean =>
    isText && tests.length > 1 && tests.map((test) => test.value).join(" ") === value.replace(/\s+/g, " ").trim();
  return facts.filter(isWhole).map(({ path, value }) => {
    const pointer = pointerIn(part, [
      ...place,
      ...locateInEnd(part, [...newPath, ...path], prompt).slice(place.length),
    ]);
    return { kind: "text_equals", file: part.file.path, pointer, value, normalize_whitespace: true };
  });
}

/** A new record must stand where it does if it replaces a paragraph, or if the prompt says where and it is content. */
function isPlaced(
  { part, newPath = [], after = null, stated }: Edit,
  removals: readonly Edit[],
  { prompt }: Scene,
): boolean {
  const hasNoOrder = part.format === "sqlite" || (part.entry === "/document" && !part.isResolved);
  if (hasNoOrder || typeof newPath.at(-1) !== "number") return false;
  const siblings = membersAt(part.view, newPath.slice(0, -1));
  if (
    gridConditions(after, siblings).length > 0 ||
    siblings.filter((each) => kindOf(each) === kindOf(after)).length < 2
  )
    return false;
  const replaces = removals.some(
    ({ otherParent = [], before }) => pathKey(otherParent) === pathKey(newPath.slice(0, -1)) && isParagraph(before),
  );
  const isContent = Boolean(textOf(after)) || (stated.length > 0 && !/style/i.test(kindOf(after)));
  return replaces || (prompt.asksFor("placement") && isContent);
}

/** `fellows` are the other required edits of the same part, among which a record that moved here was removed. */
export function requireAdded(edit: Edit, fellows: readonly Edit[], scene: Scene): Requirement {
  const { part, after: record = null, newPath = [] } = edit;
  const array = locateInEnd(part, newPath.slice(0, -1), scene.prompt);
  const siblings = membersAt(part.view, newPath.slice(0, -1));
  const removals = fellows.filter(({ kind }) => kind === "removed");
  const isRow =
    isElement(record) && record.children.some((_, index) => isCell(part.view, [...newPath, "children", index]));
  const factsWanted = (everything: boolean): KeptFact[] => {
    const kept = keptFacts(
      edit,
      removals.map(({ before }) => before ?? null),
      scene,
      everything,
    );
    // How a cell shows a number depends on its format, so a row goes by its words.
    const words = kept.filter(({ isText, value }) => isText && /\p{L}{2}/u.test(value));
    return isRow && words.length > 0 ? words : kept;
  };
  const isNew =
    countMatching(membersReached(part.base, array), describe(record, siblings, factsWanted(false)).conditions) === 0;
  const facts = factsWanted(!isNew);
  const described = describe(record, siblings, facts);
  const conditions = isNew
    ? described.conditions
    : distinct([...described.conditions, ...conditionsOf(facts, record, 0)]);
  const place = [
    ...array,
    conditions.length > 0 ? selectorSegment(conditions) : ({ type: "glob", pieces: ["", ""] } satisfies Segment),
  ];

  const count = countMatching(siblings, conditions);
  const checks = [countCheck(part, array, conditions, count, {}, record)];
  const placement = count === 1 && isPlaced(edit, removals, scene) ? placementOf(part, newPath, scene.prompt) : {};
  if (placement.after ?? placement.before) checks.push(countCheck(part, array, conditions, 1, placement));
  if (count === 1 && conditions.length > 0) checks.push(...wholeRecordChecks(edit, place));
  if (isRow && count === 1) checks.push(...cellChecks(part, record.children, [...place, keySegment("children")]));
  else {
    const at = { file: part.file.path, pointer: placeIn(part, [...place, { type: "descend" }]) };
    for (const inner of described.inner)
      checks.push({ kind: "member_count", ...at, matching: formatSelector(inner), at_least: 1 });
    checks.push(
      ...newStyleChecks(edit, place, scene),
      ...(count === 1 ? wholeTextChecks(edit, facts, place, scene.prompt) : []),
    );
  }
  return requirementFor(
    edit,
    checks,
    [place],
    facts.flatMap(({ tests }) => tests.map(({ value }) => value)),
  );
}
