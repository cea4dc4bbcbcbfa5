import { ExitStatus, exitStatusOf } from "../../core/exit-status";
import { commandWorker, personWorker, runBundle } from "../../environment/run";
import { conditionsOf, newDesktopCommand } from "../desktop-options";
import { invoke } from "../invocation";
import { describeRun } from "../render/run";

const DESCRIPTION = `Boot a bundle in a private desktop, let something work on it, and grade the result.

  -- COMMAND  a trusted command, run here on the host with the desktop's DISPLAY and buses, and REA_PROMPT
  --mcp       an untrusted agent, which gets the driver's tools on stdin and stdout and nothing else
  --serve     a training loop, which gets reset, the driver's operations and grade as JSON lines
  none        you: press Enter, or quit the application, to be graded`;

export const command = newDesktopCommand("run", {
  description: DESCRIPTION,
  examples: ["rea run bundle -- ./solve.sh", "rea run bundle --show", "rea run bundle --mcp", "rea run bundle --serve"],
  exits: {
    [ExitStatus.done]: "the task passes, or the bundle has none",
    [ExitStatus.verdictFail]: "the task fails",
    [ExitStatus.undecided]: "the task is undecided",
    [ExitStatus.failed]: "the application or the command crashed",
  },
})
  .argument("<bundle>", "a folder that `rea export` or `rea build` wrote")
  .argument("[command...]", "after --, the command and its arguments")
  .option("--task <name>", "which task, where a bundle has several")
  .option("--keep-home <folder>", "copy the graded home to this new folder")
  .action((bundle, words, options) =>
    invoke(options, async (run) => {
      const request = { ...conditionsOf(options), bundle, task: options.task, keepHome: options.keepHome };
      const worker = words.length > 0 ? commandWorker(words) : personWorker(options.show ?? false);
      const result = await runBundle(request, worker, run);
      run.print(result, (paint) => describeRun(result, paint));
      return result.verdict ? exitStatusOf(result.verdict) : ExitStatus.done;
    }),
  );
