import type { Json } from "../../core/json";
import type { Difference } from "../../views/diff/change";
import { textOf } from "../../views/pointer/match";
import { keySegment, type Segment, selectorSegment } from "../../views/pointer/syntax";
import { type Delta, deltasOf, isMember, isRespelled } from "../../views/tree/deltas";
import { factsOf, isScalar, kindOf, membersAt, namesAlong } from "../../views/tree/nodes";
import type { Part } from "../../views/tree/parts";
import { holdsRandomId } from "../../views/tree/values";
import { type Path, type TextView, valueAt } from "../../views/view";
import { locate, nameMember } from "../naming";
import { linesPlace, steadyConditions, wholeLine } from "../require/lines";
import { conditionsForAll } from "../require/records";
import { placeIn } from "../require/requirement";
import { holdsTime, isCountedName, isMeasure, isOwnId, signAmong } from "../signs";
import type { Scene } from "../study/runs";
import type { Allowances } from "./allowances";
import { shapeOf } from "./shapes";

/** One part of a file in the seed and in a run that the guard must pass. */
export interface Comparison {
  part: Part;
  seed: Json;
  /** The whole file's views, in which places are resolved. */
  whole: { seed: Json; run: Json; seedPath: Path };
  /** What the guard, as it stands, holds against the run. The paths start at the part. */
  differences: readonly Difference[];
  /** The same part in every run that did the task, to tell what is steady. */
  rightViews: readonly Json[];
  isIdle: boolean;
  isDocument: boolean;
}

/** Where the delta's node is: in the run, or for a removal, in the seed. */
function sideOf(delta: Delta, { part, seed }: Comparison): { view: Json; path: Path; other: Json } {
  return delta.newPath
    ? { view: part.view, path: delta.newPath, other: seed }
    : { view: seed, path: delta.oldPath ?? [], other: part.view };
}

function allowLines(deltas: readonly Delta[], comparison: Comparison, allowances: Allowances, scene: Scene): void {
  const { part, rightViews } = comparison;
  const versions = rightViews.map((view) => (view as TextView).lines);
  for (const { kind, before, after, newPath = [] } of deltas) {
    const line = kind === "moved" ? valueAt(part.view, newPath) : after;
    // A replay's stamps are of another day than the demonstration's.
    const anyDay = { ...scene, at: undefined };
    // Runs of one day agree on the date, so what looks like a time is left free even where they do.
    const readings =
      typeof line === "string" ? [steadyConditions(line, [], anyDay), steadyConditions(line, versions, anyDay)] : [];
    const fallback = readings.find((conditions) => conditions.some(({ operator }) => operator !== "=")) ?? [];
    if (typeof line === "string")
      allowances.except.add(linesPlace(part, fallback.length > 0 ? fallback : wholeLine(line)));
    if (typeof before === "string" && fallback[0]?.operator !== "^=")
      allowances.except.add(linesPlace(part, wholeLine(before)));
  }
}

/** A record that came or went: all of its kind where the application makes them by itself, else just that one. */
function memberPlace(delta: Delta, comparison: Comparison, scene: Scene): Segment[] {
  const { part, isIdle } = comparison;
  const { view, path, other } = sideOf(delta, comparison);
  const [member = null, siblings] = [valueAt(view, path), membersAt(view, path.slice(0, -1))];
  const counterparts = membersAt(other, delta.otherParent ?? []);
  const isGenerated = factsOf(member, 8).some(({ name, value }) => /name$/i.test(name) && isCountedName(value));
  const seedHasKind = (delta.newPath ? counterparts : siblings).some((each) => kindOf(each) === kindOf(member));
  const hasSign = signAmong(
    [part.entry, ...namesAlong(part.format, view, path)],
    ["view", "history", "time", "upkeep"],
    scene.prompt,
  );
  const array = locate(view, path.slice(0, -1), { prompt: scene.prompt, others: [other] });
  if (part.isResolved) {
    if (!seedHasKind && textOf(member) === "") return [...array, ...shapeOf("json", view, path).slice(-1)];
  } else if (
    isGenerated ||
    hasSign ||
    (!seedHasKind && (isIdle || part.format === "xml")) ||
    (isIdle && delta.newPath && !comparison.isDocument)
  ) {
    return [...array, ...shapeOf("json", view, path).slice(-1)];
  }
  const conditions =
    nameMember(siblings, siblings.indexOf(member), [[...counterparts, member]], scene.prompt) ??
    conditionsForAll(member, siblings);
  return conditions.length > 0 ? [...array, selectorSegment(conditions)] : array;
}

