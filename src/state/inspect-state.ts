import { openCapture } from "../capture-format/reader";
import type { Checkpoint } from "../capture-format/state";
import { counted } from "../core/counted";
import { refusal } from "../core/errors";
import { createEvidence, type Evidence } from "../core/evidence";
import { nearestName } from "../core/nearest-name";
import type { Job } from "../core/progress";
import { SQLITE_LOG_SUFFIXES } from "../core/sqlite-files";
import { isWithin } from "../host/file-tree";
import { normalize } from "../host/path";
import { type ApplicationState, applicationStateOf } from "./application-state";
import { type Classification, ROLES } from "./roles";
import { type ChangeIndex, changeIndexOf, type PathVersion, versionsOf } from "./versions";

const FOLDERS_NAMED = 3;

export interface StateRequest {
  /** The capture's folder. */
  capture: string;
  /** Only these files and folders, absolute or relative to the home. All of their content is read. */
  paths?: readonly string[] | undefined;
  /** Reads the content of every path, and not only that of the application's changed and selected files. */
  all?: boolean | undefined;
  full?: boolean | undefined;
  /** Gives the changes of office files in their resolved view. */
  resolved?: boolean | undefined;
}

export interface PathState extends Classification {
  /** Absolute and physical. */
  path: string;
  /** As a seed and a check spell it. Null for a path that has no place in a seed. */
  home_path: string | null;
  versions: PathVersion[];
}

export interface StateResult {
  format_version: 1;
  application: string;
  checkpoints: string[];
  owned_paths: string[];
  dconf_subtrees: string[];
  /** Documents first. */
  paths: PathState[];
}

/** What changed, and the files that were retained at the baseline. The rest of the home is only a list of names. */
function listedPaths({ capture, history }: ApplicationState, changes: ChangeIndex): string[] {
  const { checkpoints, baseline } = capture.result.state;
  const isFolderThroughout = (path: string): boolean =>
    checkpoints.every((_, index) => {
      const observation = history.at(path, index);
      return observation.state !== "present" || observation.version.type === "directory";
    });
  const changed = [...changes.keys()].filter((path) => !isFolderThroughout(path));
  return [...new Set([...baseline.files.map(({ path }) => path), ...changed])].sort();
}

function chosenPaths(state: ApplicationState, paths: readonly string[], wanted: readonly string[]): string[] {
  const { home } = state.capture.result.host;
  const spellingsOf = (path: string): string[] => {
    const homePath = state.homePaths.homePathOf(path);
    return homePath === undefined ? [path] : [path, homePath, `${home}/${homePath}`];
  };
  const chosen = wanted.flatMap((typed) => {
    const folder = normalize(typed.replace(/^~(\/|$)/, "")).replace(/^\.$|(?<=.)\/$/, "");
    const matches = paths.filter((path) => spellingsOf(path).some((spelling) => isWithin(spelling, folder)));
    if (matches.length > 0) return matches;
    const nearest = nearestName(folder, paths.slice(0, 5000).flatMap(spellingsOf));
    const remedy = nearest ? `Did you mean --path ${nearest}?` : "Leave out --path to see what it holds.";
    throw refusal("path_not_found", `The capture holds no version of ${typed}.`, remedy);
  });
  return [...new Set(chosen)].sort();
}

function incompleteness(checkpoints: readonly Checkpoint[]): string {
  const names = checkpoints.map(({ name }) => `"${name}"`).join(", ");
  const folders = [...new Set(checkpoints.flatMap(({ unlisted }) => unlisted.map(({ path }) => path)))];
  const unconfirmed = checkpoints.reduce((sum, each) => sum + each.unconfirmed_changes, 0);
  const gaps = [
    folders.length > 0 &&
      `${counted(folders.length, "folder")} not listed in full (${folders.slice(0, FOLDERS_NAMED).join(", ")}${folders.length > FOLDERS_NAMED ? ", …" : ""})`,
    unconfirmed > 0 && `${counted(unconfirmed, "change")} unconfirmed`,
  ];
  const subject = checkpoints.length === 1 ? `checkpoint ${names} is` : `checkpoints ${names} are`;
  return `The ${subject} incomplete, so more may have changed: ${gaps.filter(Boolean).join(", ")}.`;
}

function* limitationsOf({ capture, dconf }: ApplicationState, paths: readonly PathState[]): Generator<string> {
  yield "Roles are inferred from where a file lies, from window titles and from open files. Which process wrote a file was not observed.";
  const { state, session } = capture.result;
  for (const index of state.checkpoints.keys()) {
    const keys = dconf.keysAt(index);
    if ("unknown" in keys) yield `The application's dconf keys are unknown: ${keys.unknown}`;
  }
  if (session.end_reason === "cancelled")
    yield "The capture was cancelled: what changed after its last checkpoint is unknown.";
  const incomplete = state.checkpoints.filter((each) => each.unlisted.length > 0 || each.unconfirmed_changes > 0);
  if (incomplete.length > 0) yield incompleteness(incomplete);
  const unread = paths.filter(({ versions }) =>
    versions.some(({ error, diff }) => (error ?? diff?.error)?.code === "unknown"),
  );
  if (unread.length > 0)
    yield `The content of ${unread.length} of the paths is unknown at some checkpoint; each such version says why.`;
}

export async function inspectState(request: StateRequest, job: Job): Promise<Evidence<StateResult>> {
  const capture = openCapture(request.capture);
  const { application, state: captured } = capture.result;
  const state = applicationStateOf(capture);
  const changes = changeIndexOf(state);
  const { paths: wanted = [], all = false, full = false } = request;
  const listed = listedPaths(state, changes);
  const physicals = wanted.length > 0 ? chosenPaths(state, listed, wanted) : listed;
  const selected = new Set(captured.selected_paths.map(({ path }) => path));

  const paths = physicals.map((path, done): PathState => {
    job.progress({ phase: "views", message: "Reading versions", count: { done, total: physicals.length } });
    const classification = state.classifyPhysical(path);
    const { role, transient, reasons } = classification;
    const isOwn =
      (role === "document" || role === "application_state") && !transient && reasons[0]?.code !== "database_log";
    const isTouched = selected.has(path) || ["", ...SQLITE_LOG_SUFFIXES].some((suffix) => changes.has(path + suffix));
    const isRead = all || wanted.length > 0 || (isOwn && isTouched);
    const versions = versionsOf(state, changes, path, { content: isRead, full, resolved: request.resolved });
    return { path, home_path: state.homePaths.homePathOf(path) ?? null, ...classification, versions };
  });
  paths.sort((left, right) => ROLES.indexOf(left.role) - ROLES.indexOf(right.role));

  return createEvidence("inspect_desktop_application_state", {
    subject: { name: application.name, local_path: capture.folder },
    parameters: { path_count: wanted.length, all, full },
    result: {
      format_version: 1,
      application: application.name,
      checkpoints: captured.checkpoints.map(({ name }) => name),
      owned_paths: state.ownedPaths,
      dconf_subtrees: state.dconf.subtrees,
      paths,
    },
    limitations: [...limitationsOf(state, paths)],
    links: [capture.evidenceId],
  });
}
