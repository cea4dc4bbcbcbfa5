/** What `work` gives, or undefined after `timeoutMs`. Throws the signal's reason as soon as it is aborted. */
export async function within<T>(timeoutMs: number, work: Promise<T>, signal?: AbortSignal): Promise<T | undefined> {
  const { promise: givenUp, resolve, reject } = Promise.withResolvers<undefined>();
  const abort = (): void => reject(signal?.reason);
  const timer = Number.isFinite(timeoutMs) ? setTimeout(resolve, Math.min(timeoutMs, 2 ** 31 - 1)) : undefined;
  signal?.addEventListener("abort", abort);
  if (signal?.aborted) abort();
  try {
    return await Promise.race([givenUp, work]);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}
