import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gradeAllowingForVersion, otherVersionOf } from "../../src/bundle/other-version";
import { gradeTask } from "../../src/checks/grade";
import { folderTree } from "../../src/host/folder-tree";
import { plainBundle } from "../support/private-desktop";
import { rea } from "../support/rea";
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
  return gradeAllowingForVersion(TASK, plan, otherVersionOf(plan), (task) => gradeTask(task, { home, seed }));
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

test("a kept episode is graded again by the version that played it", async () => {
  const settings = { id: "settings", kind: "unchanged", file: "note.txt", new_keys: "preferences" };
  const bundle = plainBundle({ task: { ...TASK, checks: [settings] }, note: '{"wrap":true}' });
  const manifest = JSON.parse(readFileSync(join(bundle, "rea.json"), "utf8"));
  manifest.plan.install.package = { name: "mousepad", version: "0.1" };
  writeFileSync(join(bundle, "rea.json"), JSON.stringify(manifest));
  const addSetting = `echo '{"wrap":true,"prefetch":false}' > "$REA_DESKTOP_HOME/note.txt"`;
  const { json } = await rea(["run", bundle, "--episodes", scratchFolder(), "--", "sh", "-c", addSetting]);
  expect(json).toMatchObject({ verdict: "undecided", other_version: expect.any(String) });
  expect((await rea(["check", bundle, "--episode", json.episode])).json.verdict).toBe("undecided");
});
