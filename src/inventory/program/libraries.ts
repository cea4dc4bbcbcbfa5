import { basename, dirname, isAbsolute, join, resolve } from "../../host/path";
import { bytesOf, namesIn, physicalPath } from "../files";
import { bareName, findOwners } from "../packages/dpkg";
import type { Tools } from "../tools";
import { type Elf, readElf } from "./elf";

export interface Libraries {
  /** One for a foreign architecture is `name:architecture`. */
  packages: string[];
  /** Needed libraries that were not found, or that are outside the application and in no package. */
  unpackaged: string[];
}

interface Loaded {
  path: string;
  elf: Elf;
  /** The RPATH of the files that led to it, which the loader also searches for it. */
  inherited: string[];
}

export function configuredFolders(file: string, depth = 0): string[] {
  const lines = (bytesOf(file)?.toString() ?? "").split("\n").map((line) => line.replace(/#.*/, "").trim());
  return lines.flatMap((line) => {
    const included = /^include\s+(.*)$/.exec(line)?.[1];
    if (included === undefined || depth > 4) return isAbsolute(line) ? [line] : [];
    const pattern = resolve(dirname(file), included);
    return namesIn(dirname(pattern))
      .filter((name) => new Bun.Glob(basename(pattern)).match(name))
      .flatMap((name) => configuredFolders(join(dirname(pattern), name), depth + 1));
  });
}

/** Each library that `file` needs, where the loader would find it. */
export function locateNeeded(file: Loaded, libraryPath: string[], fallbacks: string[]): [string, Loaded | undefined][] {
  const expand = (folders: string[]) =>
    folders.map((folder) => folder.replace(/\$ORIGIN|\$\{ORIGIN\}/g, () => dirname(physicalPath(file.path))));
  const inherited = [...expand(file.elf.rpath), ...file.inherited];
  const { runpath, needed, machine } = file.elf;
  const folders = [...(runpath.length > 0 ? [] : inherited), ...libraryPath, ...expand(runpath), ...fallbacks];
  return needed.map((name) => {
    for (const folder of folders.filter((candidate) => isAbsolute(candidate))) {
      const path = resolve(folder, name);
      const elf = readElf(path);
      if (elf?.machine === machine) return [name, { path, elf, inherited }];
    }
    return [name, undefined];
  });
}

/**
 * The packages of the libraries that `programs` load, directly or through the application's own libraries. The walk
 * stops at another package's library, whose declared dependencies bring the rest.
 */
export async function findLibraries(
  tools: Tools,
  programs: readonly string[],
  own: { packages: readonly string[]; files: readonly string[]; architecture: string },
  libraryPath: string | undefined,
): Promise<Libraries> {
  // A wrapper script usually adds the application's own library folders to the search.
  const ownFolders = new Set(own.files.filter((path) => /\.so(\.|$)/.test(path)).map((path) => dirname(path)));
  const fallbacks = [...configuredFolders("/etc/ld.so.conf"), "/lib", "/usr/lib", "/lib64", ...ownFolders];
  const packages = new Set<string>();
  const unpackaged = new Set<string>();
  const seen = new Set(programs);
  let level = programs.flatMap((path): Loaded[] => {
    const elf = readElf(path);
    return elf ? [{ path, elf, inherited: [] }] : [];
  });
  while (level.length > 0) {
    const found: Loaded[] = [];
    for (const [name, library] of level.flatMap((file) =>
      locateNeeded(file, libraryPath?.split(":") ?? [], fallbacks),
    )) {
      if (!library) unpackaged.add(name);
      else if (!seen.has(library.path)) {
        seen.add(library.path);
        found.push(library);
      }
    }
    const owners = await findOwners(
      tools,
      found.map(({ path }) => path),
    );
    level = [];
    for (const library of found) {
      const owner = owners.get(library.path);
      if (owner === undefined) unpackaged.add(library.path);
      if (owner === undefined || own.packages.includes(bareName(owner))) level.push(library);
      else packages.add(owner.replace(`:${own.architecture}`, ""));
    }
  }
  return { packages: [...packages].sort(), unpackaged: [...unpackaged].sort() };
}
