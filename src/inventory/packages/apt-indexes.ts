import { withoutCredentials } from "../../capture-format/archives";
import { bytesOf, isFile } from "../files";
import { ask, type Tools } from "../tools";
import { parseStanzas, type Stanza } from "./control-file";

/** One Packages file that apt has fetched. */
export interface AptIndex {
  uri: string;
  hadCredentials: boolean;
  suite: string;
  component: string | null;
  origin: string | null;
  release: string | null;
  codename: string | null;
  /** The file and the line or stanza that declares it, as `path:number`. */
  declaredAt: string;
  /** gpgv's operands: InRelease, or Release.gpg and Release. Empty when the repository is not signed. */
  signedFiles: string[];
}

/** Where each version of a package is listed. */
export type Listings = ReadonlyMap<string, { version: string; index: AptIndex }[]>;

const COMPRESSIONS = [".lz4", ".gz", ".xz", ".zst", ".bz2", ".lzma"];

function withoutCompression(path: string): string {
  return COMPRESSIONS.some((suffix) => path.endsWith(suffix)) ? path.slice(0, path.lastIndexOf(".")) : path;
}

function readRelease(path: string): Stanza | undefined {
  const text = bytesOf(path)?.toString() ?? "";
  return parseStanzas(text.replace(/^-----BEGIN PGP SIGNED MESSAGE-----.*?\r?\n\r?\n/s, ""))[0];
}

function describeIndex(target: Stanza, listFile: string): AptIndex {
  // apt names a list after its URI, with "_" for "/". The Release file's name differs in the steps of the meta key.
  const steps = (target.get("metakey") ?? "").split("/").length;
  const stem = `${listFile.split("_").slice(0, -steps).join("_")}_`;
  const release = readRelease(`${stem}InRelease`) ?? readRelease(`${stem}Release`);
  const written = target.get("repo-uri") ?? "";
  const uri = withoutCredentials(written);
  return {
    uri: uri.replace(/(?<=[^/:])\/+$/, ""),
    hadCredentials: uri !== written,
    suite: target.get("release") || "/",
    component: target.get("component") || null,
    origin: release?.get("origin") || null,
    release: release?.get("suite") || release?.get("archive") || release?.get("codename") || null,
    codename: release?.get("codename") || null,
    declaredAt: target.get("sourcesentry") ?? "",
    signedFiles:
      [[`${stem}InRelease`], [`${stem}Release.gpg`, `${stem}Release`]].find((set) => set.every(isFile)) ?? [],
  };
}

/** The fetched indexes by their file. */
export async function listIndexes(tools: Tools): Promise<Map<string, AptIndex>> {
  const output = await ask(tools, ["apt-get", "indextargets", "--no-release-info", "Created-By: Packages"]);
  const indexes = new Map<string, AptIndex>();
  for (const target of parseStanzas(output)) {
    const file = target.get("filename") ?? "";
    const isFetched = isFile(file) || COMPRESSIONS.some((suffix) => isFile(file + suffix));
    if (isFetched) indexes.set(withoutCompression(file), describeIndex(target, withoutCompression(file)));
  }
  return indexes;
}

/**
 * Asks apt-cache, which takes most of a second, about all of `names` at once. Unlike "policy", "showpkg" names each
 * list by its file, which is exact where two repositories print alike.
 */
export async function showPackages(tools: Tools, names: readonly string[]): Promise<string> {
  return names.length === 0 ? "" : ask(tools, ["apt-cache", "showpkg", ...names]);
}

/** `output` is that of `showPackages`. */
export function listingsIn(output: string, indexes: ReadonlyMap<string, AptIndex>): Listings {
  const listings = new Map<string, { version: string; index: AptIndex }[]>();
  for (const [, name = "", versions = ""] of output.matchAll(
    /^Package: ([^:\s]+).*\nVersions: ([\s\S]*?)^Reverse Dep/gm,
  )) {
    const found = listings.get(name) ?? [];
    for (const [, version = "", files = ""] of versions.matchAll(/^(\S+) \((.*)\)$/gm)) {
      for (const file of files.split(") (")) {
        const index = indexes.get(withoutCompression(file));
        if (index) found.push({ version, index });
      }
    }
    listings.set(name, found);
  }
  return listings;
}
