import { existsSync, linkSync, rmSync } from "node:fs";
import { type Ending, endingSchema } from "../core/ending";
import { errnoOf, failure, messageOf } from "../core/errors";
import { readRecord } from "../host/input-file";
import { createPrivateFile } from "../host/private-files";

// An episode's ending is a file outside its desktop, so that a script's own processes can give it too.

export function givenEnding(path: string | undefined): Ending | undefined {
  if (path === undefined || !existsSync(path)) return undefined;
  const kind = { code: "ending_invalid", remedy: "Give the ending with `rea computer finish`." };
  try {
    return endingSchema.parse(readRecord(path, kind));
  } catch (error) {
    throw failure(kind.code, `The file in REA_ENDING holds no ending: ${messageOf(error)}`, kind.remedy);
  }
}

/** Returns the ending that counts, which is the first. */
export function giveEnding(path: string, { status = "done", answer }: Ending): Ending {
  const unpublished = `${path}.${crypto.randomUUID()}`;
  createPrivateFile(unpublished, JSON.stringify({ status, answer }));
  try {
    linkSync(unpublished, path);
  } catch (error) {
    if (errnoOf(error) !== "EEXIST") throw error;
  } finally {
    rmSync(unpublished);
  }
  return givenEnding(path) ?? { status, answer };
}
