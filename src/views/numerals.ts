import { isJsonObject, type Json } from "../core/json";
import type { Path } from "./view";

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

/** As programs print a float and people do not: with six decimals or more, with fifteen digits, or with an exponent. */
const PRINTED_FLOAT = /^-?(?:\d*\.\d{6,}(?:e[+-]?\d+)?|(?=[\d.]{16})\d+\.\d+|\d\.\d+e[+-]?\d+|\de[+-]\d+)$/i;
const WHOLE_FLOAT = /^-?\d+\.0$/;

const isRespelledAs = (form: RegExp, left: string, right: string): boolean =>
  (form.test(left) || form.test(right)) && left[0] !== "+" && right[0] !== "+" && sameNumber(left, right);

/** Whether two texts are one number that a program printed as a float, such as `437.8` and `437.79999999999999`. */
export const isFloatNoise = (left: string, right: string): boolean => isRespelledAs(PRINTED_FLOAT, left, right);

/** Whether an application's first save of a file may turn one text into the other: by float noise, or `12` into `12.0`. */
export const isResaved = (left: string, right: string): boolean =>
  isFloatNoise(left, right) || isRespelledAs(WHOLE_FLOAT, left, right);

/** Texts with equal keys are equal, or differ by float noise. */
export const withoutFloatNoise = (text: string): string => (PRINTED_FLOAT.test(text) ? canonicalNumeral(text) : text);

/** Without a plus sign or needless zeros. Float noise stays, since rounding it away could part two equal numbers. */
export const plainNumeral = (text: string): string => (PRINTED_FLOAT.test(text) ? text : canonicalNumeral(text));

/**
 * What a string that spells a number is. `text` equals only the same characters. `untyped` may be either, since its
 * format has no other way to write a number. `number` compares by value.
 */
export type NumeralKind = "text" | "untyped" | "number";

/** For a format without types. No application takes a version for a number, so version `2.0` is not version `2`. */
export const numeralNamed = (name: string | number | undefined): NumeralKind =>
  /(?:(?<!con)version|release|revision)$/i.test(String(name)) ? "text" : "untyped";

/** The kind of the numerals at each path of one view. */
export type Numerals = (path: Path) => NumeralKind;

/** Whether a value that was found at a path is the wanted number, though they are not spelled alike. */
export type SameNumeral = (found: Json | undefined, wanted: Json | undefined, path: Path) => boolean;

/** Whether two texts are spellings of one number, such as `isFloatNoise`. */
export type IsRespelled = (left: string, right: string) => boolean;

export const sameNumeralBy =
  (isRespelled: IsRespelled) =>
  (numerals: Numerals): SameNumeral =>
  (found, wanted, path) => {
    if (!sameNumber(found, wanted)) return false;
    if (typeof found !== "string") return true;
    const kind = numerals(path);
    return kind === "number" || (kind === "untyped" && (typeof wanted !== "string" || isRespelled(found, wanted)));
  };

/** Only float noise is no difference: `2` is not `2.0`, since somebody may have typed either. */
export const sameAcrossSaves = sameNumeralBy(isFloatNoise);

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
