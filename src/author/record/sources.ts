// Chooses the user's files that go into a starting home. Nothing here writes.

import { accessSync, constants, lstatSync, type Stats, statSync } from "node:fs";
import { DEFAULT_LIMITS } from "../../capture/request";
import { messageOf, ReaError, refusal } from "../../core/errors";
import { SQLITE_LOG_SUFFIXES } from "../../core/sqlite-files";
import { isWithin } from "../../host/file-tree";
import { basename, join, relative, resolve } from "../../host/path";
import { listNames, systemPath } from "../../host/path-bytes";
import { isFile, physicalPath, statOf } from "../../inventory/files";
import { secretByPath } from "../../state/secret-places";
import { transientKind } from "../../state/transient";

const MEBIBYTE = 1024 ** 2;

export const documentPathOf = (file: string): string => join("Documents", basename(resolve(file)));

/** The files and folders of a starting home, by their paths in it. */
export class Sources {
  /** Where each file is read from, and whether it may be run. */
  readonly files = new Map<string, { from: string; executable: boolean }>();
  readonly folders = new Set<string>();
  /** Links that lead out of what was given, and histories of commands. */
  readonly leftOut: string[] = [];
  private bytes = 0;

  /** Adds a file, or a folder with all that it holds, at `path`. `from` itself may be a link. */
  add(from: string, path: string): void {
    const root = physicalPath(from);
    const visit = (source: string, target: string): void => {
      const found = lstatSync(systemPath(source));
      if (found.isDirectory()) {
        this.folders.add(target);
        for (const name of listNames(source).sort()) {
          if (!transientKind(join(target, name))) visit(join(source, name), join(target, name));
        }
      } else if (source !== root && secretByPath(target) === "history") this.leftOut.push(target);
      else if (found.isFile()) this.addFile(source, target, found);
      else if (found.isSymbolicLink()) {
        const linked = physicalPath(source);
        if (isWithin(linked, root) && isFile(linked)) this.addFile(linked, target, statSync(systemPath(linked)));
        else this.leftOut.push(target);
      }
    };
    try {
      visit(root, path);
    } catch (error) {
      if (error instanceof ReaError) throw error;
      throw refusal("file_unreadable", `${from} cannot be read: ${messageOf(error)}`, "Name what you may read.");
    }
  }

  /** A capture keeps no more than these limits, and would say so only after the demonstration. */
  private addFile(from: string, path: string, { size, mode }: Stats): void {
    accessSync(systemPath(from), constants.R_OK);
    const { max_file_bytes, max_content_bytes, max_entries } = DEFAULT_LIMITS;
    if (size > max_file_bytes) {
      const message = `${from} is larger than ${max_file_bytes / MEBIBYTE} MiB, the most that a starting home's file may hold.`;
      throw refusal("file_too_large", message, "Give a smaller file.");
    }
    if (!this.files.has(path)) this.bytes += size;
    this.files.set(path, { from, executable: (mode & 0o100) !== 0 });
    if (this.bytes <= max_content_bytes && this.files.size <= max_entries) return;
    const message = `The starting home would hold more than ${max_content_bytes / MEBIBYTE} MiB or ${max_entries} files.`;
    throw refusal("home_too_large", message, "Give only the files that the task needs.");
  }

  /** Adds each of `--file` to Documents, and gives their paths in the home. */
  addDocuments(named: readonly string[], home: string | undefined): string[] {
    const taken = new Map<string, string>();
    for (const given of named) {
      const from = resolve(given);
      const found = given === "" ? undefined : statOf(from);
      if (!found?.isFile() && !found?.isDirectory()) {
        const problem = found ? "is not a file or a folder" : "does not exist";
        throw refusal("file_not_found", `--file ${given} ${problem}.`, "Name a document that exists.");
      }
      const path = documentPathOf(from);
      const inHome = home !== undefined && (this.files.has(path) || this.folders.has(path));
      const rival = taken.get(path) ?? (inHome ? join(home, path) : from);
      if (physicalPath(rival) !== physicalPath(from)) {
        throw refusal("file_name_repeated", `${rival} and ${from} would both be ~/${path}.`, "Rename one of them.");
      }
      taken.set(path, from);
      this.add(from, path);
      // A database's latest changes may lie only in its log.
      for (const suffix of SQLITE_LOG_SUFFIXES) if (isFile(from + suffix)) this.add(from + suffix, path + suffix);
    }
    return [...taken.keys()];
  }

  /** Adds those of `places` that exist within `home`, and gives their paths in it. */
  addWithin(home: string, places: readonly string[]): string[] {
    const paths = places
      .filter((place) => isWithin(place, home) && statOf(place))
      .map((place) => relative(home, place));
    for (const path of paths) this.add(join(home, path), path);
    return paths;
  }
}
