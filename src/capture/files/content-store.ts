import { rmSync } from "node:fs";
import type { Limits } from "../../capture-format/state";
import { collecting } from "../../core/collecting";
import { listNames, systemPath } from "../../host/path-bytes";
import { type CopyRequest, type Retention, storeBytes } from "./copy";
import { awaitedLater, type FileWorkers } from "./workers";

const BATCH_FILES = 128;
const BATCH_BYTES = 8 * 1024 * 1024;

const bare = ({ path, stamp, screening }: CopyRequest): CopyRequest => ({ path, stamp, screening });
const didNotFit = (outcome: Retention): boolean => "omitted" in outcome && outcome.omitted === "disk_full";

/** The content folder: each distinct content once, within the limits. */
export class ContentStore {
  /** By SHA-256, which is held again so that every version with that content can share one string. */
  private readonly stored = new Map<string, { sha256: string; size: number }>();
  private readonly sizes = new Set<number>();
  private charged = 0;

  constructor(
    private readonly folder: string,
    private readonly limits: Pick<Limits, "max_file_bytes" | "max_content_bytes">,
    private readonly workers: FileWorkers,
  ) {}

  /** Stores bytes that are not the user's files, and that no limit applies to. */
  async add(sha256: string, bytes: Uint8Array): Promise<void> {
    await storeBytes(this.folder, sha256, bytes);
    this.stored.set(sha256, { sha256, size: bytes.length });
  }

  /** Retains files, giving the budget to the earlier ones. The outcome is that of copying them one by one. */
  async retain<File extends CopyRequest>(
    files: readonly File[],
    onOutcome: (file: File, outcome: Retention) => void,
    onBytes: (done: number) => void,
  ): Promise<void> {
    const running: Promise<void>[] = [];
    let batch: File[] = [];
    let batchBytes = 0;
    /** Bytes that are being copied, and may yet turn out to be duplicates. */
    let reserved = 0;
    let done = 0;
    const crowdedOut = new Set<File>();

    const send = async (keepRunning: number): Promise<void> => {
      const [sent, bytes] = [batch, batchBytes];
      [batch, batchBytes] = [[], 0];
      const record = (results: Retention[]): void => {
        for (const [index, file] of sent.entries()) {
          const outcome = results[index];
          if (outcome && didNotFit(outcome)) crowdedOut.add(file);
          else if (outcome) onOutcome(file, this.record(file, outcome));
        }
        reserved -= bytes;
        done += bytes;
        onBytes(done);
      };
      if (sent.length > 0) {
        running.push(
          awaitedLater(
            this.workers.run("copyFiles", { files: sent.map(bare), contentFolder: this.folder }).then(record),
          ),
        );
      }
      while (running.length > keepRunning) await running.shift();
    };
    const fits = (size: number): boolean => this.charged + reserved + size <= this.limits.max_content_bytes;

    for (const file of collecting(files)) {
      const { size } = file.stamp;
      if (size > this.limits.max_file_bytes) {
        onOutcome(file, { omitted: "too_large" });
        continue;
      }
      if (!fits(size)) await send(0);
      if (!fits(size)) {
        onOutcome(file, await this.findDuplicate(file, "content_budget"));
        continue;
      }
      batch.push(file);
      batchBytes += size;
      reserved += size;
      if (batch.length >= BATCH_FILES || batchBytes >= BATCH_BYTES) await send(this.workers.capacity - 1);
    }
    await send(0);
    // A file may have lacked room only while another thread was writing one that did not fit.
    for (const file of files) if (crowdedOut.has(file)) onOutcome(file, await this.retainAlone(file));
  }

  /** Removes what a checkpoint that was cut short has left, and counts the rest. */
  keepOnly(wanted: ReadonlySet<string>): { files: number; bytes: number } {
    let bytes = 0;
    for (const name of listNames(this.folder)) {
      if (wanted.has(name)) bytes += this.stored.get(name)?.size ?? 0;
      else rmSync(systemPath(`${this.folder}/${name}`), { force: true });
    }
    return { files: wanted.size, bytes };
  }

  private record({ stamp: { size } }: CopyRequest, outcome: Retention): Retention {
    if (!("sha256" in outcome)) return outcome;
    return this.stored.getOrInsertComputed(outcome.sha256, (sha256) => {
      this.sizes.add(size);
      this.charged += size;
      return { sha256, size };
    });
  }

  private async retainAlone(file: CopyRequest): Promise<Retention> {
    if (this.charged + file.stamp.size > this.limits.max_content_bytes)
      return this.findDuplicate(file, "content_budget");
    const [outcome] = await this.workers.run("copyFiles", { files: [bare(file)], contentFolder: this.folder });
    return outcome && !didNotFit(outcome) ? this.record(file, outcome) : this.findDuplicate(file, "disk_full");
  }

  /** A file without room is still free if its bytes are stored, which only a file of a stored size can be. */
  private async findDuplicate(file: CopyRequest, omitted: "content_budget" | "disk_full"): Promise<Retention> {
    const [outcome] = this.sizes.has(file.stamp.size)
      ? await this.workers.run("copyFiles", { files: [bare(file)] })
      : [];
    return outcome && ("omitted" in outcome || this.stored.has(outcome.sha256)) ? outcome : { omitted };
  }
}
