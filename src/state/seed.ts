import { enclosing } from "../capture-format/history";
import { type Version, withheldSecrets } from "../capture-format/state";
import { dirname, relative, resolve } from "../host/path";
import type { ApplicationState, DconfKeys } from "./application-state";
import { isAuthored } from "./authored";
import { whyNotRetained } from "./checkpoint-tree";
import { DCONF_PATH } from "./dconf-database";
import { capturedHome, type Forgetting, forgetDocuments, settingsPathOf } from "./forgetting/forget-documents";
import { withoutKeysNaming } from "./forgetting/forgetful-home";
import { isPlaceOfCopies } from "./forgetting/private-names";
import { ancestorsOf, relativeTo } from "./home-paths";
import { withoutRecoveryKeys } from "./recovery-records";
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

export function ownership(state: ApplicationState): (homePath: string) => boolean {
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
