import { existsSync } from "node:fs";
import { launchFor } from "../bundle/launch-command";
import type { Bundle } from "../bundle/manifest";
import { COMPUTER_HOME } from "../bundle/plan-schema";
import { laySeed } from "../bundle/shipped-seed";
import { parseScreenSize } from "../core/screen-size";
import { recipesBuiltIn } from "../desktop/answers";
import { missingPackages, missingPackagesError, requireDesktopPrograms } from "../desktop/requirements";
import { basename, dirname, join } from "../host/path";
import { mayUseOpenGl } from "./opengl";
import type { Conditions, Setup } from "./setup";

const BESIDE_A_BUNDLE = "task.json draft.json export.json build.json report.html capture runs witness".split(" ");

function packagesOf({ plan: { install } }: Bundle): string[] {
  // A downloaded package's dependencies may have other names on this system. If the package is installed, so are they.
  const others = install.download ? [] : install.apt.map((operand) => operand.replace(/\/.*/, ""));
  return [...new Set([...(install.package ? [install.package.name] : []), ...others])];
}

/** Refuses, with the command that mends it, when this machine lacks a program of the desktop or of the bundle. */
export async function requireInstalled(bundle: Bundle, conditions: Conditions): Promise<void> {
  requireDesktopPrograms(conditions);
  const missing = await missingPackages(packagesOf(bundle));
  if (missing.length > 0) throw missingPackagesError(`The bundle ${bundle.folder}`, missing);
}

/** A build keeps the task and the solved homes beside its bundle, and records where its recipe is. */
function placesOfAnswers({ folder }: Bundle): string[] {
  const parent = dirname(folder);
  if (!existsSync(join(parent, "task.json"))) return [folder];
  // Each is named too, because a folder that is itself shown, such as /opt, cannot be hidden.
  return [folder, parent, ...BESIDE_A_BUNDLE.map((name) => join(parent, name)), ...recipesBuiltIn(parent)];
}

export function bundleSetup(bundle: Bundle, hidden: readonly string[] = []): Setup {
  const { launch, title, seed } = bundle.plan;
  const [program = "", ...words] = launchFor(launch, COMPUTER_HOME).command;
  const seeded = new Set(seed.files.map(({ path }) => basename(path)));
  return {
    title,
    names: [...packagesOf(bundle), basename(program)],
    windowClass: launch.window.class,
    documents: words.map((word) => basename(word)).filter((name) => seeded.has(name)),
    openGl: mayUseOpenGl(program),
    screen: parseScreenSize(bundle.screen),
    programFiles: [program],
    hidden: [...placesOfAnswers(bundle), ...hidden],
    layHome: (home, homeSpelling) => laySeed(bundle, home, homeSpelling),
    launch: (homeSpelling) => launchFor(launch, homeSpelling),
  };
}
