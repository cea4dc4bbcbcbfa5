import { existsSync, realpathSync } from "node:fs";
import { parseScreenSize } from "../core/screen-size";
import { copyHome } from "../desktop/home-files";
import type { Member } from "../desktop/lineup";
import { SYSTEM_PATH } from "../desktop/requirements";
import { SANDBOX_HOME } from "../desktop/sandbox";
import type { Setup } from "../episode/setup";
import { isWithin } from "../host/file-tree";
import { basename, isAbsolute, join, relative } from "../host/path";
import { type DesktopEntry, findDesktopEntry } from "../inventory/program/desktop-entry";
import { findProgram } from "../inventory/program/program-lookup";
import { applicationsOf, type Recipe, type RecipeApplication } from "./recipe";

/** The applications, and the home that they start with. */
export type RecipeStart = Pick<
  Recipe,
  | "name"
  | "desktop_entry"
  | "executable"
  | "arguments"
  | "packages"
  | "window_class"
  | "screen"
  | "home"
  | "applications"
  | "services"
>;

/** Documents become absolute. Any other word, such as an option or its value, stays as it is written. */
export function argumentsIn(start: Pick<RecipeStart, "arguments" | "home">, homeSpelling: string): string[] {
  const isDocument = (word: string): boolean =>
    word !== "" && !isAbsolute(word) && !!start.home && existsSync(join(start.home, word.split("/")[0] ?? ""));
  return start.arguments.map((word) => (isDocument(word) ? join(homeSpelling, word) : word));
}

const programOf = ({ desktop_entry, executable }: RecipeApplication): string => desktop_entry ?? executable ?? "";
const stemOf = (application: RecipeApplication): string => basename(programOf(application), ".desktop");
const lastPartOf = (stem: string): string => stem.slice(stem.lastIndexOf(".") + 1);

/** One application as a capture would start it. Without a `window_class`, its window goes by one of its names. */
function memberOf(application: RecipeApplication, home: string | undefined, homeSpelling: string): Member {
  const entry = requireApplication({ ...application, home });
  const command = [
    ...(entry?.command ?? [programOf(application)]),
    ...argumentsIn({ ...application, home }, homeSpelling),
  ];
  const stem = stemOf(application);
  const names = [entry?.startupWmClass ?? [], stem, lastPartOf(stem), basename(command[0] ?? "")].flat();
  return {
    title: entry?.name ?? stem,
    launch: { command, cwd: entry?.workingDirectory },
    classes: [
      ...new Set((application.window_class ? [application.window_class] : names).map((name) => name.toLowerCase())),
    ],
    titleSigns: application.arguments.map((word) => basename(word)),
  };
}

/** All of a setup but its launch. */
export function recipeSetup(start: RecipeStart, hidden: readonly string[]): Omit<Setup, "launch"> {
  const applications = applicationsOf(start);
  const [first] = applications;
  const lineup = (homeSpelling: string) => applications.map((each) => memberOf(each, start.home, homeSpelling));
  return {
    title: stemOf(first),
    lineup: applications.length > 1 ? lineup : undefined,
    services: start.services,
    names: [...start.packages, ...applications.map((each) => lastPartOf(stemOf(each)))],
    windowClass: first.window_class,
    documents: first.arguments.map((word) => basename(word)),
    screen: parseScreenSize(start.screen),
    programFiles: applications.map(programOf),
    hidden,
    layHome: (home) => start.home && copyHome(realpathSync(start.home), home),
  };
}

/** A whole setup, which starts the application as a capture would, but without one. */
export function uncapturedSetup(start: RecipeStart, hidden: readonly string[]): Setup {
  const [first] = applicationsOf(start);
  const { title } = memberOf(first, start.home, SANDBOX_HOME);
  const launch = (homeSpelling: string) => memberOf(first, start.home, homeSpelling).launch;
  return { ...recipeSetup(start, hidden), title, launch, opensOthers: true };
}

/** Refuses an application that the private desktop would not find, before anything is written. Gives its entry, if it has one. */
export function requireApplication(
  start: Pick<RecipeStart, "desktop_entry" | "executable" | "home">,
): DesktopEntry | undefined {
  const { desktop_entry, executable = "", home } = start;
  const env = { PATH: SYSTEM_PATH, HOME: home ?? SANDBOX_HOME };
  if (isWithin(desktop_entry ?? executable, SANDBOX_HOME)) {
    const inHome = desktop_entry && home && join(home, relative(SANDBOX_HOME, desktop_entry));
    return inHome && existsSync(inHome) ? findDesktopEntry(inHome, env, env.HOME, env.HOME) : undefined;
  }
  if (desktop_entry) return findDesktopEntry(desktop_entry, env, env.HOME, env.HOME);
  findProgram([executable], env, env.HOME);
  return undefined;
}
