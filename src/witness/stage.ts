import { existsSync } from "node:fs";
import type { Stage } from "../build-format/witness";
import { windowsKeptBeside } from "../bundle/windows-file";
import { readsSource } from "../checks/sources";
import { asReaError, type ReaError } from "../core/errors";
import { ExitStatus } from "../core/exit-status";
import type { Job } from "../core/progress";
import { copyHome } from "../desktop/home-files";
import type { Script } from "../desktop/script";
import { nobody, scripted } from "../episode/actors";
import { type EndState, readEndState } from "../episode/end-state";
import type { Environment, ReadAfter } from "../episode/environment";
import { gradeEndState, type ShippedTask } from "../episode/grading";
import { MOMENTS, play } from "../episode/play";
import type { Conditions } from "../episode/setup";
import { join, relative } from "../host/path";
import { judge } from "./outcome";
import { askVerifier } from "./verifier";

export interface PlannedStage extends Pick<Stage, "name" | "kind" | "expected"> {
  script?: Script | undefined;
  readAfter: ReadAfter;
}

/** A solution that was played before the witness: a build's probe, or a person's recording. */
export interface KeptProbe extends Pick<EndState, "homeSpelling" | "quit" | "ending"> {
  name: string;
  description: string;
  /** Holds `home/`, and the pictures that were taken. */
  folder: string;
  /** By default it must fail. */
  isRight?: boolean;
}

export interface StageContext extends Pick<Conditions, "passwords"> {
  shipped: ShippedTask;
  /** The witness folder. */
  folder: string;
  scriptTimeoutSeconds?: number | undefined;
  keepsScreenshots: boolean;
  job: Job;
}

function unplayed({ name, kind, expected, script }: PlannedStage): Stage {
  return {
    name,
    kind,
    script: script?.path ?? null,
    expected,
    status: "not_run",
    verdict: null,
    checks: [],
    verifier: { status: "not_run", verdict: null },
    quit: null,
    screenshots: { before: null, after: null },
    home: null,
    timings_ms: { boot: 0, script: 0, settle: 0, grade: 0, total: 0 },
  };
}

export const notRun = (planned: PlannedStage, reason: string): Stage => ({ ...unplayed(planned), reason });

/** A refusal, such as a missing program, would meet every stage alike, so it ends the whole witness. */
function endedBy(error: ReaError): Pick<Stage, "status" | "reason" | "error"> {
  if (error.exitStatus === ExitStatus.refused && error.code !== "session_unavailable") throw error;
  return { status: "error", reason: error.message, error: error.toJSON() };
}

/** Grades the kept home, and asks the bundle's verifier too. */
async function graded(played: Stage, end: EndState, { shipped, folder, job }: StageContext): Promise<Stage> {
  const stage: Stage = { ...played, quit: end.quit, home: relative(folder, end.home) };
  const began = performance.now();
  try {
    const grade = gradeEndState(shipped, end);
    stage.verdict = grade.verdict;
    stage.score = grade.score;
    stage.goals = grade.goals;
    stage.checks = grade.checks;
    stage.verifier = await askVerifier(shipped.verifier, end, grade, job.signal);
    return { ...stage, ...judge(stage) };
  } catch (thrown) {
    job.signal.throwIfAborted();
    return { ...stage, ...endedBy(asReaError(thrown)) };
  } finally {
    stage.timings_ms.grade = Math.round(performance.now() - began);
    stage.timings_ms.total += stage.timings_ms.grade;
  }
}

/** Plays the stage's script on a new desktop, and grades what it leaves. */
export async function runStage(environment: Environment, planned: PlannedStage, context: StageContext): Promise<Stage> {
  const { folder, job } = context;
  const { name, script, readAfter } = planned;
  const { end, error, screenshots, timingsMs } = await play(
    environment,
    {
      actor: script ? scripted(script, context) : nobody,
      readAfter,
      readsWindows: readsSource(context.shipped.task, "windows"),
      keepHome: join(folder, name, "home"),
      screenshots: context.keepsScreenshots ? { folder: join(folder, name), moments: MOMENTS } : undefined,
    },
    job,
  );
  const inFolder = (path: string | undefined) => (path === undefined ? null : relative(folder, path));
  const { boot, act, settle } = timingsMs;
  const stage = unplayed(planned);
  stage.screenshots = {
    before: inFolder(screenshots.before),
    after: inFolder(screenshots.after ?? screenshots.failure),
  };
  stage.timings_ms = { boot, script: act, settle, grade: 0, total: boot + act + settle };
  return error ? { ...stage, ...endedBy(error) } : graded(stage, end, context);
}

/** Closes the application that the stage `opened` left running, which saves a second start. */
export async function closeStage(
  environment: Environment,
  planned: PlannedStage,
  opened: Stage,
  context: StageContext,
): Promise<Stage> {
  const { signal } = context.job;
  const stage = { ...unplayed(planned), screenshots: opened.screenshots };
  const began = performance.now();
  const readsWindows = readsSource(context.shipped.task, "windows");
  const plan = { readAfter: planned.readAfter, readsWindows, keepHome: join(context.folder, planned.name, "home") };
  let end: EndState;
  try {
    end = await readEndState(environment, plan, signal);
  } catch (thrown) {
    signal.throwIfAborted();
    return { ...stage, ...endedBy(asReaError(thrown)) };
  }
  const settle = Math.round(performance.now() - began);
  return graded({ ...stage, timings_ms: { ...stage.timings_ms, settle, total: settle } }, end, context);
}

export function endStateOf({ folder, homeSpelling, quit, ending }: Omit<KeptProbe, "name" | "description">): EndState {
  const home = join(folder, "home");
  return { home, homeSpelling, quit, ending, windows: windowsKeptBeside(home), files_settled: true, fault: undefined };
}

/** Grades a copy of a probe's home, so that the witness folder is whole in itself. */
export function keptStage(probe: KeptProbe, context: StageContext): Promise<Stage> {
  const { name, description, isRight } = probe;
  const own = join(context.folder, name);
  copyHome(probe.folder, own);
  const kept = (file: string) => (existsSync(join(own, file)) ? join(name, file) : null);
  const stage = {
    ...unplayed({ name, kind: isRight ? "pass" : "probe", expected: isRight ? "pass" : "fail", readAfter: "quit" }),
    description,
    screenshots: { before: kept("before.png"), after: kept("after.png") },
  };
  return graded(stage, endStateOf({ ...probe, folder: own }), context);
}
