import { beforeAll, expect, test } from "bun:test";
import cases from "../../fixtures/checks/cases.yaml";
import { CHECK_SCHEMAS } from "../../src/checks/task/schema";
import { askTwin, gradeFolders, layOut, taskOf } from "./support";

const withFile = (check, file) =>
  check.checks ? { ...check, checks: check.checks.map((inner) => withFile(inner, file)) } : { file, ...check };

const table = Object.entries(cases).map(([name, row]) => {
  const [file] = Object.keys(row.home);
  const labelled = ["pass", "fail", "undecided"].flatMap((verdict) =>
    (row[verdict] ?? []).map((check) => ({ verdict, check: withFile(check, file) })),
  );
  return { name, row, labelled };
});

let requests = [];
let twinResults = [];
beforeAll(async () => {
  requests = table.map(({ row, labelled }) => ({
    task: taskOf(...labelled.map(({ check }) => check)),
    ...layOut(row.home, row.seed),
  }));
  twinResults = await askTwin(requests);
});

for (const [index, { name, labelled }] of table.entries()) {
  const misgraded = (result) =>
    labelled.flatMap(({ verdict, check }, at) =>
      result.checks[at].verdict === verdict ? [] : [[check, result.checks[at]]],
    );
  test(`${name}, in TypeScript`, () => expect(misgraded(gradeFolders(requests[index]))).toEqual([]));
  test(`${name}, in Python`, () => expect(misgraded(twinResults[index])).toEqual([]));
}

test("the table has a failing case of every kind", () => {
  const failing = table.flatMap(({ row }) => row.fail ?? []).map((check) => check.kind);
  expect(new Set(failing)).toEqual(new Set(CHECK_SCHEMAS.flatMap(({ shape }) => [...shape.kind.values])));
});
