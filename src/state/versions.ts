import type { Observation } from "../capture-format/history";
import type { Change, Version } from "../capture-format/state";
import { SQLITE_LOG_SUFFIXES } from "../core/sqlite-files";
import type { FileTree } from "../host/file-tree";
import { PRINTED } from "../views/cuts";
import { diffDocuments, resolvedPair } from "../views/diff/documents";
import { type PrintedDiff, type PrintedDocument, printedDiff, printedDocument } from "../views/printed";
import type { Document } from "../views/view";
import { viewFile } from "../views/view-file";
import type { ApplicationState } from "./application-state";
import { readAt } from "./checkpoint-tree";
import { readApplicationKeys } from "./dconf-keys";

/** A path as one checkpoint left it. `format`, `view`, `error` and `diff` are there when its content was read. */
export interface PathVersion extends Partial<PrintedDocument> {
  checkpoint: string;
  /** `log_changed` is a SQLite database whose own bytes are the same, and whose `-wal` or `-journal` changed. */
  kind: "baseline" | Change["kind"] | "log_changed";
  /** Null once it is deleted. */
  type: Version["type"] | null;
  size?: number;
  /** Null when the bytes were not retained. */
  sha256?: string | null;
  target?: string;
  /** Against the version before. */
  diff?: PrintedDiff;
}

export interface Detail {
  /** Whether to read the content, for views and changes. */
  content: boolean;
  /** Lifts the limits on what is printed. */
  full: boolean;
  /** Whether the changes of an office file are those of its resolved view. */
  resolved?: boolean | undefined;
}

/** For each physical path, the checkpoints that changed it. */
export type ChangeIndex = ReadonlyMap<string, ReadonlyMap<number, Change["kind"]>>;

export function changeIndexOf({ capture }: ApplicationState): ChangeIndex {
  const index = new Map<string, Map<number, Change["kind"]>>();
  for (const [checkpoint, { changes }] of capture.result.state.checkpoints.entries()) {
    for (const { path, kind } of changes) index.getOrInsertComputed(path, () => new Map()).set(checkpoint, kind);
  }
  return index;
}

/** Undefined where there is no file. Of dconf's database, only the application's keys. */
function documentAt(state: ApplicationState, physical: string, checkpoint: number): Document | undefined {
  const { capture, history } = state;
  if (physical === capture.result.state.dconf_database.path) {
    if (history.at(physical, checkpoint).state === "absent") return undefined;
    const keys = state.dconf.keysAt(checkpoint);
    if ("keyfile" in keys) return readApplicationKeys(keys.keyfile);
    return { format: "dconf", view: null, error: { code: "unknown", message: keys.unknown } };
  }
  const tree: FileTree = { read: (path) => readAt(capture, history, path, checkpoint), list: () => ({ paths: [] }) };
  const viewed = viewFile(tree, physical);
  return viewed.state === "file" ? viewed.document : undefined;
}

function factsOf(observation: Observation): Omit<PathVersion, "checkpoint" | "kind"> {
  if (observation.state !== "present") return { type: null };
  const { version } = observation;
  if (version.type === "file") return { type: "file", size: version.size, sha256: version.sha256 };
  return { type: version.type, target: version.target };
}

/** The baseline's version, if there is one, and then one for each checkpoint that changed the path. */
export function versionsOf(
  state: ApplicationState,
  changes: ChangeIndex,
  physical: string,
  detail: Detail,
): PathVersion[] {
  const { checkpoints } = state.capture.result.state;
  const versions: PathVersion[] = [];
  let previous: { document: Document | undefined } | undefined;
  for (const [index, { name }] of checkpoints.entries()) {
    const observation = state.history.at(physical, index);
    const isPresent = observation.state === "present";
    const logChanged = isPresent && SQLITE_LOG_SUFFIXES.some((suffix) => changes.get(physical + suffix)?.has(index));
    const own = index === 0 && isPresent ? "baseline" : changes.get(physical)?.get(index);
    if (!own && !logChanged) continue;
    const version: PathVersion = { checkpoint: name, kind: own ?? "log_changed", ...factsOf(observation) };
    if (detail.content) {
      const document = documentAt(state, physical, index);
      if (!own && document?.format !== "sqlite" && document?.error?.code !== "unknown") continue;
      const before =
        index > 0 ? (previous ?? { document: documentAt(state, physical, index - 1) }).document : undefined;
      if (document) Object.assign(version, printedDocument(document, detail));
      if (index > 0 && (before || document)) {
        const pair = detail.resolved ? resolvedPair(before, document) : ([before, document] as const);
        const diff = diffDocuments(pair[0], pair[1], { limit: detail.full ? undefined : PRINTED.changes });
        version.diff = printedDiff(diff, detail);
      }
      previous = { document };
    }
    versions.push(version);
  }
  return versions;
}
