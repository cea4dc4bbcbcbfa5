import { existsSync, readFileSync, rmSync } from "node:fs";
import { z } from "zod";
import type { BuildRun } from "../build-format/build";
import { packageNameOf } from "../capture/company";
import type { Capture } from "../capture-format/reader";
import { endingSchema } from "../core/ending";
import type { Job } from "../core/progress";
import { type Attempt, onAnotherDay } from "../desktop/clock-shift";
import { QUIT_WAYS } from "../desktop/quit";
import { SANDBOX_HOME } from "../desktop/sandbox";
import { readScript, type Script } from "../desktop/script";
import { writeActionLog } from "../driver/log/action-log";
import { type LogStep, stepSchema } from "../driver/log/step";
import { nobody, scripted } from "../episode/actors";
import type { EndState } from "../episode/end-state";
import { Environment } from "../episode/environment";
import { loggedActor } from "../episode/logged-actor";
import { type Actor, play } from "../episode/play";
import type { Conditions } from "../episode/setup";
import { basename, extname, join } from "../host/path";
import { createPrivateFile, publishPrivateFile } from "../host/private-files";
import type { Recipe } from "./recipe";
import { recipeSetup } from "./recipe-setup";
import type { TimedReplay } from "./save-times";

/** A probe has `steps`, and one of the recipe's own runs has a `script` or nothing to play. */
export interface PlannedRun extends Pick<BuildRun, "name" | "kind" | "description"> {
  script?: Script;
  steps?: readonly LogStep[];
}

const RECORD_FILE = "run.json";
const recordSchema = z.object({
  /** The path by which the application knew its home. */
  home_spelling: z.string().default(SANDBOX_HOME),
  quit: z.enum(QUIT_WAYS).nullable().default(null),
  /** How a probe's steps failed to meet the application. It then has no home. */
  astray: z.string().optional(),
  ending: endingSchema.optional(),
  /** What a log's replay wrote after each step, and how long it took. */
  timed: z
    .object({ writes: z.array(stepSchema.pick({ written: true, writtenAfterMs: true })), took_ms: z.number() })
    .optional(),
});

export function writeRunRecord(folder: string, end: EndState | undefined, astray?: string, timed?: TimedReplay): void {
  const record = { home_spelling: end?.homeSpelling, quit: end?.quit, astray, ending: end?.ending, timed };
  publishPrivateFile(join(folder, RECORD_FILE), `${JSON.stringify(record)}\n`);
}

export function readRunRecord(folder: string): z.infer<typeof recordSchema> {
  const path = join(folder, RECORD_FILE);
  return recordSchema.parse(existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {});
}

const REPLAY_HOSTNAME = "workstation";
/** In a replay's folder, when the replay ran on the real clock. It holds the reason. */
export const UNSHIFTED_FILE = "unshifted.txt";

/** The runs besides the probes that the drafter learns from, the longest first. */
export function planRuns(recipe: Recipe, learnFromExamples: boolean): PlannedRun[] {
  const example = (kind: "pass" | "fail") => (script: Script) => ({
    name: basename(script.path, extname(script.path)),
    kind,
    script,
  });
  const examples = [...recipe.rightSolutions.map(example("pass")), ...recipe.wrongSolutions.map(example("fail"))];
  return [
    ...(learnFromExamples
      ? examples.filter((run, at) => examples.findIndex(({ name }) => name === run.name) === at)
      : []),
    ...(recipe.idle ? [{ name: "idle", kind: "idle" as const, script: recipe.idle }] : []),
    { name: "open-and-close", kind: "open_and_close" },
  ];
}

/**
 * Starts the application as the capture did, plays the run, closes it, and keeps its home in `folder`.
 * A run that fails gives its reason, and one that goes astray records it. Neither leaves a home: it is no evidence.
 */
export async function playRun(
  run: PlannedRun,
  context: { recipe: Recipe; capture: Capture; folder: string; hidden: readonly string[] },
  conditions: Conditions,
  job: Job,
): Promise<string | undefined> {
  const { recipe, capture, folder, hidden } = context;
  const { application, host, session, opened_applications: opened = [] } = capture.result;
  const setup = recipeSetup(recipe, hidden);
  const names = [
    ...setup.names,
    ...opened.flatMap((each) => [packageNameOf(each) ?? [], each.desktop_entry?.id ?? []].flat()),
  ];
  const replaying = run.kind === "replay";
  const attempt: Attempt = async (env, signal) => {
    rmSync(folder, { recursive: true, force: true });
    const log = join(folder, "steps.jsonl");
    if (run.steps) writeActionLog(log, run.steps);
    const script = run.steps ? readScript(log) : run.script;
    const launch = (homeSpelling: string) => {
      const respell = (word: string): string => word.replaceAll(host.home, () => homeSpelling);
      const { command, working_directory } = application.launch;
      return { command: command.map(respell), cwd: respell(working_directory), env };
    };
    const windowClass = setup.windowClass ?? session.window_class ?? undefined;
    await using environment = new Environment(
      { ...setup, names, title: application.name, windowClass, launch },
      { ...conditions, patient: true, ...(replaying && { hostname: REPLAY_HOSTNAME }) },
    );
    const logged =
      replaying && run.steps && script ? loggedActor(script, conditions, { prompt: recipe.prompt }) : undefined;
    let played: LogStep[] | undefined;
    const actor: Actor = async (...context) => {
      await (logged?.actor ?? (script ? scripted(script, conditions) : nobody))(...context);
      played = await logged?.steps();
    };
    const { end, error, timingsMs } = await play(
      environment,
      {
        actor,
        readAfter: "quit",
        readsWindows: replaying || run.kind === "open_and_close",
        keepHome: join(folder, "home"),
        screenshots: { folder, moments: ["after", "failure"] },
      },
      { ...job, signal },
    );
    // Steps also miss an application that has crashed, and such a run is tried again.
    const isAstray = run.steps && error?.code === "replay_astray" && !(await environment.application.fault(signal));
    const astray = isAstray ? error.message : undefined;
    const writes = played?.map(({ written, writtenAfterMs }) => ({ written, writtenAfterMs }));
    writeRunRecord(folder, end, astray, writes && { writes, took_ms: timingsMs.act });
    return astray ? undefined : error;
  };
  if (!replaying) return (await attempt({}, job.signal))?.message;
  let outcome = await onAnotherDay(attempt, job.signal);
  // Every probe depends on this one, so it gets a second chance.
  if (readRunRecord(folder).astray) outcome = await onAnotherDay(attempt, job.signal);
  const { error, unshifted } = outcome;
  if (unshifted && !error) createPrivateFile(join(folder, UNSHIFTED_FILE), unshifted);
  return error?.message;
}
