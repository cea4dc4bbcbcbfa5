import { enclosing } from "../../capture-format/history";
import { type FileTree, isWithin } from "../../host/file-tree";
import { basename, dirname, join } from "../../host/path";
import type { ApplicationState } from "../application-state";
import { relativeTo } from "../home-paths";
import { isHidden } from "../transient";
import { databaseOf, documentsNamedIn } from "./forgetful-home";
import { type Mentions, mentionsFor, unescaped } from "./mentions";
import { bareNames, isPlaceOfCopies, namingRule, sharedNameRule } from "./private-names";
import { forgetIn } from "./settings-file";

/** What a seed loses so that it tells nothing of the documents that it does not hold. */
export interface Forgetting {
  /** The new content of the files that lost records. */
  rewritten: Map<string, Uint8Array>;
  /** The logs that are now part of their database. */
  merged: Set<string>;
  /** Copies of other documents, and files that name one and cannot be rewritten. */
  withheld: Set<string>;
  /** What must not be named once the environment has these paths too, and its task says `stated`. */
  mentions(added?: Iterable<string>, stated?: string): Mentions;
}

const ID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{16,}/gi;
const PICTURE_IN_TEXT = /\/[^/\n]{1,250}?\.(?:png|jpe?g|webp|gif|bmp)/gi;

/** The part of a path that the application chose, or undefined for a document: what the caller selected is theirs. */
export function settingsPathOf(state: ApplicationState, path: string): string | undefined {
  const physical = state.homePaths.physicalOf(databaseOf(path));
  const { role, reasons } = state.classifyPhysical(physical);
  if (reasons[0]?.code === "state_directory") return `/${path}`;
  if (!isHidden(path) || (role === "document" && reasons.some(({ code }) => code === "window_title"))) return undefined;
  const selected = state.capture.result.state.selected_paths;
  const root = enclosing(physical, new Set(selected.map((each) => each.path)));
  if (root === undefined) return `/${path}`;
  const below = relativeTo(physical, root) ?? "";
  const isOpened = selected.some((each) => each.path === root && each.origin === "argument");
  return isOpened && !isHidden(below) ? undefined : `/${below}`;
}

/** Thumbnails and per-document state are often named after a digest of the document's path or URL. */
function digestsOf(documents: Iterable<string>, home: string): Set<string> {
  const paths = [...documents].map((path) => (path.startsWith("/") ? path : join(home, path)).toWellFormed());
  const spellings = paths.flatMap((path) => [path, `file://${path}`, `file://${encodeURI(path)}`]);
  const algorithms = ["md5", "sha1", "sha256"] as const;
  return new Set(spellings.flatMap((text) => algorithms.map((each) => Bun.CryptoHasher.hash(each, text, "hex"))));
}

/** A home that somebody has used. Paths are relative to it. */
export interface UsedHome {
  tree: Pick<FileTree, "read">;
  /** The absolute paths by which the application knew the home, the usual one first. */
  spellings: readonly [string, ...string[]];
  /** As `settingsPathOf`. */
  settingsPathOf(path: string): string | undefined;
  /** The application's own hidden folders. */
  ownFolders: readonly string[];
  /** What the user chose to share, whether or not it exists yet. */
  selected: readonly string[];
  /** The place in the home that a named path stands for, where a link makes that another. */
  placeOf?(path: string): string | undefined;
}

export function capturedHome(state: ApplicationState, checkpoint: number): UsedHome {
  const { host, state: captured } = state.capture.result;
  const { homePaths } = state;
  const inHome = ({ path }: { path: string }) => homePaths.homePathOf(path) ?? [];
  return {
    tree: state.homeAt(checkpoint),
    spellings: [host.home, host.physical_home],
    settingsPathOf: (path) => settingsPathOf(state, path),
    ownFolders: [...captured.state_directories.flatMap(inHome), ...state.ownedPaths.filter(isHidden)],
    selected: captured.selected_paths.flatMap(inHome),
    placeOf(path) {
      // A state directory may be a link, and the application may name what it leads to.
      const place = homePaths.homePathOf(path.startsWith("/") ? path : join(host.physical_home, path));
      return homePaths.broughtIn.some(({ homePath }) => isWithin(place ?? "", homePath)) ? undefined : place;
    },
  };
}

