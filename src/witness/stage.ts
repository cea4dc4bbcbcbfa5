import { existsSync } from "node:fs";
import type { Stage } from "../build-format/witness";
import { asReaError } from "../core/errors";
import { ExitStatus } from "../core/exit-status";
import { copyHome } from "../desktop/home-files";
import { runScript, type Script } from "../desktop/script";
import type { Environment, ReadAfter } from "../episode/environment";
import { gradeFolder, type ShippedTask } from "../episode/grading";
import { join } from "../host/path";
import { publishPrivateFile } from "../host/private-files";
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
  signal: AbortSignal;
}

export const failureScreenshotOf = (name: string): string => join(name, "failure.png");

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

/** Resets the environment, plays the stage's script, grades a kept copy of the home, and tests verify.py on it. */
export async function runStage(environment: Environment, planned: PlannedStage, context: StageContext): Promise<Stage> {
  const { shipped, folder, signal } = context;
  const { reason: _, ...stage } = notRun(planned, "");
  const timed = async (part: keyof Stage["timings_ms"], work: () => Promise<unknown>): Promise<void> => {
    const began = performance.now();
    try {
      await work();
    } finally {
      stage.timings_ms[part] = Math.round(performance.now() - began);
      stage.timings_ms.total += stage.timings_ms[part];
    }
  };
  const photograph = async (moment: "before" | "after"): Promise<void> => {
    const png = await environment.application.screenshot();
    if (!png) return;
    stage.screenshots[moment] = join(planned.name, `${moment}.png`);
    publishPrivateFile(join(folder, stage.screenshots[moment]), png);
  };

  try {
    await timed("boot", () => environment.reset(signal));
    await photograph("before");
    const { script } = planned;
    try {
      if (script)
        await timed("script", () => runScript(environment.desktop, script, signal, context.scriptTimeoutSeconds));
    } finally {
      await photograph("after");
    }
    await timed("settle", async () => {
      const fault = await environment.application.fault(signal);
      if (fault) throw fault;
      stage.quit = (await environment.conclude(planned.readAfter, signal)).quit;
    });
    await timed("grade", async () => {
      const home = join(folder, planned.name, "home");
      copyHome(environment.desktop.home, home);
      stage.home = join(planned.name, "home");
      const result = gradeFolder(shipped, home, environment.desktop.homeSpelling);
      stage.verdict = result.verdict;
      stage.checks = result.checks;
      stage.verifier = await askVerifier(shipped.verifier, home, result, signal);
    });
    return { ...stage, ...judge(stage) };
  } catch (thrown) {
    signal.throwIfAborted();
    const error = asReaError(thrown);
    if (error.exitStatus === ExitStatus.refused && error.code !== "session_unavailable") throw error;
    const failure = failureScreenshotOf(planned.name);
    if (existsSync(join(folder, failure))) stage.screenshots.after ??= failure;
    return { ...stage, status: "error", reason: error.message, error: error.toJSON() };
  }
}
