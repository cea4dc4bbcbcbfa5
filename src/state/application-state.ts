import { everyApplication } from "../capture-format/capture";
import { applicationSubtrees, outermostSubtrees } from "../capture-format/dconf-subtrees";
import { enclosing, type History, historyOf } from "../capture-format/history";
import type { Capture } from "../capture-format/reader";
import { type Version, withheldSecrets } from "../capture-format/state";
import { messageOf } from "../core/errors";
import type { FileTree } from "../host/file-tree";
import { isSqlite } from "../host/signatures";
import { dumpDconf } from "../views/formats/dconf";
import { bystanderRule } from "./bystanders";
import { checkpointTree, readAt } from "./checkpoint-tree";
import { dconfFolders, keysWithin } from "./dconf-keys";
import { type HomePaths, homePathsOf, relativeTo } from "./home-paths";
import { type Claim, ownedPathsOf } from "./owned-paths";
import { type Classification, roleRule } from "./roles";
import { isHidden } from "./transient";

/** dconf keys as `dconf dump /` prints them, or the reason that they cannot be told. */
export type DconfKeys = { keyfile: string } | { unknown: string };

export interface ApplicationDconf {
  /** Such as `/org/xfce/mousepad/`. Empty for an application that has no schemas and was not seen to use dconf. */
  subtrees: string[];
  keysAt(checkpoint: number): DconfKeys;
}

/** What follows from a capture without opening its documents. Checkpoints are indexes into `state.checkpoints`. */
export interface ApplicationState {
  capture: Capture;
  history: History;
  homePaths: HomePaths;
  /** What the prompt or the tasks say. A path that they name is part of the task, and no secret. */
  stated: string;
  /** The prompts among that. */
  prompt: string;
  dconf: ApplicationDconf;
  /** Home-relative. dconf's database is never among them, and needs no owning. */
  ownedPaths: string[];
  /** The role of any home-relative path, recorded or not, and whether it is transient. */
  classify(homePath: string): Classification;
  classifyPhysical(physical: string): Classification;
  /** Whether only another program seems to have touched a home-relative path during the session. */
  isBystander(homePath: string): boolean;
  /** The home by the seed's paths, with content as captured. Its dconf database holds every application's keys. */
  homeAt(checkpoint: number): FileTree;
}

function applicationDconf(capture: Capture, history: History): ApplicationDconf {
  const { state } = capture.result;
  const byContent = new Map<string, DconfKeys>();
  const dump = (checkpoint: number): DconfKeys => {
    const reading = readAt(capture, history, state.dconf_database.path, checkpoint);
    if (reading.state === "absent") return { keyfile: "" };
    if (reading.state !== "file") {
      return { unknown: reading.state === "unknown" ? reading.reason : "the database is not a file that can be read" };
    }
    const content = Buffer.from(reading.bytes).toString("latin1");
    try {
      if (!byContent.has(content)) byContent.set(content, { keyfile: dumpDconf(reading.bytes) });
    } catch (error) {
      byContent.set(content, { unknown: messageOf(error) });
    }
    return byContent.get(content) as DconfKeys;
  };
  const dumps = state.checkpoints.map((_, index) => dump(index));
  const folders = dumps.map((each) => ("keyfile" in each ? dconfFolders(each.keyfile) : []));
  const startingHome = state.whole_home ? (folders[0] ?? []) : [];
  const applications = everyApplication(capture.result);
  const named = applications.flatMap((each) => applicationSubtrees(folders.flat(), each));
  // An application that stored no key while it was watched stores one when an agent changes a preference.
  const isRead = dumps.every((each) => "keyfile" in each);
  const declared = isRead ? applications.flatMap((each) => each.dconf_subtrees ?? []) : [];
  const subtrees = outermostSubtrees([...named, ...declared, ...startingHome]);
  return {
    subtrees,
    keysAt(checkpoint) {
      const keys = dumps[checkpoint] ?? { keyfile: "" };
      return "keyfile" in keys ? { keyfile: keysWithin(keys.keyfile, subtrees) } : keys;
    },
  };
}

