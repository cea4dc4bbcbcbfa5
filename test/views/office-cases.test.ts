import { describe, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { gradeTask } from "../../src/checks/grade";
import { formatTask, parseTaskText, readTaskFile } from "../../src/checks/task/file";
import { folderTree } from "../../src/host/folder-tree";
import { resolvedDifferences } from "../support/office";
import { FIXTURES } from "../support/rea";
import { scratchFolder } from "../support/scratch";

function unpacked(name: string) {
  const folder = scratchFolder();
  Bun.spawnSync(["tar", "-xzf", join(FIXTURES, "office/cases.tar.gz"), "-C", folder, `./${name}`]);
  const states = readdirSync(join(folder, name)).filter((state) => state !== "task.json");
  return { at: (state: string) => join(folder, name, state), states: states.sort() };
}

const FILES = { docx: "Documents/report.docx", xlsx: "Documents/sales.xlsx", pptx: "Documents/garden.pptx" };

describe("a right solution has the demonstration's view, and a wrong one has not", () => {
  /** They look otherwise, and are right only by what the prompt leaves open. */
  const OPEN = ["pass-elsewhere", "pass-no-legend", "pass-resized"];
  test.each([
    "chart-xlsx",
    "conditional-format-xlsx",
    "currency-xlsx",
    "font-docx",
    "footnote-docx",
    "other-prefix-xlsx",
    "page-break-docx",
    "shared-formula-seed-xlsx",
    "title-format-pptx",
    "uncached-demo-xlsx",
  ])("%s", (name) => {
    const { at, states } = unpacked(name);
    const equal = states.filter(
      (state) => resolvedDifferences(FILES[name.slice(-4)], at("demo"), at(state)).length === 0,
    );
    expect(equal).toEqual(states.filter((state) => /^(?:demo|pass)/.test(state) && !OPEN.includes(state)));
  });
});

describe("a task that the first release drafted passes what it passed then", () =>
  test.each([
    ["background-pptx", ["demo", "pass-again"]],
    ["currency-xlsx", ["demo", "pass-quoted"]],
    ["font-docx", ["demo", "pass-each-paragraph"]],
    ["footnote-docx", ["demo", "pass-again"]],
    ["other-prefix-xlsx", ["demo", "pass-again"]],
  ])("%s", (name, passing) => {
    const { at, states } = unpacked(name);
    const task = readTaskFile(at("task.json"));
    const seed = folderTree(at("seed"));
    expect(states.filter((state) => gradeTask(task, { home: folderTree(at(state)), seed }).verdict === "pass")).toEqual(
      passing,
    );
    expect(parseTaskText(formatTask(task), "the task, written again")).toEqual(task);
  }));
