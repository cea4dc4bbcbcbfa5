import { readFileSync } from "node:fs";
import type { BuildRun, Step } from "../../build-format/build";
import { openCapture } from "../../capture-format/reader";
import { canShiftClock } from "../../desktop/clock-shift";
import { allOf } from "../../episode/parallel";
import { join } from "../../host/path";
import { type PlannedRun, planRuns, playRun, UNSHIFTED_FILE } from "../calibration";
import { captureDemonstration } from "../demonstration";
import { type Build, FILES, fileDigest } from "./build";

const DEMONSTRATION = { name: "demonstration", kind: "demonstration" } as const;

function describeRun(build: Build, { name, kind }: Pick<BuildRun, "name" | "kind">, reason?: string): BuildRun {
  const written = (file: string) => build.ifWritten(join("runs", name, file));
  const screenshots = { before: written("before.png"), after: written("after.png") ?? written("failure.png") };
  return { name, kind, home: written("home"), ...(reason && { reason }), screenshots };
}

export async function capture(build: Build): Promise<Step["status"]> {
  const { recipe, settings, job, hidden } = build;
  const launch = [recipe.desktop_entry, recipe.executable, recipe.arguments, recipe.packages, recipe.window_class];
  const inputs = [launch, fileDigest(recipe.home), fileDigest(recipe.demonstration?.path), settings.isolated];
  const folder = join("runs", DEMONSTRATION.name);
  const plan = { name: "capture", inputs, outputs: [FILES.capture, "runs"] };
  try {
    const status = await build.unlessFinished(plan, async () => {
      const places = { output: build.path(FILES.capture), folder: build.path(folder), hidden };
      await settings.slots.take(() => {
        job.progress({ phase: "capture", message: "Capturing the demonstration" });
        return captureDemonstration(recipe, places, settings, job);
      });
      return true;
    });
    build.adopt(FILES.capture, "capture.json");
    return status;
  } finally {
    build.runs.push(describeRun(build, DEMONSTRATION));
  }
}

export async function playRuns(build: Build): Promise<Step["status"]> {
  const { recipe, settings, job, hidden } = build;
  if (recipe.taskFile) return "not_run";
  const capture = openCapture(build.path(FILES.capture));
  const playUnlessKept = async (run: PlannedRun) => {
    const name = join("runs", run.name);
    const plan = { name, inputs: [build.ledger.stampOf("capture"), fileDigest(run.script?.path)], outputs: [name] };
    let reason: string | undefined;
    const status = await build.unlessFinished(plan, async () => {
      const context = { recipe, capture, folder: build.path(name), hidden };
      reason = await settings.slots.take(() => playRun(run, context, settings, job));
      return reason === undefined;
    });
    return { status, run: describeRun(build, run, reason) };
  };

  const planned = planRuns(recipe, settings.learnFromExamples);
  const playable = planned.filter(({ kind }) => kind !== "replay" || canShiftClock());
  if (playable.length < planned.length) {
    build.limitations.push(
      "The demonstration was not replayed under another clock: that needs `sudo apt-get install faketime`.",
    );
  }
  const played = await allOf(playable.map(playUnlessKept));
  for (const { run } of played) {
    build.runs.push(run);
    const unshifted = build.ifWritten(join("runs", run.name, UNSHIFTED_FILE));
    if (unshifted) {
      build.limitations.push(
        `The ${run.name} ran on today's date, so a check may hold a date that is right only today. The shifted clock failed: ${readFileSync(build.path(unshifted), "utf8")}`,
      );
    }
    if (run.reason) build.limitations.push(`The ${run.name} run failed, so the draft does not use it: ${run.reason}`);
  }
  return played.every(({ status }) => status === "kept") ? "kept" : "done";
}
