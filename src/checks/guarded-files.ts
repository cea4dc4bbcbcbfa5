import { matchesGlob } from "../views/pointer/match";
import { type CheckOf, treePathOf } from "./task/schema";

function matchesNames(names: readonly string[], globs: readonly string[]): boolean {
  // The counts of leading names that the globs so far can account for.
  let reached = [0];
  for (const glob of globs) {
    const [fewest] = reached;
    if (fewest === undefined) return false;
    reached =
      glob === "**"
        ? Array.from({ length: names.length - fewest + 1 }, (_, extra) => fewest + extra)
        : reached
            .filter((at) => at < names.length && matchesGlob(names[at] ?? "", glob.split("*")))
            .map((at) => at + 1);
  }
  return reached.length > 0;
}

/**
 * Of the `paths` below `folder`, those that the check guards, relative to that folder. A glob that matches a folder
 * excepts everything in it.
 */
export function guardedNames(check: CheckOf<"unchanged">, folder: string, paths: readonly string[]): string[] {
  const globs = (check.except_files ?? []).map((glob) => treePathOf(glob).split("/"));
  return paths
    .map((path) => (folder === "" ? path : path.slice(folder.length + 1)))
    .filter((name) => !globs.some((glob) => matchesNames(name.split("/"), glob)));
}

export const below = (folder: string, name: string): string => (folder === "" ? name : `${folder}/${name}`);
