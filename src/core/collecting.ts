/**
 * Passes `items` on, and collects young garbage after each `interval` of them, which is cheap. Left alone, the collector
 * lets a long loop over a large heap pile up three times that heap.
 */
export function* collecting<T>(items: Iterable<T>, interval = 5000): Generator<T> {
  let count = 0;
  for (const item of items) {
    yield item;
    if (++count % interval === 0) (require("bun:jsc") as typeof import("bun:jsc")).edenGC();
  }
}
