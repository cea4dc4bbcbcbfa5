import { counted } from "../../core/counted";
import { isJsonObject } from "../../core/json";
import type { PrintedChange, PrintedDiff } from "../printed";
import type { Format } from "../view";
import { spell } from "./values";

/** The entries of office documents that change on every save. */
const OFFICE_BOOKKEEPING =
  /^\/entries\/\[name=(?:meta\.xml|settings\.xml|Thumbnails|Configurations2|META-INF|docProps)/;

export const isBookkeeping = (change: PrintedChange, format: Format): boolean =>
  format === "zip" && OFFICE_BOOKKEEPING.test(change.pointer);

/** A whole archive entry is too much to show. */
export function shownValue(change: PrintedChange, side: "before" | "after"): string {
  const value = change[side] ?? null;
  const isEntry = change.pointer.startsWith("/entries/") && isJsonObject(value) && "sha256" in value && "view" in value;
  return isEntry ? `${value.format}, ${counted(Number(value.size), "byte")}` : spell(value);
}

/** Such as `2 changes, 3 of spelling only`. */
export function summarizeChanges(diff: PrintedDiff): string {
  const real = diff.change_count - diff.spelling_count;
  const parts = [
    real > 0 && counted(real, "change"),
    diff.spelling_count > 0 && `${diff.spelling_count.toLocaleString("en")} of spelling only`,
    diff.comments && "comments",
  ];
  return parts.filter(Boolean).join(", ") || (diff.error ? "content unknown" : "same content");
}
