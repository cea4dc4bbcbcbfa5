import {
  closeSync,
  constants,
  fstatSync,
  ftruncateSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { asUtf8 } from "../../bundle/home-spelling";
import type { OmissionReason } from "../../capture-format/state";
import { errnoOf, isDiskFull, messageOf } from "../../core/errors";
import { randomBytes } from "../../core/random-bytes";
import { systemPath } from "../../host/path-bytes";
import { KEY_SIGNS, type SecretKind, SIGN_REACH, secretByContent } from "../../state/secrets";
import { type Stamp, sameStamp } from "./listing";

/** What a file's content is searched for. Tokens are looked for only in its first piece, because that search is slow. */
export type Screening = "keys" | "keys_and_tokens";

export interface CopyRequest {
  path: string;
  /** The version that the walk recorded. */
  stamp: Stamp;
  screening?: Screening;
}

export type Retention = { sha256: string } | { omitted: OmissionReason; detail?: string };

/** Larger writes make the kernel look for large free blocks of memory, which costs more than the calls they save. */
const CHUNK_BYTES = 256 * 1024;
/** File times advance in steps of up to 10 ms. */
const CLOCK_STEP_MS = 12;
const READ_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK | constants.O_NOCTTY;
const O_NOATIME = 0o1000000;
const REPLACED_ERRNOS = new Set(["ENOENT", "ENOTDIR", "ELOOP", "ENXIO"]);
const CHANGED: Retention = { omitted: "changed_while_read" };

/** Shared by the copies of a thread, which therefore run one at a time. */
const chunk = Buffer.allocUnsafe(CHUNK_BYTES);

function openSource(path: string): number {
  try {
    return openSync(systemPath(path), READ_FLAGS | O_NOATIME);
  } catch (error) {
    // Only a file's owner may leave its access time alone.
    if (errnoOf(error) === "EPERM") return openSync(systemPath(path), READ_FLAGS);
    throw error;
  }
}

function omissionFor(error: unknown): Retention {
  return REPLACED_ERRNOS.has(errnoOf(error) ?? "")
    ? CHANGED
    : { omitted: "unreadable", detail: errnoOf(error) ?? messageOf(error) };
}

/** Where a copy goes. Without `contentFolder` the file is only hashed. */
export interface Destination {
  contentFolder?: string;
  /** Asked between pieces. Once it says so, nobody reads the outcome. */
  abandoned?(): boolean;
}

/** Searches the pieces of one file in turn, and the seams between them. */
function secretFinder(screening: Screening): (piece: Buffer) => SecretKind | undefined {
  let tail: Buffer | undefined;
  return (piece) => {
    const seam = tail && Buffer.concat([tail, piece.subarray(0, SIGN_REACH)]);
    tail = Buffer.from(piece.subarray(-SIGN_REACH));
    if (!seam) return secretByContent(asUtf8(piece), true, screening === "keys" ? KEY_SIGNS : undefined);
    return secretByContent(seam, false, KEY_SIGNS) ?? secretByContent(piece, false, KEY_SIGNS);
  };
}

/** Hashes exactly the recorded version, handing each piece to `write`. Only the errors of `write` are thrown. */
function readVersion(
  source: number,
  { stamp, screening }: CopyRequest,
  abandoned: () => boolean,
  write: (piece: Buffer) => void,
): Retention {
  if (!sameStamp(fstatSync(source), stamp)) return CHANGED;
  const hasher = new Bun.CryptoHasher("sha256");
  const findSecret = screening && secretFinder(screening);
  for (let done = 0; done < stamp.size; ) {
    if (abandoned()) return CHANGED;
    let length: number;
    try {
      length = readSync(source, chunk, 0, Math.min(CHUNK_BYTES, stamp.size - done), done);
    } catch (error) {
      return omissionFor(error);
    }
    if (length === 0) return CHANGED;
    const secret = findSecret?.(chunk.subarray(0, length));
    if (secret) return { omitted: "secret", detail: secret };
    hasher.update(chunk.subarray(0, length));
    write(chunk.subarray(0, length));
    done += length;
  }
  return sameStamp(fstatSync(source), stamp) ? { sha256: hasher.digest("hex") } : CHANGED;
}

/** Writes under a passing name, so that no content is ever found in part. `fill` gives the name that it is to have. */
async function storeWhole(
  contentFolder: string,
  fill: (descriptor: number) => Retention | Promise<Retention>,
): Promise<Retention> {
  const partial = systemPath(`${contentFolder}/${randomBytes(8).toString("hex")}.partial`);
  const copy = openSync(partial, "wx", 0o600);
  let stored = false;
  try {
    const outcome = await fill(copy);
    if ("sha256" in outcome) renameSync(partial, systemPath(`${contentFolder}/${outcome.sha256}`));
    stored = "sha256" in outcome;
    return outcome;
  } finally {
    closeSync(copy);
    if (!stored) rmSync(partial, { force: true });
  }
}

/** Stores bytes under their SHA-256, unless they are there already. It spares most files the cost of a rename. */
export async function storeBytes(contentFolder: string, sha256: string, bytes: Uint8Array): Promise<void> {
  const path = systemPath(`${contentFolder}/${sha256}`);
  const fill = async (descriptor: number): Promise<Retention> => {
    await Bun.write(Bun.file(descriptor), bytes);
    return { sha256 };
  };
  let copy: number;
  try {
    copy = openSync(path, "wx", 0o600);
  } catch (error) {
    if (errnoOf(error) !== "EEXIST") throw error;
    // A shorter one did not fit, or is being written by another thread and may yet fail.
    if (statSync(path).size < bytes.length) await storeWhole(contentFolder, fill);
    return;
  }
  try {
    await fill(copy);
  } catch (error) {
    // Emptied and not removed, because the name may belong to another thread's whole copy by now.
    ftruncateSync(copy);
    throw error;
  } finally {
    closeSync(copy);
  }
}

async function copySmall(
  source: number,
  file: CopyRequest,
  contentFolder: string,
  abandoned: () => boolean,
): Promise<Retention> {
  const pieces: Buffer[] = [];
  const outcome = readVersion(source, file, abandoned, (piece) =>
    pieces.push(piece.length === file.stamp.size ? piece : Buffer.from(piece)),
  );
  if ("sha256" in outcome)
    await storeBytes(
      contentFolder,
      outcome.sha256,
      pieces.length === 1 && pieces[0] ? pieces[0] : Buffer.concat(pieces),
    );
  return outcome;
}

function copyStreamed(
  source: number,
  file: CopyRequest,
  contentFolder: string,
  abandoned: () => boolean,
): Promise<Retention> {
  return storeWhole(contentFolder, (copy) =>
    readVersion(source, file, abandoned, (piece) => writeFileSync(copy, piece)),
  );
}

/**
 * Retains a file if it is still the recorded version and stays so while it is read.
 * Trouble with the user's file is an omission, and so is a full disk. Other trouble with the content folder is thrown.
 */
export async function copyFile(
  file: CopyRequest,
  { contentFolder, abandoned = () => false }: Destination,
): Promise<Retention> {
  const { path, stamp } = file;
  // A second write within the same step of the clock would leave the stamp as it is, so let that step pass first.
  const age = Date.now() - stamp.ctimeMs;
  if (Math.abs(age) < CLOCK_STEP_MS) Bun.sleepSync(Math.ceil(CLOCK_STEP_MS - age));
  let source: number;
  try {
    source = openSource(path);
  } catch (error) {
    return omissionFor(error);
  }
  try {
    if (contentFolder === undefined) return readVersion(source, file, abandoned, () => {});
    return await (stamp.size > CHUNK_BYTES ? copyStreamed : copySmall)(source, file, contentFolder, abandoned);
  } catch (error) {
    if (!isDiskFull(error)) throw error;
    return { omitted: "disk_full" };
  } finally {
    closeSync(source);
  }
}
