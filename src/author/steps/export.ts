import type { Step } from "../../build-format/build";
import type { Target } from "../../bundle/manifest";
import { UBUNTU_24_04 } from "../../capture-format/archives";
import { openCapture } from "../../capture-format/reader";
import { readTaskFile } from "../../checks/task/file";
import { parseScreenSize } from "../../core/screen-size";
import { isActionLog } from "../../desktop/script";
import { beyondAgentenv } from "../../export/agentenv/expressible";
import { type ExportRequest, exportCapture } from "../../export/export-capture";
import { digestOf } from "../ledger";
import { applicationsOf } from "../recipe";
import { type Build, FAMILY_FILE, FILES, writeEvidence } from "./build";

/** Unless one is asked for, it is agentenv wherever that can grade the task. */
function targetFor({ settings, limitations }: Build, taskFile: string): Target {
  if (settings.export.target) return settings.export.target;
  const why = beyondAgentenv(readTaskFile(taskFile));
  if (why) limitations.push(`The bundle is for Harbor, because the task ${why}.`);
  return why ? "harbor" : "agentenv";
}

/** With the build's family, once it has one. */
export async function writeBundle(build: Build): Promise<Step["status"]> {
  const { recipe, settings, job } = build;
  const [capture, task] = [build.path(FILES.capture), build.path(FILES.task)];
  const { distribution, release } = openCapture(capture).result.host;
  const onBase = distribution === UBUNTU_24_04.id && release === UBUNTU_24_04.version;
  const target = targetFor(build, task);
  if (!onBase && !settings.export.byName && target === "agentenv") {
    const sentence = "This machine is not Ubuntu 24.04, so --by-name is implied.";
    build.limitations.push(sentence);
    job.progress({ phase: "export", message: sentence });
  }
  // The build's own log holds the passwords that may be shipped.
  const hasOwnLog = recipe.passwords && recipe.demonstration && isActionLog(recipe.demonstration);
  const solution = (hasOwnLog && build.recordedSolution) || (build.ownSolution ?? build.solution);
  const screen = settings.screen ?? parseScreenSize(recipe.screen);
  const [first, ...others] = applicationsOf(recipe);
  const familyFiles = build.ifWritten(FAMILY_FILE) ? [build.path(FAMILY_FILE)] : [];
  const options = { ...settings.export, variants: familyFiles.length > 0 ? settings.export.variants : undefined };
  const request: ExportRequest = {
    ...options,
    familyFiles,
    target,
    solutions: target === "harbor" && solution ? [solution.path] : [],
    byName: settings.export.byName || !onBase,
    allowHostOnly: true,
    extraPackages: recipe.packages,
    windowClass: first.window_class,
    otherWindowClasses: others.map(({ window_class }) => window_class),
    screen,
    capture,
    taskFiles: [task],
    output: build.path(FILES.bundle),
  };
  const inputs = [
    build.ledger.stampOf("capture"),
    digestOf(task),
    { ...options, target },
    ...familyFiles.map(digestOf),
  ];
  return build.unlessFinished({ name: "export", inputs, outputs: [FILES.bundle, FILES.export] }, async () => {
    build.ledger.clear({ name: "witness", outputs: [FILES.witness] });
    writeEvidence(build.path(FILES.export), await exportCapture(request, job));
    return true;
  });
}

export async function exportBundle(build: Build): Promise<Step["status"]> {
  const status = await writeBundle(build);
  build.adopt(FILES.export);
  return status;
}
