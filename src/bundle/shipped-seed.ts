import { chmodSync, constants, copyFileSync, lstatSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { messageOf, refusal } from "../core/errors";
import { sha256 } from "../core/sha256";
import { type FileReading, type FileTree, isWithin } from "../host/file-tree";
import { folderTree } from "../host/folder-tree";
import { dirname, join } from "../host/path";
import { systemPath } from "../host/path-bytes";
import { createPrivateFile, makePrivateFolder } from "../host/private-files";
import { compileDconf, DCONF_PATH } from "../state/dconf-database";
import { type HomeEncoding, homeOffsets, respellHome, respellHomeInText } from "./home-spelling";
import type { Bundle } from "./manifest";
import { COMPUTER_HOME, type SeedFile } from "./plan-schema";
import { renamedFile } from "./variants/renamed-file";

type Seeded = Pick<Bundle, "folder" | "seed_folder" | "plan" | "start">;

const MAX_LINKS = 40;

function storedPath(bundle: Seeded, file: SeedFile): string {
  return `${bundle.seed_folder}/${file.stored_as ?? file.path}`;
}

function readSeedFile(bundle: Seeded, file: SeedFile, homeSpelling: string): FileReading {
  const reading = folderTree(bundle.folder).read(storedPath(bundle, file));
  if (reading.state === "too_large" || reading.state === "unknown") return reading;
  if (reading.state !== "file" || sha256(reading.bytes) !== file.sha256) {
    return { state: "unknown", reason: `${storedPath(bundle, file)} is not the file that was exported` };
  }
  const { start } = bundle;
  const bytes = start?.files.includes(file.path) ? renamedFile(reading.bytes, start.renames) : reading.bytes;
  if (!file.home_encoding) return { state: "file", bytes };
  return { state: "file", bytes: respellHome(bytes, COMPUTER_HOME, homeSpelling, file.home_encoding) };
}

function dconfDatabase(bundle: Seeded, homeSpelling: string): Uint8Array {
  return compileDconf(respellHomeInText(bundle.plan.seed.dconf.keyfile, COMPUTER_HOME, homeSpelling));
}

/** The home as it is at boot, dconf included. `homeSpelling` is the path by which the application knows its home. */
export function seedTree(bundle: Seeded, homeSpelling = COMPUTER_HOME): FileTree {
  const { seed } = bundle.plan;
  const files = new Map(seed.files.map((file) => [file.path, file]));
  const folders = new Set(["", ...seed.folders.map((folder) => folder.path)]);
  const links = seed.links.map((link) => link.path);
  const paths = [...files.keys(), ...links, ...(seed.dconf.keyfile ? [DCONF_PATH] : [])].sort();
  let dconf: Uint8Array | undefined;
  const read = (path: string, followed = 0): FileReading => {
    const file = files.get(path);
    if (file) return readSeedFile(bundle, file, homeSpelling);
    const link = seed.links.find((candidate) => isWithin(path, candidate.path));
    if (link && followed === MAX_LINKS) return { state: "not_file", type: "symlink" };
    if (link) return read(join(dirname(link.path), link.target) + path.slice(link.path.length), followed + 1);
    if (folders.has(path)) return { state: "not_file", type: "directory" };
    if (path !== DCONF_PATH || !seed.dconf.keyfile) return { state: "absent" };
    try {
      dconf ??= dconfDatabase(bundle, homeSpelling);
      return { state: "file", bytes: dconf };
    } catch (error) {
      return { state: "unknown", reason: messageOf(error) };
    }
  };
  return {
    read: (path) => read(path),
    list: (folder) => ({ paths: paths.filter((path) => path !== folder && isWithin(path, folder)) }),
  };
}

/** Whether the file `path` of `home` spells `folder` as a whole path. */
export function spellsHome(home: FileTree, path: string, folder: string, encoding: HomeEncoding): boolean {
  const reading = home.read(path);
  if (reading.state !== "file") return false;
  if (path !== DCONF_PATH) return homeOffsets(reading.bytes, folder, encoding).length > 0;
  // In the database a value follows its key directly, and so looks like the end of a longer path.
  return ["/", "\0", "'"].some((end) => Buffer.from(reading.bytes).includes(folder + end));
}

/**
 * The seed of a home that is now at `folder`. The application may have run there, or on a computer that the home was
 * copied from: each file of the home tells which, by the path that it spells.
 */
export function seedTreeFor(bundle: Seeded, home: FileTree, folder: string): FileTree {
  const [shipped, respelled] = [seedTree(bundle), seedTree(bundle, folder)];
  const encodings = new Map(bundle.plan.seed.files.map(({ path, home_encoding }) => [path, home_encoding]));
  encodings.set(DCONF_PATH, "utf-8");
  const spellsFolder = (path: string): boolean => {
    const encoding = encodings.get(path);
    return encoding !== undefined && spellsHome(home, path, folder, encoding);
  };
  return { list: shipped.list, read: (path) => (spellsFolder(path) ? respelled : shipped).read(path) };
}

const damagedSeed = ({ folder }: Seeded, cause: string) =>
  refusal("bundle_invalid", `The seed of ${folder} is damaged: ${cause}.`, "Export the capture again.");

/** Turns a home that holds the demonstration's seed into one that holds the variant's. */
export function layRenamedFiles(bundle: Seeded, home: string, homeSpelling: string): void {
  for (const file of bundle.plan.seed.files.filter(({ path }) => bundle.start?.files.includes(path))) {
    const reading = readSeedFile(bundle, file, homeSpelling);
    if (reading.state !== "file") throw damagedSeed(bundle, `${storedPath(bundle, file)} cannot be read`);
    // In place, since the file or its folder may be seeded as read-only.
    const path = systemPath(join(home, file.path));
    chmodSync(path, 0o600);
    writeFileSync(path, reading.bytes);
    chmodSync(path, file.mode);
  }
}

/** Fills the new or empty folder `home` with the seed. `homeSpelling` is the path by which the application knows it. */
export function laySeed(bundle: Seeded, home: string, homeSpelling = COMPUTER_HOME): void {
  const { seed } = bundle.plan;
  const inHome = (path: string) => systemPath(join(home, path));
  const damaged = (cause: string) => damagedSeed(bundle, cause);
  makePrivateFolder(home);
  for (const folder of seed.folders) mkdirSync(inHome(folder.path), { recursive: true });
  for (const file of seed.files) {
    const reading = readSeedFile(bundle, file, homeSpelling);
    const stored = systemPath(join(bundle.folder, storedPath(bundle, file)));
    if (reading.state === "file") createPrivateFile(join(home, file.path), reading.bytes);
    else if (reading.state === "unknown") throw damaged(reading.reason);
    else if (lstatSync(stored).size !== file.size) throw damaged(`${storedPath(bundle, file)} has another size`);
    else copyFileSync(stored, inHome(file.path), constants.COPYFILE_EXCL);
    chmodSync(inHome(file.path), file.mode);
  }
  if (seed.dconf.keyfile) createPrivateFile(join(home, DCONF_PATH), dconfDatabase(bundle, homeSpelling));
  // Links come after all files, and none lies below another, so that nothing is written through one.
  for (const link of seed.links) {
    const through = seed.links.some((other) => other !== link && isWithin(link.path, other.path));
    if (through) throw damaged(`the link ${link.path} lies below another link`);
    symlinkSync(systemPath(link.target), inHome(link.path));
  }
  for (const folder of seed.folders.toReversed()) chmodSync(inHome(folder.path), folder.mode);
}
