import { InvalidArgumentError } from "@commander-js/extra-typings";
import { ExitStatus } from "../../core/exit-status";
import { DriverError } from "../../driver/errors";
import { withLocalDriver } from "../../driver/local-driver";
import { readActionLog } from "../../driver/log/action-log";
import { replay, STEP_TIMEOUT_MS } from "../../driver/log/replay";
import { readinessOf } from "../../driver/operations/capabilities";
import { OPERATIONS } from "../../driver/operations/table";
import { runVerb } from "../computer/run-verb";
import { VERBS } from "../computer/verbs";
import { invoke } from "../invocation";
import { newCommand } from "../new-command";
import { describeAnswer } from "../render/computer";

const exits = {
  [ExitStatus.done]: "read, or dispatched; the outcome says whether the effect was verified",
  [ExitStatus.refused]: "not attempted, nothing was changed; error.code says why",
  [ExitStatus.failed]: "failed, timed out, or went wrong after it was dispatched",
};

export const command = newCommand("computer", {
  description: [
    "Reads and controls the applications on your desktop, one operation at a time.",
    "",
    "An action is `verified` when its effect was read back, and `indeterminate` when it was delivered but cannot be proven. Either way its answer holds the fresh state, with a context for the next action.",
  ].join("\n"),
  examples: [
    "rea computer get-app-state --app mousepad",
    "rea computer click --app mousepad --role menu --name File",
    "rea computer hotkey --app mousepad --key ctrl+s --log solve.jsonl",
  ],
  exits,
})
  .usage("VERB [options]")
  .enablePositionalOptions();

for (const [name, verb] of Object.entries(VERBS)) {
  const examples = [`rea computer ${name} ${verb.example}`.trim()];
  const subcommand = newCommand(name, { description: OPERATIONS[verb.operation].description, examples, exits });
  for (const option of verb.options) subcommand.addOption(option);
  subcommand.summary(verb.summary).action(() => {
    const flags = subcommand.optsWithGlobals();
    return invoke(flags, (run) => runVerb(run, verb, flags));
  });
  command.addCommand(subcommand);
}

function milliseconds(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("Expected a whole number.");
  return Number(text);
}

command.addCommand(
  newCommand("replay", {
    description: "Plays an action log back. Each step waits for its window and element; the first that fails ends it.",
    examples: ["rea computer replay solve.jsonl"],
  })
    .summary("Play an action log back")
    .argument("<file>", "a log that --log, `rea build` or `rea record` wrote")
    .option("--step-timeout-ms <ms>", "how long a step waits for its target", milliseconds, STEP_TIMEOUT_MS)
    .action((file, { stepTimeoutMs }, self) =>
      invoke(self.optsWithGlobals(), async (run) => {
        const steps = readActionLog(file);
        const result = await withLocalDriver(process.env, { oneShot: true, replaying: true }, (driver) =>
          replay(driver, steps, run, { stepTimeoutMs, variables: process.env }),
        );
        run.print(result, () => [`Played ${steps.length} ${steps.length === 1 ? "step" : "steps"}.`]);
      }),
    ),
);

command.addCommand(
  newCommand("doctor", {
    description:
      "Says whether the driver is ready, capability_reduced, operator_action_required or unavailable, and what to do.",
    examples: ["rea computer doctor"],
    exits: { [ExitStatus.done]: "ready, or some operations work", [ExitStatus.verdictFail]: "no operation works" },
  })
    .summary("Say what the driver lacks here")
    .action((_, self) =>
      invoke(self.optsWithGlobals(), async (run) => {
        const { result, error } = await withLocalDriver(process.env, {}, (driver) =>
          driver.perform("capabilities", {}),
        );
        const answer = { status: result ? readinessOf(result) : "unavailable", ...result, error };
        run.print(answer, (paint) => describeAnswer(answer, paint));
        return result?.operations.listApps ? ExitStatus.done : ExitStatus.verdictFail;
      }),
    ),
);

// A client of the driver knows its error codes only, and reads `retry` from each.
for (const each of [command, ...command.commands]) {
  each.exitOverride((error) => {
    if (error.exitCode === 0 || error.code === "commander.help") throw error;
    throw new DriverError("invalid_argument", error.message.replace(/^error: /, "").replace("\n", " "), {
      remediation: `See \`rea computer ${each === command ? "" : `${each.name()} `}--help\`.`,
    });
  });
}
