import type { CommandUnknownOpts, Option } from "@commander-js/extra-typings";
import { type CommandEntry, commandNamed, listedCommands } from "../command-entry";

export interface Candidate {
  word: string;
  description?: string | undefined;
}

const plain = (words: readonly string[] = [], prefix = ""): Candidate[] =>
  words.map((word) => ({ word: prefix + word }));

function commandCandidates(commands: readonly CommandEntry[], typed: string): Candidate[] {
  if (typed.startsWith("-")) return plain(["--help", "--version"]);
  // A long name is offered only once its alias no longer fits.
  return listedCommands(commands).map(({ name, alias, summary }) => ({
    word: alias?.startsWith(typed) ? alias : name,
    description: summary,
  }));
}

function candidatesWithin(outermost: CommandUnknownOpts, earlier: readonly string[], typed: string): Candidate[] {
  let command = outermost;
  let awaitingValue: Option | undefined;
  let operands = 0;
  const valueOption = (flag: string | undefined): Option | undefined =>
    command.options.find(({ long, short, required }) => required && (flag === long || flag === short));
  for (const word of earlier) {
    // bash passes `--flag=value` as three words.
    if (word === "=") continue;
    if (awaitingValue) awaitingValue = undefined;
    else if (word === "--") return [];
    else if (word.startsWith("-")) awaitingValue = valueOption(word);
    else {
      const inner = command.commands.find((each) => [each.name(), ...each.aliases()].includes(word));
      if (inner) command = inner;
      else operands++;
    }
  }
  if (awaitingValue) return plain(awaitingValue.argChoices);
  const flag = /^(--[^=]+)=/.exec(typed)?.[1];
  if (flag) return plain(valueOption(flag)?.argChoices, `${flag}=`);
  const help = command.createHelp();
  if (typed.startsWith("-"))
    return help.visibleOptions(command).flatMap(({ long, description }) => (long ? { word: long, description } : []));
  const argument = command.registeredArguments.find(
    ({ variadic }, at) => at === operands || (variadic && at < operands),
  );
  return [
    ...help
      .visibleCommands(command)
      .map((each) => ({ word: each.name(), description: help.subcommandDescription(each) })),
    ...plain(argument?.argChoices),
  ];
}

/** What the last of `words`, which follow `rea`, may become. With no candidate, the shell offers file names. */
export async function candidatesFor(commands: readonly CommandEntry[], words: readonly string[]): Promise<Candidate[]> {
  const typed = words.at(-1) ?? "";
  const [first, ...earlier] = words.slice(0, -1);
  let candidates: Candidate[] = [];
  if (first === undefined || (first === "help" && earlier.length === 0))
    candidates = commandCandidates(commands, typed);
  else {
    const loaded = await commandNamed(commands, first)?.load();
    if (loaded) candidates = candidatesWithin(loaded.command, earlier, typed);
  }
  return candidates.filter(({ word }) => word.startsWith(typed));
}
