import { enclosing } from "../capture-format/history";
import { type Version, withheldSecrets } from "../capture-format/state";
import { messageOf } from "../core/errors";
import { SQLITE_LOG_SUFFIXES } from "../core/sqlite-files";
import { type FileReading, type FileTree, isWithin } from "../host/file-tree";
import { dirname, relative, resolve } from "../host/path";
import type { ApplicationState, DconfKeys } from "./application-state";
import { isAuthored } from "./authored";
import { whyNotRetained } from "./checkpoint-tree";
import { compileDconf, DCONF_PATH } from "./dconf-database";
import { chosenPaths } from "./forgetting/chosen-paths";
import { capturedHome, type Forgetting, forgetDocuments, settingsPathOf } from "./forgetting/forget-documents";
import { databaseOf, forgetfulReader, withoutKeysNaming } from "./forgetting/forgetful-home";
import { isPlaceOfCopies } from "./forgetting/private-names";
import { ancestorsOf, relativeTo } from "./home-paths";
import { withoutRecoveryKeys, withoutRecoveryRecords } from "./recovery-records";
import type { TransientKind } from "./transient";

const DEFAULT_FOLDER_MODE = 0o755;

/** What of a checkpoint an environment starts with. Paths are home-relative, and files are described as captured. */
export interface Seed {
  files: { path: string; mode: number; size: number; sha256: string }[];
  /** Parents first. */
  folders: { path: string; mode: number }[];
  links: { path: string; target: string }[];
  dconf: DconfKeys;
  /** Left out on purpose. */
  transient: { path: string; kind: TransientKind }[];
  /** Left out although the application had them. */
  unseeded: { path: string; reason: string }[];
  /** What it lost so as to tell nothing of other documents. An authored home loses nothing. */
  forgetting?: Forgetting;
}

function ownership(state: ApplicationState): (homePath: string) => boolean {
  const owned = new Set(state.ownedPaths);
  return (homePath) => owned.has(homePath) || ancestorsOf(homePath).some((folder) => owned.has(folder));
}

function folderMode(version: Version | undefined): number {
  // Without the owner's bits a folder could be neither filled nor reset.
  const mode = version?.type === "directory" ? version.mode : undefined;
  return ((mode ?? DEFAULT_FOLDER_MODE) & 0o777) | 0o700;
}

function capturedSeed(state: ApplicationState, checkpoint: number): Seed {
  const { capture, history, homePaths } = state;
  const { host, state: captured } = capture.result;
  const keys = state.dconf.keysAt(checkpoint);
  const dconf = "keyfile" in keys ? { keyfile: withoutRecoveryKeys(keys.keyfile) } : keys;
  const seed: Seed = { files: [], folders: [], links: [], dconf, transient: [], unseeded: [] };
  const isOwned = ownership(state);
  const contentRoots = new Set(captured.content_roots);
  const withheld = withheldSecrets(captured);
  const changed = new Set(captured.checkpoints.flatMap(({ changes }) => changes.map(({ path }) => path)));
  const versionAt = (homePath: string): Version | undefined => {
    const observation = history.at(homePaths.physicalOf(homePath), checkpoint);
    return observation.state === "present" ? observation.version : undefined;
  };
  const isFolder = (homePath: string): boolean => versionAt(homePath)?.type === "directory";

  // Some applications save nothing unless the folder above their own exists.
  const folders = new Set(
    state.ownedPaths.flatMap((path) => [...ancestorsOf(path), ...(isFolder(path) ? [path] : [])]),
  );
  const links: { path: string; leadsTo: string | undefined }[] = [];
  for (const [path, physical] of homePaths.recorded) {
    if (path === DCONF_PATH || !isOwned(path)) continue;
    // What was selected is seeded as it was at the start, whoever changed it later.
    if (state.isBystander(path) && !(enclosing(physical, contentRoots) && history.at(physical, 0).state === "present"))
      continue;
    const observation = history.at(physical, checkpoint);
    // The baseline names every folder and link in the home. Those that the session never touched stay private.
    const isFile = observation.state === "present" && observation.version.type === "file";
    const isLinkedState = state.ownedPaths.includes(path);
    if (!isFile && !isLinkedState && !changed.has(physical) && !enclosing(physical, contentRoots)) continue;
    const { transient } = state.classifyPhysical(physical);
    if (observation.state === "absent") {
      if (!transient) for (const folder of ancestorsOf(path).filter(isFolder)) folders.add(folder);
    } else if (observation.state === "unknown") seed.unseeded.push({ path, reason: observation.reason });
    else if (observation.version.type === "other") seed.transient.push({ path, kind: "socket" });
    else if (observation.version.type === "directory") {
      if (!transient) folders.add(path);
    } else if (transient) seed.transient.push({ path, kind: transient });
    else if (observation.version.type !== "file") {
      const target = resolve(dirname(physical), observation.version.target ?? "/");
      links.push({ path, leadsTo: homePaths.homePathOf(target) ?? relativeTo(target, host.home) });
    } else if (observation.version.sha256 === null) {
      // A bundle does not even name the secrets of the captured home.
      if (!withheld.has(physical)) seed.unseeded.push({ path, reason: whyNotRetained(capture, physical, checkpoint) });
    } else {
      const { mode, size, sha256 } = observation.version;
      seed.files.push({ path, mode: (mode & 0o777) | 0o400, size, sha256 });
    }
  }

  const files = new Set(seed.files.map(({ path }) => path));
  for (const path of files) for (const folder of ancestorsOf(path)) folders.add(folder);
  for (const { path, leadsTo } of links) {
    if (leadsTo === undefined || !(files.has(leadsTo) || folders.has(leadsTo))) {
      seed.unseeded.push({ path, reason: "it is a link to something outside the seed" });
      continue;
    }
    seed.links.push({ path, target: relative(`/${dirname(path)}`, `/${leadsTo}`) || "." });
    for (const folder of ancestorsOf(path)) folders.add(folder);
  }
  seed.folders = [...folders].sort().map((path) => ({ path, mode: folderMode(versionAt(path)) }));
  return seed;
}

