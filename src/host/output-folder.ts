import { chmodSync, existsSync, rmSync } from "node:fs";
import { messageOf, refusal } from "../core/errors";
import { join } from "./path";
import { listNames, systemPath } from "./path-bytes";
import { createPrivateFile, type IsRemnant, makePrivateFolder, requireEmptiedFolder } from "./private-files";
import { isAbandoned, unpublishedName } from "./unpublished";

const UNFINISHED = "unfinished";

/** What `fillOutputFolder` has left when it was killed: those names that `isOwn` knows, beside its mark. */
export function remnantsIn(folder: string, isOwn: IsRemnant): IsRemnant {
  return (name) => listNames(folder).some((each) => isAbandoned(each, UNFINISHED)) && isOwn(name);
}

export function createOutputFolder(folder: string, isRemnant?: IsRemnant): void {
  requireEmptiedFolder(folder, isRemnant);
  try {
    makePrivateFolder(folder);
    chmodSync(folder, 0o700);
  } catch (error) {
    throw refusal(
      "output_invalid",
      `Cannot create ${folder}: ${messageOf(error)}`,
      "Name a folder that you may write.",
    );
  }
}

/**
 * Fills a new or empty folder in place, as errors name screenshots by path. When `fill` throws, nothing remains. When rea is
 * killed, the next call starts afresh, provided that `isOwn` knows all that is there and `fill` has not called `keep`.
 */
export async function fillOutputFolder<T>(
  folder: string,
  isOwn: IsRemnant,
  fill: (keep: () => void) => Promise<T>,
): Promise<T> {
  const existed = existsSync(folder);
  createOutputFolder(folder, remnantsIn(folder, isOwn));
  const mark = unpublishedName(join(folder, UNFINISHED));
  const keep = (): void => rmSync(systemPath(mark), { force: true });
  try {
    createPrivateFile(mark, "");
    const result = await fill(keep);
    keep();
    return result;
  } catch (error) {
    const written = existed ? listNames(folder).map((name) => join(folder, name)) : [folder];
    for (const path of written) rmSync(systemPath(path), { recursive: true, force: true });
    throw error;
  }
}
