import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { parseScreenSize } from "../../src/core/screen-size";
import { DriverError } from "../../src/driver/errors";
import { pointsOf } from "../../src/driver/screen/actions";
import { DIALECTS, readBatch } from "../../src/driver/screen/batch";
import { enlarged } from "../../src/driver/screen/picture";
import { FIXTURES, PYTHON, run } from "../support/rea";

const SURFACE = { width: 1280, height: 800, cursor: [640, 400] };
const SEED = 20260101;
const holds = (property) => fc.assert(property, { seed: SEED, numRuns: 1500 * Number(process.env.REA_FUZZ ?? 1) });
const read = (dialect, ...actions) => JSON.parse(JSON.stringify(readBatch({ dialect, actions }, SURFACE)));

const click = (action, ...coordinate) => ({ action, coordinate });
const key = (text, more = {}) => ({ action: "key", text, ...more });
const type = (text) => ({ action: "type", text });
const scroll = (scroll_direction, scroll_amount, more = {}) => ({
  action: "scroll",
  scroll_direction,
  scroll_amount,
  ...more,
});

// Each line is an instance of a model class of anthropic 2.25 or openai 3.76, as `model_dump` gives it: with the required
// fields alone, with all of them, and with every value of every field.
test("every action that the vendors' SDKs describe is understood", () => {
  const samples = readFileSync(join(FIXTURES, "screen/sdk-actions.jsonl"), "utf8").trim().split("\n").map(JSON.parse);
  for (const { dialect, action } of samples) expect(read(dialect, action), JSON.stringify(action)).not.toBeEmpty();
  const kinds = new Set(samples.map(({ action }) => action.action ?? `openai ${action.type}`));
  expect(kinds.size).toBe(17 + 9);
});

describe("what an action means", () => {
  const meanings = {
    openai: [
      [{ type: "click", button: "wheel", x: 1, y: 2, keys: null }, click("middle_click", 1, 2)],
      [
        { type: "move", x: 1, y: 2, keys: ["SHIFT"] },
        { ...click("mouse_move", 1, 2), text: "SHIFT" },
      ],
      [{ type: "keypress", keys: ["A"] }, key("a")],
      [{ type: "keypress", keys: ["CTRL", "+"] }, key("CTRL+plus")],
      [
        { type: "scroll", x: 1, y: 2, scroll_x: -10, scroll_y: 600 },
        scroll("left", 1, { coordinate: [1, 2] }),
        scroll("down", 5, { coordinate: [1, 2] }),
      ],
      [
        { type: "drag", path: [1, 3, 5].map((x) => ({ x, y: x + 1 })) },
        { action: "left_click_drag", start_coordinate: [1, 2], path: [[3, 4]], coordinate: [5, 6] },
      ],
    ],
    qwen: [
      [{ action: "left_click", coordinate: [0, 999] }, click("left_click", 0, 799)],
      [{ action: "left_click_drag", coordinate: [500, 1000] }, click("left_click_drag", 640, 799)],
      [{ action: "scroll", pixels: -5 }, scroll("down", 5)],
      [{ action: "scroll", pixels: 5000 }, scroll("up", 1000)],
      [
        { action: "terminate", status: "failure" },
        { action: "finish", status: "infeasible" },
      ],
      [
        { action: "answer", text: "42" },
        { action: "finish", status: "done", answer: "42" },
      ],
    ],
    osworld: [
      ["WAIT", { action: "wait", duration: 2 }],
      [" FAIL\n", { action: "finish", status: "infeasible" }],
      [{ action_type: "DONE" }, { action: "finish", status: "done" }],
      [{ action_type: "CLICK", parameters: { x: 1.4, y: 2, num_clicks: 2 } }, click("double_click", 1, 2)],
      [{ action_type: "SCROLL", dx: 2, dy: 3 }, scroll("right", 2), scroll("up", 3)],
      [{ action_type: "HOTKEY", keys: ["ctrlleft", "num5"] }, key("Control_L+KP_5")],
      [
        "import pyautogui, time\r\npyautogui.FAILSAFE = False\n# Save; then wait\npyautogui.hotkey('ctrl', 's'); time.sleep(.5)",
        key("ctrl+s"),
        { action: "wait", duration: 0.5 },
      ],
      ["pyautogui.click(\n  (10, 20),  # here\n  button='RIGHT',\n)", click("right_click", 10, 20)],
      ["pyautogui.click(x=0.25, y=0.5)", click("left_click", 320, 400)],
      ["pyautogui.click(1, 1)", click("left_click", 1, 1)],
      ["pyautogui.moveTo(None, 7, 0.5, pyautogui.easeInQuad)", click("mouse_move", 640, 7)],
      ["moveTo(10, 10); moveRel(5, -50)", click("mouse_move", 10, 10), click("mouse_move", 15, 0)],
      ["pyautogui.hotkey(*['alt', 'F4'], interval=0.1)", key("alt+F4")],
      ["pyautogui.press('down', presses=3)", key("down", { repeat: 3 })],
      ["pyautogui.typewrite(['a', 'enter'])", key("a"), key("enter")],
      [`pyautogui.write("""a"; import os # \\n""", interval=0.05)`, type('a"; import os # \n')],
      ["pyautogui.write(r'C:\\new')", type("C:\\new")],
    ],
  };
  for (const [dialect, rows] of Object.entries(meanings)) {
    test(dialect, () => {
      for (const [given, ...meant] of rows) expect(read(dialect, given), JSON.stringify(given)).toEqual(meant);
    });
  }
});

