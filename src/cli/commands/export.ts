import { Option } from "@commander-js/extra-typings";
import { TARGETS } from "../../bundle/manifest";
import { exportCapture } from "../../export/export-capture";
import { screenOption, toolsOption } from "../desktop-options";
import { invoke } from "../invocation";
import { newCommand, repeated } from "../new-command";
import { describeExport } from "../render/export";
import { variantsOption } from "../variant-options";

const DESCRIPTION = `Write a capture as a bundle: the real application, installed and launched on a fresh computer, and seeded with the files it started with. Nothing is run. The seed is your real data, so keep the bundle local.

A task is kept only if it fails on the seed and passes on the end state. A refused task writes no bundle.`;

export const command = newCommand("export-desktop-application", {
  description: DESCRIPTION,
  examples: [
    "rea export capture bundle --task task.json",
    "rea export capture bundle --by-name --seed-checkpoint drawn --end-checkpoint recoloured",
    "rea export capture bundle --package-url https://files.example.com/editor_2.0_amd64.deb",
    "rea export capture bundle --target harbor --task task.json --solution solve.sh",
    "rea export built/capture bundle --target harbor --task built/task.json --family built/family.json --variants 200",
  ],
})
  .argument("<capture>", "a folder that `rea capture` wrote")
  .argument("<directory>", "where to write the bundle: a new or empty folder")
  .option("--name <name>", "the environment's name (default: from the desktop entry or the program)")
  .option("--task <file>", "add a task; may be repeated", repeated, [] as string[])
  .option(
    "--family <file>",
    "the family.json that `rea build --vary` wrote for a task; may be repeated",
    repeated,
    [] as string[],
  )
  .addOption(variantsOption("also write the first variants of each family as plain tasks"))
  .option("--package-url <url>", "where the computer downloads the .deb file that the capture recorded")
  .option("--by-name", "install the package of the same name from the computer's archive, if nothing else installs it")
  .addOption(new Option("--target <target>", "the kind of bundle").choices(TARGETS).default("agentenv" as const))
  .option("--seed-checkpoint <name>", "the checkpoint that the environment starts from (default: baseline)")
  .option("--end-checkpoint <name>", "the checkpoint at which the tasks are done (default: the last)")
  .option(
    "--allow-private <path>",
    "ship this seed file although it holds a key, token or password; may be repeated",
    repeated,
    [] as string[],
  )
  .addOption(screenOption("1280x800"))
  .optionsGroup("With --target harbor:")
  .addOption(toolsOption("driver"))
  .option("--solution <script>", "what Harbor's oracle plays: one for each --task, in order", repeated, [] as string[])
  .option("--base-image <image>", "the image to build on (default: the capture host's distribution and release)")
  .option("--image <name>", "write one image context for all tasks, which refer to it by this name")
  .action((capture, output, options) =>
    invoke(options, async (run) => {
      const evidence = await exportCapture(
        {
          ...options,
          capture,
          output,
          taskFiles: options.task,
          familyFiles: options.family,
          solutions: options.solution,
        },
        run,
      );
      run.print(evidence, (paint) => describeExport(evidence, output, paint));
    }),
  );
