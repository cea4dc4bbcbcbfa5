import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { SETTLE_BOUND_MS } from "../../src/driver/screen/pace";
import { until } from "../support/desktop";
import { type DrivenDesktop, FORM_COMMANDS, formState, startDrivenDesktop } from "../support/driven-desktop";
import { plainBundle, startServing } from "../support/private-desktop";
import { FIXTURES, REA, rea } from "../support/rea";
import { scratchFolder } from "../support/scratch";
import { measurePicture, startProvider, withAct } from "../support/screen";

const osworld = { dialect: "osworld" };
const key = (text: string) => ({ action: "key", text });
const type = (text: string) => ({ action: "type", text });

describe("on a user's own desktop", () => {
  let desktop: DrivenDesktop;
  let provider: Awaited<ReturnType<typeof startProvider>>;

  beforeAll(async () => {
    desktop = await startDrivenDesktop({ files: { "note.txt": "" } });
    provider = await startProvider(desktop.env);
  });
  afterAll(async () => {
    await provider[Symbol.asyncDispose]();
    await desktop.stop();
  });

  async function open(command: string[], title: string) {
    const child = desktop.spawn(command);
    const activeTitle = () => desktop.tool("xdotool", "getactivewindow", "getwindowname");
    await until(title, async () => (await activeTitle()).includes(title));
    const close = async () => {
      process.kill(-child.pid, "SIGKILL");
      await until("the window's end", async () => !(await desktop.tool("wmctrl", "-l")).includes(title));
    };
    return { child, [Symbol.asyncDispose]: close };
  }

  /** xev over most of the screen. `heard` gives what it got since it was last asked, such as `+1@100,100 -1@100,100`. */
  async function openXev() {
    const file = join(scratchFolder(), "events");
    const command = `exec stdbuf -oL xev -geometry 1200x700+0+0 -event keyboard -event button >${file}`;
    const window = await open(["sh", "-c", command], "Event Tester");
    let read = 0;
    const heard = async () => {
      // xev cannot say when it has caught up, so a key that no case uses marks the end.
      await desktop.tool("xdotool", "key", "Pause");
      const text = await until(
        "xev",
        () => /^.*?KeyRelease[^\n]*\n[^\n]*\n[^\n]*Pause/s.exec(readFileSync(file, "utf8").slice(read))?.[0],
      );
      read += text.length;
      const events = text.matchAll(/(Press|Release) event.*?root:\((\d+,\d+)\).*?(?:button (\d+)|keysym \w+, (\w+))/gs);
      return [...events]
        .filter((event) => event[4] !== "Pause")
        .map(([, kind, point, button, name]) => `${kind === "Press" ? "+" : "-"}${name ?? `${button}@${point}`}`)
        .join(" ");
    };
    return { ...window, heard };
  }

  test("every action reaches a window as a hand's would", async () => {
    await using xev = await openXev();
    const clicks = (button: number, point: string, count = 1) =>
      Array(count).fill(`+${button}@${point} -${button}@${point}`).join(" ");
    const wheel = (scroll_direction: string) => ({ action: "scroll", scroll_direction, scroll_amount: 2 });
    const cases: [object[], string][] = [
      [[{ action: "left_click", coordinate: [100, 100] }], clicks(1, "100,100")],
      [[{ action: "right_click", coordinate: [150, 100] }], clicks(3, "150,100")],
      [[{ action: "middle_click", coordinate: [200, 100] }], clicks(2, "200,100")],
      [[{ action: "double_click", coordinate: [250, 100] }], clicks(1, "250,100", 2)],
      [[{ action: "triple_click", coordinate: [300, 100] }], clicks(1, "300,100", 3)],
      [[{ action: "back_click", coordinate: [350, 100] }], clicks(8, "350,100")],
      [
        [
          { action: "mouse_move", coordinate: [400, 200] },
          { action: "left_click", text: "shift" },
        ],
        `+Shift_L ${clicks(1, "400,200")} -Shift_L`,
      ],
      [
        ["up", "down", "left", "right"].map(wheel),
        [4, 5, 6, 7].map((button) => clicks(button, "400,200", 2)).join(" "),
      ],
      [
        [{ action: "left_click_drag", start_coordinate: [50, 60], path: [[300, 60]], coordinate: [500, 400] }],
        "+1@50,60 -1@500,400",
      ],
      [[{ action: "left_mouse_down" }], "+1@500,400"],
      [[{ action: "mouse_move", coordinate: [600, 450] }, { action: "left_mouse_up" }], "-1@600,450"],
      [[{ ...key("CTRL + Page Down"), repeat: 2 }], "+Control_L +Next -Next -Control_L ".repeat(2).trim()],
      [["key_down", "key_up"].map((action) => ({ action, text: "ß" })), "+ssharp -ssharp"],
      [[{ action: "hold_key", text: "shift", duration: 0.1 }], "+Shift_L -Shift_L"],
      [[{ action: "key_down", text: "shift" }, type("A"), key("shift+b")], "+Shift_L +A -A +B -B"],
      [[key("c"), { action: "key_up", text: "shift" }, type("d\r\n")], "+C -C -Shift_L +d -d +Return -Return"],
      [[{ action: "screenshot" }, { action: "cursor_position" }, { action: "wait", duration: 0 }], ""],
    ];
    for (const [actions, events] of cases) {
      await provider.act(actions, { screenshot: false });
      expect(await xev.heard(), JSON.stringify(actions)).toBe(events);
    }
    expect(await provider.act([], { screenshot: false })).toEqual({ cursor: [600, 450], settled: true });

    const bad = await provider.request("act", { actions: [key("x"), { action: "left_click", coordinate: [1280, 5] }] });
    expect(bad).toMatchObject({ dispatched: false, error: { details: { index: 1, field: "actions.1.coordinate" } } });
    expect(await xev.heard()).toBe("");
  });

  test.each(["its input ends", "it is signalled"])("what a provider holds is let go when %s", async (how) => {
    await using xev = await openXev();
    await using other = await startProvider(desktop.env);
    await other.act(["pyautogui.mouseDown(90, 90); pyautogui.keyDown('shift')"], osworld);
    if (how === "its input ends") other.child.stdin.end();
    else other.child.kill();
    await other.child.exited;
    expect(await xev.heard()).toBe("+1@90,90 +Shift_L -1@90,90 -Shift_L");
  });

  test("any text is typed, also more kinds of characters than there are spare keys", async () => {
    await using _editor = await open(["mousepad", "note.txt"], "note.txt");
    const ideographs = String.fromCodePoint(...Array.from({ length: 90 }, (_, at) => 0x4e00 + at * 7));
    const text = `"Žluť" <a&b> ~\`^ ÉéßẞİıΩω Привет\tשלום 👩‍👧 e\u0301 €\n${ideographs}\n`;
    await provider.act([key("Caps_Lock"), type(text), key("Caps_Lock"), key("ctrl+s")]);
    expect(readFileSync(join(desktop.home, "note.txt"), "utf8")).toBe(text);
  });

  test.each(["qt", "chromium"])("%s takes characters from outside the layout", async (toolkit) => {
    await using _form = await open(FORM_COMMANDS[toolkit], "Form");
    const name = "Zoë Ωμέγα 日本 🙂";
    const [{ id: app }] = (await desktop.must("listApps")).apps;
    await desktop.must("waitFor", { app, role: "push button", name: "Add", timeoutMs: 60_000 });
    await desktop.must("click", {
      app,
      target: { kind: "element", role: toolkit === "qt" ? "text" : "entry", name: "Name" },
    });
    await provider.act([type(name)]);
    await until("the name", async () => (await formState(desktop)).name === name);
  });

  test("two clicks are a double click in one batch, and never in two", async () => {
    await using _form = await open(FORM_COMMANDS.gtk3, "Form");
    const { elements } = (await desktop.must("getAppState", { app: "form", includeElements: true })).snapshot;
    const pad = elements.find(({ name }) => name === "Pad").bounds;
    const { bounds } = (await desktop.must("listWindows", { app: "form" })).windows[0];
    const click = { action: "left_click", coordinate: [bounds.x + pad.x + 20, bounds.y + pad.y + 5] };
    await provider.act([click], { screenshot: false });
    await provider.act([click], { screenshot: false });
    expect((await formState(desktop)).press).toBe("1x1");
    await provider.act([click, click]);
    expect((await formState(desktop)).press).toBe("1x2");
    await provider.act([{ action: "double_click" }, { action: "left_mouse_down" }, { action: "left_mouse_up" }]);
    expect((await formState(desktop)).press).toBe("1x1");
  });

  test("a log withholds a password, replays once it is given, and refuses another screen", async () => {
    const log = join(scratchFolder(), "solve.jsonl");
    {
      await using _form = await open(FORM_COMMANDS.gtk3, "Form");
      await using logging = await startProvider(desktop.env, ["--log", log]);
      await logging.act(["pyautogui.write('Ada\\thunter2\\t'); pyautogui.press('f3')"], osworld);
    }
    const text = readFileSync(log, "utf8");
    expect(text).toContain("Ada");
    expect(text).not.toContain("hunter2");

    await using _form = await open(FORM_COMMANDS.gtk3, "Form");
    expect((await desktop.computer(["replay", log])).json.error.message).toContain("password field");
    // The form shows its fields in its title, so another password would lead the replay astray.
    const env = { REA_PASSWORD: "hunter2" };
    const elsewhere = join(scratchFolder({ "a.jsonl": text.replaceAll("1280x800", "1920x1080") }), "a.jsonl");
    expect((await desktop.computer(["replay", elsewhere], { env })).json.error.remediation).toContain("1920x1080");
    expect((await desktop.computer(["replay", log], { env })).json.error).toBeUndefined();
    const secret = Buffer.from("hunter2").toString("hex");
    expect(await formState(desktop)).toMatchObject({ name: "Ada", secret, key: "F3" });
  });

  test("a password manager is black, and takes no keys, clicks or drops", async () => {
    await using xev = await openXev();
    await using _vault = await open([...FORM_COMMANDS.gtk3, "keepassxc"], "Form");
    await desktop.tool("wmctrl", "-r", "Form", "-e", "0,600,100,-1,-1");
    const inside = [800, 180];
    const refused = [
      type("x"),
      key("a"),
      { action: "key_down", text: "a" },
      { action: "left_click", coordinate: inside },
      { action: "scroll", coordinate: inside, scroll_direction: "down", scroll_amount: 1 },
      { action: "left_click_drag", start_coordinate: [50, 700], coordinate: inside },
    ];
    const before = await until("the form's move", async () => {
      const { screenshot } = await provider.act([]);
      return (await measurePicture(screenshot, "%[fx:maxima]", "480x500+620+130")) === "0" && formState(desktop);
    });
    for (const action of refused) {
      expect((await provider.request("act", { actions: [action] })).error?.code, action.action).toBe("app_blocked");
    }
    const zoomed = await provider.act([{ action: "zoom", region: [620, 130, 1100, 430] }]);
    expect(await measurePicture(zoomed.screenshot, "%[fx:maxima]")).toBe("0");
    expect(await formState(desktop)).toEqual(before);

    await provider.act([{ action: "left_click", coordinate: [50, 700] }, type("y")]);
    expect(await xev.heard()).toBe("+1@50,700 -1@50,700 +y -y");
  });

  test("it waits for a busy application, and neither for a caret, an animation nor a frozen one", async () => {
    await using window = await open(["/usr/bin/python3", join(FIXTURES, "forms/restless.py")], "Restless");
    const { x, y } = (await desktop.must("listWindows", { app: "restless" })).windows[0].bounds;
    await until("a still screen", async () => (await provider.act([type("a")])).settled);
    const { screenshot } = await provider.act([key("F2")]);
    expect(await measurePicture(screenshot, "%[hex:p{0,0}]", `1x1+${x + 10}+${y + 250}`)).toBe("FF0000");

    const timed = async (action: object) => {
      const began = performance.now();
      return { ...(await provider.act([action])), ms: performance.now() - began };
    };
    await until("an animation that costs less than the bound", async () => {
      const { settled, ms } = await timed(key("F1"));
      return !settled && ms < SETTLE_BOUND_MS;
    });
    window.child.kill("SIGSTOP");
    expect(await timed(type("b\nc\nd\n"))).toMatchObject({ settled: false, screenshot: { width: 1280 } });
  });
});

