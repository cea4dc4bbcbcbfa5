import { availableParallelism } from "node:os";
import { CONTENT_FOLDER } from "../../capture-format/capture";
import type { Capture } from "../../capture-format/reader";
import { ReaError } from "../../core/errors";
import type { Job } from "../../core/progress";
import { join } from "../../host/path";
import type { Seed } from "../../state/seed";
import type { SeedReply, SeedWork } from "./seed.worker";
import { SeedFileWriter, type WrittenSeedFile } from "./seed-file";

const WORKER = Bun.main.startsWith("/$bunfs/")
  ? "./export/seed/seed.worker.ts"
  : new URL("./seed.worker.ts", import.meta.url).href;
const MAX_THREADS = 4;
/** Below this, a thread takes longer to start than it saves. */
const BYTES_PER_THREAD = 32 * 1024 * 1024;
const BUSY_MS = 50;

const RENAMED_FOLDER = ".rea-renamed";
/** Names that agentenv or Harbor drops from a bundle, and the folder for such files. */
const DROPPED_NAMES = new Set([
  ".DS_Store",
  "Thumbs.db",
  "desktop.ini",
  "__pycache__",
  ".harborignore",
  RENAMED_FOLDER,
]);

function survivesShipping(path: string): boolean {
  const plain = path.isWellFormed() && path === path.normalize("NFC") && !/[\\\p{Cc}]/u.test(path);
  return plain && !path.split("/").some((name) => DROPPED_NAMES.has(name));
}

function shareOfWorker(work: SeedWork): Promise<[number, WrittenSeedFile][]> {
  const worker = new Worker(WORKER, { smol: true });
  const { promise, resolve, reject } = Promise.withResolvers<[number, WrittenSeedFile][]>();
  worker.onerror = ({ message }) => reject(new Error(`A thread that writes the seed failed: ${message}`));
  worker.onmessage = ({ data }: MessageEvent<SeedReply>) => {
    if ("written" in data) resolve(data.written);
    else reject(new ReaError(data.exitStatus, data.error.code, data.error.message, data.error.remediation));
  };
  worker.postMessage(work);
  return promise.finally(() => worker.terminate());
}

async function ownShare({ files, folders, host, next }: SeedWork, job: Job): Promise<[number, WrittenSeedFile][]> {
  const writer = new SeedFileWriter(folders, host);
  const written: [number, WrittenSeedFile][] = [];
  try {
    for (let listenAt = 0; ; ) {
      const index = Atomics.add(next, 0, 1);
      const file = files[index];
      if (!file) return written;
      written.push([index, writer.write(file)]);
      if (performance.now() < listenAt) continue;
      job.progress({ phase: "seed", message: "Writing the seed", count: { done: index, total: files.length } });
      await new Promise(setImmediate);
      job.signal.throwIfAborted();
      listenAt = performance.now() + BUSY_MS;
    }
  } finally {
    Atomics.store(next, 0, files.length);
  }
}

/** Writes a seed's files into `folder`. However it ends, no thread is writing there any more. */
export async function writeSeedFiles(
  capture: Capture,
  seed: Seed,
  folder: string,
  job: Job,
): Promise<WrittenSeedFile[]> {
  const work: SeedWork = {
    files: seed.files.map((file, index) => ({
      ...file,
      ...(!survivesShipping(file.path) && { stored_as: `${RENAMED_FOLDER}/${index}` }),
      rewritten: seed.forgetting?.rewritten.get(file.path),
    })),
    folders: { content: join(capture.folder, CONTENT_FOLDER), seed: folder },
    host: capture.result.host,
    next: new Int32Array(new SharedArrayBuffer(4)),
  };
  const worthStarting = Math.ceil(seed.files.reduce((sum, { size }) => sum + size, 0) / BYTES_PER_THREAD);
  const threads = Math.min(MAX_THREADS, availableParallelism(), seed.files.length, worthStarting);
  const shares = [...Array.from({ length: threads - 1 }, () => shareOfWorker(work)), ownShare(work, job)];
  await Promise.allSettled(shares);
  const written = (await Promise.all(shares)).flat();
  return written.sort(([left], [right]) => left - right).map(([, file]) => file);
}
