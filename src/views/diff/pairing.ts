export const UNPAIRED = -1;

/** The indexes of `values` that form a longest increasing subsequence, leaving out `UNPAIRED`. */
export function longestIncreasing(values: ArrayLike<number>): number[] {
  const tails: number[] = [];
  const tailValues: number[] = [];
  const previous = new Int32Array(values.length);
  for (let index = 0; index < values.length; index++) {
    const value = values[index] ?? UNPAIRED;
    if (value === UNPAIRED) continue;
    let [low, high] = [0, tails.length];
    if (value > (tailValues[high - 1] ?? UNPAIRED)) low = high;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((tailValues[middle] ?? 0) < value) low = middle + 1;
      else high = middle;
    }
    previous[index] = low > 0 ? (tails[low - 1] ?? UNPAIRED) : UNPAIRED;
    tails[low] = index;
    tailValues[low] = value;
  }
  const chain: number[] = [];
  for (let at = tails.at(-1) ?? UNPAIRED; at !== UNPAIRED; at = previous[at] ?? UNPAIRED) chain.push(at);
  return chain.reverse();
}

/** Indexes of the old and of the new array. */
export interface Sides {
  olds: number[];
  news: number[];
}

/** Which member of an old array is which member of a new one. */
export class Pairing {
  readonly newOf: Int32Array;
  readonly oldOf: Int32Array;

  constructor(oldCount: number, newCount: number) {
    this.newOf = new Int32Array(oldCount).fill(UNPAIRED);
    this.oldOf = new Int32Array(newCount).fill(UNPAIRED);
  }

  isFree(oldIndex: number, newIndex: number): boolean {
    return this.newOf[oldIndex] === UNPAIRED && this.oldOf[newIndex] === UNPAIRED;
  }

  pair(oldIndex: number, newIndex: number): void {
    this.newOf[oldIndex] = newIndex;
    this.oldOf[newIndex] = oldIndex;
  }

  /** Pairs free members that have the same key, the first with the first. */
  pairByKey<Key>(sides: Sides, oldKey: (index: number) => Key, newKey: (index: number) => Key): void {
    const { olds, news } = this.free(sides);
    if (olds.length === 0 || news.length === 0) return;
    const first = new Map<Key, number>();
    const next = new Int32Array(news.length);
    for (let at = news.length - 1; at >= 0; at--) {
      const key = newKey(news[at] ?? 0);
      next[at] = first.get(key) ?? UNPAIRED;
      if (key !== undefined) first.set(key, at);
    }
    for (const oldIndex of olds) {
      const key = oldKey(oldIndex);
      const at = first.get(key) ?? UNPAIRED;
      if (at === UNPAIRED) continue;
      first.set(key, next[at] ?? UNPAIRED);
      this.pair(oldIndex, news[at] ?? 0);
    }
  }

  /** The members that are still unpaired: of those given, or of all. */
  free(among?: Sides): Sides {
    const unpaired = (partners: Int32Array, indexes?: number[]): number[] => {
      if (indexes) return indexes.filter((index) => partners[index] === UNPAIRED);
      const found: number[] = [];
      for (let index = 0; index < partners.length; index++) if (partners[index] === UNPAIRED) found.push(index);
      return found;
    };
    return { olds: unpaired(this.newOf, among?.olds), news: unpaired(this.oldOf, among?.news) };
  }

  /** The old indexes of the most pairs that kept their order. Every other pair has moved. */
  inOrder(): number[] {
    return longestIncreasing(this.newOf);
  }

  /** The unpaired members, grouped by the pairs in order between which they lie. */
  gaps(): Sides[] {
    const gaps: Sides[] = [];
    let [oldAt, newAt] = [0, 0];
    for (const anchor of [...this.inOrder(), this.newOf.length]) {
      const partner = this.newOf[anchor] ?? this.oldOf.length;
      let gap: Sides | undefined;
      const open = (): Sides => {
        gap ??= { olds: [], news: [] };
        return gap;
      };
      for (; oldAt < anchor; oldAt++) if (this.newOf[oldAt] === UNPAIRED) open().olds.push(oldAt);
      for (; newAt < partner; newAt++) if (this.oldOf[newAt] === UNPAIRED) open().news.push(newAt);
      if (gap) gaps.push(gap);
    }
    return gaps;
  }
}
