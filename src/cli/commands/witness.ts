import { ExitStatus } from "../../core/exit-status";
import { readScript } from "../../desktop/script";
import { slotsFor } from "../../episode/parallel";
import { EXIT_STATUS_OF } from "../../witness/outcome";
import { witnessWithOracle } from "../../witness/with-oracle";
import { witnessTask } from "../../witness/witness";
import { conditionsOf, newScriptedCommand } from "../desktop-options";
import { invoke } from "../invocation";
import { repeated } from "../new-command";
import { describeWitness } from "../render/witness";
import { variantOption } from "../variant-options";

const DESCRIPTION = `Prove a bundle's task live. Each script gets a new private desktop, and is graded. The bundle's verify.py, which calls this same rea, is tested too: it must reproduce the grade.

  seed            fails as the application first shows it
  open-and-close  still fails after the application merely opens and closes
  solution        passes
  each --pass     passes
  each --fail     fails
  reset           fails again, after the solution and a reset

Scripts are trusted. They run on the host, in this folder, with the desktop's DISPLAY and buses.`;

export const command = newScriptedCommand("witness", {
  description: DESCRIPTION,
  examples: [
    "rea witness bundle --solution solve.sh --pass other-way.sh --fail wrong.sh --output witness",
    "rea witness bundle --variant 17",
  ],
  exits: {
    [ExitStatus.done]: "every stage holds",
    [ExitStatus.verdictFail]: "a stage does not hold, or the bundle's verify.py does not reproduce its grade",
    [ExitStatus.undecided]: "a stage is undecided",
    [ExitStatus.failed]: "a script, the application or the verifier crashed",
  },
})
  .argument("<bundle>", "a folder that `rea export` wrote")
  .option("--solution <script>", "does the task: an executable, or an action log (default: a family's own oracle)")
  .option("--pass <script>", "another right solution (repeatable)", repeated, [])
  .option("--fail <script>", "a near miss, or the task done with damage on the side (repeatable)", repeated, [])
  .option("--task <name>", "which task, where a bundle has several")
  .addOption(variantOption())
  .option("--output <folder>", "a new or empty folder for witness.json and each stage's screenshots and home")
  .action((bundle, options) =>
    invoke(options, async (run) => {
      const request = {
        ...conditionsOf(options),
        bundle,
        task: options.task,
        variant: options.variant,
        demonstration: options.solution === undefined ? undefined : readScript(options.solution),
        rightSolutions: options.pass.map((path) => readScript(path)),
        wrongSolutions: options.fail.map((path) => readScript(path)),
        output: options.output,
        slots: slotsFor(options),
      };
      const evidence = await (request.demonstration ? witnessTask : witnessWithOracle)(request, run);
      run.print(evidence, (paint) => describeWitness(evidence, paint));
      return EXIT_STATUS_OF[evidence.normalized_result.outcome];
    }),
  );
