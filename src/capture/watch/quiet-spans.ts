import { statfsSync } from "node:fs";
import type { CapturedState, Change } from "../../capture-format/state";
import { systemPath } from "../../host/path-bytes";
import { readWrittenBytes } from "../../host/procfs";

// Linux tells an unprivileged program neither who wrote a file nor which files a process wrote. It does count the bytes
// that each process writes to disks. What was written while the application's count stood still is another program's.

/** The file systems whose writes are counted: ext4, XFS, Btrfs and F2FS. Those of tmpfs, for one, are not. */
const COUNTED = new Set([0xef53, 0x58465342, 0x9123683e, 0xf2f52010]);
/** A write stamps its file a moment before its bytes are counted. */
const MARGIN_MS = 200;

/** The stretches of time in which the application kept the same processes, and none of them wrote to a disk. */
export class QuietSpans {
  private readonly spans: { from: number; until: number }[] = [];
  private counts: string | undefined;

  sample(pids: Iterable<number>): void {
    const until = Date.now();
    const written = [...pids].map((pid) => [pid, readWrittenBytes(pid)]);
    const counts = written.length > 0 && written.every(([, bytes]) => bytes !== undefined) ? written.join() : undefined;
    const last = this.spans.at(-1);
    if (last && counts !== undefined && counts === this.counts) last.until = until;
    else this.spans.push({ from: Date.now(), until });
    this.counts = counts;
  }

  covers(time: number): boolean {
    return this.spans.some(({ from, until }) => from + MARGIN_MS < time && time < until - MARGIN_MS);
  }
}

function isCounted(path: string): boolean {
  try {
    return COUNTED.has(statfsSync(systemPath(path)).type);
  } catch {
    return false;
  }
}

/**
 * The changed files that the application cannot have written. An empty file costs no bytes, and neither does a second write
 * to a page that has not reached the disk yet, so a file that is empty or has kept its size is never among them.
 */
export function writtenByOthers({ checkpoints }: CapturedState, quiet: Pick<QuietSpans, "covers">): string[] {
  const isForeign = ({ before, after }: Change): boolean =>
    after?.type === "file" &&
    after.size > 0 &&
    (before?.type !== "file" || before.size !== after.size) &&
    quiet.covers(after.mtime_ms);
  const foreign = new Set<string>();
  for (const { changes } of checkpoints) for (const change of changes) if (isForeign(change)) foreign.add(change.path);
  for (const { changes } of checkpoints)
    for (const change of changes) if (!isForeign(change)) foreign.delete(change.path);
  return [...foreign].filter(isCounted);
}
