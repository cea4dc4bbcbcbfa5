import { gradeViews } from "../checks/grade";
import type { TaskResult } from "../checks/result";
import type { Task } from "../checks/task/schema";
import { narrowedViewsOf, type ViewSource } from "../checks/view-source";
import type { FileTree } from "../host/file-tree";
import { DCONF_PATH } from "../state/dconf-database";
import { isOwned } from "../state/owned-paths";
import type { FileView } from "../views/view";
import type { Plan } from "./plan-schema";

/** Home-relative. dconf's database is among them where the application has keys. */
export function servedPaths({ owned_paths, seed }: Pick<Plan, "owned_paths" | "seed">): string[] {
  return [...owned_paths, ...(seed.dconf.subtrees.length > 0 ? [DCONF_PATH] : [])];
}

function withKeysWithin(file: FileView, subtrees: readonly string[]): FileView {
  if (file.state !== "file" || file.document.format !== "dconf" || !file.document.view) return file;
  const groups = Object.entries(file.document.view.groups).filter(([group]) =>
    subtrees.some((subtree) => `/${group}/`.startsWith(subtree)),
  );
  return { ...file, document: { ...file.document, view: { groups: Object.fromEntries(groups) } } };
}

function servedViews(tree: FileTree, plan: Plan): ViewSource {
  const served = servedPaths(plan);
  const list = (folder: string) => {
    const listing = tree.list(folder);
    return { ...listing, paths: listing.paths.filter((path) => isOwned(path, served)) };
  };
  const { subtrees } = plan.seed.dconf;
  return narrowedViewsOf({ read: (path) => tree.read(path), list }, (file) => withKeysWithin(file, subtrees));
}

/** Grades the part of a home that the environment serves, since a task was validated on no more than that. */
export function gradeServed(task: Task, plan: Plan, { home, seed }: { home: FileTree; seed: FileTree }): TaskResult {
  return gradeViews(task, { home: servedViews(home, plan), seed: servedViews(seed, plan) });
}
