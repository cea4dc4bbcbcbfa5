import { CommanderError, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { refusal } from "../core/errors";
import { ExitStatus } from "../core/exit-status";
import { nearestName } from "../core/nearest-name";
import { stdout } from "../host/standard-streams";
import { type CommandEntry, commandNamed, listedCommands } from "./command-entry";
import { COMMANDS } from "./command-table";
import { type OutputOptions, reportError } from "./invocation";
import { table } from "./terminal";

const LISTED = listedCommands(COMMANDS);

function overview(): string {
  const rows = LISTED.map(({ name, alias, summary }) => [`  ${alias ?? name}`, summary ?? ""]);
  const longNames = LISTED.filter(({ alias }) => alias).map(({ name, alias }) => [`  ${alias}`, name]);
  return [
    "Usage: rea COMMAND [options]",
    "",
    "Turns a Linux desktop application and one demonstration into an environment for computer-use agents.",
    "",
    "Commands:",
    ...table(rows),
    "",
    "Long names:",
    ...table(longNames),
    "",
    "Examples:",
    "  rea doctor record",
    "  rea record --desktop-entry org.xfce.mousepad --file notes.txt --prompt 'Add the line \"tea\".' --output built",
    "  rea eval built/bundle --agent oracle --output results",
    "  rea build my-recipe --output built",
    "  rea capture --desktop-entry org.xfce.mousepad --argument ~/Documents/meeting.txt --output cap",
    "",
    "Exit status:",
    '  0 done or passed, 1 the verdict is "fail", 2 refused, 3 undecided, 4 failed while working, 130 interrupted',
    "",
    "`rea COMMAND --help` explains one command. `rea --version` prints the version.",
    "",
  ].join("\n");
}

function findCommand(typed: string): CommandEntry {
  const entry = commandNamed(COMMANDS, typed);
  if (entry) return entry;
  const nearest = nearestName(typed, [
    ...LISTED.flatMap(({ name, alias }) => (alias ? [alias, name] : [name])),
    "--help",
    "--version",
  ]);
  const suggestion = nearest ? `Did you mean \`rea ${nearest}\`? ` : "";
  throw refusal("unknown_command", `There is no command "${typed}".`, `${suggestion}\`rea --help\` lists them.`);
}

/** The output flags of a command line that could not be parsed. */
function outputOptionsIn(words: readonly string[]): OutputOptions {
  const asked = (format: string): boolean =>
    words.some((word, at) => word === `--format=${format}` || (word === "--format" && words[at + 1] === format));
  return {
    json: words.includes("--json") || asked("json"),
    format: asked("text") ? "text" : undefined,
    debug: words.includes("--debug"),
  };
}

/** Commander names a missing required flag before an unknown one, although that is often the same flag, mistyped. */
async function parse(command: CommandUnknownOpts, words: readonly string[]): Promise<void> {
  try {
    await command.parseAsync(words, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError) || error.code !== "commander.missingMandatoryOptionValue") throw error;
    const [unknown] = command.commands.length === 0 ? command.parseOptions([...words]).unknown : [];
    if (unknown === undefined) throw error;
    const nearest = nearestName(
      unknown.replace(/=.*/s, ""),
      command.options.flatMap(({ long }) => long ?? []),
    );
    const suggestion = nearest ? ` (Did you mean ${nearest}?)` : "";
    throw new CommanderError(error.exitCode, "commander.unknownOption", `unknown option '${unknown}'${suggestion}`);
  }
}

export async function runCommandLine(words: readonly string[]): Promise<void> {
  const [first, ...rest] = words;
  if (first === "help" && rest.length > 0) return runCommandLine([...rest, "--help"]);
  if (first === undefined || ["help", "--help", "-h"].includes(first)) {
    stdout.write(overview());
    return;
  }
  try {
    const { command } = await findCommand(first).load();
    await parse(command.name(`rea ${first}`), rest);
  } catch (error) {
    if (error instanceof CommanderError && (error.exitCode === 0 || error.code === "commander.help")) {
      process.exitCode = error.exitCode === 0 ? ExitStatus.done : ExitStatus.refused;
      return;
    }
    const cause =
      error instanceof CommanderError
        ? refusal("usage", error.message.replace(/^error: /, "").replace("\n", " "), `See \`rea ${first} --help\`.`)
        : error;
    process.exitCode = reportError(cause, outputOptionsIn(rest));
  }
}
