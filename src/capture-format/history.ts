import { refusal } from "../core/errors";
import { SQLITE_LOG } from "../core/sqlite-files";
import { dirname } from "../host/path";
import type { CapturedState, Change, Version } from "./state";

export type Observation =
  { state: "present"; version: Version } | { state: "absent" } | { state: "unknown"; reason: string };

/** What a capture knows about each physical path, at each checkpoint (by its index in `state.checkpoints`). */
export interface History {
  /** Every path with a version at some checkpoint, sorted. */
  paths: readonly string[];
  at(path: string, checkpoint: number): Observation;
}

const UNLISTED_BECAUSE = {
  unreadable: "could not be read",
  mount_point: "is a mount point, which was not entered",
  max_entries: "lay past --max-entries",
} as const;

/** The index of a named checkpoint. Refuses a name that the capture does not have. */
export function checkpointIndex(state: CapturedState, name: string): number {
  const names = state.checkpoints.map((checkpoint) => checkpoint.name);
  if (names.includes(name)) return names.indexOf(name);
  throw refusal("unknown_checkpoint", `The capture has no checkpoint "${name}".`, `Name one of: ${names.join(", ")}.`);
}

/** `path` itself, or else its nearest ancestor, among `folders`. */
export function enclosing(path: string, folders: { has(path: string): boolean }): string | undefined {
  for (let folder = path; ; folder = dirname(folder)) {
    if (folders.has(folder)) return folder;
    if (folder === dirname(folder)) return undefined;
  }
}

export function historyOf(state: CapturedState): History {
  const baseline = new Map<string, Version>();
  for (const { path, ...version } of [...state.baseline.files, ...state.baseline.non_files])
    baseline.set(path, version);
  const changes = new Map<string, { index: number; change: Change }[]>();
  for (const [index, checkpoint] of state.checkpoints.entries()) {
    for (const change of checkpoint.changes)
      changes.set(change.path, [...(changes.get(change.path) ?? []), { index, change }]);
  }
  const unlisted = state.checkpoints.map((each) => new Map(each.unlisted.map(({ path, reason }) => [path, reason])));
  const contentRoots = new Set(state.content_roots);
  const excluded = new Set(state.excluded);
  const otherLogs = state.baseline.other_logs && new Set(state.baseline.other_logs);
  /** The walks that saw a database change would have seen its log come, and the baseline names those that were there. */
  const isLogRuledOut = (path: string): boolean =>
    SQLITE_LOG.test(path) && otherLogs?.has(path) === false && changes.has(path.replace(SQLITE_LOG, ""));

  /** An observation carries from one checkpoint to another only if the walks could see the path. */
  const carried = (path: string, version: Version | null | undefined, checkpoints: readonly number[]): Observation => {
    const start = version?.type === "directory" ? dirname(path) : path;
    // A content root is walked on its own, whatever became of the folders above it.
    const root = enclosing(path, contentRoots) ?? "";
    for (const index of checkpoints) {
      const folders = unlisted[index];
      const folder = folders && enclosing(start, folders);
      const reason = folder !== undefined && folder.length >= root.length && folders?.get(folder);
      if (!reason) continue;
      const { name } = state.checkpoints[index] ?? {};
      return { state: "unknown", reason: `at checkpoint "${name}", ${folder} ${UNLISTED_BECAUSE[reason]}` };
    }
    return version ? { state: "present", version } : { state: "absent" };
  };
  const incomplete = unlisted.flatMap((folders, index) => (folders.size > 0 ? [index] : []));
  /** Those of these checkpoints whose walk missed something. */
  const span = (first: number, last: number): number[] => incomplete.filter((index) => index >= first && index <= last);

  const at = (path: string, checkpoint: number): Observation => {
    const earlier = changes.get(path)?.findLast(({ index }) => index <= checkpoint);
    if (earlier) return carried(path, earlier.change.after, span(earlier.index + 1, checkpoint));
    if (baseline.has(path)) return carried(path, baseline.get(path), span(1, checkpoint));
    const later = changes.get(path)?.[0];
    if (later) return carried(path, later.change.before, span(checkpoint, later.index - 2));
    if (enclosing(path, excluded)) return { state: "unknown", reason: "it was excluded from the capture" };
    if (!enclosing(path, contentRoots) && !isLogRuledOut(path))
      return { state: "unknown", reason: "it lies outside what the capture retained" };
    return carried(path, null, span(0, checkpoint));
  };
  return { paths: [...new Set([...baseline.keys(), ...changes.keys()])].sort(), at };
}