/** Whether a value is the application's own business in every record, and not only in this one. */
function isUpkeepEverywhere(
  delta: Delta,
  names: string[],
  likeCount: number,
  { part }: Comparison,
  scene: Scene,
): boolean {
  const [before = "", after = ""] = [textOf(delta.before), textOf(delta.after)];
  const name = names.at(-1) ?? "";
  if (part.isResolved) return !delta.unit && delta.kind === "changed" && isMeasure(name) && likeCount >= 3;
  if (isOwnId(name) || signAmong([name], ["view", "history", "time", "upkeep"], scene.prompt)) return true;
  if (signAmong([part.entry, ...names], ["view", "history"], scene.prompt)) return true;
  if (delta.unit) return false;
  return (
    (isCountedName(before) && isCountedName(after)) || holdsRandomId(after) || (likeCount >= 3 && holdsTime(after))
  );
}

/** Widens the guard, as little as is likely to hold for other routes too, until it lets this run's part through. */
export function allowRun(comparison: Comparison, allowances: Allowances, scene: Scene): void {
  const { part, seed, whole, differences } = comparison;
  const isAllowed = ({ oldPath, newPath, kind }: Delta): boolean =>
    (!oldPath || allowances.exceptedIn(whole.seed).covers([...whole.seedPath, ...oldPath])) &&
    (!newPath || allowances.exceptedIn(whole.run).covers([...part.path, ...newPath])) &&
    (kind !== "added" || newPath !== undefined);
  const deltas = deltasOf(part.format, seed, part.view, differences).filter((delta) => !isAllowed(delta));
  if (part.format === "text") {
    allowLines(deltas, comparison, allowances, scene);
    return;
  }

  const shapeFor = (delta: Delta): string => {
    const { view, path } = sideOf(delta, comparison);
    return placeIn(part, shapeOf(part.format, view, path));
  };
  for (const [shape, alike] of Map.groupBy(deltas, shapeFor)) {
    for (const delta of alike) {
      if (isAllowed(delta)) continue;
      const { view, path, other } = sideOf(delta, comparison);
      const located = (to: Path): string => placeIn(part, locate(view, to, { prompt: scene.prompt, others: [other] }));
      const value = delta.after ?? delta.before ?? null;
      if (delta.kind === "moved") allowances.unordered.add(located(path.slice(0, -1)));
      else if (isRespelled(delta, part.numerals))
        allowances.asNumber.add(alike.length > MOST_SINGLE_PLACES ? shape : located(path));
      else if (delta.unit === "runs") allowances.asText.add(located(path));
      else if (isMember(delta)) allowances.except.add(placeIn(part, memberPlace(delta, comparison, scene)));
      else if (isUpkeepEverywhere(delta, namesAlong(part.format, view, path), alike.length, comparison, scene))
        allowances.except.add(shape);
      else if (delta.kind === "changed" || !isScalar(value) || holdsTime(textOf(value) ?? "")) {
        const { oldPath = path } = delta;
        allowances.except.add(alike.length > MOST_SINGLE_PLACES ? shape : located(path));
        if (delta.unit && !isAllowed(delta))
          allowances.except.add(placeIn(part, locate(seed, oldPath, { prompt: scene.prompt, others: [] })));
      } else if (allowances.defaults.getOrInsert(shape, value) !== value)
        allowances.except.add(alike.length > MOST_SINGLE_PLACES ? shape : located(path));
    }
  }
}

/** Past this many values of one shape, naming each would make the task unreadable. */
const MOST_SINGLE_PLACES = 400;

export const rootPlace = (part: Part): string => placeIn(part, part.format === "xml" ? [keySegment("root")] : []);
