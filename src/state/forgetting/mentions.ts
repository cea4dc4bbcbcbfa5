import { isWithin } from "../../host/file-tree";
import { basename } from "../../host/path";

/**
 * Which spellings of a path are believed, from the fewest to the most. `home` is for program code, whose strings are
 * examples as often as not. `data` is for binary files, in which a short sign such as `~/` turns up by chance. `label` is
 * for a value whose key says that it is a file, so that any absolute path is one. `history` is for a list of the files
 * that were open, in which a relative path or a bare name is one too.
 */
export type Reach = "home" | "data" | "text" | "label" | "history";

export interface Surroundings {
  /** The absolute paths by which the application knew its home. */
  homes: readonly string[];
  /** Whether a path may be named. It is home-relative within the home, and absolute outside. */
  mayBeNamed(path: string): boolean;
  /** Whether a file of this name is one that may be named, in whatever folder. */
  isSharedName?(name: string): boolean;
  /** File names that betray a document even without their folder. */
  names?: Iterable<string>;
}

export interface Mentions {
  /** Paths as for `mayBeNamed`, or bare names. Where the text does not show a path's end, that is a guess. */
  in(text: string, reach: Reach): Generator<string>;
  any(text: string, reach: Reach): boolean;
}

const LONGEST_PATH = 1024;
const SYSTEM_FOLDER =
  /^\/(usr|etc|opt|s?bin|lib\w*|snap|app|nix|dev|proc|sys|var(?!\/(tmp|www|home|mail)\/)|run)(\/|$)/;
