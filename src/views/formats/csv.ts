import { CsvError, type Options, parse } from "csv-parse/sync";
import { Unviewable } from "../view";
import { columnName } from "./columns";
import type { Source } from "./reader";

/** The cells of a row that hold something, by their column's letter as in a spreadsheet. */
export type CsvRow = Record<string, string>;
export type CsvView = { separator: string; rows: CsvRow[] };

declare module "../view" {
  interface ViewByFormat {
    csv: CsvView;
  }
}

const MAX_CELLS = 5_000_000;
/** The rarer a character is inside a cell, the earlier it stands, and the earlier one wins a tie. */
const SEPARATORS = ["\t", ";", ",", "|"];
const SAMPLE = { characters: 256 * 1024, rows: 200 };
/** Excel's way to name the separator, on a line of its own. */
const DECLARATION = /^sep=([^"\r\n])(?:\r\n?|\n)/i;

/** As lenient as a spreadsheet: rows differ in length, and a quote inside a cell is a character. */
const optionsFor = (delimiter: string): Options => ({
  delimiter,
  record_delimiter: ["\r\n", "\n", "\r"],
  relax_column_count: true,
  relax_quotes: true,
});

/** How well a separator explains the start of a text: the rows that have its usual number of cells, less stray quotes. */
function fitOf(separator: string, text: string): number {
  const options = { ...optionsFor(separator), to: SAMPLE.rows, relax_quotes: false, skip_records_with_error: true };
  const rows: string[][] = parse(text.slice(0, SAMPLE.characters), options);
  const byWidth = Map.groupBy(rows, (cells) => cells.length);
  // A first row that it does not split speaks against it, unless that row is a title above a table.
  const heading = rows[0]?.length === 1 ? 0.5 : 0;
  return Math.max(0, ...[...byWidth].map(([width, alike]) => (width > 1 ? alike.length - heading : 0)));
}

function separatorOf({ text, name, notes }: Source): string {
  if (/\.tsv$/i.test(name)) return "\t";
  const fits = SEPARATORS.map((separator) => (text.includes(separator) ? fitOf(separator, text) : 0));
  const best = Math.max(...fits);
  const [chosen = ",", rival] = SEPARATORS.filter((_, index) => best > 0 && fits[index] === best);
  if (rival)
    notes.push(`Its cells are split at ${JSON.stringify(chosen)}, although ${JSON.stringify(rival)} fits as well.`);
  return chosen;
}

function hasTooManyCells(text: string, separator: string): boolean {
  let cells = 0;
  for (const end of [separator, text.includes("\n") ? "\n" : "\r"])
    for (let at = text.indexOf(end); at >= 0 && cells <= MAX_CELLS; at = text.indexOf(end, at + 1)) cells++;
  return cells > MAX_CELLS;
}

export function readCsv(source: Source): CsvView | undefined {
  const [declaration = "", declared] = DECLARATION.exec(source.text) ?? [];
  const separator = declared ?? separatorOf(source);
  if (hasTooManyCells(source.text, separator)) {
    source.doubts.push(`Read as text: it has more than ${MAX_CELLS / 1e6} million cells.`);
    return undefined;
  }
  let records: string[][];
  try {
    records = parse(source.text.slice(declaration.length), optionsFor(separator));
  } catch (error) {
    throw error instanceof CsvError ? new Unviewable("malformed", `It is not CSV: ${error.message}.`) : error;
  }
  const names: string[] = [];
  const rows = records.map((cells) => {
    const row: CsvRow = {};
    for (const [index, cell] of cells.entries()) {
      names[index] ??= columnName(index + 1);
      if (cell !== "") row[names[index]] = cell.includes("\r") ? cell.replace(/\r\n?/g, "\n") : cell;
    }
    return row;
  });
  rows.length = rows.findLastIndex((row) => Object.keys(row).length > 0) + 1;
  return { separator, rows };
}
