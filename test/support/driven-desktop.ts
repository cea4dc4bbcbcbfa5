import { cpSync } from "node:fs";
import { join } from "node:path";
import { desktopAccessOf } from "../../src/driver/desktop-access";
import { Driver } from "../../src/driver/driver";
import { startTestDesktop, until } from "./desktop";
import { CHROMIUM, FIXTURES, rea } from "./rea";
import { scratchFolder } from "./scratch";

export const element = (role?: string, name?: string, more = {}) => ({ kind: "element", role, name, ...more });
export const point = (x: number, y: number) => ({ kind: "coordinate", x, y });

/** A test desktop with a connected driver, on which applications show their accessibility trees. */
export async function startDrivenDesktop(
  options: {
    files?: Record<string, string>;
    recipe?: string;
    windowManager?: boolean;
    accessibility?: boolean;
    screen?: string;
  } = {},
) {
  const home = scratchFolder(options.files);
  if (options.recipe) cpSync(join(FIXTURES, "recipes", options.recipe, "home"), home, { recursive: true });
  const desktop = await startTestDesktop({ home, windowManager: options.windowManager, screen: options.screen });
  Object.assign(desktop.env, { QT_LINUX_ACCESSIBILITY_ALWAYS_ON: "1", ACCESSIBILITY_ENABLED: "1" });
  if (options.accessibility === false)
    Object.assign(desktop.env, { DBUS_SESSION_BUS_ADDRESS: "disabled:", NO_AT_BRIDGE: "1" });
  const driver = new Driver(desktopAccessOf(desktop.env));
  // This starts the accessibility bus, which Qt looks for only once.
  await driver.perform("capabilities", {});

  /** The result of an operation that must work. */
  const must = async (operation, input = {}) => {
    const { result, error } = await driver.perform(operation, input);
    if (error) throw new Error(`${operation} ${JSON.stringify(input).slice(0, 300)}: ${error.code}: ${error.message}`);
    return result;
  };
  const stop = async () => {
    driver.close();
    await desktop.stop();
  };
  return {
    ...desktop,
    driver,
    must,
    stop,
    [Symbol.asyncDispose]: stop,
    /** Starts an application and waits for `ready`, which is the input of waitFor. */
    async launch(command: string[], ready: object, env = {}) {
      const child = desktop.spawn(command, env);
      await must("waitFor", { ...ready, timeoutMs: 90_000, captureScreenshot: false });
      return child;
    },
    computer: (words: string[], more: { stdin?: string | Uint8Array; env?: object } = {}) =>
      rea(["computer", ...words], { ...more, env: { ...desktop.env, ...more.env }, cwd: home }),
    /** Runs an outside tool against this desktop and gives what it printed. */
    async tool(...command: string[]) {
      return Bun.spawn(command, { env: desktop.env, cwd: home, stderr: "ignore" }).stdout.text();
    },
  };
}

export type DrivenDesktop = Awaited<ReturnType<typeof startDrivenDesktop>>;

export function chromiumCommand(page: string) {
  return [
    CHROMIUM,
    ...["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"],
    ...["--force-renderer-accessibility", "--password-store=basic", "--disable-gpu"],
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    `file://${page}`,
  ];
}

const FORMS = join(FIXTURES, "forms");
export const FORM_COMMANDS = {
  gtk3: ["/usr/bin/python3", join(FORMS, "gtk.py"), "3"],
  gtk4: ["/usr/bin/python3", join(FORMS, "gtk.py"), "4"],
  qt: ["/usr/bin/python3", join(FORMS, "qt.py")],
  chromium: chromiumCommand(join(FORMS, "web.html")),
};

/** What a form of fixtures/forms says about itself in its title, read without the driver. */
export async function formState(desktop: DrivenDesktop) {
  const listing = await desktop.tool("wmctrl", "-l");
  return JSON.parse(decodeURIComponent(/Form (%7B\S+)/.exec(listing)?.[1] ?? "{}"));
}

/** Puts text, or a file of the given type, on the clipboard through xclip. */
export async function copyToClipboard(desktop: DrivenDesktop, content: string, type = "UTF8_STRING") {
  const file = join(scratchFolder({ content }), "content");
  desktop.spawn(["xclip", "-quiet", "-selection", "clipboard", "-target", type, file]);
  await until("xclip", async () => (await readClipboard(desktop, type)) === content);
}

export function readClipboard(desktop: DrivenDesktop, type = "UTF8_STRING") {
  return desktop.tool("timeout", "10", "xclip", "-out", "-selection", "clipboard", "-target", type);
}
