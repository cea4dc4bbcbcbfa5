import { basename, dirname } from "../../host/path";
import { emptyListing, entryCount, type FolderRequest, type Listed, type Listing, truncated } from "./listing";
import { awaitedLater, type FileWorkers } from "./workers";

export interface WalkPlan {
  /** Groups of roots, most important first. Each root is walked on its own and left out of the folder above it. */
  stages: readonly (readonly string[])[];
  excluded: readonly string[];
  maxEntries: number;
}

export interface Snapshot {
  /** For each root, a listing that holds the root itself, or nothing. */
  roots: Map<string, Listing>;
  /** Every folder that was seen, listed or not. */
  folders: Map<string, Listing>;
  entries: number;
}

const MAX_BATCH_FOLDERS = 64;

function namesByFolder(paths: readonly string[]): Map<string, string[]> {
  const groups = Map.groupBy(paths, (path) => dirname(path));
  return new Map([...groups].map(([folder, below]) => [folder, below.map((path) => basename(path))]));
}

/**
 * Walks breadth first, taking the threads' answers in the order of asking. So the entry limit cuts the deepest folders
 * of the last stage, and cuts an unchanged tree at the same place every time.
 */
export async function walk(
  plan: WalkPlan,
  workers: FileWorkers,
  onCount: (entries: number) => void,
): Promise<Snapshot> {
  const snapshot: Snapshot = { roots: new Map(), folders: new Map(), entries: 0 };
  const skipped = namesByFolder([...plan.excluded, ...plan.stages.flat()]);
  const queue: FolderRequest[] = [];
  let asked = 0;
  const room = (): number => plan.maxEntries - snapshot.entries;

  const accept = ({ listing, subfolders, device }: Listed): Listing => {
    const kept = entryCount(listing) > room() ? truncated(listing, room()) : listing;
    snapshot.entries += entryCount(kept);
    if (kept.incomplete === "max_entries") return kept;
    for (const folder of subfolders) queue.push({ folder, device, skip: skipped.get(folder) });
    return kept;
  };

  for (const roots of plan.stages) {
    for (const [index, listed] of (await workers.run("listRoots", [...roots])).entries()) {
      snapshot.roots.set(roots[index] ?? "", accept(listed));
    }
    const answers: Promise<Listed[]>[] = [];
    let cut = false;
    while (asked < queue.length || answers.length > 0) {
      while (!cut && asked < queue.length && answers.length < workers.capacity) {
        const size = Math.min(MAX_BATCH_FOLDERS, Math.ceil((queue.length - asked) / workers.capacity));
        answers.push(
          awaitedLater(workers.run("listFolders", { folders: queue.slice(asked, asked + size), limit: room() })),
        );
        asked += size;
      }
      for (const listed of (await answers.shift()) ?? []) {
        const kept: Listing = cut ? emptyListing(listed.listing.folder, "max_entries") : accept(listed);
        cut ||= kept.incomplete === "max_entries";
        snapshot.folders.set(kept.folder, kept);
      }
      for (const { folder } of cut ? queue.splice(asked) : [])
        snapshot.folders.set(folder, emptyListing(folder, "max_entries"));
      onCount(snapshot.entries);
    }
  }
  return snapshot;
}
