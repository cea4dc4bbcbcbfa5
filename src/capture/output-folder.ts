import {
  appendFileSync,
  chmodSync,
  closeSync,
  constants,
  fsyncSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { CAPTURE_FILE, CONTENT_FOLDER, UNFINISHED_MARKER } from "../capture-format/capture";
import { errnoOf, isDiskFull, messageOf, refusal } from "../core/errors";
import { jsonPieces } from "../core/json";
import { randomBytes } from "../core/random-bytes";
import { dirname, join } from "../host/path";
import { systemPath } from "../host/path-bytes";
import { createPrivateFile, type IsRemnant, requireEmptiedFolder } from "../host/private-files";
import { hasEnded, writerSignature } from "../host/unpublished";

const PARTIAL_RECORD = `${CAPTURE_FILE}.partial`;
const FILLER_BYTES = 64 * 1024;

/** A capture that was killed has no record, so nothing can read what it has left. */
export function killedCaptureIn(folder: string): IsRemnant {
  return (name) => {
    try {
      const writer = readFileSync(systemPath(join(folder, UNFINISHED_MARKER)), "utf8");
      return [CONTENT_FOLDER, PARTIAL_RECORD, UNFINISHED_MARKER].includes(name) && hasEnded(writer);
    } catch {
      return false;
    }
  };
}

/** A capture folder while it is written. It is marked as unfinished until it is published or discarded. */
export class OutputFolder {
  readonly content: string;
  /** The outermost folder that did not exist before. */
  private readonly created: string | undefined;

  constructor(readonly path: string) {
    requireEmptiedFolder(path, killedCaptureIn(path));
    this.content = join(path, CONTENT_FOLDER);
    try {
      this.created = mkdirSync(systemPath(path), { recursive: true, mode: 0o700 });
      chmodSync(systemPath(path), 0o700);
      // Exclusive, so that of two captures into one folder only one goes on.
      createPrivateFile(join(path, UNFINISHED_MARKER), writerSignature());
      mkdirSync(systemPath(this.content), { mode: 0o700 });
    } catch (error) {
      if (errnoOf(error) !== "EEXIST") this.discard();
      throw refusal(
        "output_invalid",
        `Cannot write to ${path}: ${messageOf(error)}`,
        "Name a new or empty folder that you may write, on a disk with room.",
      );
    }
  }

  /** Claims this much more of the disk for the record. False when there is no room. */
  reserve(bytes: number): boolean {
    // Random, so that a file system that compresses sets the room aside too.
    const filler = randomBytes(Math.min(bytes, FILLER_BYTES));
    try {
      for (let left = bytes; left > 0; left -= filler.length)
        appendFileSync(systemPath(join(this.path, PARTIAL_RECORD)), filler.subarray(0, left), { mode: 0o600 });
      return true;
    } catch (error) {
      if (isDiskFull(error)) return false;
      throw error;
    }
  }

  /** Writes over the reserved room, which no other program can take meanwhile. It may be tried again after a failure. */
  publish(record: unknown): void {
    try {
      this.write(record, 0);
    } catch (error) {
      if (!isDiskFull(error)) throw error;
      // A file system that copies on write has room only once the reserve is given back.
      this.write(record, constants.O_TRUNC);
    }
    renameSync(systemPath(join(this.path, PARTIAL_RECORD)), systemPath(join(this.path, CAPTURE_FILE)));
    rmSync(systemPath(join(this.path, UNFINISHED_MARKER)), { force: true });
  }

  private write(record: unknown, flags: number): void {
    const path = systemPath(join(this.path, PARTIAL_RECORD));
    const descriptor = openSync(path, constants.O_WRONLY | constants.O_CREAT | flags, 0o600);
    try {
      let length = 1;
      for (const piece of jsonPieces(record)) {
        writeFileSync(descriptor, piece);
        length += Buffer.byteLength(piece);
      }
      writeFileSync(descriptor, "\n");
      ftruncateSync(descriptor, length);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  }

  /** Removes what the capture wrote, and nothing else. Returns the paths that could not be removed. */
  discard(): string[] {
    const remaining = [CONTENT_FOLDER, PARTIAL_RECORD, UNFINISHED_MARKER]
      .map((name) => join(this.path, name))
      .filter((path) => {
        try {
          rmSync(systemPath(path), { recursive: true, force: true });
          return false;
        } catch {
          return true;
        }
      });
    try {
      for (let folder = this.path; this.created && folder.length >= this.created.length; folder = dirname(folder))
        rmdirSync(systemPath(folder));
    } catch {
      // Something else has been put there since, so the folder stays.
    }
    return remaining;
  }
}
