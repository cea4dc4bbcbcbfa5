import { guardedNames } from "../checks/guarded-files";
import { fileChecksOf, type Task, treePathOf } from "../checks/task/schema";
import { DCONF_PATH } from "../state/dconf-database";

/** With the second of rest that follows, this outlasts the timers of Chromium's bookmarks (2.5 s) and of xfconfd (5 s). */
export const LATE_SAVE_SECONDS = 5;

/**
 * Whether every grader must wait before it reads. A document is written when it is saved, and dconf at once. What an
 * application keeps in hidden files it writes when it likes, with no sign that a write is due. Files that pass already
 * are waited for too, because the write that is due may be the damage.
 */
export function readsLateSaves(task: Task, ownedPaths: readonly string[]): boolean {
  return fileChecksOf(task.checks)
    .flatMap((check) => {
      const path = treePathOf(check.file);
      return check.kind === "unchanged" && path === "" ? guardedNames(check, path, ownedPaths) : path;
    })
    .some((path) => path.startsWith(".") && path !== DCONF_PATH);
}
