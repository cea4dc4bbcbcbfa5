import { Argument } from "@commander-js/extra-typings";
import bash from "../completion/rea.bash" with { type: "text" };
import fish from "../completion/rea.fish" with { type: "text" };
import zsh from "../completion/rea.zsh" with { type: "text" };
import { invoke } from "../invocation";
import { newCommand } from "../new-command";

const SCRIPTS = { bash, zsh, fish };

export const command = newCommand("completions", {
  description:
    "Prints the script that makes a shell complete rea's commands and flags. It need not be renewed after an upgrade.",
  examples: [
    "rea completions bash >> ~/.bashrc",
    "rea completions zsh >> ~/.zshrc",
    "rea completions fish > ~/.config/fish/completions/rea.fish",
  ],
})
  .addArgument(new Argument("<shell>", "the shell").choices(["bash", "zsh", "fish"] as const))
  .action((shell, options) =>
    // The script is nearly always redirected, so JSON must be asked for.
    invoke({ format: "text", ...options }, async (run) => {
      const script = SCRIPTS[shell];
      run.print({ shell, script }, () => [script.trimEnd()]);
    }),
  );
