import { expect, test } from "bun:test";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { openCapture } from "../../src/capture-format/reader";
import { evidenceIdOf } from "../../src/core/evidence";
import { sha256 } from "../../src/core/sha256";
import { readStatus } from "../../src/host/procfs";
import { startTestDesktop, until } from "../support/desktop";
import { startCapture } from "../support/live-capture";
import { run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

test("captures an edit in the real Mousepad as private Evidence", async () => {
  const home = scratchFolder({ "Documents/réunion.txt": "Room: Birch\n", "Documents/other.txt": "private\n" });
  const document = join(home, "Documents/réunion.txt");
  await using desktop = await startTestDesktop({ home });
  await using capture = startCapture(["--desktop-entry", "org.xfce.mousepad", "--argument", document], desktop);
  const { pid } = await capture.event("launched");
  const window = await capture.event("window_open");
  expect(window.class).toBe("Mousepad");

  await run(["xdotool", "windowactivate", "--sync", window.id, "key", "ctrl+End", "x", "ctrl+s"], desktop);
  await until("the save", () => readFileSync(document, "utf8").endsWith("x"));
  expect((await capture.checkpoint("saved")).changed_files[0]).toBe(document);
  const { exitCode, json, result } = await capture.stop();

  expect(exitCode).toBe(0);
  expect(json).toMatchObject({
    evidence_id: evidenceIdOf(json),
    provider: { id: "rea-desktop", version: "1" },
    operation: "capture_desktop_application",
    predicate_type: "rea.desktop-application-capture",
  });
  expect(json.parameters).toEqual({
    launch_kind: "desktop_entry",
    argument_count: 1,
    state_path_count: 0,
    exclude_count: 0,
  });
  expect(openCapture(capture.output).result).toEqual(result);
  expect(result.host.home).toBe(home);
  expect(result.application.package).toMatchObject({ kind: "dpkg", name: "mousepad" });
  expect(result.session).toMatchObject({ end_reason: "stop", window_class: "Mousepad" });
  expect(result.session.windows[0].titles.at(-1).title).toContain("réunion.txt");
  expect(result.session.processes[0]).toMatchObject({ pid, executable: "/usr/bin/mousepad", started_by_capture: true });
  expect(readStatus(pid)).toBeUndefined();
  expect(result.state.checkpoints.map((each) => [each.name, each.application_running])).toEqual([
    ["baseline", false],
    ["saved", true],
    ["stop", true],
    ["exit", false],
  ]);

  const { before, after } = result.state.checkpoints[1].changes.find(({ path }) => path === document);
  expect([capture.content(before.sha256), capture.content(after.sha256)]).toEqual(["Room: Birch\n", "Room: Birch\nx"]);
  const content = readdirSync(join(capture.output, "content"));
  expect(content).not.toContain(sha256("private\n"));
  expect(readdirSync(capture.output).sort()).toEqual(["capture.json", "content"]);
  const modeOf = (path) => statSync(join(capture.output, path)).mode & 0o777;
  expect([".", "content", "capture.json", `content/${content[0]}`].map(modeOf)).toEqual([0o700, 0o700, 0o600, 0o600]);
});
