import { Argument } from "@commander-js/extra-typings";
import { ExitStatus } from "../../core/exit-status";
import { diagnose, EXAMINED_COMMANDS } from "../../doctor/doctor";
import { invoke } from "../invocation";
import { newCommand } from "../new-command";
import { describeDiagnosis } from "../render/diagnosis";

export const command = newCommand("doctor", {
  description:
    "Says which commands can run on this machine, and gives the command that mends each gap. It mends nothing.",
  examples: ["rea doctor", "rea doctor build && rea build recipe --output out"],
  exits: {
    [ExitStatus.done]: "examined, and every command that was named can run",
    [ExitStatus.verdictFail]: "a command that was named cannot run",
  },
})
  .addArgument(new Argument("[commands...]", "examine only what these need").choices(EXAMINED_COMMANDS))
  .action((commands, options) =>
    invoke(options, async (run) => {
      const diagnosis = await diagnose(commands, process.env);
      run.print(diagnosis, (paint) => describeDiagnosis(diagnosis, paint));
      const isBlocked = commands.length > 0 && diagnosis.commands.some(({ status }) => status === "blocked");
      return isBlocked ? ExitStatus.verdictFail : ExitStatus.done;
    }),
  );
