import { InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { DriverError } from "../../driver/errors";

/** Flags by their camel-case names. The operation's schema validates what is made of them. */
export type Flags = Record<string, unknown>;

export const flag = (usage: string, help: string) => new Option(usage, help);

export function numeric(usage: string, help: string) {
  return flag(usage, help).argParser((text): unknown => {
    if (text.trim() === "" || !Number.isFinite(Number(text))) throw new InvalidArgumentError("Expected a number.");
    return Number(text);
  });
}

function usage(message: string): DriverError {
  return new DriverError("invalid_argument", message, { remediation: "Add --help to see the verb's flags." });
}

export const listOf = (value: unknown) =>
  typeof value === "string" ? value.split(/[+,]/).map((part) => part.trim()) : undefined;

export const APP = flag("--app <app>", "pid:N, an id, or part of a name or window title");
export const OUTPUT = flag("--screenshot-output <file>", "write the PNG to this new file, not into the answer");
export const LOG = flag("--log <file>", "add the action to this log, for `rea computer replay`");
export const WINDOW = [
  APP,
  flag("--window-id <id>", "a window by its id"),
  numeric("--window-index <n>", "or by its index"),
  flag("--window-title <text>", "or by part of its title"),
  flag("--no-screenshot", "take no screenshot"),
  OUTPUT,
];
export const SUBJECT = [
  ...WINDOW,
  flag("--context <token>", "the context of the latest state; needed for an element index"),
  flag("--restore-window", "first show, raise and focus the window"),
];
export const ACTION = [...SUBJECT, flag("--no-state", "answer without the fresh state, which is quicker"), LOG];
export const STATES = flag("--states <list>", "states that it has, such as checked,focused");
const PROTECTED = flag("--protected", "keep the text out of the log");

export function elementOptions(prefix = "") {
  return [
    numeric(`--${prefix}element-index <n>`, "an element by its number in the tree"),
    flag(`--${prefix}role <role>`, "or by its role"),
    flag(`--${prefix}name <name>`, "and/or by its whole name"),
    flag(`--${prefix}containing <text>`, "and/or by part of its name or value"),
    numeric(`--${prefix}nth <n>`, "which of several matches, from 0"),
    ...(prefix ? [] : [STATES]),
  ];
}

export function pointOptions(prefix = "") {
  return [
    ...elementOptions(prefix),
    numeric(`--${prefix}x <x>`, "or a point, from the window's left edge"),
    numeric(`--${prefix}y <y>`, "and from its top edge"),
  ];
}

export const SPACE = flag("--space <space>", "what a point counts from: window (default), screen or screenshot");

export function targetOf(flags: Flags, prefix = ""): object | undefined {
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

export function requiredTarget(flags: Flags, prefix = ""): object {
  const target = targetOf(flags, prefix);
  const start = prefix ? `--${prefix}-` : "--";
  if (target) return target;
  throw usage(
    `No target is given. Use ${start}role and ${start}name, ${start}element-index, or where it is offered ${start}x and ${start}y.`,
  );
}

export function windowOf({
  app,
  windowId: id,
  windowIndex: index,
  windowTitle: title,
  screenshot,
  screenshotOutput,
}: Flags) {
  if (!screenshot && screenshotOutput !== undefined)
    throw usage("--no-screenshot and --screenshot-output contradict each other.");
  return {
    app,
    window: (id ?? index ?? title) === undefined ? undefined : { id, index, title },
    captureScreenshot: screenshot,
  };
}

export function subjectOf(flags: Flags) {
  return {
    ...windowOf(flags),
    contextToken: flags.context,
    restoreWindow: flags.restoreWindow,
    ...(flags.state === false && { returnState: false }),
  };
}

export function enteredOptions(name: string) {
  return [
    flag(`--${name} <${name}>`, `the ${name}`),
    flag(`--${name}-stdin`, "or read it, exactly as it is, from stdin"),
    PROTECTED,
  ];
}

export async function entered(flags: Flags, name: string) {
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

export function keyOf({ key }: Flags): string {
  if (typeof key === "string") return key;
  throw usage("--key is missing.");
}