function* claimsOf(
  capture: Capture,
  history: History,
  homePaths: HomePaths,
  classify: (physical: string) => Classification,
  isBystander: (homePath: string) => boolean,
): Generator<Claim> {
  const { state, host } = capture.result;
  const roots = new Set([...state.state_directories, ...state.selected_paths].map((root) => root.path));
  const selected = new Map(state.selected_paths.map((root) => [homePaths.homePathOf(root.path), root]));
  const claim = (homePath: string, physical: string, isFolder: boolean): Claim => {
    const root = enclosing(physical, roots);
    const isDatabase = () =>
      state.checkpoints.some((_, index) => {
        const reading = readAt(capture, history, physical, index);
        return reading.state === "file" && isSqlite(reading.bytes);
      });
    const isRootFile = root === physical && !isFolder;
    const rootPath = root === undefined || isRootFile ? undefined : homePaths.homePathOf(root);
    return { homePath, isFolder, isDatabase, root: rootPath };
  };
  // A selected path is owned even if it never came to be: the task may be to create it.
  for (const [homePath, root] of selected) {
    if (homePath) yield claim(homePath, root.path, root.type === "directory");
  }
  const changed = state.checkpoints.flatMap(({ changes }) => changes);
  const links = state.baseline.non_files.filter(({ type }) => type === "symlink");
  const candidates = new Set([...state.baseline.files, ...links, ...changed].map(({ path }) => path));
  const withheld = withheldSecrets(state);
  for (const [homePath, physical] of homePaths.recorded) {
    if (withheld.has(physical) || (!state.whole_home && !candidates.has(physical))) continue;
    const versions = state.checkpoints.flatMap((_, index): Version[] => {
      const observation = history.at(physical, index);
      return observation.state === "present" ? [observation.version] : [];
    });
    const inStartingHome = state.whole_home && history.at(physical, 0).state === "present";
    const isLinkedRoot =
      versions[0]?.type === "symlink" &&
      state.state_directories.some(({ named }) => relativeTo(named, host.home) === homePath);
    if (!inStartingHome && !isLinkedRoot && !versions.some(({ type }) => type === "file")) continue;
    const classification = classify(physical);
    const isOwn = classification.role === "document" || classification.role === "application_state";
    // What the task has the application write is served wherever it was put.
    const isAskedFor =
      classification.role === "unrelated" &&
      !classification.transient &&
      !isHidden(homePath) &&
      history.at(physical, 0).state === "absent" &&
      !isBystander(homePath);
    if (!isOwn && !isAskedFor && !isLinkedRoot && !(inStartingHome && !classification.transient)) continue;
    yield claim(
      homePath,
      physical,
      versions.every(({ type }) => type === "directory"),
    );
  }
}

export function applicationStateOf(capture: Capture, stated = "", prompt = stated): ApplicationState {
  const { state } = capture.result;
  const history = historyOf(state);
  const homePaths = homePathsOf(capture.result, history);
  const dconf = applicationDconf(capture, history);
  const byRule = roleRule(capture.result, homePaths, history.paths);
  const classified = new Map<string, Classification>();
  if (dconf.subtrees.length > 0) {
    const reasons = [{ code: "dconf_keys" as const, text: `it holds the keys under ${dconf.subtrees.join(", ")}` }];
    classified.set(state.dconf_database.path, { role: "application_state", reasons, transient: null });
  }
  const classifyPhysical = (physical: string): Classification => classified.getOrInsertComputed(physical, byRule);
  const classify = (homePath: string): Classification => classifyPhysical(homePaths.physicalOf(homePath));
  const session = { capture, history, homePaths, stated, prompt, classify };
  let rule: ((homePath: string) => boolean) | undefined;
  const isBystander = (homePath: string): boolean => {
    rule ??= bystanderRule(session);
    return rule(homePath);
  };
  return {
    ...session,
    dconf,
    ownedPaths: ownedPathsOf(claimsOf(capture, history, homePaths, classifyPhysical, isBystander), state.whole_home),
    isBystander,
    classifyPhysical,
    homeAt: (checkpoint) => checkpointTree(capture, history, homePaths, checkpoint),
  };
}
