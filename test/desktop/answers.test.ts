import { expect, test } from "bun:test";
import { readdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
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

test.each(["/usr/tasks", "/usr/share/tasks", "/usr/lib/tasks", "/usr/local/tasks"])(
  "a recipe in %s is hidden although nothing names it",
  async (place) => {
    const folder = scratchFolder({ ...recipeIn("deep/one"), "plain.txt": "plain" });
    // The machine's own /usr is left alone: the search runs in a view of it that has one folder more.
    const view = ["/usr", "/usr/share", "/usr/lib", "/usr/local"].flatMap((parent) => [
      ...["--tmpfs", parent],
      ...(dirname(place) === parent ? ["--ro-bind", folder, place] : []),
      ...readdirSync(parent).flatMap((name) => ["--ro-bind-try", join(parent, name), join(parent, name)]),
    ]);
    const source = join(import.meta.dir, "../../src/desktop/system-folders.ts");
    const script = `console.log(require(${JSON.stringify(source)}).systemFolderArguments({ hidden: [] }).join(" "))`;
    const { stdout } = await run(["bwrap", "--dev-bind", "/", "/", ...view, process.execPath, "-e", script]);
    expect(stdout).toContain(`--tmpfs ${place}/deep/one `);
    expect(stdout).not.toContain(`--tmpfs ${place} `);
  },
);
