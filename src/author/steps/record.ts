import { rmSync } from "node:fs";
import type { Step } from "../../build-format/build";
import { canonicalJson } from "../../core/json";
import { screenSizeText } from "../../core/screen-size";
import { readActionLog, writeActionLog } from "../../driver/log/action-log";
import type { LogStep } from "../../driver/log/step";
import { join } from "../../host/path";
import { systemPath } from "../../host/path-bytes";
import { readRunRecord } from "../calibration";
import { captureDemonstration } from "../demonstration";
import { rightEndingOf } from "../kinds/right-ending";
import { type Build, FILES, fileDigest, SOLUTION_LOG } from "./build";

const DEMONSTRATION = { name: "demonstration", kind: "demonstration" } as const;

/**
 * Ends the recorded log as the demonstration ended, or else with the recipe's right ending. A demonstration that lacks
 * that ending is no solution by itself, so the log stands in for it.
 */
function endSolution(build: Build, folder: string): void {
  const [given, right] = [readRunRecord(folder).ending, rightEndingOf(build.recipe)];
  const log = build.path(SOLUTION_LOG);
  const ending = given ?? right;
  const logged = build.recordedSolution ? readActionLog(log) : [];
  const steps: LogStep[] = [
    ...build.recordedSteps,
    ...(ending ? [{ operation: "finish" as const, input: ending }] : []),
  ];
  if (steps.length === 0) rmSync(systemPath(log), { force: true });
  else if (!Bun.deepEquals(logged.find(({ operation }) => operation === "finish")?.input, ending))
    writeActionLog(log, steps);
  if (!right || given) return;
  build.ownSolution = undefined;
  build.solution = build.recordedSolution;
}

export async function capture(build: Build): Promise<Step["status"]> {
  const { recipe, settings, job, hidden, passwords } = build;
  const launch = [recipe.desktop_entry, recipe.executable, recipe.arguments, recipe.packages, recipe.window_class];
  const inputs = [launch, fileDigest(recipe.home), fileDigest(recipe.demonstration?.path), settings.isolated];
  const screen = settings.screen ? screenSizeText(settings.screen) : recipe.screen;
  if (screen) inputs.push(screen);
  if (recipe.applications ?? recipe.services)
    inputs.push(canonicalJson([recipe.applications ?? [], recipe.services ?? []]));
  const passwordDigest = passwords.digest();
  if (passwordDigest) inputs.push(passwordDigest);
  const folder = join("runs", DEMONSTRATION.name);
  const plan = { name: "capture", inputs, outputs: [FILES.capture, "runs"], outlastsReleases: true };
  try {
    const status = await build.unlessFinished(plan, async () => {
      const places = {
        output: build.path(FILES.capture),
        folder: build.path(folder),
        log: build.path(SOLUTION_LOG),
        hidden,
      };
      rmSync(systemPath(places.log), { force: true });
      await passwords.guarding(places, () =>
        settings.slots.take(() => {
          job.progress({ phase: "capture", message: "Capturing the demonstration" });
          return captureDemonstration(recipe, places, settings, job);
        }),
      );
      return true;
    });
    build.adopt(FILES.capture, "capture.json");
    endSolution(build, build.path(folder));
    build.limitations.push(...passwords.limitationsOf(build.path(SOLUTION_LOG)));
    return status;
  } finally {
    build.runs.push(build.describeRun(DEMONSTRATION));
  }
}
