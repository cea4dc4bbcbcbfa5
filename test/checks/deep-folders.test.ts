import { expect, test } from "bun:test";
import { join } from "node:path";
import { copyHome } from "../../src/desktop/home-files";
import { folderTree } from "../../src/host/folder-tree";
import { PROJECT, rea, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

const NAME = "ä".repeat(100);
const LEVELS = 45;
const STRAY = `D/${`${NAME}/`.repeat(LEVELS)}stray`;

async function deepHome() {
  const home = scratchFolder({ "D/a.txt": "a\n" });
  const dig = `import os\nfor _ in range(${LEVELS}): os.mkdir("${NAME}"); os.chdir("${NAME}")\nopen("stray", "w").write("x")`;
  expect((await run(["python3", "-c", dig], { cwd: join(home, "D") })).exitCode).toBe(0);
  return home;
}

test("a file below a path of over 4,096 bytes is listed, read and copied, and fails a guard", async () => {
  const [home, copy] = [await deepHome(), scratchFolder()];
  copyHome(home, copy);
  expect(folderTree(copy).list("")).toEqual({ paths: ["D/a.txt", STRAY] });
  expect(folderTree(copy).read(STRAY)).toEqual({ state: "file", bytes: Buffer.from("x") });
  expect(folderTree(copy).read(`${STRAY}s`)).toEqual({ state: "absent" });

  const task = { name: "t", prompt: "p", checks: [{ kind: "unchanged", file: "D" }] };
  const given = scratchFolder({ "task.json": JSON.stringify(task), "seed/D/a.txt": "a\n" });
  const { exitCode } = await rea(["check", "task.json", "--home", home, "--seed", "seed"], { cwd: given });
  expect(exitCode).toBe(1);
});

test("agentenv's computer does not take such a path for absent", async () => {
  const ask = "import sys, rea_trees; print(rea_trees.FolderTree(sys.argv[1]).read(sys.argv[2]).state)";
  const { stdout } = await run(["python3", "-B", "-c", ask, await deepHome(), STRAY], {
    cwd: join(PROJECT, "src/guest"),
  });
  expect(stdout).toBe("other\n");
});
