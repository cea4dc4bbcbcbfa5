import { refusal } from "../../core/errors";
import { ExitStatus, exitStatusOf } from "../../core/exit-status";
import { shellQuote } from "../../core/shell-quote";
import * as actors from "../../episode/actors";
import type { Actor } from "../../episode/play";
import { runBundle } from "../../episode/run";
import { actAsFront, isBehindFront } from "../../serve/mcp/front";
import { conditionsOf, newDesktopCommand, toolsOption } from "../desktop-options";
import { invoke } from "../invocation";
import { describeRun } from "../render/run";
import { variantOption } from "../variant-options";

const DESCRIPTION = `Boot a bundle in a private desktop, let something work on it, and grade the result.

  -- COMMAND  a trusted command, run on the host with the desktop's DISPLAY
  --mcp       an untrusted agent, which gets only the tools of --tools
  --serve     a training loop, with the driver's operations, reset and grade
  none        you: press Enter, or quit the application, to be graded`;

/** Leaves the desktop to a person at its window, or to programs that they start elsewhere. */
function user(show: boolean): Actor {
  return actors.person({
    untilEndOfInput: !show,
    invitation({ env }) {
      const variables = ["DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS"];
      const exports = variables.map((name) => `${name}=${shellQuote(env[name] ?? "")}`).join(" ");
      const reach = show ? "" : `To reach it from another terminal: export ${exports}\n`;
      return { phase: "run", message: `${reach}Press Enter here, or quit the application, to finish.` };
    },
  });
}

export const command = newDesktopCommand("run", {
  description: DESCRIPTION,
  examples: [
    "rea run bundle -- ./solve.sh",
    "rea run bundle --show",
    "rea run bundle --variant 17 --show",
    "rea run bundle --mcp --tools screen",
    "rea run bundle --serve",
  ],
  exits: {
    [ExitStatus.done]: "the task passes, or the bundle has none",
    [ExitStatus.verdictFail]: "the task fails",
    [ExitStatus.undecided]: "the task is undecided",
    [ExitStatus.failed]: "the command crashed, or the application did (--mcp still grades)",
  },
})
  .argument("<bundle>", "a folder that `rea export` or `rea build` wrote")
  .argument("[command...]", "after --, the command and its arguments")
  .option("--task <name>", "which task, where a bundle has several")
  .addOption(variantOption())
  .option("--keep-home <folder>", "copy the graded home to this new folder")
  .option("--episodes <folder>", "keep each episode there: its steps, pictures, home and grade")
  .option("--result <file>", "also write the result to this new file")
  .option("--mcp", "serve the driver's tools to an agent over stdio, and grade when it disconnects")
  .addOption(toolsOption("driver"))
  .option("--serve", "serve reset, the driver's operations and grade as JSON lines")
  .action((bundle, words, options) =>
    invoke(options, async (run) => {
      const { task, variant, keepHome, episodes, result: resultFile, mcp, serve } = options;
      if ([words.length > 0, mcp, serve].filter(Boolean).length > 1) {
        throw refusal("usage", "A command, --mcp and --serve exclude each other.", "Give one of them.");
      }
      if (options.tools && !mcp) throw refusal("usage", "--tools is for --mcp.", "Add --mcp, or leave it out.");
      const request = { ...conditionsOf(options), bundle, task, variant, keepHome, resultFile, episodes };
      if (serve) {
        if (keepHome ?? resultFile)
          throw refusal(
            "usage",
            "--serve has no one result or home to keep.",
            "Ask it for `grade`, or pass --episodes.",
          );
        await (await import("../../serve/environment-service")).serveBundle(request, run);
        return ExitStatus.done;
      }
      if (mcp && resultFile !== undefined && !isBehindFront()) return actAsFront(run.signal);
      const result = mcp
        ? await (await import("../../serve/mcp/run-for-agent")).runForAgent(request, options.tools ?? "driver", run)
        : await runBundle(request, words.length > 0 ? actors.command(words) : () => user(options.show ?? false), run);
      if (!mcp) run.print(result, (paint) => describeRun(result, paint));
      return result.verdict ? exitStatusOf(result.verdict) : ExitStatus.done;
    }),
  );
