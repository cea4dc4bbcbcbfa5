import { isJsonObject, type Json } from "../../core/json";
import { areAlike, numeralsOf } from "../../views/formats/table";
import { type SameNumeral, sameAcrossSaves, sameNumber } from "../../views/numerals";
import { withinTolerance } from "../../views/pointer/match";
import type { Format, Path } from "../../views/view";
import type { Bound } from "../task/check-schema";

export interface Leniency {
  tolerance?: number | undefined;
  ignore_case?: boolean | undefined;
  normalize_whitespace?: boolean | undefined;
}

export const collapseWhitespace = (text: string): string => text.replace(/\s+/g, " ").trim();

/** The form in which two texts are compared. */
export function folded(text: string, { ignore_case, normalize_whitespace }: Leniency): string {
  const spaced = normalize_whitespace ? collapseWhitespace(text) : text;
  return ignore_case ? spaced.toLowerCase() : spaced;
}

const isExactNumber = (value: Json): boolean => isJsonObject(value) && typeof value.$number === "string";

/** Which numerals a check takes for one: any within its tolerance, and without one those that the format says. */
export const sameNumeralIn = (format: Format, view: Json, tolerance: number | undefined): SameNumeral =>
  tolerance === undefined
    ? sameAcrossSaves(numeralsOf(format, view))
    : (found, wanted) => withinTolerance(found, wanted, tolerance);

/** Equality of JSON values, of which `found` is at `path`. A string equals a number only where there is a tolerance. */
export function equalValues(
  found: Json,
  expected: Json,
  leniency: Leniency,
  same?: SameNumeral,
  path: Path = [],
): boolean {
  if ((typeof found === "string") === (typeof expected === "string") && same?.(found, expected, path)) return true;
  if (leniency.tolerance !== undefined && withinTolerance(found, expected, leniency.tolerance)) return true;
  if (areAlike(found, expected)) return true;
  if (typeof found === "string" || typeof expected === "string") {
    return (
      typeof found === "string" &&
      typeof expected === "string" &&
      folded(found, leniency) === folded(expected, leniency)
    );
  }
  if ((isExactNumber(found) || isExactNumber(expected)) && sameNumber(found, expected)) return true;
  if (Array.isArray(found) && Array.isArray(expected)) {
    return (
      found.length === expected.length &&
      found.every((member, index) => equalValues(member, expected[index] ?? null, leniency, same, [...path, index]))
    );
  }
  if (!isJsonObject(found) || !isJsonObject(expected)) return found === expected;
  const keys = Object.keys(found);
  return (
    keys.length === Object.keys(expected).length &&
    keys.every(
      (key) =>
        Object.hasOwn(expected, key) &&
        equalValues(found[key] ?? null, expected[key] ?? null, leniency, same, [...path, key]),
    )
  );
}

export function isInBound(count: number, { equals, at_least, at_most }: Bound): boolean {
  return count === (equals ?? count) && count >= (at_least ?? count) && count <= (at_most ?? count);
}
