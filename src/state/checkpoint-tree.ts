import { enclosing, type History } from "../capture-format/history";
import type { Capture } from "../capture-format/reader";
import type { Omission, OmissionReason } from "../capture-format/state";
import { messageOf } from "../core/errors";
import { type FileReading, type FileTree, isWithin, MAX_FILE_BYTES } from "../host/file-tree";
import { dirname, resolve } from "../host/path";
import type { HomePaths } from "./home-paths";

const MAX_LINKS = 40;

const OMITTED_BECAUSE: Record<OmissionReason, string> = {
  too_large: "it is larger than --max-file-bytes",
  content_budget: "it lay past --max-content-bytes",
  changed_while_read: "it changed while it was read",
  unreadable: "it could not be read",
  secret: "it may hold a secret, and was not given as --argument or --state-path",
  disk_full: "it did not fit on the capture's disk",
};

const omissionsByPath = new WeakMap<readonly Omission[], Map<string, Omission[]>>();

/** Why the capture holds no bytes for a file that it saw. */
export function whyNotRetained(capture: Capture, physical: string, checkpoint: number): string {
  const { omissions, checkpoints } = capture.result.state;
  const upToHere = new Set(checkpoints.slice(0, checkpoint + 1).map(({ name }) => name));
  const byPath = omissionsByPath.getOrInsertComputed(omissions, () => Map.groupBy(omissions, ({ path }) => path));
  const omission = byPath.get(physical)?.findLast((each) => upToHere.has(each.checkpoint));
  return omission ? OMITTED_BECAUSE[omission.reason] : "it was not given as --argument or --state-path";
}

/** A file as a checkpoint saw it, by its physical path. A link is followed as far as the capture recorded its way. */
export function readAt(
  capture: Capture,
  history: History,
  physical: string,
  checkpoint: number,
  links = 0,
): FileReading {
  const observation = history.at(physical, checkpoint);
  if (observation.state !== "present") return observation;
  const { version } = observation;
  if (version.type === "symlink" && version.target !== undefined && links < MAX_LINKS) {
    const reading = readAt(capture, history, resolve(dirname(physical), version.target), checkpoint, links + 1);
    if (reading.state === "file" || reading.state === "too_large") return reading;
  }
  if (version.type !== "file") return { state: "not_file", type: version.type };
  if (version.size > MAX_FILE_BYTES) return { state: "too_large", size: version.size };
  if (version.sha256 === null) {
    return {
      state: "unknown",
      reason: `the capture did not retain its bytes: ${whyNotRetained(capture, physical, checkpoint)}`,
    };
  }
  try {
    return { state: "file", bytes: capture.readContent(version.sha256) };
  } catch (error) {
    return { state: "unknown", reason: messageOf(error) };
  }
}

/** The home at a checkpoint, in the seed's spelling of paths. Content is as captured, the captured home's path included. */
export function checkpointTree(capture: Capture, history: History, homePaths: HomePaths, checkpoint: number): FileTree {
  const { state } = capture.result;
  const contentRoots = new Set(state.content_roots);
  const incompleteness = (folder: string): string | undefined => {
    const physical = homePaths.physicalOf(folder);
    const overlaps = (other: string): boolean => isWithin(other, physical) || isWithin(physical, other);
    if (!enclosing(physical, contentRoots)) return `the capture lists only some of the files in ${physical}`;
    const unlisted = state.checkpoints[checkpoint]?.unlisted.find(({ path }) => overlaps(path));
    return unlisted && `${unlisted.path} was not listed completely`;
  };
  return {
    read: (path) =>
      path === ""
        ? { state: "not_file", type: "directory" }
        : readAt(capture, history, homePaths.physicalOf(path), checkpoint),
    list(folder) {
      const paths: string[] = [];
      for (const [path, physical] of homePaths.recorded) {
        if (path === folder || !isWithin(path, folder)) continue;
        const observation = history.at(physical, checkpoint);
        if (observation.state === "present" && observation.version.type !== "directory") paths.push(path);
      }
      const incomplete = incompleteness(folder);
      return { paths, ...(incomplete && { incomplete }) };
    },
  };
}
