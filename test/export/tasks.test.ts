import { describe, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { compileDconf } from "../../src/state/dconf-database";
import { sampleWindow } from "../support/application";
import { exported, taskFile } from "../support/exported";
import { PYTHON, rea, run } from "../support/rea";
import { recordedCapture } from "../support/recorded-capture";
import { scratchFolder } from "../support/scratch";

const keys = (wrap: boolean) => compileDconf(`[org/example/notes]\nwrap=${wrap}\n\n[org/other]\nwrap=${wrap}\n`);
const capture = recordedCapture({
  arguments: ["Documents/a.txt"],
  before: {
    "Documents/a.txt": "eggs\n",
    "Documents/unretained.txt": "old\n",
    "Music/a.txt": "old\n",
    ".config/notes/n.ini": "[Files]\nlast=/home/ann/Music\nzoom=1\n",
    ".config/notes/lock": "",
    ".config/dconf/user": keys(false),
  },
  checkpoints: {
    half: { "Documents/a.txt": "eggs\ntea\n" },
    done: {
      "Documents/a.txt": "eggs\nquince\n",
      "Documents/unretained.txt": "new\n",
      "Documents/huge.txt": { content: "x", omitted: "too_large" },
      ".config/notes/n.ini": "[Files]\nlast=/home/ann/Music\nzoom=2\n",
      ".config/notes/lock": null,
      ".config/dconf/user": keys(true),
      "Music/a.txt": "quince\n",
    },
  },
});
const has = (line: string, file = "Documents/a.txt") => ({ id: "mine", kind: "lines_present", file, lines: [line] });
const flag = (checks: object[], more = {}) => [
  "--task",
  taskFile({ name: "shop", prompt: "Add a fruit.", checks, ...more }),
];
const dconf = (group: string) => ({
  id: "mine",
  kind: "value_equals",
  file: ".config/dconf/user",
  pointer: `/groups/${group}/wrap`,
  value: "true",
});

test("a kept task gets its steps, a verifier and the eval, and rea check and the verifier grade a home alike", async () => {
  const guard = { kind: "unchanged", file: ".config/notes/n.ini", except: ["/groups/Files/zoom"] };
  const { bundle, text, files } = await exported(capture, [
    ...flag([has("quince"), guard]),
    ...flag([dconf("org~1example~1notes")], { name: "wrap__2" }),
  ]);
  expect(JSON.parse(text("tasks/shop.json")).slice(3)).toEqual([
    { id: "task", type: "prompt_agent", prompt: "Add a fruit.", timeout_seconds: 900 },
    { id: "check", type: "env_outcome_verifier", env_id: "notes", file_artifact_id: "check-shop", verifier_id: "shop" },
  ]);
  expect(Bun.TOML.parse(text("evals/notes.toml"))).toEqual({ tasks: ["shop", "wrap__2"] });
  expect(files.filter((path) => path.startsWith("artifacts/"))).toEqual([
    "artifacts/check-shop/verify.py",
    "artifacts/check-wrap-2/verify.py",
  ]);

  const grade = async (last: string) => {
    const home = scratchFolder({ "Documents/a.txt": "quince\n", ".config/notes/n.ini": `[Files]\nlast=${last}\n` });
    const graders = [
      rea(["check", bundle, "--task", "shop", "--home", home]),
      run([PYTHON, join(bundle, "artifacts/check-shop/verify.py"), "--home", home]),
    ];
    return (await Promise.all(graders)).map(({ exitCode }) => exitCode);
  };
  expect([await grade("/home/user/Music"), await grade("/elsewhere")]).toEqual([
    [0, 0],
    [1, 1],
  ]);
});

test("nothing that the solving agent can read holds the checks", async () => {
  const { files, text } = await exported(capture, flag([has("quince")]));
  const holders = files.filter((path) => text(path).includes("quince"));
  expect(holders).toContain("rea.json");
  expect(holders.filter((path) => path !== "rea.json" && !path.startsWith("artifacts/"))).toEqual([]);
});

test("a task read after quitting keeps its prompt, and brings the tools that close the application", async () => {
  const { text } = await exported(capture, flag([has("quince")], { read_after: "quit", prompt: "Open /home/ann/a." }));
  expect(JSON.parse(text("tasks/shop.json"))[3]).toMatchObject({ prompt: "Open /home/user/a.", timeout_seconds: 900 });
  expect(text("envs/notes/notes_app.py")).toMatch(/"wmctrl",\s+"xdotool"/);
});

test("--seed-checkpoint and --end-checkpoint choose what a task is validated between", async () => {
  expect((await exported(capture, [...flag([has("tea")]), "--end-checkpoint", "half"])).exitCode).toBe(0);
  expect((await exported(capture, [...flag([has("tea")]), "--seed-checkpoint", "half"])).error.code).toBe(
    "task_passes_on_seed",
  );
});

test("a task with goals is scored by agentenv's weights, and refused if a goal passes on the seed", async () => {
  const checks = [has("quince"), { ...has("eggs"), id: "eggs" }];
  const withGoal = (id: string) => flag(checks, { goals: [{ id: "fruit", description: "A fruit", checks: [id] }] });
  const { text } = await exported(capture, withGoal("mine"));
  expect(JSON.parse(text("tasks/shop.json")).at(-1).score_aggregator).toBe("weighted_average");
  expect((await exported(capture, withGoal("eggs"))).error).toMatchObject({ code: "goal_passes_on_seed" });
});

test("a task on a file that could not be seeded gets a limitation", async () => {
  expect((await exported(capture, flag([has("new", "Documents/unretained.txt")]))).limitations).toContain(
    "may be unable to solve it",
  );
});

test("a guard that names nothing, and a missing prompt, get limitations", async () => {
  const guards = [
    { kind: "unchanged", file: ".config/notes/n.ini", within: ["/groups/Files/last", "/groups/Fils"] },
    { kind: "unchanged", file: "Documents/typo.txt" },
  ];
  const { limitations, bundle } = await exported(capture, flag([has("quince"), ...guards], { prompt: " " }));
  expect(limitations).toMatch(/check 2 .* anything at \/groups\/Fils\.\n.*check 3 .* has the file\.\n.*no prompt/);
  const home = scratchFolder({ ".config/notes/n.ini": "[Files]\nlast=/home/user/Music\nzoom=1\n" });
  expect((await rea(["check", bundle, "--home", home])).json.checks[1]).toMatchObject({
    verdict: "pass",
    found: "no difference, but neither side has anything at /groups/Fils",
  });
});

test.each([
  ["settle", true],
  ["quit", false],
])(
  "a guard that trips over the open application's lock, read after %s, is warned of: %p",
  async (read_after, warns) => {
    const lock = "Documents/.~lock.a.txt#";
    const spec = {
      statePaths: ["Documents"],
      windows: [sampleWindow({ last_seen_ms: 1000 })],
      before: { "Documents/a.txt": "eggs\n" },
      checkpoints: { stop: { "Documents/a.txt": "quince\n", [lock]: "ann" }, exit: { [lock]: null } },
    };
    const guard = { kind: "unchanged", file: "Documents", except_files: ["a.txt"] };
    const { limitations } = await exported(spec, flag([has("quince"), guard], { read_after }));
    expect(/only once the application had quit.*~lock/.test(limitations)).toBe(warns);
  },
);

describe("a task is refused, naming its check and writing no bundle, when", () => {
  test.each([
    ["it passes on the seed", has("eggs"), "task_passes_on_seed"],
    [
      "it passes on the seed as shipped, which has no lock",
      { id: "mine", kind: "file_absent", file: ".config/notes/lock" },
      "task_passes_on_seed",
    ],
    ["it fails at the end", has("tea"), "task_fails_at_end"],
    ["it reads another application's dconf keys", dconf("org~1other"), "task_fails_at_end"],
    ["the end state was not retained", has("x", "Documents/huge.txt"), "task_undecided"],
    ["its file is outside the owned paths", has("quince", "Music/a.txt"), "task_file_not_owned"],
    [
      "a file in an alternative is",
      { kind: "any_of", checks: [{ ...has("quince"), id: "a" }, has("quince", "Music/a.txt")] },
      "task_file_not_owned",
    ],
    ["a value holds the captured home", has("last=/home/ann/a", ".config/notes/n.ini"), "task_holds_captured_home"],
    [
      "a pointer holds the captured home",
      { id: "mine", kind: "value_absent", file: "Documents/a.txt", pointer: "/lines/[.=~1home~1ann~1a]" },
      "task_holds_captured_home",
    ],
  ])("%s", async (_, check, code) => {
    const { exitCode, error, parent } = await exported(capture, flag([check]));
    expect([exitCode, error.code, readdirSync(parent)]).toEqual([2, code, []]);
    expect(error.message).toContain("mine");
  });

  test("its path holds ..", async () => {
    const { exitCode, error, parent } = await exported(capture, flag([has("quince", "Documents/../Music/a.txt")]));
    expect([exitCode, readdirSync(parent)]).toEqual([2, []]);
    expect(error.message).toMatch(/checks\/0\/file.*\.\./);
  });

  test.each(["Shop", "smoke"])("its name, %s, is taken", async (name) => {
    const { error } = await exported(capture, [...flag([has("quince")]), ...flag([has("quince")], { name })]);
    expect(error.code).toBe("task_name_taken");
  });
});

test("the audit reports what a weak task lets through, and does not refuse it", async () => {
  const { exitCode, result } = await exported(capture, flag([has("quince")]));
  expect(exitCode).toBe(0);
  expect(result.tasks[0].audit.survivors).toContainEqual(
    expect.objectContaining({ kind: "delete_content", file: "Documents/a.txt" }),
  );
});
