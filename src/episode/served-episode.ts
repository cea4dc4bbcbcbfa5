import type { Task } from "../checks/task/schema";
import { copyHome } from "../desktop/home-files";
import { restoreReadAccess } from "../desktop/read-access";
import { readEndState } from "./end-state";
import type { Environment } from "./environment";
import { type BundledTask, endPlanOf, type Grade, gradeEndState } from "./grading";
import type { KeptEpisode } from "./kept-episode";

/** An episode that a server's client plays. The client decides when it is graded, and may ask more than once. */
export class ServedEpisode {
  readonly #began = performance.now();

  private constructor(
    private readonly environment: Environment,
    private readonly kept: KeptEpisode | undefined,
    private readonly bootMs: number,
  ) {}

  /** To be called after a reset, and before the desktop's driver is first used. */
  static async begin(environment: Environment, kept: KeptEpisode | undefined, bootMs = 0): Promise<ServedEpisode> {
    await kept?.begin(environment);
    return new ServedEpisode(environment, kept, bootMs);
  }

  /** What is kept is the last grade, with the home and the steps as they were then. */
  async grade(shipped: BundledTask, signal: AbortSignal): Promise<Grade & { episode?: string }> {
    const { environment, kept } = this;
    const asked = performance.now();
    kept?.clearHome();
    const end = await readEndState(environment, { ...endPlanOf(shipped), keepHome: kept?.home }, signal);
    const grade = gradeEndState(shipped, end);
    await kept?.write(shipped.task, { grade, timings_ms: this.#timingsUpTo(asked) });
    return { ...grade, ...(kept && { episode: kept.folder }) };
  }

  /** One that has steps and was never graded is kept as it stands, and can be graded later. */
  async close(task: Task | undefined): Promise<void> {
    using kept = this.kept;
    if (!kept || kept.isWritten || !(await kept.hasSteps())) return;
    const { home } = this.environment.desktop;
    kept.clearHome();
    restoreReadAccess(home);
    copyHome(home, kept.home);
    await kept.write(task, { grade: null, timings_ms: this.#timingsUpTo(performance.now()) });
  }

  #timingsUpTo(workEnded: number) {
    const work = Math.round(workEnded - this.#began);
    return { boot: this.bootMs, work, grade: Math.round(performance.now() - workEnded) };
  }
}
