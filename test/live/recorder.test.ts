import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeActionLog } from "../../src/driver/log/action-log";
import { startRecorder } from "../../src/driver/recorder/recorder";
import { until } from "../support/desktop";
import { type DrivenDesktop, FORM_COMMANDS, formState, startDrivenDesktop } from "../support/driven-desktop";
import { REA } from "../support/rea";
import { scratchFolder } from "../support/scratch";

/** Records a shell script, whose sleeps are the pace of a person's hands. `done` says when the application has read it all. */
async function record(desktop: DrivenDesktop, hands: string, done?: () => unknown, options = {}) {
  await using recorder = await startRecorder({ ...desktop, address: { display: desktop.env.DISPLAY } }, options);
  const at = 'at() { xdotool mousemove --window "$(xdotool getactivewindow)" "$@"; }';
  expect(await desktop.spawn(["bash", "-ec", `${at}\n${hands}`], { REA, REA_RECORDING: "1" }).exited).toBe(0);
  if (done) await until("the effect of the hands", done);
  return await recorder.stop();
}

const brief = (steps) =>
  steps.map(({ operation, input: { text, key, keys }, withheld }) =>
    withheld ? "(withheld)" : (text ?? (key || keys ? `<${key ?? keys.join("+")}>` : operation)),
  );

function logOf(steps) {
  const path = join(scratchFolder(), "log.jsonl");
  writeActionLog(path, steps);
  return path;
}

// Its title shows the path, so the file lies in a folder named as the home of a private desktop is.
describe("in an editor", () => {
  let desktop: DrivenDesktop;
  const saved = () => readFileSync(join(desktop.home, "home/a.txt"), "utf8");
  beforeAll(async () => {
    desktop = await startDrivenDesktop({ files: { "home/a.txt": "Birch" } });
    await desktop.launch(["mousepad", "home/a.txt"], { app: "mousepad", text: "Birch" });
  });
  afterAll(() => desktop?.stop());

  async function reset() {
    await desktop.tool("setxkbmap", "us", "-option", "");
    await desktop.tool(..."xdotool key Escape ctrl+a B i r c h ctrl+s".split(" "));
    await until("the reset", () => saved() === "Birch");
  }

  /** Replaces the text and saves it. The log must do the same on the US layout. */
  async function rewrite(before: string, hands: string, text: string) {
    await reset();
    await desktop.tool("bash", "-c", `xdotool key shift; ${before}`);
    const steps = await record(desktop, `xdotool key ctrl+a; ${hands}; xdotool key ctrl+s`, () => saved() === text);
    await reset();
    expect((await desktop.computer(["replay", logOf(steps)])).json.steps).toHaveLength(steps.length);
    expect(saved()).toBe(text);
    expect(steps.at(-1).written).toContain("home/a.txt");
    return brief(steps).slice(1, -1);
  }

  test("keys join into text, with its corrections and without its chords", async () => {
    const hands =
      "xdotool type 'Hello wrl'; xdotool key BackSpace BackSpace o r l d sleep 1 key Return x shift+Left Caps_Lock 29 Caps_Lock";
    expect(await rewrite("", hands, "Hello world\nY")).toEqual(["Hello world", "<Return>", "x", "<shift+Left>", "Y"]);
  });

  test("a BackSpace stays where it is last, or removes what was there before", async () => {
    const hands = "xdotool key End BackSpace a b BackSpace";
    expect(await rewrite("", hands, "Birca")).toEqual(["<End>", "<BackSpace>", "ab", "<BackSpace>"]);
  });

  test("a German layout, with AltGr, dead keys and the Compose key", async () => {
    // By their places on the keyboard: z, ö, ß, AltGr+q, AltGr+e, the acute and e, the circumflex and space, Compose o c.
    const hands = "xdotool key 29 47 20 108+24 108+26 21 26 49 65 135 32 54 50+48";
    expect(await rewrite("setxkbmap de -option compose:menu", hands, "zöß@€é^©Ä")).toEqual(["zöß@€é^©Ä"]);
  });

  test("keys that are remapped for one press", async () => {
    expect(await rewrite("", "xdotool type --delay 400 'ü漢é'", "ü漢é")).toEqual(["ü漢é"]);
  });

  test("what rea computer does through the tree is logged once, in its place", async () => {
    const hands = `xdotool type a; $REA computer type-text --app mousepad --text 'é漢'; $REA computer press-key --app mousepad --key b`;
    expect(await rewrite("", hands, "aé漢b")).toEqual(["a", "é漢", "<b>"]);
  });

  test("menus, a submenu that opens under the pointer, a dialog, and a window that a script resizes", async () => {
    await reset();
    await desktop.must("click", { app: "mousepad", target: { kind: "element", role: "menu", name: "Edit" } });
    const placeOf = async (name: string) => {
      const { snapshot } = await desktop.must("getAppState", { app: "mousepad", includeElements: true });
      return snapshot.elements.find((element) => element.name.trim() === name).bounds;
    };
    const [edit, convert] = [await placeOf("Edit"), await placeOf("Convert")];
    await desktop.must("pressKey", { app: "mousepad", key: "Escape" });
    const hands = `
      xdotool key ctrl+a
      at ${edit.x + 9} ${edit.y + 9} sleep 1 click 1 sleep 1
      at ${convert.x + 20} ${convert.y + 9} sleep 1.5
      at ${convert.x + convert.width + 30} ${convert.y + 14} sleep 1 click 1 sleep 1
      wmctrl -r :ACTIVE: -e 0,-1,-1,700,500
      xdotool sleep 0.5 key ctrl+shift+s search --sync --onlyvisible --name '^Save As' windowactivate --sync
      xdotool sleep 1 key ctrl+a type b.txt
      xdotool sleep 0.5 key Return`;
    const copy = Bun.file(join(desktop.home, "home/b.txt"));
    const steps = await record(desktop, hands, () => Bun.file(copy.name).size > 0);
    expect(steps).toMatchObject([
      { operation: "hotkey", window: { number: 1, dialog: false } },
      { operation: "click", hit: { role: "menu", name: "Edit" } },
      { operation: "hover", popup: "under" },
      { operation: "click", popup: "under", hit: { role: "menu item", name: "To Lowercase" } },
      { operation: "arrangeWindow", input: { width: 700, height: 500 } },
      { input: { keys: ["ctrl", "shift", "s"] }, window: { number: 1, width: 700 } },
      { input: { keys: ["ctrl", "a"] }, window: { number: 2, title: "Save As", dialog: true } },
      { input: { text: "b.txt" } },
      { input: { key: "Return" }, written: expect.arrayContaining(["home/b.txt"]) },
    ]);

    await using fresh = await startDrivenDesktop({ files: { "home/a.txt": "Birch" } });
    await fresh.launch(["mousepad", "home/a.txt"], { app: "mousepad", text: "Birch" });
    // Without the step that opens the dialog, its text must go nowhere.
    const astray = await fresh.computer(["replay", logOf([steps[0], steps[7]])]);
    expect([astray.exitCode, astray.json.error]).toMatchObject([4, { code: "replay_astray", details: { line: 2 } }]);
    const renamed = await fresh.computer(["replay", logOf([{ ...steps[1], hit: { role: "menu", name: "Layers" } }])]);
    expect([renamed.exitCode, renamed.json.error.code]).toEqual([2, "replay_astray"]);
    expect(
      (await fresh.computer(["replay", logOf(steps)], { env: { REA_DESKTOP_HOME: fresh.home } })).json.steps,
    ).toHaveLength(9);
    expect(readFileSync(join(fresh.home, "home/b.txt"), "utf8")).toBe("birch");
  });
});