test.each([
  ["anthropic", { action: "left_clik" }, 'actions.1.action: there is no "left_clik". Did you mean left_click?'],
  ["anthropic", { action: "constructor" }, "actions.1.action: there is no"],
  ["anthropic", { action: "mouse_move" }, "actions.1.coordinate: must be [x, y]"],
  ["anthropic", { action: "left_click", coordinate: "[1, 2]" }, "actions.1.coordinate: must be [x, y]"],
  ["anthropic", { action: "left_click", x: 1 }, "actions.1.x: is not a field"],
  [
    "anthropic",
    {
      action: "left_click_drag",
      path: [
        [1, 1],
        [1, 800],
      ],
    },
    "actions.1.path.1: (1, 800) is not on",
  ],
  ["anthropic", key("ctrl+Entre"), 'actions.1.text: There is no key named "Entre". Did you mean "enter"?'],
  ["anthropic", key(""), "actions.1.text: There is no key"],
  ["anthropic", key("a", { repeat: 1001 }), "actions.1.repeat: is over 1000"],
  ["anthropic", type("a\0"), "actions.1.text: holds a control character"],
  ["anthropic", type("a".repeat(20_001)), "actions.1.text: is over 20000"],
  ["anthropic", { action: "wait", duration: 101 }, "actions.1.duration: is over 100"],
  ["anthropic", { action: "zoom", region: [5, 5, 5, 9] }, "actions.1.region: must have"],
  ["anthropic", "pyautogui.click()", "actions.1: must be an object"],
  ["openai", { type: "click", x: 1, y: 800 }, "actions.1.y: (1, 800) is not on"],
  ["openai", { type: "keypress", keys: ["CTRL", "Nope"] }, "actions.1.keys.1: There is no key"],
  ["qwen", { action: "left_click", coordinate: [1200, 5] }, "actions.1.coordinate.0: is not on the grid"],
  ["osworld", "pyautogui.click(5, 'a')", "actions.1.click.y: "],
  ["osworld", "os.system('true')", 'actions.1: there is no "os.system"'],
  ["osworld", "pyautogui.click(1, 2)\npyautogui.write(open('a').read())", "actions.1: line 2: expected a number"],
  ["osworld", "for i in range(3): pyautogui.click()", "actions.1: line 1: expected ( after for"],
  ["osworld", "time.sleep(100);".repeat(4), "actions.1: takes the batch over 300 seconds"],
  ["osworld", "click(clicks=1000);".repeat(2), "actions.1: takes the batch over 1000 actions"],
])("a bad action of %s is named with its field: %#", (dialect, action, message) => {
  const good = { anthropic: type("a"), openai: { type: "wait" }, qwen: type("a"), osworld: "press('a')" }[dialect];
  expect(() => read(dialect, good, action)).toThrow(message);
});

/** Either a refusal that names the action, or plain actions on the screen that read back as themselves. */
function expectSound(dialect, action) {
  let actions: ReturnType<typeof readBatch>;
  try {
    actions = read(dialect, action);
  } catch (error) {
    if (!(error instanceof DriverError)) throw error;
    expect(error.message).toStartWith("actions.0");
    expect(error.message.length).toBeLessThan(1000);
    return false;
  }
  for (const [, [x, y]] of actions.flatMap(pointsOf)) expect(x >= 0 && x < 1280 && y >= 0 && y < 800).toBe(true);
  expect(read("anthropic", ...actions)).toEqual(actions);
  return true;
}