test("a policy plays on a screen of another size, and a reset lets go of its keys", async () => {
  await using serving = withAct(await startServing(plainBundle(), ["--screen", "1920x1080"]));
  const { screenshot } = await serving.act([{ action: "key_down", text: "shift" }, { action: "left_mouse_down" }]);
  expect(await measurePicture(screenshot, "%wx%h")).toBe("1920x1080");
  await serving.ask("reset");

  const minimize = ["pyautogui.click(1237, 297)"];
  const brightness = async (actions: string[]) =>
    measurePicture((await serving.act(actions, osworld)).screenshot, "%[fx:p{960,540}.intensity]");
  expect(await brightness(minimize)).toBe("0");
  expect(await brightness(["pyautogui.hotkey('alt', 'tab')"])).toBe("1");
  const besideADialog = [
    { type: "keypress", keys: ["CTRL", "I"] },
    { type: "click", x: 660, y: 700 },
    { type: "keypress", keys: ["ESC"] },
  ];
  await serving.act(besideADialog, { dialect: "openai" });
  const qwen = [
    { action: "left_click", coordinate: [500, 600] },
    { action: "type", text: "Maple" },
    { action: "key", keys: ["ctrl", "s"] },
    { action: "terminate", status: "success" },
    { action: "type", text: "never typed" },
  ];
  expect(await serving.act(qwen, { dialect: "qwen" })).toMatchObject({
    cursor: [960, 648],
    ending: { status: "done" },
  });
  expect((await serving.ask("grade")).verdict).toBe("pass");
});

