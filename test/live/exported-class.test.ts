import { expect, test } from "bun:test";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { XConnection } from "../../src/driver/x11/connection";
import { waitUntilSettled } from "../../src/driver/x11/settle";
import { hostApplication } from "../support/app-host";
import { startTestDesktop, type TestDesktop } from "../support/desktop";
import { exported, taskFile } from "../support/exported";
import { startCapture } from "../support/live-capture";
import { FIXTURES, run } from "../support/rea";

// The class's own logic against running applications. test/support/app_host.py says which parts of agentenv are real here.

const CHECKS = {
  mousepad: [
    { kind: "lines_present", file: "Documents/meeting.txt", lines: ["Room: Maple"] },
    {
      kind: "value_equals",
      file: ".config/dconf/user",
      pointer: "/groups/org~1xfce~1mousepad~1preferences~1view/show-line-numbers",
      value: "true",
    },
  ],
  "libreoffice-calc": [
    {
      kind: "member_count",
      file: "Documents/stock.ods",
      pointer: "/entries/[name=content.xml]/view/**/children",
      matching: "[@office:value=40]",
      at_least: 1,
    },
  ],
  sqlitebrowser: [
    { kind: "row_present", file: "Documents/library.db", table: "books", where: { title: "Salt Roads", year: 2019 } },
  ],
};

async function play(name: string, desktop: TestDesktop) {
  await settle(desktop);
  expect((await run(["bash", join(FIXTURES, "recipes", name, "solve.sh")], desktop)).exitCode).toBe(0);
}

async function settle(desktop: TestDesktop) {
  using x = await XConnection.open({ display: desktop.env.DISPLAY });
  await waitUntilSettled(x, { quietMs: 2000, timeoutMs: 60_000 });
}

async function windowTitles(desktop: TestDesktop) {
  const ids = (await run(["xprop", "-root", "_NET_CLIENT_LIST"], desktop)).stdout.match(/0x\w+/g) ?? [];
  return Promise.all(ids.map(async (id) => (await run(["xdotool", "getwindowname", id], desktop)).stdout.trim()));
}

async function demonstrate(name: string) {
  const recipe = JSON.parse(readFileSync(join(FIXTURES, "recipes", name, "recipe.json"), "utf8"));
  await using desktop = await startTestDesktop();
  cpSync(join(FIXTURES, "recipes", name, "home"), desktop.home, { recursive: true });
  const document = recipe.arguments[0];
  await using capture = startCapture(
    ["--desktop-entry", recipe.desktop_entry, "--argument", join(desktop.home, document)],
    desktop,
  );
  await capture.event("window_open");
  await play(name, desktop);
  await capture.checkpoint("solved");
  expect((await capture.stop()).exitCode).toBe(0);
  return { capture: capture.output, prompt: recipe.prompt, document };
}

test.each(Object.keys(CHECKS))(
  "%s becomes ready, fails its seed, passes once solved and fails after a reset",
  async (name) => {
    const { capture, prompt, document } = await demonstrate(name);
    const { bundle, error } = await exported(capture, [
      "--by-name",
      "--task",
      taskFile({ name: "task", prompt, checks: CHECKS[name] }),
    ]);
    expect(error).toBeUndefined();
    {
      await using desktop = await startTestDesktop();
      await using host = await hostApplication(bundle, desktop.env);
      expect(await host.isReady()).toBe(false);
      await host.launch();
      expect(await host.passes()).toBe(false);
      await play(name, desktop);
      expect(await host.passes()).toBe(true);
      await host.stopApplication();
      await host.call("data/reset");
      await host.launch();
      expect(await host.passes()).toBe(false);
      expect(await windowTitles(desktop)).toEqual([expect.stringContaining(document.split("/").at(-1))]);
    }

    // A seed taken while the application ran holds locks and recovery records, which would put a dialog up.
    const midSession = await exported(capture, ["--by-name", "--seed-checkpoint", "solved"]);
    await using desktop = await startTestDesktop();
    await using host = await hostApplication(midSession.bundle, desktop.env);
    await host.launch();
    await settle(desktop);
    expect(await windowTitles(desktop)).toEqual([expect.stringContaining(document.split("/").at(-1))]);
  },
);
