import type { Verdict } from "../../core/exit-status";
import type { FileTree, Listing } from "../../host/file-tree";
import { matchesGlob } from "../../views/pointer/match";
import { type Bound, type Check, isGroup, treePathOf } from "../task/check-schema";

/** The files directly in the glob's folder whose names match. */
export function filesMatching(glob: string, tree: Pick<FileTree, "list">): Listing {
  const pattern = treePathOf(glob);
  const nameAt = pattern.lastIndexOf("/") + 1;
  const listing = tree.list(pattern.slice(0, Math.max(nameAt - 1, 0)));
  const matches = (path: string): boolean => !path.includes("/", nameAt) && matchesGlob(path, pattern.split("*"));
  return { ...listing, paths: listing.paths.filter(matches) };
}

/** The checks with `path` wherever they name `glob`. An inner `any_file` binds its own. */
export function boundTo(checks: readonly Check[], glob: string, path: string): Check[] {
  return checks.map((check) => {
    if (!isGroup(check)) return check.file === glob ? { ...check, file: path } : check;
    if (check.kind === "any_file" && check.file === glob) return check;
    return { ...check, checks: boundTo(check.checks, glob, path) };
  });
}

export const fileBoundOf = (check: Bound): Bound =>
  (check.equals ?? check.at_least ?? check.at_most) === undefined ? { at_least: 1 } : check;

/** The verdict on a count that is known only to lie from `fewest` to `most`. */
export function verdictOfRange(fewest: number, most: number, { equals, at_least, at_most }: Bound): Verdict {
  const [low, high] = [equals ?? at_least ?? 0, equals ?? at_most ?? Number.POSITIVE_INFINITY];
  if (fewest >= low && most <= high) return "pass";
  return most < low || fewest > high ? "fail" : "undecided";
}
