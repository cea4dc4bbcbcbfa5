import { z } from "zod";
import { endingSchema } from "../core/ending";
import { refusal } from "../core/errors";
import { type Job, QUIET_JOB } from "../core/progress";
import { giveEnding } from "../driver/ending-file";
import { replayed } from "../episode/actors";
import { EnvironmentDriver } from "../episode/agent";
import { type ShippedTask, shippedTask } from "../episode/grading";
import { KeptEpisode } from "../episode/kept-episode";
import { type OpenBundle, openBundle, type RunOptions, requireWritableOutputs } from "../episode/run";
import { ServedEpisode } from "../episode/served-episode";
import { startChangesOf } from "../episode/variant-start";
import { stdout } from "../host/standard-streams";
import { serveLines } from "./line-server";
import { actTool } from "./screen-tools";
import { defineTool, driverTool, driverTools, type Tool } from "./tools";

const resetSchema = z.strictObject({
  task: z.string().optional().describe("Which of the bundle's tasks. Default: that of --task"),
  variant: z.int().min(0).optional().describe("Which variant of its family. Default: that of --variant, or 0"),
});

/** The episodes of a training loop, one after the other. */
class TrainingLoop implements AsyncDisposable {
  readonly driving: EnvironmentDriver;
  #shipped: ShippedTask | undefined;
  #episode: ServedEpisode | undefined;

  constructor(
    private readonly opened: OpenBundle,
    private readonly options: RunOptions,
  ) {
    this.driving = new EnvironmentDriver(opened.environment);
    this.#shipped = opened.shipped;
  }

  get task() {
    if (!this.#shipped) return null;
    const { task, variant, variants } = this.#shipped;
    return { name: task.name, prompt: task.prompt, ...(variants > 1 && { variant, variants }) };
  }

  /** What is not asked for is as on the command line. A refusal leaves the episode that is under way as it is. */
  #choose({ task, variant }: z.infer<typeof resetSchema>): ShippedTask | undefined {
    const { bundle, shipped } = this.opened;
    if (task === undefined && variant === undefined) return shipped;
    const name = task ?? shipped?.task.name;
    return shippedTask(bundle, name, variant ?? (name === shipped?.task.name ? shipped?.variant : 0));
  }

  async reset(wanted: z.infer<typeof resetSchema>, signal: AbortSignal) {
    const { environment } = this.opened;
    const { episodes } = this.options;
    const began = performance.now();
    const shipped = this.#choose(wanted);
    await this.#closeEpisode();
    this.#shipped = shipped;
    environment.startChanges = shipped && startChangesOf(shipped.bundle);
    const { title, className } = await environment.reset(signal);
    const duration_ms = Math.round(performance.now() - began);
    const kept =
      episodes === undefined ? undefined : KeptEpisode.within(episodes, shipped?.task, "policy", shipped?.variant);
    this.#episode = await ServedEpisode.begin(environment, kept, duration_ms);
    return { task: this.task, window: { title, class: className }, duration_ms };
  }

  get tools(): Tool[] {
    const { environment, bundle } = this.opened;
    const reset = defineTool({
      name: "reset",
      description: "Replaces the desktop with a new one at the task's start, and answers once the window is ready.",
      input: resetSchema,
      mutation: true,
      run: (wanted, signal) => this.reset(wanted, signal),
    });
    const solve = defineTool({
      name: "solve",
      description: "Plays the oracle of the variant that the last reset started.",
      input: z.strictObject({}),
      mutation: true,
      run: async (_, signal) => {
        const oracle = this.#shipped?.oracle;
        if (!oracle)
          throw refusal("no_solution", "This task is no family, and has no oracle.", "Reset to one that is.");
        await replayed(oracle, this.options)(environment, { ...QUIET_JOB, signal });
        return { steps: oracle.length };
      },
    });
    const grade = defineTool({
      name: "grade",
      description:
        "Lets the files settle, or closes the application where the task asks for that, and grades the home.",
      input: endingSchema,
      mutation: bundle.tasks.some(({ definition }) => definition.read_after === "quit"),
      run: async (ending, signal) => {
        const { endingFile } = environment.desktop;
        const shipped = this.#shipped;
        if (!shipped || !this.#episode)
          throw refusal("no_task", "The bundle holds no task.", "Export it with --task FILE.");
        if ((ending.status ?? ending.answer) !== undefined) giveEnding(endingFile, ending);
        await this.driving.driver.releaseHeld();
        return this.#episode.grade(shipped, signal);
      },
    });
    const current = () => this.driving.driver;
    const ofFamilies = bundle.tasks.some(({ family }) => family) ? [solve] : [];
    return [reset, grade, ...ofFamilies, ...driverTools(current), actTool(current), driverTool("finish", current)];
  }

  async #closeEpisode(): Promise<void> {
    const episode = this.#episode;
    this.#episode = undefined;
    await episode?.close(this.#shipped?.task);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.driving[Symbol.dispose]();
    await this.#closeEpisode();
  }
}

/** Serves `reset`, the driver's operations and `grade` as JSON lines, until the standard input ends. */
export async function serveBundle(options: RunOptions, { signal }: Job): Promise<void> {
  requireWritableOutputs(options);
  await using opened = await openBundle({ ...options, keepSpare: true });
  await using loop = new TrainingLoop(opened, options);
  await loop.reset({}, signal);
  const handshake = { ...(await loop.driving.driver.handshake()), task: loop.task };
  await serveLines({ tools: loop.tools, handshake, write: stdout.write, signal });
  signal.throwIfAborted();
}
