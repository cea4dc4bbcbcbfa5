import { existsSync, readFileSync } from "node:fs";
import { WITNESS_FILE, type WitnessResult } from "../build-format/witness";
import { CONTAINER } from "../bundle/container-layout";
import type { EpisodeFile } from "../bundle/episode-file";
import { asReaError, refusal } from "../core/errors";
import type { Job } from "../core/progress";
import { readScript, type Script } from "../desktop/script";
import { replayed, scripted } from "../episode/actors";
import type { Environment } from "../episode/environment";
import { dirname, join } from "../host/path";
import { listNames } from "../host/path-bytes";
import type { PlannedTask } from "./plan";

export type Stop = Required<Pick<EpisodeFile, "stopped_by">> & Pick<EpisodeFile, "agent_error">;

/** Plays one episode, whose files go to `folder`. Its own crash is a `Stop`: what it throws is rea's trouble. */
export type Agent = (
  turn: { environment: Environment; planned: PlannedTask; folder: string },
  job: Job,
) => Promise<Stop>;

export const nop: Agent = async () => ({ stopped_by: "exit" });

function shippedSolution({ verifier }: PlannedTask): string | undefined {
  if (!verifier) return undefined;
  // The verifier is tests/verify.py in a Harbor task's folder.
  const folder = join(dirname(dirname(verifier)), "solution");
  const name = existsSync(folder) && listNames(folder).find((each) => each.startsWith(`${CONTAINER.solutionStem}.`));
  return name ? join(folder, name) : undefined;
}

/** The build's log, unless the build found that only the recipe's script does the task. */
function builtSolution({ bundle }: PlannedTask): string | undefined {
  const build = dirname(bundle.folder);
  const [log, witness] = [join(build, "solve.jsonl"), join(build, "witness", WITNESS_FILE)];
  const result: WitnessResult | undefined = existsSync(witness)
    ? JSON.parse(readFileSync(witness, "utf8")).normalized_result
    : undefined;
  const proven = result?.stages.find(({ kind }) => kind === "solution")?.script ?? undefined;
  return (proven?.endsWith(".jsonl") === false ? [proven] : [log, proven]).find((path) => path && existsSync(path));
}

function solutionOf(planned: PlannedTask): Script {
  const path = shippedSolution(planned) ?? builtSolution(planned);
  if (path) return readScript(path, dirname(path));
  throw refusal(
    "no_solution",
    `The task ${planned.task.name} of ${planned.bundle.folder} has no solution for the oracle to play.`,
    "Name the bundle where `rea build` left it, or one that was exported to Harbor with --solution.",
  );
}

/** Plays each task's own solution. Refuses now if a task has none. */
export function oracle(tasks: readonly PlannedTask[], timeoutSeconds: number): Agent {
  const terms = { scriptTimeoutSeconds: timeoutSeconds };
  const solverOf = (planned: PlannedTask) =>
    planned.oracle ? replayed(planned.oracle, terms) : scripted(solutionOf(planned), terms);
  const solvers = new Map(tasks.map((planned) => [planned.key, solverOf(planned)]));
  return async ({ environment, planned }, job) => {
    const solve = solvers.get(planned.key) ?? solverOf(planned);
    try {
      await solve(environment, job);
      return { stopped_by: "exit" };
    } catch (thrown) {
      job.signal.throwIfAborted();
      const { code, message } = asReaError(thrown);
      return code === "script_timed_out" ? { stopped_by: "timeout" } : { stopped_by: "crash", agent_error: message };
    }
  };
}
