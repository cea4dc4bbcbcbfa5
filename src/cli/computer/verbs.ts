import type { Option } from "@commander-js/extra-typings";
import type { OperationName } from "../../driver/operations/table";
import { splitChord } from "../../driver/x11/keysyms";
import {
  ACTION,
  APP,
  elementOptions,
  entered,
  enteredOptions,
  type Flags,
  flag,
  keyOf,
  LOG,
  listOf,
  numeric,
  OUTPUT,
  pointOptions,
  requiredTarget,
  SPACE,
  STATES,
  SUBJECT,
  subjectOf,
  targetOf,
  WINDOW,
  windowOf,
} from "./flags";

export interface Verb {
  operation: OperationName;
  summary: string;
  example: string;
  options: Option<string, undefined, undefined, unknown>[];
  input(flags: Flags): object | Promise<object>;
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
      numeric("--notches <n>", "how far the wheel turns, in place of --pages"),
      flag("--modifiers <keys>", "keys to hold, such as ctrl"),
      ...ACTION,
    ],
    input: (flags) => ({
      ...subjectOf(flags),
      target: targetOf(flags) ?? { kind: "context-window" },
      direction: flags.direction,
      pages: flags.pages,
      notches: flags.notches,
      modifiers: listOf(flags.modifiers),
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
      flag("--button <button>", "left, right or middle"),
      flag("--modifiers <keys>", "keys to hold, such as ctrl+shift"),
      ...ACTION,
    ],
    input: (flags) => ({
      ...subjectOf(flags),
      from: requiredTarget(flags, "from"),
      to: requiredTarget(flags, "to"),
      durationMs: flags.durationMs,
      button: flags.button,
      modifiers: listOf(flags.modifiers),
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
  finish: {
    operation: "finish",
    summary: "End the episode that this script is playing",
    example: "--status infeasible",
    options: [
      flag("--answer <text>", "the answer, where the task asks a question"),
      flag("--status <status>", "done (default), or infeasible when the task cannot be done"),
      LOG,
    ],
    input: ({ status, answer }) => ({ status, answer }),
  },
};
