import { counted } from "../../core/counted";
import type { Json } from "../../core/json";
import type { Document, SqlRow } from "../../views/view";
import { type CheckOutcome, Obstacle, outcome } from "../result";
import type { CheckOf } from "../task/check-schema";
import { wrongFormat } from "../view-source";
import { listed, show } from "../wording";
import { equalValues, isInBound } from "./compare";

export function checkRows(
  check: CheckOf<"row_present" | "row_absent" | "row_count">,
  document: Document,
): CheckOutcome {
  if (document.format !== "sqlite" || !document.view) throw wrongFormat(document, "an SQLite database");
  const { tables } = document.view;
  const table = Object.hasOwn(tables, check.table) ? tables[check.table] : undefined;
  if (!table)
    throw new Obstacle("fail", `no table ${check.table}; there are: ${listed(Object.keys(tables)) || "none"}`);
  if (table.error !== undefined) throw new Obstacle("fail", `the table cannot be read: ${table.error}`);
  // SQLite stores true and false as 1 and 0.
  const where = Object.entries(check.where ?? {}).map(([column, value]): [string, Json] => {
    if (table.columns.includes(column)) return [column, typeof value === "boolean" ? Number(value) : value];
    throw new Obstacle("fail", `no column ${column}; there are: ${listed(table.columns)}`);
  });
  const matches: SqlRow[] = [];
  let [nearest, mostAgreeing] = ["", 0];
  for (const row of table.rows) {
    const agreeing = where.filter(([column, value]) => equalValues(row[column] ?? null, value, check)).length;
    if (agreeing === where.length) matches.push(row);
    else if (agreeing > mostAgreeing) [nearest, mostAgreeing] = [`; the nearest is ${show(row)}`, agreeing];
  }
  const [first] = matches;
  const found = first
    ? `${counted(matches.length, "such row")}${check.kind === "row_count" ? "" : `: ${show(first)}`}`
    : `no such row among ${table.rows.length}${check.kind === "row_absent" ? "" : nearest}`;
  if (check.kind === "row_count") return outcome(isInBound(matches.length, check), found);
  return outcome((first !== undefined) === (check.kind === "row_present"), found);
}
