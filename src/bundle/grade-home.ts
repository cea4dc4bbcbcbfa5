import { type Graded, gradeTask } from "../checks/grade";
import type { TaskResult } from "../checks/result";
import { readTaskFile } from "../checks/task/file";
import { refusal } from "../core/errors";
import { overrulingOf } from "../desktop/bounds";
import type { FileTree } from "../host/file-tree";
import { folderTree } from "../host/folder-tree";
import { join, resolve } from "../host/path";
import { isFolder } from "../inventory/files";
import { EPISODE_HOME, readEpisode } from "./episode-file";
import { gradeAllowingForVersion } from "./other-version";
import { windowsKeptBeside } from "./windows-file";

export interface GradeHomeOptions extends Pick<Graded, "ending" | "windows"> {
  home: string;
  seed?: string | undefined;
  task?: string | undefined;
  variant?: number | undefined;
  /** The path by which the application knew the home, where that is known. */
  homeSpelling?: string | undefined;
  /** The version of the application that left the home, where the task was made with another. */
  otherVersion?: string | undefined;
}

/** A mistyped folder would look like a home in which every file is absent, and so like a failed task. */
export function existingFolder(flag: string, path: string): FileTree {
  if (isFolder(path)) return folderTree(path);
  throw refusal("folder_not_found", `${flag} ${path} is not a folder.`, "Name a folder that exists.");
}

/** Grades a home folder against a task file, or against a bundle's task and seed. */
export async function gradeHome(taskOrBundle: string, options: GradeHomeOptions): Promise<TaskResult> {
  const folders = () => ({
    home: existingFolder("--home", options.home),
    seed: options.seed === undefined ? undefined : existingFolder("--seed", options.seed),
    ending: options.ending,
    windows: options.windows,
  });
  if (!isFolder(taskOrBundle)) {
    const task = readTaskFile(taskOrBundle);
    if (options.variant) {
      const message = `${taskOrBundle} is one task, and has no variant ${options.variant}.`;
      throw refusal("variant_not_found", message, "Name the bundle in its place.");
    }
    if ((options.task ?? task.name) === task.name) return gradeTask(task, folders());
    throw refusal(
      "task_not_found",
      `${taskOrBundle} holds the task ${task.name}, not ${options.task}.`,
      "Leave out --task.",
    );
  }
  const [{ readBundle }, { chooseVariant }, { seedTree, seedTreeFor }, { gradeServed }, { withoutOtherDocuments }] =
    await Promise.all([
      import("./manifest"),
      import("./variants/variant"),
      import("./shipped-seed"),
      import("./served-home"),
      import("./own-home"),
    ]);
  const { bundle, task } = chooseVariant(readBundle(taskOrBundle), options.task, options.variant);
  const { home, seed: given, ...end } = folders();
  const seed = given ?? (options.homeSpelling ? seedTree(bundle, options.homeSpelling) : undefined);
  const grade = (homes: { home: FileTree; seed: FileTree }) =>
    gradeAllowingForVersion(task, bundle.plan, options.otherVersion, (asked) =>
      gradeServed(asked, bundle.plan, { ...homes, ...end }),
    );
  if (seed) return grade({ home, seed });
  const folder = resolve(options.home);
  const shipped = seedTreeFor(bundle, home, folder);
  return grade({ home: withoutOtherDocuments(home, folder, bundle.plan, shipped, task), seed: shipped });
}

/** Grades a kept episode again, with the ending that it had. Its folder is not changed. */
export async function gradeEpisode(
  taskOrBundle: string,
  folder: string,
  options: Pick<GradeHomeOptions, "seed" | "task">,
): Promise<TaskResult> {
  const { task, variant, ending, home_spelling, grade, error } = readEpisode(folder);
  if (error) {
    throw refusal("episode_invalid", `The episode ${folder} has no home to grade: ${error.message}`, "Play it again.");
  }
  const result = await gradeHome(taskOrBundle, {
    seed: options.seed,
    task: options.task ?? task ?? undefined,
    variant,
    home: join(folder, EPISODE_HOME),
    ending: ending ?? undefined,
    windows: windowsKeptBeside(join(folder, EPISODE_HOME)),
    homeSpelling: home_spelling,
    otherVersion: grade?.other_version,
  });
  return { ...result, ...overrulingOf(grade?.application_error) };
}
