import { z } from "zod";
import { refusal } from "../core/errors";
import type { Job } from "../core/progress";
import { EnvironmentDriver } from "../episode/agent";
import { gradeEnvironment } from "../episode/grading";
import { type OpenBundle, openBundle, type RunOptions } from "../episode/run";
import { stdout } from "../host/standard-streams";
import { serveLines } from "./line-server";
import { actTool } from "./screen-tools";
import { defineTool, driverTools, type Tool } from "./tools";

function trainingTools({ environment, shipped }: OpenBundle, task: object | null): Tool[] {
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
export async function serveBundle(options: RunOptions, { signal }: Job): Promise<void> {
  await using opened = await openBundle({ ...options, keepSpare: true });
  const { environment, shipped } = opened;
  await environment.reset(signal);
  using driving = new EnvironmentDriver(environment);
  const task = shipped ? { name: shipped.task.name, prompt: shipped.task.prompt } : null;
  const handshake = { ...(await driving.driver.handshake()), task };
  const tools = [...trainingTools(opened, task), ...driverTools(() => driving.driver), actTool(() => driving.driver)];
  await serveLines({ tools, handshake, write: stdout.write, signal });
  signal.throwIfAborted();
}
