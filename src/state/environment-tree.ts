import { messageOf } from "../core/errors";
import { SQLITE_LOG_SUFFIXES } from "../core/sqlite-files";
import { type FileReading, type FileTree, isWithin } from "../host/file-tree";
import { dirname, resolve } from "../host/path";
import type { ApplicationState, DconfKeys } from "./application-state";
import { compileDconf, DCONF_PATH } from "./dconf-database";
import { chosenPaths } from "./forgetting/chosen-paths";
import { settingsPathOf } from "./forgetting/forget-documents";
import { databaseOf, forgetfulReader, withoutKeysNaming } from "./forgetting/forgetful-home";
import { withoutRecoveryRecords } from "./recovery-records";
import { ownership, seedOf } from "./seed";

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
