import { isJsonObject, type Json } from "../core/json";

/** A decimal without leading zeros: `007` is an id and not a number. */
const NUMERAL = /^[+-]?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?$/;
const INTEGER = /^[+-]?[0-9]+(?:\.0*)?$/;
const FLOAT_NOISE = 1e-12;

/** The spelling of a number, a tagged exact number or a string that is a numeral. Otherwise undefined. */
export function numeralOf(value: Json | undefined): string | undefined {
  if (typeof value === "number") return String(value);
  const text = isJsonObject(value) ? value.$number : value;
  return typeof text === "string" && NUMERAL.test(text) ? text : undefined;
}

/**
 * Whether two scalars are one number. Two integers (`12`, `12.00`) must be exactly equal, however long they are. Other
 * numerals may differ by the noise of printing a float: a relative 1e-12.
 */
export function sameNumber(left: Json | undefined, right: Json | undefined): boolean {
  const [first, second] = [numeralOf(left), numeralOf(right)];
  if (first === undefined || second === undefined) return false;
  if (first === second) return true;
  if (INTEGER.test(first) && INTEGER.test(second)) return wholePart(first) === wholePart(second);
  const [x, y] = [Number(first), Number(second)];
  return Number.isFinite(x - y) && Math.abs(x - y) <= FLOAT_NOISE * Math.max(Math.abs(x), Math.abs(y));
}

function wholePart(integer: string): string {
  const digits = integer.replace(/^\+|\..*/g, "");
  return digits === "-0" ? "0" : digits;
}

/** One spelling for the ways to write a number, for use as a key. Other text is returned as it is. */
export function canonicalNumeral(text: string): string {
  const first = text.charCodeAt(0);
  if (first > 57 || first < 43 || !NUMERAL.test(text)) return text;
  if (INTEGER.test(text)) return wholePart(text);
  const value = Number(text);
  return Number.isFinite(value) ? String(Number(value.toPrecision(13))) : text;
}
