import { z } from "zod";
import { endingSchema } from "../core/ending";
import { refusal } from "../core/errors";
import type { Job } from "../core/progress";
import { giveEnding } from "../driver/ending-file";
import { EnvironmentDriver } from "../episode/agent";
import { KeptEpisode } from "../episode/kept-episode";
import { type OpenBundle, openBundle, type RunOptions, requireWritableOutputs } from "../episode/run";
import { ServedEpisode } from "../episode/served-episode";
import { stdout } from "../host/standard-streams";
import { serveLines } from "./line-server";
import { actTool } from "./screen-tools";
import { defineTool, driverTool, driverTools, type Tool } from "./tools";

/** The episodes of a training loop, one after the other. */
class TrainingLoop implements AsyncDisposable {
  readonly driving: EnvironmentDriver;
  readonly task: { name: string; prompt: string } | null;
  #episode: ServedEpisode | undefined;

  constructor(
    private readonly opened: OpenBundle,
    private readonly episodes: string | undefined,
  ) {
    const { environment, shipped } = opened;
    this.driving = new EnvironmentDriver(environment);
    this.task = shipped ? { name: shipped.task.name, prompt: shipped.task.prompt } : null;
  }

  async reset(signal: AbortSignal) {
    const { environment, shipped } = this.opened;
    const began = performance.now();
    await this.#closeEpisode();
    const { title, className } = await environment.reset(signal);
    const duration_ms = Math.round(performance.now() - began);
    const kept = this.episodes === undefined ? undefined : KeptEpisode.within(this.episodes, shipped?.task, "policy");
    this.#episode = await ServedEpisode.begin(environment, kept, duration_ms);
    return { task: this.task, window: { title, class: className }, duration_ms };
  }

  get tools(): Tool[] {
    const { environment, shipped } = this.opened;
    const reset = defineTool({
      name: "reset",
      description: "Replaces the desktop with a new one at the task's start, and answers once the window is ready.",
      input: z.strictObject({}),
      mutation: true,
      run: (_, signal) => this.reset(signal),
    });
    const grade = defineTool({
      name: "grade",
      description:
        "Lets the files settle, or closes the application where the task asks for that, and grades the home.",
      input: endingSchema,
      mutation: shipped?.task.read_after === "quit",
      run: async (ending, signal) => {
        const { endingFile } = environment.desktop;
        if (!shipped || !this.#episode)
          throw refusal("no_task", "The bundle holds no task.", "Export it with --task FILE.");
        if ((ending.status ?? ending.answer) !== undefined) giveEnding(endingFile, ending);
        await this.driving.driver.releaseHeld();
        return this.#episode.grade(shipped, signal);
      },
    });
    const current = () => this.driving.driver;
    return [reset, grade, ...driverTools(current), actTool(current), driverTool("finish", current)];
  }

  async #closeEpisode(): Promise<void> {
    const episode = this.#episode;
    this.#episode = undefined;
    await episode?.close(this.opened.shipped?.task);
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
  await using loop = new TrainingLoop(opened, options.episodes);
  await loop.reset(signal);
  const handshake = { ...(await loop.driving.driver.handshake()), task: loop.task };
  await serveLines({ tools: loop.tools, handshake, write: stdout.write, signal });
  signal.throwIfAborted();
}
