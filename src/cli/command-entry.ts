import type { CommandUnknownOpts } from "@commander-js/extra-typings";

export interface CommandEntry {
  name: string;
  alias?: string;
  /** Absent for a command that only rea itself runs. */
  summary?: string;
  /** A command's modules load only when it is the one that runs. */
  load(): Promise<{ command: CommandUnknownOpts }>;
}

export function commandNamed(commands: readonly CommandEntry[], typed: string): CommandEntry | undefined {
  return commands.find(({ name, alias }) => typed === name || typed === alias);
}

export const listedCommands = (commands: readonly CommandEntry[]): CommandEntry[] =>
  commands.filter(({ summary }) => summary);
