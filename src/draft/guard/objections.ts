import { unchangedDifferences } from "../../checks/kinds/unchanged";
import type { ViewSource } from "../../checks/view-source";
import type { Json } from "../../core/json";
import type { Difference } from "../../views/diff/change";
import { formatPlace, type Segment, selectorSegment } from "../../views/pointer/syntax";
import { isIndentation } from "../../views/tree/deltas";
import { type FileView, type Path, valueAt } from "../../views/view";
import { passes } from "../examples";
import { locate } from "../naming";
import type { Prompt } from "../prompt/prompt";
import { wholeLine } from "../require/lines";
import type { Scene } from "../study/runs";
import type { Allowances, Guard } from "./allowances";

// A guard is drafted from the differences that its evaluation finds, so the two cannot disagree on what differs.

export const viewOf = (file: FileView): Json => (file.state === "file" ? file.document.view : null);

const viewsFor = (guard: Guard, home: ViewSource, seed: ViewSource): [Json, Json] => [
  viewOf(seed.view(guard.from ?? guard.file)),
  viewOf(home.view(guard.file)),
];

/** What a guard holds against a home, with the values as the views have them. The paths start `depth` steps in. */
export function differencesIn(guard: Guard, home: ViewSource, seed: ViewSource, depth = 0): Difference[] {
  const [before, after] = viewsFor(guard, home, seed);
  return unchangedDifferences(guard, { home, seed })
    .differences.filter(({ scope }) => scope === "view")
    .map(({ kind, oldPath, newPath, otherParent }) => ({
      kind,
      before: oldPath && valueAt(before, oldPath),
      after: newPath && valueAt(after, newPath),
      oldPath: oldPath?.slice(depth),
      newPath: newPath?.slice(depth),
      otherParent: otherParent?.slice(depth),
    }));
}

/** The place that leaves one side's node out. A position in a list would name another member on the other side. */
function placeOf(difference: Difference, view: Json, path: Path, other: Json, prompt: Prompt): Segment[] {
  const place = locate(view, path, { prompt, others: [other] });
  if (typeof path.at(-1) !== "number") return place;
  if (isIndentation(difference)) return place.with(-1, selectorSegment(wholeLine(String(valueAt(view, path)))));
  const isPosition = difference.kind !== "changed" && place.at(-1)?.type === "key";
  return isPosition && place.length > 1 ? place.slice(0, -1) : place;
}

/**
 * Leaves out, each at its own place, the differences for which no wider allowance was made. Gives the guard if it then
 * passes every home.
 */
export function passingAll(
  guard: () => Guard,
  allowances: Allowances,
  homes: readonly ViewSource[],
  { seed, scene: { prompt } }: { seed: ViewSource; scene: Scene },
): Guard | undefined {
  const failed = homes.filter((home) => !passes([guard()], home, seed));
  for (const home of failed) {
    const [before, after] = viewsFor(guard(), home, seed);
    for (const difference of differencesIn(guard(), home, seed)) {
      const { kind, oldPath, newPath = [] } = difference;
      if (kind === "moved") {
        allowances.unordered.add(formatPlace(locate(after, newPath.slice(0, -1), { prompt, others: [before] })));
        continue;
      }
      const places = [
        ...(kind === "removed" ? [] : [placeOf(difference, after, newPath, before, prompt)]),
        ...(oldPath ? [placeOf(difference, before, oldPath, after, prompt)] : []),
      ];
      if (places.some((place) => place.length === 0)) return undefined;
      for (const place of places) allowances.except.add(formatPlace(place));
    }
  }
  return failed.length === 0 || homes.every((home) => passes([guard()], home, seed)) ? guard() : undefined;
}
