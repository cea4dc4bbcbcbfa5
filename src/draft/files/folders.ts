import { guardedNames } from "../../checks/guarded-files";
import { unchangedDifferences } from "../../checks/kinds/unchanged";
import type { Check, CheckOf, Freed } from "../../checks/task/check-schema";
import type { ViewSource } from "../../checks/view-source";
import { isWithin } from "../../host/file-tree";
import { basename, dirname, extname } from "../../host/path";
import { isHidden } from "../../state/transient";
import { holdsRandomId } from "../../views/tree/values";
import { BY_PRODUCTS, isBackup } from "../priors";
import type { Runs, Scene } from "../scene";
import { type Drafted, indexesWhere, type Requirement } from "../study";
import { differs, filesFitting, type Subject } from "./subjects";

type Guard = CheckOf<"unchanged">;

const isFolder = (home: ViewSource, path: string): boolean => {
  const found = home.view(path);
  return found.state === "not_file" && found.type === "directory";
};

/** A folder that came or went with files in it is told by those. An empty one needs a check of its own. */
export function emptyFolders({ seed, end, replays, idles, omits }: Runs, scene: Scene): Requirement[] {
  const folders = (scene.changedFolders ?? []).filter(
    (folder) => !isHidden(folder) && scene.roleOf(folder) !== undefined,
  );
  return folders.flatMap((file) => {
    const isNew = !isFolder(seed, file);
    const isKnown = (home: ViewSource): boolean => isFolder(home, file) === isNew;
    const isTold = isNew && end.list(file).paths.length > 0;
    if (isTold || ![end, ...replays].every(isKnown) || idles.some(isKnown)) return [];
    const checks = [{ kind: isNew ? "file_present" : "file_absent", file } as const];
    const lostIn = indexesWhere(omits, (omit) => !isKnown(omit));
    const words = [`the folder ${isNew ? "exists" : "is gone"}`];
    return { file, checks, lostIn, words, values: [basename(file)], isInDocument: true };
  });
}

/** Leaves out the times and ids in a name. */
export const globFor = (name: string): string =>
  /\d{6}/.test(name) || holdsRandomId(name) ? name.replace(/[\da-f]*\d[\da-fT:_-]*/gi, "*") : name;

/**
 * One guard for each folder of documents that the capture holds whole. It stands for the files that no right run
 * touched, which it gives as `covered`, and catches a file that is added.
 */
export function folderGuards(subjects: readonly Subject[], { seed, end, replays, others }: Runs, scene: Scene) {
  const documents = subjects.filter(({ role }) => role === "document");
  const folders = scene.roots.filter(
    (root) =>
      !isHidden(root) && documents.some(({ path }) => path !== root && isWithin(path, root)) && scene.isWhole(root),
  );
  const [guards, freed, covered]: [Guard[], Freed[], Set<Subject>] = [[], [], new Set()];
  for (const folder of folders) {
    const relative = (path: string): string => path.slice(folder.length + 1);
    const inside = subjects.filter(({ path }) => isWithin(path, folder));
    const touched = inside.filter(
      ({ path, change }) => change !== "none" || replays.some((replay) => differs(seed, path, replay)),
    );
    const except = new Set([...touched.map(({ file }) => relative(file)), ...BY_PRODUCTS]);
    const guardOf = (file: string, except_files: string[]): Guard => ({
      kind: "unchanged",
      file,
      resolved: true,
      ...(except_files.length > 0 && { except_files }),
    });
    const strays: string[] = [];
    for (const home of [end, ...replays, ...others]) {
      for (const { file, kind } of unchangedDifferences(guardOf(folder, [...except]), { home, seed }).differences) {
        const companion = touched.find(({ path }) => file.startsWith(`${path}.`));
        const isStray = companion !== undefined || scene.roleOf(file) === undefined || globFor(file) !== file;
        if (!isStray || (kind !== "added" && scene.roleOf(file) !== undefined)) continue;
        strays.push(companion ? `${relative(companion.path)}.*` : globFor(relative(file)));
        except.add(strays.at(-1) ?? "");
      }
    }
    const guard = guardOf(folder, [...except]);
    guards.push(guard);
    const untouched = [...new Set(inside).difference(new Set(touched))];
    const paths = untouched.map(({ path }) => path);
    const names = new Set(guardedNames(guard, folder, paths));
    // What the seed holds is guarded whatever its name is. A hidden folder, such as .git, gets one guard.
    const hidden = Map.groupBy(
      untouched.filter(({ path }) => !names.has(relative(path))),
      ({ path }) => /^(.*?\/\.[^/]+)\//.exec(path)?.[1],
    );
    for (const [top, files] of hidden) {
      const isQuietIn = (home: ViewSource): boolean =>
        top !== undefined && unchangedDifferences(guardOf(top, []), { home, seed }, 1).differences.length === 0;
      if (top === undefined || ![end, ...replays, ...others].every(isQuietIn)) continue;
      guards.push(guardOf(top, []));
      for (const subject of files) covered.add(subject);
    }
    for (const subject of untouched) if (names.has(relative(subject.path))) covered.add(subject);
    const because = "editors leave such files beside a document";
    for (const glob of [...BY_PRODUCTS, ...strays])
      freed.push({
        file: `${folder}/${glob}`,
        only: "additions",
        by: strays.includes(glob) ? "run" : "prior",
        because,
      });
  }
  return { guards, freed, covered };
}

/** In a hidden folder of like files, such as notes, one file more is damage. The count joins the last goal on them. */
export function withCounts(drafted: Required<Drafted>, subjects: readonly Subject[], runs: Runs, scene: Scene) {
  const requirements = [...drafted.requirements];
  const hidden = subjects.filter(({ role, file, path }) => (role === "hidden" && !isBackup(path)) || file !== path);
  const globOf = ({ file, path, isOneOfMany }: Subject): string =>
    file !== path && !isOneOfMany ? file : `${dirname(path)}/*${extname(path)}`;
  const byFolder = Map.groupBy(hidden, ({ path }) => dirname(path));
  for (const [file, alike] of Map.groupBy(hidden, globOf)) {
    const many = alike.filter((each) => each.isOneOfMany || each.file !== each.path);
    const [comers, folder] = [many.filter(({ change }) => change === "new" || change === "deleted"), dirname(file)];
    const isOfOneKind = byFolder.get(folder)?.length === alike.length && scene.roots.some((at) => isWithin(folder, at));
    const about = new Set((comers.length > 0 || !isOfOneKind ? comers : alike).map((each) => each.file));
    const last = requirements.findLast((each) => about.has(each.file));
    if (!last) continue;
    const counts = [runs.end, ...runs.replays, ...runs.idles].map((home) => filesFitting(file, home).length);
    const bound = comers.length > 0 ? { equals: counts[0] } : { at_most: Math.max(...counts) };
    const count: Check = { kind: "any_file", file, checks: [{ kind: "file_present", file }], ...bound };
    requirements[requirements.indexOf(last)] = { ...last, checks: [...last.checks, count] };
  }
  return { ...drafted, requirements };
}
