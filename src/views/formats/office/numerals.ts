import type { Json } from "../../../core/json";
import { type NumeralKind, numeralNamed } from "../../numerals";
import { isElement, type Path, valueAt } from "../../view";

const MEASURE = /(?:^|[.-])(?:value|sz|size|tint|ht|width|height|left|right|top|bottom|header|footer|c?[xy])$/;
const WORDS = /name|title|format|code|uid/i;

/** In a resolved view, a cell's number is its `value`, so the text of a cell, a paragraph or a property is only text. */
export function numeralInResolved(path: Path): NumeralKind {
  const attribute = path.at(-2) === "attributes" ? String(path.at(-1)) : undefined;
  if (attribute === undefined || WORDS.test(attribute)) return "text";
  return MEASURE.test(attribute) ? "number" : "untyped";
}

const HOLDS_TEXT = /^(?:(?:\w+:)?t|text:(?:p|h|span|a))$/;

/** XML has no types, but these elements of an office file hold the text of a cell or a paragraph. */
export function numeralInXml(path: Path, view: Json): NumeralKind {
  const holder = valueAt(view, path.slice(0, Math.max(0, path.lastIndexOf("children"))));
  if (path.at(-2) === "attributes") return numeralNamed(path.at(-1));
  const names = [holder, valueAt(view, path)].filter(isElement).map(({ name }) => name);
  return names.some((name) => HOLDS_TEXT.test(name)) ? "text" : numeralNamed(names.at(-1));
}
