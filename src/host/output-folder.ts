import { chmodSync, existsSync, rmSync } from "node:fs";
import { messageOf, refusal } from "../core/errors";
import { join } from "./path";
import { listNames, systemPath } from "./path-bytes";
import { makePrivateFolder, requireFreshFolder } from "./private-files";

export function createOutputFolder(folder: string): void {
  requireFreshFolder(folder);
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

/** Fills a new or empty folder in place, as errors name screenshots by path. When `fill` throws, nothing remains. */
export async function fillOutputFolder<T>(folder: string, fill: () => Promise<T>): Promise<T> {
  const existed = existsSync(folder);
  createOutputFolder(folder);
  try {
    return await fill();
  } catch (error) {
    const written = existed ? listNames(folder).map((name) => join(folder, name)) : [folder];
    for (const path of written) rmSync(systemPath(path), { recursive: true, force: true });
    throw error;
  }
}