test("clicks have their counts, buttons and modifiers, and a drag or a turn of the wheel is one step", async () => {
  const start = async () => {
    const desktop = await startDrivenDesktop();
    await desktop.launch(FORM_COMMANDS.gtk3, { app: "form", name: "Add" });
    return desktop;
  };
  await using desktop = await start();
  const { snapshot } = await desktop.must("getAppState", { app: "form", includeElements: true });
  const middleOf = (role: string, name: string) => {
    const { x, y, width, height } = snapshot.elements.find((each) => each.role === role && each.name === name).bounds;
    return `${x + (width >> 1)} ${y + (height >> 1)}`;
  };
  const hands = `
    at ${middleOf("push button", "Add")} sleep 1 click 1 sleep 0.6
    at ${middleOf("slider", "Volume")} mousedown 1 sleep 0.1 mousemove_relative 40 0 sleep 0.1 mousemove_relative 40 30 sleep 0.1 mouseup 1
    at 200 400 click --repeat 4 5 sleep 0.3
    at ${middleOf("label", "Pad")} click 3 sleep 0.6 keydown shift click --repeat 2 --delay 60 1 keyup shift`;
  const steps = await record(desktop, hands, async () => (await formState(desktop)).press === "shift+1x2");
  expect(steps).toMatchObject([
    { operation: "click", hit: { role: "push button", name: "Add" } },
    { operation: "drag", input: { via: [{}] } },
    { operation: "scroll", input: { target: { x: 200, y: 400 }, direction: "down", notches: 4 } },
    { operation: "click", input: { button: "right" } },
    { operation: "click", input: { clickCount: 2, modifiers: ["shift"] } },
  ]);

  await using fresh = await start();
  // The form's title tells its state at every moment. A button that lies elsewhere is found by its name.
  const moved = steps.with(0, { ...steps[0], input: { app: "form", target: { kind: "coordinate", x: 400, y: 400 } } });
  const { json } = await fresh.computer([
    "replay",
    logOf(moved.map((step, at) => (at < 2 ? step : { ...step, window: undefined }))),
  ]);
  expect(json.steps?.length ?? json).toBe(5);
  expect(await formState(fresh)).toEqual(await formState(desktop));
});

