import { guardedNames } from "../checks/guarded-files";
import { fileChecksOf, treePathOf } from "../checks/task/check-schema";
import type { Task } from "../checks/task/schema";
import { DCONF_PATH } from "../state/dconf-database";

/** Many applications save a moment after the last change. */
export const USUAL_SAVE_MS = 1000;
/** This outlasts the timers of Chromium's bookmarks (2.5 s) and of xfconfd (5 s). */
const TIMED_SAVE_MS = 6000;

/**
 * The wait for a file that no build has measured. A document is written when it is saved, and dconf at once. What an
 * application keeps in hidden files it writes when it likes, with no sign that a write is due.
 */
export const unmeasuredWaitMs = (path: string): number =>
  path.startsWith(".") && path !== DCONF_PATH ? TIMED_SAVE_MS : USUAL_SAVE_MS;

/**
 * How long after the last input every grader must wait before it reads. Files that pass already are waited for too,
 * because the write that is due may be the damage.
 */
export function saveWaitMs(task: Task, ownedPaths: readonly string[]): number {
  const measured = new Map(Object.entries(task.saved_within_ms ?? {}).map(([file, ms]) => [treePathOf(file), ms]));
  const paths = fileChecksOf(task.checks).flatMap((check) => {
    // No run wrote the files that this looks for, so a wait for them would slow every grade for what may never come.
    if (check.kind === "unchanged" && check.files === "settings") return [];
    const path = treePathOf(check.file);
    return check.kind === "unchanged" && path === "" ? guardedNames(check, path, ownedPaths) : path;
  });
  const hasTimer = paths.some((path) => !measured.has(path) && unmeasuredWaitMs(path) === TIMED_SAVE_MS);
  // A document that is only guarded is taken to be saved as quickly as those that were measured.
  return Math.max(hasTimer ? TIMED_SAVE_MS : 0, ...(measured.size > 0 ? measured.values() : [USUAL_SAVE_MS]));
}
