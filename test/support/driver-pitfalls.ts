import { join } from "node:path";
import { desktopAccessOf } from "../../src/driver/desktop-access";
import { XConnection } from "../../src/driver/x11/connection";
import { required } from "../../src/driver/x11/input";
import { CORE_KEYBOARD } from "../../src/driver/x11/keymap";
import { listPopups } from "../../src/driver/x11/windows";
import { until } from "./desktop";
import {
  chromiumCommand,
  type DrivenDesktop,
  element,
  FORM_COMMANDS,
  formState,
  point,
  startDrivenDesktop,
} from "./driven-desktop";
import { FalseVerified, type Suite, type Trial } from "./driver-cases";
import { CHROMIUM, FIXTURES } from "./rea";

// Cases in which a driver easily does the wrong thing and says that it did the right one. They follow the rules of driver-cases.ts.

type Toolkit = keyof typeof FORM_COMMANDS;
const APPS = { gtk3: "gtk3-form", gtk4: "gtk4-form", qt: "form", chromium: CHROMIUM };
const NAME = element("textbox", "Name");
const named = (name: string) => element(undefined, name);
const two = (number: number) => String(number).padStart(2, "0");

const only = (cases: Suite["cases"], pattern: RegExp) =>
  Object.fromEntries(Object.entries(cases).filter(([title]) => pattern.test(title)));

/** The error of an action that must be refused with nothing sent. */
async function refused(t: Trial, operation: string, input: object, code: string) {
  const { error, dispatched, result } = await t.desktop.driver.perform(operation as never, { app: t.app, ...input });
  if (error?.code === code && !dispatched) return;
  const Wrong = result?.outcome?.state === "verified" ? FalseVerified : Error;
  throw new Wrong(`${operation} should be ${code}, and gave ${JSON.stringify(error ?? result.outcome)}`);
}

const ROUNDING_CASES: Suite["cases"] = {
  async "setValue verifies a spin button by what it shows"(t) {
    const target = element("spin button", "Weight");
    await t.prove("setValue", { target, value: `${t.round % 90}.5` });
    await t.formSays("weight", (t.round % 90) + 0.5);
    const { outcome } = await t.do("setValue", { target, value: `${t.round % 90}.99` });
    if (outcome.state === "verified") throw new FalseVerified("it shows one decimal");
  },
};

const SCALED_CASES: Suite["cases"] = {
  async "presses controls by name"(t) {
    const { agree, count } = await formState(t.desktop);
    await t.prove("click", { target: element("check box", "Agree") });
    await t.formSays("agree", !agree);
    await t.do("click", { target: element("button", "Add") });
    await t.formSays("count", count + 1);
  },
  async "answers a dialog"(t) {
    await t.do("pressKey", { target: NAME, key: "F2" });
    await t.formSays("key", "F2");
    await t.do("click", { target: element("button", "Ask") });
    const yes = { role: "button", name: t.app === CHROMIUM ? "OK" : "Yes" };
    await t.do("waitFor", yes);
    // Chromium ignores a click on a dialog that has only just appeared.
    if (t.app === CHROMIUM) await Bun.sleep(600);
    // With a modifier it must be the pointer, and no named action can stand in.
    await t.do("click", { target: { kind: "element", ...yes }, modifiers: ["shift"] });
    await t.formSays("key", "answered");
    await t.do("waitFor", { ...yes, gone: true });
  },
};

function formSuite(toolkit: Toolkit, cases: Suite["cases"], scale = 1): Suite {
  const app = APPS[toolkit];
  const start = async () => {
    const desktop = await startDrivenDesktop({ screen: scale > 1 ? "1920x1400" : undefined });
    const flags = { chromium: [`--force-device-scale-factor=${scale}`, "--test-type"], qt: [] }[toolkit] ?? [
      app,
      ...(toolkit === "gtk3" ? ["--weight"] : []),
    ];
    // On X11 GTK scales by whole numbers, and a desktop makes up the rest with the size of the font.
    const gtk = {
      GDK_SCALE: `${Math.ceil(scale)}`,
      GDK_DPI_SCALE: `${scale / Math.ceil(scale)}`,
      GSK_RENDERER: "cairo",
    };
    const env = { chromium: {}, qt: { QT_SCALE_FACTOR: `${scale}` } }[toolkit] ?? gtk;
    await desktop.launch([...FORM_COMMANDS[toolkit], ...flags], { app, role: "slider" }, env);
    return desktop;
  };
  return { app, start, cases };
}

async function sets(t: Trial, values: Record<string, string>) {
  for (const [name, value] of Object.entries(values)) {
    await t.prove("setValue", { target: named(name), value });
    await t.formSays("field", `${name}=${value}`);
  }
}