test("a picture that does not compress keeps the screen's size, and an environment blocks nothing", async () => {
  const noise = "convert -size 1200x700 xc: +noise Random /tmp/noise.png";
  const bundle = plainBundle({ command: ["sh", "-c", `${noise}; exec display -title KeePass /tmp/noise.png`] });
  const manifest = await Bun.file(join(bundle, "rea.json")).json();
  manifest.plan.launch.window.class = "Display-im6.q16";
  await Bun.write(join(bundle, "rea.json"), JSON.stringify(manifest));
  await using serving = withAct(await startServing(bundle));
  const { screenshot } = await serving.act([{ action: "mouse_move", coordinate: [600, 400] }, key("shift")]);
  expect(screenshot.data.length).toBeGreaterThan(2_000_000);
  expect(await measurePicture(screenshot, "%wx%h")).toBe("1280x800");
});

test("with --tools screen an MCP agent has computer and finish, and is told the screen's size", async () => {
  const result = join(scratchFolder(), "result.json");
  const args = ["run", plainBundle(), "--mcp", "--tools", "screen", "--screen", "1024x768", "--result", result];
  const client = new Client({ name: "test", version: "1" });
  const env = { PATH: "/usr/bin:/bin", HOME: scratchFolder() };
  await client.connect(new StdioClientTransport({ command: REA, args, env, stderr: "ignore" }));
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["computer", "finish"]);
  expect(client.getInstructions()).toContain("1024x768");
  const computer = (input: Record<string, unknown>) => client.callTool({ name: "computer", arguments: input });

  const bad = await computer({ action: "left_click", coordinate: [1024, 0] });
  expect(bad).toMatchObject({ isError: true, structuredContent: { error: { code: "invalid_argument" } } });
  expect(bad.structuredContent.error.message).toStartWith("coordinate: (1024, 0) is not on the screen");
  for (const action of [key("ctrl+End"), type("Maple")]) await computer(action);
  const image = (await computer(key("ctrl+s"))).content.find(({ type }) => type === "image");
  expect(await measurePicture(image, "%wx%h")).toBe("1024x768");
  await client.close();
  expect(
    await until("the result", () =>
      Bun.file(result)
        .json()
        .catch(() => undefined),
    ),
  ).toMatchObject({ verdict: "pass" });
});

