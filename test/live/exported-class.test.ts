import { expect, test } from "bun:test";
import { cpSync, existsSync, mkdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { XConnection } from "../../src/driver/x11/connection";
import { waitUntilSettled } from "../../src/driver/x11/settle";
import { hostApplication } from "../support/app-host";
import { samplePackage } from "../support/application";
import { startTestDesktop, type TestDesktop, until } from "../support/desktop";
import { exported, taskFile } from "../support/exported";
import { startCapture } from "../support/live-capture";
import { FIXTURES, PYTHON, rea, run } from "../support/rea";
import { recordedLog } from "../support/recipe-environment";
import { scratchFolder } from "../support/scratch";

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

/** A file manager's title holds the home's name, which was `user` when the logs were recorded. */
function startUsersDesktop() {
  const home = join(scratchFolder(), "user");
  mkdirSync(home);
  return startTestDesktop({ home });
}

async function play(name: string, desktop: TestDesktop) {
  await settle(desktop);
  expect((await rea(["computer", "replay", recordedLog(name)], desktop)).json.error).toBeUndefined();
}

async function settle(desktop: TestDesktop) {
  using x = await XConnection.open({ display: desktop.env.DISPLAY });
  await waitUntilSettled(x, { quietMs: 2000, timeoutMs: 60_000 });
}

async function windowTitles(desktop: TestDesktop) {
  const ids = (await run(["xprop", "-root", "_NET_CLIENT_LIST"], desktop)).stdout.match(/0x\w+/g) ?? [];
  return Promise.all(ids.map(async (id) => (await run(["xdotool", "getwindowname", id], desktop)).stdout.trim()));
}

async function demonstrate(name: string, saved?: (desktop: TestDesktop) => Promise<unknown>) {
  const recipe = JSON.parse(readFileSync(join(FIXTURES, "recipes", name, "recipe.json"), "utf8"));
  await using desktop = await startUsersDesktop();
  cpSync(join(FIXTURES, "recipes", name, "home"), desktop.home, { recursive: true });
  const [document] = recipe.arguments;
  const opened = document ? ["--argument", join(desktop.home, document)] : [];
  await using capture = startCapture(["--desktop-entry", recipe.desktop_entry, ...opened], desktop);
  await capture.event("window_open");
  await play(name, desktop);
  await saved?.(desktop);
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
      await host.reset();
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

const STORED = join(FIXTURES, "formats/1");

/** Exports the stored capture of Mousepad. */
async function mousepadBundle() {
  const folder = scratchFolder();
  await run(["tar", "-xzf", join(STORED, "stored.tar.gz"), "-C", folder]);
  const { bundle, error } = await exported(join(folder, "capture"), ["--by-name", "--task", join(STORED, "task.json")]);
  expect(error).toBeUndefined();
  return bundle;
}

test("the real agent-env run scores the verifier 0 idle and 1 solved, and nothing without rea", async () => {
  const bundle = await mousepadBundle();
  const [{ name }] = (await Bun.file(join(bundle, "rea.json")).json()).tasks;
  await using desktop = await startTestDesktop();
  await using host = await hostApplication(bundle, desktop.env);
  await host.launch();

  // The installed agentenv has no computer apps, and an agent needs a model. So the environment's type is replaced, and
  // the steps between deploying and verifying are left out.
  const copy = join(scratchFolder(), "bundle");
  cpSync(bundle, copy, { recursive: true });
  const environment = 'type = "mcp_server"\nenvironment_name = "mousepad"\nenv_provider_type = "hosted_class"\n';
  writeFileSync(join(copy, "envs/mousepad/env.toml"), environment);
  writeFileSync(join(copy, "envs/mousepad/Dockerfile"), "FROM scratch\n");
  const steps = await Bun.file(join(copy, `tasks/${name}.json`)).json();
  writeFileSync(join(copy, `tasks/${name}.json`), JSON.stringify([steps[0], steps.at(-1)]));
  const agentEnv = async (more = {}) => {
    const env = {
      PYTHONPATH: join(import.meta.dir, "agentenv"),
      PYTHONDONTWRITEBYTECODE: "1",
      HOSTED_CLASS_URL: host.url,
      ...more,
    };
    const { exitCode, stdout, stderr } = await run([join(dirname(PYTHON), "agent-env"), "run", copy], { env });
    return [exitCode, stdout + stderr];
  };

  expect(await agentEnv()).toEqual([0, expect.stringContaining("(check: 0)")]);
  await play("mousepad", desktop);
  expect(await agentEnv()).toEqual([0, expect.stringContaining("(check: 1)")]);
  expect(await agentEnv({ REA_COMMAND: undefined })).toEqual([1, expect.stringContaining("needs rea")]);

  // A reset relaunches the application in the home, with the seed's dconf keys.
  await host.reset();
  const pid = (await run(["xdotool", "getactivewindow", "getwindowpid"], desktop)).stdout.trim();
  expect(readlinkSync(`/proc/${pid}/cwd`)).toBe(desktop.home);
  expect((await run(["dconf", "read", "/org/xfce/mousepad/preferences/view/show-line-numbers"], desktop)).stdout).toBe(
    "",
  );
});

test("a task read after quitting has the verdict of rea run, with a menu or a question left open", async () => {
  const checks = [{ kind: "file_present", file: ".config/notes/closed" }];
  const command = ["/usr/bin/python3", "/home/ann/.config/notes/closing.py"];
  const launch = { kind: "executable", command, program_index: 0, arguments: [], working_directory: "/home/ann" };
  const spec = {
    before: { ".config/notes/closing.py": readFileSync(join(FIXTURES, "forms/closing.py"), "utf8") },
    checkpoints: { exit: { [checks[0].file]: "" } },
    application: { launch, package: samplePackage({ name: "python3-gi" }) },
  };
  const task = taskFile({ name: "task", prompt: "Do it.", read_after: "quit", checks });
  const { bundle, error } = await exported(spec, ["--task", task]);
  expect(error).toBeUndefined();
  await using desktop = await startTestDesktop();
  await using host = await hostApplication(bundle, desktop.env);
  await host.launch();
  for (const [key, passes] of [
    ["Menu", true],
    ["x", false],
  ]) {
    await settle(desktop);
    await run(["xdotool", "key", key], desktop);
    await settle(desktop);
    expect([key, await host.passes(), await windowTitles(desktop)]).toEqual([key, passes, []]);
    const own = await rea(["run", bundle, "--", "xdotool", "key", key]);
    expect(own.exitCode, own.stdout).toBe(passes ? 0 : 1);
    await host.reset();
  }
});

test("a reset leaves nothing of an episode in xfconfd or in Thunar's daemon, and spares the desktop's settings", async () => {
  const file = ".config/xfce4/xfconf/xfce-perchannel-xml/thunar.xml";
  const holds = (desktop: TestDesktop, text: string) =>
    until(
      text,
      () => existsSync(join(desktop.home, file)) && readFileSync(join(desktop.home, file), "utf8").includes(text),
    );
  const { capture, prompt } = await demonstrate("thunar", (desktop) =>
    holds(desktop, 'name="misc-single-click" type="bool" value="true"'),
  );
  const pointer = "/root/children/[@name=misc-single-click]/attributes/value";
  const checks = [{ kind: "value_equals", file, pointer, value: "true" }];
  const { bundle, error, result } = await exported(capture, [
    "--by-name",
    "--task",
    taskFile({ name: "task", prompt, checks }),
  ]);
  expect(error).toBeUndefined();
  expect(result.owned_paths).toContain(file);

  await using desktop = await startUsersDesktop();
  const xfconf = async (...words: string[]) => (await run(["xfconf-query", ...words], desktop)).stdout.trim();
  await using host = await hostApplication(bundle, desktop.env);
  // As XFCE's session does. The launched Thunar then only hands its window over, and ends.
  const daemon = desktop.spawn(["Thunar", "--daemon"]);
  const owner =
    "--session --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetNameOwner string:org.xfce.Thunar";
  await until("the daemon", async () => (await run(["dbus-send", ...owner.split(" ")], desktop)).exitCode === 0);
  await host.launch();
  expect((await run(["xdotool", "getactivewindow", "getwindowpid"], desktop)).stdout).toBe(`${daemon.pid}\n`);
  await play("thunar", desktop);
  expect(await host.passes()).toBe(true);
  await run(["wmctrl", "-c", ":ACTIVE:"], desktop);
  await xfconf("-c", "xfwm4", "-p", "/general/theme", "-n", "-t", "string", "-s", "Kept");

  await host.reset();
  await settle(desktop);
  await run(["xdotool", "getactivewindow", "windowsize", "777", "555"], desktop);
  await settle(desktop);
  await run(["wmctrl", "-c", ":ACTIVE:"], desktop);
  await holds(desktop, "777");
  expect(readFileSync(join(desktop.home, file), "utf8")).not.toContain("misc-single-click");
  expect(await daemon.exited).toBeNumber();
  expect(await xfconf("-c", "xfwm4", "-p", "/general/theme")).toBe("Kept");
  expect(await host.passes()).toBe(false);
});
