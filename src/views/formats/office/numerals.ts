import type { NumeralKind } from "../../numerals";
import type { Path } from "../../view";

const MEASURE = /(?:^|[.-])(?:value|sz|size|tint|ht|width|height|left|right|top|bottom|header|footer|c?[xy])$/;
const WORDS = /name|title|format|code|uid/i;

/** In a resolved view, a cell's number is its `value`, so the text of a cell, a paragraph or a property is only text. */
export function numeralInResolved(path: Path): NumeralKind {
  const attribute = path.at(-2) === "attributes" ? String(path.at(-1)) : undefined;
  if (attribute === undefined || WORDS.test(attribute)) return "text";
  return MEASURE.test(attribute) ? "number" : "untyped";
}
