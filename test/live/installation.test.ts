import { beforeAll, describe, expect, test } from "bun:test";
import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { version } from "../../package.json";
import { mustRun, putProgram } from "../support/apt-root";
import { bunProjectFolder } from "../support/caller-folder";
import { MAPLE_TASK } from "../support/private-desktop";
import { PROJECT, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

const PATH = `${dirname(Bun.which("npm"))}:/usr/bin:/bin`;
const CACHE = join(PROJECT, "dist/tools/cache");
const sources = { tarball: "", "git URL": "" };

beforeAll(async () => {
  const folder = scratchFolder();
  await mustRun([process.execPath, "pm", "pack", "--quiet", "--destination", folder], { cwd: PROJECT });
  sources.tarball = join(folder, readdirSync(folder)[0]);

  const repository = join(scratchFolder(), "rea.git");
  const git = [
    "git",
    `--git-dir=${repository}`,
    `--work-tree=${PROJECT}`,
    "-c",
    "user.name=Tests",
    "-c",
    "user.email=tests@example.com",
  ];
  await mustRun(["git", "init", "--quiet", "--bare", repository]);
  await mustRun([...git, "add", "--all"], { cwd: PROJECT });
  await mustRun([...git, "commit", "--quiet", "--message", "The working tree"], { cwd: PROJECT });
  sources["git URL"] = `git+file://${repository}`;
});

const INSTALLERS = {
  bun: (source: string, prefix: string) => ({
    command: [process.execPath, "add", "--global", source],
    env: { BUN_INSTALL: prefix },
  }),
  npm: (source: string, prefix: string) => ({
    command: ["npm", "install", "--global", "--prefix", prefix, "--cache", join(CACHE, "npm"), source],
    env: {},
  }),
};

/** Its solution calls `rea`, which must be the installed one. */
function smallRecipe() {
  const description = {
    executable: "mousepad",
    arguments: ["note.txt"],
    prompt: MAPLE_TASK.prompt,
    packages: ["mousepad"],
  };
  const recipe = scratchFolder({
    "recipe.json": JSON.stringify(description),
    "task.json": JSON.stringify({
      ...MAPLE_TASK,
      checks: [{ kind: "value_equals", file: "note.txt", pointer: "/lines", value: ["Birch", "Maple"] }],
    }),
    "home/note.txt": "Birch\n",
  });
  const script = [
    "#!/bin/sh -e",
    `[ "$(rea --version)" = ${version} ]`,
    "xdotool key ctrl+End type Maple",
    "xdotool key ctrl+s",
  ];
  putProgram(
    join(recipe, "solve.sh"),
    `${script.join("\n")}\nuntil xdotool getactivewindow getwindowname | grep -qv '^[*]'; do sleep 0.1; done\n`,
  );
  return recipe;
}

describe.each(Object.keys(INSTALLERS))("installed with %s", (installer) => {
  test.each(Object.keys(sources))("from a %s, rea builds and proves a task with no Bun on PATH", async (source) => {
    expect(Bun.which("bun", { PATH })).toBeNull();
    const prefix = join(scratchFolder(), "my tools");
    const { command, env } = INSTALLERS[installer](sources[source], prefix);
    await mustRun(command, { env: { ...process.env, PATH, ...env } });
    const executable = join(prefix, "bin/rea");
    expect(realpathSync(executable)).toStartWith(prefix);

    const cwd = bunProjectFolder();
    const rea = (...words: string[]) => run([executable, ...words], { cwd, env: { PATH } });
    const { json } = await rea("build", smallRecipe(), "--output", "out");
    expect(json).toMatchObject({ normalized_result: { outcome: "proven" } });
    const { stages } = json.normalized_result.recipes[0].witness;
    expect(stages.map(({ verifier }) => verifier.status)).toEqual(Array(4).fill("agrees"));
    expect(readFileSync(join(cwd, "out/report.html"), "utf8")).toContain("<h1>Proven</h1>");
    const draft = await rea("draft", "out/capture", "--prompt", MAPLE_TASK.prompt);
    expect(draft.json.normalized_result.task.checks[0]).toMatchObject({ file: "note.txt", kind: "matches" });
    const harbor = await rea("export", "out/capture", "harbor", "--target", "harbor", "--task", "out/task.json");
    expect(harbor.exitCode).toBe(0);
    const carried = join(cwd, "harbor/tasks/maple/environment/rea");
    expect(readFileSync(carried).includes(prefix)).toBe(false);
    const solved = join(cwd, "out/witness/solution/home");
    expect((await run([carried, "check", join(cwd, "harbor"), "--home", solved])).json.verdict).toBe("pass");
    expect((await rea("doctor", "build")).exitCode).toBe(0);
    expect(readdirSync(cwd)).not.toContain("preloaded");
  });
});
