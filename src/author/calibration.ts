import type { BuildRun } from "../build-format/build";
import type { Capture } from "../capture-format/reader";
import type { Job } from "../core/progress";
import { findFaketime } from "../desktop/requirements";
import type { Script } from "../desktop/script";
import { nobody, scripted } from "../episode/actors";
import { Environment } from "../episode/environment";
import { play } from "../episode/play";
import type { Conditions } from "../episode/setup";
import { basename, extname, join } from "../host/path";
import type { Recipe } from "./recipe";
import { recipeSetup } from "./recipe-setup";

export interface PlannedRun extends Pick<BuildRun, "name" | "kind"> {
  script?: Script;
}

/** 400 days, 7 hours and 13 minutes, so that year, month, day, weekday, hour and minute all differ. */
const CLOCK_SHIFT_SECONDS = ((400 * 24 + 7) * 60 + 13) * 60;
const REPLAY_HOSTNAME = "workstation";

function shiftedClock(): Record<string, string> | undefined {
  const library = findFaketime();
  if (!library) return undefined;
  return {
    LD_PRELOAD: library,
    FAKETIME: `+${CLOCK_SHIFT_SECONDS}`,
    // Faked file times stop some applications from saving, and a faked monotonic clock makes others spin.
    NO_FAKE_STAT: "1",
    FAKETIME_DONT_FAKE_MONOTONIC: "1",
    FAKETIME_FORCE_MONOTONIC_FIX: "0",
    // Its shared memory would outlive a desktop that is not isolated.
    FAKETIME_DISABLE_SHM: "1",
  };
}

export const canShiftClock = (): boolean => shiftedClock() !== undefined;

/** The runs that the drafter learns from, the longest first. */
export function planRuns(recipe: Recipe, learnFromExamples: boolean): PlannedRun[] {
  const example = (kind: "pass" | "fail") => (script: Script) => ({
    name: basename(script.path, extname(script.path)),
    kind,
    script,
  });
  const examples = [...recipe.rightSolutions.map(example("pass")), ...recipe.wrongSolutions.map(example("fail"))];
  return [
    ...(recipe.demonstration ? [{ name: "replay", kind: "replay" as const, script: recipe.demonstration }] : []),
    ...(learnFromExamples
      ? examples.filter((run, at) => examples.findIndex(({ name }) => name === run.name) === at)
      : []),
    ...(recipe.idle ? [{ name: "idle", kind: "idle" as const, script: recipe.idle }] : []),
    { name: "open-and-close", kind: "open_and_close" },
  ];
}

/**
 * Starts the application as the capture did, plays the run's script, closes it, and keeps its home in `folder`.
 * A run that fails gives its reason, and leaves no home: it is no evidence.
 */
export async function playRun(
  run: PlannedRun,
  context: { recipe: Recipe; capture: Capture; folder: string; hidden: readonly string[] },
  conditions: Conditions,
  job: Job,
): Promise<string | undefined> {
  const { recipe, capture, folder, hidden } = context;
  const { application, host, session } = capture.result;
  const replaying = run.kind === "replay";
  const launch = (homeSpelling: string) => {
    const respell = (word: string): string => word.replaceAll(host.home, () => homeSpelling);
    const { command, working_directory } = application.launch;
    return { command: command.map(respell), cwd: respell(working_directory), env: replaying ? shiftedClock() : {} };
  };
  const windowClass = recipe.window_class ?? session.window_class ?? undefined;
  await using environment = new Environment(
    { ...recipeSetup(recipe, hidden), title: application.name, windowClass, launch },
    { ...conditions, patient: true, ...(replaying && { hostname: REPLAY_HOSTNAME }) },
  );
  const { error } = await play(
    environment,
    {
      actor: run.script ? scripted(run.script, conditions) : nobody,
      readAfter: "quit",
      keepHome: join(folder, "home"),
      screenshots: { folder, moments: ["after", "failure"] },
    },
    job,
  );
  return error?.message;
}
