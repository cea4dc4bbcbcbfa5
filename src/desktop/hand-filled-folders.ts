import { lstatSync, readFileSync } from "node:fs";
import { attempt } from "../host/attempt";
import { listNames, systemPath } from "../host/path-bytes";

const PACKAGE_LISTS = "/var/lib/dpkg/info";
const PARENTS = ["/usr", "/usr/share", "/usr/lib"];
/** An entry of one of the parents. Older packages list /usr/lib as /lib. */
const LISTED_ENTRY = /^(?:\/usr|\/usr\/share|(?:\/usr)?\/lib)\/[^/\n]+$/gm;

const entriesOf = (folder: string): string[] =>
  (attempt(() => listNames(folder)) ?? []).map((name) => `${folder}/${name}`);

function find(): string[] {
  const installed = new Set(
    entriesOf(PACKAGE_LISTS)
      .filter((path) => path.endsWith(".list"))
      .flatMap((list) => attempt(() => readFileSync(list, "latin1"))?.match(LISTED_ENTRY) ?? [])
      .map((path) => path.replace(/^\/lib/, "/usr/lib")),
  );
  const isFolder = (path: string) => attempt(() => lstatSync(systemPath(path)).isDirectory());
  const others = PARENTS.flatMap(entriesOf).filter((path) => !installed.has(path) && isFolder(path));
  return [...new Set(["/opt", "/usr/local", ...others])];
}

let found: string[] | undefined;

/**
 * The folders among the installed software in which people keep their own files: /opt, /usr/local, and each that no package
 * has put into /usr, /usr/share or /usr/lib. A search of all of /usr would take longer than half a desktop's start.
 */
export function handFilledFolders(): string[] {
  found ??= find();
  return found;
}
