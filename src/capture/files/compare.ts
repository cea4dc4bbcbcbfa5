import type { Change, Checkpoint } from "../../capture-format/state";
import { dirname } from "../../host/path";
import { type Entry, entriesOf, type Listing, sameListing, sameStamp, typeOf } from "./listing";
import type { Snapshot } from "./walk";

export interface Difference {
  path: string;
  kind: Change["kind"];
  before?: Entry;
  after?: Entry;
  /** False when the walk that lacks the path could not have been sure of its absence. */
  confirmed: boolean;
}

export const byPath = (left: { path: string }, right: { path: string }): number =>
  left.path < right.path ? -1 : Number(left.path > right.path);

/** Whether the walk listed the nearest folder that it saw above `path` completely. */
function provesAbsent(snapshot: Snapshot, path: string): boolean {
  for (let current = path; current !== "/"; current = dirname(current)) {
    const nearest = snapshot.roots.get(current) ?? snapshot.folders.get(dirname(current));
    if (nearest) return !nearest.incomplete;
  }
  return false;
}

function kindOf(before: Entry | undefined, after: Entry | undefined): Change["kind"] | undefined {
  if (!before) return "created";
  if (!after) return "deleted";
  if (typeOf(before) !== typeOf(after)) return "retyped";
  return sameStamp(before, after) && before.target === after.target ? undefined : "modified";
}

function* changedListings(
  previous: Snapshot,
  current: Snapshot,
): Generator<[Listing | undefined, Listing | undefined]> {
  for (const part of ["roots", "folders"] as const) {
    for (const [key, newer] of current[part]) {
      const older = previous[part].get(key);
      if (!older || !sameListing(older, newer)) yield [older, newer];
    }
    for (const [key, older] of previous[part]) if (!current[part].has(key)) yield [older, undefined];
  }
}

/** One at a time and in no order, because there can be as many as the two walks have entries. */
export function* compare(previous: Snapshot, current: Snapshot): Generator<Difference> {
  for (const [older, newer] of changedListings(previous, current)) {
    const [was, is] = [entriesOf(older), entriesOf(newer)];
    for (const path of new Set([...was.keys(), ...is.keys()])) {
      const [before, after] = [was.get(path), is.get(path)];
      const kind = kindOf(before, after);
      if (!kind) continue;
      const confirmed = (before && after) !== undefined || provesAbsent(before ? current : previous, path);
      yield { path, kind, before, after, confirmed };
    }
  }
}

export function unlistedIn(snapshot: Snapshot): Checkpoint["unlisted"] {
  const unlisted: Checkpoint["unlisted"] = [];
  for (const part of [snapshot.roots, snapshot.folders]) {
    for (const [path, { incomplete }] of part) if (incomplete) unlisted.push({ path, reason: incomplete });
  }
  return unlisted.sort(byPath);
}
