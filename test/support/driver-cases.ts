import { Database } from "bun:sqlite";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { OPERATIONS } from "../../src/driver/operations/table";
import { until } from "./desktop";
import {
  copyToClipboard,
  type DrivenDesktop,
  element,
  FORM_COMMANDS,
  formState,
  point,
  readClipboard,
  startDrivenDesktop,
} from "./driven-desktop";
import { CHROMIUM } from "./rea";

// The tests run each case once and the reliability benchmark a hundred times, so a case must be repeatable in one
// running application. Each is judged by what the application saved or reports, never by the driver's answer.

const mixed = (round: number) => `Grüße ${round} É ñ Привет 漢字 مرحبا 😀 <&>`;
const german = (round: number) => `${round} Zyklus: größer, Übermaß @€{[|]}~\\ "yz" 100%?`;

/** The driver said `verified`, and the application disagrees. */
export class FalseVerified extends Error {}

/** One run of one case. */
export class Trial {
  constructor(
    readonly desktop: DrivenDesktop,
    readonly app: string,
    readonly round: number,
  ) {}

  /** The outcomes since the last judgement. */
  #outcomes: { state: string }[] = [];

  async do(operation: string, input = {}) {
    const subject = "contextToken" in input ? {} : { app: this.app };
    // Most rounds leave the fresh state out: they are quicker, and give the application less time between actions.
    const state = OPERATIONS[operation].mutation ? { returnState: this.round % 10 === 0 } : {};
    const result = await this.desktop.must(operation, { ...subject, ...state, captureScreenshot: false, ...input });
    if (result.outcome) this.#outcomes.push(result.outcome);
    return result;
  }

  /** As `do`, where the driver must also prove the effect. */
  async prove(operation: string, input: object) {
    const result = await this.do(operation, input);
    if (result.outcome.state === "verified") return result;
    throw new Error(
      `${operation} gave ${JSON.stringify(result.outcome)}; ${JSON.stringify(await formState(this.desktop))}`,
    );
  }

  keys(chord: string) {
    return chord.includes("+") ? this.do("hotkey", { keys: chord.split("+") }) : this.do("pressKey", { key: chord });
  }

  /** Waits for `read` to give `expected`, or something that `expected` accepts. */
  async judge(read: () => unknown, expected: unknown) {
    const claimed = this.#outcomes.splice(0).some(({ state }) => state === "verified");
    let found: unknown;
    const agrees = async () => {
      found = await (async () => read())().catch(String);
      return typeof expected === "function" ? expected(found) : Bun.deepEquals(found, expected);
    };
    await until("the effect", agrees, 10_000).catch(() => {
      throw new (claimed ? FalseVerified : Error)(`expected ${expected}, found ${JSON.stringify(found)}`);
    });
  }

  formSays(field: string, expected: unknown) {
    return this.judge(async () => (await formState(this.desktop))[field], expected);
  }

  savedSheet() {
    return Buffer.from(
      unzipSync(readFileSync(join(this.desktop.home, "Documents/stock.ods")))["content.xml"],
    ).toString();
  }

  fileHolds(name: string, expected: string) {
    return this.judge(() => readFileSync(join(this.desktop.home, name), "utf8"), expected);
  }
}

export interface Suite {
  app: string;
  start(): Promise<DrivenDesktop>;
  cases: Record<string, (trial: Trial) => Promise<unknown>>;
}

const NAME = element("textbox", "Name");
const VOLUME = element("slider", "Volume");
const AGREE = element("check box", "Agree");

const FORM_CASES: Suite["cases"] = {
  async "typeText replaces the selection with mixed scripts"(t) {
    await t.do("hotkey", { target: NAME, keys: ["ctrl", "a"] });
    await t.prove("typeText", { text: mixed(t.round) });
    await t.formSays("name", mixed(t.round));
  },
  async "pasteText gives the clipboard back"(t) {
    await copyToClipboard(t.desktop, `mine ${t.round} é`);
    await t.do("hotkey", { target: NAME, keys: ["Control", "KeyA"] });
    await t.prove("pasteText", { text: `pasted ${mixed(t.round)}` });
    await t.formSays("name", `pasted ${mixed(t.round)}`);
    await t.judge(() => readClipboard(t.desktop), `mine ${t.round} é`);
  },
  async "setValue sets a text"(t) {
    await t.prove("setValue", { target: NAME, value: `set ${mixed(t.round)}` });
    await t.formSays("name", `set ${mixed(t.round)}`);
  },
  async "click toggles by name and presses by index"(t) {
    const { agree, count } = await formState(t.desktop);
    const { freshState } = await t.prove("click", { target: AGREE, returnState: true });
    await t.formSays("agree", !agree);
    const elementIndex = Number(/(\d+) push button Add\b/.exec(freshState.snapshot.treeText)?.[1]);
    await t.do("click", { contextToken: freshState.context.token, target: { kind: "element", elementIndex } });
    await t.formSays("count", count + 1);
  },
  async "click with a count, a button and a modifier"(t) {
    const [how, press] =
      t.round % 2 ? [{ button: "right" }, "3x1"] : [{ clickCount: 2, modifiers: ["shift"] }, "shift+1x2"];
    await t.do("click", { target: element(undefined, "Pad"), ...how });
    await t.formSays("press", press);
  },
  async "performSecondaryAction runs a named action"(t) {
    const { count } = await formState(t.desktop);
    await t.do("performSecondaryAction", {
      target: element("button", "Add"),
      action: t.app.startsWith("gtk") ? "click" : "press",
    });
    await t.formSays("count", count + 1);
  },
  async "setValue and drag move a slider"(t) {
    await t.prove("setValue", { target: VOLUME, value: "50" });
    await t.formSays("volume", 50);
    const { snapshot } = await t.do("getAppState", { includeElements: true });
    const { x, y, width, height } = snapshot.elements.find(({ role }) => role === "slider").bounds;
    const share = t.round % 2 ? 0.25 : 0.75;
    await t.do("drag", { from: VOLUME, to: point(x + width * share, y + height / 2), durationMs: 50 });
    await t.formSays("volume", (volume) => Math.abs(volume - share * 100) < 5);
  },
  async "scroll moves a page"(t) {
    const { pages } = await formState(t.desktop);
    const down = pages < 2;
    await t.prove("scroll", { target: point(200, 480), direction: down ? "down" : "up" });
    await t.formSays("pages", (now) => Math.abs((down ? now - pages : pages - now) - 0.9) <= 0.15);
  },
  async "pressKey and hotkey"(t) {
    const key = `F${2 + (t.round % 8)}`;
    await t.keys(key);
    await t.formSays("key", key);
    await t.keys("ctrl+F2");
    await t.formSays("key", "ctrl+F2");
  },
};

