import { isWithin } from "../../host/file-tree";
import { basename } from "../../host/path";
import { tellingName } from "./mentions";

/** Every home has these, so their names tell nothing. */
const COMMON_FOLDER =
  /^(|Desktop|Documents|Downloads|Music|Pictures|Public|Templates|Videos|\.config|\.cache|\.local(\/(share|state|bin))?|\.(local\/share\/)?(fonts|icons|themes))$/;

/** Where applications keep copies, pictures and lists of the documents that they had open. */
const FOLDER_OF_COPIES =
  /\/([^/]*[ _.-])?(backups?|drafts|auto-?saves?|unsaved|stash|sessions?|sessionstore|swap|undo|history|docdata|previews|thumbs|te?mp)\//i;
const COPY = /(~|\.(bak|backup|old|orig)\d*|\.\d{8}[\d_T-]*)$/i;

/** Whether a path among an application's own files is where it would keep a copy of some document, by the part that it chose. */
export function isPlaceOfCopies(path: string, files: ReadonlySet<string>, chosenPart = path): boolean {
  // A backup beside its original is one of the application's own settings.
  return FOLDER_OF_COPIES.test(chosenPart) || (COPY.test(chosenPart) && !files.has(path.replace(COPY, "")));
}

/** Whether a text, such as a prompt, holds a name as a word of its own. */
export function statesName(text: string, name: string): boolean {
  if (name === "" || !text.toLowerCase().includes(name.toLowerCase())) return false;
  return new RegExp(`(?<![\\p{L}\\p{N}_-])${RegExp.escape(name)}(?![\\p{L}\\p{N}_-]|\\.\\w)`, "iu").test(text);
}

export interface Shared {
  /** The home-relative files and folders that the environment has. */
  paths: ReadonlySet<string>;
  /** The application's own hidden folders, in which it may name what it likes. */
  ownFolders: readonly string[];
  /** What the task says. It gives away the names in it itself. */
  stated?: string;
}

/** The rule for which paths a bundle may name. */
export function namingRule({ paths, ownFolders, stated = "" }: Shared): (path: string) => boolean {
  const names = new Set(paths.values().map((path) => basename(path)));
  return (path) =>
    paths.has(path) ||
    COMMON_FOLDER.test(path) ||
    (ownFolders.some((folder) => isWithin(path, folder)) && !isPlaceOfCopies(path, paths)) ||
    (!names.has(basename(path)) && statesName(stated, basename(path)));
}

/** The rule for which file names, without a folder, a bundle may hold. */
export function sharedNameRule(paths: Iterable<string>, stated = ""): (name: string) => boolean {
  const names = new Set([...paths].map((path) => basename(path)));
  return (name) => names.has(name) || statesName(stated, name);
}

/** The bare names of these documents, apart from those that a file of the environment has too. */
export function bareNames(documents: Iterable<string>, paths: ReadonlySet<string>): Set<string> {
  const shared = new Set(paths.values().map((path) => basename(path)));
  return new Set([...documents].flatMap((path) => tellingName(path) ?? [])).difference(shared);
}
