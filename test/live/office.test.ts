import { beforeAll, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { viewsOf } from "../../src/checks/view-source";
import { folderTree } from "../../src/host/folder-tree";
import { resolvedDocument } from "../../src/views/formats/office/resolved-view";
import { joinedText } from "../../src/views/joined-text";
import { resolvedDifferences } from "../support/office";
import { FIXTURES } from "../support/rea";
import { scratchFolder } from "../support/scratch";

/** Right solutions whose files truly differ, and in what. */
const TRUE_DIFFERENCES: Record<string, RegExp> = {
  // Calc passes a currency on to the formulas that use it, but not a quoted sign.
  "euros-ods": /\[@r=D\].*number-format/,
  "euros-xlsx": /\[@r=D\].*number-format/,
  // Calc wraps a cell of two lines.
  "resave-xlsx": /wrapText was added/,
  // Impress drops the insets of a title slide, and the shrinking of titles.
  "resave-pptx": /bodyPr\.(?:[lrtb]Ins|normAutofit) was removed/,
};

const WITH_OPENPYXL = `
import json, sys, openpyxl
from openpyxl.utils.datetime import to_excel
def shown(value):
    return to_excel(value) if hasattr(value, "year") else value
print(json.dumps([
    [[sheet.title, cell.coordinate, shown(cell.value), bool(cell.font.b), bool(cell.font.i)]
     for sheet in openpyxl.load_workbook(path, data_only=True) for row in sheet.iter_rows() for cell in row if cell.value is not None]
    for path in sys.argv[1:]]))`;

let folder = "";
const tasks = () => readdirSync(folder).filter((name) => name.includes("-"));

beforeAll(async () => {
  folder = scratchFolder();
  const env = { PATH: "/usr/bin:/bin", HOME: scratchFolder(), LANG: "C.UTF-8" };
  await Bun.$`/usr/bin/python3 ${join(FIXTURES, "office/variants.py")} ${folder}`.env(env).quiet();
}, 600_000);

test("what LibreOffice saves of a right solution resolves like the demonstration, and of a wrong one does not", () => {
  const judged = tasks().flatMap((task) =>
    readdirSync(join(folder, task)).map((state) => {
      const found = resolvedDifferences(
        `file.${task.split("-")[1]}`,
        join(folder, task, "demo"),
        join(folder, task, state),
      );
      return {
        task,
        state,
        found: found.filter((each) => state.startsWith("fail") || !TRUE_DIFFERENCES[task]?.test(each)),
      };
    }),
  );
  expect(judged.filter(({ state }) => state.startsWith("fail"))).toHaveLength(66);
  expect(judged.filter(({ state, found }) => state.startsWith("fail") === (found.length === 0))).toEqual([]);
});

test("cells have the values and the emphasis that openpyxl reads", async () => {
  const homes = tasks()
    .filter((task) => task.endsWith("xlsx") && !task.startsWith("resave"))
    .map((task) => join(folder, task, "demo"));
  const ours = homes.map((home) =>
    resolvedDocument(viewsOf(folderTree(home)).view("file.xlsx").document)
      .view.document.root.children.filter(({ name }) => name === "sheet")
      .flatMap((sheet) => {
        let number = 0;
        return sheet.children
          .filter(({ name }) => name === "row")
          .flatMap((row) => {
            number += 1 + Number(row.attributes.gap ?? 0);
            return row.children.map((cell) => {
              const { r, value, "font.b": bold, "font.i": italic } = cell.attributes;
              return [
                sheet.attributes.name,
                r + number,
                value === undefined ? joinedText(cell) : JSON.parse(value),
                bold === "true",
                italic === "true",
              ];
            });
          });
      }),
  );
  expect(ours).toHaveLength(7);
  expect(ours).toEqual(
    await Bun.$`/usr/bin/python3 -c ${WITH_OPENPYXL} ${homes.map((home) => join(home, "file.xlsx"))}`.json(),
  );
});
