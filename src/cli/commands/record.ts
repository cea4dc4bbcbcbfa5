import { recordAndBuild } from "../../author/record/record";
import { ExitStatus } from "../../core/exit-status";
import { slotsFor } from "../../episode/parallel";
import { EXIT_STATUS_OF } from "../../witness/outcome";
import { bundleOptionsOf, targetOption } from "../bundle-options";
import { conditionsOf, newScriptedCommand, toolsOption } from "../desktop-options";
import { invoke } from "../invocation";
import { repeated } from "../new-command";
import { path, paths } from "../path-options";
import { describeBuild } from "../render/build";
import { command as buildCommand } from "./build";

const DESCRIPTION = `Do a task once, and get a recipe, a proven bundle and its report.

The application opens in a private desktop, in a window on your display, on copies of your files. Only that window is recorded. Do the task there, save, and press Enter here. Or type a word first:
  start   begin from the present state, such as after first-run dialogs
  again   discard what you did, and begin again`;

const OUTPUT_FLAGS = ["--output", "--format", "--json", "--debug"];

export const command = newScriptedCommand("record", {
  description: DESCRIPTION,
  examples: [
    "rea record --desktop-entry libreoffice-calc --file sales.xlsx --prompt 'In sales.xlsx, set B2 to 40 and save.' --output built",
    "rea record --executable geany --home my-start --prompt 'Turn on line wrapping.' --output built --target harbor",
  ],
  exits: {
    [ExitStatus.done]: "every stage that could run holds",
    [ExitStatus.verdictFail]: "a stage does not hold; everything is written all the same",
    [ExitStatus.undecided]: "a stage is undecided",
    [ExitStatus.failed]: "the build did not finish; what you recorded is kept",
    [ExitStatus.interrupted]: "interrupted; what you recorded is kept",
  },
})
  .option("--desktop-entry <id-or-path>", "the application's desktop entry", path)
  .option("--executable <program>", "or its program", path)
  .requiredOption("--prompt <text>", "what an agent will be asked; state every value that it must enter")
  .requiredOption("--output <folder>", "a new or empty folder", path)
  .option("--file <path>", "copy this file or folder into Documents, and open it (repeatable)", paths, [])
  .option("--home <folder>", "start from a copy of this home; of your own, only the application's settings", path)
  .option("--argument <word>", "add a word to the application's command (repeatable)", repeated, [])
  .option("--package <name>", "a further apt package for the bundle to install (repeatable)", repeated, [])
  .option("--window-class <class>", "the main window's WM_CLASS (default: the first ordinary window counts)")
  .option("--allow-private <path>", "take this file although it holds a key, token or password (repeatable)", paths, [])
  .addOption(targetOption())
  .option("--by-name", "as for `rea export`; implied on any system but Ubuntu 24.04")
  .addOption(toolsOption("driver"))
  .option("--base-image <image>", "with --target harbor: as for `rea export`")
  .option("--image <name>", "with --target harbor: as for `rea export`")
  .action((options) =>
    invoke(options, async (run) => {
      const request = {
        ...conditionsOf(options),
        desktopEntry: options.desktopEntry,
        executable: options.executable,
        prompt: options.prompt,
        output: options.output,
        files: options.file,
        home: options.home,
        arguments: options.argument,
        packages: options.package,
        windowClass: options.windowClass,
        allowPrivate: options.allowPrivate,
        learnFromExamples: false,
        export: bundleOptionsOf(options),
        slots: slotsFor(options),
        buildFlags: givenBuildFlags(),
      };
      const evidence = await recordAndBuild(request, run);
      run.print(evidence, (paint) => describeBuild(evidence.normalized_result, paint));
      return EXIT_STATUS_OF[evidence.normalized_result.outcome];
    }),
  );

for (const option of command.options)
  if (option.long === "--show") option.description = "also show the build's desktops";

/** The flags of this command line that `rea build` has too, but for those about output. */
function givenBuildFlags(): string[] {
  const values: Record<string, unknown> = command.opts();
  return buildCommand.options.flatMap((option) => {
    const [flag = "", name] = [option.long, option.attributeName()];
    if (OUTPUT_FLAGS.includes(flag) || command.getOptionValueSource(name) !== "cli") return [];
    return option.required ? [values[name]].flat().flatMap((value) => [flag, String(value)]) : [flag];
  });
}
