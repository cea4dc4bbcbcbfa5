/** Waits for `work`, but no longer than `limitMs`, and leaves no timer behind. */
export async function settledWithin(limitMs: number, work: Promise<unknown>): Promise<void> {
  const { promise: overdue, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(resolve, limitMs);
  try {
    await Promise.race([work, overdue]);
  } finally {
    clearTimeout(timer);
  }
}
