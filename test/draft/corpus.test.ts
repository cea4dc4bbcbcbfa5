import { expect, test } from "bun:test";
import { CORPUS, measureCase } from "../support/corpus";

/** Right solutions that the drafted task fails. Each is counted in docs/benchmarks.md. */
const KNOWN_WRONG_FAILURES: Record<string, string[]> = {
  // =B2+B3+B4+B5 for =SUM(B2:B5), in a file that stores no result.
  gnumeric: ["other-way"],
};

test.each(CORPUS)("%s: the draft passes the right solutions and fails the rest", (name) => {
  const { results, misses, notes } = measureCase(name);
  expect(
    notes.filter(
      ({ code, message }) =>
        (code === "stated_value_unchecked" && /states "\D/.test(message)) || code === "replay_failed",
    ),
  ).toEqual([]);
  expect(results.length).toBeGreaterThanOrEqual(9);
  const expected = (KNOWN_WRONG_FAILURES[name] ?? []).map((state) => `${state}: fail`);
  expect(misses.map(({ state, verdict }) => `${state}: ${verdict}`)).toEqual(expected);
});
