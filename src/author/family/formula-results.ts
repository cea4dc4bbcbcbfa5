import { patchesOf, unpacked } from "../../checks/sameness/changes";
import { type Change, type Check, isGroup, treePathOf } from "../../checks/task/check-schema";
import type { Task } from "../../checks/task/schema";
import type { ViewSource } from "../../checks/view-source";
import { isJsonObject, type Json } from "../../core/json";
import { resolvedDocument } from "../../views/formats/office/resolved-view";
import { isElement, valueAt, type XmlElement } from "../../views/view";

// A cell that has a formula and no result matches the same formula with any result. So a check without the results of
// formulas still holds each formula, and each cell that it reads.

const hasFormula = (node: Json | undefined): node is XmlElement =>
  isElement(node) && node.name === "cell" && node.attributes.formula !== undefined;

function withoutResults(value: Json, results: Set<string>): Json {
  if (Array.isArray(value)) return value.map((member) => withoutResults(member, results));
  if (!isJsonObject(value)) return value;
  if (!hasFormula(value))
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, withoutResults(member, results)]));
  const { value: result, ...attributes } = value.attributes;
  for (const each of [result, ...value.children]) if (typeof each === "string") results.add(each);
  return { ...value, attributes, children: [] };
}

function changesWithoutResults(changes: readonly Change[], seed: Json, results: Set<string>): Change[] {
  const cellOf = (pointer: string) => pointer.replace(/\/(?:attributes\/\w+|children\/0)$/, "");
  const cellsWhere = (test: (change: Change) => string | false) =>
    new Set(changes.map(test).map((each) => each && cellOf(each)));
  const gained = cellsWhere((change) => "set" in change && change.set.endsWith("/attributes/formula") && change.set);
  const lost = cellsWhere(
    (change) => "remove" in change && change.remove.endsWith("/attributes/formula") && change.remove,
  );
  return changes.flatMap((change): Change[] => {
    if ("insert" in change) return [{ ...change, insert: change.insert.map((each) => withoutResults(each, results)) }];
    if (!("set" in change)) return [change];
    const { set, to, ...optional } = change;
    if (!/\/(?:attributes\/value|children\/0)$/.test(set)) return [{ ...change, to: withoutResults(to, results) }];
    const { path = [] } = patchesOf(seed, change)[0] ?? {};
    const isComputed =
      gained.has(cellOf(set)) || (hasFormula(valueAt(seed, path.slice(0, -2))) && !lost.has(cellOf(set)));
    if (!isComputed) return [change];
    results.add(String(to));
    return valueAt(seed, path) === undefined ? [] : [{ remove: set, ...optional }];
  });
}

/** The task without the results that the demonstration's formulas gave, and those results. */
export function throughFormulas(task: Task, seed: ViewSource): { task: Task; results: Set<string> } {
  const results = new Set<string>();
  const mapCheck = (check: Check): Check => {
    if (isGroup(check)) return { ...check, checks: check.checks.map(mapCheck) };
    // A check of some places may not hold the cells that a formula reads, and its result would then be free.
    if (check.kind !== "matches" || check.changes === undefined || check.within) return check;
    const file = seed.view(treePathOf(check.from ?? check.file));
    const document = file.state === "file" ? resolvedDocument(file.document) : undefined;
    if ((check.format ?? document?.format) !== "zip") return check;
    return { ...check, changes: changesWithoutResults(unpacked(check.changes), document?.view ?? null, results) };
  };
  return { task: { ...task, checks: task.checks.map(mapCheck) }, results };
}
