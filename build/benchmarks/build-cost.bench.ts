import { existsSync } from "node:fs";
import { join } from "node:path";
import { FIXTURES, REA } from "../../test/support/rea";
import { scratchFolder } from "../../test/support/scratch";
import { interleave, measureProcess, report } from "./measure";

// Builds the Mousepad recipe, as it was released, with this rea and with the released one, which plays no probe.

const RELEASED_COMMIT = "1fd57a9";
const root = join(FIXTURES, "..");

function shell(script: string, ...words: string[]): void {
  const { exitCode, stderr } = Bun.spawnSync(["bash", "-eo", "pipefail", "-c", script, "bash", ...words], {
    cwd: root,
  });
  if (exitCode !== 0) throw new Error(`${script} exited ${exitCode}: ${stderr}`);
}

const released = scratchFolder();
shell(`git archive ${RELEASED_COMMIT} | tar -x -C "$1" && "$1/build/compile" --host`, released);
const executable = ["x64", "arm64"].map((cpu) => join(released, `dist/rea-linux-${cpu}`)).find(existsSync) ?? "";

const recipe = join(released, "fixtures/recipes/mousepad");
const building = (program: string) => () =>
  measureProcess([program, "build", recipe, "--output", join(scratchFolder(), "built")]).seconds;
const { before, now } = await interleave(Number(process.env.RUNS ?? 3), {
  before: building(executable),
  now: building(REA),
});
report("building Mousepad with its probes, against the released rea", now / before, "×", {
  atMost: 1.5,
  detail: `${now.toFixed(1)} s against ${before.toFixed(1)} s`,
});
