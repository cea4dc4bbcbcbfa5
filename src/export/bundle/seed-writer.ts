import { closeSync, constants, fstatSync, openSync, readSync, rmSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { errnoOf, refusal } from "../../core/errors";
import type { Job } from "../../core/progress";
import { sha256 } from "../../core/sha256";
import { MAX_FILE_BYTES } from "../../host/file-tree";
import { dirname, join } from "../../host/path";
import { createPrivateFile, makePrivateFolder } from "../../host/private-files";
import { CONTENT_FOLDER } from "../../record/capture";
import type { Capture } from "../../record/reader";
import { mayHoldRecoveryRecords, withoutRecoveryRecords } from "../../state/recovery-records";
import type { Seed } from "../../state/seed";
import { encodingByMark, homeRespellings } from "../plan/home-spelling";
import { allSigns, findPrivateData, identitySigns, type PrivateDataKind, SIGN_REACH } from "../plan/private-data";
import { COMPUTER_HOME, type SeedFile } from "../plan/schema";
import { computerHomeEncoding, isGzip, isZip, unpackedParts, withComputerHome } from "../plan/seed-content";

/** Small enough to stay in the processor's cache while it is hashed and searched. */
const CHUNK_BYTES = 256 * 1024;
const MAX_SEARCHED_ARCHIVE_BYTES = 4 * 1024 * 1024;
const RENAMED_FOLDER = ".rea-renamed";
/** Names that agentenv drops from a bundle, and the folder for such files. */
const DROPPED_NAMES = new Set([".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__", RENAMED_FOLDER]);

export interface WrittenSeedFile {
  file: SeedFile;
  privateData: PrivateDataKind[];
}

type CapturedFile = Seed["files"][number];

function survivesShipping(path: string): boolean {
  const plain = path.isWellFormed() && path === path.normalize("NFC") && !/[\\\p{Cc}]/u.test(path);
  return plain && !path.split("/").some((name) => DROPPED_NAMES.has(name));
}

function asUtf8(bytes: Uint8Array): Buffer {
  const encoding = encodingByMark(bytes);
  if (encoding === "utf-8") return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return Buffer.from(new TextDecoder(encoding as "utf-16").decode(bytes));
}

class SeedWriter {
  private readonly respellings;
  private readonly signs;
  private readonly binarySigns;
  private readonly buffer = Buffer.allocUnsafe(2 * SIGN_REACH + CHUNK_BYTES);

  constructor(
    private readonly capture: Capture,
    private readonly job: Job,
  ) {
    const { host } = capture.result;
    this.respellings = homeRespellings(host);
    this.signs = allSigns(host);
    this.binarySigns = identitySigns(host).filter(({ anchor }) => anchor.length > 4);
  }

  /** Hashes and searches retained content without holding it. `needsWholeRead`: it may have to be changed or unpacked. */
  private inspect(descriptor: number, { path, size }: CapturedFile) {
    const { buffer } = this;
    const hasher = new Bun.CryptoHasher("sha256");
    const found = new Set<PrivateDataKind>();
    const homes = [...this.respellings.keys(), COMPUTER_HOME];
    let needsWholeRead = mayHoldRecoveryRecords(path);
    let [isText, isDatabase] = [true, false];
    for (let kept = 0, read = 0; ; kept = Math.min(2 * SIGN_REACH, kept + read)) {
      read = readSync(descriptor, buffer, kept, CHUNK_BYTES, null);
      if (read === 0) break;
      const window = buffer.subarray(0, kept + read);
      hasher.update(window.subarray(kept));
      if (kept === 0) {
        isText = !window.includes(0);
        isDatabase = window.toString("latin1", 0, 15) === "SQLite format 3" || path.endsWith("-wal");
        needsWholeRead ||= isGzip(window) || encodingByMark(window) !== "utf-8";
        needsWholeRead ||= isZip(window) && size <= MAX_SEARCHED_ARCHIVE_BYTES;
      }
      needsWholeRead ||= isText && homes.some((home) => window.includes(home));
      findPrivateData(window, isText || isDatabase ? this.signs : this.binarySigns, found);
      buffer.copyWithin(0, Math.max(0, window.length - 2 * SIGN_REACH), window.length);
    }
    return { digest: hasher.digest("hex"), found, needsWholeRead: needsWholeRead && size <= MAX_FILE_BYTES };
  }

  private damaged({ path, sha256 }: CapturedFile, cause: string) {
    const message = `The capture in ${this.capture.folder} is damaged: ${CONTENT_FOLDER}/${sha256}, the content of ${path}, ${cause}.`;
    return refusal("capture_damaged", message, "Restore it from a copy, or capture again.");
  }

  /** The kernel copies the file on another thread while this one inspects it. */
  private async copyAndInspect(captured: CapturedFile, destination: string) {
    const source = join(this.capture.folder, CONTENT_FOLDER, captured.sha256);
    let descriptor: number;
    try {
      descriptor = openSync(source, constants.O_RDONLY | constants.O_NONBLOCK);
    } catch (error) {
      throw errnoOf(error) === "ENOENT" ? this.damaged(captured, "is missing") : error;
    }
    let copied: Promise<void> | undefined;
    try {
      if (!fstatSync(descriptor).isFile()) throw this.damaged(captured, "is not a file");
      copied = copyFile(source, destination, constants.COPYFILE_EXCL);
      const inspection = this.inspect(descriptor, captured);
      if (inspection.digest !== captured.sha256)
        throw this.damaged(captured, "no longer has the SHA-256 that names it");
      return inspection;
    } finally {
      closeSync(descriptor);
      await copied;
    }
  }

  async write(captured: CapturedFile, destination: string): Promise<WrittenSeedFile> {
    this.job.signal.throwIfAborted();
    const { found, needsWholeRead } = await this.copyAndInspect(captured, destination);
    if (!needsWholeRead) return { file: captured, privateData: [...found].sort() };

    const retained = this.capture.readContent(captured.sha256);
    const shipped = withComputerHome(withoutRecoveryRecords(captured.path, retained), this.respellings);
    if (shipped !== retained) {
      rmSync(destination);
      createPrivateFile(destination, shipped);
    }
    found.clear();
    const parts = unpackedParts(shipped);
    for (const part of parts.length > 0 ? parts : [shipped]) findPrivateData(asUtf8(part), this.signs, found);
    const home_encoding = computerHomeEncoding(shipped);
    const file = {
      ...captured,
      size: shipped.length,
      sha256: sha256(shipped),
      ...(home_encoding && { home_encoding }),
    };
    return { file, privateData: [...found].sort() };
  }
}

/** Writes a seed's files into `folder` as they are shipped: checked against their SHA-256, and spelled for the computer. */
export async function writeSeedFiles(
  capture: Capture,
  seed: Seed,
  folder: string,
  job: Job,
): Promise<WrittenSeedFile[]> {
  const writer = new SeedWriter(capture, job);
  const total = seed.files.reduce((sum, { size }) => sum + size, 0);
  const madeFolders = new Set<string>();
  const written: WrittenSeedFile[] = [];
  let done = 0;
  for (const [index, captured] of seed.files.entries()) {
    const stored_as = survivesShipping(captured.path) ? undefined : `${RENAMED_FOLDER}/${index}`;
    const destination = join(folder, stored_as ?? captured.path);
    if (!madeFolders.has(dirname(destination))) makePrivateFolder(dirname(destination));
    madeFolders.add(dirname(destination));
    const { file, privateData } = await writer.write(captured, destination);
    written.push({ file: { ...file, ...(stored_as && { stored_as }) }, privateData });
    done += captured.size;
    job.progress({ phase: "seed", message: "Writing the seed", count: { done, total } });
  }
  return written;
}
