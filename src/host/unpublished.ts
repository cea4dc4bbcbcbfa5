import { readlinkSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { tryLock } from "./folder-lock";
import { basename, dirname, join } from "./path";
import { listNames, systemPath } from "./path-bytes";

// Output is written under a hidden name and then renamed. The name says who writes it, so that what a killed rea has left
// can be told from what a running one is still writing.

const UNPUBLISHED = /^\.(.*)\.([0-9a-f-]{8,})\.partial$/s;
const STEM_LENGTH = 40;

let own: { signature: string; lock: Disposable | undefined } | undefined;
let namesGiven = 0;

/** A lock is seen only within one machine's network namespace. */
function whereLocksAreSeen(): string {
  try {
    return Bun.hash.crc32(`${hostname()} ${readlinkSync("/proc/self/ns/net")}`).toString(16);
  } catch {
    return "0";
  }
}

/** Names this process for as long as it lives. */
export function writerSignature(): string {
  if (!own) {
    const id = crypto.randomUUID().slice(0, 8);
    own = { signature: `${id}-${whereLocksAreSeen()}`, lock: tryLock(`writer ${id}`) };
  }
  return own.signature;
}

/** False also when that cannot be known, because the writer ran on another machine or in another container. */
export function hasEnded(signature: string): boolean {
  const [id, place] = signature.split("-");
  if (place !== whereLocksAreSeen()) return false;
  using lock = tryLock(`writer ${id}`);
  return lock !== undefined;
}

export function unpublishedName(path: string): string {
  const stem = basename(path).slice(0, STEM_LENGTH);
  return join(dirname(path), `.${stem}.${writerSignature()}-${(namesGiven++).toString(16)}.partial`);
}

export const isUnpublished = (name: string): boolean => UNPUBLISHED.test(name);

/** Whether this is the hidden name of something that was never published: of `published`, if that is given. */
export function isAbandoned(name: string, published?: string): boolean {
  const [, stem, signature] = UNPUBLISHED.exec(name) ?? [];
  return signature !== undefined && stem === (published?.slice(0, STEM_LENGTH) ?? stem) && hasEnded(signature);
}

/** Tidying up must not stop the work, so what cannot be listed or removed stays. */
export function removeAmong(folder: string, isLitter: (name: string) => boolean): void {
  try {
    for (const name of listNames(folder).filter(isLitter))
      rmSync(systemPath(join(folder, name)), { recursive: true, force: true });
  } catch {}
}
