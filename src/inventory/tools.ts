import { withoutCredentials } from "../capture-format/archives";
import { interruption } from "../core/errors";
import { runProgram, type Variables } from "../host/programs";

export const TOOL_TIMEOUT_MS = 30_000;

/** How dpkg's and apt's programs are run. */
export interface Tools {
  env: Variables;
  signal: AbortSignal;
  timeoutMs: number;
}

/** A program gave no answer, so what it was asked stays unknown. The message holds no credential. */
export class NoAnswer extends Error {}

/** Turns a NoAnswer into a value, for `catch`. */
export function asNoAnswer(error: unknown): NoAnswer {
  if (error instanceof NoAnswer) return error;
  throw error;
}

/** The program's output, in the C locale. `isAnswer` tells which of its failures are answers all the same. */
export async function ask(
  tools: Tools,
  command: readonly string[],
  isAnswer: (exitCode: number, stderr: string) => boolean = () => false,
): Promise<string> {
  const env = { ...tools.env, LC_ALL: "C", LANGUAGE: "C" };
  const result = await runProgram(command, { ...tools, env });
  if (tools.signal.aborted) throw interruption();
  if (result.outcome === "not_started") throw new NoAnswer(`${command[0]} could not be started`);
  if (result.outcome !== "exited") throw new NoAnswer(result.reason);
  if (result.exitCode === 0 || isAnswer(result.exitCode, result.stderr)) return result.stdout.toString();
  const complaint = withoutCredentials(result.stderr.trim().split("\n")[0] ?? "").slice(0, 300);
  throw new NoAnswer(`${command[0]} exited with status ${result.exitCode}${complaint && ` (${complaint})`}`);
}
