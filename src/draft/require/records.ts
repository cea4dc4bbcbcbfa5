import type { Check } from "../../checks/task";
import type { Json, JsonObject } from "../../core/json";
import { numeralOf } from "../../views/numerals";
import { type Condition, formatSelector, type Segment } from "../../views/pointer";
import { textOf } from "../../views/pointer-match";
import { isElement, type Path, valueAt } from "../../views/view";
import { countMatching, gridConditions, membersReached, nameMember, portable, selectorSegment } from "../naming";
import { factsOf, isParagraph, kindCondition, kindOf, membersAt } from "../nodes";
import { pathKey } from "../paths";
import type { Prompt } from "../prompt/prompt";
import type { Edit } from "../study/edits";
import type { PartStudy } from "../study/part-study";
import type { Scene } from "../study/runs";
import { type KeptFact, keptFacts } from "./record-facts";
import { locateInEnd, placeIn, type Requirement, requirementFor } from "./requirement";

type Placement = { after?: string; before?: string };

/** Counts the members of an array that meet `conditions`; for a table, as the row check that says the same. */
export function countCheck(
  part: PartStudy,
  array: Segment[],
  conditions: Condition[],
  equals: number,
  placement: Placement = {},
  row?: Json,
): Check {
  const file = part.file.path;
  const [, table, rows] = array;
  const cells = conditions.flatMap((each) => ("field" in each && each.operator === "=" ? [each.field] : []));
  if (
    part.format === "sqlite" &&
    part.entry === "" &&
    table?.type === "key" &&
    rows?.type === "key" &&
    rows.key === "rows" &&
    row &&
    cells.length === conditions.length
  ) {
    const where = Object.fromEntries(cells.map((column) => [column, (row as JsonObject)[column] ?? null]));
    return { kind: "row_count", file, table: table.key, where, equals };
  }
  const hasNumber = conditions.some(({ value }) => numeralOf(value) !== undefined);
  const matching = conditions.length > 0 ? formatSelector(conditions) : undefined;
  return {
    kind: "member_count",
    file,
    pointer: placeIn(part, array),
    matching,
    ...placement,
    ...(hasNumber && { tolerance: 0 }),
    equals,
  };
}

/** The nearest members on either side that content can name. */
export function placementOf(part: PartStudy, path: Path, prompt: Prompt): Placement {
  const array = locateInEnd(part, path.slice(0, -1), prompt);
  const siblings = membersAt(part.view, path.slice(0, -1));
  const replayed = part.replays.map((view) => membersReached(view, array));
  const nearest = (direction: number): string | undefined => {
    for (
      let distance = 1, at = Number(path.at(-1)) + direction;
      distance <= 20 && siblings[at] !== undefined;
      distance++, at += direction
    ) {
      const conditions = nameMember(siblings, at, replayed, prompt);
      if (conditions) return formatSelector(conditions);
    }
    return undefined;
  };
  return { after: nearest(-1), before: nearest(1) };
}

function conditionsOf(facts: readonly KeptFact[], within: Json, from: number): Condition[] {
  const reachable = new Map(factsOf(within).map(({ path, condition }) => [pathKey(path), condition]));
  const conditions = facts.flatMap(({ path, tests }) => {
    const condition = reachable.get(pathKey(path.slice(from)));
    return condition
      ? tests.map((test) => ({
          ...condition,
          value: test.value,
          operator: test.operator === "=" ? condition.operator : test.operator,
        }))
      : [];
  });
  return [...new Map(conditions.map((condition) => [formatSelector([condition]), condition])).values()];
}

/**
 * The record inside `record` that a fact must be tested on: one of several of a kind, whose values belong together, or
 * one that brings a deep fact within a selector's reach. Empty for the record itself.
 */
function innerRecord(record: Json, fact: KeptFact): Path {
  const members = fact.path.flatMap((step, depth) => (typeof step === "number" ? [fact.path.slice(0, depth + 1)] : []));
  const isRepeated = (path: Path): boolean => {
    const member = valueAt(record, path);
    const isComposite = factsOf(member ?? null, 3).length > 1;
    return (
      isComposite &&
      membersAt(record, path.slice(0, -1)).filter((sibling) => kindOf(sibling) === kindOf(member)).length > 1
    );
  };
  const isInReach = (path: Path): boolean =>
    conditionsOf([fact], valueAt(record, path) ?? null, path.length).length > 0;
  return (
    members.findLast((path) => isRepeated(path) && isInReach(path)) ??
    (fact.condition ? [] : (members.find(isInReach) ?? []))
  );
}

/** One value in a row of like values: its position is its column, which is content. */
export function isCell(view: Json, path: Path): boolean {
  const [member, siblings] = [valueAt(view, path), membersAt(view, path.slice(0, -1))];
  const [row, rows] = [valueAt(view, path.slice(0, -2)), membersAt(view, path.slice(0, -3))];
  if (!isElement(member) || isParagraph(member) || gridConditions(member, siblings).length > 0) return false;
  const isGrid =
    siblings.every((each) => kindOf(each) === member.name) &&
    rows.filter((each) => kindOf(each) === kindOf(row)).length > 1;
  return isGrid && /cell$|^(?:\w+:)?t[cd]$/i.test(member.name);
}

