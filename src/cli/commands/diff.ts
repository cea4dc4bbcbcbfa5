import { ExitStatus } from "../../core/exit-status";
import { diffPaths } from "../../views/diff/paths";
import { invoke } from "../invocation";
import { newCommand } from "../new-command";
import { describePathsDiff } from "../render/file-diffs";

export const command = newCommand("diff", {
  description:
    "Shows the typed changes between two files or two folders, each with a pointer that a check can use. " +
    "+ is added, - removed, ~ changed and > moved.",
  examples: ["rea diff before/stock.ods after/stock.ods", "rea diff seed-home end-home --json"],
  exits: { [ExitStatus.done]: "compared, whether or not anything differs" },
})
  .argument("<old>", "a file, a folder, or - for standard input")
  .argument("<new>", "its later version")
  .option("--full", "list every change whole, with those of spelling and those in hidden files")
  .action((before, after, options) =>
    invoke(options, async (run) => {
      const diff = diffPaths(before, after, options, run);
      run.print(diff, (paint) => describePathsDiff(diff, paint, options));
    }),
  );
