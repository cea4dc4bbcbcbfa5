import { counted } from "../../core/counted";
import { isJsonObject } from "../../core/json";
import type { PrintedChange, PrintedDiff } from "../printed";
import type { Format } from "../view";
import { spell } from "./values";

/** The entries of office documents that change on every save. */
const OFFICE_BOOKKEEPING =
  /^\/entries\/\[name=(?:[^\]]*(?:meta|settings|styles|numbering|fontTable)\.xml|[^\]]*_rels|"\[Content_Types|Thumbnails|Configurations2|META-INF|docProps)/;

export const isBookkeeping = (change: PrintedChange, format: Format): boolean =>
  format === "zip" && OFFICE_BOOKKEEPING.test(change.pointer);

/** A whole archive entry or table is too much to show. */
export function shownValue(change: PrintedChange, side: "before" | "after"): string {
  const value = change[side] ?? null;
  if (!isJsonObject(value) || change.pointer === "") return spell(value);
  if ("sha256" in value && "view" in value) return `${value.format}, ${counted(Number(value.size), "byte")}`;
  const { columns, rows, primary_key } = value;
  if (!Array.isArray(columns) || !Array.isArray(rows) || !primary_key) return spell(value);
  return `table (${columns.join(", ")}), ${change.truncated ? "over " : ""}${counted(rows.length, "row")}`;
}

/** Such as `2 changes, 3 of spelling only`. `status` says what became of the file. */
export function summarizeChanges(diff: PrintedDiff, status?: string): string {
  const real = diff.change_count - diff.spelling_count;
  const parts = [
    real > 0 && counted(real, "change"),
    diff.spelling_count > 0 && `${diff.spelling_count.toLocaleString("en")} of spelling only`,
    diff.comments && "comments",
  ];
  const nothing = status === "created" || status === "deleted" ? "empty" : "no change of content";
  return parts.filter(Boolean).join(", ") || (diff.error ? "content unknown" : nothing);
}
