import { buildRecipes } from "../../author/build";
import { ExitStatus } from "../../core/exit-status";
import { slotsFor } from "../../episode/parallel";
import { EXIT_STATUS_OF } from "../../witness/outcome";
import { bundleOptionsOf, targetOption } from "../bundle-options";
import { conditionsOf, newScriptedCommand, toolsOption } from "../desktop-options";
import { invoke } from "../invocation";
import { repeated } from "../new-command";
import { describeBuild } from "../render/build";
import { variantsOption } from "../variant-options";

const DESCRIPTION = `Go from a recipe to a proven bundle: capture, probe, draft, export and witness, in private desktops.
Building again into the same folder skips what is finished, so --free and --hold replay no probe. They and --vary count for one build, so repeat them in the next.

A recipe is a folder:
  recipe.json                the application, its arguments and the prompt
  home/                      the starting home
  solve.sh or solve.jsonl    the demonstration; or give it yourself with --show
  other-way*.sh              other right solutions (optional)
  wrong*.sh, collateral*.sh  near misses, and damage on the side (optional)
  task.json                  replaces the draft (optional)

recipe.json may name several \`applications\`, and \`services\` such as a local web site. With an \`answer\` the task is a question, and with \`infeasible\` it must be refused; neither needs a demonstration. A demonstration that saves nothing is graded on the window or the address that it ends on.

With --vary, or with \`parameters\` in recipe.json, the task becomes a family: each variant has other values in its prompt, its checks, its oracle and its seed.`;

export const command = newScriptedCommand("build", {
  description: DESCRIPTION,
  examples: [
    "rea build recipes/mousepad --output built",
    "rea build recipes/* --output built --jobs 4",
    "rea build recipes/mousepad --output built --free kind:position",
    "rea build recipes/mousepad --output built --vary",
    "rea build recipes/mousepad --output built --target harbor --variants 200",
    "rea build my-recipe --output built --show",
  ],
  exits: {
    [ExitStatus.done]: "every stage that could run holds",
    [ExitStatus.verdictFail]: "a stage does not hold; everything is written all the same",
    [ExitStatus.undecided]: "a stage is undecided",
    [ExitStatus.failed]: "a recipe could not be built to its end; the others were",
  },
})
  .argument("<recipe...>", "recipe folders")
  .requiredOption("--output <folder>", "a new or empty folder, or an earlier build; several recipes get a folder each")
  .option("--learn-from-examples", "also draft from the other scripts, which are then no independent test")
  .option("--free <choice>", "let solutions differ in a choice: its id, or kind:KIND (repeatable)", repeated, [])
  .option("--hold <choice>", "make solutions do as the demonstration did in a choice (repeatable)", repeated, [])
  .option("--vary", "find the task's parameters, and make it a family of variants")
  .addOption(variantsOption("also write the first variants as plain tasks; implies --vary"))
  .option("--no-witness", "stop after the export, for instance to try choices; the outcome is then partial")
  .addOption(targetOption())
  .option("--by-name", "as for `rea export`; implied on any system but Ubuntu 24.04")
  .addOption(toolsOption("driver"))
  .option("--base-image <image>", "with --target harbor: as for `rea export`")
  .option("--image <name>", "with --target harbor and one recipe: as for `rea export`")
  .action((recipes, options) =>
    invoke(options, async (run) => {
      const request = {
        ...conditionsOf(options),
        recipes,
        output: options.output,
        learnFromExamples: options.learnFromExamples ?? false,
        free: options.free,
        hold: options.hold,
        lastStep: options.witness ? ("witness" as const) : ("export" as const),
        vary: options.vary || options.variants !== undefined,
        export: { ...bundleOptionsOf(options), ...(options.variants && { variants: options.variants }) },
        slots: slotsFor(options),
      };
      const evidence = await buildRecipes(request, run);
      run.print(evidence, (paint) => describeBuild(evidence.normalized_result, paint));
      return EXIT_STATUS_OF[evidence.normalized_result.outcome];
    }),
  );