function withoutOtherDocuments(state: ApplicationState, checkpoint: number, seed: Seed): Seed {
  const paths = (entries: readonly { path: string }[]): string[] => entries.map(({ path }) => path);
  const keyfile = "keyfile" in seed.dconf ? seed.dconf.keyfile : "";
  const forgetting = forgetDocuments(capturedHome(state, checkpoint), {
    files: paths(seed.files),
    others: paths([...seed.folders, ...seed.links]),
    keyfile,
  });
  const { withheld, merged } = forgetting;
  const mentions = forgetting.mentions();
  const files = seed.files.filter(({ path }) => !withheld.has(path) && !merged.has(path));
  const links = seed.links.filter(({ path, target }) => !withheld.has(resolve("/", dirname(path), target).slice(1)));
  const needed = new Set(paths([...files, ...links]).flatMap(ancestorsOf));
  // A folder within the folder of backups may be named after the document.
  const isTelling = (path: string): boolean =>
    !needed.has(path) &&
    settingsPathOf(state, path) !== undefined &&
    (isPlaceOfCopies(path, needed, settingsPathOf(state, path)) || mentions.any(path, "text"));
  const dconf = "keyfile" in seed.dconf ? { keyfile: withoutKeysNaming(keyfile, mentions) } : seed.dconf;
  return { ...seed, files, links, folders: seed.folders.filter(({ path }) => !isTelling(path)), dconf, forgetting };
}

const seeds = new WeakMap<ApplicationState, Map<number, Seed>>();

export function seedOf(state: ApplicationState, checkpoint: number): Seed {
  return seeds
    .getOrInsertComputed(state, () => new Map())
    .getOrInsertComputed(checkpoint, () => {
      const seed = capturedSeed(state, checkpoint);
      return isAuthored(state.capture.result) ? seed : withoutOtherDocuments(state, checkpoint, seed);
    });
}

function dconfReading(keys: DconfKeys): FileReading {
  if ("unknown" in keys) return { state: "unknown", reason: keys.unknown };
  try {
    return keys.keyfile === "" ? { state: "absent" } : { state: "file", bytes: compileDconf(keys.keyfile) };
  } catch (error) {
    return { state: "unknown", reason: messageOf(error) };
  }
}

/**
 * What an environment seeded at one checkpoint would serve at that or a later one: the seed with the session's changes
 * to owned paths laid over it, and only the application's dconf keys. Settings name no other documents. Content spells the captured home, unless `respell`
 * changes it; dconf's keys pass through it as text.
 */
