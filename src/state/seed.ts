import { enclosing } from "../capture-format/history";
import type { Version } from "../capture-format/state";
import { messageOf } from "../core/errors";
import { SQLITE_LOG_SUFFIXES } from "../core/sqlite-files";
import { type FileReading, type FileTree, isWithin } from "../host/file-tree";
import { dirname, relative, resolve } from "../host/path";
import type { ApplicationState, DconfKeys } from "./application-state";
import { whyNotRetained } from "./checkpoint-tree";
import { compileDconf, DCONF_PATH } from "./dconf-database";
import { ancestorsOf, relativeTo } from "./home-paths";
import { withoutRecoveryKeys, withoutRecoveryRecords } from "./recovery-records";
import type { TransientKind } from "./transient";

const DEFAULT_FOLDER_MODE = 0o755;

/** What of a checkpoint an environment starts with. Paths are home-relative, and content is as captured. */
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

export function seedOf(state: ApplicationState, checkpoint: number): Seed {
  const { capture, history, homePaths } = state;
  const { host, state: captured } = capture.result;
  const keys = state.dconf.keysAt(checkpoint);
  const dconf = "keyfile" in keys ? { keyfile: withoutRecoveryKeys(keys.keyfile) } : keys;
  const seed: Seed = { files: [], folders: [], links: [], dconf, transient: [], unseeded: [] };
  const isOwned = ownership(state);
  const contentRoots = new Set(captured.content_roots);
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
      seed.unseeded.push({ path, reason: whyNotRetained(capture, physical, checkpoint) });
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
 * to owned paths laid over it, and only the application's dconf keys. Content spells the captured home, unless `respell`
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
  const home = state.homeAt(checkpoint);
  const isOwned = ownership(state);
  const since = state.capture.result.state.checkpoints.slice(seedCheckpoint + 1, checkpoint + 1);
  const changed = new Set(
    since.flatMap(({ changes }) => changes.flatMap(({ path }) => homePaths.homePathOf(path) ?? [])).filter(isOwned),
  );
  const held = new Set([...[...seed.files, ...seed.links].map(({ path }) => path), ...changed]);
  const folders = new Set(["", ...seed.folders.map(({ path }) => path)]);
  const keys = checkpoint === seedCheckpoint ? seed.dconf : state.dconf.keysAt(checkpoint);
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
    const reading = home.read(path);
    if (reading.state !== "file") return reading;
    return {
      state: "file",
      bytes: respell(changed.has(path) ? reading.bytes : withoutRecoveryRecords(path, reading.bytes)),
    };
  };
  const paths = [...held].filter((path) => {
    const observation = history.at(homePaths.physicalOf(path), checkpoint);
    return observation.state === "present" && observation.version.type !== "directory";
  });
  if ("unknown" in keys || keys.keyfile !== "") paths.push(DCONF_PATH);
  paths.sort();
  return { read, list: (folder) => ({ paths: paths.filter((path) => path !== folder && isWithin(path, folder)) }) };
}
