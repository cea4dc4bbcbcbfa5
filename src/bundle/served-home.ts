import { type Graded, gradeViews } from "../checks/grade";
import type { TaskResult } from "../checks/result";
import type { Task } from "../checks/task/schema";
import { narrowedViewsOf, type ViewSource } from "../checks/view-source";
import type { FileTree } from "../host/file-tree";
import { DCONF_PATH } from "../state/dconf-database";
import { isOwned } from "../state/owned-paths";
import type { FileView } from "../views/view";
import type { Plan } from "./plan-schema";

/** What an environment serves of its home. */
export interface Served {
  /** Home-relative. dconf's database is among them where the application has keys. */
  paths: string[];
  /** The application's own in dconf. */
  subtrees: string[];
}

export function servedFrom(ownedPaths: readonly string[], subtrees: readonly string[]): Served {
  return { paths: [...ownedPaths, ...(subtrees.length > 0 ? [DCONF_PATH] : [])], subtrees: [...subtrees] };
}

export const servedBy = ({ owned_paths, seed }: Pick<Plan, "owned_paths" | "seed">): Served =>
  servedFrom(owned_paths, seed.dconf.subtrees);

function withKeysWithin(file: FileView, subtrees: readonly string[]): FileView {
  if (file.state !== "file" || file.document.format !== "dconf" || !file.document.view) return file;
  const groups = Object.entries(file.document.view.groups).filter(([group]) =>
    subtrees.some((subtree) => `/${group}/`.startsWith(subtree)),
  );
  return { ...file, document: { ...file.document, view: { groups: Object.fromEntries(groups) } } };
}

/** Without `served` the whole tree counts. `reread` may replace a file's view first. */
export function servedViews(
  tree: FileTree,
  served: Served | null,
  reread = (file: FileView, _path: string): FileView => file,
): ViewSource {
  if (!served) return narrowedViewsOf(tree, reread);
  const list = (folder: string) => {
    const listing = tree.list(folder);
    return { ...listing, paths: listing.paths.filter((path) => isOwned(path, served.paths)) };
  };
  const narrowed = (file: FileView, path: string) => withKeysWithin(reread(file, path), served.subtrees);
  return narrowedViewsOf({ read: (path) => tree.read(path), list }, narrowed);
}

/** Grades the part of a home that the environment serves, since a task was validated on no more than that. */
export function gradeServed(task: Task, plan: Plan, graded: Graded & { seed: FileTree }): TaskResult {
  const { home, seed, ...end } = graded;
  const served = servedBy(plan);
  return gradeViews(task, { home: servedViews(home, served), seed: servedViews(seed, served), ...end });
}
