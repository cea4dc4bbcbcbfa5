import { InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { DriverError } from "../../driver/errors";
import type { OperationName } from "../../driver/operations/table";
import { splitChord } from "../../driver/x11/keysyms";

/** Flags by their camel-case names. The operation's schema validates what is made of them. */
export type Flags = Record<string, unknown>;

export interface Verb {
  operation: OperationName;
  summary: string;
  example: string;
  options: Option<string, undefined, undefined, unknown>[];
  input(flags: Flags): object | Promise<object>;
}

const flag = (usage: string, help: string) => new Option(usage, help);

function numeric(usage: string, help: string) {
  return flag(usage, help).argParser((text): unknown => {
    if (text.trim() === "" || !Number.isFinite(Number(text))) throw new InvalidArgumentError("Expected a number.");
    return Number(text);
  });
}

function usage(message: string): DriverError {
  return new DriverError("invalid_argument", message, { remediation: "Add --help to see the verb's flags." });
}

const listOf = (value: unknown) =>
  typeof value === "string" ? value.split(/[+,]/).map((part) => part.trim()) : undefined;

const APP = flag("--app <app>", "pid:N, an id, or part of a name or window title");
const OUTPUT = flag("--screenshot-output <file>", "write the PNG to this new file, not into the answer");
const LOG = flag("--log <file>", "add the action to this log, for `rea computer replay`");
const WINDOW = [
  APP,
  flag("--window-id <id>", "a window by its id"),
  numeric("--window-index <n>", "or by its index"),
  flag("--window-title <text>", "or by part of its title"),
  flag("--no-screenshot", "take no screenshot"),
  OUTPUT,
];
const SUBJECT = [
  ...WINDOW,
  flag("--context <token>", "the context of the latest state; needed for an element index"),
  flag("--restore-window", "first show, raise and focus the window"),
];
const ACTION = [...SUBJECT, flag("--no-state", "answer without the fresh state, which is quicker"), LOG];
const STATES = flag("--states <list>", "states that it has, such as checked,focused");
const PROTECTED = flag("--protected", "keep the text out of the log");

function elementOptions(prefix = "") {
  return [
    numeric(`--${prefix}element-index <n>`, "an element by its number in the tree"),
    flag(`--${prefix}role <role>`, "or by its role"),
    flag(`--${prefix}name <name>`, "and/or by its whole name"),
    flag(`--${prefix}containing <text>`, "and/or by part of its name or value"),
    numeric(`--${prefix}nth <n>`, "which of several matches, from 0"),
    ...(prefix ? [] : [STATES]),
  ];
}

function pointOptions(prefix = "") {
  return [
    ...elementOptions(prefix),
    numeric(`--${prefix}x <x>`, "or a point, from the window's left edge"),
    numeric(`--${prefix}y <y>`, "and from its top edge"),
  ];
}

const SPACE = flag("--space <space>", "what a point counts from: window (default), screen or screenshot");

function targetOf(flags: Flags, prefix = ""): object | undefined {
  const read = (name: string) => flags[prefix ? prefix + name.charAt(0).toUpperCase() + name.slice(1) : name];
  const element = {
    elementIndex: read("elementIndex"),
    role: read("role"),
    name: read("name"),
    text: read("containing"),
    states: listOf(read("states")),
    nth: read("nth"),
  };
  const isElement = Object.values(element).some((value) => value !== undefined);
  const [x, y] = [read("x"), read("y")];
  if (x === undefined && y === undefined) return isElement ? { kind: "element", ...element } : undefined;
  if (isElement) throw usage("Give an element or a point, not both.");
  if (x === undefined || y === undefined) throw usage("A point needs both its x and its y.");
  return { kind: "coordinate", x, y, space: flags.space };
}

function requiredTarget(flags: Flags, prefix = ""): object {
  const target = targetOf(flags, prefix);
  const start = prefix ? `--${prefix}-` : "--";
  if (target) return target;
  throw usage(
    `No target is given. Use ${start}role and ${start}name, ${start}element-index, or where it is offered ${start}x and ${start}y.`,
  );
}

function windowOf({ app, windowId: id, windowIndex: index, windowTitle: title, screenshot, screenshotOutput }: Flags) {
  if (!screenshot && screenshotOutput !== undefined)
    throw usage("--no-screenshot and --screenshot-output contradict each other.");
  return {
    app,
    window: (id ?? index ?? title) === undefined ? undefined : { id, index, title },
    captureScreenshot: screenshot,
  };
}

function subjectOf(flags: Flags) {
  return {
    ...windowOf(flags),
    contextToken: flags.context,
    restoreWindow: flags.restoreWindow,
    ...(flags.state === false && { returnState: false }),
  };
}

function enteredOptions(name: string) {
  return [
    flag(`--${name} <${name}>`, `the ${name}`),
    flag(`--${name}-stdin`, "or read it, exactly as it is, from stdin"),
    PROTECTED,
  ];
}

async function entered(flags: Flags, name: string) {
  if ((flags[name] === undefined) === !flags[`${name}Stdin`]) throw usage(`Give one of --${name} and --${name}-stdin.`);
  const readStdin = async (): Promise<string> => {
    const bytes = await Bun.stdin.bytes();
    try {
      return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    } catch {
      throw new DriverError("invalid_argument", "The standard input is not UTF-8.", {
        remediation: "Convert it with iconv.",
      });
    }
  };
  return { [name]: flags[name] ?? (await readStdin()), protectedInput: flags.protected };
}

function keyOf({ key }: Flags): string {
  if (typeof key === "string") return key;
  throw usage("--key is missing.");
}

const textVerb = (operation: OperationName, summary: string): Verb => ({
  operation,
  summary,
  example: '--app mousepad --text "Grüße"',
  options: [...enteredOptions("text"), ...ACTION, ...elementOptions()],
  input: async (flags) => ({ ...subjectOf(flags), target: targetOf(flags), ...(await entered(flags, "text")) }),
});

export const VERBS: Readonly<Record<string, Verb>> = {
  capabilities: {
    operation: "capabilities",
    summary: "Say which operations work here",
    example: "",
    options: [],
    input: () => ({}),
  },
  permissions: {
    operation: "permissions",
    summary: "Say whether the tree and screenshots are available",
    example: "--id accessibility",
    options: [flag("--id <id>", "accessibility or screenshots")],
    input: ({ id }) => ({ id }),
  },
  "list-apps": { operation: "listApps", summary: "List the applications", example: "", options: [], input: () => ({}) },
  "list-windows": {
    operation: "listWindows",
    summary: "List an application's windows",
    example: "--app mousepad",
    options: [APP],
    input: ({ app }) => ({ app }),
  },
  "get-app-state": {
    operation: "getAppState",
    summary: "Read a window's elements and picture, and get a context",
    example: "--app mousepad --screenshot-output window.png",
    options: [
      ...SUBJECT,
      flag("--include-hidden", "also list what is not showing"),
      flag("--include-elements", "also give records with bounds"),
    ],
    input: (flags) => ({
      ...subjectOf(flags),
      includeHidden: flags.includeHidden,
      includeElements: flags.includeElements,
    }),
  },
  screenshot: {
    operation: "screenshot",
    summary: "Picture the whole screen, open menus included",
    example: "--screenshot-output screen.png",
    options: [OUTPUT],
    input: () => ({}),
  },
  "wait-for": {
    operation: "waitFor",
    summary: "Wait for a window, an element or a text",
    example: '--app mousepad --window-title "Save As"',
    options: [
      ...WINDOW,
      flag("--role <role>", "an element with this role"),
      flag("--name <name>", "an element with this whole name"),
      flag("--text <text>", "this text, in any name or value"),
      STATES,
      flag("--gone", "wait until it is no longer there"),
      numeric("--timeout-ms <ms>", "give up after this long (default: 10000)"),
      LOG,
    ],
    input: ({ role, name, text, states, gone, timeoutMs, ...flags }) => ({
      ...windowOf(flags),
      role,
      name,
      text,
      states: listOf(states),
      gone,
      timeoutMs,
    }),
  },
  click: {
    operation: "click",
    summary: "Click an element or a point",
    example: "--app mousepad --role menu --name File",
    options: [
      ...pointOptions(),
      SPACE,
      numeric("--click-count <n>", "1 to 3"),
      flag("--mouse-button <button>", "left, right or middle"),
      flag("--modifiers <keys>", "keys to hold, such as ctrl+shift"),
      ...ACTION,
    ],
    input: (flags) => ({
      ...subjectOf(flags),
      target: requiredTarget(flags),
      clickCount: flags.clickCount,
      button: flags.mouseButton,
      modifiers: listOf(flags.modifiers),
    }),
  },
  "perform-secondary-action": {
    operation: "performSecondaryAction",
    summary: "Run an action that an element lists",
    example: "--context TOKEN --element-index 12 --action toggle",
    options: [...elementOptions(), flag("--action <name>", "as the tree lists it"), ...ACTION],
    input: (flags) => ({ ...subjectOf(flags), target: requiredTarget(flags), action: flags.action }),
  },
  scroll: {
    operation: "scroll",
    summary: "Scroll by pages over an element, a point or the window's middle",
    example: "--app mousepad --direction down --pages 2",
    options: [
      ...pointOptions(),
      SPACE,
      flag("--direction <direction>", "up, down, left or right"),
      numeric("--pages <n>", "up to 100 (default: 1)"),
      ...ACTION,
    ],
    input: (flags) => ({
      ...subjectOf(flags),
      target: targetOf(flags) ?? { kind: "context-window" },
      direction: flags.direction,
      pages: flags.pages,
    }),
  },
  drag: {
    operation: "drag",
    summary: "Drag from one element or point to another",
    example: "--app mousepad --from-x 10 --from-y 40 --to-x 200 --to-y 40",
    options: [
      ...pointOptions("from-"),
      ...pointOptions("to-"),
      SPACE,
      numeric("--duration-ms <ms>", "50 to 30000 (default: 240)"),
      ...ACTION,
    ],
    input: (flags) => ({
      ...subjectOf(flags),
      from: requiredTarget(flags, "from"),
      to: requiredTarget(flags, "to"),
      durationMs: flags.durationMs,
    }),
  },
  "type-text": textVerb("typeText", "Type text, replacing the selection"),
  "paste-text": textVerb("pasteText", "Paste text, then restore the clipboard"),
  "press-key": {
    operation: "pressKey",
    summary: "Press one key",
    example: "--app mousepad --key Return",
    options: [flag("--key <key>", "a character, an X keysym or a W3C name"), ...ACTION, ...elementOptions()],
    input: (flags) => ({ ...subjectOf(flags), target: targetOf(flags), key: keyOf(flags) }),
  },
  hotkey: {
    operation: "hotkey",
    summary: "Press keys together",
    example: "--app mousepad --key ctrl+s",
    options: [flag("--key <chord>", "two to five keys joined by +"), ...ACTION, ...elementOptions()],
    input: (flags) => ({ ...subjectOf(flags), target: targetOf(flags), keys: splitChord(keyOf(flags)) }),
  },
  "set-value": {
    operation: "setValue",
    summary: "Set a field's text, a number or a check box",
    example: '--app mousepad --role text --value "New text"',
    options: [...elementOptions(), ...enteredOptions("value"), ...ACTION],
    input: async (flags) => ({
      ...subjectOf(flags),
      target: requiredTarget(flags),
      ...(await entered(flags, "value")),
    }),
  },
};
