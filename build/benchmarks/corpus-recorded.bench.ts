import { auditViews } from "../../src/audit/audit-task";
import { CORPUS, measureCase } from "../../test/support/corpus";
import { report } from "./measure";

// The drafter on the corpus's recorded end states. corpus.bench.ts makes those states anew.

for (const calibrated of [true, false]) {
  const cases = CORPUS.map((name) => ({ name, ...measureCase(name, { calibrated }) }));
  const results = cases.flatMap((each) => each.results);
  console.log(calibrated ? "With idle runs and a replay" : "From the demonstration alone");
  for (const { name, task, runs, misses } of calibrated ? cases : cases.filter((each) => each.misses.length > 0)) {
    const { handled, mutations } = auditViews(task, runs);
    const wrong = misses.map(({ state, verdict }) => `${state} ${verdict}s`).join(", ") || "none";
    console.log(`| ${name} | ${task.checks.length} | ${handled}/${mutations} | ${wrong} |`);
  }
  const count = (label: string, states: RegExp, atMost: number, asShare = false) => {
    const all = results.filter(({ state }) => states.test(state));
    const wrong = all.filter(({ verdict, expected }) => verdict !== expected).length;
    const target = calibrated ? { atMost } : {};
    report(label, asShare ? (100 * wrong) / all.length : wrong, asShare ? "%" : "", {
      ...target,
      detail: `${wrong} of ${all.length}`,
    });
  };
  count("wrong passes", /^(seed|open-close|idle|wrong|collateral)/, 0);
  count("wrong failures", /^other-way/, 5, true);
  count("demonstrations and replays that fail", /^(solve|replay)$/, 0);
}