export function requireAdded(edit: Edit, fellows: readonly Edit[], scene: Scene): Requirement {
  const { part, after: record = null, newPath = [] } = edit;
  const { prompt } = scene;
  const array = locateInEnd(part, newPath.slice(0, -1), prompt);
  const [siblings, earlier] = [membersAt(part.view, newPath.slice(0, -1)), membersReached(part.base, array)];
  const removals = fellows.filter(({ kind }) => kind === "removed");
  const describe = (everything: boolean) => {
    const facts = keptFacts(
      edit,
      removals.map(({ before }) => before ?? null),
      scene,
      everything,
    );
    const conditions = [...kindCondition(record), ...gridConditions(record, siblings)];
    const grid = new Set(conditions.map((condition) => formatSelector([condition])));
    return {
      facts,
      conditions: [
        ...conditions,
        ...conditionsOf(facts, record, 0).filter((each) => !grid.has(formatSelector([each]))),
      ],
    };
  };
  const asked = describe(false);
  const { facts, conditions } = countMatching(earlier, asked.conditions) === 0 ? asked : describe(true);
  const selector: Segment = conditions.length > 0 ? selectorSegment(conditions) : { type: "glob", pieces: ["", ""] };

  const replaces = removals.some(
    ({ otherParent, before }) => pathKey(otherParent ?? []) === pathKey(newPath.slice(0, -1)) && isParagraph(before),
  );
  const isPlaced =
    part.format !== "sqlite" &&
    gridConditions(record, siblings).length === 0 &&
    edit.doubt === undefined &&
    (replaces || (prompt.asksFor("placement") && textOrStated(edit)));
  const count = countMatching(siblings, conditions);
  const checks = [countCheck(part, array, conditions, count, {}, record)];
  const placement = isPlaced && count === 1 ? placementOf(part, newPath, prompt) : {};
  if (placement.after ?? placement.before) checks.push(countCheck(part, array, conditions, 1, placement));

  for (const group of Map.groupBy(facts, (fact) => pathKey(innerRecord(record, fact))).values()) {
    const path = innerRecord(record, group[0] as KeptFact);
    const inner = valueAt(record, path) ?? null;
    if (path.length === 0 || (group.length === 1 && group[0]?.condition)) continue;
    const pointer = placeIn(part, [...array, selector, { type: "descend" }]);
    const matching = formatSelector([...kindCondition(inner), ...conditionsOf(group, inner, path.length)]);
    checks.push({ kind: "member_count", file: part.file.path, pointer, matching, tolerance: 0, at_least: 1 });
  }
  const values = facts.flatMap(({ tests }) => tests.map(({ value }) => value));
  return requirementFor(edit, checks, [[...array, selector]], values);
}

const textOrStated = ({ after, stated }: Edit): boolean =>
  Boolean(textOf(after)) || (stated.length > 0 && !factsOf(after ?? null).some(({ name }) => /style/i.test(name)));

/** Conditions for a member that has twins, which no selector tells apart: all that it holds. */
export function conditionsForAll(member: Json): Condition[] {
  const own = factsOf(member, 8).flatMap(({ condition, value }) =>
    condition && value.length < 400 ? [portable(condition)] : [],
  );
  return [...kindCondition(member), ...own];
}

export function requireRemoved(edit: Edit, { prompt }: Scene): Requirement {
  const { part, before: record = null, oldPath = [], otherParent = [] } = edit;
  const array = locateInEnd(part, otherParent, prompt);
  const [earlier, left] = [membersAt(part.base, oldPath.slice(0, -1)), membersAt(part.view, otherParent)];
  const conditions =
    nameMember(earlier, Number(oldPath.at(-1)), [[...left, record]], prompt) ?? conditionsForAll(record);
  const check = countCheck(part, array, conditions, countMatching(left, conditions), {}, record);
  return requirementFor(edit, [check], conditions.length > 0 ? [[...array, selectorSegment(conditions)]] : []);
}

export function requireMoved(edit: Edit, { prompt }: Scene): Requirement {
  const { part, newPath = [] } = edit;
  const array = locateInEnd(part, newPath.slice(0, -1), prompt);
  const siblings = membersAt(part.view, newPath.slice(0, -1));
  const others = [part.base, ...part.replays].map((view) => membersReached(view, array));
  const conditions = nameMember(siblings, Number(newPath.at(-1)), others, prompt);
  if (!conditions) return requirementFor(edit, [], []);
  const check = countCheck(part, array, conditions, 1, placementOf(part, newPath, prompt));
  return requirementFor(edit, [check], [[...array, selectorSegment(conditions)]]);
}