/** Scrolls one page, down and up in turn, and holds the distance against the list's height and against what was reported. */
async function scrollsOnePage(t: Trial, name: string, height: number) {
  const before = (await formState(t.desktop))[name];
  const sign = before > 0 ? -1 : 1;
  const { evidence } = (await t.prove("scroll", { target: named(name), direction: sign > 0 ? "down" : "up" })).outcome;
  await t.formSays(name, (now) => Math.abs((now - before) * sign - evidence.pixels) <= 1);
  await t.formSays("page", 0);
  if (Math.abs(evidence.pixels - height) > evidence.pixelsPerNotch) throw new FalseVerified(JSON.stringify(evidence));
}

async function placeOf(t: Trial, name: string) {
  const { elements, window } = (await t.do("getAppState", { includeElements: true })).snapshot;
  const { x, y, width, height } = elements.find((each) => each.name === name).bounds;
  return { x: Math.round(x + width / 2), y: Math.round(y + height / 2), origin: window.bounds };
}

const FIELD_CASES: Suite["cases"] = {
  "setValue sets numbers, with and without limits": (t) =>
    sets(t, {
      Price: t.round % 2 ? `${20240309 + 2 * t.round}` : `${19 + t.round}.99`,
      Count: `-${7 + t.round}`,
      Least: `${5 + t.round}.1`,
    }),
  "setValue empties a number": (t) => sets(t, { Count: `${t.round}` }).then(() => sets(t, { Count: "" })),
  "setValue sets sliders exactly": (t) => sets(t, { Share: `${t.round % 99}.99`, Large: `${80240309 + 3 * t.round}` }),
  "setValue sets dates and times": (t) =>
    sets(t, {
      Born: `${1990 + t.round}-${two(1 + (t.round % 12))}-${two(1 + ((t.round * 5) % 28))}`,
      Alarm: `${two((t.round * 5) % 24)}:${two((t.round * 7) % 60)}`,
    }),
  "setValue sets and empties a month, a week and a moment": async (t) => {
    const [name, value] = [
      ["Meeting", `2024-02-29T${two((t.round + 12) % 24)}:${two(t.round % 60)}`],
      ["Billing", `${2000 + t.round}-${two(1 + ((t.round * 5) % 12))}`],
      ["Sprint", `2020-W${two(1 + (t.round % 53))}`],
    ][t.round % 3];
    await sets(t, { [name]: value });
    await sets(t, { [name]: "" });
  },
  "setValue chooses an option and a colour": (t) =>
    sets(t, { Wood: ["Maple", "Maple, red", "Oak"][t.round % 3], Tint: `#33${(17 + t.round).toString(16)}cc` }),
  "setValue sets texts": (t) =>
    sets(t, { Mail: `a${t.round}@b.example`, Notes: `one\ntwo ${t.round}`, Rich: `é ${t.round}` }),
  "setValue sets lines in an editor, and a last line that is empty": (t) =>
    sets(t, { Letter: `Dear ${t.round}\nyours`, Notes: `line ${t.round}\n` }),
  async "setValue sets numbers that a page spells in its own way"(t) {
    await sets(t, { Opacity: `0.${1 + (t.round % 9)}` });
    await t.prove("setValue", { target: named("Grouped"), value: `${12_100 + t.round}` });
    await t.formSays("field", `Grouped=12,${100 + t.round}`);
  },
  async "setValue leaves one choice in a list of several, and no check box mixed"(t) {
    await sets(t, { Toppings: ["Olives", "Basil", "Onion"][t.round % 3] });
    await t.do("click", { target: named("Some") });
    await t.formSays("field", "All=mixed");
    await sets(t, { All: `${t.round % 4 > 1}` });
  },
  async "setValue verifies a colour only once the page has kept it"(t) {
    const rest = `${(17 + t.round).toString(16)}cc`;
    const { outcome } = await t.do("setValue", { target: named("Brand"), value: `#ff${rest}` });
    await t.formSays("field", `Brand=#00${rest}`);
    if (outcome.state === "verified") throw new FalseVerified("the page takes no red");
  },
  async "setValue verifies nothing that a field does not take"(t) {
    await refused(t, "setValue", { target: named("Born"), value: "2023-02-29" }, "value_not_settable");
    await refused(t, "setValue", { target: named("Least"), value: "4" }, "value_not_settable");
    await refused(t, "setValue", { target: named("Fixed"), value: "5" }, "element_not_clickable");
    const [name, value] = t.round % 2 ? ["Short", `${t.round}abc`] : ["Share", `${t.round % 99}.123`];
    const { outcome } = await t.do("setValue", { target: named(name), value });
    if (outcome.state === "verified") throw new FalseVerified(`${name} cannot hold ${value}`);
  },
  "scroll moves an inner list by its own height": (t) =>
    scrollsOnePage(t, ["Entries", "Tall", "Low"][t.round % 3], [200, 300, 90][t.round % 3] * t.desktop.scale),
  "scroll moves a pane and not the list in its middle": (t) => scrollsOnePage(t, "Outer", 260 * t.desktop.scale),
  "scroll measures a list that recycles its rows": (t) => scrollsOnePage(t, "Recycled", 250 * t.desktop.scale),
  async "drag holds a handle until it lifts"(t) {
    const { drops } = await formState(t.desktop);
    await t.do("drag", { from: named("Handle"), to: named("Zone") });
    await t.formSays("drops", drops + 1);
  },
  async "click reaches a button that is half covered"(t) {
    const { pressed } = await formState(t.desktop);
    await t.do("click", { target: named("Half covered") });
    await t.formSays("pressed", (now) => now !== pressed && now?.startsWith("half"));
  },
  async "drag drops a card"(t) {
    const { drops } = await formState(t.desktop);
    await t.do("drag", { from: named("Card"), to: named("Zone"), ...(t.round % 2 && { durationMs: 50 }) });
    await t.formSays("drops", drops + 1);
  },
  async "act drops a card"(t) {
    const { drops } = await formState(t.desktop);
    const [from, to] = [await placeOf(t, "Card"), await placeOf(t, "Zone")].map(({ x, y, origin }) => [
      origin.x + x,
      origin.y + y,
    ]);
    await t.desktop.must("act", {
      actions: [{ action: "left_click_drag", start_coordinate: from, coordinate: to }],
      screenshot: false,
    });
    await t.formSays("drops", drops + 1);
  },
};

