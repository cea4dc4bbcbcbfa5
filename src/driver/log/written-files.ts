import { lstatSync } from "node:fs";
import { folderTree } from "../../host/folder-tree";
import { dirname, join } from "../../host/path";
import { systemPath } from "../../host/path-bytes";
import type { LogStep } from "./step";

const MAX_PATHS_PER_STEP = 200;
/** A look at a large home is followed by a pause this many times as long. */
const PAUSE_PER_LOOK = 50;
/** The kernel stamps files with a clock that lags by up to one of its ticks. */
export const CLOCK_TICK_MS = 10;

/** When a file or folder last changed in any way. Undefined when it is not there. */
export function changedAt(path: string): number | undefined {
  try {
    return lstatSync(systemPath(path)).ctimeMs;
  } catch {
    return undefined;
  }
}

/** Finds which files of a home were written after each step, by the times that the files themselves carry. */
export class WrittenFiles {
  #known: Map<string, number>;
  #nextLookAt = 0;
  /** By the time of a step: the time of the last write to each path. */
  readonly #writes = new Map<number, Map<string, number>>();
  readonly #steps: number[] = [];

  constructor(private readonly home: string) {
    this.#known = this.#list();
  }

  /** A step began at this time. Looking now tells two saves of one file apart. */
  noteStep(at: number): void {
    // Steps are told of a little late, so the last look may have seen what this one wrote.
    const previous = this.#steps.at(-1) ?? at;
    const seen = this.#writes.get(previous) ?? [];
    this.#writes.delete(previous);
    this.#steps.push(at);
    for (const [path, writtenAt] of seen) this.#noteWrite(path, writtenAt);
    if (performance.now() >= this.#nextLookAt) this.look();
  }

  look(): void {
    const began = performance.now();
    const [before, now] = [this.#known, this.#list()];
    for (const [path, at] of now) if (before.get(path) !== at) this.#noteWrite(path, at);
    for (const path of before.keys()) {
      if (!now.has(path)) this.#noteWrite(path, changedAt(dirname(join(this.home, path))) ?? Date.now());
    }
    this.#known = now;
    this.#nextLookAt = performance.now() + (performance.now() - began) * PAUSE_PER_LOOK;
  }

  /** The fields for the step that began at this time. Documents come before hidden files, in case the list is cut. */
  after(step: number): Pick<LogStep, "written" | "writtenAfterMs"> {
    const writes = this.#writes.get(step);
    if (!writes) return {};
    const isHidden = (path: string): number => Number(/(^|\/)\./.test(path));
    const paths = [...writes.keys()].sort().sort((first, second) => isHidden(first) - isHidden(second));
    const last = [...writes.values()].reduce((latest, at) => Math.max(latest, at), step);
    return { written: paths.slice(0, MAX_PATHS_PER_STEP), writtenAfterMs: Math.round(last - step) };
  }

  #noteWrite(path: string, at: number): void {
    const step = this.#steps.findLast((began) => began <= at + CLOCK_TICK_MS);
    if (step !== undefined) this.#writes.set(step, (this.#writes.get(step) ?? new Map()).set(path, at));
  }

  #list(): Map<string, number> {
    const { paths } = folderTree(this.home).list("");
    return new Map(paths.map((path) => [path, changedAt(join(this.home, path)) ?? 0]));
  }
}
