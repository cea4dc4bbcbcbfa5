import { join } from "node:path";
import { witnessResultSchema } from "../../src/build-format/witness";
import { createEvidence } from "../../src/core/evidence";
import { encodePng } from "../../src/driver/x11/pixels";
import { outcomeOf } from "../../src/witness/outcome";
import { put } from "../support/apt-root";
import { rea } from "../support/rea";
import { scratchFolder } from "../support/scratch";

export async function reported(...words: string[]) {
  const { exitCode, stdout, json } = await rea(["report", ...words]);
  if (exitCode !== 0) throw new Error(stdout);
  return json.path;
}

/** A black screen of 64×40 with one window of 20×10 at 8,4. */
function screenshot(shade: number) {
  const data = Buffer.alloc(64 * 40 * 4);
  for (let y = 4; y < 14; y++) data.fill(shade, (y * 64 + 8) * 4, (y * 64 + 28) * 4);
  return encodePng({ width: 64, height: 40, data });
}

/** A witness whose wrong attempt passes, so that it is broken. `text` stands wherever a user's words can. */
export function recordedWitness(text = "Maple", folder = scratchFolder()) {
  const stage = (name: string, kind: string, expected: string, verdict: string, note: string) => {
    put(join(folder, name, "home/note.txt"), `Room: ${note}\n`);
    put(join(folder, name, "home/.config/size"), `${name}\n`);
    put(join(folder, name, "before.png"), screenshot(100));
    put(join(folder, name, "after.png"), screenshot(verdict === "pass" ? 200 : 100));
    const check = { id: "room", kind: "lines_present", file: "note.txt", verdict, expected: text, found: note };
    return {
      name,
      kind,
      script: null,
      expected,
      verdict,
      ...(verdict === expected ? { status: "held" } : { status: "broken", reason: `It passes with ${note}.` }),
      checks: [{ ...check, id: "either", kind: "any_of", checks: [check] }],
      verifier: { status: "agrees", verdict },
      quit: null,
      screenshots: { before: `${name}/before.png`, after: `${name}/after.png` },
      home: `${name}/home`,
      timings_ms: { boot: 900, script: 2000, settle: 500, grade: 100, total: 3500 },
    };
  };
  const stages = [
    stage("seed", "seed", "fail", "fail", "Birch"),
    stage("solution", "solution", "pass", "pass", text),
    stage("wrong", "fail", "fail", "pass", `${text} Oak`),
  ];
  const survivor = {
    kind: "add_content",
    expected: "fail",
    verdict: "pass",
    file: text,
    description: `Adding ${text} passes.`,
  };
  const result = witnessResultSchema.parse({
    format_version: 1,
    title: text,
    task: { name: "room", prompt: `Book ${text}.`, read_after: "settle" },
    outcome: outcomeOf(stages),
    stages,
    audit: { mutations: 5, handled: 4, score: 0.8, survivors: [survivor] },
    duration_ms: 9000,
  });
  const evidence = createEvidence("witness_desktop_application_task", {
    subject: { name: "room" },
    parameters: {},
    result,
    limitations: [`${text} was not tried.`],
  });
  put(join(folder, "witness.json"), JSON.stringify(evidence));
  return { folder, evidence };
}

/** A build folder named `name` in `parent`: witnessed, or stopped by `error` in its capture. */
export function recordedBuild(parent: string, name: string, error?: object) {
  const folder = join(parent, name);
  const witness = error ? null : recordedWitness("Maple", join(folder, "witness")).evidence.normalized_result;
  const recipe = {
    name,
    recipe: `/recipes/${name}`,
    folder,
    outcome: witness?.outcome ?? "error",
    steps: [{ name: "capture", status: error ? "failed" : "done", duration_ms: 1 }],
    runs: [],
    task_source: null,
    files: {
      capture: witness && "capture",
      draft: null,
      task: null,
      export: null,
      bundle: null,
      witness: witness && "witness",
    },
    witness,
    error,
    limitations: [],
    duration_ms: 61_000,
  };
  const evidence = createEvidence("build_desktop_application_environment", {
    subject: { name, local_path: folder },
    parameters: {},
    result: { format_version: 1, outcome: recipe.outcome, learned_from_examples: false, recipes: [recipe] },
    limitations: [],
  });
  put(join(folder, "build.json"), JSON.stringify(evidence));
  return folder;
}
