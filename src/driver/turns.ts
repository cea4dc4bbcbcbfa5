/** Lets work run one piece at a time, in the order of arrival. */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();

  /** Rejects at once, without running `work`, when `signal` aborts during the wait. */
  take<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    const leave = (): void => reject(signal?.reason);
    signal?.addEventListener("abort", leave);
    this.#last = this.#last.then(async () => {
      signal?.removeEventListener("abort", leave);
      if (signal?.aborted) return leave();
      await work().then(resolve, reject);
    });
    return promise;
  }
}
