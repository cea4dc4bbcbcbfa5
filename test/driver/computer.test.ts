import { afterAll, beforeAll, expect, test } from "bun:test";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { until } from "../support/desktop";
import {
  copyToClipboard,
  type DrivenDesktop,
  FORM_COMMANDS,
  formState,
  readClipboard,
  startDrivenDesktop,
} from "../support/driven-desktop";
import { rea } from "../support/rea";
import { scratchFolder } from "../support/scratch";

let desktop: DrivenDesktop;
beforeAll(async () => {
  desktop = await startDrivenDesktop();
  await desktop.launch(FORM_COMMANDS.gtk3, { app: "form", role: "slider" });
});
afterAll(() => desktop.stop());

const onForm = (words: string, ...more: string[]) =>
  desktop.computer([...words.split(" "), ...more, "--app", "form", "--no-screenshot"]);
const indexOf = (state, line: string) => new RegExp(`(\\d+) ${line}`).exec(state.snapshot.treeText)[1];
const clickIndex = (state, line: string) =>
  desktop.computer([
    "click",
    "--context",
    state.context.token,
    "--element-index",
    indexOf(state, line),
    "--no-screenshot",
  ]);

test("lists applications and windows, whose ids select them", async () => {
  const [app] = (await desktop.computer(["list-apps"])).json.apps;
  expect(app).toEqual({ id: `linux:${app.pid}:form`, name: "form", bundleId: "form", pid: app.pid, isRunning: true });
  const [window] = (await desktop.computer(["list-windows", "--app", `pid:${app.pid}`])).json.windows;
  expect(window).toMatchObject({ id: `linux:${app.pid}:window:0`, appId: app.id, bounds: { width: 520, height: 560 } });
  const state = (await desktop.computer(["get-app-state", "--app", app.id, "--window-id", window.id])).json;
  expect(state.screenshot).toMatchObject({ format: "png", width: 520, height: 560, scale: 1 });
  expect(state.snapshot.treeText).toContain("push button Locked, States: disabled");
  expect(state.snapshot.focusedElementRef).toBe(`element:${indexOf(state, "text Name")}`);
  expect((await desktop.computer(["doctor"])).json.status).toBe("ready");
});

test("an index from one command works in the next, and only once", async () => {
  const state = (await onForm("get-app-state")).json;
  const first = await clickIndex(state, "check box Agree");
  expect([first.exitCode, first.json.outcome.state, first.json.dispatched]).toEqual([0, "verified", true]);
  expect(first.json.freshState.snapshot.treeText).toMatch(/check box Agree, States: checked/);
  const again = await clickIndex(state, "check box Agree");
  expect(again.exitCode).toBe(2);
  expect(again.json).toMatchObject({
    error: { code: "stale_target", retry: true },
    outcome: { state: "not_attempted" },
  });
  expect((await formState(desktop)).agree).toBe(true);
});

test("an element that was replaced by its like is stale", async () => {
  const state = (await onForm("get-app-state")).json;
  await desktop.must("click", { app: "form", target: { kind: "element", name: "Replace" } });
  expect((await clickIndex(state, "push button Add")).json.error.message).toContain("replaced");
  expect((await formState(desktop)).count).toBe(0);
});

test("a context does not outlive its process", async () => {
  const command = [...FORM_COMMANDS.gtk3, "second"];
  const first = await desktop.launch(command, { app: "second", role: "slider" });
  const state = (await desktop.computer(["get-app-state", "--app", "second", "--no-screenshot"])).json;
  first.kill();
  await desktop.must("waitFor", { app: "second", gone: true });
  const next = await desktop.launch(command, { app: "second", role: "slider" });
  expect((await clickIndex(state, "push button Add")).json.error.code).toBe("stale_target");
  next.kill();
  await desktop.must("waitFor", { app: "second", gone: true });
});

test("an ambiguous target is refused with its candidates, and nth picks one", async () => {
  const { json, exitCode } = await onForm("click --role button --name twin");
  expect([exitCode, json.error.code, json.error.details.candidates.length]).toEqual([2, "ambiguous_target", 2]);
  await onForm("click --role button --name twin --nth 1");
  expect((await formState(desktop)).key).toBe("second twin");
});

test.each([
  ["click --name Locked", "element_not_clickable"],
  ["click --name Agre", "element_not_found"],
  ["click --element-index 3", "interaction_context_invalid"],
  ["click --x 900 --y 5", "invalid_argument"],
  ["click --x 5", "invalid_argument"],
  ["click --x 5 --y 5 --click-count 4", "invalid_argument"],
  ["click --x 5 --y 5 --modifiers q", "invalid_argument"],
  ["press-key --key Retrun", "invalid_argument"],
  ["type-text", "invalid_argument"],
  ["set-value --name Add --value 1", "value_not_settable"],
  ["set-value --role slider --value 101", "value_not_settable"],
  ["perform-secondary-action --name Add --action explode", "action_not_supported"],
  ["get-app-state --window-index 4", "window_not_found"],
])("%s is refused as %s", async (words, code) => {
  const before = await formState(desktop);
  const { json, exitCode } = await onForm(words);
  expect([exitCode, json.error.code, json.dispatched]).toEqual([2, code, false]);
  expect(await formState(desktop)).toEqual(before);
});

