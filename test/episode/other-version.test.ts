import { expect, test } from "bun:test";
import { gradeTask } from "../../src/checks/grade";
import { gradeAllowingForVersion } from "../../src/episode/other-version";
import { folderTree } from "../../src/host/folder-tree";
import { scratchFolder } from "../support/scratch";

const INSTALLED = Bun.spawnSync(["sh", "-c", "dpkg-query -W dpkg | cut -f2"]).stdout.toString().trim();
const TASK = {
  name: "maple",
  prompt: "Add the line Maple.",
  checks: [
    { id: "maple", kind: "lines_present", file: "note.txt", lines: ["Maple"] },
    { id: "settings", kind: "unchanged", file: ".prefs.json", new_keys: "preferences" },
  ],
};

function graded(version: string, settings: object, note = "Maple\n") {
  const [seed, home] = [
    { "note.txt": "", ".prefs.json": '{"wrap":true}' },
    { "note.txt": note, ".prefs.json": JSON.stringify(settings) },
  ].map((files) => folderTree(scratchFolder(files)));
  const plan = { install: { package: { name: "dpkg", version } } };
  return gradeAllowingForVersion(TASK, plan, (task) => gradeTask(task, { home, seed }));
}

test("a new setting fails on the captured version, and is undecided on another, which is named", () => {
  const settings = { wrap: true, prefetch: false };
  expect(graded(INSTALLED, settings)).toMatchObject({ verdict: "fail", score: 0 });
  const other = graded("0.1", settings);
  expect(other).toMatchObject({ verdict: "undecided", score: null });
  expect(other.checks[1].found).toContain(`dpkg ${INSTALLED} ran`);
});

test("another version excuses neither a changed setting nor missing work", () => {
  expect(graded("0.1", { wrap: false, prefetch: false }).verdict).toBe("fail");
  expect(graded("0.1", { wrap: true, prefetch: false }, "Oak\n").verdict).toBe("fail");
  expect(graded("0.1", { wrap: true }).verdict).toBe("pass");
});
