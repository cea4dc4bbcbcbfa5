import { isJsonObject, type Json } from "../../core/json";
import type { ChangeKind } from "../../views/diff/change";
import { identityFields, identityOf } from "../../views/diff/identity";
import { isElement, isTagged, type Path } from "../../views/view";
import { traitsOf } from "./normal-form";
import { inSpellingOf, kindOf, leftOver, memberOf, type Side, sameContent, splitByOrder } from "./same-content";
import { asWritten } from "./verbatim";

/** The values are in normal form; the paths lead into the untouched views. */
export interface ContentDifference {
  kind: ChangeKind;
  before?: Json;
  after?: Json;
  /** Absent for `added`. */
  seedPath?: Path;
  /** Absent for `removed`. */
  homePath?: Path;
}

interface Node {
  value: Json | undefined;
  path: Path;
}

/** A seed's index and a home's, either of which may have no partner. */
type Pair = [number | undefined, number | undefined];

function pairByKey(mine: number[], theirs: number[], keyOf: (index: number, side: 0 | 1) => string): Pair[] {
  const waiting = Map.groupBy(theirs.toReversed(), (index) => keyOf(index, 1));
  const pairs = mine.map((index): Pair => [index, waiting.get(keyOf(index, 0))?.pop()]);
  const added = [...waiting.values()].flat().sort((first, second) => first - second);
  return [...pairs, ...added.map((index): Pair => [undefined, index])];
}

function pairUnordered(left: Side, right: Side): Pair[] {
  const { pairBy } = traitsOf(left.members);
  const fieldsByKind = new Map<string, string[] | undefined>();
  for (const [kind, records] of Map.groupBy(left.members, kindOf)) {
    fieldsByKind.set(kind, pairBy?.length ? pairBy : identityFields(records));
  }
  return pairByKey(...leftOver(left, right), (index, side) => {
    const member = (side === 0 ? left : right).members[index] ?? null;
    const fields = fieldsByKind.get(kindOf(member));
    return `${kindOf(member)}\0${fields ? identityOf(member, fields) : ""}`;
  });
}

/** Pairs the members that differ. It gives none when the same members are merely in another order. */
function pairOrdered(left: Side, right: Side): Pair[] {
  const [mine, theirs] = leftOver(left, right);
  if (left.indexes.length === right.indexes.length) {
    const inPlace = left.indexes
      .map((index, at): Pair => [index, right.indexes[at]])
      .filter(([seed = 0, home = 0]) => !sameContent(left.members[seed], right.members[home]));
    if (inPlace.length <= 2 * mine.length) return inPlace;
  }
  // Two members are versions of each other when as many untouched members come before each.
  const untouchedBefore = [mine, theirs].map((leftovers, side) => {
    const positions = new Map((side === 0 ? left : right).indexes.map((index, at) => [index, at]));
    return new Map(leftovers.map((index, at) => [index, (positions.get(index) ?? 0) - at]));
  });
  return pairByKey(mine, theirs, (index, side) => {
    return `${untouchedBefore[side]?.get(index)}\0${kindOf((side === 0 ? left : right).members[index] ?? null)}`;
  });
}

function withoutCommonEnds(left: Side, right: Side): [Side, Side] {
  const shortest = Math.min(left.indexes.length, right.indexes.length);
  const agreeAt = (at: number): boolean =>
    sameContent(left.members[left.indexes.at(at) ?? 0], right.members[right.indexes.at(at) ?? 0]);
  let [start, end] = [0, 0];
  while (start < shortest && agreeAt(start)) start++;
  while (start + end < shortest && agreeAt(-1 - end)) end++;
  const middle = (side: Side): Side => ({ ...side, indexes: side.indexes.slice(start, side.indexes.length - end) });
  return [middle(left), middle(right)];
}

function memberAt(members: Json[], path: Path, index: number | undefined): Node {
  if (index === undefined) return { value: undefined, path };
  return { value: members[index], path: [...path, traitsOf(members).origins?.[index] ?? index] };
}

