import { bytesOf } from "../../test/checks/support";
import { database } from "../../test/support/drafting";
import { recordedCapture } from "../../test/support/recorded-capture";
import { reportGrowth } from "./growth";

// What `rea draft` costs, with its audit, on a table of 2,000 rows and on one of 20,000.

type Table = (string | number)[][];

const SMALL = 2000;
const TOWNS = ["Leeds", "York", "Bath", "Hull", "Derby"];

const stock = (count: number): Table =>
  Array.from({ length: count }, (_, at) => [
    `SKU-${at}`,
    `part ${at % 977}`,
    TOWNS[at % 5],
    at % 499,
    (at * 7919) % 99_991,
  ]);

const EDITS: Record<string, (table: Table) => Table> = {
  "one cell": (table) => table.with(table.length / 2, table[table.length / 2].with(3, 7777)),
  "replace all": (table) => table.map((row) => row.with(2, row[2] === "Leeds" ? "Truro" : row[2])),
  sort: (table) => table.toSorted((left, right) => Number(left[4]) - Number(right[4])),
};

const spelled = (table: Table, tag: string, cell: (value: string | number) => string): string =>
  table.map((row) => `<${tag}>${row.map(cell).join("")}</${tag}>`).join("");
const xlsxCell = (value: string | number): string =>
  typeof value === "number" ? `<c><v>${value}</v></c>` : `<c t="inlineStr"><is><t>${value}</t></is></c>`;
const odsCell = (value: string | number): string => `<table:table-cell><text:p>${value}</text:p></table:table-cell>`;

const WRITERS: Record<string, (table: Table) => string | Uint8Array> = {
  csv: (table) => table.map((row) => `${row}\n`).join(""),
  db: (table) =>
    database(`CREATE TABLE stock (id INTEGER PRIMARY KEY, sku, item, town, count, price);
      INSERT INTO stock VALUES ${table.map((row, at) => `(${at}, '${row.join("', '")}')`)}`),
  ods: (table) =>
    bytesOf({ office: { ods: `<table:table>${spelled(table, "table:table-row", odsCell)}</table:table>` } }),
  xlsx: (table) => bytesOf({ office: { xlsx: `<sheetData>${spelled(table, "row", xlsxCell)}</sheetData>` } }),
};

for (const [kind, write] of Object.entries(WRITERS)) {
  for (const [name, edit] of Object.entries(EDITS)) {
    const drafting = (count: number): string[] => {
      const file = `Documents/stock.${kind}`;
      const [before, saved] = [stock(count), edit(stock(count))].map((table) => ({ [file]: write(table) }));
      return ["draft", recordedCapture({ before, checkpoints: { saved }, arguments: [file] }), "--prompt", name];
    };
    await reportGrowth(`rows of a draft (${name}, .${kind})`, drafting(SMALL), drafting(10 * SMALL));
  }
}
