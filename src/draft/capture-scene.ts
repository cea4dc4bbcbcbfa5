import { existsSync, statSync } from "node:fs";
import { checkpointIndex } from "../capture-format/history";
import { looksLikeCapture, openCapture } from "../capture-format/reader";
import { viewsOf } from "../checks/view-source";
import { refusal } from "../core/errors";
import { SQLITE_LOG_SUFFIXES } from "../core/sqlite-files";
import type { FileTree } from "../host/file-tree";
import { folderTree } from "../host/folder-tree";
import { basename } from "../host/path";
import { type ApplicationState, applicationStateOf } from "../state/application-state";
import { isAuthored } from "../state/authored";
import type { CheckpointSpan } from "../state/checkpoint-span";
import { DCONF_PATH } from "../state/dconf-database";
import { environmentTree } from "../state/environment-tree";
import { isOwned } from "../state/owned-paths";
import { isHidden } from "../state/transient";
import { type Note, note } from "./notes";
import type { FileRole, Scene } from "./scene";
import { holdsWords } from "./values/typed";

// What a draft takes from a capture: which files matter, and the homes to compare.

/** On a person's own desktop any program may make a folder, so there it is the task's only if the prompt names it. */
function changedFolders({ capture, homePaths, ownedPaths, stated }: ApplicationState): string[] {
  const changes = capture.result.state.checkpoints.flatMap((checkpoint) => checkpoint.changes);
  const folders = changes.filter(
    ({ before, after }) => (before?.type === "directory") !== (after?.type === "directory"),
  );
  const paths = folders.flatMap(({ path }) => homePaths.homePathOf(path) ?? []);
  const isOwn = (path: string): boolean => isAuthored(capture.result) || holdsWords(stated, basename(path));
  return [...new Set(paths)].filter((path) => isOwned(path, ownedPaths) && isOwn(path));
}

/** A file's time may lag this much behind the clock that timed the capture. */
const FILE_CLOCK_LAG_MS = 20;

function writtenOnStarting({ capture, history, homePaths }: ApplicationState, checkpoint: number) {
  const { started_at, windows } = capture.result.session;
  const shownAfter = windows.flatMap(({ types, first_seen_ms }) => (types.includes("splash") ? [] : first_seen_ms));
  const from = Date.parse(started_at) - FILE_CLOCK_LAG_MS;
  const until = from + (shownAfter.length > 0 ? Math.min(...shownAfter) : 0);
  return (path: string): boolean =>
    ["", ...SQLITE_LOG_SUFFIXES].every((suffix) => {
      const seen = history.at(homePaths.physicalOf(path + suffix), checkpoint);
      if (seen.state !== "present" || seen.version.type !== "file") return suffix !== "" && seen.state === "absent";
      return seen.version.mtime_ms >= from && seen.version.mtime_ms < until;
    });
}

export function sceneOf(state: ApplicationState, { end }: CheckpointSpan): Omit<Scene, "typed" | "isCalibrated"> {
  const { host, session, state: captured } = state.capture.result;
  const { isBystander } = state;
  const given = captured.selected_paths.filter(({ origin }) => origin === "argument");
  const opened = new Set(given.map(({ path }) => state.homePaths.homePathOf(path)));
  const roleOf = (path: string): FileRole | undefined => {
    const { role, reasons, transient } = state.classify(path);
    if (transient || isBystander(path) || (role === "shared_desktop" && path !== DCONF_PATH)) return undefined;
    // What is left of the unrelated files is named by the prompt, or is an export of a document.
    if (!isHidden(path)) return role === "application_state" ? "hidden" : "document";
    return opened.has(path) || reasons.some(({ code }) => code === "window_title") ? "document" : "hidden";
  };
  return {
    roots: [...state.ownedPaths, ...(state.dconf.subtrees.length > 0 ? [DCONF_PATH] : [])],
    subtrees: state.dconf.subtrees,
    isWhole: (folder) => state.homeAt(0).list(folder).incomplete === undefined,
    roleOf,
    at: Date.parse(session.started_at),
    wasWrittenOnStarting: writtenOnStarting(state, end.index),
    uncleaned: isAuthored(state.capture.result) ? undefined : viewsOf(state.homeAt(end.index)),
    changedFolders: changedFolders(state).filter((path) => !isBystander(path)),
    localTexts: [...new Set([host.home, host.physical_home])].filter((home) => home.length > 1),
  };
}

/** A home folder, a capture folder (its last checkpoint), or the name of one of this capture's checkpoints. */
export function exampleHome(named: string, state: ApplicationState, span: CheckpointSpan): FileTree {
  const captured = state.capture.result.state;
  if (captured.checkpoints.some(({ name }) => name === named)) {
    const index = checkpointIndex(captured, named);
    return environmentTree(state, Math.min(index, span.seed.index), index);
  }
  if (!existsSync(named) || !statSync(named).isDirectory()) {
    const names = captured.checkpoints.map(({ name }) => name).join(", ");
    throw refusal(
      "example_not_found",
      `${named} is neither a folder nor a checkpoint of this capture.`,
      `Name a home folder, a capture folder, or one of: ${names}.`,
    );
  }
  if (!looksLikeCapture(named)) return folderTree(named);
  const other = applicationStateOf(openCapture(named), state.stated);
  return environmentTree(other, 0, other.capture.result.state.checkpoints.length - 1);
}

/** The changes of the demonstration that no check reads: no environment would serve them, or another program seems to have made them. */
export function unownedNotes(state: ApplicationState, { seed, end }: CheckpointSpan): Note[] {
  const changes = state.capture.result.state.checkpoints
    .slice(seed.index + 1, end.index + 1)
    .flatMap((checkpoint) => checkpoint.changes);
  const files = changes.filter(
    ({ path, before, after }) =>
      (after?.type === "file" && state.history.at(path, end.index).state === "present") ||
      (before?.type === "file" && !after && state.classifyPhysical(path).role === "document"),
  );
  const unowned = [...new Set(files.map(({ path }) => path))].flatMap((physical) => {
    const { role, transient } = state.classifyPhysical(physical);
    const path = state.homePaths.homePathOf(physical);
    const isServed =
      path !== undefined && (path === DCONF_PATH || (isOwned(path, state.ownedPaths) && !state.isBystander(path)));
    return isServed || transient || role === "shared_desktop" ? [] : [path ?? physical];
  });
  return unowned
    .toSorted((left, right) => Number(isHidden(left)) - Number(isHidden(right)))
    .slice(0, 10)
    .map((file) => note(isOwned(file, state.ownedPaths) ? "unrelated_change" : "outside_owned_paths", { file }));
}
