import { copyFileSync, existsSync } from "node:fs";
import { refusal } from "../../core/errors";
import { canonicalJson } from "../../core/json";
import { sha256 } from "../../core/sha256";
import { shellQuote } from "../../core/shell-quote";
import { copyHome } from "../../desktop/home-files";
import { join } from "../../host/path";
import { digestOf } from "../ledger";
import { RECIPE_FILE } from "../recipe";
import { namesIn } from "./authoring-folder";
import { requireDemonstration } from "./solutions";
import { replaceFolder, TASK_FILE, type Workspace } from "./workspace";

const filesOf = (workspace: Workspace): string[] => [
  RECIPE_FILE,
  ...(workspace.hasOwnTask ? [TASK_FILE] : []),
  ...workspace.solutions.map((name) => `${name}.jsonl`),
];

const digestOfParts = (folder: string, names: readonly string[]): string =>
  sha256(canonicalJson(names.toSorted().map((name) => [name, digestOf(join(folder, name))])));

/** Whether the saved recipe is the work as it stands. */
export function isSaved(workspace: Workspace): boolean {
  const saved = workspace.output.folder("recipes", workspace.name);
  return digestOfParts(saved, namesIn(saved)) === digestOfParts(workspace.path(), ["home", ...filesOf(workspace)]);
}

/** Replaces an earlier save, unless somebody has changed that since. */
export async function saveRecipe(workspace: Workspace) {
  requireDemonstration(workspace);
  workspace.requireTask();
  const folder = workspace.output.folder("recipes", workspace.name);
  if (existsSync(folder) && digestOf(folder) !== workspace.notes.saved) {
    const message = `${folder} was changed outside these tools, and saving would overwrite that.`;
    throw refusal("recipe_changed", message, "Ask the user to move it away, then save again.");
  }
  const files = filesOf(workspace);
  await replaceFolder(folder, (staging) => {
    copyHome(workspace.path("home"), join(staging, "home"));
    for (const name of files) copyFileSync(workspace.path(name), join(staging, name));
  });
  workspace.note({ saved: digestOf(folder) });
  const {
    vary,
    export: { target, baseImage, image, variants },
  } = workspace.notes;
  const flags = Object.entries({
    "--target": target,
    "--base-image": baseImage,
    "--image": image,
    "--variants": vary && variants?.toString(),
  });
  const words = ["rea", "build", folder, ...flags.flatMap(([flag, value]) => (value ? [flag, value] : []))];
  const rebuild = [...words, ...(vary ? ["--vary"] : []), "--output", workspace.name].map(shellQuote).join(" ");
  return { recipe: folder, files: ["home/", ...files], rebuild };
}