const USERS_FOLDER = /^\/(home|root|media|mnt|srv|net|nfs|data|tmp|var\/\w+|run\/(media|user\/\d+\/(gvfs|doc)))\/./;
/** People also keep their work in /opt, beside the programs that are installed there. */
const DOCUMENT_IN_OPT = /^\/opt\/.*\.(?:f?od[tspgb]|docx?|xlsx?|pptx?|pdf|rtf|[ct]sv|txt|md|epub|xcf|psd|kdbx)$/i;
const MOUNT_IN_RUN = /^\/run\/(media|user\/\d+\/(gvfs|doc))\/./;
const EXTENSION = /[^/]\.[A-Za-z]\w{0,8}$/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they end a path in binary data
const PAST_ANY_PATH = /[\x00-\x1f"<>\ufffd]|(?<=[;,|] ?)(?:\/|file:)|$/;
const MAY_END_PATH = /[';,|:\])}?#&=*`\\]|\.?(?: |$)/g;
const ANOTHER_NAME = /^ (?:[^/';,|:]*[^\s/';,|:.])\.[A-Za-z]\w{1,4}\s*(?:$|[';,|])/;
const HOME_VARIABLE = /(?:^|[^\w/])(?:~|\$HOME|\$[{(](?:home|work|userHome|user\.home)[})]|\$USER_HOME\$|%HOME%)$/i;
const REMOTE_SCHEME =
  /\b(?:smb|sftp|ftps?|davs?|nfs|afp|fish|mtp|google-drive|ssh|webdavs?|gphoto2|[\w-]*remote):\/$|\b(?:trash|recent|admin):\/\/$/;
/** The end of a file's name that is also the end of a value or of a list's item. */
const NAME_END = /(?<=[^\s/.])\.[a-z][a-z\d]{1,6}(?=\s*(?:$|["'<;,|\])]))/gim;
const NAME_START = /[/"'>=;,|[(\s]/g;
/** A host, a mail address, a media type or an application's id. */
const DOTTED_NON_FILE =
  /(?::\/\/|@|(?<![\w/])(?:application|text|image|audio|video)\/|(?<![\w/.-])(?:org|com|net|io)\.)[\w.+-]+$/;
/** The system's files, Qt's resources, and hidden files. */
const JUDGED_BY_FOLDER = /^\s*(?:(?:file:\/\/)?\/(?:usr|etc)|:)\/|\/\.\w/;
const LONGEST_NAME = 255;
const LONGEST_LEAD = 48;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

const character = (code: number): string => (code <= 0x10ffff ? String.fromCodePoint(code) : "");

/** Undoes the escapes of URLs, XML, JSON, C, shells and Qt, which applications also lay over one another. */
export function unescaped(text: string): string {
  let plain = text;
  for (let layer = 0; layer < 3 && /[%&\\]/.test(plain); layer++) {
    const before = plain;
    plain = plain
      .replace(/&(?:#x([\da-f]{1,6})|#(\d{1,7})|(amp|lt|gt|quot|apos));/gi, (whole, hex, decimal, name) =>
        name ? (ENTITIES[name] ?? whole) : character(hex ? Number.parseInt(hex, 16) : Number(decimal)),
      )
      .replace(/\\(?:u([\da-fA-F]{4})|x([\da-fA-F]{1,4})|([0nrt])|([/\\ '":=s]))/g, (_, unit, hex, control, same) => {
        if (control) return control === "0" ? "\0" : "\n";
        return same ? same.replace("s", " ") : character(Number.parseInt(unit ?? hex, 16));
      })
      .replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
    if (plain === before) break;
  }
  return plain;
}

/** What may hide a path: the text unescaped, its UTF-16 read as ASCII, and words that are base64 or hexadecimal. */
function* readingsOf(text: string, homes: readonly string[]): Generator<string> {
  const plain = unescaped(text);
  yield plain;
  // In a key, Qt drops the first slash and turns the others around.
  for (const home of text.includes("\\") ? homes : []) {
    const asKey = `${home.slice(1).replaceAll("/", "\\")}\\`;
    if (text.includes(asKey)) yield unescaped(text.replaceAll(asKey, ` ${home}/`).replaceAll("\\", "/"));
  }
  if (/\/\0[^\0]\0[^\0]\0/.test(plain)) yield plain.replace(/([^\0])\0/g, "$1");
  for (const [word] of plain.matchAll(/(?<![\w+/])(?:L[23]|ZmlsZT)[\w+/-]{12,1400}/g))
    yield Buffer.from(word, "base64").toString();
  for (const [word] of plain.matchAll(/\b(?:2f|66696c653a)(?:[2-9a-f][\da-f]){8,1024}\b/gi))
    yield Buffer.from(word, "hex").toString();
}

/** A name may hold spaces and commas, so a path has several possible ends. Shortest first. */
function possiblePaths(rest: string): string[] {
  const line = rest.slice(0, rest.search(PAST_ANY_PATH));
  const paths: string[] = [];
  for (const { 0: end, index } of line.matchAll(MAY_END_PATH)) {
    const path = line.slice(0, index);
    // `a.txt b.txt` does not name `a.txt` alone, nor `Documents old/a.txt` the folder `Documents`.
    if (end === " " && ANOTHER_NAME.test(line.slice(index))) continue;
    if (end !== " " || EXTENSION.test(path) || /^ ($|[\d/~'(-][^/]*$|[/~])/.test(line.slice(index))) paths.push(path);
  }
  return paths.map((path) => path.replace(/\/+$/, ""));
}

/** What makes the slash at `at` the start of a path, if anything does. */
function leadOf(text: string, at: number): "variable" | "remote" | "url" | "nothing" | undefined {
  const before = text.slice(Math.max(0, at - LONGEST_LEAD), at);
  const last = before.at(-1) ?? "";
  if (text[at + 1] === "/") return undefined;
  if ("~E})$%".includes(last) && HOME_VARIABLE.test(before)) return "variable";
  if (last === "/" && REMOTE_SCHEME.test(before)) return "remote";
  if (before.includes("file:") && /file:(?:\/\/[\w.-]*)?$/.test(before)) return "url";
  return /[\w/.~<)}$*\u0080-\ufffc-]/.test(last) ? undefined : "nothing";
}

function isDocumentOutside(paths: readonly string[], isUrl: boolean, reach: Reach): boolean {
  const [path = ""] = paths;
  const longest = paths.at(-1) ?? "";
  if (reach === "home") return false;
  if (reach !== "data" && paths.some((each) => DOCUMENT_IN_OPT.test(each))) return true;
  if (SYSTEM_FOLDER.test(path) && !MOUNT_IN_RUN.test(longest)) return false;
  if (USERS_FOLDER.test(longest)) return true;
  if (!/^\/[\p{L}\p{N}_ -]+\/./u.test(longest)) return false;
  return isUrl || ((reach === "label" || reach === "history") && paths.some((each) => EXTENSION.test(each)));
}

/** Finds where a text names a file or folder that must not be named. */
export function mentionsFor({ homes, mayBeNamed, isSharedName, names = [] }: Surroundings): Mentions {
  const roots = homes
    .map((home) => home.replace(/\/+$/, ""))
    .filter(Boolean)
    .sort((left, right) => right.length - left.length);
  const bareNames = new Set(names);
  const extensions = [...new Set([...bareNames].map((name) => name.slice(name.lastIndexOf("."))))];
  const nameEnd = new RegExp(`(?:${extensions.map(RegExp.escape).join("|")})(?![A-Za-z0-9])`, "g");
  const nameLengths = new Set([...bareNames].map((name) => name.length));

  function* inPlain(text: string, reach: Reach): Generator<string> {
    for (let from = text.indexOf("/"); from >= 0; from = text.indexOf("/", from + 1)) {
      const home = roots.find((root) => text.startsWith(`${root}/`, from));
      const lead = leadOf(text, from);
      if (!lead && !home) continue;
      let paths = possiblePaths(text.slice(from, from + LONGEST_PATH));
      if (lead === "remote" || lead === "variable") {
        const isSure = /^[\w /.-]{8,}\.\w{2,5}$/.test(paths[0] ?? "");
        if (reach === "home" || (reach === "data" && lead === "variable" && !isSure)) continue;
        if (lead === "variable") paths = paths.map((path) => path.slice(1));
      } else if (home) paths = paths.flatMap((path) => (isWithin(path, home) ? path.slice(home.length + 1) : []));
      else if (roots.includes(paths[0] ?? "") || !isDocumentOutside(paths, lead === "url", reach)) continue;
      if (paths.length > 0 && !paths.some((path) => !path.includes("/../") && mayBeNamed(path)))
        yield paths.find((path) => EXTENSION.test(path)) ?? paths[0] ?? "";
    }
    for (const { 0: extension, index } of reach === "home" || bareNames.size === 0 ? [] : text.matchAll(nameEnd)) {
      const end = index + extension.length;
      for (const length of nameLengths) {
        const name = text.slice(Math.max(0, end - length), end);
        if (bareNames.has(name) && !/[\p{L}\p{N}]/u.test(text.charAt(end - length - 1))) yield name;
      }
    }
  }
  function* withoutFolder(text: string): Generator<string> {
    for (const { 0: extension, index } of isSharedName ? text.matchAll(NAME_END) : []) {
      const tail = text.slice(Math.max(0, index - LONGEST_NAME), index + extension.length);
      const item = tail.split(/["'=>;,|]/).at(-1) ?? "";
      if (JUDGED_BY_FOLDER.test(item) || DOTTED_NON_FILE.test(item)) continue;
      const names = [tail, ...tail.matchAll(NAME_START).map((start) => tail.slice(start.index + 1))];
      if (!names.some((name) => isSharedName?.(name))) yield names.at(-1) ?? tail;
    }
  }
  function* inText(text: string, reach: Reach): Generator<string> {
    if (reach === "history") yield* withoutFolder(unescaped(text));
    for (const reading of readingsOf(text, roots)) yield* inPlain(reading, reach);
  }
  return { in: inText, any: (text, reach) => !inText(text, reach).next().done };
}

/** The name by which a mentioned document would be known without its folder, if that is telling enough. */
export function tellingName(path: string): string | undefined {
  const name = basename(path);
  return EXTENSION.test(name) && name.length >= 6 && !/(^|\/)\./.test(path) ? name : undefined;
}
