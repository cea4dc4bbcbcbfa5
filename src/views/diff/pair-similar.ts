import type { Json } from "../../core/json";
import { compareFeatures, featuresOf } from "./fingerprint";
import type { Pairing, Sides } from "./pairing";

/** A feature that more members share than this says little about any of them. Leaving it out keeps the work linear. */
const COMMON = 32;
const CANDIDATES = 4;

/** Pairs free members that are at least this similar: the most similar first, and of those the nearest in order. */
export function pairSimilar(
  pairing: Pairing,
  sides: Sides,
  olds: readonly Json[],
  news: readonly Json[],
  atLeast: number,
): void {
  const free = pairing.free(sides);
  if (free.olds.length === 0 || free.news.length === 0) return;
  const newFeatures = free.news.map((index) => featuresOf(news[index] ?? null));
  const holders = new Map<number, number[]>();
  for (const [newAt, features] of newFeatures.entries())
    for (const feature of features) holders.getOrInsert(feature, []).push(newAt);

  const proposals: { oldIndex: number; newIndex: number; similarity: number; offset: number }[] = [];
  for (const [oldAt, oldIndex] of free.olds.entries()) {
    const features = featuresOf(olds[oldIndex] ?? null);
    const votes = new Map<number, number>();
    for (const feature of features) {
      const sharing = holders.get(feature) ?? [];
      if (sharing.length <= COMMON) for (const newAt of sharing) votes.set(newAt, (votes.get(newAt) ?? 0) + 1);
    }
    const offsetOf = (newAt: number): number => Math.abs(newAt - oldAt);
    const ranked = [...votes].sort((left, right) => right[1] - left[1] || offsetOf(left[0]) - offsetOf(right[0]));
    for (const [newAt] of ranked.slice(0, CANDIDATES)) {
      const { similarity } = compareFeatures(features, newFeatures[newAt] ?? new Set());
      if (similarity < atLeast) continue;
      proposals.push({ oldIndex, newIndex: free.news[newAt] ?? 0, similarity, offset: offsetOf(newAt) });
    }
  }
  proposals.sort((left, right) => right.similarity - left.similarity || left.offset - right.offset);
  for (const { oldIndex, newIndex } of proposals)
    if (pairing.isFree(oldIndex, newIndex)) pairing.pair(oldIndex, newIndex);
}
