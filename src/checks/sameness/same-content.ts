import { isJsonObject, type Json } from "../../core/json";
import { sha256 } from "../../core/sha256";
import { identityFields } from "../../views/diff/identity";
import { spelledLike } from "../../views/formats/office/alike";
import { areAlike } from "../../views/formats/table";
import { canonicalNumeral, type IsRespelled, numeralOf, sameNumber, withoutFloatNoise } from "../../views/numerals";
import { kindOf } from "../../views/tree/leaves";
import { isElement } from "../../views/view";
import { traitsOf, withTraitsOf } from "./traits";

const MAX_SPELLED_FINGERPRINT = 512;
const PARAGRAPH = /(?:^|:)p$/;

// A difference is looked for again at each level above it. Without these two, deep nesting would take minutes.
const longFingerprints = new WeakMap<Json[], string>();
const knownToDiffer = new WeakMap<Json[], { right: Json[]; by: IsRespelled }>();

/** The indexes of an array's members, apart by whether their order is content. Amid text or paragraphs it always is. */
export function splitByOrder(members: Json[]): { ordered: number[]; unordered: number[] } {
  const indexes = members.map((_, index) => index);
  if (traitsOf(members).unordered) return { ordered: [], unordered: indexes };
  if (traitsOf(members).ordered || members.length < 2 || !members.every(isJsonObject))
    return { ordered: indexes, unordered: [] };
  const identified = new Set<string>();
  for (const [kind, records] of Map.groupBy(members, kindOf)) {
    if (!traitsOf(members).sequences?.includes(kind) && identityFields(records)) identified.add(kind);
    else if (PARAGRAPH.test(kind)) return { ordered: indexes, unordered: [] };
  }
  const isUnordered = (index: number): boolean => identified.has(kindOf(members[index] ?? null));
  return { ordered: indexes.filter((index) => !isUnordered(index)), unordered: indexes.filter(isUnordered) };
}

/** Normal forms with equal fingerprints have the same content. Float noise can make the reverse untrue. */
function fingerprint(value: Json): string {
  if (typeof value === "string") return JSON.stringify(withoutFloatNoise(value));
  const numeral = numeralOf(value);
  if (numeral !== undefined) return canonicalNumeral(numeral);
  if (Array.isArray(value)) {
    const known = longFingerprints.get(value);
    if (known) return known;
    const { ordered, unordered } = splitByOrder(value);
    const at = (index: number): string => fingerprint(value[index] ?? null);
    const spelled = `[${ordered.map(at)}|${unordered.map(at).sort()}]`;
    if (spelled.length <= MAX_SPELLED_FINGERPRINT) return spelled;
    const digest = `#${sha256(spelled)}`;
    longFingerprints.set(value, digest);
    return digest;
  }
  if (!isJsonObject(value)) return JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${fingerprint(value[key] ?? null)}`)}}`;
}

export interface Side {
  members: Json[];
  indexes: number[];
}

/** The indexes of each side that are left once members with equal fingerprints have cancelled out. */
export function leftOver(left: Side, right: Side): [number[], number[]] {
  const waiting = Map.groupBy(right.indexes.toReversed(), (index) => fingerprint(right.members[index] ?? null));
  const unmatched = left.indexes.filter(
    (index) => waiting.get(fingerprint(left.members[index] ?? null))?.pop() === undefined,
  );
  return [unmatched, [...waiting.values()].flat().sort((first, second) => first - second)];
}

function sameMembers(left: Json[], right: Json[], by: IsRespelled): boolean {
  if (left.length !== right.length) return false;
  const [first, second] = [splitByOrder(left), splitByOrder(right)];
  if (first.ordered.length !== second.ordered.length) return false;
  if (!first.ordered.every((index, at) => sameContent(left[index], right[second.ordered[at] ?? 0], by))) return false;
  // Members that have not moved need no fingerprint.
  const moved = first.unordered.findIndex(
    (index, at) => !sameContent(left[index], right[second.unordered[at] ?? 0], by),
  );
  if (moved < 0) return true;
  const [mine, theirs] = leftOver(
    { members: left, indexes: first.unordered.slice(moved) },
    { members: right, indexes: second.unordered.slice(moved) },
  );
  return mine.every((index) => {
    const match = theirs.findIndex((other) => sameContent(left[index], right[other], by));
    return match >= 0 && theirs.splice(match, 1).length > 0;
  });
}

export const memberOf = (object: Record<string, Json>, key: string): Json | undefined =>
  Object.hasOwn(object, key) ? object[key] : undefined;

/** `right` without the differences from `left` that nobody could see in an office file. */
export function inSpellingOf(left: Json | undefined, right: Json | undefined): Json | undefined {
  const isOffice = traitsOf(left).isOffice || traitsOf(right).isOffice;
  if (!isOffice || !isElement(left) || !isElement(right)) return right;
  const spelled = spelledLike(left, right, traitsOf(left).isAnyFormula);
  return spelled === right ? right : { ...spelled, attributes: withTraitsOf(right.attributes, spelled.attributes) };
}

/** Whether the seed's normal form (`left`) and the home's hold the same content. This alone decides an `unchanged` check. */
export function sameContent(left: Json | undefined, written: Json | undefined, by: IsRespelled): boolean {
  const right = inSpellingOf(left, written);
  if (left === right) return true;
  if (typeof left === "string" && typeof right === "string") return by(left, right) || areAlike(left, right);
  if (typeof left !== "string" && typeof right !== "string" && sameNumber(left, right)) return true;
  const { hollow, harmlessKeys } = traitsOf(right);
  if (left === undefined) return hollow === true || (harmlessKeys !== undefined && sameContent({}, right, by));
  if (right === undefined) return traitsOf(left).hollow === true;
  if (Array.isArray(left) && Array.isArray(right)) {
    const known = knownToDiffer.get(left);
    if (known?.right === right && known.by === by) return false;
    if (sameMembers(left, right, by)) return true;
    knownToDiffer.set(left, { right, by });
    return false;
  }
  if (!isJsonObject(left) || !isJsonObject(right)) return false;
  return (
    Object.keys(left).every((key) => sameContent(left[key], memberOf(right, key), by)) &&
    Object.keys(right).every(
      (key) => Object.hasOwn(left, key) || harmlessKeys?.has(key) || sameContent(undefined, right[key], by),
    )
  );
}
