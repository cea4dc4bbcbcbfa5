import { Option } from "@commander-js/extra-typings";
import { gradeEpisode, gradeHome } from "../../bundle/grade-home";
import { readWindowsFile } from "../../bundle/windows-file";
import { ENDING_STATUSES } from "../../core/ending";
import { refusal } from "../../core/errors";
import { ExitStatus, exitStatusOf } from "../../core/exit-status";
import { invoke } from "../invocation";
import { newCommand } from "../new-command";
import { describeTaskResult } from "../render/task-result";
import { variantOption } from "../variant-options";

const DESCRIPTION = `Grade a home folder against a task, and say for each check what was expected and what was found.
Nothing in the home is changed, and no link is followed out of it.

Kinds of check:
  files     file_present, file_absent, unchanged
  lines     lines_present, lines_absent, line_count
  values    value_equals, value_absent, text_equals, text_contains, member_count
  SQLite    row_present, row_absent, row_count
  groups    any_of, all_of, any_file

A check of values may read the episode's ending or its windows in place of a file.`;

export const command = newCommand("check", {
  description: DESCRIPTION,
  examples: [
    "rea check bundle --home ./rollout-17",
    "rea check bundle --variant 17 --home ./rollout",
    "rea check task.json --home ./after --seed ./before",
    "rea check bundle --episode results/episodes/add-milk-3f2a9c1e-1",
    "rea check bundle --home ./after --answer Birch",
    "rea check --schema > task.schema.json",
  ],
  exits: {
    [ExitStatus.done]: "every check passes",
    [ExitStatus.verdictFail]: "a check fails",
    [ExitStatus.refused]: "the task or the command line is invalid",
    [ExitStatus.undecided]: "no check fails, but one could not be decided",
  },
})
  .argument("[task-or-bundle]", "a task file, or a folder that `rea export` wrote")
  .option("--home <folder>", "the home to grade")
  .addOption(
    new Option("--episode <folder>", "or a kept episode, with its home and its ending").conflicts([
      "home",
      "answer",
      "status",
      "windows",
    ]),
  )
  .option("--answer <text>", "the answer with which the episode ended")
  .addOption(new Option("--status <status>", "the status with which it ended").choices(ENDING_STATUSES))
  .option("--windows <file>", "the windows that it left, as JSON: [{class, title, active, address}]")
  .option("--seed <folder>", "the starting home, for `unchanged` checks (default: the bundle's seed)")
  .option("--task <name>", "which task, where a bundle has several")
  .addOption(variantOption().conflicts("episode"))
  .option("--schema", "print the JSON Schema of task files instead")
  .option("--from-verifier", "read the task and its seed from stdin, as a bundle's verify.py sends them")
  .action((taskOrBundle, options) =>
    invoke(options, async (run) => {
      if (options.schema) {
        const schema = (await import("../../checks/task/json-schema")).taskJsonSchema();
        run.print(schema, () => [JSON.stringify(schema, null, 2)]);
        return ExitStatus.done;
      }
      const { home, episode, status, answer } = options;
      const windows = options.windows === undefined ? undefined : readWindowsFile(options.windows);
      const end = { ending: { status, answer }, windows };
      const grade = async () => {
        if (options.fromVerifier) {
          return (await import("../../bundle/grade-for-verifier")).gradeForVerifier(await Bun.stdin.text(), home, end);
        }
        if (taskOrBundle !== undefined && episode !== undefined) return gradeEpisode(taskOrBundle, episode, options);
        if (taskOrBundle !== undefined && home !== undefined) {
          return gradeHome(taskOrBundle, { ...options, home, ...end });
        }
        const missing = taskOrBundle === undefined ? "a task file or a bundle" : "--home or --episode";
        throw refusal("usage", `rea check needs ${missing}.`, "Run: rea check TASK_OR_BUNDLE --home FOLDER");
      };
      const result = await grade();
      run.print(result, (paint) => describeTaskResult(result, paint));
      return exitStatusOf(result.verdict);
    }),
  );
