import { expect, test } from "bun:test";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildResultSchema } from "../../src/build-format/build";
import { leftoversIn, typing } from "../support/private-desktop";
import { rea } from "../support/rea";
import { scratchFolder } from "../support/scratch";

const byName = (items, field = "status") => Object.fromEntries(items.map((item) => [item.name, item[field]]));

test("a recipe builds beside one that crashes, a second build skips it, and an edited task is witnessed", async () => {
  const cwd = scratchFolder({
    "maple/recipe.json": JSON.stringify({
      desktop_entry: "org.xfce.mousepad",
      arguments: ["note.txt"],
      prompt: 'Add the line "Maple" to note.txt.',
    }),
    "maple/home/note.txt": "Birch\n",
    "maple/solve.sh": typing("Maple"),
    "maple/wrong.sh": typing("Oak"),
    "crasher/recipe.json": JSON.stringify({
      executable: "sh",
      arguments: ["-c", "echo last words >&2; exit 3"],
      prompt: "Anything.",
    }),
    "crasher/solve.sh": "true",
  });
  const temporary = scratchFolder();
  const build = async (...recipes: string[]) => {
    const { exitCode, json } = await rea(["build", ...recipes, "--output", "out", "--jobs", "3"], {
      cwd,
      env: { TMPDIR: temporary },
    });
    expect(leftoversIn(temporary)).toEqual([]);
    return { exitCode, ...buildResultSchema.parse(json.normalized_result) };
  };
  const read = (path: string) => readFileSync(join(cwd, "out/maple", path), "utf8");

  const first = await build("crasher", "maple", "absent");
  expect([first.exitCode, byName(first.recipes, "outcome")]).toEqual([
    4,
    { crasher: "error", maple: "proven", absent: "error" },
  ]);
  const [crasher, maple] = first.recipes;
  expect(crasher.error).toMatchObject({
    code: "application_exited",
    message: expect.stringMatching(/status 3.*last words/s),
  });
  expect(existsSync(crasher.error.details.screenshot)).toBe(true);
  expect(maple.witness.stages.map(({ verifier }) => verifier.status)).toEqual(Array(6).fill("agrees"));
  expect(maple.witness.audit.mutations).toBeGreaterThan(0);
  expect(Object.keys(byName(maple.runs)).sort()).toEqual([
    "demonstration",
    "open-and-close",
    "replay",
    "save-only",
    "wander",
  ]);
  const index = readFileSync(join(cwd, "out/report.html"), "utf8");
  expect(index).toContain("<h1>1 of 3 builds proven</h1>");
  expect(index.match(/(?<=href=")\.[^"]*/g)).toEqual(["./crasher/report.html", "./maple/report.html"]);
  expect(read("report.html")).toMatch(
    /<h1>Proven<.*id="timeline".*id="screens".*<ins>Maple<.*id="checks".*id="audit"/s,
  );
  const yearOf = (run: string) =>
    Number(/added="(\d+)/.exec(read(`runs/${run}/home/.local/share/recently-used.xbel`))[1]);
  expect(yearOf("replay")).toBeGreaterThan(yearOf("demonstration"));
  const { checkpoints } = JSON.parse(read("capture/capture.json")).normalized_result.state;
  expect(byName(checkpoints, "application_running")).toMatchObject({ done: true, exit: false });
  expect((await rea(["check", "out/maple/bundle", "--home", "out/maple/witness/wrong/home"], { cwd })).exitCode).toBe(
    1,
  );

  const second = await build("maple");
  expect([second.exitCode, ...new Set(second.recipes[0].steps.map(({ status }) => status))]).toEqual([0, "kept"]);
  expect(second.recipes[0].witness).toEqual(maple.witness);

  const lenient = {
    name: "lenient",
    prompt: "Add a line.",
    checks: [{ kind: "line_count", file: "note.txt", contains: "a", at_least: 1 }],
  };
  writeFileSync(join(cwd, "out/maple/task.json"), JSON.stringify(lenient));
  const third = await build("maple");
  expect(byName(third.recipes[0].steps)).toEqual({
    capture: "kept",
    runs: "kept",
    draft: "kept",
    export: "done",
    witness: "done",
  });
  expect([third.exitCode, third.recipes[0].task_source, byName(third.recipes[0].witness.stages).wrong]).toEqual([
    1,
    "edited_draft",
    "broken",
  ]);
  expect(JSON.parse(read("build.json")).normalized_result.outcome).toBe("broken");
}, 300_000);
