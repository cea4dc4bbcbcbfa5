// Grading as a whole process: verify.py against the `rea check` that it calls, and many checks on one file against one check.
import { Database } from "bun:sqlite";
import { join } from "node:path";
import { parseTask } from "../../src/checks/task/file";
import { verifierSource } from "../../src/export/verifier";
import { folderTree } from "../../src/host/folder-tree";
import { draftedTaskOf, openRecipe } from "../../test/support/corpus";
import { PYTHON, REA } from "../../test/support/rea";
import { scratchFolder } from "../../test/support/scratch";
import { interleave, measureProcess, report } from "./measure";

/** Both ways to grade a task, each timed on a home that passes. */
function gradersOf(checks: object[], home: string, seed: string) {
  const task = parseTask({ format_version: 2, name: "bench", prompt: "", checks }, "the benchmark's task");
  const verifier = verifierSource({ task, environmentName: "bench", seed: folderTree(seed) });
  const folder = scratchFolder({ "task.json": JSON.stringify(task), "verify.py": verifier });
  return {
    rea: () => measureProcess([REA, "check", join(folder, "task.json"), "--home", home, "--seed", seed]).seconds,
    verifier: () =>
      measureProcess(["env", `REA_COMMAND=${REA}`, PYTHON, "-I", join(folder, "verify.py"), "--home", home]).seconds,
  };
}

const milliseconds = (times: Record<string, number>): string =>
  Object.entries(times)
    .map(([name, seconds]) => `${name} ${Math.round(seconds * 1000)} ms`)
    .join(", ");

const recipe = openRecipe("libreoffice-calc");
const { folder: states, seed: calcSeed } = recipe;
const drafted = JSON.parse(JSON.stringify(draftedTaskOf(recipe).checks));
const calc = await interleave(21, gradersOf(drafted, join(states, "solve"), calcSeed));
report("verify.py, the LibreOffice recipe's drafted task, against rea check", calc.verifier / calc.rea, "×", {
  detail: milliseconds(calc),
});

const ROWS = 40_000;

function largeHome(last: string): string {
  const values = Array.from({ length: ROWS }, (_, index) => (index === ROWS - 1 ? last : `item ${index}`));
  const rows = values.map((value, index) => `<row id="${index}"><cell>${value}</cell><cell>${index / 8}</cell></row>`);
  using database = new Database();
  database.run("CREATE TABLE items(id INTEGER PRIMARY KEY, name)");
  database.run("INSERT INTO items SELECT key, value FROM json_each(?)", [JSON.stringify(values)]);
  return scratchFolder({ "sheet.xml": `<sheet>${rows.join("")}</sheet>`, "items.db": database.serialize() });
}

const [home, seed] = [largeHome("new"), largeHome("old")];
const guards = [
  { kind: "unchanged", file: "sheet.xml", except: [`/root/children/[@id=${ROWS - 1}]/children/0`] },
  { kind: "unchanged", file: "items.db", except: [`/tables/items/rows/[id=${ROWS - 1}]/name`] },
];
const large = await interleave(3, gradersOf(guards, home, seed));
report("verify.py, 40,000 rows of XML and of SQLite, against rea check", large.verifier / large.rea, "×", {
  detail: milliseconds(large),
});

const cell = { kind: "text_equals", file: "sheet.xml", pointer: `/root/children/${ROWS - 1}/children/0`, value: "new" };
const repeated = await interleave(7, {
  one: gradersOf([cell], home, seed).rea,
  hundred: gradersOf(Array(100).fill(cell), home, seed).rea,
});
report("check, 100 checks on one file against 1", repeated.hundred / repeated.one, "×", {
  detail: milliseconds(repeated),
});
