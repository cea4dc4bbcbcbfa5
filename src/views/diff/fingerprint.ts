import { isJsonObject, type Json } from "../../core/json";
import { canonicalNumeral } from "../numerals";
import { isElement, isTagged } from "../view";

// Fingerprints only propose pairs. Paired members are always compared, so a collision hides nothing.

const TWO_TO_THE_21 = 2 ** 21;
const MODULUS = 2 ** 52;

function hashText(text: string, seed: number): number {
  let high = (seed / TWO_TO_THE_21) ^ 0x811c9dc5;
  let low = seed ^ 0x9e3779b9;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    high = Math.imul(high ^ code, 0x85ebca6b);
    high ^= high >>> 15;
    low = Math.imul(low ^ code, 0xc2b2ae35) + high;
    low ^= low >>> 13;
  }
  return (Math.imul(high ^ low, 0x27d4eb2f) >>> 1) * TWO_TO_THE_21 + (Math.imul(low, 0x165667b1) >>> 11);
}

function hashFields(fields: Readonly<Record<string, Json>>, seed: number, without?: readonly string[]): number {
  let sum = seed;
  for (const key in fields) {
    if (!without?.includes(key)) sum = (sum + hash(fields[key] ?? null, hashText(key, seed))) % MODULUS;
  }
  return sum;
}

function hash(value: Json, seed: number, without?: readonly string[]): number {
  if (typeof value !== "object" || value === null) return hashText(canonicalNumeral(String(value)), seed);
  if (Array.isArray(value)) return value.reduce<number>((sum, member) => hash(member, hashText(",", sum)), seed);
  if (isElement(value)) return hash(value.children, hashFields(value.attributes, hashText(value.name, seed), without));
  return isTagged(value) ? hash(Object.values(value)[0] ?? null, seed) : hashFields(value, seed, without);
}

/** Equal for values that differ at most in key order, the spelling of numbers, and the record's own fields `without`. */
export function fingerprint(value: Json, without?: readonly string[]): number {
  return hash(value, 0, without);
}

const MAX_FEATURES = 2000;

/** The small facts that a value is made of, such as one attribute or one word. Similar values share most of them. */
export function featuresOf(value: Json): Set<number> {
  const features = new Set<number>();
  const collect = (node: Json, context: number): void => {
    if (features.size >= MAX_FEATURES) return;
    if (Array.isArray(node)) for (const member of node) collect(member, context);
    else if (isElement(node)) {
      const inside = hashText(node.name, 0);
      for (const [key, text] of Object.entries(node.attributes)) features.add(hash(text, hashText(key, inside)));
      if (node !== value && node.children.length === 0) features.add(inside);
      collect(node.children, 0);
    } else if (isJsonObject(node)) {
      for (const [key, field] of Object.entries(node)) collect(field, hashText(key, context));
    } else if (typeof node === "string" && context === 0) {
      for (const word of node.split(/[\s,;:=]+/, MAX_FEATURES)) if (word) features.add(hash(word, 0));
    } else features.add(hash(node, context));
  };
  collect(value, 0);
  return features;
}

/** `similarity` runs from 0 to 1. `distance` counts the features that the larger side does not share. */
export function compareFeatures(left: Set<number>, right: Set<number>): { similarity: number; distance: number } {
  let shared = 0;
  for (const feature of left) if (right.has(feature)) shared++;
  const total = left.size + right.size;
  return { similarity: total === 0 ? 1 : (2 * shared) / total, distance: Math.max(left.size, right.size) - shared };
}
