import { isJsonObject, type Json } from "../../core/json";
import { areAlike } from "../formats/table";
import { joinedText } from "../joined-text";
import { numeralOf, type SameNumeral, sameNumber } from "../numerals";
import { isElement, isTagged, type Path } from "../view";
import type { Condition } from "./syntax";

/** Lets a difference of exactly the tolerance through, although 1.1 - 1 is a little over 0.1 in floating point. */
const ROUNDING = 1e-15;

/** Whether two scalars are numerals that differ by at most `tolerance`. */
export function withinTolerance(left: Json | undefined, right: Json | undefined, tolerance: number): boolean {
  if (sameNumber(left, right)) return true;
  const [first, second] = [numeralOf(left), numeralOf(right)];
  if (tolerance === 0 || first === undefined || second === undefined) return false;
  if (/^-?[0-9]{1,400}$/.test(first) && /^-?[0-9]{1,400}$/.test(second)) {
    return Math.abs(Number(BigInt(first) - BigInt(second))) <= tolerance;
  }
  const [x, y] = [Number(first), Number(second)];
  return Number.isFinite(x - y) && Math.abs(x - y) <= tolerance + ROUNDING * Math.max(Math.abs(x), Math.abs(y));
}

/** A string itself, an element's joined text, or another scalar's JSON spelling. Undefined for other containers. */
export function textOf(value: Json | undefined): string | undefined {
  if (typeof value === "string" || value === undefined) return value;
  if (typeof value !== "object" || value === null) return String(value);
  if (isElement(value)) return joinedText(value);
  return isTagged(value) ? Object.values(value)[0] : undefined;
}

const fieldOf = (value: Json, key: string): Json | undefined =>
  isJsonObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;

/** One step of `[>A/B=…]`: an element's children of that name, or an object's field (each member, if it is an array). */
function stepInto(value: Json, name: string): Json[] {
  if (isElement(value)) return value.children.filter((child) => isElement(child) && child.name === name);
  const field = fieldOf(value, name);
  if (field === undefined) return [];
  return Array.isArray(field) ? field : [field];
}

function satisfies(
  subject: Json | undefined,
  { operator, value }: Condition,
  same: SameNumeral | undefined,
  path: Path,
): boolean {
  const text = textOf(subject);
  if (text === undefined) return false;
  if (operator === "*=") return text.includes(value);
  if (operator === "^=") return text.startsWith(value);
  return text === value || areAlike(text, value) || same?.(isElement(subject) ? text : subject, value, path) === true;
}

function holds(member: Json, condition: Condition, same: SameNumeral | undefined, path: Path): boolean {
  if ("field" in condition) return satisfies(fieldOf(member, condition.field), condition, same, path);
  const { steps, attribute } = condition;
  let reached = [member];
  for (const name of steps) reached = reached.flatMap((node) => stepInto(node, name));
  return reached.some((node) => {
    if (attribute === undefined) return satisfies(node, condition, same, path);
    return (
      isElement(node) &&
      satisfies(fieldOf(node.attributes, attribute), condition, same, [...path, "attributes", attribute])
    );
  });
}

/** Whether every condition holds for one member of an array. `path` leads to the array. */
export function matchesSelector(
  member: Json,
  conditions: readonly Condition[],
  same?: SameNumeral,
  path: Path = [],
): boolean {
  return conditions.every((condition) => holds(member, condition, same, path));
}

/** Whether `text` is the `pieces` in order, with anything between them. */
export function matchesGlob(text: string, pieces: readonly string[]): boolean {
  const [first = "", ...middle] = pieces;
  const last = middle.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const piece of middle) {
    at = text.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return at <= text.length - last.length && text.endsWith(last);
}
