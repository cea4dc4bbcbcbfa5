import { InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { parseScreenSize, SCREEN_SIZE_RULE, type ScreenSize } from "../core/screen-size";
import { TOOL_SETS, type ToolSet } from "../core/tool-set";
import type { Conditions } from "../episode/setup";
import { type CommandHelp, newCommand, repeated } from "./new-command";

export function positiveNumber(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Expected a number above 0.");
}

export function wholeNumber(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected a whole number above 0.");
}

function screenSize(text: string): ScreenSize {
  const size = parseScreenSize(text);
  if (size) return size;
  throw new InvalidArgumentError(`Expected ${SCREEN_SIZE_RULE}.`);
}

export function screenOption(byDefault: string) {
  return new Option("--screen <WxH>", `the screen's size (default: ${byDefault})`).argParser(screenSize);
}

export function toolsOption(byDefault: ToolSet) {
  const text = `what the agent gets: the driver's tools, or only the screen's pixels and keys (default: ${byDefault})`;
  return new Option("--tools <set>", text).choices(TOOL_SETS);
}

/** A command that starts private desktops. */
export function newDesktopCommand(name: string, help: CommandHelp) {
  const option = <Usage extends string>(flags: Usage, text: string) =>
    new Option(flags, text).helpGroup("Private desktop:");
  return newCommand(name, help)
    .addOption(option("--show", "open it as a window on your display (needs Xephyr)"))
    .addOption(screenOption("the bundle's or recipe's, or 1280x800").helpGroup("Private desktop:"))
    .addOption(option("--opengl", "offer OpenGL even to a GTK program that does not link it"))
    .addOption(option("--no-isolation", "only a private display, bus and home, for where user namespaces are denied"))
    .addOption(
      option("--expose <path>", "let it read this path too (repeatable)")
        .argParser(repeated)
        .default([] as string[]),
    )
    .addOption(
      option("--ready-timeout <seconds>", "time for the main window to be ready (default: 90)").argParser(
        positiveNumber,
      ),
    )
    .addOption(
      option(
        "--settle <seconds>",
        "how long files must not change before they are graded (default: as the build measured, or else 1, and 6 for hidden files)",
      ).argParser(positiveNumber),
    );
}

/** One that also plays scripts on several of them. */
export function newScriptedCommand(name: string, help: CommandHelp) {
  return newDesktopCommand(name, help)
    .option("--script-timeout <seconds>", "time for each script (default: 600)", positiveNumber)
    .option(
      "--jobs <count>",
      "desktops at once (default: one for each processor, up to 8; one with --show)",
      wholeNumber,
    );
}

export function conditionsOf(options: {
  isolation: boolean;
  show?: boolean;
  screen?: ScreenSize;
  opengl?: boolean;
  expose: string[];
  readyTimeout?: number;
  settle?: number;
  scriptTimeout?: number;
}): Conditions {
  return {
    isolated: options.isolation,
    show: options.show,
    screen: options.screen,
    openGl: options.opengl,
    expose: options.expose,
    readyTimeoutSeconds: options.readyTimeout,
    settleSeconds: options.settle,
    scriptTimeoutSeconds: options.scriptTimeout,
  };
}
