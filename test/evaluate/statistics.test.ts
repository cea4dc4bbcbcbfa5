import { expect, test } from "bun:test";
import { inShard } from "../../src/evaluate/plan";
import { passAtK, rateOf } from "../../src/evaluate/statistics";
import { summarize } from "../../src/evaluate/summary";
import { percent } from "../../src/evaluate/wording";
import { plainBundle } from "../support/private-desktop";
import { rea } from "../support/rea";
import { scratchFolder } from "../support/scratch";

test.each([
  [0, 10, 0, 0.2775],
  [5, 10, 0.2366, 0.7634],
  [81, 263, 0.2553, 0.3662],
])("Wilson's interval for %d of %d", (passed, decided, low, high) => {
  expect(rateOf(passed, decided).interval).toEqual([expect.closeTo(low, 4), expect.closeTo(high, 4)]);
});

test("pass@k is the share of the sets of k attempts that hold a pass", () => {
  const attempts = 7;
  const sets = Array.from({ length: 2 ** attempts }, (_, set) => set);
  for (let k = 1; k <= attempts; k++) {
    const ofSize = sets.filter((set) => set.toString(2).replaceAll("0", "").length === k);
    for (let passed = 0; passed <= attempts; passed++) {
      const share = ofSize.filter((set) => set & (2 ** passed - 1)).length / ofSize.length;
      expect(passAtK(passed, attempts, k)).toBeCloseTo(share, 10);
    }
  }
});

test("an undecided episode is in no rate, and limits k", () => {
  const [easy, hard] = ["easy", "hard"].map((name) => ({ task: { name, prompt: "" }, bundle: { folder: name } }));
  const attempt = (verdict: string, score: number | null) => ({ verdict, score, goals_met: [] });
  const played = [
    [easy, attempt("pass", 1)],
    [easy, attempt("undecided", null)],
    [hard, attempt("fail", 0.5)],
    [hard, attempt("fail", 0)],
  ];
  const result = summarize(played, 0);
  expect(result).toMatchObject({ episodes: 4, passed: 1, undecided: 1, rate: 1 / 3, mean_score: 0.5 });
  expect(result.pass_at_k).toEqual({ 1: 0.5 });
});

test("shards share the episodes out, each once", () => {
  const all = [0, 1, 2, 3, 4, 5, 6];
  expect([1, 2, 3].map((index) => inShard(all, { index, count: 3 }))).toEqual([
    [0, 3, 6],
    [1, 4],
    [2, 5],
  ]);
});

test("a rate is never rounded to none or all", () => {
  expect([0, 0.001, 0.999, 1].map(percent)).toEqual(["0%", "<1%", ">99%", "100%"]);
});

test.each([
  [["--agent", "pyhton agent.py"], "command_not_found"],
  [["--agent", ""], "command_not_found"],
  [["--agent", "nop", "--shard", "0/2"], "usage"],
  [["--agent", "nop", "--output", scratchFolder({ "mine.txt": "" })], "output_not_empty"],
  [["--agent", "nop", plainBundle()], "task_repeated"],
  [["--agent", "nop", plainBundle({ task: null })], "no_task"],
])("rea eval %j is refused before anything is played", async (words, code) => {
  const { exitCode, stdout } = await rea(["eval", plainBundle(), "--output", scratchFolder(), ...words]);
  expect([exitCode, JSON.parse(stdout).error.code]).toEqual([2, code]);
});
