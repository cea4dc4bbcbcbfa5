import { availableParallelism } from "node:os";

/** Runs work when one of a fixed number of places is free, in the order asked. */
export type Slots = <T>(work: () => Promise<T>) => Promise<T>;

/** Scripts keep time by sleeping, so more desktops than processors would make them miss. A person watches one. */
export function slotsFor({ jobs, show }: { jobs?: number; show?: boolean }): Slots {
  let free = jobs ?? (show ? 1 : Math.min(availableParallelism(), 8));
  const waiting: (() => void)[] = [];
  return async (work) => {
    if (free > 0) free--;
    else await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await work();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else free++;
    }
  };
}

/** As `Promise.all`, but a failure is thrown only once all have ended, so that no desktop is still being cleared away. */
export async function allOf<T>(work: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
