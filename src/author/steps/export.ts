import type { Step } from "../../build-format/build";
import { UBUNTU_24_04 } from "../../capture-format/archives";
import { openCapture } from "../../capture-format/reader";
import { parseScreenSize } from "../../core/screen-size";
import { isActionLog } from "../../desktop/script";
import { type ExportRequest, exportCapture } from "../../export/export-capture";
import { digestOf } from "../ledger";
import { type Build, FILES, writeEvidence } from "./build";

export async function exportBundle(build: Build): Promise<Step["status"]> {
  const { recipe, settings, job } = build;
  const [capture, task] = [build.path(FILES.capture), build.path(FILES.task)];
  const { distribution, release } = openCapture(capture).result.host;
  const onBase = distribution === UBUNTU_24_04.id && release === UBUNTU_24_04.version;
  if (!onBase && !settings.export.byName && settings.export.target === "agentenv") {
    const sentence = "This machine is not Ubuntu 24.04, so --by-name is implied.";
    build.limitations.push(sentence);
    job.progress({ phase: "export", message: sentence });
  }
  // The build's own log holds the passwords that may be shipped.
  const hasOwnLog = recipe.passwords && recipe.demonstration && isActionLog(recipe.demonstration);
  const solution = (hasOwnLog && build.recordedSolution) || (recipe.demonstration ?? build.solution);
  const screen = settings.screen ?? parseScreenSize(recipe.screen);
  const request: ExportRequest = {
    ...settings.export,
    solutions: settings.export.target === "harbor" && solution ? [solution.path] : [],
    byName: settings.export.byName || !onBase,
    allowHostOnly: true,
    extraPackages: recipe.packages,
    windowClass: recipe.window_class,
    screen,
    capture,
    taskFiles: [task],
    output: build.path(FILES.bundle),
  };
  const inputs = [build.ledger.stampOf("capture"), digestOf(task), settings.export];
  const status = await build.unlessFinished(
    { name: "export", inputs, outputs: [FILES.bundle, FILES.export] },
    async () => {
      build.ledger.clear({ name: "witness", outputs: [FILES.witness] });
      writeEvidence(build.path(FILES.export), await exportCapture(request, job));
      return true;
    },
  );
  build.adopt(FILES.export);
  return status;
}
