import { describe, expect, test } from "bun:test";
import { gradeTask } from "../../src/checks/grade";
import { type FileTree, memoryTree } from "../../src/host/file-tree";
import { resolvedDocument } from "../../src/views/formats/office/resolved-view";
import { linesOf } from "../../src/views/formats/text";
import { viewFile } from "../../src/views/view-file";
import { Dice, generateChecks, generateFile } from "./generate";
import { generateOfficeFile } from "./generate-office";
import { bytesOf, taskOf } from "./support";

/** For a longer search: REA_TEST_SEED=7 REA_TEST_FILES=20000 bun test checks/properties */
const SEED = Number(process.env.REA_TEST_SEED ?? 1);
const FILES = Number(process.env.REA_TEST_FILES ?? 400);

const treeOf = (files) => memoryTree(new Map(Object.entries(files).map(([path, file]) => [path, bytesOf(file)])));

/** Files of one shape in a home and its seed, the home's more or less altered, with checks aimed at what they hold. */
function* samples(generate, alterations: number[], read) {
  const dice = new Dice(SEED);
  for (let index = 0; index < FILES; index++) {
    const [path, shape] = [`f${dice.pick(["", "", "", ".json", ".xml", ".conf"])}`, dice.below(2 ** 31)];
    const seed = treeOf({ [path]: generate(new Dice(shape), dice, 0) });
    const home = treeOf({ [path]: generate(new Dice(shape), dice, dice.pick(alterations)) });
    const checks = [home, seed].flatMap((tree) => {
      const document = read(viewFile(tree, path).document);
      return generateChecks(dice, path, document.view, linesOf(document) ?? [], 4);
    });
    yield { path, home, seed, checks };
  }
}

describe.each([
  ["files", generateFile, [0, 0.02, 0.05, 0.15], (document) => document, 12],
  ["office files", generateOfficeFile, [0, 0.005, 0.02], resolvedDocument, 5],
])("generated checks on generated %s", (_, generate, alterations, read, kinds) => {
  const all = () => samples(generate, alterations, read);
  const resultsOf = (checks, home: FileTree, seed: FileTree) => gradeTask(taskOf(...checks), { home, seed }).checks;
  const verdictsOf = (checks, home, seed) => resultsOf(checks, home, seed).map(({ verdict }) => verdict);

  test("never crash, and have the same verdict alone as among others", () => {
    const seen = { pass: new Set(), fail: new Set(), undecided: new Set() };
    for (const { checks, home, seed } of all()) {
      for (const [at, verdict] of verdictsOf(checks, home, seed).entries()) {
        expect([checks[at], ...verdictsOf([checks[at]], home, seed)]).toEqual([checks[at], verdict]);
        seen[verdict].add(checks[at].kind);
      }
    }
    expect(seen.pass.intersection(seen.fail).size).toBeGreaterThanOrEqual(kinds);
  });

  test("are undecided on a file that could not be read", () => {
    for (const { checks, home, seed } of all()) {
      const unreadable = { list: home.list, read: () => ({ state: "unknown", reason: "an I/O error" }) };
      expect(new Set(verdictsOf(checks, unreadable, seed))).toEqual(new Set(["undecided"]));
    }
  });
});

test("the deepest views that the limits allow are compared to their ends", () => {
  const files = (text) => ({
    "a.xml": `${'<a id="1"><b id="1"/>'.repeat(499)}${text}${"</a>".repeat(499)}`,
    "a.json": `${'[{"id":1},{"id":2,"a":'.repeat(250)}"${text}"${"}]".repeat(250)}`,
  });
  const except = ["/**/[.=old]/children", "/**/[.=new]/children", "/**/[.=old]", "/**/[.=new]"];
  const guards = Object.keys(files("")).flatMap((file) => [{ file }, { file, except }]);
  const task = taskOf(...guards.map((guard) => ({ kind: "unchanged", ...guard })));
  const { checks } = gradeTask(task, { home: treeOf(files("new")), seed: treeOf(files("old")) });
  expect(checks.map(({ verdict }) => verdict)).toEqual(["fail", "pass", "fail", "pass"]);
});
