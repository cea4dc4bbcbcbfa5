import { closeSync, constants, openSync, readFileSync, readlinkSync, readSync, type Stats, statSync } from "node:fs";
import { attempt } from "../host/attempt";
import { basename, dirname, join, resolve } from "../host/path";
import { listNames, pathFromBytes, systemPath } from "../host/path-bytes";

// The inventory probes many places that are usually not there. What cannot be read is no candidate.

const MAX_LINKS = 40;

export function statOf(path: string): Stats | undefined {
  return attempt(() => statSync(systemPath(path)));
}

export function isFile(path: string): boolean {
  return statOf(path)?.isFile() ?? false;
}

export function isFolder(path: string): boolean {
  return statOf(path)?.isDirectory() ?? false;
}

export function namesIn(folder: string): string[] {
  return attempt(() => listNames(folder).sort()) ?? [];
}

export function bytesOf(path: string): Buffer | undefined {
  return isFile(path) ? attempt(() => readFileSync(systemPath(path))) : undefined;
}

function linkTarget(path: string): string | undefined {
  return attempt(() => pathFromBytes(readlinkSync(systemPath(path), "buffer")));
}

/** An absolute path with every link followed, as far as it exists. */
export function physicalPath(path: string): string {
  const pending = path.split("/");
  let physical = "/";
  for (let links = 0; pending.length > 0; ) {
    const next = join(physical, pending.shift() ?? "");
    const target = links < MAX_LINKS ? linkTarget(next) : undefined;
    if (target === undefined) {
      physical = next;
      continue;
    }
    links++;
    if (target.startsWith("/")) physical = "/";
    pending.unshift(...target.split("/"));
  }
  return physical;
}

export function inPhysicalFolder(path: string): string {
  return join(physicalPath(dirname(path)), basename(path));
}

/** The path, then each place that following it link by link passes through. */
export function linkChain(path: string): string[] {
  const chain = [path];
  for (let hop = path, target = linkTarget(hop); target && chain.length <= MAX_LINKS; target = linkTarget(hop)) {
    hop = resolve(physicalPath(dirname(hop)), target);
    chain.push(hop);
  }
  return chain;
}

export type ReadAt = (offset: number, length: number) => Buffer;

/** Reads parts of a regular file. Undefined when it cannot be read, or when `use` finds it malformed and throws. */
export function readParts<T>(path: string, use: (read: ReadAt) => T): T | undefined {
  if (!isFile(path)) return undefined;
  return attempt(() => {
    const descriptor = openSync(systemPath(path), constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      return use((offset, length) => {
        const buffer = Buffer.allocUnsafe(length);
        return buffer.subarray(0, readSync(descriptor, buffer, 0, length, offset));
      });
    } finally {
      closeSync(descriptor);
    }
  });
}
