import { rmSync } from "node:fs";
import { errnoOf, messageOf } from "../../core/errors";
import { scratchPlace } from "../../host/free-space";
import { makeTemporaryFolder } from "../../host/unpublished";
import { Unviewable } from "../view";

/** Lends a private folder, for a reader that needs its input as files. */
export function withPrivateFolder<T>(use: (folder: string) => T): T {
  let folder: string | undefined;
  try {
    folder = makeTemporaryFolder(scratchPlace(), "view");
    return use(folder);
  } catch (error) {
    if (!errnoOf(error)) throw error;
    throw new Unviewable(
      "unknown",
      `No private copy could be made (${messageOf(error)}). Set TMPDIR to a writable folder.`,
    );
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}
