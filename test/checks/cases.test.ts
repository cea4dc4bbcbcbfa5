import { expect, test } from "bun:test";
import cases from "../../fixtures/checks/cases.yaml";
import { CHECK_SCHEMAS } from "../../src/checks/task/check-schema";
import { gradeFolders, layOut, taskOf } from "./support";

const withFile = (check, file) =>
  check.checks ? { ...check, checks: check.checks.map((inner) => withFile(inner, file)) } : { file, ...check };

const table = Object.entries(cases).map(([name, row]) => {
  const [file] = Object.keys(row.home);
  const labelled = ["pass", "fail", "undecided"].flatMap((verdict) =>
    (row[verdict] ?? []).map((check) => ({ verdict, check: withFile(check, file) })),
  );
  return { name, row, labelled };
});

for (const { name, row, labelled } of table) {
  test(name, () => {
    const task = taskOf(...labelled.map(({ check }) => check));
    const { checks } = gradeFolders({ task, ...layOut(row.home, row.seed) });
    const misgraded = labelled.flatMap(({ verdict, check }, at) =>
      checks[at].verdict === verdict ? [] : [[check, checks[at]]],
    );
    expect(misgraded).toEqual([]);
  });
}

test("the table has a failing case of every kind", () => {
  const failing = table.flatMap(({ row }) => row.fail ?? []).map((check) => check.kind);
  expect(new Set(failing)).toEqual(new Set(CHECK_SCHEMAS.flatMap(({ shape }) => [...shape.kind.values])));
});