export function environmentTree(
  state: ApplicationState,
  seedCheckpoint: number,
  checkpoint: number,
  respell: (bytes: Uint8Array) => Uint8Array = (bytes) => bytes,
): FileTree {
  const { history, homePaths } = state;
  const seed = seedOf(state, seedCheckpoint);
  const [homeAsSeeded, home] = [state.homeAt(seedCheckpoint), state.homeAt(checkpoint)];
  const isOwned = ownership(state);
  const since = state.capture.result.state.checkpoints.slice(seedCheckpoint + 1, checkpoint + 1);
  const { forgetting } = seed;
  const seeded = new Set([...seed.files, ...seed.links].map(({ path }) => path));
  const changed = new Set(
    since
      .flatMap(({ changes }) => changes.flatMap(({ path }) => homePaths.homePathOf(path) ?? []))
      .filter((path) => isOwned(path) && !state.isBystander(path)),
  );
  // No other program runs in an environment, so a seeded file that one changed stays as it was.
  const momentOf = (path: string): number => (state.isBystander(path) ? seedCheckpoint : checkpoint);
  const changedDatabases = new Set(changed.values().map(databaseOf));
  const isChanged = (path: string): boolean => changedDatabases.has(databaseOf(path));
  const held = new Set([...seeded, ...changed, ...[...(forgetting?.merged ?? [])].filter(isChanged)]).difference(
    forgetting?.withheld ?? new Set(),
  );
  const mentions = forgetting?.mentions([
    ...[...changed].filter((path) => held.has(path)),
    ...chosenPaths(state, forgetting, changed, [seedCheckpoint, checkpoint]),
  ]);
  const unwritable = (path: string): FileReading =>
    seeded.has(path)
      ? { state: "unknown", reason: "it names a document that is not in the seed" }
      : { state: "absent" };
  const forgetful = mentions && forgetfulReader(home, mentions, unwritable);
  const readHeld = (path: string): FileReading => {
    if (isChanged(path))
      return forgetful && settingsPathOf(state, path) !== undefined ? forgetful(path) : home.read(path);
    const bytes = forgetting?.rewritten.get(path);
    return bytes ? { state: "file", bytes } : (momentOf(path) === checkpoint ? home : homeAsSeeded).read(path);
  };
  const folders = new Set(["", ...seed.folders.map(({ path }) => path)]);
  const captured = checkpoint === seedCheckpoint ? seed.dconf : state.dconf.keysAt(checkpoint);
  const keys =
    mentions && "keyfile" in captured ? { keyfile: withoutKeysNaming(captured.keyfile, mentions) } : captured;
  let dconf: FileReading | undefined;

  const read = (path: string): FileReading => {
    if (path === DCONF_PATH) {
      dconf ??= dconfReading(
        "keyfile" in keys ? { keyfile: Buffer.from(respell(Buffer.from(keys.keyfile))).toString() } : keys,
      );
      return dconf;
    }
    const link = seed.links.find((each) => path.startsWith(`${each.path}/`));
    if (link) return read(resolve("/", dirname(link.path), link.target, path.slice(link.path.length + 1)).slice(1));
    if (!held.has(path)) {
      if (folders.has(path)) return { state: "not_file", type: "directory" };
      const isLog = SQLITE_LOG_SUFFIXES.some(
        (suffix) => path.endsWith(suffix) && changed.has(path.slice(0, -suffix.length)),
      );
      const log = isLog ? home.read(path) : undefined;
      return log?.state === "unknown" ? log : { state: "absent" };
    }
    const reading = readHeld(path);
    if (reading.state !== "file") return reading;
    return {
      state: "file",
      bytes: respell(changed.has(path) ? reading.bytes : withoutRecoveryRecords(path, reading.bytes)),
    };
  };
  const paths = [...held].filter((path) => {
    const observation = history.at(homePaths.physicalOf(path), momentOf(path));
    if (observation.state !== "present" || observation.version.type === "directory") return false;
    return (
      !isChanged(path) ||
      !forgetful ||
      settingsPathOf(state, path) === undefined ||
      state.classify(path).transient !== null ||
      forgetful(path).state !== "absent"
    );
  });
  if ("unknown" in keys || keys.keyfile !== "") paths.push(DCONF_PATH);
  paths.sort();
  return { read, list: (folder) => ({ paths: paths.filter((path) => path !== folder && isWithin(path, folder)) }) };
}
