import { existsSync } from "node:fs";
import { z } from "zod";
import { asReaError, refusal } from "../../core/errors";
import { screenSizeText } from "../../core/screen-size";
import { shellQuote } from "../../core/shell-quote";
import {
  missingPackages,
  missingPackagesError,
  requireDesktopPrograms,
  requireIsolation,
  SYSTEM_PATH,
} from "../../desktop/requirements";
import { probeAtSpi, probeDisplay } from "../../doctor/session-probes";
import { desktopAccessOf } from "../../driver/desktop-access";
import { exposedPaths } from "../../episode/setup";
import { requireHarborRequest } from "../../export/harbor/request";
import { commandHoldsSecret } from "../../export/seed/private-data";
import { LAUNCH } from "../../export/seed/secret-files";
import { remnantsIn } from "../../host/output-folder";
import { basename, dirname, join, resolve } from "../../host/path";
import { type IsRemnant, requireFreshFolder } from "../../host/private-files";
import { homeFolder } from "../../host/settings";
import { takeInventory } from "../../inventory/inventory";
import { type DesktopEntry, findDesktopEntry } from "../../inventory/program/desktop-entry";
import { LEDGER_FILE } from "../ledger";
import { type Definition, RECIPE_FILE, recipeSchema } from "../recipe";
import { requireApplication } from "../recipe-setup";
import { packagesOf } from "../session/installed";
import { type BuildSettings, SOLUTION_LOG } from "../steps/build";
import { GivenHome, type HomeRequest, isOwnHome } from "./given-home";

export const RECIPE_FOLDER = "recipe";

export interface RecordRequest extends BuildSettings, HomeRequest {
  desktopEntry?: string | undefined;
  executable?: string | undefined;
  prompt: string;
  arguments: readonly string[];
  packages: readonly string[];
  windowClass?: string | undefined;
  /** The flags with which `rea build` would build as this request does. */
  buildFlags: readonly string[];
}

export function buildCommandFor({ output, buildFlags }: RecordRequest): string {
  const folder = output.startsWith("-") ? `./${output}` : output;
  return ["rea", "build", join(folder, RECIPE_FOLDER), "--output", folder, ...buildFlags].map(shellQuote).join(" ");
}

/** What `rea record` writes before the person's first step. */
export function holdsNoWork(output: string): IsRemnant {
  return (name) => name === LEDGER_FILE || (name === RECIPE_FOLDER && !existsSync(join(output, name, SOLUTION_LOG)));
}

function requireNewOutput(request: RecordRequest): void {
  const { output } = request;
  try {
    requireFreshFolder(output, remnantsIn(output, holdsNoWork(output)));
  } catch (error) {
    if (output === "" || !existsSync(join(output, RECIPE_FOLDER, RECIPE_FILE))) throw error;
    const remedy = `Name a new or empty folder, or build that recording again: ${buildCommandFor(request)}`;
    throw refusal("output_not_empty", `${output} already holds a recording.`, remedy);
  }
}

async function requireDisplay(): Promise<void> {
  const { display } = await probeDisplay(desktopAccessOf(process.env));
  if (display.status === "ok") return;
  const remedy = "Run it in a terminal of a desktop session. Without one, write a recipe for `rea build`.";
  throw refusal("no_display", `rea record opens a window, and has no display for it: ${display.detail}`, remedy);
}

function checkedDefinition(fields: Definition): Definition {
  if (fields.prompt?.trim() === "") {
    throw refusal(
      "invalid_argument",
      "--prompt is empty.",
      "Say what an agent is to do, with every value that it must enter.",
    );
  }
  const { data, error } = recipeSchema.safeParse(fields);
  if (data) return data;
  throw refusal("invalid_argument", `The options make no recipe: ${z.prettifyError(error)}`, "Correct that option.");
}

type Launch = Pick<Definition, "desktop_entry" | "executable">;

/** A recipe would take a relative path for a file of its own. */
function launchOf({ desktopEntry, executable }: RecordRequest): Launch {
  const located = (name: string): string => (name.includes("/") ? resolve(name) : name);
  if (desktopEntry && executable === undefined) return { desktop_entry: located(desktopEntry) };
  if (executable && desktopEntry === undefined) return { executable: located(executable) };
  const message =
    desktopEntry && executable ? "Both --desktop-entry and --executable were given." : "No application was named.";
  throw refusal("launch_invalid", message, "Give exactly one of --desktop-entry and --executable.");
}

/** The private desktop looks in folders of its own, which would mean nothing to the user in an error. */
function requireOnDesktop(launch: Launch): DesktopEntry | undefined {
  try {
    return requireApplication({ ...launch, home: undefined });
  } catch (error) {
    if (!launch.desktop_entry || asReaError(error).code !== "desktop_entry_not_found") throw error;
    const { path } = findDesktopEntry(launch.desktop_entry, process.env, homeFolder(process.env), process.cwd());
    const message = `The private desktop does not look for desktop entries in ${dirname(path)}.`;
    throw refusal("desktop_entry_not_found", message, `Give its path: --desktop-entry ${shellQuote(path)}`);
  }
}

/** Says where the application keeps its settings in the user's own home. */
async function applicationOf({ desktop_entry: desktopEntry, executable }: Launch, signal: AbortSignal) {
  const { env } = process;
  const request = { desktopEntry, executable, arguments: [], env, cwd: process.cwd(), home: homeFolder(env) };
  return (await takeInventory(request, signal)).application;
}

/** Refuses all that can be refused without writing, so that no demonstration is given in vain. */
export async function planRecording(request: RecordRequest, signal: AbortSignal) {
  requireNewOutput(request);
  requireHarborRequest(request.export, request.export.target ?? "agentenv");
  const launch = launchOf(request);
  const entry = requireOnDesktop(launch);
  if (entry?.wantsTerminal) {
    const remedy = "Name a terminal emulator, and pass this program to it with --argument.";
    throw refusal("desktop_entry_invalid", `${entry.path} runs in a terminal, and has no window of its own.`, remedy);
  }
  const home = new GivenHome(request, isOwnHome(request.home) ? await applicationOf(launch, signal) : undefined);
  const definition = checkedDefinition({
    name: basename(resolve(request.output)),
    ...launch,
    arguments: [...request.arguments, ...home.documents],
    packages: [...new Set([...(entry ? await packagesOf(entry, signal) : []), ...request.packages])],
    window_class: request.windowClass,
    screen: request.screen && screenSizeText(request.screen),
    prompt: request.prompt,
  });
  if (commandHoldsSecret(request.arguments) && !request.allowPrivate.includes(LAUNCH)) {
    const remedy = `Leave it out, or let it through with --allow-private ${LAUNCH}.`;
    throw refusal("launch_holds_secret", "An --argument holds what looks like a token or password.", remedy);
  }

  const missing = await missingPackages(definition.packages);
  if (missing.length > 0) throw missingPackagesError("The recording", missing);
  await requireDisplay();
  for (const show of [true, request.show]) requireDesktopPrograms({ ...request, show });
  if (!Bun.which("xprop", { PATH: SYSTEM_PATH })) throw missingPackagesError("A capture", ["x11-utils"]);
  // Without it no password field is known for one, and a password would go into the log.
  if (probeAtSpi().status !== "ok") throw missingPackagesError("The recording", ["at-spi2-core"]);
  exposedPaths({ programFiles: [] }, request);
  if (request.isolated) await requireIsolation();
  return { definition, home };
}