function fieldSuite(scale: number, cases: Suite["cases"]): Suite {
  const start = async () => {
    const desktop = await startDrivenDesktop({ screen: scale > 1 ? "1920x1400" : "1280x900" });
    const flags = [`--force-device-scale-factor=${scale}`, "--start-maximized", "--test-type"];
    await desktop.launch([...chromiumCommand(join(FIXTURES, "forms/fields.html")), ...flags], {
      app: CHROMIUM,
      name: "Zone",
    });
    return { ...desktop, scale };
  };
  return { app: CHROMIUM, start, cases };
}

const FIREFOX_FIELDS: Suite = {
  app: "firefox-esr",
  async start() {
    const desktop = await startDrivenDesktop({ screen: "1280x900" });
    const command = ["firefox-esr", "--kiosk", join(FIXTURES, "forms/fields.html")];
    await desktop.launch(command, { app: "firefox-esr", name: "Zone" }, { GNOME_ACCESSIBILITY: "1" });
    return desktop;
  },
  cases: {
    ...only(FIELD_CASES, /dates and times/),
    "setValue refuses a read-only number": (t) =>
      refused(t, "setValue", { target: named("Fixed"), value: "-5" }, "value_not_settable"),
    "setValue sets a text and chooses an option": (t) =>
      sets(t, { Mail: `a${t.round}@b.example`, Wood: ["Maple", "Maple, red", "Oak"][t.round % 3] }),
  },
};

/** Locks these modifiers and no others, as sticky keys do. */
async function lockModifiers({ env }: DrivenDesktop, mask: number) {
  using x = await XConnection.open(desktopAccessOf(env));
  (await required(x, "xkb")).LatchLockState(CORE_KEYBOARD, 0xff, mask, false, 0, 0, 0, false, 0);
  await x.sync();
}

/** Gives the mouse's first three buttons these meanings, as `xmodmap -e "pointer = 3 2 1"` does. */
async function mapButtons({ env }: DrivenDesktop, first: number[]) {
  using x = await XConnection.open(desktopAccessOf(env));
  const map = (await x.rawRequest(Buffer.of(117, 0, 1, 0))).subarray(24);
  map.set(first);
  await x.rawRequest(Buffer.concat([Buffer.of(116, map.filter(Boolean).length, 1 + map.length / 4, 0), map]));
}

