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

  /** `earlier` gives a path's SHA-256 at the last checkpoint, unless that is unknown or the walk has seen it change. */
  async find(
    snapshot: Snapshot,
    mapped: Iterable<string>,
    earlier: (path: string) => string | undefined,
  ): Promise<Difference[]> {
    const paths = new Set([...mapped, ...this.suspects.map(({ path }) => path)].filter(earlier));
    const folders = new Map<string, Map<string, Entry>>();
    const files = [...paths].flatMap((path) => {
      const entries = snapshot.roots.has(path)
        ? entriesOf(snapshot.roots.get(path))
        : folders.getOrInsertComputed(dirname(path), (folder) => entriesOf(snapshot.folders.get(folder)));
      const stamp = entries.get(path);
      return stamp ? [{ path, stamp }] : [];
    });
    const outcomes = await this.workers.run("copyFiles", { files });
    return files.flatMap(({ path, stamp }, index) => {
      const outcome = outcomes[index];
      const differs = outcome && "sha256" in outcome && outcome.sha256 !== earlier(path);
      return differs ? [{ path, kind: "modified" as const, before: stamp, after: stamp, confirmed: true }] : [];
    });
  }
}
