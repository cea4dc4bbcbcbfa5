import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { witnessResultSchema } from "../../src/build-format/witness";
import { evidenceIdOf } from "../../src/core/evidence";
import { judge, outcomeOf } from "../../src/witness/outcome";
import { leftoversIn, MAPLE_TASK, plainBundle, typing } from "../support/private-desktop";
import { rea } from "../support/rea";
import { scratchFolder } from "../support/scratch";

const answering = (verdict: string) =>
  `print('{"verdict": "${verdict}", "checks": [{"id": "maple", "verdict": "${verdict}"}]}')`;
const statusesOf = (json) =>
  Object.fromEntries(json.normalized_result.stages.map((stage) => [stage.name, stage.status]));

test("a crashed script is an error, a wrong verdict is broken, and so is a verifier that disagrees", async () => {
  const cwd = scratchFolder({
    "solve.sh": typing("Maple"),
    "crash.sh": "echo no such menu >&2; exit 3",
    "lazy.sh": "true",
  });
  const bundle = plainBundle({ verifier: answering("fail") });
  const temporary = scratchFolder();
  const words = [
    "witness",
    bundle,
    "--solution",
    "solve.sh",
    "--pass",
    "lazy.sh",
    "--fail",
    "crash.sh",
    "--output",
    "out",
  ];
  const { exitCode, json } = await rea(words, { cwd, env: { TMPDIR: temporary } });

  expect(statusesOf(json)).toEqual({
    seed: "held",
    "open-and-close": "held",
    solution: "broken",
    lazy: "broken",
    crash: "error",
    reset: "held",
  });
  expect(exitCode).toBe(4);
  const [, opened, solution, , crash] = witnessResultSchema.parse(json.normalized_result).stages;
  expect(opened.quit).toBe("close");
  expect(solution).toMatchObject({ verdict: "pass", verifier: { status: "disagrees", verdict: "fail" } });
  expect(crash).toMatchObject({
    verdict: null,
    error: { code: "script_failed" },
    reason: expect.stringContaining("no such menu"),
  });
  expect(readFileSync(join(cwd, "out", solution.home, "note.txt"), "utf8")).toContain("Maple");
  const [before, after] = Object.values(solution.screenshots).map((path) => readFileSync(join(cwd, "out", path)));
  expect(before.equals(after)).toBe(false);
  expect(JSON.parse(readFileSync(join(cwd, "out/witness.json"), "utf8"))).toEqual(json);
  expect(json.evidence_id).toBe(evidenceIdOf(json));
  expect(leftoversIn(temporary)).toEqual([]);
});

test("a task that merely opening and closing passes is broken, and without python3 the verifier is not run", async () => {
  const task = {
    ...MAPLE_TASK,
    read_after: "quit",
    checks: [{ kind: "file_present", file: ".config/Mousepad/accels.scm" }],
  };
  const cwd = scratchFolder({ "solve.sh": "#!/bin/sh\n" });
  const temporary = scratchFolder();
  const env = { PATH: scratchFolder(), TMPDIR: temporary };
  const { exitCode, json } = await rea(["witness", plainBundle({ task }), "--solution", "solve.sh"], { cwd, env });
  expect(statusesOf(json)).toEqual({ seed: "held", "open-and-close": "broken", solution: "held", reset: "broken" });
  expect(exitCode).toBe(1);
  expect(json.normalized_result.stages[0]).toMatchObject({ verifier: { status: "not_run" }, home: null });
  expect(json.limitations.join()).toContain("python3 is not installed");
  expect(leftoversIn(temporary)).toEqual([]);
});

test.each([
  ["script_invalid", ["--solution", "absent.sh", "--output", "out"]],
  ["script_invalid", ["--solution", "solve.sh", "--fail", "crlf.sh", "--output", "out"]],
  ["script_invalid", ["--solution", "marked.sh", "--output", "out"]],
  ["output_not_empty", ["--solution", "solve.sh", "--output", "."]],
  ["usage", ["--solution", "solve.sh", "--output", "out", "--jobs", "0"]],
])("refuses with %s and writes nothing", async (code, words) => {
  const cwd = scratchFolder({
    "solve.sh": "true",
    "crlf.sh": "#!/usr/bin/env bash\r\ntrue",
    "marked.sh": "\ufefftrue",
  });
  const { exitCode, json } = await rea(["witness", plainBundle(), ...words], { cwd });
  expect([exitCode, json.error.code, existsSync(join(cwd, "out"))]).toEqual([2, code, false]);
});

test.each([
  ["fail", "fail", "agrees", "fail", "held"],
  ["pass", "pass", "not_run", null, "held"],
  ["fail", "undecided", "agrees", "undecided", "undecided"],
  ["fail", "fail", "disagrees", "undecided", "undecided"],
  ["fail", "fail", "disagrees", "fail", "broken"],
  ["fail", "fail", "error", null, "error"],
  ["fail", "pass", "agrees", "pass", "broken"],
])("expecting %s, rea's %s with a verifier that %s (%s) is %s", (expected, verdict, status, theirs, judged) => {
  expect(judge({ expected, verdict, checks: [], verifier: { status, verdict: theirs } }).status).toBe(judged);
});

test.each([
  [["held", "held"], "proven"],
  [["held", "not_run"], "partial"],
  [["undecided", "not_run"], "undecided"],
  [["undecided", "broken"], "broken"],
  [["error", "broken"], "error"],
])("stages %j are %s", (statuses, outcome) => {
  expect(outcomeOf(statuses.map((status) => ({ status })))).toBe(outcome);
});
