import { lstatSync, rmSync } from "node:fs";
import { z } from "zod";
import { errnoOf, refusal } from "../../core/errors";
import { copyHome } from "../../desktop/home-files";
import { folderTree } from "../../host/folder-tree";
import { join } from "../../host/path";
import { systemPath } from "../../host/path-bytes";
import { createPrivateFile, makePrivateFolder, publishPrivateFile } from "../../host/private-files";
import { compileDconf, DCONF_PATH } from "../../state/dconf-database";
import { mayHoldRecoveryRecords, withoutRecoveryKeys, withoutRecoveryRecords } from "../../state/recovery-records";
import { transientKind } from "../../state/transient";
import { dumpDconf } from "../../views/formats/dconf";
import { Unviewable } from "../../views/view";
import { withRemindersPutOff } from "./reminders";

export const homePathSchema = z
  .string()
  .max(1024)
  .refine((path) => !/^(\/|~\/|\$HOME\/)/.test(path), "must be relative to the home, such as Documents/notes.txt")
  .refine((path) => !path.split("/").includes(".."), 'must not hold ".."')
  .refine((path) => path.split("/").some((name) => name !== "" && name !== "."), "must name something in the home")
  .refine((path) => path.isWellFormed() && !path.includes("\0"), "must hold no NUL or half a surrogate pair");

const isBase64 = (text: string): boolean => {
  const bare = text.replace(/\s/g, "").replace(/={1,2}$/, "");
  return !/[^A-Za-z0-9+/]/.test(bare) && bare.length % 4 !== 1;
};

const fileSchema = z
  .strictObject({
    path: homePathSchema.describe("Relative to the home, such as Documents/notes.txt"),
    text: z.string().optional().describe("The content, written as UTF-8"),
    base64: z.string().refine(isBase64, "is not base64").optional().describe("The content of a binary file"),
  })
  .refine(({ text, base64 }) => (text === undefined) !== (base64 === undefined), "give one of text and base64");

export const homeFields = {
  files: z.array(fileSchema).default([]).describe("Files to put in the starting home, up to 10 MB in one call"),
  folders: z.array(homePathSchema).default([]).describe("Empty folders to put there"),
};

export interface HomeEdits extends z.infer<z.ZodObject<typeof homeFields>> {
  remove?: readonly string[];
}

/** Locks and caches would spoil a start, and a link could lead a later write out of the folder. */
function prune(home: string, keepTransient: boolean): string[] {
  const unwanted = folderTree(home)
    .list("")
    .paths.filter(
      (path) => (!keepTransient && transientKind(path)) || lstatSync(systemPath(join(home, path))).isSymbolicLink(),
    );
  for (const path of unwanted) rmSync(systemPath(join(home, path)));
  return unwanted;
}

/** An application that was still open, or was killed, would offer to recover that session at each start. */
function forgetSession(home: string): void {
  const tree = folderTree(home);
  for (const path of tree.list("").paths.filter((each) => mayHoldRecoveryRecords(each) || each === DCONF_PATH)) {
    const reading = tree.read(path);
    if (reading.state !== "file") continue;
    const kept =
      path === DCONF_PATH
        ? withoutSessionKeys(reading.bytes)
        : withRemindersPutOff(path, withoutRecoveryRecords(path, reading.bytes));
    if (kept !== reading.bytes) publishPrivateFile(join(home, path), kept);
  }
}

function withoutSessionKeys(database: Uint8Array): Uint8Array {
  try {
    const keys = dumpDconf(database);
    return withoutRecoveryKeys(keys) === keys ? database : compileDconf(withoutRecoveryKeys(keys));
  } catch (error) {
    if (error instanceof Unviewable) return database;
    throw error;
  }
}

function attempt(path: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    const errno = errnoOf(error) ?? "";
    if (errno === "ENOENT") throw refusal("path_not_found", `The home holds no ${path}.`, "Check the path.");
    if (errno === "ENAMETOOLONG") throw refusal("path_invalid", `${path} has too long a name.`, "Shorten it.");
    if (!/EEXIST|ENOTDIR|EISDIR/.test(errno)) throw error;
    throw refusal("path_conflict", `${path} clashes with another file or folder of the home.`, "Rename one of them.");
  }
}

/** Makes the new folder `home` from a base and edits. Gives the base's files that were left out. */
export function layStartingHome(
  home: string,
  base: { folder: string; madeByApplication: boolean } | undefined,
  { files, folders, remove = [] }: HomeEdits,
): string[] {
  makePrivateFolder(home);
  if (base) copyHome(base.folder, home);
  const leftOut = prune(home, !base?.madeByApplication);
  if (base?.madeByApplication) forgetSession(home);
  for (const path of remove) attempt(path, () => rmSync(join(home, path), { recursive: true }));
  for (const { path } of files) {
    attempt(path, () => lstatSync(join(home, path), { throwIfNoEntry: false })?.isFile() && rmSync(join(home, path)));
  }
  for (const path of folders) attempt(path, () => makePrivateFolder(join(home, path)));
  for (const { path, text, base64 = "" } of files) {
    attempt(path, () => createPrivateFile(join(home, path), text ?? Buffer.from(base64, "base64")));
  }
  return leftOut;
}
