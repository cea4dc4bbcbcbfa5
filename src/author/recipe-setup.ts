import { existsSync, realpathSync } from "node:fs";
import { parseScreenSize } from "../core/screen-size";
import { copyHome } from "../desktop/home-files";
import { SYSTEM_PATH } from "../desktop/requirements";
import { SANDBOX_HOME } from "../desktop/sandbox";
import type { Setup } from "../episode/setup";
import { isWithin } from "../host/file-tree";
import { basename, isAbsolute, join } from "../host/path";
import { type DesktopEntry, findDesktopEntry } from "../inventory/program/desktop-entry";
import { findProgram } from "../inventory/program/program-lookup";
import type { Recipe } from "./recipe";

/** An application and the home that it starts with. */
export type RecipeStart = Pick<
  Recipe,
  "name" | "desktop_entry" | "executable" | "arguments" | "packages" | "window_class" | "screen" | "home"
>;

/** Documents become absolute. Any other word, such as an option or its value, stays as it is written. */
export function argumentsIn(start: RecipeStart, homeSpelling: string): string[] {
  const isDocument = (word: string): boolean =>
    word !== "" && !isAbsolute(word) && !!start.home && existsSync(join(start.home, word.split("/")[0] ?? ""));
  return start.arguments.map((word) => (isDocument(word) ? join(homeSpelling, word) : word));
}

/** All of a setup but its launch. */
export function recipeSetup(start: RecipeStart, hidden: readonly string[]): Omit<Setup, "launch"> {
  const program = start.desktop_entry ?? start.executable ?? "";
  const stem = basename(program, ".desktop");
  return {
    title: stem,
    names: [...start.packages, stem.slice(stem.lastIndexOf(".") + 1)],
    windowClass: start.window_class,
    documents: start.arguments.map((word) => basename(word)),
    screen: parseScreenSize(start.screen),
    programFiles: [program],
    hidden,
    layHome: (home) => start.home && copyHome(realpathSync(start.home), home),
  };
}

/** A whole setup, which starts the application as a capture would, but without one. */
export function uncapturedSetup(start: RecipeStart, hidden: readonly string[]): Setup {
  const entry = requireApplication(start);
  const launch = (homeSpelling: string) => ({
    command: [...(entry?.command ?? [start.executable ?? ""]), ...argumentsIn(start, homeSpelling)],
    cwd: entry?.workingDirectory,
  });
  return { ...recipeSetup(start, hidden), ...(entry && { title: entry.name }), launch };
}

/** Refuses an application that the private desktop would not find, before anything is written. Gives its entry, if it has one. */
export function requireApplication(
  start: Pick<RecipeStart, "desktop_entry" | "executable" | "home">,
): DesktopEntry | undefined {
  const { desktop_entry, executable = "", home } = start;
  const env = { PATH: SYSTEM_PATH, HOME: home ?? SANDBOX_HOME };
  if (isWithin(desktop_entry ?? executable, SANDBOX_HOME)) return undefined;
  if (desktop_entry) return findDesktopEntry(desktop_entry, env, env.HOME, env.HOME);
  findProgram([executable], env, env.HOME);
  return undefined;
}
