import { isJsonObject, type Json } from "../../core/json";
import { numeralOf } from "../../views/numerals";

const MARK = "\0";

/**
 * Makes a text compare by its characters, even if it looks like a number: with the mark after it, the version `1.10` no
 * longer equals `1.1`. A text that already ends in the mark gets another, so that different texts stay different.
 */
export const verbatim = (text: string): string =>
  numeralOf(text) !== undefined || text.endsWith(MARK) ? text + MARK : text;

/** Pieces of an element's text that were put together, marked as a whole if any of them was. */
export const rejoined = (text: string): string => (text.includes(MARK) ? verbatim(text.replaceAll(MARK, "")) : text);

/** A part of a normal form, without the marks. */
export function asWritten(value: Json): Json {
  if (typeof value === "string") return value.endsWith(MARK) ? value.slice(0, -1) : value;
  if (Array.isArray(value)) return value.map(asWritten);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, asWritten(member)]));
}
