import type { Check } from "../../checks/task";
import type { Json } from "../../core/json";
import { type Condition, formatSelector, keySegment, type Segment } from "../../views/pointer";
import { textOf } from "../../views/pointer-match";
import { isElement, type Path, valueAt } from "../../views/view";
import { countMatching, gridConditions, membersReached, selectorSegment } from "../naming";
import { factsOf, isParagraph, kindCondition, kindOf, membersAt } from "../nodes";
import { pathKey } from "../paths";
import type { Edit } from "../study/edits";
import type { Scene } from "../study/runs";
import { cellChecks, isCell } from "./cells";
import { newStyleChecks } from "./formatting";
import { type KeptFact, keptFacts } from "./record-facts";
import { countCheck, distinct, placementOf } from "./records";
import { locateInEnd, placeIn, type Requirement, requirementFor } from "./requirement";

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

function innerChecks({ part, after: record = null }: Edit, facts: readonly KeptFact[], place: Segment[]): Check[] {
  return [...Map.groupBy(facts, (fact) => pathKey(innerRecord(record, fact))).values()].flatMap((group): Check[] => {
    const path = innerRecord(record, group[0] as KeptFact);
    const inner = valueAt(record, path) ?? null;
    if (path.length === 0 || (group.length === 1 && group[0]?.condition)) return [];
    const matching = formatSelector(distinct([...kindCondition(inner), ...conditionsOf(group, inner, path.length)]));
    const pointer = placeIn(part, [...place, { type: "descend" }]);
    return [{ kind: "member_count", file: part.file.path, pointer, matching, tolerance: 0, at_least: 1 }];
  });
}

/** A new record must stand where it does if it replaces a paragraph, or if the prompt says where and it is content. */
function isPlaced(
  { part, newPath = [], after = null, stated }: Edit,
  removals: readonly Edit[],
  { prompt }: Scene,
): boolean {
  if (part.format === "sqlite" || typeof newPath.at(-1) !== "number") return false;
  if (gridConditions(after, membersAt(part.view, newPath.slice(0, -1))).length > 0) return false;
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
  const describe = (everything: boolean) => {
    const kept = keptFacts(
      edit,
      removals.map(({ before }) => before ?? null),
      scene,
      everything,
    );
    // How a cell shows a number depends on its format, so a row goes by its words.
    const words = kept.filter(({ isText, value }) => isText && /\p{L}{2}/u.test(value));
    const facts = isRow && words.length > 0 ? words : kept;
    return {
      facts,
      conditions: distinct([
        ...kindCondition(record),
        ...gridConditions(record, siblings),
        ...conditionsOf(facts, record, 0),
      ]),
    };
  };
  const asked = describe(false);
  const { facts, conditions } =
    countMatching(membersReached(part.base, array), asked.conditions) === 0 ? asked : describe(true);
  const place = [
    ...array,
    conditions.length > 0 ? selectorSegment(conditions) : ({ type: "glob", pieces: ["", ""] } satisfies Segment),
  ];

  const count = countMatching(siblings, conditions);
  const checks = [countCheck(part, array, conditions, count, {}, record)];
  const placement = count === 1 && isPlaced(edit, removals, scene) ? placementOf(part, newPath, scene.prompt) : {};
  if (placement.after ?? placement.before) checks.push(countCheck(part, array, conditions, 1, placement));
  if (isRow && count === 1) checks.push(...cellChecks(part, record.children, [...place, keySegment("children")]));
  else checks.push(...innerChecks(edit, facts, place), ...newStyleChecks(edit, place, scene));
  return requirementFor(
    edit,
    checks,
    [place],
    facts.flatMap(({ tests }) => tests.map(({ value }) => value)),
  );
}
