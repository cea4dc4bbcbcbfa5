import { unchangedDifferences } from "../../checks/kinds/unchanged";
import type { Check } from "../../checks/task/schema";
import { isWithin } from "../../host/file-tree";
import { basename } from "../../host/path";
import { factsOf, membersAt, pairKeyOf } from "../../views/tree/nodes";
import { type Part, partsOf } from "../../views/tree/parts";
import { holdsRandomId } from "../../views/tree/values";
import { fitsGlob } from "../made-up-names";
import { holdsTime, signAmong } from "../signs";
import { namesPassingState } from "../study/asked-settings";
import { type ChangedFile, differs, exists, filesOf, isBackup } from "../study/files";
import type { Scene } from "../study/runs";
import type { Guard } from "./allowances";
import { fileGuard, type GuardSources } from "./file-guard";
import { pairsGuard } from "./pairs-guard";
import { isKeyed, settingsGuard } from "./settings-guard";

/** What editors leave beside a document on one route and not on another. */
const BY_PRODUCTS = ["**/.*", "**/*~", "**/*.bak", "**/*.lock", "**/#*#", "**/~$*"];

export interface Guards {
  guards: Guard[];
  /** Files that the task reads or the seed holds, for which no guard passes every right run. */
  unguarded: string[];
}

const globFor = (name: string): string =>
  holdsTime(name) || holdsRandomId(name) ? name.replace(/[\da-f]*\d[\da-fT:_-]*/gi, "*") : name;

export const holdsLocalText = (check: Check, { localTexts }: Scene): boolean =>
  localTexts.some((text) => JSON.stringify(check).replaceAll("~1", "/").includes(JSON.stringify(text).slice(1, -1)));

function folderGuard(
  folder: string,
  apart: readonly string[],
  { seed, rights, idles }: GuardSources,
): Guard | undefined {
  const relative = (path: string): string => path.slice(folder.length + 1);
  const own = apart.filter((path) => isWithin(path, folder)).map(relative);
  const except = new Set([...own, ...BY_PRODUCTS]);
  for (const home of [...rights, ...idles]) {
    const { differences, trouble } = unchangedDifferences(
      { kind: "unchanged", file: folder, except_files: [...except] },
      { home, seed },
    );
    if (trouble !== undefined) return undefined;
    for (const name of differences.map(({ file }) => relative(file))) {
      const document = own.find((each) => name.startsWith(`${each}.`));
      except.add(document === undefined ? globFor(name) : `${document}.*`);
    }
  }
  return { kind: "unchanged", file: folder, except_files: [...except] };
}

/** Whether a file among the settings is a store of the user's records, such as bookmarks or a playlist. */
function holdsRecords(path: string, { seed, requirements, scene }: GuardSources): boolean {
  const part = partsOf(seed.view(path)).get("");
  const edits = requirements.filter(({ file }) => file === path).flatMap((requirement) => requirement.edits);
  if (!isKeyed(part?.format) && seed.view(path).state === "file") return true;
  const isInList = (path: readonly unknown[] = []): boolean => path.some((step) => typeof step === "number");
  const isUnderName =
    part?.format === "json" && edits.some(({ names }) => names.some((name) => scene.prompt.standsOut(name)));
  if (isUnderName) return true;
  if (edits.length > 0) return part !== undefined && edits.some(({ newPath, oldPath }) => isInList(newPath ?? oldPath));
  return (
    part?.format === "json" &&
    factsOf(part.view).filter((fact) => isInList(fact.path)).length * 2 > factsOf(part.view).length
  );
}

/** An XML file of keyed values, to which another route may add at any time. */
function isRegistry(part: Part | undefined): boolean {
  const members = part?.format === "xml" ? membersAt(part.view, ["root", "children"]) : [];
  return members.filter((member) => pairKeyOf(member) !== undefined).length * 2 > members.length;
}

/** Guards what the seed and every right run both hold: each document, and the settings that look like preferences. */
export function draftGuards(changed: readonly ChangedFile[], sources: GuardSources): Guards {
  const { seed, rights, idles, requirements, scene } = sources;
  const required = new Set(requirements.map(({ file }) => file));
  const isTouched = (path: string): boolean => [...rights, ...idles].some((home) => differs(seed, home, path));
  const paths = [...new Set([...required, ...filesOf(seed, scene)])].filter(
    (path) => required.has(path) || !isBackup(path),
  );
  const { document: documents = [], settings = [] } = Object.groupBy(paths, (path) => scene.roleOf(path) ?? "settings");
  const result: Guards = { guards: [], unguarded: [] };
  const keep = (path: string, guard: Guard | undefined): void => {
    if (guard && !holdsLocalText(guard, scene)) result.guards.push(guard);
    else result.unguarded.push(path);
  };

  const holdsDocuments = (root: string): boolean => documents.some((path) => path !== root && isWithin(path, root));
  const folders = scene.roots.filter((root) => holdsDocuments(root) && scene.isWhole(root));
  const isUnderGlob = (path: string): boolean =>
    [...required].some((glob) => glob.includes("*") && fitsGlob(path, glob));
  const apart = documents.filter(
    (path) => isTouched(path) || isUnderGlob(path) || !folders.some((folder) => isWithin(path, folder)),
  );
  for (const path of apart.filter((each) => rights.every((home) => exists(home, each)))) {
    const origin = exists(seed, path) ? path : changed.find((file) => file.path === path)?.origin;
    const isText = partsOf((rights[0] ?? seed).view(path)).get("")?.format === "text";
    if (origin !== undefined || isText) keep(path, fileGuard(path, origin, sources));
  }
  for (const folder of folders) keep(folder, folderGuard(folder, apart, sources));

  for (const path of settings.filter((each) => rights.every((home) => exists(home, each)))) {
    const name = basename(path);
    if (
      !required.has(path) &&
      (namesPassingState([name], scene.prompt) || signAmong([name], ["view", "history", "upkeep"], scene.prompt))
    )
      continue;
    const parts = partsOf((rights[0] ?? seed).view(path));
    const isWorthGuarding =
      required.has(path) ||
      (!isTouched(path) &&
        !isRegistry(parts.get("")) &&
        [...parts.values()].some(({ view }) => factsOf(view, 40).length > 6));
    const format = parts.get("")?.format;
    const guard =
      (format === "xml" && pairsGuard(path, sources)) ||
      (holdsRecords(path, sources)
        ? isWorthGuarding && fileGuard(path, path, sources)
        : isKeyed(format) && settingsGuard(path, sources));
    if (guard || required.has(path)) keep(path, guard || undefined);
  }
  return result;
}