test.each(Object.keys(FORM_COMMANDS))(
  "a password stays out of the steps in %s, however fast it is typed",
  async (toolkit) => {
    await using desktop = await startDrivenDesktop();
    const app = toolkit === "chromium" ? "chromium" : "form";
    await desktop.launch(FORM_COMMANDS[toolkit], { app, name: "Add" });
    await desktop.must("click", { app, target: { kind: "element", role: "textbox", name: "Name" } });
    const heard: unknown[] = [];
    const options = { onPassword: () => heard.push("password"), onSteps: (steps) => heard.push(brief(steps)) };
    const hands = "xdotool type --delay 0 $'Ada\\thunter3\\b2\\t'";
    const typed = async () => (await formState(desktop)).secret === Buffer.from("hunter2").toString("hex");
    const steps = await record(desktop, hands, typed, options);
    expect(brief(steps)).toEqual(["Ada", "<Tab>", "(withheld)", "<Tab>"]);
    expect(heard.filter((each) => each === "password")).toHaveLength(1);
    expect(JSON.stringify([steps, heard])).not.toContain("hunter");

    // A field that has the focus from the start never announces it.
    await desktop.must("click", { app, target: { kind: "element", role: "textbox", name: "Key" } });
    expect(brief(await record(desktop, "xdotool type --delay 0 $'swordfish\\t'"))).toEqual(["(withheld)", "<Tab>"]);
  },
);

test("what a person types in a terminal is in doubt unless the prompt states it, unlike in a field", async () => {
  await using desktop = await startDrivenDesktop();
  const doubted = async (hands: string, byPerson = true) =>
    brief((await record(desktop, hands, undefined, { byPerson, prompt: "Run pwd." })).filter((s) => s.maybePassword));
  await desktop.launch(FORM_COMMANDS.gtk3, { app: "form", name: "Add" });
  await desktop.must("click", { app: "form", target: { kind: "element", role: "textbox", name: "Name" } });
  expect(await doubted("xdotool type Ada")).toEqual([]);
  await desktop.launch(["qterminal", "-e", "cat"], { app: "qterminal", name: "File" });
  expect(await doubted("xdotool type pwd; xdotool key Return; xdotool type swordfish")).toEqual(["swordfish"]);
  expect(await doubted("xdotool type swordfish", false)).toEqual([]);
});

test("what is typed into Calc's cells is no password, although each cell's editor is gone at once", async () => {
  await using desktop = await startDrivenDesktop({ recipe: "libreoffice-calc" });
  await desktop.launch(["localc", "--nologo"], { app: "libreoffice", name: "B2" });
  const steps = await record(desktop, "xdotool type --delay 0 $'Hinges\\t12\\t3\\t'", undefined, { byPerson: true });
  expect(steps.filter(({ maybePassword }) => maybePassword)).toEqual([]);
  expect(brief(steps)).toEqual(["Hinges", "<Tab>", "12", "<Tab>", "3", "<Tab>"]);
});

/** Holds back what the applications announce, as a busy machine does, so that a field is gone before rea hears of it. */
const unheard = (hands: string) => `
  ask() { dbus-send --print-reply=literal "$@" | awk '{ print $NF }'; }
  bus=$(ask --dest=org.a11y.Bus /org/a11y/bus org.a11y.Bus.GetAddress)
  pid=$(ask --bus="$bus" --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetConnectionUnixProcessID string:org.freedesktop.DBus)
  sees() { until xdotool getactivewindow getwindowname | grep -q "$1"; do sleep 0.05; done; }
  trap 'kill -CONT $pid' EXIT
  kill -STOP $pid
  ${hands}`;

test("a dialog that is gone before rea hears of it hides earlier text only if it had a field", async () => {
  await using desktop = await startDrivenDesktop({ recipe: "libreoffice-calc" });
  await desktop.launch(["localc", "--nologo"], { app: "libreoffice", name: "B2" });
  const leave = "xdotool key Escape; sees Untitled";
  const visitDialog = `xdotool key ctrl+plus; sees Insert; ${leave}`;
  // No cell shows a formula as it was typed.
  expect(brief(await record(desktop, unheard(`xdotool type $'=6+7\\n'; ${visitDialog}`)))).toContain("=6+7");

  // The second dialog shows that the first one is gone altogether.
  const naming = (name: string) =>
    unheard(`xdotool key ctrl+s; sees Save; xdotool type ${name}; ${leave}; ${visitDialog}`);
  expect(brief(await record(desktop, naming("Spring")))).toContain("(withheld)");
  const prompt = "Save it as Summer.";
  expect(brief(await record(desktop, naming("Summer"), undefined, { prompt }))).toContain("Summer");
});

test("the steps survive the loss of the display", async () => {
  await using desktop = await startDrivenDesktop();
  await desktop.launch(FORM_COMMANDS.gtk3, { app: "form", name: "Add" });
  let reported = [];
  const lost = async () =>
    reported.length === 2 && !desktop.server.kill("SIGTERM") && (await desktop.server.exited) !== undefined;
  const steps = await record(desktop, "xdotool type Ada; xdotool key F2", lost, {
    onSteps: (steps) => (reported = steps),
  });
  expect(brief(steps)).toEqual(["Ada", "<F2>"]);
});
