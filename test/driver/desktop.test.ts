import { describe, expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { desktopAccessOf } from "../../src/driver/desktop-access";
import { Driver } from "../../src/driver/driver";
import { startRecorder } from "../../src/driver/recorder/recorder";
import { until } from "../support/desktop";
import {
  type DrivenDesktop,
  element,
  FORM_COMMANDS,
  formState,
  point,
  startDrivenDesktop,
} from "../support/driven-desktop";
import { scratchFolder } from "../support/scratch";

const app = "form";
const NAME = element("text", "Name");

async function startForm(options = {}, env = {}) {
  const desktop = await startDrivenDesktop(options);
  const form = await desktop.launch(FORM_COMMANDS.gtk3, { app, role: "slider" }, env);
  return { ...desktop, form };
}

function pngFile({ data }: { data: string }) {
  return join(scratchFolder({ "shot.png": Buffer.from(data, "base64") }), "shot.png");
}

const pixels = (desktop: DrivenDesktop, file: string, area: string) =>
  desktop.tool("convert", file, "-crop", area, "+repage", "-depth", "8", "-format", "%# %[fx:mean]", "info:");

describe("typing", () => {
  test.each([
    ["a layout with dead keys", ["fr"], "azerty ^ ~ ê 123"],
    ["a second layout group", ["us,ru"], "Hello Привет!"],
    ["a layout without Latin letters", ["ru"], "Ёж 42"],
  ])("with %s and Caps Lock on, which stays on", async (_, layout, text) => {
    await using desktop = await startForm();
    await desktop.tool("setxkbmap", ...layout);
    await desktop.must("pressKey", { app, key: "CapsLock" });
    await desktop.must("typeText", { app, text: "x" });
    await desktop.must("hotkey", { app, keys: ["ctrl", "a"] });
    expect((await desktop.must("typeText", { app, text })).outcome.state).toBe("verified");
    expect((await formState(desktop)).name).toBe(text);
    await desktop.tool("xdotool", "key", "24");
    const capital = { fr: "A", "us,ru": "Q", ru: "Й" }[layout[0]];
    expect((await desktop.must("waitFor", { app, text: text + capital })).snapshot.treeText).toContain(text + capital);
  });

  test("keys that are lent for more characters than there are spare keys are given back", async () => {
    await using desktop = await startDrivenDesktop({ accessibility: false });
    await desktop.launch(FORM_COMMANDS.gtk3, { app });
    await desktop.must("pressKey", { app, key: "F2" });
    const symbols = async () =>
      /xkb_symbols[\s\S]*xkb_geometry/.exec(await desktop.tool("xkbcomp", desktop.env.DISPLAY, "-"))[0];
    const before = await symbols();
    const text = "абвгдеёжзийклмнопрстуфхцчшщъыьэюяАБВГДЕЁЖЗИЙКЛМН";
    await desktop.must("typeText", { app, text });
    expect((await formState(desktop)).name).toBe(text);
    expect(await symbols()).toBe(before);
  });

  test("a long text goes in whole, at the caret", async () => {
    await using desktop = await startDrivenDesktop({ files: { "a.txt": "end" } });
    await desktop.launch(["mousepad", "a.txt"], { app: "mousepad", text: "end" });
    const text = "A line with ü and 😀.\n".repeat(5000);
    for (const operation of ["typeText", "pasteText"]) {
      expect((await desktop.must(operation, { app: "mousepad", text })).outcome.state).toBe("verified");
    }
    await desktop.must("hotkey", { app: "mousepad", keys: ["ctrl", "s"] });
    expect(readFileSync(join(desktop.home, "a.txt"), "utf8") === `${text}${text}end`).toBe(true);
  });
});

test("works without a window manager", async () => {
  await using desktop = await startForm({ windowManager: false });
  const { outcome } = await desktop.must("typeText", { app, target: NAME, text: "alone" });
  expect(outcome.state).toBe("verified");
  expect(await desktop.tool("xwininfo", "-root", "-tree")).toContain("%22alone%22");
});

test("elements are hit on a high-density screen", async () => {
  await using desktop = await startForm({}, { GDK_SCALE: "2" });
  const { outcome } = await desktop.must("click", { app, target: element("check box", "Agree") });
  expect([outcome.evidence?.path, (await formState(desktop)).agree]).toEqual(["pointer", true]);
});

test("a covered window is pictured without its cover, and gets no input until it is restored", async () => {
  await using desktop = await startForm();
  const row = "520x200+0+300";
  const alone = await pixels(desktop, pngFile((await desktop.must("getAppState", { app })).screenshot), row);
  await desktop.launch(["mousepad"], { app: "mousepad", role: "text" });
  await desktop.tool("wmctrl", "-r", "Mousepad", "-e", "0,300,100,700,650");
  await desktop.must("typeText", { app: "mousepad", text: "cover\n".repeat(40) });
  expect(await pixels(desktop, pngFile((await desktop.must("getAppState", { app })).screenshot), row)).toBe(alone);

  const refusal = async (operation, input) => (await desktop.driver.perform(operation, { app, ...input })).error?.code;
  expect(await refusal("typeText", { text: "lost" })).toBe("window_not_focused");
  expect(await refusal("click", { target: point(200, 300) })).toBe("window_unavailable");
  const behind = await desktop.must("click", { app, target: element("check box", "Agree") });
  expect(behind.outcome.evidence.path).toBe("accessibility");
  await desktop.must("typeText", { app, target: NAME, text: "raised", restoreWindow: true });
  expect(await formState(desktop)).toMatchObject({ name: "raised", agree: true });

  await desktop.tool("xdotool", "getactivewindow", "windowminimize");
  await until("the window is minimized", async () => (await desktop.must("listWindows", { app })).windows[0].minimized);
  expect((await desktop.must("getAppState", { app })).screenshot).toBeNull();
  expect((await desktop.must("getAppState", { app, restoreWindow: true })).screenshot.width).toBe(520);
});

test("the screen's picture equals ImageMagick's, with an open menu; menus are in the tree only when open", async () => {
  await using desktop = await startDrivenDesktop();
  await desktop.launch(["mousepad"], { app: "mousepad", role: "text" });
  const state = (input = {}) => desktop.must("getAppState", { app: "mousepad", ...input });
  expect((await state()).snapshot.treeText).not.toContain("Select All");
  expect((await state({ includeHidden: true })).snapshot.treeText).toContain("menu item Select All");
  const { freshState } = await desktop.must("click", { app: "mousepad", target: element("text"), button: "right" });
  expect(freshState.snapshot.treeText).toContain("menu item Select All");
  const ours = pngFile((await desktop.must("screenshot")).screenshot);
  await desktop.tool("import", "-window", "root", "theirs.png");
  expect(await pixels(desktop, ours, "900x800+380+0")).toBe(await pixels(desktop, "theirs.png", "900x800+380+0"));
});

test("a picture too large for a message is scaled, and its coordinates still hit", async () => {
  await using desktop = await startDrivenDesktop();
  await desktop.tool("convert", "-size", "900x700", "xc:", "+noise", "Random", "noise.png");
  await desktop.launch(["display", "-immutable", "noise.png"], { app: "display" });
  await desktop.must("pressKey", { app: "display", key: "Shift" });
  const { screenshot, context, snapshot } = await desktop.must("getAppState", { app: "display" });
  expect(screenshot.scale).toBeLessThan(0.85);
  expect(screenshot.data.length).toBeLessThan(700_000);
  const target = { ...point(600 * screenshot.scale, 400 * screenshot.scale), space: "screenshot" };
  await desktop.must("scroll", {
    contextToken: context.token,
    target,
    direction: "right",
    pages: 0.05,
    returnState: false,
  });
  const { x, y } = snapshot.window.bounds;
  expect(await desktop.tool("xdotool", "getmouselocation")).toContain(`x:${x + 600} y:${y + 400} `);
});

test("a password manager is not listed, read, controlled or pictured", async () => {
  await using desktop = await startDrivenDesktop();
  desktop.spawn([...FORM_COMMANDS.gtk3, "keepassxc"]);
  await desktop.tool("xdotool", "search", "--sync", "--onlyvisible", "--classname", "keepassxc");
  expect((await desktop.must("listApps")).apps).toEqual([]);
  for (const [operation, input] of [["listWindows"], ["getAppState"], ["typeText", { text: "x" }], ["waitFor"]]) {
    expect((await desktop.driver.perform(operation, { app: "Form", ...input })).error.code).toBe("app_blocked");
  }
  const { screenshot, issues } = await desktop.must("screenshot");
  expect([issues[0].code, await pixels(desktop, pngFile(screenshot), "1280x800+0+0")]).toEqual([
    "app_blocked",
    expect.stringMatching(/ 0$/),
  ]);
});

test("a frozen application is reported, gets no input, and works again when it thaws", async () => {
  await using desktop = await startForm();
  using second = new Driver(desktopAccessOf(desktop.env));
  using hurried = new Driver(desktopAccessOf(desktop.env), { deadlineMs: 300 });
  desktop.form.kill("SIGSTOP");
  const [typed, state, late] = await Promise.all([
    desktop.driver.perform("typeText", { app, text: "queued" }),
    second.perform("getAppState", { app }),
    hurried.perform("getAppState", { app }),
  ]);
  expect(typed).toMatchObject({ dispatched: false, error: { code: "app_unavailable" } });
  expect(state.result).toMatchObject({ screenshot: { width: 520 }, issues: [{ code: "app_unavailable" }] });
  expect(late.error.code).toBe("timeout");
  desktop.form.kill("SIGCONT");
  await second.perform("typeText", { app, text: "after" });
  expect((await formState(desktop)).name).toBe("after");
});

test("nothing waits for ever on a frozen display", async () => {
  await using desktop = await startDrivenDesktop();
  using hurried = new Driver(desktopAccessOf(desktop.env), { deadlineMs: 4000 });
  await using recorder = await startRecorder(
    { ...desktop, address: { display: desktop.env.DISPLAY } },
    { answerTimeoutMs: 10_000 },
  );
  const x = await hurried.connections.requireDisplay("a test");
  desktop.server.kill("SIGSTOP");
  const ends = await Promise.allSettled([x.sync(), recorder.countSteps(), recorder.stop()]);
  desktop.server.kill("SIGCONT");
  expect(ends.map(({ reason }) => reason.code)).toEqual(["session_unavailable", "recorder_failed", "recorder_failed"]);
  expect((await hurried.connections.requireDisplay("a test")).isOpen).toBe(true);
});

describe("what a person cannot change", () => {
  test("a read-only spin box of Qt keeps its value, though its tree does not tell", async () => {
    await using desktop = await startDrivenDesktop();
    await desktop.launch([...FORM_COMMANDS.qt, "--total"], { app, role: "slider" });
    const [total, weight] = ["Total", "Weight"].map((name) => ({ app, target: element("spin button", name) }));
    const { outcome } = await desktop.must("setValue", { ...total, value: 5 });
    expect(outcome).toMatchObject({ state: "failed", error: { code: "value_not_settable" } });
    expect((await desktop.must("setValue", { ...weight, value: 7.5 })).outcome.state).toBe("verified");
    for (const each of [total, weight]) await desktop.must("performSecondaryAction", { ...each, action: "Increase" });
    await until("the step", async () => (await formState(desktop)).weight === 8.5);
    expect(await formState(desktop)).not.toHaveProperty("total");
  });

  test("a spin button in a disabled container of GTK 4, and a read-only text, are refused", async () => {
    await using desktop = await startDrivenDesktop();
    await desktop.launch([...FORM_COMMANDS.gtk4, app, "--total"], { app, role: "slider" }, { GSK_RENDERER: "cairo" });
    const set = (target: object) => desktop.driver.perform("setValue", { app, target, value: 5 });
    expect(await set(element("spin button"))).toMatchObject({
      dispatched: false,
      error: { code: "element_not_clickable" },
    });
    expect((await set(element("text", undefined, { text: "Line 1" }))).error.message).toBe("This text is read-only.");
    expect(await formState(desktop)).not.toHaveProperty("total");
  });
});

test("a display's cookie is read from the authority file", async () => {
  const counted = (text: string) => Buffer.concat([Buffer.from([0, text.length]), Buffer.from(text)]);
  const authority = (cookie: string) => {
    const record = Buffer.concat([Buffer.from([255, 255]), ...["", "", "MIT-MAGIC-COOKIE-1", cookie].map(counted)]);
    return join(scratchFolder({ auth: record }), "auth");
  };
  const right = authority("0123456789abcdef");
  const server = Bun.spawn(["Xvfb", "-displayfd", "1", "-auth", right, "-nolisten", "tcp", "-noreset"], {
    stderr: "ignore",
  });
  try {
    const display = `:${Buffer.from((await server.stdout.getReader().read()).value)
      .toString()
      .trim()}`;
    using allowed = new Driver({ display, authorityFile: right });
    using denied = new Driver({ display, authorityFile: authority("fedcba9876543210") });
    expect((await allowed.perform("listApps", {})).result).toEqual({ apps: [] });
    expect((await denied.perform("listApps", {})).error.code).toBe("permission_denied");
  } finally {
    server.kill();
    await server.exited;
  }
});

test("a log replays in a fresh desktop, where the window lies elsewhere and has another title", async () => {
  const log = join(scratchFolder(), "solve.jsonl");
  const startEditor = async () => {
    const desktop = await startDrivenDesktop({ files: { "a.txt": "Room: Birch\n" } });
    await desktop.launch(["mousepad", "a.txt"], { app: "mousepad", text: "Birch" });
    return desktop;
  };
  {
    await using desktop = await startEditor();
    const [{ pid }] = (await desktop.must("listApps")).apps;
    const act = async (...words: string[]) => {
      const { json, exitCode } = await desktop.computer([
        ...words,
        "--app",
        `pid:${pid}`,
        "--log",
        log,
        "--no-screenshot",
      ]);
      expect([exitCode, json.error]).toEqual([0, undefined]);
      return json.freshState;
    };
    await act("type-text", "--text", "Größe: 漢\n");
    const menu = await act("click", "--x", "20", "--y", "12");
    await act(
      "click",
      "--context",
      menu.context.token,
      "--element-index",
      /(\d+) menu item Save As/.exec(menu.snapshot.treeText)[1],
    );
    await act("wait-for", "--window-title", "Save As");
    await act("hotkey", "--key", "ctrl+a");
    await act("type-text", "--text", "b.txt\n");
    await act("wait-for", "--window-title", "b.txt");
    expect((await desktop.computer(["click", "--app", "mousepad", "--name", "Absent", "--log", log])).exitCode).toBe(2);
  }
  const steps = readFileSync(log, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(steps.slice(1, 3).map(({ input }) => input)).toEqual([
    { app: "mousepad", target: element("menu", "File") },
    { app: "mousepad", target: element("menu item", "Save As...") },
  ]);

  await using fresh = await startEditor();
  await fresh.tool("wmctrl", "-r", "Mousepad", "-e", "0,30,60,500,400");
  const { json } = await fresh.computer(["replay", log]);
  expect(json.steps?.length ?? json).toBe(7);
  expect(readFileSync(join(fresh.home, "b.txt"), "utf8")).toBe("Größe: 漢\nRoom: Birch\n");

  writeFileSync(log, `${JSON.stringify(steps[0])}\n${JSON.stringify(steps[2])}\n`);
  const stopped = await fresh.computer(["replay", log, "--step-timeout-ms", "500"]);
  expect([stopped.exitCode, stopped.json.error.code, stopped.json.error.details.line]).toEqual([
    4,
    "element_not_found",
    2,
  ]);
});
