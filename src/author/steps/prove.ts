import type { Step } from "../../build-format/build";
import { WITNESS_FILE, type WitnessResult } from "../../build-format/witness";
import type { Script } from "../../desktop/script";
import { witnessTask } from "../../witness/witness";
import { digestOf } from "../ledger";
import { type Build, FILES, fileDigest } from "./build";

const scriptDigest = (script: Script | undefined) => script && [script.path, fileDigest(script.path)];

/** A witness that did not hold is not finished: the next build tries it again. */
export async function prove(build: Build): Promise<Step["status"]> {
  const { recipe, settings, job, hidden } = build;
  const { demonstration, rightSolutions } = recipe;
  const wrongSolutions = [...recipe.wrongSolutions, ...(recipe.idle ? [recipe.idle] : [])];
  const inputs = [
    digestOf(build.path(FILES.bundle)),
    build.ledger.stampOf("export"),
    [[demonstration], rightSolutions, wrongSolutions].map((scripts) => scripts.map(scriptDigest)),
    [settings.settleSeconds ?? null, settings.openGl ?? null, settings.expose ?? []],
  ];
  const status = await build.unlessFinished({ name: "witness", inputs, outputs: [FILES.witness] }, async () => {
    const calibration = recipe.taskFile
      ? undefined
      : { idles: build.homesOf("open_and_close", "idle"), replays: build.homesOf("replay") };
    const places = { bundle: build.path(FILES.bundle), output: build.path(FILES.witness), hidden };
    const { outcome } = (
      await witnessTask({ ...settings, ...places, demonstration, rightSolutions, wrongSolutions, calibration }, job)
    ).normalized_result;
    return outcome === "proven" || outcome === "partial";
  });
  build.witness = build.adopt<WitnessResult>(FILES.witness, WITNESS_FILE);
  return status;
}
