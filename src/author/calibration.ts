import type { BuildRun } from "../build-format/build";
import type { Capture } from "../capture-format/reader";
import type { Job } from "../core/progress";
import { type Attempt, onAnotherDay } from "../desktop/clock-shift";
import type { Script } from "../desktop/script";
import { nobody, scripted } from "../episode/actors";
import { Environment } from "../episode/environment";
import { play } from "../episode/play";
import type { Conditions } from "../episode/setup";
import { basename, extname, join } from "../host/path";
import { createPrivateFile } from "../host/private-files";
import type { Recipe } from "./recipe";
import { recipeSetup } from "./recipe-setup";

export interface PlannedRun extends Pick<BuildRun, "name" | "kind"> {
  script?: Script;
}

const REPLAY_HOSTNAME = "workstation";
/** In a replay's folder, when the replay ran on the real clock. It holds the reason. */
export const UNSHIFTED_FILE = "unshifted.txt";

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
  const attempt: Attempt = async (env, signal) => {
    const launch = (homeSpelling: string) => {
      const respell = (word: string): string => word.replaceAll(host.home, () => homeSpelling);
      const { command, working_directory } = application.launch;
      return { command: command.map(respell), cwd: respell(working_directory), env };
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
      { ...job, signal },
    );
    return error;
  };
  if (!replaying) return (await attempt({}, job.signal))?.message;
  const { error, unshifted } = await onAnotherDay(attempt, job.signal);
  if (unshifted && !error) createPrivateFile(join(folder, UNSHIFTED_FILE), unshifted);
  return error?.message;
}
