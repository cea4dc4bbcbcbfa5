import { existsSync } from "node:fs";
import { launchFor } from "../bundle/launch-command";
import type { LaunchPlan } from "../bundle/launch-schema";
import type { Bundle } from "../bundle/manifest";
import { applicationsIn, COMPUTER_HOME } from "../bundle/plan-schema";
import { laySeed } from "../bundle/shipped-seed";
import { parseScreenSize } from "../core/screen-size";
import { recipesBuiltIn } from "../desktop/answers";
import { missingPackages, missingPackagesError, requireDesktopPrograms } from "../desktop/requirements";
import { basename, dirname, join } from "../host/path";
import { mayUseOpenGl } from "./opengl";
import type { Conditions, Setup } from "./setup";
import { startChangesOf } from "./variant-start";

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
  const { launch, title, seed, services, opened_applications: opened = [] } = bundle.plan;
  const applications = applicationsIn(bundle.plan);
  const programs = applications.map((each) => launchFor(each.launch, COMPUTER_HOME).command[0] ?? "");
  const seeded = new Set(seed.files.map(({ path }) => basename(path)));
  const documentsOf = (plan: LaunchPlan) =>
    launchFor(plan, COMPUTER_HOME)
      .command.slice(1)
      .map((word) => basename(word))
      .filter((name) => seeded.has(name));
  const lineup = (homeSpelling: string) =>
    applications.map(({ title, launch }) => ({
      title,
      launch: launchFor(launch, homeSpelling),
      classes: [launch.window.class.toLowerCase()],
      titleSigns: documentsOf(launch),
    }));
  return {
    title,
    lineup: applications.length > 1 ? lineup : undefined,
    services,
    names: [...packagesOf(bundle), ...programs.map((program) => basename(program)), ...opened],
    windowClass: launch.window.class,
    documents: documentsOf(launch),
    openGl: opened.length > 0 || programs.some(mayUseOpenGl),
    screen: parseScreenSize(bundle.screen),
    programFiles: programs,
    hidden: [...placesOfAnswers(bundle), ...hidden],
    layHome: (home, homeSpelling) => laySeed({ ...bundle, start: undefined }, home, homeSpelling),
    startChanges: startChangesOf(bundle),
    launch: (homeSpelling) => launchFor(launch, homeSpelling),
  };
}
