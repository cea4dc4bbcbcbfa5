import { isJsonObject, type Json, type JsonObject } from "../../core/json";
import { areAlike } from "../formats/table";
import { sameNumber } from "../numerals";
import { isTagged, type Path, type XmlElement } from "../view";
import type { Difference } from "./change";
import { pairMembers, type Stretch } from "./pair-members";
import { type Pairing, UNPAIRED } from "./pairing";
import { isRunningText, mergedRuns } from "./styled-text";

/** The paths of two nodes that are being compared. */
export interface At {
  old: Path;
  new: Path;
}

export const into = (at: At, oldStep: string | number, newStep = oldStep): At => ({
  old: [...at.old, oldStep],
  new: [...at.new, newStep],
});

export type Compare<Value> = (before: Value, after: Value, at: At, found: Difference[]) => void;

export function changed(before: Json, after: Json, at: At, spelling = false): Difference {
  return { kind: "changed", before, after, ...(spelling && { spelling }), oldPath: at.old, newPath: at.new };
}

export function added(after: Json, parent: At, step: string | number): Difference {
  return { kind: "added", after, newPath: [...parent.new, step], otherParent: parent.old };
}

export function removed(before: Json, parent: At, step: string | number): Difference {
  return { kind: "removed", before, oldPath: [...parent.old, step], otherParent: parent.new };
}

/** Several times faster than `Bun.deepEquals`, which must look out for cycles and for every kind of object. */
function equal(left: Json | undefined, right: Json | undefined): boolean {
  if (left === right) return true;
  if (Array.isArray(left)) {
    return Array.isArray(right) && left.length === right.length && left.every((member, at) => equal(member, right[at]));
  }
  if (!isJsonObject(left) || !isJsonObject(right)) return false;
  let surplus = 0;
  for (const key in left) {
    if (!Object.hasOwn(right, key) || !equal(left[key], right[key])) return false;
    surplus++;
  }
  for (const _ in right) surplus--;
  return surplus === 0;
}

export function compareFields<Value extends Json>(
  before: Readonly<Record<string, Value>>,
  after: Readonly<Record<string, Value>>,
  at: At,
  found: Difference[],
  compare: Compare<Value>,
): void {
  for (const [key, value] of Object.entries(before)) {
    if (!Object.hasOwn(after, key)) found.push(removed(value, at, key));
    else if (value !== after[key]) compare(value, after[key] as Value, into(at, key), found);
  }
  for (const [key, value] of Object.entries(after)) if (!Object.hasOwn(before, key)) found.push(added(value, at, key));
}

export interface MemberRules<Member> {
  compare: Compare<Member>;
  pair?(stretch: Stretch): Pairing;
  /** Where order means nothing, nothing moves. */
  unordered?: boolean;
}

/** Reports in the order of the new array, with a removed member where it used to be. */
export function compareMembers<Member extends Json>(
  allOlds: readonly Member[],
  allNews: readonly Member[],
  at: At,
  found: Difference[],
  { compare, pair = pairMembers, unordered }: MemberRules<Member>,
): void {
  let [start, oldEnd, newEnd] = [0, allOlds.length, allNews.length];
  while (start < oldEnd && start < newEnd && equal(allOlds[start], allNews[start])) start++;
  while (start < oldEnd && start < newEnd && equal(allOlds[oldEnd - 1], allNews[newEnd - 1]))
    [oldEnd, newEnd] = [oldEnd - 1, newEnd - 1];
  if (start === oldEnd && start === newEnd) return;
  const [olds, news] = [allOlds.slice(start, oldEnd), allNews.slice(start, newEnd)];
  const pairing = pair({ olds, news, allOlds, allNews });
  const stayed = new Uint8Array(olds.length);
  for (const index of pairing.inOrder()) stayed[index] = 1;

  let oldAt = 0;
  const reportRemovedBeforeNextAnchor = (): void => {
    for (; oldAt < olds.length && !stayed[oldAt]; oldAt++) {
      if (pairing.newOf[oldAt] === UNPAIRED) found.push(removed(olds[oldAt] as Member, at, start + oldAt));
    }
  };
  for (let newIndex = 0; newIndex < news.length; newIndex++) {
    reportRemovedBeforeNextAnchor();
    const [oldIndex, after] = [pairing.oldOf[newIndex] ?? UNPAIRED, news[newIndex] as Member];
    if (oldIndex === UNPAIRED) {
      found.push(added(after, at, start + newIndex));
      continue;
    }
    const before = olds[oldIndex] as Member;
    const here = (): At => into(at, start + oldIndex, start + newIndex);
    if (stayed[oldIndex]) oldAt = oldIndex + 1;
    else if (!unordered) {
      const { old: oldPath, new: newPath } = here();
      found.push({ kind: "moved", oldPath, newPath });
    }
    if (!equal(before, after)) compare(before, after, here(), found);
  }
  reportRemovedBeforeNextAnchor();
}

/** A number that became a string, or the reverse, is more than spelling. */
export const compareScalars: Compare<Json> = (before, after, at, found) => {
  if (equal(before, after) || areAlike(before, after)) return;
  const respelled = (typeof before === "string") === (typeof after === "string") && sameNumber(before, after);
  found.push(changed(before, after, at, respelled));
};

const hasFields = (value: Json): value is JsonObject => isJsonObject(value) && !isTagged(value);

export const compareJson: Compare<Json> = (before, after, at, found) => {
  if (Array.isArray(before) && Array.isArray(after)) compareMembers(before, after, at, found, { compare: compareJson });
  else if (hasFields(before) && hasFields(after)) compareFields(before, after, at, found, compareJson);
  else compareScalars(before, after, at, found);
};

const compareNodes: Compare<XmlElement | string> = (before, after, at, found) => {
  if (typeof before === "string" || typeof after === "string") compareScalars(before, after, at, found);
  else compareElements(before, after, at, found);
};

/** One change for a paragraph whose runs were split anew, if its styles are as they were. */
function asOneText(
  before: XmlElement,
  after: XmlElement,
  at: At,
  inside: readonly Difference[],
): Difference | undefined {
  if (inside.every(({ kind }) => kind === "changed") && inside.length < 2) return undefined;
  if (!isRunningText(before) || !isRunningText(after)) return undefined;
  const [oldRuns, newRuns] = [mergedRuns(before), mergedRuns(after)];
  if (oldRuns.length !== newRuns.length || oldRuns.some((run, index) => run.style !== newRuns[index]?.style))
    return undefined;
  const retyped = oldRuns.filter((run, index) => run.text !== newRuns[index]?.text).length;
  return retyped === 0 || retyped < inside.length ? changed(before, after, at, retyped === 0) : undefined;
}

export const compareElements: Compare<XmlElement> = (before, after, at, found) => {
  if (before.name !== after.name) {
    found.push(changed(before, after, at));
    return;
  }
  const attributesFrom = found.length;
  compareFields(before.attributes, after.attributes, into(at, "attributes"), found, compareScalars);
  for (const difference of found.slice(attributesFrom)) {
    const name = String((difference.newPath ?? difference.oldPath)?.at(-1));
    if (/^xmlns(?::|$)/.test(name)) difference.spelling = true;
  }
  const childrenFrom = found.length;
  compareMembers(before.children, after.children, into(at, "children"), found, { compare: compareNodes });
  const whole = found.length > childrenFrom && asOneText(before, after, at, found.slice(childrenFrom));
  if (whole) found.splice(childrenFrom, found.length, whole);
};
