import { Command, Help, Option } from "@commander-js/extra-typings";
import { ExitStatus } from "../core/exit-status";
import { stderr, stdout } from "../host/standard-streams";

export interface CommandHelp {
  description: string;
  /** Whole command lines, starting with `rea`. */
  examples: readonly string[];
  /** What the exit codes mean for this command, where that differs from or adds to the common ones. */
  exits?: Partial<Record<ExitStatus, string>>;
}

const COMMON_EXITS: Partial<Record<ExitStatus, string>> = {
  [ExitStatus.done]: "done",
  [ExitStatus.refused]: "refused, nothing was changed",
  [ExitStatus.failed]: "failed while working",
  [ExitStatus.interrupted]: "interrupted",
};

/** A command with the output flags, examples and exit codes that every command has. */
export function newCommand(name: string, help: CommandHelp) {
  const exits = Object.entries({ ...COMMON_EXITS, ...help.exits }).map(([code, text]) => `  ${code.padEnd(4)} ${text}`);
  const examples = help.examples.map((example) => `  ${example}`);
  const outputOption = <Usage extends string>(flags: Usage, text: string) =>
    new Option(flags, text).helpGroup("Output:");
  return new Command(name)
    .description(help.description)
    .addOption(
      outputOption("--format <format>", "default: text on a terminal, else json").choices(["json", "text"] as const),
    )
    .addOption(outputOption("--json", "the same as --format json"))
    .addOption(outputOption("--debug", "print a stack trace with an error"))
    .addHelpText("after", ["", "Examples:", ...examples, "", "Exit status:", ...exits].join("\n"))
    .configureHelp({
      optionDescription: (option) => new Help().optionDescription(option).replace(" (default: [])", ""),
    })
    .configureOutput({ writeOut: stdout.write, writeErr: stderr.write, outputError() {} })
    .exitOverride();
}

/** The parser of an option that may be given several times. */
export function repeated(value: string, earlier: string[]): string[] {
  return [...earlier, value];
}
