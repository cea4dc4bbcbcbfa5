import { closeSync, constants, fstatSync, openSync, readFileSync, readSync, writeFileSync } from "node:fs";
import { asUtf8, encodingByMark, homeRespellings } from "../../bundle/home-spelling";
import { COMPUTER_HOME, type SeedFile } from "../../bundle/plan-schema";
import type { CapturedHost } from "../../capture-format/capture";
import { errnoOf, refusal } from "../../core/errors";
import { sha256 } from "../../core/sha256";
import { MAX_FILE_BYTES } from "../../host/file-tree";
import { dirname } from "../../host/path";
import { makePrivateFolder } from "../../host/private-files";
import { isGzip, isSqlite, isZip } from "../../host/signatures";
import { mayHoldRecoveryRecords, withoutRecoveryRecords } from "../../state/recovery-records";
import { findSigns, SIGN_REACH, type Sign, secretByOpening } from "../../state/secrets";
import type { Seed } from "../../state/seed";
import { isHidden } from "../../state/transient";
import { allSigns, identitySigns, type PrivateDataKind } from "./private-data";
import { computerHomeEncoding, unpackedParts, withComputerHome } from "./seed-content";

/** Small enough to stay in the processor's cache while it is hashed, searched and written. */
const CHUNK_BYTES = 256 * 1024;
const OVERLAP_BYTES = 2 * SIGN_REACH;
/** A shorter name turns up by chance in enough binary data. */
const SHORTEST_NAME_IN_BINARY = 5;

export type FileToSeed = Seed["files"][number] &
  Pick<SeedFile, "stored_as"> & {
    /** What to ship in place of the captured bytes. */
    rewritten?: Uint8Array | undefined;
  };

export interface WrittenSeedFile {
  file: SeedFile;
  privateData: PrivateDataKind[];
}

export interface SeedFolders {
  /** The capture's retained content. */
  content: string;
  seed: string;
}

/** What a file's whole content shows, or its parts if it is packed. */
export function privateDataIn(bytes: Uint8Array, signs: readonly Sign<PrivateDataKind>[]): PrivateDataKind[] {
  const found = new Set<PrivateDataKind>();
  const parts = unpackedParts(bytes);
  for (const part of (parts.length > 0 ? parts : [bytes]).map(asUtf8)) {
    findSigns(part, signs, found);
    const opening = secretByOpening(part);
    if (opening) found.add(opening);
  }
  return [...found].sort();
}

/** Writes seed files as they are shipped: checked against their SHA-256, and spelled for the computer. */
export class SeedFileWriter {
  private readonly respellings;
  private readonly signs;
  private readonly binarySigns;
  private readonly buffer = Buffer.allocUnsafe(OVERLAP_BYTES + CHUNK_BYTES);
  private readonly madeFolders = new Set<string>();

  constructor(
    private readonly folders: SeedFolders,
    host: CapturedHost,
  ) {
    this.respellings = homeRespellings(host);
    this.signs = allSigns(host);
    this.binarySigns = identitySigns(host, SHORTEST_NAME_IN_BINARY);
  }

  /** Copies, hashes and searches in one pass. `needsWholeRead`: the content may have to be changed or unpacked. */
  private copy(source: number, destination: number, { path, size }: FileToSeed) {
    const { buffer } = this;
    const hasher = new Bun.CryptoHasher("sha256");
    const found = new Set<PrivateDataKind>();
    const homes = [...this.respellings.keys(), COMPUTER_HOME];
    let needsWholeRead = mayHoldRecoveryRecords(path);
    let [isText, isDatabase] = [true, false];
    for (let kept = 0; ; ) {
      const window = buffer.subarray(0, kept + readSync(source, buffer, kept, CHUNK_BYTES, null));
      if (window.length === kept) break;
      hasher.update(window.subarray(kept));
      writeFileSync(destination, window.subarray(kept));
      if (kept === 0) {
        isText = !window.includes(0);
        isDatabase = isSqlite(window) || path.endsWith("-wal");
        needsWholeRead ||= isGzip(window) || encodingByMark(window) !== "utf-8";
        needsWholeRead ||= isZip(window);
        const opening = secretByOpening(window);
        if (opening) found.add(opening);
      }
      needsWholeRead ||= isText && homes.some((home) => window.includes(home));
      findSigns(window, isText || isDatabase || isHidden(path) ? this.signs : this.binarySigns, found);
      kept = Math.min(OVERLAP_BYTES, window.length);
      buffer.copyWithin(0, window.length - kept, window.length);
    }
    return { digest: hasher.digest("hex"), found, needsWholeRead: needsWholeRead && size <= MAX_FILE_BYTES };
  }

  private copyChecked(file: FileToSeed, destination: string) {
    const retained = `${this.folders.content}/${file.sha256}`;
    const damaged = (cause: string) => {
      const message = `The capture is damaged: ${retained}, the content of ${file.path}, ${cause}.`;
      return refusal("capture_damaged", message, "Restore it from a copy, or capture again.");
    };
    using descriptors = new DisposableStack();
    let source: number;
    try {
      source = descriptors.adopt(openSync(retained, constants.O_RDONLY | constants.O_NONBLOCK), closeSync);
    } catch (error) {
      throw errnoOf(error) === "ENOENT" ? damaged("is missing") : error;
    }
    if (!fstatSync(source).isFile()) throw damaged("is not a file");
    const copied = this.copy(source, descriptors.adopt(openSync(destination, "wx", 0o600), closeSync), file);
    if (copied.digest !== file.sha256) throw damaged("no longer has the SHA-256 that names it");
    return copied;
  }

  write({ rewritten, ...file }: FileToSeed): WrittenSeedFile {
    const destination = `${this.folders.seed}/${file.stored_as ?? file.path}`;
    if (!this.madeFolders.has(dirname(destination))) makePrivateFolder(dirname(destination));
    this.madeFolders.add(dirname(destination));
    const { found, needsWholeRead } = this.copyChecked(file, destination);
    if (!needsWholeRead && !rewritten) return { file, privateData: [...found].sort() };

    const retained = readFileSync(destination);
    const shipped = withComputerHome(withoutRecoveryRecords(file.path, rewritten ?? retained), this.respellings);
    if (shipped !== retained) writeFileSync(destination, shipped);
    const home_encoding = computerHomeEncoding(shipped);
    const asShipped = { size: shipped.length, sha256: sha256(shipped), ...(home_encoding && { home_encoding }) };
    return { file: { ...file, ...asShipped }, privateData: privateDataIn(shipped, this.signs) };
  }
}
