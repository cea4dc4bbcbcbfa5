import { z } from "zod";
import { refusal } from "../core/errors";
import type { Job } from "../core/progress";
import type { Desktop } from "../desktop/desktop";
import { Driver } from "../driver/driver";
import { driverEnvironmentOf } from "../driver/environment";
import type { Environment } from "../episode/environment";
import { gradeEnvironment } from "../episode/grading";
import { type Booted, type RunOptions, withBundle } from "../episode/run";
import { stdout } from "../host/standard-streams";
import { serveLines } from "./line-server";
import { defineTool, driverTools, type Tool } from "./tools";

/** The driver of whichever desktop an environment has now. A reset brings a new one, without the old contexts. */
export class EnvironmentDriver implements Disposable {
  private current: { desktop: Desktop; driver: Driver } | undefined;

  constructor(private readonly environment: Environment) {}

  get driver(): Driver {
    const { desktop } = this.environment;
    if (this.current?.desktop !== desktop) {
      this.current?.driver.close();
      this.current = { desktop, driver: new Driver({ ...driverEnvironmentOf(desktop.env), ...desktop.address }) };
    }
    return this.current.driver;
  }

  get tools(): Tool[] {
    return driverTools(() => this.driver);
  }

  [Symbol.dispose](): void {
    this.current?.driver.close();
  }
}

function trainingTools({ environment, shipped }: Booted, task: object | null): Tool[] {
  const input = z.strictObject({});
  const reset = defineTool({
    name: "reset",
    description: "Replaces the desktop with a new one at the task's start, and answers once the window is ready.",
    input,
    mutation: true,
    async run(_, signal) {
      const began = performance.now();
      const { title, className } = await environment.reset(signal);
      return { task, window: { title, class: className }, duration_ms: Math.round(performance.now() - began) };
    },
  });
  const grade = defineTool({
    name: "grade",
    description: "Lets the files settle, or closes the application where the task asks for that, and grades the home.",
    input,
    mutation: shipped?.task.read_after === "quit",
    async run(_, signal) {
      if (shipped) return gradeEnvironment(environment, shipped, signal);
      throw refusal("no_task", "The bundle holds no task.", "Export it with --task FILE.");
    },
  });
  return [reset, grade];
}

/** Serves `reset`, the driver's operations and `grade` as JSON lines, until the standard input ends. */
export function serveBundle(options: RunOptions, job: Job): Promise<void> {
  return withBundle({ ...options, keepSpare: true }, job, async (booted) => {
    using driving = new EnvironmentDriver(booted.environment);
    const task = booted.shipped ? { name: booted.shipped.task.name, prompt: booted.shipped.task.prompt } : null;
    const handshake = { ...(await driving.driver.handshake()), task };
    await serveLines({
      tools: [...trainingTools(booted, task), ...driving.tools],
      handshake,
      write: stdout.write,
      signal: job.signal,
    });
    job.signal.throwIfAborted();
  });
}
