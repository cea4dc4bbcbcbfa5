import { homedir } from "node:os";
import type { Task } from "../checks/task/schema";
import type { FileReading, FileTree } from "../host/file-tree";
import { compileDconf, DCONF_PATH } from "../state/dconf-database";
import { databaseOf, documentsNamedIn, forgetfulReader, withoutKeysNaming } from "../state/forgetting/forgetful-home";
import { mentionsFor } from "../state/forgetting/mentions";
import { bareNames, namingRule, sharedNameRule } from "../state/forgetting/private-names";
import { statedBy } from "../state/stated";
import { isHidden } from "../state/transient";
import { dumpDconf } from "../views/formats/dconf";
import { Unviewable } from "../views/view";
import { COMPUTER_HOME, type Plan } from "./plan-schema";

/**
 * A person's own home still lists the documents that the export took out of the seed, which a guard would count as
 * damage. So its settings are read without them. A home that came from an environment is read as it is.
 */
export function withoutOtherDocuments(
  home: FileTree,
  folder: string,
  plan: Plan,
  seed: FileTree,
  task: Task,
): FileTree {
  const settings = new Set([...plan.seed.files.map(({ path }) => path).filter(isHidden), DCONF_PATH]);
  const contents = (tree: FileTree) =>
    settings.values().flatMap((path): [Buffer, string][] => {
      const reading = tree.read(path);
      return reading.state === "file" ? [[Buffer.from(reading.bytes), path]] : [];
    });
  if (folder !== homedir() && !contents(home).some(([bytes]) => bytes.includes(`${folder}/`))) return home;

  const homes = [folder, COMPUTER_HOME];
  const paths = new Set([...plan.seed.files, ...plan.seed.folders, ...plan.seed.links].map(({ path }) => path));
  const rule = namingRule({ paths, ownFolders: plan.owned_paths.filter(isHidden), stated: statedBy(task.checks) });
  const named = (tree: FileTree) => {
    const mentions = mentionsFor({ homes, mayBeNamed: rule });
    return new Set(contents(tree).flatMap(([bytes, path]) => documentsNamedIn(bytes, path, mentions)));
  };
  const inSeed = named(seed);
  const names = [...bareNames(named(home).difference(inSeed), paths)].filter((name) => !rule(name));
  const mentions = mentionsFor({
    homes,
    mayBeNamed: (path) => rule(path) || inSeed.has(path),
    isSharedName: sharedNameRule(paths, statedBy(task.checks)),
    names,
  });
  const forgetful = forgetfulReader(home, mentions, (path) => home.read(path));
  const readKeys = (): FileReading => {
    const reading = home.read(DCONF_PATH);
    if (reading.state !== "file") return reading;
    try {
      const keys = dumpDconf(reading.bytes);
      const kept = withoutKeysNaming(keys, mentions);
      return kept === keys ? reading : { state: "file", bytes: compileDconf(kept) };
    } catch (error) {
      if (error instanceof Unviewable) return reading;
      throw error;
    }
  };
  const read = (path: string): FileReading => {
    if (path === DCONF_PATH) return readKeys();
    return settings.has(databaseOf(path)) ? forgetful(path) : home.read(path);
  };
  return { read, list: (within) => home.list(within) };
}
