import { type StatsFs, statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { attempt } from "./attempt";

/** With less than this, a copy of the largest file that a view reads may not fit. */
const AMPLE_BYTES = 256 << 20;
const IN_MEMORY = "/dev/shm";

const statisticsOf = (path: string): StatsFs | undefined => attempt(() => statfsSync(path));

/** What can still be written to the file system of `path`. 0 when that is gone, or can take no more files. */
export function freeBytes(path: string): number {
  const found = statisticsOf(path);
  return !found || (found.files > 0 && found.ffree === 0) ? 0 : found.bavail * found.bsize;
}

export function usedBytes(path: string): number {
  const found = statisticsOf(path);
  return found ? (found.blocks - found.bfree) * found.bsize : 0;
}

export const isNearlyFull = (path: string): boolean =>
  statisticsOf(path) !== undefined && freeBytes(path) < AMPLE_BYTES;

/** Where to keep files for a moment. An agent can fill the disk of the temporary folder, and must be graded all the same. */
export function scratchPlace(): string {
  const usual = tmpdir();
  return isNearlyFull(usual) && freeBytes(IN_MEMORY) > freeBytes(usual) ? IN_MEMORY : usual;
}
