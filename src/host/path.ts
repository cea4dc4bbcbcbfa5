// biome-ignore lint/style/noRestrictedImports: this is the wrapper that the rule points to
import * as native from "node:path";

// Bun's node:path turns the escaped bytes of path-bytes.ts into U+FFFD, which names another file. They cross it here
// as a NUL, which no path holds, followed by one Latin-1 character.

const hide = (path: string): string =>
  path.replace(/[\udc80-\udcff]/gu, (byte) => `\0${String.fromCharCode(byte.charCodeAt(0) - 0xdc00)}`);

const reveal = (path: string): string =>
  path.replace(/\0([\x80-\xff])/g, (_, byte: string) => String.fromCharCode(0xdc00 + byte.charCodeAt(0)));

function keepingBytes<Paths extends string[]>(operation: (...paths: Paths) => string): (...paths: Paths) => string {
  return (...paths) =>
    paths.every((path) => path.isWellFormed()) ? operation(...paths) : reveal(operation(...(paths.map(hide) as Paths)));
}

export const join = keepingBytes<string[]>(native.join);
export const resolve = keepingBytes<string[]>(native.resolve);
export const normalize = keepingBytes<[path: string]>(native.normalize);
export const relative = keepingBytes<[from: string, to: string]>(native.relative);
const nativeDirname = keepingBytes<[path: string]>(native.dirname);

/** The usual case is cut here, because walks up a tree ask for it many times for each path. */
export function dirname(path: string): string {
  const slash = path.lastIndexOf("/");
  return slash > 1 && slash < path.length - 1 ? path.slice(0, slash) : nativeDirname(path);
}

export const basename = keepingBytes<[path: string] | [path: string, suffix: string]>(native.basename);
export const extname = keepingBytes<[path: string]>(native.extname);
export const isAbsolute = native.isAbsolute;
