import { dirname } from "../../host/path";
import type { Difference } from "./compare";
import { type Entry, entriesOf } from "./listing";
import type { Snapshot } from "./walk";
import type { FileWorkers } from "./workers";

/** How much a checkpoint reads again, beyond the files that the application is known to have mapped. */
const BUDGET = { files: 500, bytes: 32 * 1024 * 1024 };

interface Sized {
  path: string;
  stamp: { size: number };
}

function withinBudget(files: readonly Sized[]): Sized[] {
  const chosen = new Map<string, Sized>();
  let room = BUDGET.bytes;
  for (const file of files) {
    if (chosen.size === BUDGET.files) break;
    if (file.stamp.size > room || chosen.has(file.path)) continue;
    chosen.set(file.path, file);
    room -= file.stamp.size;
  }
  return [...chosen.values()];
}

/**
 * Finds writes through mmap. Only the first write to a page moves a file's times, so a walk misses the later ones, and
 * the bytes must be compared.
 */
export class SilentWrites {
  private suspects: Sized[] = [];

  constructor(private readonly workers: FileWorkers) {}

  /** Takes the files that a checkpoint has just retained, the most relevant first. They go before the earlier ones. */
  suspect(files: readonly Sized[]): void {
    const share = this.suspects.length > 0 ? BUDGET.files / 2 : BUDGET.files;
    this.suspects = withinBudget([...files.slice(0, share), ...this.suspects]);
  }

  /** The files that are worth reading again, unless the walk sees them change. */
  candidates(mapped: Iterable<string>): Set<string> {
    return new Set([...mapped, ...this.suspects.map(({ path }) => path)]);
  }

  /** `earlier` holds each path's SHA-256 at the last checkpoint, where that is known. */
  async find(snapshot: Snapshot, paths: Iterable<string>, earlier: ReadonlyMap<string, string>): Promise<Difference[]> {
    const folders = new Map<string, Map<string, Entry>>();
    const files = [...paths].flatMap((path) => {
      if (!earlier.has(path)) return [];
      const entries = snapshot.roots.has(path)
        ? entriesOf(snapshot.roots.get(path))
        : folders.getOrInsertComputed(dirname(path), (folder) => entriesOf(snapshot.folders.get(folder)));
      const stamp = entries.get(path);
      return stamp ? [{ path, stamp }] : [];
    });
    const outcomes = await this.workers.run("copyFiles", { files });
    return files.flatMap(({ path, stamp }, index) => {
      const outcome = outcomes[index];
      const differs = outcome && "sha256" in outcome && outcome.sha256 !== earlier.get(path);
      return differs ? [{ path, kind: "modified" as const, before: stamp, after: stamp, confirmed: true }] : [];
    });
  }
}
