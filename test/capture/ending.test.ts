import { afterAll, beforeAll, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { startTestDesktop, type TestDesktop } from "../support/desktop";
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
