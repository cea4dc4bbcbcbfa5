/** Lets a fixed number of pieces of work run at once, in the order of arrival. */
export class Slots {
  /** A set keeps the order, and lets one that gives up leave at no cost. */
  readonly #waiting = new Set<() => void>();

  constructor(private free: number) {}

  /** Rejects at once, without running `work`, when `signal` aborts during the wait. */
  async take<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    signal?.throwIfAborted();
    if (this.free > 0) this.free--;
    else await this.#handedOver(signal);
    try {
      signal?.throwIfAborted();
      return await work();
    } finally {
      const [next] = this.#waiting;
      if (next) next();
      else this.free++;
    }
  }

  #handedOver(signal: AbortSignal | undefined): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const enter = (): void => {
      this.#waiting.delete(enter);
      resolve();
    };
    const leave = (): void => {
      this.#waiting.delete(enter);
      reject(signal?.reason);
    };
    this.#waiting.add(enter);
    signal?.addEventListener("abort", leave);
    return promise.finally(() => signal?.removeEventListener("abort", leave));
  }
}
