import { Command } from "@commander-js/extra-typings";
import { stdout } from "../../host/standard-streams";
import type { CommandEntry } from "../command-entry";
import { candidatesFor } from "../completion/candidates";

/** What the scripts of `rea completions` call. Users keep those scripts, so its words and lines must stay as they are. */
export const completing = (commands: readonly CommandEntry[]) =>
  new Command("__complete").argument("[words...]").action(async (words) => {
    const lines = (await candidatesFor(commands, words)).map(({ word, description }) =>
      description ? `${word}\t${description.split("\n", 1)[0]}\n` : `${word}\n`,
    );
    stdout.write(lines.join(""));
  });
