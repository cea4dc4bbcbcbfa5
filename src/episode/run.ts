import { accessSync, constants, existsSync } from "node:fs";
import { type Bundle, readBundle } from "../bundle/manifest";
import { messageOf, ReaError, refusal } from "../core/errors";
import { ExitStatus } from "../core/exit-status";
import type { Job, ProgressUpdate } from "../core/progress";
import type { Desktop } from "../desktop/desktop";
import { copyHome } from "../desktop/home-files";
import { dirname, resolve } from "../host/path";
import { occupantOf, publishPrivateFile, publishPrivateFolder, requireFreshFolder } from "../host/private-files";
import { bundleSetup, requireInstalled } from "./bundle-setup";
import type { EndPlan } from "./end-state";
import { Environment } from "./environment";
import type { Grade, ShippedTask } from "./grading";
import { type Actor, play } from "./play";
import { type Conditions, limitationsOf } from "./setup";
import { startChangesOf } from "./variant-start";

export interface RunOptions extends Conditions {
  bundle: string;
  task?: string | undefined;
  variant?: number | undefined;
  /** A new folder that receives the home as it was graded. */
  keepHome?: string | undefined;
  /** A new file that receives the result. */
  resultFile?: string | undefined;
  /** A folder in which each episode is kept, beside any that are there. */
  episodes?: string | undefined;
  /** An untrusted actor gets its verdict even if the application crashed or hung, since it may have caused that. */
  untrusted?: boolean;
}

/** A bundle without a task can be run, but not graded. */
export type RunResult = (Grade | { task: null; verdict: null; score: null; goals: []; checks: [] }) & {
  timings_ms: { boot: number; work: number; grade: number };
  /** Only a family's task has it. */
  variant?: number;
  /** The folder in which it was kept. */
  episode?: string;
  limitations: string[];
};

/** A bundle's environment before its first reset, with the chosen task. */
export interface OpenBundle extends AsyncDisposable {
  environment: Environment;
  bundle: Bundle;
  shipped: ShippedTask | undefined;
}

export async function openBundle(options: RunOptions & { keepSpare?: boolean }): Promise<OpenBundle> {
  const bundle = readBundle(options.bundle);
  await requireInstalled(bundle, options);
  const environment = new Environment(
    bundleSetup(bundle, options.episodes ? [resolve(options.episodes)] : []),
    options,
  );
  const close = () => environment[Symbol.asyncDispose]();
  try {
    environment.prepare();
    // The evaluator and the X11 client load while the display starts.
    const { shippedTask } = await import("./grading");
    const hasTask = bundle.tasks.length > 0 || options.task !== undefined || Boolean(options.variant);
    const shipped = hasTask ? shippedTask(bundle, options.task, options.variant) : undefined;
    environment.startChanges = shipped && startChangesOf(shipped.bundle);
    return { environment, bundle, shipped, [Symbol.asyncDispose]: close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** A rollout is costly, so a place that cannot take its result is refused before it begins. */
export function requireWritableOutputs({ keepHome, resultFile, episodes }: RunOptions): void {
  if (keepHome !== undefined) requireFreshFolder(keepHome);
  if (episodes === "") throw refusal("output_invalid", "--episodes names no folder.", "Name one.");
  if (resultFile !== undefined && (resultFile === "" || resultFile.endsWith("/") || occupantOf(resultFile))) {
    throw refusal("output_exists", `--result ${resultFile} is not a new file.`, "Name one that does not exist.");
  }
  for (const path of [keepHome, resultFile, episodes].filter((each) => each !== undefined)) {
    let nearest = resolve(path);
    while (!existsSync(nearest)) nearest = dirname(nearest);
    try {
      accessSync(`${nearest}/`, constants.W_OK | constants.X_OK);
    } catch (error) {
      throw refusal("output_invalid", `Cannot create ${path}: ${messageOf(error)}`, "Name a place that you may write.");
    }
  }
}

function readyUpdate({ env }: Desktop, prompt: string | undefined): ProgressUpdate {
  const { DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS } = env;
  return {
    phase: "run",
    message: `Ready on display ${DISPLAY}.${prompt === undefined ? "" : ` The task: ${prompt}`}`,
    event: { kind: "ready", environment: { DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS } },
  };
}

/** Makes the actor of a run, once the task's prompt is known. */
type ActorFor = (prompt: string | undefined) => Actor;

async function playAndGrade(options: RunOptions, actorFor: ActorFor, job: Job): Promise<RunResult> {
  const began = performance.now();
  await using opened = await openBundle(options);
  const { environment, shipped } = opened;
  const { endPlanOf, gradeEndState } = await import("./grading");
  const prompt = shipped?.task.prompt;
  const keeping = options.episodes === undefined ? undefined : await import("./kept-episode");
  using kept = keeping?.KeptEpisode.within(
    options.episodes ?? "",
    shipped?.task,
    options.untrusted ? "agent" : "script",
    shipped?.variant,
  );
  const actor: Actor = async () => {
    await kept?.begin(environment);
    job.progress(readyUpdate(environment.desktop, prompt));
    return actorFor(prompt)(environment, job);
  };
  const plan: EndPlan = shipped ? endPlanOf(shipped) : { readAfter: "settle", toleratesFault: () => true };
  const openingMs = Math.round(performance.now() - began);
  const { end, error, timingsMs } = await play(environment, { ...plan, actor, keepHome: kept?.home }, job);
  if (error) throw error;

  const ended = performance.now();
  const grade = shipped && gradeEndState(shipped, end);
  if (options.keepHome !== undefined) {
    await publishPrivateFolder(options.keepHome, (folder) => copyHome(end.home, folder));
  }
  const gradeMs = timingsMs.settle + Math.round(performance.now() - ended);
  const timings_ms = { boot: openingMs + timingsMs.boot, work: timingsMs.act, grade: gradeMs };
  await kept?.write(shipped?.task, { grade: grade ?? null, timings_ms });
  const { fault } = end;
  if (fault && !(grade && options.untrusted)) {
    const details = {
      ...fault.details,
      ...(grade && { verdict: grade.verdict, score: grade.score, goals: grade.goals, checks: grade.checks }),
    };
    throw new ReaError(ExitStatus.failed, fault.code, fault.message, fault.remediation, details);
  }
  return {
    ...(grade ?? { task: null, verdict: null, score: null, goals: [], checks: [] }),
    ...(shipped?.oracle && { variant: shipped.variant }),
    timings_ms,
    ...(kept && { episode: kept.folder }),
    limitations: limitationsOf(options),
  };
}

/** Plays one episode of a bundle, and grades it. The result file appears only when the desktop has gone. */
export async function runBundle(options: RunOptions, actorFor: ActorFor, job: Job): Promise<RunResult> {
  requireWritableOutputs(options);
  const result = await playAndGrade(options, actorFor, job);
  if (options.resultFile !== undefined) publishPrivateFile(options.resultFile, `${JSON.stringify(result, null, 2)}\n`);
  return result;
}