test("any object is refused by name or means plain actions", () => {
  const number = fc.oneof(fc.integer({ min: -5, max: 1300 }), fc.double());
  const word = fc.oneof(fc.constantFrom("ctrl", "+", " ", "A", "left", "up", "__proto__", "U+10FFFF"), fc.string());
  const values = {
    ...Object.fromEntries(
      "x y dx dy pixels time duration scroll_y num_clicks".split(" ").map((name) => [name, number]),
    ),
    ...Object.fromEntries("text key button status".split(" ").map((name) => [name, word])),
    keys: fc.array(word, { maxLength: 3 }),
    coordinate: fc.tuple(number, number),
    parameters: fc.jsonValue(),
  };
  const field = fc.oneof(...Object.entries(values).map(([name, value]) => fc.tuple(fc.constant(name), value)));
  const names = {
    anthropic: ["action", "left_click key type wait mouse_move left_click_drag key_down"],
    openai: ["type", "click scroll keypress type move wait"],
    qwen: ["action", "left_click key scroll wait terminate"],
    osworld: ["action_type", "CLICK MOVE_TO DRAG_TO SCROLL PRESS HOTKEY KEY_UP MOUSE_DOWN"],
  };
  let understood = 0;
  holds(
    fc.property(fc.constantFrom(...DIALECTS), fc.nat(), fc.array(field, { maxLength: 2 }), (dialect, at, fields) => {
      const kinds = names[dialect][1].split(" ");
      if (expectSound(dialect, { [names[dialect][0]]: kinds[at % kinds.length], ...Object.fromEntries(fields) }))
        understood++;
    }),
  );
  expect(understood).toBeGreaterThan(100);
});

test("any source is refused by name or means plain actions", () => {
  const name = fc.constantFrom(..."click dragTo drag move scroll press hotkey write keyDown sleep eval".split(" "));
  const piece = fc.constantFrom(
    ..."1|0.5|-3|1e999|'a'|'+'|\"enter\"|None|True|[1, 2]|['a', 'b']|[]|x=4|button='right'|clicks=0|*'a'".split("|"),
    ..."'|\\|(|)|#|\n|;|'''|'\\U0011FFFF'|[[[[[[".split("|"),
  );
  let understood = 0;
  holds(
    fc.property(name, fc.array(piece, { maxLength: 3 }), (called, pieces) => {
      if (expectSound("osworld", `pyautogui.${called}(${pieces.join(", ")})`)) understood++;
    }),
  );
  expect(understood).toBeGreaterThan(100);
});

test("a string is read as Python wrote it", async () => {
  const typeable = fc.string({ unit: "binary" }).filter((text) => !/\p{Cc}/u.test(text));
  const unit = fc.oneof(typeable, fc.constantFrom("'", '"', "\\", "\n", "\t", "'''", "#", ");", "\\n", "\u00a0"));
  const texts = (await fc.sample(fc.array(unit), { seed: SEED, numRuns: 300 })).map((parts) => parts.join(""));
  const script = "import json, sys; print(json.dumps([[repr(t), ascii(t)] for t in json.load(sys.stdin.buffer)]))";
  const literals = JSON.parse((await run([PYTHON, "-c", script], { stdin: JSON.stringify(texts) })).stdout);
  for (const [at, text] of texts.entries()) {
    for (const literal of literals[at]) expect(read("osworld", `pyautogui.write(${literal})`)).toEqual([type(text)]);
  }
});

test("the longest sources are read, whatever fills them", () => {
  const fills = [" ", "\n", "#\n", "\\\n"].map((fill) => fill.repeat(90_000));
  for (const fill of fills) expect(expectSound("osworld", `${fill}press('a')`)).toBe(true);
  for (const fill of ["(", "a.", "1", "\\", "1,"])
    expect(expectSound("osworld", `click(${fill.repeat(90_000)})`)).toBe(false);
});

test("a zoom keeps the region's proportions, and leaves the rest black", () => {
  const data = Buffer.alloc(8 * 4 * 4, 9);
  for (const row of [1, 2]) data.fill(200, (row * 8 + 3) * 4, (row * 8 + 5) * 4);
  const zoomed = enlarged({ width: 8, height: 4, data }, { x: 3, y: 1, width: 2, height: 2 });
  const blues = [...zoomed.data].filter((_, at) => at % 4 === 0);
  expect(blues).toEqual(Array(4).fill([200, 200, 200, 200, 0, 0, 0, 0]).flat());
});

test("a screen's size is two sides within bounds", () => {
  expect(parseScreenSize("1920X1080")).toEqual({ width: 1920, height: 1080 });
  for (const text of ["1920", "1920x1080x24", "0x0", "100000x800", " 800x600"])
    expect(parseScreenSize(text)).toBeUndefined();
});
