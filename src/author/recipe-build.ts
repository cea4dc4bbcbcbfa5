import type { RecipeBuild, Step } from "../build-format/build";
import { asReaError } from "../core/errors";
import { type Build, FILES } from "./steps/build";
import { draft } from "./steps/draft";
import { exportBundle } from "./steps/export";
import { prove } from "./steps/prove";
import { capture } from "./steps/record";
import { playRuns } from "./steps/runs";
import { vary, withdrawFamily } from "./steps/vary";

const STEPS = ["capture", "runs", "draft", "vary", "export", "witness"] as const;
/** Each step is skipped when the ledger has it from the same inputs. */
const WORK = { capture, runs: playRuns, draft, vary, export: exportBundle, witness: prove };

/** Builds up to the step `last`. A step that fails ends the build with an `error`. Only an interruption is thrown. */
export async function runSteps(build: Build, last: Step["name"] = "witness"): Promise<RecipeBuild> {
  const steps: Step[] = [];
  let error: RecipeBuild["error"];
  const varies = build.settings.vary || build.recipe.parameters !== undefined;
  for (const name of STEPS) {
    if (name === "vary" && !varies) {
      if (!error && STEPS.indexOf(last) > STEPS.indexOf(name)) withdrawFamily(build);
      continue;
    }
    const began = performance.now();
    let status: Step["status"] = "not_run";
    try {
      if (!error && STEPS.indexOf(name) <= STEPS.indexOf(last)) status = await WORK[name](build);
    } catch (thrown) {
      build.job.signal.throwIfAborted();
      // A mistyped choice is the caller's to mend, and leaves the earlier build as it was.
      if (asReaError(thrown).code === "choice_unknown") throw thrown;
      [status, error] = ["failed", asReaError(thrown).toJSON()];
      clearFrom(build, name);
    }
    const taken = Math.round(performance.now() - began);
    if (status === "done") build.ledger.noteDuration(name, taken);
    steps.push({ name, status, duration_ms: (status === "kept" && build.ledger.durationOf(name)) || taken });
    if (status === "not_run") continue;
    const message = `${name}: ${status === "kept" ? "kept from the earlier build" : status}`;
    build.job.progress({ phase: name, message, event: { kind: "step", name, status } });
  }
  if (!error && last !== "witness") build.limitations.push("The witness was not run, so nothing is proven yet.");
  const files = Object.entries(FILES).map(([name, path]) => [name, build.ifWritten(path)]);
  return {
    name: build.recipe.name,
    recipe: build.recipe.folder,
    folder: build.ledger.folder,
    outcome: error ? "error" : (build.witness?.outcome ?? "partial"),
    steps,
    runs: build.runs,
    task_source: build.taskSource,
    files: Object.fromEntries(files) as RecipeBuild["files"],
    ...(build.family && { family: build.family }),
    witness: build.witness,
    ...(error && { error }),
    limitations: [...new Set(build.limitations)],
    duration_ms: steps.reduce((sum, step) => sum + step.duration_ms, 0),
  };
}

/** After a failure, an earlier build's bundle and proof must not pass for this one's. */
function clearFrom(build: Build, failed: Step["name"]): void {
  build.ledger.clear({ name: "witness", outputs: [FILES.witness] });
  if (failed !== "witness") build.ledger.clear({ name: "export", outputs: [FILES.bundle, FILES.export] });
}
