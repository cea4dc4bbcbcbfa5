import type { CapturedHost } from "../../capture-format/capture";
import { asReaError, type ErrorJson } from "../../core/errors";
import type { ExitStatus } from "../../core/exit-status";
import { type FileToSeed, SeedFileWriter, type SeedFolders, type WrittenSeedFile } from "./seed-file";

declare const self: Worker;

export interface SeedWork {
  files: readonly FileToSeed[];
  folders: SeedFolders;
  host: CapturedHost;
  /** Shared by all threads: the index of the next file that nobody has taken. */
  next: Int32Array;
}

export type SeedReply = { written: [index: number, WrittenSeedFile][] } | { error: ErrorJson; exitStatus: ExitStatus };

function writeShare({ files, folders, host, next }: SeedWork): SeedReply {
  const writer = new SeedFileWriter(folders, host);
  const written: [number, WrittenSeedFile][] = [];
  try {
    for (;;) {
      const index = Atomics.add(next, 0, 1);
      const file = files[index];
      if (!file) return { written };
      written.push([index, writer.write(file)]);
    }
  } catch (thrown) {
    Atomics.store(next, 0, files.length);
    const error = asReaError(thrown);
    return { error: error.toJSON(), exitStatus: error.exitStatus };
  }
}

self.onmessage = ({ data }: MessageEvent<SeedWork>) => self.postMessage(writeShare(data));
