import type { Stage } from "../build-format/witness";
import { asReaError, type ReaError } from "../core/errors";
import { ExitStatus } from "../core/exit-status";
import type { Job } from "../core/progress";
import type { Script } from "../desktop/script";
import { nobody, scripted } from "../episode/actors";
import type { Environment, ReadAfter } from "../episode/environment";
import { gradeEnding, type ShippedTask } from "../episode/grading";
import { MOMENTS, play } from "../episode/play";
import { join, relative } from "../host/path";
import { judge } from "./outcome";
import { askVerifier } from "./verifier";

export interface PlannedStage extends Pick<Stage, "name" | "kind" | "expected"> {
  script?: Script | undefined;
  readAfter: ReadAfter;
}

export interface StageContext {
  shipped: ShippedTask;
  /** The witness folder. */
  folder: string;
  scriptTimeoutSeconds?: number | undefined;
  keepsScreenshots: boolean;
  job: Job;
}

export function notRun({ name, kind, expected, script }: PlannedStage, reason: string): Stage {
  return {
    name,
    kind,
    script: script?.path ?? null,
    expected,
    status: "not_run",
    reason,
    verdict: null,
    checks: [],
    verifier: { status: "not_run", verdict: null },
    quit: null,
    screenshots: { before: null, after: null },
    home: null,
    timings_ms: { boot: 0, script: 0, settle: 0, grade: 0, total: 0 },
  };
}

/** A refusal, such as a missing program, would meet every stage alike, so it ends the whole witness. */
function endedBy(error: ReaError): Pick<Stage, "status" | "reason" | "error"> {
  if (error.exitStatus === ExitStatus.refused && error.code !== "session_unavailable") throw error;
  return { status: "error", reason: error.message, error: error.toJSON() };
}

/** Plays the stage's script, grades a kept copy of the home, and asks the bundle's verifier too. */
export async function runStage(environment: Environment, planned: PlannedStage, context: StageContext): Promise<Stage> {
  const { shipped, folder, job } = context;
  const { name, script, readAfter } = planned;
  const { ending, error, screenshots, timingsMs } = await play(
    environment,
    {
      actor: script ? scripted(script, context) : nobody,
      readAfter,
      keepHome: join(folder, name, "home"),
      screenshots: context.keepsScreenshots ? { folder: join(folder, name), moments: MOMENTS } : undefined,
    },
    job,
  );
  const inFolder = (path: string | undefined) => (path === undefined ? null : relative(folder, path));
  const { boot, act, settle } = timingsMs;
  const { reason: _, ...stage } = notRun(planned, "");
  stage.screenshots = {
    before: inFolder(screenshots.before),
    after: inFolder(screenshots.after ?? screenshots.failure),
  };
  stage.timings_ms = { boot, script: act, settle, grade: 0, total: boot + act + settle };
  if (error) return { ...stage, ...endedBy(error) };

  stage.quit = ending.quit;
  stage.home = inFolder(ending.home);
  const began = performance.now();
  try {
    const grade = gradeEnding(shipped, ending);
    stage.verdict = grade.verdict;
    stage.checks = grade.checks;
    stage.verifier = await askVerifier(shipped.verifier, ending.home, grade, job.signal);
    return { ...stage, ...judge(stage) };
  } catch (thrown) {
    job.signal.throwIfAborted();
    return { ...stage, ...endedBy(asReaError(thrown)) };
  } finally {
    stage.timings_ms.grade = Math.round(performance.now() - began);
    stage.timings_ms.total += stage.timings_ms.grade;
  }
}
