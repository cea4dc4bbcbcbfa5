import { rmSync, writeFileSync } from "node:fs";
import { failure, isDiskFull, type ReaError } from "../core/errors";
import { randomBytes } from "../core/random-bytes";
import { freeBytes, usedBytes } from "../host/free-space";
import { dirname, join } from "../host/path";
import type { Desktop } from "./desktop";

/** With less room than this, an ordinary document may not have been saved. */
const ROOM_BYTES = 256 << 10;
/** An episode that wrote this much, or this share of what the disk holds, has filled it itself. */
const OWN_DOING = { bytes: 64 << 20, share: 1 / 4 };

/** Root may write where others have no room left, so only a write can tell. */
function isFull(folder: string): boolean {
  if (freeBytes(folder) >= ROOM_BYTES) return false;
  const probe = join(folder, "room");
  try {
    writeFileSync(probe, randomBytes(ROOM_BYTES));
    return false;
  } catch (error) {
    return isDiskFull(error);
  } finally {
    rmSync(probe, { force: true });
  }
}

/**
 * The error for a desktop whose disk something else has filled. The application may then have failed to save, so its files
 * are no evidence against anybody. An episode that filled the disk itself has none: an agent must not escape a fail so.
 */
export function diskFilledByOthers({ folder, bytesWritten }: Desktop): ReaError | undefined {
  if (!isFull(folder)) return undefined;
  const own = Math.min(OWN_DOING.bytes, usedBytes(folder) * OWN_DOING.share);
  if (bytesWritten(own) >= own) return undefined;
  const message = `The disk of ${dirname(folder)} is full, so the application may have been unable to save.`;
  return failure("disk_full", message, "Free some space, or set TMPDIR to a folder on another disk.");
}