test.each(["clik", "click --x left", "list-apps --app form", "replay"])(
  "%s is an error of the driver's",
  async (words) => {
    const { json, exitCode } = await desktop.computer(words.split(" "));
    expect([exitCode, json.error.code, json.error.retry]).toEqual([2, "invalid_argument", false]);
  },
);

test("typing that a field does not take, and scrolling past the end, are not verified", async () => {
  const { json } = await onForm("type-text --role text --containing", "Line 1:", "--text", "ignored");
  expect(json.outcome.state).toBe("indeterminate");
  await onForm("hotkey --key ctrl+Home");
  await until("the top", async () => (await formState(desktop)).pages === 0);
  expect((await onForm("scroll --x 200 --y 400 --direction up")).json.outcome.state).toBe("indeterminate");
});

test("a modal dialog is answered in time, and shields the window under it", async () => {
  const asked = (await onForm("click --name Ask")).json;
  expect(asked.freshState.snapshot.window).toMatchObject({ title: "Question", modal: true });
  expect((await onForm("click --window-index 0 --name Add")).json.error.message).toContain(
    '"Question" takes all input',
  );
  await onForm("click --name Yes");
  expect((await onForm("wait-for --window-title Question --gone")).exitCode).toBe(0);
  expect((await formState(desktop)).key).toBe("answered");
});

test("wait-for ends when the text comes, and fails when it does not", async () => {
  const waiting = onForm("wait-for --timeout-ms 60000 --text", "late arrival");
  await onForm("set-value --role text --name Name --value", "a late arrival");
  expect((await waiting).json.snapshot.treeText).toContain("text Name a late arrival");
  const missed = await onForm("wait-for --timeout-ms 100 --text never");
  expect([missed.exitCode, missed.json.error.code]).toEqual([4, "timeout"]);
});

test("a password reaches neither the tree nor the log, however it is entered", async () => {
  const log = join(scratchFolder(), "log.jsonl");
  const answers = [
    await onForm(`set-value --role text --name Name --value= --log ${log}`),
    await onForm(`type-text --role text --name Name --log ${log} --text`, "ann\thunter"),
    await onForm(`press-key --key 2 --log ${log}`),
    await onForm(`paste-text --text hunter --log ${log}`),
  ];
  expect(await formState(desktop)).toMatchObject({ name: "ann", secret: Buffer.from("hunter2hunter").toString("hex") });
  answers.push(await onForm(`set-value --role textbox --name Key --value hunter --log ${log}`));
  expect(answers.at(-1).stdout).toContain("password text Key, Value: [redacted]");
  expect(answers.map(({ stdout }) => stdout).join() + readFileSync(log, "utf8")).not.toMatch(/hunter|●|"key":/);
  expect(statSync(log).mode & 0o777).toBe(0o600);
  const replayed = await desktop.computer(["replay", log]);
  expect([replayed.exitCode, replayed.json.error.message]).toEqual([
    2,
    expect.stringContaining("line 2: its text went to a password"),
  ]);
});

test.each([
  ["text", "UTF8_STRING", "mine: é漢"],
  ["another kind, large enough to come in parts", "image/png", "0123456789".repeat(200_000)],
])("a paste gives back a clipboard of %s, which outlives the command until the next copy", async (_, type, content) => {
  const holders = async () => {
    const listing = await desktop.tool("xwininfo", "-root", "-children");
    return listing.split("\n").filter((line) => line.includes("1x1+-1+-1")).length;
  };
  await copyToClipboard(desktop, content, type);
  await onForm("set-value --role text --name Name --value=");
  const before = await holders();
  for (const text of ["one", "two"]) {
    const pasted = await desktop.computer(
      ["paste-text", "--app", "form", "--role", "text", "--name", "Name", "--text-stdin"],
      { stdin: text },
    );
    expect(pasted.json.outcome.state).toBe("verified");
  }
  expect((await formState(desktop)).name).toBe("onetwo");
  expect((await readClipboard(desktop, type)) === content).toBe(true);
  await until("a single holder", async () => (await holders()) === before + 1);
  await copyToClipboard(desktop, "next");
  await until("the holder to leave", async () => (await holders()) === before);
});

