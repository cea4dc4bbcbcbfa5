import { isJsonObject, type Json } from "../../core/json";
import { numeralOf } from "../../views/numerals";

const MARK = "\0";

/** Text that only the same characters equal: behind the mark, `1.10` is no numeral. No two texts get the same form. */
export const verbatim = (text: string): string =>
  numeralOf(text) !== undefined || text.endsWith(MARK) ? text + MARK : text;

/** A part of a normal form, without the marks. */
export function asWritten(value: Json): Json {
  if (typeof value === "string") return value.endsWith(MARK) ? value.slice(0, -1) : value;
  if (Array.isArray(value)) return value.map(asWritten);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, asWritten(member)]));
}
