import { availableParallelism } from "node:os";
import { Slots } from "../core/slots";

/** Scripts keep time by sleeping, so more desktops than processors would make them miss. A person watches one. */
export const desktopsAtOnce = ({ jobs, show }: { jobs?: number; show?: boolean }): number =>
  jobs ?? (show ? 1 : Math.min(availableParallelism(), 8));

export const slotsFor = (options: { jobs?: number; show?: boolean }): Slots => new Slots(desktopsAtOnce(options));

/** As `Promise.all`, but a failure is thrown only once all have ended, so that no desktop is still being cleared away. */
export async function allOf<T>(work: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