test("commands that run at once do not interleave their keys", async () => {
  await onForm("set-value --role text --name Name --value=");
  await Promise.all([..."abc"].map((letter) => onForm("type-text --role text --name Name --text", letter.repeat(250))));
  const { snapshot } = await desktop.must("waitFor", { app: "form", role: "text", text: "a".repeat(250) });
  expect(snapshot.treeText).toMatch(/text Name (.)\1{249}(.)\2{249}…/);
  await onForm("set-value --role text --name Name --value=");
});

test("a screenshot goes to a new private file, and never over an old one", async () => {
  const path = join(scratchFolder(), "shot.png");
  const { json } = await desktop.computer(["get-app-state", "--app", "form", "--screenshot-output", path]);
  expect(json.screenshot).toEqual({ format: "png", width: 520, height: 560, scale: 1, path });
  expect([statSync(path).mode & 0o777, await desktop.tool("identify", "-format", "%m %wx%h", path)]).toEqual([
    0o600,
    "PNG 520x560",
  ]);
  writeFileSync(path, "kept");
  const refused = await desktop.computer(["click", "--app", "form", "--name", "Add", "--screenshot-output", path]);
  expect([refused.exitCode, readFileSync(path, "utf8"), (await formState(desktop)).count]).toEqual([2, "kept", 0]);
});

test("text for people shows the tree and the next command", async () => {
  const { stdout } = await onForm("get-app-state --format text");
  expect(stdout).toMatch(/\d+ push button Add\n[\s\S]*Next: rea computer click --context ctx_/);
});

test("without the accessibility bus, coordinates, keys and screenshots work", async () => {
  await using bare = await startDrivenDesktop({ accessibility: false });
  bare.spawn(FORM_COMMANDS.gtk3);
  await bare.computer(["wait-for", "--app", "form", "--timeout-ms", "60000"]);
  const { operations, permissions } = (await bare.computer(["capabilities"])).json;
  expect(operations).toMatchObject({
    click: true,
    typeText: true,
    getAppState: true,
    setValue: false,
    performSecondaryAction: false,
  });
  expect(permissions).toEqual({ accessibility: "denied", screenshots: "granted" });
  await bare.computer(["click", "--app", "form", "--x", "200", "--y", "15"]);
  const { json } = await bare.computer(["type-text", "--app", "form", "--text", "É ж 漢 😀"]);
  expect(json).toMatchObject({
    outcome: { state: "indeterminate" },
    freshState: { screenshot: { width: 520 }, issues: [{ code: "unsupported_capability" }] },
  });
  expect((await formState(bare)).name).toBe("É ж 漢 😀");
  expect((await bare.computer(["click", "--app", "form", "--name", "Add"])).json.error.code).toBe(
    "unsupported_capability",
  );
});

test("under Wayland only the tree and named actions are offered, and they work", async () => {
  const wayland = (words: string) =>
    desktop.computer(words.split(" "), { env: { XDG_SESSION_TYPE: "wayland", DISPLAY: undefined } });
  const { json } = await wayland("doctor");
  expect(json).toMatchObject({
    status: "capability_reduced",
    operations: { click: true, setValue: true, typeText: false, drag: false, screenshot: false },
  });
  const { count } = await formState(desktop);
  expect((await wayland("click --app form --name Add")).json.freshState).toMatchObject({
    screenshot: null,
    issues: [{ code: "unsupported_capability" }],
  });
  expect((await formState(desktop)).count).toBe(count + 1);
  for (const words of ["click --app form --x 5 --y 5", "type-text --app form --text a", "screenshot"]) {
    expect((await wayland(words)).json).toMatchObject({ error: { code: "unsupported_capability" }, dispatched: false });
  }
});

test("under Wayland without the accessibility bus, the provider is unavailable", async () => {
  const env = { XDG_SESSION_TYPE: "wayland", DBUS_SESSION_BUS_ADDRESS: "disabled:" };
  expect((await rea(["computer", "list-apps"], { env })).json.error.code).toBe("provider_unavailable");
  expect((await rea(["computer", "doctor"], { env })).json.status).toBe("operator_action_required");
});

test("without a display, no display is guessed", async () => {
  const { json, exitCode } = await rea(["computer", "list-apps"]);
  expect([exitCode, json.error.code, json.error.message]).toEqual([2, "session_unavailable", "DISPLAY is not set."]);
  const doctor = await rea(["computer", "doctor"]);
  expect([doctor.exitCode, doctor.json.status]).toEqual([1, "unavailable"]);
});

test("config.ini blocks further applications", async () => {
  const env = { XDG_CONFIG_HOME: scratchFolder({ "rea/config.ini": "[driver]\nblocked_application = FORM\n" }) };
  expect((await desktop.computer(["get-app-state", "--app", "form"], { env })).json.error.code).toBe("app_blocked");
});
