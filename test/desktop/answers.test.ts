import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { recipesBuiltIn } from "../../src/desktop/answers";
import { systemFolderArguments, type Visibility } from "../../src/desktop/system-folders";
import { run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

const recipeIn = (folder: string) => ({ [`${folder}/recipe.json`]: "{}", [`${folder}/solve.sh`]: "answer" });

/** The files below `folder` that hold a word, as the private desktop would see them. */
async function readable(folder: string, visibility: Visibility) {
  const sandbox = ["bwrap", "--unshare-all", "--dev", "/dev", ...systemFolderArguments(visibility)];
  const { stdout } = await run([...sandbox, "grep", "-rlE", "answer|plain", folder]);
  return stdout.replaceAll(`${folder}/`, "").split("\n").filter(Boolean).sort();
}

test("every recipe, capture, build, bundle and witness in a shown folder is hidden, and nothing else", async () => {
  const folder = scratchFolder({
    ...recipeIn("deep/er/one"),
    "deep/er/one/steps.txt": "answer",
    "two/recipe.json": "{}",
    "scripts/linked.jsonl": "answer",
    "built/build.json": "{}",
    "built/task.json": "answer",
    "moved/rea.json": "answer",
    "moved/tasks/a/solution/solve.sh": "answer",
    "proof/witness.json": "answer",
    "proof/solution/home/note.txt": "answer",
    "cap/capture.json": "{}",
    "cap/content/1": "answer",
    ".git/objects/1": "answer",
    "cookbook/.git/objects/1": "plain",
    "cookbook/recipe.json": "plain",
    "plain.txt": "plain",
  });
  symlinkSync("../scripts/linked.jsonl", join(folder, "two/solve.jsonl"));
  expect(await readable(folder, { readOnly: [folder], hidden: [] })).toEqual([
    "cookbook/.git/objects/1",
    "cookbook/recipe.json",
    "plain.txt",
  ]);
});

test("a recipe that is itself shown keeps its program in sight, and its scripts out of it", async () => {
  const folder = scratchFolder({ ...recipeIn("."), "wrong.jsonl": "answer", "app.py": "plain" });
  expect(await readable(folder, { readOnly: [folder], hidden: [folder] })).toEqual(["app.py"]);
});

test("a build tells where its recipe is", () => {
  const recipe = scratchFolder(recipeIn("."));
  const built = scratchFolder({ "build.json": JSON.stringify({ normalized_result: { recipes: [{ recipe }] } }) });
  expect(recipesBuiltIn(built)).toEqual([recipe, join(recipe, "solve.sh")]);
});
