import { type Check, fileChecksOf } from "../checks/task/schema";
import type { ViewSource } from "../checks/view-source";
import { canonicalJson } from "../core/json";
import { basename, dirname, extname } from "../host/path";
import { matchesGlob } from "../views/pointer/match";
import { holdsRandomId } from "../views/tree/values";
import { findRequirements } from "./require/requirements";
import { holdsTime } from "./signs";
import { exists, filesOf, isBackup } from "./study/files";
import type { Runs, Scene } from "./study/runs";

// Some applications name each new file by a random id. Such a file is drafted from under the name of a glob, and its
// checks are then asked of whichever file fits that glob.

export const fitsGlob = (path: string, glob: string): boolean =>
  dirname(path) === dirname(glob) && matchesGlob(basename(path), basename(glob).split("*"));

/** The new files whose names the application made up, each with a glob that finds it in another run. */
function madeUpNames({ seed, end }: Runs, scene: Scene): Map<string, string> {
  const isMadeUp = (name: string): boolean =>
    (holdsRandomId(name) || holdsTime(name) || /[A-Z\d]{6}$|\d{9}/.test(basename(name, extname(name)))) &&
    scene.prompt.statedIn(name).length === 0;
  const paths = filesOf(end, scene).filter(
    (path) => !exists(seed, path) && !isBackup(path) && isMadeUp(basename(path)),
  );
  const globOf = (path: string): string =>
    `${dirname(path)}/${/^[a-z]+[-_]/.exec(basename(path))?.[0] ?? ""}*${extname(path)}`;
  return new Map(paths.map((path) => [path, globOf(path)]));
}

/** Undefined unless there is exactly one. */
export function newFileFitting(glob: string, home: ViewSource, seed: ViewSource): string | undefined {
  const paths = home.list(dirname(glob)).paths.filter((path) => fitsGlob(path, glob) && !exists(seed, path));
  return paths.length === 1 ? paths[0] : undefined;
}

/** The home with its one new file that fits each glob standing under the glob's own name. */
export function underGlobs(home: ViewSource, globs: readonly string[], seed: ViewSource): ViewSource {
  const real = new Map(
    globs.flatMap((glob) => {
      const path = newFileFitting(glob, home, seed);
      return path === undefined ? [] : [[glob, path] as const];
    }),
  );
  const alias = new Map([...real].map(([glob, path]) => [path, glob]));
  if (real.size === 0) return home;
  return {
    view: (path) => (alias.has(path) ? { state: "absent" } : home.view(real.get(path) ?? path)),
    list(folder) {
      const listing = home.list(folder);
      return { ...listing, paths: listing.paths.map((path) => alias.get(path) ?? path).sort() };
    },
  };
}

/** The globs of those made-up names whose files hold a value of the prompt's that no other file accounts for. */
export function globsNeeded(runs: Runs, scene: Scene): string[] {
  const candidates = madeUpNames(runs, scene);
  if (candidates.size === 0) return [];
  const { requirements } = findRequirements({ ...runs, replays: [] }, scene);
  const elsewhere = new Set(
    requirements
      .filter(({ file }) => !candidates.has(file))
      .flatMap(({ edits }) => edits.flatMap(({ stated }) => stated)),
  );
  const brings = (path: string): boolean => {
    const file = runs.end.view(path);
    const stated = scene.prompt.statedIn(
      file.state === "file" ? (file.document.text ?? canonicalJson(file.document.view)) : "",
    );
    return stated.some(
      (value) => !elsewhere.has(value) && (elsewhere.size === 0 || scene.prompt.values.includes(value)),
    );
  };
  // A copy of a document under a dated name holds the prompt's values too.
  const documentsSayAll = requirements.some(({ file }) => !candidates.has(file) && scene.roleOf(file) === "document");
  return documentsSayAll ? [] : [...new Set([...candidates].filter(([path]) => brings(path)).map(([, glob]) => glob))];
}

/** Gathers the checks on a glob into one that exactly one file must pass, and holds the number of such files. */
export function boundToGlob(checks: readonly Check[], file: string, { end }: Runs): Check[] {
  const isOnGlob = (check: Check): boolean => fileChecksOf([check]).some((inner) => inner.file === file);
  const own = checks.filter((check) => isOnGlob(check) && check.kind !== "file_present");
  if (own.length === 0) return checks.filter((check) => !isOnGlob(check));
  const count = end.list(dirname(file)).paths.filter((path) => fitsGlob(path, file)).length;
  return [
    { kind: "any_file", file, checks: own, equals: 1 },
    { kind: "any_file", file, checks: [{ kind: "file_present", file }], equals: count },
    ...checks.filter((check) => !isOnGlob(check)),
  ];
}
