import { readFileSync } from "node:fs";
import type { Step } from "../../build-format/build";
import { familyResultSchema } from "../../build-format/family";
import { readBundle } from "../../bundle/manifest";
import { servedBy, servedViews } from "../../bundle/served-home";
import { seedTree } from "../../bundle/shipped-seed";
import { readActionLog } from "../../driver/log/action-log";
import { shippedTask } from "../../episode/grading";
import type { FileTree } from "../../host/file-tree";
import { publishPrivateFile } from "../../host/private-files";
import { type MadeFamily, makeFamily, noFamily } from "../family/make-family";
import { undoneValues } from "../family/undone-values";
import { VARIANT_RUNS, VariantPlayer } from "../family/variant-player";
import { digestOf } from "../ledger";
import { type Build, FAMILY_FILE, FILES, SOLUTION_LOG } from "./build";
import { writeBundle } from "./export";

const RESULT_FILE = "vary.json";
const OUTPUTS = [RESULT_FILE, FAMILY_FILE];

async function familyOf(build: Build): Promise<MadeFamily & { episodes: number }> {
  const replay = build.runs.find(({ name }) => name === "replay");
  const [home] = build.homesOf("demonstration");
  if (build.recordedSteps.length === 0 || replay?.reason || !home) {
    const reason = "No recorded log reproduces the demonstration, so it cannot be played with other values.";
    return { ...noFamily(reason), episodes: 0 };
  }
  // The probes play on the bundle itself, which the next step writes again with its family.
  await writeBundle(build);
  const shipped = shippedTask(readBundle(build.path(FILES.bundle)), undefined);
  const read = (home: FileTree) => servedViews(home, servedBy(shipped.bundle.plan));
  const demonstrated = read(home);
  const idle = [seedTree(shipped.bundle), ...build.homesOf("open_and_close", "idle", "cancel", "omit")].map(read);
  const player = new VariantPlayer(build, shipped);
  const made = await makeFamily({
    shipped,
    log: readActionLog(build.path(SOLUTION_LOG)),
    play: player.play,
    parameters: build.recipe.parameters,
    demonstrated,
    undone: undoneValues(shipped.task, demonstrated, idle),
  });
  player.removeUnused();
  return { ...made, episodes: player.episodes };
}

/** A family that an earlier build left must not pass for this one's. Its episodes stay, for the next build that varies. */
export function withdrawFamily(build: Build): void {
  if (build.ifWritten(RESULT_FILE) ?? build.ifWritten(VARIANT_RUNS))
    build.ledger.clear({ name: "vary", outputs: OUTPUTS });
}

export async function vary(build: Build): Promise<Step["status"]> {
  const { recipe, ledger } = build;
  const inputs = [ledger.stampOf("capture"), digestOf(build.path(FILES.task)), recipe.parameters ?? null];
  const stored = () => familyResultSchema.parse(JSON.parse(readFileSync(build.path(RESULT_FILE), "utf8")));
  const outputs = build.ifWritten(RESULT_FILE) && stored().reason ? [RESULT_FILE] : OUTPUTS;
  const status = await build.unlessFinished({ name: "vary", inputs, outputs }, async () => {
    ledger.clear({ name: "vary", outputs: OUTPUTS });
    const { family, result, episodes } = await familyOf(build);
    if (family) publishPrivateFile(build.path(FAMILY_FILE), `${JSON.stringify(family)}\n`);
    publishPrivateFile(build.path(RESULT_FILE), `${JSON.stringify({ ...result, episodes }, null, 2)}\n`);
    return true;
  });
  build.family = stored();
  if (build.family.reason) build.limitations.push(`The task builds as one task, and no family. ${build.family.reason}`);
  return status;
}
