/** At most `count` items, evenly spread. */
export function sample<Item>(items: readonly Item[], count: number): Item[] {
  if (items.length <= count) return [...items];
  return Array.from(
    { length: count },
    (_, at) => items[Math.floor((at * (items.length - 1)) / Math.max(1, count - 1))] as Item,
  );
}

/** All the items: the two ends, then the middle, and so on by halves. Wherever this stops, it has a fair sample. */
export function* coarseToFine<Item>(items: readonly Item[]): Generator<Item> {
  yield* sample(items, 2);
  const gaps: [number, number][] = [[0, items.length - 1]];
  for (const [low, high] of gaps) {
    if (high - low < 2) continue;
    const middle = (low + high) >> 1;
    yield items[middle] as Item;
    gaps.push([low, middle], [middle, high]);
  }
}

/** One item of each source in turn, until all are used up. */
export function* inTurn<Item>(sources: Iterable<Iterator<Item>>): Generator<Item> {
  for (let open = sources, isOver = false; !isOver; ) {
    const left: Iterator<Item>[] = [];
    for (const source of open) {
      const next = source.next();
      if (next.done) continue;
      left.push(source);
      yield next.value;
    }
    [open, isOver] = [left, left.length === 0];
  }
}

/** An evenly spread sample of however many items are offered, in bounded memory. */
export class Spread<Item> {
  items: Item[] = [];
  #offered = 0;
  #stride = 1;

  constructor(private readonly most: number) {}

  /** The item is made only if it is kept. */
  offer(make: () => Item): void {
    if (this.#offered++ % this.#stride === 0) this.items.push(make());
    if (this.items.length <= this.most) return;
    this.items = this.items.filter((_, at) => at % 2 === 0);
    this.#stride *= 2;
  }

  get isWhole(): boolean {
    return this.#stride === 1;
  }
}
