import type { Json } from "../../core/json";
import { fingerprint } from "./fingerprint";
import { isCell, isPlain } from "./members";
import { longestIncreasing, Pairing, UNPAIRED } from "./pairing";

/** Bun's line-diff engine over any values. The published types do not have it yet. */
const { diff } = Bun as unknown as {
  diff: { arrays(before: number[], after: number[]): { added: boolean; removed: boolean; count: number }[] };
};

/** Numbers the members so that equal ones get one number. A new member that equals no old one gets `UNPAIRED`. */
function numberMembers(
  olds: readonly Json[],
  news: readonly Json[],
): { oldIds: number[]; newIds: number[]; repeats: boolean } {
  const keyOf = (member: Json) => (typeof member === "string" ? member : fingerprint(member));
  const ids = new Map<string | number, number>();
  const oldIds = olds.map((member, index) => {
    const key = keyOf(member);
    const id = ids.get(key);
    if (id === undefined) ids.set(key, index);
    return id ?? index;
  });
  return { oldIds, newIds: news.map((member) => ids.get(keyOf(member)) ?? UNPAIRED), repeats: ids.size < olds.length };
}

function pairCommonSubsequence(pairing: Pairing, oldIds: number[], newIds: number[]): void {
  let [oldAt, newAt] = [0, 0];
  for (const { added, removed, count } of diff.arrays(oldIds, newIds)) {
    if (added) newAt += count;
    else if (removed) oldAt += count;
    else for (let step = 0; step < count; step++) pairing.pair(oldAt++, newAt++);
  }
}

/** A row whose cells were overwritten can look like one whose cells were shifted. The first is likelier. */
function overwrittenInPlace(shifted: Pairing, oldIds: number[], newIds: number[]): Pairing | undefined {
  const inPlace = new Pairing(oldIds.length, newIds.length);
  for (const [index, id] of oldIds.entries()) if (id === newIds[index]) inPlace.pair(index, index);
  const edits = shifted.gaps().reduce((sum, gap) => sum + Math.max(gap.olds.length, gap.news.length), 0);
  return inPlace.free().olds.length <= edits ? inPlace : undefined;
}

/** Pairs the members that are equal: as many as can be in order, and then those that moved. */
export function pairEqual(olds: readonly Json[], news: readonly Json[]): Pairing {
  const pairing = new Pairing(olds.length, news.length);
  if (olds.length === 0 || news.length === 0) return pairing;
  const { oldIds, newIds, repeats } = numberMembers(olds, news);
  if (repeats) pairCommonSubsequence(pairing, oldIds, newIds);
  else for (const index of longestIncreasing(newIds)) pairing.pair(newIds[index] ?? 0, index);

  if (olds.length === news.length && olds.every(isCell)) {
    const inPlace = overwrittenInPlace(pairing, oldIds, newIds);
    if (inPlace) return inPlace;
  }
  const free = pairing.free();
  const onlyOne = free.olds.length === 1 && free.news.length === 1;
  pairing.pairByKey(
    free,
    (index) => (onlyOne || !isPlain(olds[index]) ? oldIds[index] : undefined),
    (index) => newIds[index],
  );
  return pairing;
}
