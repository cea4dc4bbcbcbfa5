import type { Job } from "../core/progress";
import { type RunOptions, type RunResult, runBundle, type Worker } from "../environment/run";
import { EnvironmentDriver } from "../environment/serve";
import { serveMcpOnStdio } from "./stdio";

/**
 * Gives an agent the driver's tools and nothing else, and grades once it has disconnected. Clients signal their server
 * soon after they disconnect, so from then on a signal no longer interrupts.
 */
export async function runForAgent(options: RunOptions, job: Job): Promise<RunResult> {
  const interrupted = new AbortController();
  const interrupt = (): void => interrupted.abort(job.signal.reason);
  job.signal.addEventListener("abort", interrupt);
  const serve: Worker = async ({ environment }, { signal }) => {
    using driving = new EnvironmentDriver(environment);
    await serveMcpOnStdio({ tools: driving.tools }, signal);
    job.signal.removeEventListener("abort", interrupt);
    signal.throwIfAborted();
  };
  const result = await runBundle(options, serve, { progress: job.progress, signal: interrupted.signal });
  // The standard output is the agent's.
  job.progress({
    phase: "grade",
    message: `The verdict: ${result.verdict ?? "none"}.`,
    event: { kind: "graded", ...result },
  });
  return result;
}