function formSuite(toolkit: keyof typeof FORM_COMMANDS): Suite {
  const app = { gtk3: "gtk3-form", gtk4: "gtk4-form", qt: "form", chromium: CHROMIUM }[toolkit];
  const start = async () => {
    const desktop = await startDrivenDesktop();
    const command = [...FORM_COMMANDS[toolkit], ...(toolkit.startsWith("gtk") ? [app] : [])];
    await desktop.launch(command, { app, role: "slider" }, { GSK_RENDERER: "cairo" });
    return desktop;
  };
  return { app, start, cases: FORM_CASES };
}

async function startEditor(program: string, layout?: string) {
  const desktop = await startDrivenDesktop({ files: { "note.txt": "first words\n" } });
  if (layout) await desktop.tool("setxkbmap", layout);
  await desktop.launch([program, "note.txt"], { app: program, text: "first words" }, { GSK_RENDERER: "cairo" });
  return desktop;
}

async function retype(t: Trial, text: string, saved = text) {
  await t.keys("ctrl+a");
  await t.prove("typeText", { text });
  await t.keys("ctrl+s");
  await t.fileHolds("note.txt", saved);
}

export const SUITES: Record<string, Suite> = {
  "GTK 3 form": formSuite("gtk3"),
  "GTK 4 form": formSuite("gtk4"),
  "Qt form": formSuite("qt"),
  Chromium: formSuite("chromium"),
  "Mousepad, German layout": {
    app: "mousepad",
    start: () => startEditor("mousepad", "de"),
    cases: {
      "types keys of all three levels and saves": (t) => retype(t, `${german(t.round)}\n\tzweite Zeile`),
      async "types mixed scripts and saves from the menu"(t) {
        await t.keys("ctrl+a");
        await t.prove("typeText", { text: mixed(t.round) });
        await t.do("click", { target: element("menu", "File") });
        await t.do("click", { target: element("menu item", "Save") });
        await t.fileHolds("note.txt", mixed(t.round));
      },
    },
  },
  "GNOME Text Editor": {
    app: "gnome-text-editor",
    start: () => startEditor("gnome-text-editor"),
    cases: { "types mixed scripts and saves": (t) => retype(t, mixed(t.round), `${mixed(t.round)}\n`) },
  },
  "DB Browser for SQLite": {
    app: "sqlitebrowser",
    async start() {
      const desktop = await startDrivenDesktop({ recipe: "sqlitebrowser" });
      await desktop.launch(["sqlitebrowser", "Documents/library.db"], { app: "sqlitebrowser", name: "books" });
      await desktop.must("click", { app: "sqlitebrowser", target: element("tab", "Browse Data") });
      await desktop.must("waitFor", { app: "sqlitebrowser", name: "Tomas Reed" });
      return desktop;
    },
    cases: {
      async "edits a cell and writes the database"(t) {
        await t.do("click", { target: element("table cell", undefined, { nth: 2 }), clickCount: 2 });
        await t.keys("ctrl+a");
        await t.prove("typeText", { text: mixed(t.round) });
        await t.do("click", { target: element("push button", "Apply") });
        await t.do("click", { target: element("push button", "Write Changes") });
        await t.judge(() => {
          using database = new Database(join(t.desktop.home, "Documents/library.db"), { readonly: true });
          return database.query("select author from books order by id").get().author;
        }, mixed(t.round));
      },
    },
  },
  "LibreOffice Calc": {
    app: "libreoffice",
    async start() {
      const desktop = await startDrivenDesktop({ recipe: "libreoffice-calc" });
      await desktop.launch(["localc", "--nologo", "Documents/stock.ods"], { app: "libreoffice", name: "B2" });
      return desktop;
    },
    cases: {
      async "types mixed scripts into a cell and saves"(t) {
        const text = `Größe ${t.round} Ёж 漢字.`;
        await t.do("typeText", { target: element("table cell", `F${2 + (t.round % 2)}`), text: `${text}\n` });
        await t.keys("ctrl+s");

        await t.judge(() => t.savedSheet().split("<table:table-row")[2 + (t.round % 2)].includes(`>${text}<`), true);
      },
    },
  },
};
