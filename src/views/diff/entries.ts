import { lstatSync, readlinkSync } from "node:fs";
import { pathFromBytes, systemPath } from "../../host/path-bytes";

interface Entry {
  target?: string;
  /** Only a file is or is not. Its other permission bits follow the umask of whoever copied it. */
  executable?: boolean;
}

function entryAt(path: string): Entry | undefined {
  try {
    const found = lstatSync(systemPath(path));
    if (found.isSymbolicLink()) return { target: pathFromBytes(readlinkSync(systemPath(path), "buffer")) };
    return found.isFile() ? { executable: (found.mode & 0o100) !== 0 } : {};
  } catch {
    return undefined;
  }
}

/** What differs between two paths apart from their content: where a link leads, and whether a file may be run. */
export function diffEntries(
  oldPath: string,
  newPath: string,
): { status: "created" | "deleted" | "modified" | "retyped"; note: string } | undefined {
  const [before, after] = [entryAt(oldPath), entryAt(newPath)];
  const [from, to] = [before?.target, after?.target];
  if (from && to && from !== to) return { status: "modified", note: `The link led to ${from} and now leads to ${to}.` };
  if (to && !from) return { status: before ? "retyped" : "created", note: `It is now a link to ${to}.` };
  if (from && !to) return { status: after ? "retyped" : "deleted", note: `It was a link to ${from}.` };
  if (before?.executable === undefined || after?.executable !== !before.executable) return undefined;
  return { status: "modified", note: `It is ${after.executable ? "now" : "no longer"} executable.` };
}