function* arrayDifferences(left: Json[], seedPath: Path, right: Json[], homePath: Path): Generator<ContentDifference> {
  let [first, second] = [splitByOrder(left), splitByOrder(right)];
  // A kind of record may have an identity on one side only. The two sides are then comparable only in order.
  const kinds = (members: Json[], indexes: number[]) => new Set(indexes.map((index) => kindOf(members[index] ?? null)));
  const agree =
    kinds(left, first.ordered).isDisjointFrom(kinds(right, second.unordered)) &&
    kinds(left, first.unordered).isDisjointFrom(kinds(right, second.ordered));
  const inOrder = (members: Json[]) => ({ ordered: [...members.keys()], unordered: [] });
  if (!agree) [first, second] = [inOrder(left), inOrder(right)];
  const ordered = withoutCommonEnds(
    { members: left, indexes: first.ordered },
    { members: right, indexes: second.ordered },
  );
  const pairs = [
    ...pairOrdered(...ordered),
    ...pairUnordered({ members: left, indexes: first.unordered }, { members: right, indexes: second.unordered }),
  ];
  let found = false;
  for (const [seed, home] of pairs) {
    for (const difference of differences(memberAt(left, seedPath, seed), memberAt(right, homePath, home))) {
      found = true;
      yield difference;
    }
  }
  if (found) return;
  const [seed, home] = [
    memberAt(left, seedPath, ordered[0].indexes[0]),
    memberAt(right, homePath, ordered[1].indexes[0]),
  ];
  yield { kind: "moved", before: seed.value, after: home.value, seedPath: seed.path, homePath: home.path };
}

/** The way to a `within` place is not itself a difference, so where one side lacks it, it counts as empty. */
function standIn(other: Json | undefined): Json | undefined {
  if (!traitsOf(other).partial) return undefined;
  if (Array.isArray(other)) return [];
  return isElement(other) ? { name: other.name, attributes: {}, children: [] } : {};
}

function* differences(seed: Node, home: Node): Generator<ContentDifference> {
  if (sameContent(seed.value, home.value)) return;
  const { harmlessKeys } = traitsOf(home.value);
  const before = seed.value === undefined ? (harmlessKeys ? {} : standIn(home.value)) : seed.value;
  const after = home.value === undefined ? standIn(seed.value) : inSpellingOf(before, home.value);
  const isWhole = (value: Json): boolean => traitsOf(value).rewritten === true || isTagged(value);
  if (before === undefined) yield { kind: "added", after, homePath: home.path };
  else if (after === undefined) yield { kind: "removed", before, seedPath: seed.path };
  else if (Array.isArray(before) && Array.isArray(after)) yield* arrayDifferences(before, seed.path, after, home.path);
  else if (isJsonObject(before) && isJsonObject(after) && !isWhole(before) && !isWhole(after)) {
    let found = false;
    for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
      if (harmlessKeys?.has(key) && !Object.hasOwn(before, key)) continue;
      const [left, right] = [memberOf(before, key), memberOf(after, key)];
      for (const difference of differences(
        { value: left, path: [...seed.path, key] },
        { value: right, path: [...home.path, key] },
      )) {
        found = true;
        yield difference;
      }
    }
    // The stand-in hid the difference: one side lacks the element whose compared parts are all empty.
    if (!found && seed.value === undefined) yield { kind: "added", after, homePath: home.path };
    else if (!found) yield { kind: "removed", before, seedPath: seed.path };
  } else yield { kind: "changed", before, after, seedPath: seed.path, homePath: home.path };
}

/** Explains why two normal forms do not hold the same content. It yields nothing exactly when they do. */
export function* contentDifferences(seed: Json | undefined, home: Json | undefined): Generator<ContentDifference> {
  for (const found of differences({ value: seed, path: [] }, { value: home, path: [] })) {
    const { before, after } = found;
    yield {
      ...found,
      ...(before !== undefined && { before: asWritten(before) }),
      ...(after !== undefined && { after: asWritten(after) }),
    };
  }
}