/** `files` and `others` (folders and links) are the seed so far, and `keyfile` is its dconf keys. */
export function forgetDocuments(
  used: UsedHome,
  seed: { files: readonly string[]; others: readonly string[]; keyfile: string },
): Forgetting {
  const { tree: home, ownFolders } = used;
  const files = new Set(seed.files);
  const own = seed.files.filter((path) => used.settingsPathOf(path) !== undefined);
  const withheld = new Set(own.filter((path) => isPlaceOfCopies(path, files, used.settingsPathOf(path))));
  const shared = () => new Set([...files.difference(withheld), ...seed.others, ...used.selected]);
  const mentionsWith = (names: Iterable<string>, added: Iterable<string> = [], stated = ""): Mentions => {
    const paths = new Set([...shared(), ...added]);
    const rule = namingRule({ paths, ownFolders, stated });
    const mayBeNamed = (path: string): boolean => {
      const place = used.placeOf?.(path);
      return !withheld.has(path) && (rule(path) || (place !== undefined && rule(place)));
    };
    return mentionsFor({
      homes: used.spellings,
      mayBeNamed,
      isSharedName: sharedNameRule(paths, stated),
      names: bareNames(names, paths)
        .values()
        .filter((name) => !rule(name)),
    });
  };

  const byPath = mentionsWith([]);
  const documents = new Set(byPath.in(seed.keyfile, "text"));
  for (const path of own) {
    const reading = home.read(path);
    if (reading.state === "file")
      for (const named of documentsNamedIn(reading.bytes, path, byPath)) documents.add(named);
  }

  const forgetting: Forgetting = {
    rewritten: new Map(),
    merged: new Set(),
    withheld,
    mentions: (added, stated) => mentionsWith(documents, added, stated),
  };
  const mentions = forgetting.mentions();
  const dropped: string[] = [];
  for (const path of own.filter((each) => !withheld.has(each))) {
    // An editor's backup may spell the document's whole path in its name, with `%` or `!` for each slash.
    const names = [path, basename(path).replace(/[!%#+]/g, "/")];
    if (names.some((name) => mentions.any(name, "text"))) withheld.add(path);
  }
  const databases = new Set<string>();
  for (const path of own.filter((each) => !withheld.has(each))) {
    if (databases.has(databaseOf(path))) continue;
    const forgotten = forgetIn(home, path, mentions);
    if (forgotten.isDatabase) databases.add(path);
    dropped.push(forgotten.dropped.join("\n"));
    if (forgotten.bytes) forgetting.rewritten.set(path, forgotten.bytes);
    else if (forgotten.bytes === null) withheld.add(path);
  }

  const droppedText = unescaped(dropped.join("\n"));
  const ids = digestsOf(documents, used.spellings[0]).union(new Set(droppedText.match(ID)));
  const pictures = new Set(droppedText.match(PICTURE_IN_TEXT));
  // LevelDB's files make sense only together.
  const brokenStores = new Set([...withheld].map(dirname).filter((folder) => files.has(`${folder}/CURRENT`)));
  for (const path of own) {
    const isOfDropped =
      basename(path)
        .match(ID)
        ?.some((id) => ids.has(id)) || pictures.has(`/${basename(path)}`);
    if (isOfDropped || brokenStores.has(dirname(path)) || withheld.has(databaseOf(path))) withheld.add(path);
    else if (databaseOf(path) !== path && databases.has(databaseOf(path)) && forgetting.rewritten.has(databaseOf(path)))
      forgetting.merged.add(path);
  }
  for (const path of withheld) forgetting.rewritten.delete(path);
  return forgetting;
}
