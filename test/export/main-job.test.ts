import { expect, test } from "bun:test";
import { copyFileSync, cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startTestDesktop, until } from "../support/desktop";
import { startCapture } from "../support/live-capture";
import { FIXTURES, REA, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

test("a copy of the executable captures the real Mousepad, shows what changed and exports a bundle", async () => {
  const cwd = scratchFolder();
  const executable = join(cwd, "rea");
  copyFileSync(REA, executable);
  await using desktop = await startTestDesktop();
  cpSync(join(FIXTURES, "recipes/mousepad/home"), desktop.home, { recursive: true });
  const document = join(desktop.home, "Documents/meeting.txt");
  const original = readFileSync(document, "utf8");

  const words = ["--desktop-entry", "org.xfce.mousepad", "--argument", document];
  await using capture = startCapture(words, { env: desktop.env, cwd, output: "cap", executable });
  const { id } = await capture.event("window_open");
  await run(["xdotool", "windowactivate", "--sync", id, "key", "ctrl+End", "type", "Bring tea"], desktop);
  await run(["xdotool", "key", "ctrl+s"], desktop);
  await until("the save", () => readFileSync(document, "utf8").includes("Bring tea"));
  await run(["dconf", "write", "/org/xfce/mousepad/preferences/view/word-wrap", "true"], desktop);
  expect((await capture.stop()).exitCode).toBe(0);

  const state = (await run([executable, "inspect-desktop-application-state", "cap"], { cwd })).json.normalized_result;
  expect(state.paths[0]).toMatchObject({ home_path: "Documents/meeting.txt", role: "document" });
  expect(state.paths[0].versions[1].diff.changes).toMatchObject([{ kind: "added", after: "Bring tea" }]);
  expect(state.dconf_subtrees).toEqual(["/org/xfce/mousepad/"]);

  const { exitCode, json } = await run([executable, "export-desktop-application", "cap", "bundle", "--by-name"], {
    cwd,
  });
  expect(exitCode).toBe(0);
  expect(json.normalized_result).toMatchObject({
    environment_name: "mousepad",
    install: { apt: ["mousepad", "dconf-cli"] },
    launch: { window: { class: "Mousepad" } },
    owned_paths: expect.arrayContaining(["Documents"]),
    seed_files: ["Documents/meeting.txt"],
  });
  expect(readFileSync(join(cwd, "bundle/envs/mousepad/seed/Documents/meeting.txt"), "utf8")).toBe(original);
});
