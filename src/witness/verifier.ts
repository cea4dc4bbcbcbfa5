import { z } from "zod";
import { type VerifierAnswer, verdictSchema } from "../build-format/witness";
import { windowsFileBeside } from "../bundle/windows-file";
import type { TaskResult } from "../checks/result";
import { shellQuote } from "../core/shell-quote";
import { SYSTEM_PATH } from "../desktop/requirements";
import type { EndState } from "../episode/end-state";
import { runProgram, selfCommand } from "../host/programs";

const TIMEOUT_MS = 300_000;
const answerSchema = z.object({
  verdict: verdictSchema,
  score: z.number().nullable().optional(),
  checks: z.array(z.object({ id: z.string(), verdict: verdictSchema })),
  error: z.string().optional(),
});

export const NO_PYTHON = "python3 is not installed, so the bundle's own verifier was not run.";

export const NO_VERIFIER = "This variant was not written out as a plain task, so it has no verify.py to test.";

export function findPython(): string | undefined {
  return Bun.which("python3", { PATH: process.env.PATH ?? SYSTEM_PATH }) ?? undefined;
}

function parseAnswer(stdout: Buffer): z.infer<typeof answerSchema> | undefined {
  try {
    return answerSchema.parse(JSON.parse(stdout.toString()));
  } catch {
    return undefined;
  }
}

/**
 * Tests the bundle's verify.py on a kept end state. It grades with this same rea, so it is no second opinion: a result other than
 * `own` shows that the task or the seed inside it is not the bundle's.
 */
export async function askVerifier(
  verifier: string | undefined,
  { home, ending = {}, windows }: EndState,
  own: TaskResult,
  signal: AbortSignal,
): Promise<VerifierAnswer> {
  if (!verifier) return { status: "not_run", verdict: null, reason: NO_VERIFIER };
  const python = findPython();
  if (!python) return { status: "not_run", verdict: null, reason: NO_PYTHON };
  const env = { ...process.env, REA_COMMAND: selfCommand().map(shellQuote).join(" ") };
  const given = { ...ending, windows: windows && windowsFileBeside(home) };
  const flags = Object.entries(given).flatMap(([name, value]) => (value === undefined ? [] : `--${name}=${value}`));
  const run = await runProgram([python, "-I", "-B", verifier, "--home", home, ...flags], {
    timeoutMs: TIMEOUT_MS,
    env,
    signal,
  });
  signal.throwIfAborted();
  const answer = run.outcome === "exited" ? parseAnswer(run.stdout) : undefined;
  if (!answer || answer.error !== undefined) {
    const cause = run.outcome === "exited" ? run.stderr.trim().slice(-1000) || "it printed no result" : run.reason;
    return { status: "error", verdict: null, reason: `The bundle's verifier gave no verdict: ${cause}` };
  }
  const differences = [
    { what: "the task", ours: own.verdict, theirs: answer.verdict },
    // The verifier of a bundle that rea 0.1.0 exported gives no score.
    ...(answer.score === undefined ? [] : [{ what: "the score", ours: own.score, theirs: answer.score }]),
    ...own.checks.map((check, at) => ({ what: check.id, ours: check.verdict, theirs: answer.checks[at]?.verdict })),
  ]
    .filter(({ ours, theirs }) => ours !== theirs)
    .map(({ what, ours, theirs }) => `for ${what} it says ${theirs ?? "nothing"} and rea ${ours}`);
  if (differences.length === 0) return { status: "agrees", verdict: answer.verdict };
  return {
    status: "disagrees",
    verdict: answer.verdict,
    reason: `The bundle's verifier does not reproduce the grade: ${differences.join("; ")}.`,
  };
}
