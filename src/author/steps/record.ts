import { rmSync } from "node:fs";
import type { Step } from "../../build-format/build";
import { screenSizeText } from "../../core/screen-size";
import { join } from "../../host/path";
import { systemPath } from "../../host/path-bytes";
import { captureDemonstration } from "../demonstration";
import { type Build, FILES, fileDigest, SOLUTION_LOG } from "./build";

const DEMONSTRATION = { name: "demonstration", kind: "demonstration" } as const;

export async function capture(build: Build): Promise<Step["status"]> {
  const { recipe, settings, job, hidden, passwords } = build;
  const launch = [recipe.desktop_entry, recipe.executable, recipe.arguments, recipe.packages, recipe.window_class];
  const inputs = [launch, fileDigest(recipe.home), fileDigest(recipe.demonstration?.path), settings.isolated];
  const screen = settings.screen ? screenSizeText(settings.screen) : recipe.screen;
  if (screen) inputs.push(screen);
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
    build.limitations.push(...passwords.limitationsOf(build.path(SOLUTION_LOG)));
    return status;
  } finally {
    build.runs.push(build.describeRun(DEMONSTRATION));
  }
}
