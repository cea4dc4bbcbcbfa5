import { afterAll, beforeAll, expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startTestDesktop, type TestDesktop, until } from "../support/desktop";
import { scratchFolder } from "../support/scratch";
import { captureScript, checkpointNames } from "./support";

let desktop: TestDesktop;
beforeAll(async () => {
  desktop = await startTestDesktop();
});
afterAll(() => desktop.stop());

test("the application's windows are asked to close before any signal, and no other window is", async () => {
  const bystander = desktop.spawn(["xmessage", "-name", "bystander", "hello"]);
  const home = scratchFolder();
  await using capture = captureScript(desktop, "xmessage -name demo-app hello; echo closed > settings", { home });
  await capture.event("window_open");
  const { result } = await capture.stop();
  expect([readFileSync(join(home, "settings"), "utf8"), result.session.cleanup.terminated]).toEqual(["closed\n", []]);
  expect(checkpointNames(result)).toEqual(["baseline", "stop", "exit"]);
  expect(result.state.checkpoints[2].changes).toMatchObject([{ path: join(home, "settings") }]);
  expect(bystander.exitCode).toBeNull();
});

test("a launcher that has yet to put the work away is left running, although its window has closed", async () => {
  const script = "mkfifo answer; xmessage -name demo-app hello; read -r word < answer; echo $word > saved";
  await using capture = captureScript(desktop, script);
  await capture.event("window_open");
  capture.child.stdin.end();
  expect(await capture.event("left_running")).toMatchObject({ because: "hidden" });
  await capture.finished();
  writeFileSync(join(capture.home, "answer"), "work\n");
  await until("the launcher to end", () => capture.leftovers().length === 0);
  expect(readFileSync(join(capture.home, "saved"), "utf8")).toBe("work\n");
});
