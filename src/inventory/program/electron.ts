import { dirname, join } from "../../host/path";
import { isFile, readParts } from "../files";

/** Electron puts this in front of its fuse settings, so that packagers can find them. */
const FUSE_SENTINEL = "dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX";
const CHUNK_BYTES = 1 << 20;

function hasFuseSentinel(path: string): boolean | undefined {
  return readParts(path, (read) => {
    for (let offset = 0; ; offset += CHUNK_BYTES) {
      const chunk = read(offset, CHUNK_BYTES + FUSE_SENTINEL.length);
      if (chunk.includes(FUSE_SENTINEL)) return true;
      if (chunk.length < CHUNK_BYTES) return false;
    }
  });
}

export function isElectron(programs: readonly string[]): boolean {
  return programs.some((path) => isFile(join(dirname(path), "resources/app.asar")) || hasFuseSentinel(path));
}
