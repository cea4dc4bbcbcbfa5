import { interruption } from "../../core/errors";
import type { Job } from "../../core/progress";
import type { ToolSet } from "../../core/tool-set";
import { agent } from "../../episode/agent";
import { type RunOptions, type RunResult, runBundle } from "../../episode/run";
import { agentService } from "../screen-tools";
import { isBehindFront } from "./front";
import { serveMcpOnStdio } from "./stdio";

/**
 * Gives an agent the driver's tools and nothing else, and grades once it has disconnected. Clients signal their server
 * soon after they disconnect, so from then on a signal no longer interrupts.
 */
export async function runForAgent(options: RunOptions, toolSet: ToolSet, job: Job): Promise<RunResult> {
  const interrupted = new AbortController();
  const interrupt = (): void => interrupted.abort(job.signal.reason ?? interruption());
  job.signal.addEventListener("abort", interrupt);
  if (isBehindFront()) process.once("disconnect", interrupt);
  if (isBehindFront() && !process.connected) interrupt();
  const client = agent(async (driver, signal) => {
    const screen = await (await driver.connections.requireDisplay("an agent")).screen();
    await serveMcpOnStdio(
      agentService(toolSet, () => driver, screen),
      signal,
    );
    job.signal.removeEventListener("abort", interrupt);
    process.off("disconnect", interrupt);
    signal.throwIfAborted();
  });
  const result = await runBundle({ ...options, untrusted: true }, () => client, {
    progress: job.progress,
    signal: interrupted.signal,
  }).finally(() => process.off("disconnect", interrupt));
  // The standard output is the agent's.
  job.progress({
    phase: "grade",
    message: `The verdict: ${result.verdict ?? "none"}.`,
    event: { kind: "graded", ...result },
  });
  return result;
}
