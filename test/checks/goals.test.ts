import { expect, test } from "bun:test";
import { join } from "node:path";
import { gradeTask } from "../../src/checks/grade";
import { parseTask } from "../../src/checks/task/file";
import { verifierSource } from "../../src/export/verifier";
import { folderTree } from "../../src/host/folder-tree";
import { PYTHON, rea, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";
import { gradeFolders, layOut } from "./support";

const SEED = { "notes.txt": "Agenda\nRoom 101\n", "pad.ini": "[view]\nwrap=false\n" };
const ROOM = { "notes.txt": "Agenda\nRoom 204\n" };
const WRAP = { "pad.ini": "[view]\nwrap=true\n" };
const DAMAGE = { "notes.txt": "Room 204\n" };
const room = { id: "room", description: "The notes name room 204", weight: 3, checks: ["new-room"] };
const wrap = { id: "wrap", description: "Word wrap is on", checks: ["word-wrap"] };
const checks = [
  { id: "new-room", kind: "lines_present", file: "notes.txt", lines: ["Room 204"] },
  { id: "word-wrap", kind: "value_equals", file: "pad.ini", pointer: "/groups/view/wrap", value: "true" },
  { kind: "all_of", checks: [{ id: "rest", kind: "unchanged", file: "notes.txt", except: ["/lines/[.^=Room]"] }] },
];
const taskWith = (goals) => parseTask({ name: "meeting", prompt: "Do it.", goals, checks }, "task.json");
const task = taskWith([room, wrap]);

const STATES = [
  ["nothing", {}, 0, ["fail", "fail"]],
  ["the room", ROOM, 0.75, ["pass", "fail"]],
  ["word wrap", WRAP, 0.25, ["fail", "pass"]],
  ["both", { ...ROOM, ...WRAP }, 1, ["pass", "pass"]],
  ["both, with damage", { ...DAMAGE, ...WRAP }, 0, ["pass", "pass"]],
];

test.each(STATES)("the score of %s", (_, files, score, verdicts) => {
  const folders = layOut({ ...SEED, ...files }, SEED);
  const result = gradeFolders({ task, ...folders });
  expect([result.score, result.goals.map(({ verdict }) => verdict)]).toEqual([score, verdicts]);
  expect(gradeFolders({ task: taskWith(undefined), ...folders })).toMatchObject({
    score: Math.floor(score),
    goals: [],
  });
});

test("an undecided task has no score", () => {
  const { home } = layOut({ ...ROOM, ...WRAP });
  expect(gradeTask(task, { home: folderTree(home) })).toMatchObject({ verdict: "undecided", score: null });
});

test("a task with goals is of format 2", () => expect(task.format_version).toBe(2));

test.each([
  [[room, { ...wrap, id: "room" }], "/goals/1/id is the id of an earlier goal"],
  [[{ ...room, checks: ["new-rom"] }], '/goals/0/checks/0 is not the id of a check; did you mean "new-room"?'],
  [[{ ...room, checks: ["rest"] }], "/goals/0/checks/0 is a check inside a group"],
  [[{ ...room, checks: ["new-room", "new-room"] }], "/goals/0/checks/1 is listed twice"],
  [[{ ...room, checks: [] }], "/goals/0/checks must not be empty"],
  [[{ ...room, weight: 0 }], "/goals/0/weight must be above 0"],
  [[{ ...room, weight: "2" }], "/goals/0/weight must be a number"],
  [[{ ...room, wieght: 2 }], '/goals/0/wieght is not a field of a goal; did you mean "weight"?'],
])("bad goals are refused by field: %#", (goals, message) => expect(() => taskWith(goals)).toThrow(message));

test("rea check prints the goals and the score", async () => {
  const { home, seed } = layOut({ ...SEED, ...ROOM }, SEED);
  const file = join(scratchFolder({ "task.json": JSON.stringify(task) }), "task.json");
  const { stdout } = await rea(["check", file, "--home", home, "--seed", seed, "--format", "text"]);
  expect(stdout).toContain("fail  goal wrap  Word wrap is on\n");
  expect(stdout).toEndWith("FAIL  meeting: 2 of 3 checks pass, score 0.75\n");
});

const AGGREGATE = `
import json, runpy, sys
verifier, scoring = runpy.run_path(sys.argv[1]), runpy.run_path(sys.argv[2])
for home in sys.argv[3:]:
    criteria = verifier["criteria_of"](verifier["rea_check"](["--home", home]))
    print(json.dumps([scoring["aggregate_score"](criteria, scoring["ScoreAggregator"](way)) for way in ("weighted_average", "all_pass")]))
`;

test("agentenv's own aggregators make the score, or 0 or 1, of the verifier's criteria", async () => {
  const source = verifierSource({ task, environmentName: "pad", seed: folderTree(scratchFolder(SEED)) });
  const verifier = join(scratchFolder({ "verify.py": source }), "verify.py");
  const found = await run([PYTHON, "-c", "import importlib.util as u; print(u.find_spec('agent_env').origin)"]);
  const scoring = join(found.stdout.trim(), "../task_step/task_steps/verifiers/scoring.py");
  const homes = STATES.map(([, files]) => scratchFolder({ ...SEED, ...files }));
  const { stdout } = await run([PYTHON, "-c", AGGREGATE, verifier, scoring, ...homes]);
  expect(stdout.trim().split("\n").map(JSON.parse)).toEqual(STATES.map(([, , score]) => [score, Math.floor(score)]));
});
