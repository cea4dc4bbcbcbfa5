import { rmSync } from "node:fs";
import { listNames, systemPath } from "../../host/path-bytes";
import type { Limits } from "../../record/state";
import { type CopyRequest, type Retention, storeBytes } from "./copy";
import { awaitedLater, type FileWorkers } from "./workers";

const BATCH_FILES = 128;
const BATCH_BYTES = 8 * 1024 * 1024;

/** The content folder: each distinct content once, within the limits. */
export class ContentStore {
  private readonly sizeOf = new Map<string, number>();
  private readonly sizes = new Set<number>();
  private charged = 0;

  constructor(
    private readonly folder: string,
    private readonly limits: Pick<Limits, "max_file_bytes" | "max_content_bytes">,
    private readonly workers: FileWorkers,
  ) {}

  /** Stores bytes that are not the user's files, and that no limit applies to. */
  add(sha256: string, bytes: Uint8Array): void {
    storeBytes(this.folder, sha256, bytes);
    this.sizeOf.set(sha256, bytes.length);
  }

  /** Retains files, giving the budget to the earlier ones. The outcome is that of copying them one by one. */
  async retain(files: readonly CopyRequest[], onBytes: (done: number) => void): Promise<Map<string, Retention>> {
    const outcomes = new Map<string, Retention>();
    const running: Promise<void>[] = [];
    let batch: CopyRequest[] = [];
    let batchBytes = 0;
    /** Bytes that are being copied, and may yet turn out to be duplicates. */
    let reserved = 0;
    let done = 0;

    const send = async (keepRunning: number): Promise<void> => {
      const [sent, bytes] = [batch, batchBytes];
      [batch, batchBytes] = [[], 0];
      const record = (results: Retention[]): void => {
        for (const [index, file] of sent.entries()) this.record(file, results[index], outcomes);
        reserved -= bytes;
        done += bytes;
        onBytes(done);
      };
      if (sent.length > 0) {
        running.push(
          awaitedLater(this.workers.run("copyFiles", { files: sent, contentFolder: this.folder }).then(record)),
        );
      }
      while (running.length > keepRunning) await running.shift();
    };
    const fits = (size: number): boolean => this.charged + reserved + size <= this.limits.max_content_bytes;

    for (const file of files) {
      const { size } = file.stamp;
      if (size > this.limits.max_file_bytes) {
        outcomes.set(file.path, { omitted: "too_large" });
        continue;
      }
      if (!fits(size)) await send(0);
      if (!fits(size)) {
        outcomes.set(file.path, await this.findDuplicate(file));
        continue;
      }
      batch.push(file);
      batchBytes += size;
      reserved += size;
      if (batch.length >= BATCH_FILES || batchBytes >= BATCH_BYTES) await send(this.workers.capacity - 1);
    }
    await send(0);
    return outcomes;
  }

  /** Removes what a checkpoint that was cut short has left, and counts the rest. */
  keepOnly(wanted: ReadonlySet<string>): { files: number; bytes: number } {
    let bytes = 0;
    for (const name of listNames(this.folder)) {
      if (wanted.has(name)) bytes += this.sizeOf.get(name) ?? 0;
      else rmSync(systemPath(`${this.folder}/${name}`), { force: true });
    }
    return { files: wanted.size, bytes };
  }

  private record({ path, stamp }: CopyRequest, outcome: Retention | undefined, outcomes: Map<string, Retention>): void {
    if (!outcome) return;
    outcomes.set(path, outcome);
    if (!("sha256" in outcome) || this.sizeOf.has(outcome.sha256)) return;
    this.sizeOf.set(outcome.sha256, stamp.size);
    this.sizes.add(stamp.size);
    this.charged += stamp.size;
  }

  /** A file past the budget is still free if its bytes are stored, which only a file of a stored size can be. */
  private async findDuplicate(file: CopyRequest): Promise<Retention> {
    const [outcome] = this.sizes.has(file.stamp.size) ? await this.workers.run("copyFiles", { files: [file] }) : [];
    return outcome && ("omitted" in outcome || this.sizeOf.has(outcome.sha256))
      ? outcome
      : { omitted: "content_budget" };
  }
}
