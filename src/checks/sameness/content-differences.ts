import { isJsonObject, type Json } from "../../core/json";
import type { Difference } from "../../views/diff/change";
import { identityOf } from "../../views/diff/identity";
import { pairMembers } from "../../views/diff/pair-members";
import { UNPAIRED } from "../../views/diff/pairing";
import { type IsRespelled, isFloatNoise } from "../../views/numerals";
import { kindOf } from "../../views/tree/leaves";
import { isElement, isTagged, type Path } from "../../views/view";
import { inSpellingOf, leftOver, memberOf, type Side, sameContent, splitByOrder } from "./same-content";
import { traitsOf } from "./traits";
import { asWritten } from "./verbatim";

interface Node {
  value: Json | undefined;
  path: Path;
}

/** A seed's index and a home's, either of which may have no partner. */
type Pair = [number | undefined, number | undefined];

/** Pairs what is left of two lists without order: by the fields that the format names, if it names any. */
function pairUnordered(left: Side, right: Side): Pair[] {
  const [mine, theirs] = leftOver(left, right);
  const fields = traitsOf(left.members).pairBy;
  if (!fields?.length) return pairAsDiffed({ ...left, indexes: mine }, { ...right, indexes: theirs }).pairs;
  const waiting = Map.groupBy(theirs.toReversed(), (index) => identityOf(right.members[index] ?? null, fields));
  const pairs = mine.map((index): Pair => [index, waiting.get(identityOf(left.members[index] ?? null, fields))?.pop()]);
  const added = [...waiting.values()].flat().sort((first, second) => first - second);
  return [...pairs, ...added.map((index): Pair => [undefined, index])];
}

/** Pairs members as `rea diff` does. `moved` are those of the pairs that have left their order. */
function pairAsDiffed(left: Side, right: Side): { pairs: Pair[]; moved: Pair[] } {
  const membersOf = ({ members, indexes }: Side): Json[] => indexes.map((index) => members[index] ?? null);
  const pairing = pairMembers({
    olds: membersOf(left),
    news: membersOf(right),
    allOlds: left.members,
    allNews: right.members,
  });
  const pairs = left.indexes.map((index, at): Pair => [index, right.indexes[pairing.newOf[at] ?? UNPAIRED]]);
  const stayed = new Set(pairing.inOrder());
  return {
    pairs: [...pairs, ...pairing.free().news.map((at): Pair => [undefined, right.indexes[at]])],
    moved: pairs.filter(([, home], at) => home !== undefined && !stayed.has(at)),
  };
}

function withoutCommonEnds(left: Side, right: Side, by: IsRespelled): [Side, Side] {
  const shortest = Math.min(left.indexes.length, right.indexes.length);
  const agreeAt = (at: number): boolean =>
    sameContent(left.members[left.indexes.at(at) ?? 0], right.members[right.indexes.at(at) ?? 0], by);
  let [start, end] = [0, 0];
  while (start < shortest && agreeAt(start)) start++;
  while (start + end < shortest && agreeAt(-1 - end)) end++;
  const middle = (side: Side): Side => ({ ...side, indexes: side.indexes.slice(start, side.indexes.length - end) });
  return [middle(left), middle(right)];
}

function memberAt(members: Json[], path: Path, index: number | undefined): Node {
  if (index === undefined) return { value: undefined, path: [...path, members.length] };
  return { value: members[index], path: [...path, traitsOf(members).origins?.[index] ?? index] };
}

function* arrayDifferences(
  left: Json[],
  seedPath: Path,
  right: Json[],
  homePath: Path,
  by: IsRespelled,
): Generator<Difference> {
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
    by,
  );
  const { pairs, moved } = pairAsDiffed(...ordered);
  const unordered = pairUnordered(
    { members: left, indexes: first.unordered },
    { members: right, indexes: second.unordered },
  );
  const nodesOf = ([seed, home]: Pair): [Node, Node] => [
    memberAt(left, seedPath, seed),
    memberAt(right, homePath, home),
  ];
  let found = false;
  for (const pair of [...pairs, ...unordered]) {
    for (const difference of differences(...nodesOf(pair), by)) {
      found = true;
      yield difference;
    }
  }
  // Lists that differ must give a difference, even where their members agree and only the rule for their order does not.
  if (!found && moved.length === 0) moved.push([ordered[0].indexes[0], ordered[1].indexes[0]]);
  for (const [seed, home] of moved.map(nodesOf))
    yield { kind: "moved", before: seed.value, oldPath: seed.path, newPath: home.path };
}

/** The way to a `within` place is not itself a difference, so where one side lacks it, it counts as empty. */
function standIn(other: Json | undefined): Json | undefined {
  if (!traitsOf(other).partial) return undefined;
  if (Array.isArray(other)) return [];
  return isElement(other) ? { name: other.name, attributes: {}, children: [] } : {};
}

function* differences(seed: Node, home: Node, by: IsRespelled): Generator<Difference> {
  if (sameContent(seed.value, home.value, by)) return;
  const { harmlessKeys } = traitsOf(home.value);
  const before = seed.value === undefined ? (harmlessKeys ? {} : standIn(home.value)) : seed.value;
  const after = home.value === undefined ? standIn(seed.value) : inSpellingOf(before, home.value);
  const isWhole = (value: Json): boolean => traitsOf(value).rewritten === true || isTagged(value);
  if (before === undefined) yield { kind: "added", after, newPath: home.path, otherParent: seed.path.slice(0, -1) };
  else if (after === undefined)
    yield { kind: "removed", before, oldPath: seed.path, otherParent: home.path.slice(0, -1) };
  else if (Array.isArray(before) && Array.isArray(after))
    yield* arrayDifferences(before, seed.path, after, home.path, by);
  else if (isJsonObject(before) && isJsonObject(after) && !isWhole(before) && !isWhole(after)) {
    let found = false;
    for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
      if (harmlessKeys?.has(key) && !Object.hasOwn(before, key)) continue;
      const [left, right] = [memberOf(before, key), memberOf(after, key)];
      for (const difference of differences(
        { value: left, path: [...seed.path, key] },
        { value: right, path: [...home.path, key] },
        by,
      )) {
        found = true;
        yield difference;
      }
    }
    // The stand-in hid the difference: one side lacks the element whose compared parts are all empty.
    if (!found && seed.value === undefined)
      yield { kind: "added", after, newPath: home.path, otherParent: seed.path.slice(0, -1) };
    else if (!found) yield { kind: "removed", before, oldPath: seed.path, otherParent: home.path.slice(0, -1) };
  } else yield { kind: "changed", before, after, oldPath: seed.path, newPath: home.path };
}

/**
 * Explains why two normal forms do not hold the same content. It yields nothing exactly when they do. The values are in
 * normal form, and the paths lead into the untouched views. A move has its member in `before`.
 */
export function* contentDifferences(
  seed: Json | undefined,
  home: Json | undefined,
  by: IsRespelled = isFloatNoise,
): Generator<Difference> {
  for (const found of differences({ value: seed, path: [] }, { value: home, path: [] }, by)) {
    const { before, after } = found;
    yield {
      ...found,
      ...(before !== undefined && { before: asWritten(before) }),
      ...(after !== undefined && { after: asWritten(after) }),
    };
  }
}
