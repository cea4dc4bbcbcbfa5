import type { Check } from "../../checks/task/schema";
import type { Json, JsonObject } from "../../core/json";
import { textOf } from "../../views/pointer/match";
import { type Condition, formatSelector, type Segment, selectorSegment } from "../../views/pointer/syntax";
import { type Fact, factsOf, kindCondition, kindOf, membersAt } from "../../views/tree/nodes";
import type { Path } from "../../views/view";
import { countMatching, membersReached, nameMember, portable } from "../naming";
import type { Prompt } from "../prompt/prompt";
import { holdsTime, isIdName, signAmong } from "../signs";
import type { Edit } from "../study/edits";
import type { PartStudy } from "../study/part-study";
import type { Scene } from "../study/runs";
import { locateInEnd, placeIn, type Requirement, requirementFor } from "./requirement";

type Placement = { after?: string; before?: string };

export const distinct = (conditions: readonly Condition[]): Condition[] => [
  ...new Map(conditions.map((condition) => [formatSelector([condition]), condition])).values(),
];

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
  const matching = conditions.length > 0 ? formatSelector(conditions) : undefined;
  return {
    kind: "member_count",
    file,
    pointer: placeIn(part, array),
    matching,
    ...placement,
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

/** What tells an empty paragraph from the others, which would else be left out of the guard with it. */
export function blankAmongTexts(member: Json, siblings: readonly Json[]): Condition[] {
  const isBlank = textOf(member) === "" && siblings.some((each) => kindOf(each) === kindOf(member) && textOf(each));
  return isBlank ? [{ steps: [], operator: "=", value: "" }] : [];
}

/** Conditions for a member that has twins, which no selector tells apart: all that it holds. */
export function conditionsForAll(member: Json, siblings: readonly Json[]): Condition[] {
  const own = factsOf(member, 8).flatMap(({ condition, value }) =>
    condition && value.length < 400 ? [portable(condition)] : [],
  );
  return distinct([...kindCondition(member), ...own, ...blankAmongTexts(member, siblings)]);
}

export function requireRemoved(edit: Edit, { prompt }: Scene): Requirement {
  const { part, before: record = null, oldPath = [], otherParent = [] } = edit;
  const array = locateInEnd(part, otherParent, prompt);
  const [earlier, left] = [membersAt(part.base, oldPath.slice(0, -1)), membersAt(part.view, otherParent)];
  const conditions =
    nameMember(earlier, Number(oldPath.at(-1)), [[...left, record]], prompt) ?? conditionsForAll(record, earlier);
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
  // The guard leaves the record out, so what it holds is kept here.
  const isSteady = ({ name, value, path }: Fact): boolean =>
    value.length < 200 &&
    !isIdName(name) &&
    !part.volatile.covers([...newPath, ...path]) &&
    !holdsTime(value) &&
    !signAmong([name], ["view", "time", "upkeep", "geometry"], prompt);
  const held = factsOf(siblings[Number(newPath.at(-1))] ?? null, 12)
    .filter(isSteady)
    .flatMap(({ condition }) => (condition ? [portable(condition)] : []));
  const check = countCheck(part, array, distinct([...conditions, ...held]), 1, placementOf(part, newPath, prompt));
  return requirementFor(edit, [check], [[...array, selectorSegment(conditions)]]);
}
