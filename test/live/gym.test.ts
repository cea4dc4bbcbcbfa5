import { beforeAll, expect, test } from "bun:test";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { VERSION } from "../../src/core/version";
import { leftoversIn, MAPLE_TASK, plainBundle } from "../support/private-desktop";
import { PROJECT, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

const PYTHON = join(PROJECT, "dist/tools/gym/bin/python");
/** Ray listens on ports, and none of them is to be reached from outside. */
const LOOPBACK_ONLY = "bwrap --unshare-net --dev-bind / /".split(" ");
const installed = scratchFolder();

async function succeed(command, options = {}) {
  const { stdout, stderr, exitCode } = await run(command, options);
  expect({ exitCode, stderr: exitCode === 0 ? "" : stderr }).toEqual({ exitCode: 0, stderr: "" });
  return stdout;
}

const install = (source, target) =>
  succeed([PYTHON, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-index", "-t", target, source]);

/** Runs Python against the installed package, and requires that nothing of its desktops is left. */
async function python(...words) {
  const temporary = scratchFolder();
  const env = { PYTHONPATH: installed, TMPDIR: temporary, PYTHONDONTWRITEBYTECODE: "1" };
  const printed = await succeed([...LOOPBACK_ONLY, PYTHON, ...words], { env });
  for (let look = 0; look < 300 && leftoversIn(temporary).length > 0; look++) await Bun.sleep(100);
  expect(leftoversIn(temporary)).toEqual([]);
  return printed;
}

const TREES = {
  format_version: 2,
  name: "trees",
  prompt: "Add Maple and Oak — on a line each.",
  checks: ["Maple", "Oak"].map((id) => ({ id, kind: "lines_present", file: "note.txt", lines: [id] })),
  goals: ["Maple", "Oak"].map((id) => ({ id, description: id, checks: [id] })),
};
const KEPT = { ...MAPLE_TASK, name: "kept", checks: [{ id: "same", kind: "unchanged", file: "note.txt" }] };

beforeAll(() => install(PROJECT, installed));

test("the package installs from a git URL, typed and with rea's version", async () => {
  const [repository, target] = [scratchFolder(), scratchFolder()];
  for (const name of ["pyproject.toml", "package.json", "LICENSE", "docs/training.md", "python"])
    cpSync(join(PROJECT, name), join(repository, name), { recursive: true });
  const commit = "git init -q && git add . && git -c user.name=test -c user.email=test@localhost commit -qm test";
  await succeed(["sh", "-c", commit], { cwd: repository });
  await install(`git+file://${repository}`, target);
  expect(readFileSync(join(target, `rea_gym-${VERSION}.dist-info/RECORD`), "utf8")).toContain("rea_gym/py.typed");
});

test("the manual's example passes", async () => {
  const example = /```python\n(.*?)```/s.exec(readFileSync(join(PROJECT, "docs/training.md"), "utf8"))[1];
  expect(await python("-c", example, plainBundle())).toBe(`(800, 1280, 3) ${MAPLE_TASK.prompt}\npass 1.0\n`);
});

test.each([
  "refusals",
  "gymnasium_checks",
  "episodes",
  "no_verdict",
  "vector_environment",
  "killed_worker",
  "ray_cluster",
])("rea_gym: %s", async (name) => {
  const bundles = [plainBundle(), plainBundle({ task: TREES }), plainBundle({ task: KEPT })];
  expect(await python(join(import.meta.dir, "gym/cases.py"), name, ...bundles)).toEndWith("held\n");
});
