import { fileChecksOf, treePathOf } from "../../checks/task/check-schema";
import { readTaskFile } from "../../checks/task/file";
import { PLACEHOLDER_PROMPT, type Task } from "../../checks/task/schema";
import { refusal } from "../../core/errors";
import { isWithin } from "../../host/file-tree";
import type { Seed } from "../../state/seed";
import { withComputerHome } from "../seed/seed-content";

/** The form of a task's name that every target can use for a folder, on a file system that ignores case too. */
export const taskSlug = (task: Task): string => task.name.toLowerCase().replace(/[._-]+/g, "-");

/** Reads task files. A prompt that names the captured home is made to name the computer's. */
export function readTasks(files: readonly string[], respellings: ReadonlyMap<string, string>): Task[] {
  const fileBySlug = new Map<string, string>();
  return files.map((file) => {
    const task = readTaskFile(file);
    const earlier = fileBySlug.get(taskSlug(task));
    if (earlier !== undefined) {
      const message = `${earlier} and ${file} give their tasks the same name, ${task.name}, apart from case and punctuation.`;
      throw refusal("task_name_taken", message, 'Change "name" in one of them.');
    }
    fileBySlug.set(taskSlug(task), file);
    return { ...task, prompt: Buffer.from(withComputerHome(Buffer.from(task.prompt), respellings)).toString() };
  });
}

export function* taskLimitations(task: Task, seed: Seed): Generator<string> {
  if (["", PLACEHOLDER_PROMPT].includes(task.prompt.trim())) {
    yield `The task "${task.name}" has no prompt of its own, so an agent cannot know what to do. Write one in the task file.`;
  }
  const checked = fileChecksOf(task.checks).map(({ file }) => treePathOf(file));
  for (const { path } of seed.unseeded.filter((file) => checked.some((each) => isWithin(file.path, each)))) {
    yield `The task "${task.name}" checks ~/${path}, which the demonstration started with and the seed lacks, so an agent may be unable to solve it.`;
  }
}
