import {
  chmodSync,
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { CAPTURE_FILE, CONTENT_FOLDER, UNFINISHED_MARKER } from "../capture-format/capture";
import { errnoOf, messageOf, refusal } from "../core/errors";
import { jsonPieces } from "../core/json";
import { dirname, join } from "../host/path";
import { systemPath } from "../host/path-bytes";
import { createPrivateFile, requireFreshFolder } from "../host/private-files";

const PARTIAL_RECORD = `${CAPTURE_FILE}.partial`;

/** A capture folder while it is written. It is marked as unfinished until it is published or discarded. */
export class OutputFolder {
  readonly content: string;
  /** The outermost folder that did not exist before. */
  private readonly created: string | undefined;

  constructor(readonly path: string) {
    requireFreshFolder(path);
    this.content = join(path, CONTENT_FOLDER);
    try {
      this.created = mkdirSync(systemPath(path), { recursive: true, mode: 0o700 });
      chmodSync(systemPath(path), 0o700);
      // Exclusive, so that of two captures into one folder only one goes on.
      createPrivateFile(join(path, UNFINISHED_MARKER), "");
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

  publish(record: unknown): void {
    const descriptor = openSync(systemPath(join(this.path, PARTIAL_RECORD)), "wx", 0o600);
    try {
      for (const piece of jsonPieces(record)) writeFileSync(descriptor, piece);
      writeFileSync(descriptor, "\n");
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(systemPath(join(this.path, PARTIAL_RECORD)), systemPath(join(this.path, CAPTURE_FILE)));
    rmSync(systemPath(join(this.path, UNFINISHED_MARKER)), { force: true });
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