const USER_CASES: Suite["cases"] = {
  async "sends nothing while the user holds a key, and types once it is let go"(t) {
    const key = ["shift", "ctrl", "alt", "super"][t.round % 4];
    await t.prove("setValue", { target: NAME, value: "" });
    await t.do("click", { target: NAME });
    await t.desktop.tool("xdotool", "keydown", key);
    const [operation, input] =
      t.round % 3 ? ["click", { target: element("button", "Add") }] : ["typeText", { text: "hello 123" }];
    await refused(t, operation, input, "input_held").finally(() => t.desktop.tool("xdotool", "keyup", key));
    await t.prove("typeText", { text: `hello ${t.round}` });
    await t.formSays("name", `hello ${t.round}`);
  },
  async "sends nothing while sticky keys lock a modifier"(t) {
    await t.prove("setValue", { target: NAME, value: `locked ${t.round}` });
    await t.do("click", { target: NAME });
    const [ctrl, alt, shift] = [4, 8, 1];
    const [mask, operation, input] = [
      [ctrl, "typeText", { text: "ax" }],
      [alt, "pressKey", { key: "space" }],
      [shift, "click", { target: element("button", "Add") }],
    ][t.round % 3];
    await lockModifiers(t.desktop, mask);
    await refused(t, operation, input, "input_held").finally(() => lockModifiers(t.desktop, 0));
    await t.formSays("name", `locked ${t.round}`);
  },
  async "clicks the button that is meant on a left-handed mouse"(t) {
    await mapButtons(t.desktop, [3, 2, 1]);
    try {
      await t.do("click", { target: named("Pad"), button: t.round % 2 ? "left" : "right" });
      await t.formSays("press", t.round % 2 ? "1x1" : "3x1");
    } finally {
      await mapButtons(t.desktop, [1, 2, 3]);
    }
  },
  async "puts no text behind an open menu"(t) {
    await t.prove("setValue", { target: NAME, value: `kept ${t.round}` });
    await t.do("click", { target: NAME, button: "right" });
    await until(
      "the menu",
      async () => (await listPopups(await t.desktop.driver.connections.requireDisplay("a test"))).length,
    );
    await refused(t, "typeText", { text: "漢字" }, "window_not_focused");
    await refused(t, "pasteText", { text: "pasted" }, "window_not_focused");
    await refused(t, "setValue", { target: NAME, value: "set" }, "window_not_focused");
    await t.keys("Escape");
    await t.formSays("name", `kept ${t.round}`);
  },
  async "takes a bare reference, and a point with a window's reference"(t) {
    const { count } = await formState(t.desktop);
    const { bindings, context, snapshot } = await t.do("getAppState", { includeElements: true });
    const { index, bounds } = snapshot.elements.find(({ name }) => name === "Add");
    const bound = { ...bindings, contextToken: context.token };
    const window = { ...bound, kind: "window", ref: bindings.window.id };
    const inWindow = { ...point(bounds.x + 9, bounds.y + 9), window };
    await refused(
      t,
      "click",
      { target: { ...inWindow, window: { ...window, snapshotId: "another" } } },
      "stale_target",
    );
    const target = t.round % 2 ? inWindow : { ...bound, kind: "element", ref: `element:${index}` };
    await t.desktop.must("click", { target, returnState: false });
    await t.formSays("count", count + 1);
  },
};

/** The first row and the first column are frozen. */
const FROZEN_SHEET = `
from openpyxl import Workbook
book = Workbook()
for row in [["Article", "Shelf"], ["Bolts", "North"]]: book.active.append(row)
book.active.freeze_panes = "B2"
book.save("frozen.xlsx")`;

const FROZEN_ROWS: Suite = {
  app: "libreoffice",
  async start() {
    const desktop = await startDrivenDesktop({ recipe: "libreoffice-calc" });
    await desktop.tool("/usr/bin/python3", "-c", FROZEN_SHEET);
    await desktop.launch(["localc", "--nologo", "frozen.xlsx"], { app: "libreoffice", name: "B2" });
    return desktop;
  },
  cases: {
    async "lists its frozen cells, and selects them by name"(t) {
      const name = ["B1", "A2", "A1"][t.round % 3];
      const { freshState } = await t.prove("click", { target: element("cell", name), returnState: true });
      const { treeText } = freshState.snapshot;
      // The box beside the formula bar names the current cell.
      await t.judge(() => new RegExp(`\\d text .*\\b${name}\\b`).test(treeText), true);
      await t.judge(() => ["A1, Value: Article", "B1, Value: Shelf"].every((cell) => treeText.includes(cell)), true);
    },
  },
};

const SCALES: [string, Toolkit, number[]][] = [
  ["GTK 3", "gtk3", [1.5, 2]],
  ["GTK 4", "gtk4", [2]],
  ["Qt", "qt", [1.25, 1.5, 2]],
  ["Chromium", "chromium", [1.25, 2]],
];

export const PITFALL_SUITES: Record<string, Suite> = {
  "A page's fields": fieldSuite(1, FIELD_CASES),
  "A page's fields at a scale of 1.5": fieldSuite(1.5, only(FIELD_CASES, /^(scroll moves an inner|click|drag drops)/)),
  "A page's fields in Firefox": FIREFOX_FIELDS,
  ...Object.fromEntries(
    SCALES.flatMap(([name, toolkit, scales]) =>
      scales.map((scale) => [`${name} at a scale of ${scale}`, formSuite(toolkit, SCALED_CASES, scale)]),
    ),
  ),
  "Calc with frozen rows": FROZEN_ROWS,
  "GTK 3 under a user's hands": formSuite("gtk3", { ...USER_CASES, ...ROUNDING_CASES }),
  "Qt under a user's hands": formSuite("qt", { ...only(USER_CASES, /open menu/), ...ROUNDING_CASES }),
};
