import { expect, test } from "bun:test";
import { chmodSync, mkdirSync, rmdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compileDconf } from "../../src/state/dconf-database";
import { hostApplication } from "../support/app-host";
import { exported, taskFile } from "../support/exported";
import { PYTHON, rea, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

const DCONF = ".config/dconf/user";
const keys = (home: string, more = "") => compileDconf(`[org/example/notes]\nlast='${home}/Documents/a.txt'\n${more}`);

/** The bundle's class, serving a home that is not /home/user, and the verdicts on that home by each way to grade it. */
async function served(checks: object[], saved: object) {
  const before = {
    "Documents/a.txt": "eggs\n",
    "Documents/Old": { folder: 0o755 },
    ".config/notes/n.ini": "[Files]\nlast=/home/ann/Documents/a.txt\n",
    [DCONF]: keys("/home/ann"),
  };
  const task = taskFile({ name: "task", prompt: "Do it.", checks });
  const { bundle } = await exported({ statePaths: ["Documents"], before, checkpoints: { saved } }, ["--task", task]);
  const home = scratchFolder();
  const host = await hostApplication(bundle, { HOME: home, PATH: process.env.PATH });
  const passes = async (command) => ({ 0: true, 1: false })[(await command).exitCode];
  const verdicts = () =>
    Promise.all([
      host.passes(),
      passes(rea(["check", bundle, "--home", home])),
      passes(run([PYTHON, join(bundle, "artifacts/check-task/verify.py"), "--home", home])),
    ]);
  return { home, host, verdicts, [Symbol.asyncDispose]: host[Symbol.asyncDispose] };
}

test("a guard on the whole home sees only what is served, wherever that home is", async () => {
  await using environment = await served(
    [
      { kind: "lines_present", file: "Documents/a.txt", lines: ["milk"] },
      { kind: "unchanged", file: ".", except_files: ["Documents/a.txt"] },
    ],
    { "Documents/a.txt": "milk\n", ".config/notes/n.ini": "[Files]\nlast=/home/ann/Documents/a.txt\n\n" },
  );
  const { home, verdicts } = environment;
  writeFileSync(join(home, "Documents/a.txt"), "milk\n");
  writeFileSync(join(home, ".xsession-errors"), "noise");
  writeFileSync(join(home, DCONF), keys(home, "[org/gtk/settings]\nsort='name'\n"));
  expect(await verdicts()).toEqual([true, true, true]);
  writeFileSync(join(home, DCONF), keys(home, "wrap=true\n"));
  expect(await verdicts()).toEqual([false, false, false]);
});

test("a file under a name of the agent's choice is found by every grader", async () => {
  const inner = { kind: "lines_present", file: "Documents/*.md", lines: ["milk"] };
  await using environment = await served([{ kind: "any_file", file: inner.file, checks: [inner] }], {
    "Documents/b.md": "milk\n",
  });
  writeFileSync(join(environment.home, "Documents/c.md"), "milk\n");
  expect(await environment.verdicts()).toEqual([true, true, true]);
});

test("an empty folder is there for every grader", async () => {
  await using environment = await served(
    [
      { kind: "file_present", file: "Documents/New" },
      { kind: "file_absent", file: "Documents/Old" },
    ],
    { "Documents/New": { folder: 0o755 }, "Documents/Old": null, "Documents/a.txt": "milk\n" },
  );
  const { home, verdicts } = environment;
  mkdirSync(join(home, "Documents/New"));
  expect(await verdicts()).toEqual([false, false, false]);
  rmdirSync(join(home, "Documents/Old"));
  expect(await verdicts()).toEqual([true, true, true]);
});

test("files that the agent made unreadable are served, and so graded by their content", async () => {
  await using environment = await served([{ kind: "lines_present", file: "Documents/a.txt", lines: ["milk"] }], {
    "Documents/a.txt": "milk\n",
  });
  const { home, host } = environment;
  for (const text of ["eggs", "milk"]) {
    writeFileSync(join(home, "Documents/a.txt"), text);
    for (const path of ["Documents/a.txt", "Documents", ".config"]) chmodSync(join(home, path), 0);
    expect(await host.passes()).toBe(text === "milk");
  }
});
