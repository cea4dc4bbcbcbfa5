import { decodeUrlPath, encodeUrlPath } from "../../bundle/launch-command";
import type { LaunchWord, WordPiece } from "../../bundle/launch-schema";
import { isAbsolute, join, relative, resolve } from "../../host/path";

export interface PathMapping {
  /** Each spelling of the captured home. */
  homes: readonly string[];
  /** Where a captured path is in the new home, relative to it. Undefined leaves the path to `homes`. */
  homePathOf(absolutePath: string): string | undefined;
}

const LOCAL_FILE_URL = /^(file:(?:\/\/(?:localhost)?|(?!\/\/)))(\/[^?#]*)(.*)$/is;
const ANY_URL = /^[a-z][a-z0-9+.-]*:\/\//i;
/** What the computer's own packages may be expected to provide. */
const SYSTEM_PATH = /^\/($|(usr|opt|etc|bin|sbin|lib\w*|dev|proc|sys|var\/lib)(\/|$)|tmp\/?$)/;

export function wordOf(pieces: readonly WordPiece[]): LaunchWord {
  const joined: WordPiece[] = [];
  for (const piece of pieces.filter((candidate) => candidate !== "")) {
    const last = joined.at(-1);
    if (typeof piece === "string" && typeof last === "string") joined[joined.length - 1] = last + piece;
    else joined.push(piece);
  }
  return joined.every((piece) => typeof piece === "string") ? joined.join("") : joined;
}

/** Respells the words of one command for a new home. Each path is mapped once, from its captured spelling. */
export class Respelling {
  /** Whether some word is left that may be a path relative to the working directory. */
  needsWorkingDirectory = false;
  /** Absolute paths that were left as written, and that nothing puts on the computer. */
  readonly strays = new Set<string>();

  constructor(
    private readonly mapping: PathMapping,
    private readonly workingDirectory: string,
  ) {}

  /** A bare name is looked up on PATH, whatever files of that name there are. */
  program(word: string): WordPiece[] {
    return word.includes("/") ? this.path(word) : [word];
  }

  argument(word: string): WordPiece[] {
    const [, option, value] = /^(-[^=]*=|[\w.-]+=(?=\/|file:))(.*)$/s.exec(word) ?? [];
    if (option !== undefined && value !== undefined) return [option, ...this.value(value)];
    return word.startsWith("-") ? [word] : this.value(word);
  }

  /** A word of an `env` prefix. The value of an assignment may be a list, as PATH is. */
  setting(word: string): WordPiece[] {
    const [, name, value] = /^([^-][^=]*=)(.*)$/s.exec(word) ?? [];
    if (name === undefined || value === undefined) return [word];
    const isList = name.endsWith("PATH=") || name.endsWith("DIRS=") || /^\/.*:\//s.test(value);
    const items = isList ? value.split(":") : [value];
    if (isList && items.includes("") && name === "PATH=") this.needsWorkingDirectory = true;
    return [name, ...items.flatMap((item, index) => [index > 0 ? ":" : "", ...this.value(item)])];
  }

  folder(): WordPiece[] {
    const homePath = this.homePathOf(this.workingDirectory);
    return homePath === undefined ? [this.workingDirectory] : [{ home: "path" }, homePath && `/${homePath}`];
  }

  private value(text: string): WordPiece[] {
    const [, prefix, encoded, suffix = ""] = LOCAL_FILE_URL.exec(text) ?? [];
    if (prefix === undefined || encoded === undefined)
      return text === "" || ANY_URL.test(text) ? [text] : this.path(text);
    const tail = this.tailInHome(decodeUrlPath(encoded));
    return tail === undefined ? [text] : [prefix, { home: "url" }, encodeUrlPath(tail), suffix];
  }

  private path(text: string): WordPiece[] {
    if (!isAbsolute(text) && !this.movesApartFromFolder(text)) {
      this.needsWorkingDirectory = true;
      return [text];
    }
    const tail = this.tailInHome(text);
    return tail === undefined ? [text] : [{ home: "path" }, tail];
  }

  /** Whether a relative path would miss its file when followed from the new working directory. */
  private movesApartFromFolder(text: string): boolean {
    const target = this.homePathOf(resolve(this.workingDirectory, text));
    const folder = this.homePathOf(this.workingDirectory);
    return target !== undefined && (folder === undefined || (join(folder, text, ".") || ".") !== (target || "."));
  }

  /** What follows the home in the path's new spelling. */
  private tailInHome(text: string): string | undefined {
    const path = resolve(this.workingDirectory, text);
    const homePath = this.homePathOf(path);
    if (homePath !== undefined) return `${homePath && `/${homePath}`}${text.endsWith("/") ? "/" : ""}`;
    if (!SYSTEM_PATH.test(path)) this.strays.add(path);
    return undefined;
  }

  private homePathOf(path: string): string | undefined {
    const home = this.mapping.homes.find(
      (candidate) => candidate !== "/" && `${path}/`.startsWith(`${resolve(candidate)}/`),
    );
    return this.mapping.homePathOf(path) ?? (home === undefined ? undefined : relative(home, path));
  }
}
