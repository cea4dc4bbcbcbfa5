import { readdirSync } from "node:fs";
import { join } from "node:path";
import { buildResultSchema } from "../../src/build-format/build";
import { FIXTURES, rea } from "../../test/support/rea";
import { scratchFolder } from "../../test/support/scratch";
import { report } from "./measure";

// Builds the recipes of fixtures/kinds with all their right and wrong solutions. RECIPES="a b" picks some.

const { RECIPES, JOBS = "2" } = process.env;
const names = RECIPES?.trim().split(/\s+/) ?? readdirSync(join(FIXTURES, "kinds")).sort();
let proven = 0;
for (const name of names) {
  const { json } = await rea([
    "build",
    join(FIXTURES, "kinds", name),
    "--output",
    join(scratchFolder(), "built"),
    "--jobs",
    JOBS,
  ]);
  const build = json.error ? undefined : buildResultSchema.parse(json.normalized_result).recipes[0];
  const { stages = [], reasons = [] } = build?.witness ?? {};
  const troubles = [
    (json.error ?? build?.error)?.message,
    ...reasons,
    ...stages.map(({ name, reason }) => reason && `${name}: ${reason}`),
  ];
  if (build?.outcome === "proven") proven++;
  const seconds = Math.round((build?.duration_ms ?? 0) / 1000);
  console.log(
    `${name}: ${build?.outcome ?? "refused"}, ${stages.length} stages, ${seconds} s`,
    ...troubles.filter(Boolean),
  );
}
report("recipes proven", proven, "", { atLeast: names.length, detail: `of ${names.length}` });
