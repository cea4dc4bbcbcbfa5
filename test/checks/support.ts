import { Database } from "bun:sqlite";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { zipSync } from "fflate";
import { gradeTask } from "../../src/checks/grade";
import { parseTask } from "../../src/checks/task/file";
import { folderTree } from "../../src/host/folder-tree";
import { compileDconf } from "../../src/state/dconf-database";
import { officeEntries } from "../support/office";
import { scratchFolder } from "../support/scratch";

/** The bytes of a file as fixtures/checks/cases.yaml describes it. */
export function bytesOf(file): Uint8Array {
  if (typeof file === "string") return Buffer.from(file);
  if (file instanceof Uint8Array) return file;
  if ("hex" in file) return Buffer.from(file.hex, "hex");
  if ("utf16" in file) return Buffer.from(`\ufeff${file.utf16}`, "utf16le");
  if ("gzip" in file) return Bun.gzipSync(bytesOf(file.gzip));
  if ("dconf" in file) return compileDconf(file.dconf);
  if ("office" in file) return bytesOf({ zip: officeEntries(file.office) });
  if ("zip" in file) {
    const entries = Object.entries(file.zip).map(([name, entry]) => [name, bytesOf(entry)]);
    return zipSync(Object.fromEntries(entries), { mtime: "2020-01-01" });
  }
  using database = new Database();
  database.run(file.sqlite);
  return database.serialize();
}

/** A home and a seed, side by side. */
export function layOut(homeFiles, seedFiles = {}) {
  const root = scratchFolder();
  const [home, seed] = [join(root, "home"), join(root, "seed")];
  for (const [folder, files] of [
    [home, homeFiles],
    [seed, seedFiles],
  ]) {
    mkdirSync(folder);
    for (const [name, file] of Object.entries(files)) {
      const path = join(folder, name);
      mkdirSync(file.folder ? path : dirname(path), { recursive: true });
      if (file.symlink) symlinkSync(file.symlink, path);
      else if (file.fifo) Bun.spawnSync(["mkfifo", path]);
      else if (!file.folder) writeFileSync(path, bytesOf(file));
    }
  }
  return { home, seed };
}

export const taskOf = (...checks) => parseTask({ name: "task", prompt: "Do it.", checks }, "the test's task");

export const gradeFolders = ({ task, home, seed }) =>
  gradeTask(task, { home: folderTree(home), seed: folderTree(seed) });