test("a recipe's screen reaches its bundle, with a log of pixels as the demonstration", async () => {
  const actions = [{ action: "left_click", coordinate: [512, 500] }, type("Maple"), key("ctrl+s")];
  const recipe = scratchFolder({
    "recipe.json": JSON.stringify({
      format_version: 2,
      desktop_entry: "org.xfce.mousepad",
      arguments: ["note.txt"],
      prompt: 'Add the line "Maple" to the end of note.txt, and save.',
      screen: "1024x768",
    }),
    "home/note.txt": "Birch\n",
    "solve.jsonl": actions
      .map((action) =>
        JSON.stringify({ format_version: 2, operation: "act", input: { actions: [action], screen: "1024x768" } }),
      )
      .join("\n"),
  });
  const output = join(scratchFolder(), "built");
  expect((await rea(["build", recipe, "--output", output, "--no-witness"])).exitCode).toBe(0);
  const bundle = join(output, "bundle");
  expect(await Bun.file(join(bundle, "rea.json")).json()).toMatchObject({ format_version: 2, screen: "1024x768" });
  const replay = ["--", "rea", "computer", "replay", join(recipe, "solve.jsonl")];
  expect((await rea(["run", bundle, ...replay])).json.verdict).toBe("pass");

  const forHarbor = [
    "--target",
    "harbor",
    "--task",
    join(output, "task.json"),
    "--solution",
    join(recipe, "solve.jsonl"),
  ];
  const refused = await rea(["export", join(output, "capture"), join(scratchFolder(), "harbor"), ...forHarbor]);
  expect(refused.json.error).toMatchObject({ code: "screen_mismatch" });
});
