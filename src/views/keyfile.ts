import { splitLines } from "./text";
import type { KeyFileView } from "./view";

const HEADER = /^\[([^[].*?)\][ \t]*(?:[#;].*)?$/s;

export interface KeyFileReading {
  view: KeyFileView;
  /** Whether it has both a group header and a key, which little else than a key file has. */
  unmistakable: boolean;
  /** The first line that sets a key of its group again. */
  repeatedAt?: number;
}

const isBlank = (text: string, at: number): boolean => text[at] === " " || text[at] === "\t";

function trimStart(text: string): string {
  let start = 0;
  while (isBlank(text, start)) start++;
  return text.slice(start);
}

function trimEnd(text: string): string {
  let end = text.length;
  while (isBlank(text, end - 1)) end--;
  return text.slice(0, end);
}

const isComment = (line: string): boolean => line[0] === "#" || line[0] === ";";

/** Reads GLib, KDE and Qt key files verbatim, or gives the first line that none of them would have. */
export function readKeyFile(lines: readonly string[]): KeyFileReading | { strayAt: number } {
  const groups: KeyFileView["groups"] = Object.create(null);
  const open = (name: string): Record<string, string> => {
    groups[name] ??= Object.create(null) as Record<string, string>;
    return groups[name];
  };
  let group: Record<string, string> | undefined;
  let [hasHeader, hasKey] = [false, false];
  let repeatedAt: number | undefined;
  for (const [index, written] of lines.entries()) {
    const line = trimStart(written);
    if (line === "" || isComment(line)) continue;
    const header = line[0] === "[" ? HEADER.exec(line)?.[1] : undefined;
    if (header !== undefined) {
      group = open(header);
      hasHeader = true;
      continue;
    }
    const equals = line.indexOf("=");
    if (equals < 1) return { strayAt: index + 1 };
    const key = trimEnd(line.slice(0, equals));
    group ??= open("");
    if (key in group) repeatedAt ??= index + 1;
    group[key] = trimStart(line.slice(equals + 1));
    hasKey = true;
  }
  return { view: { groups }, unmistakable: hasHeader && hasKey, repeatedAt };
}

/** A key file's comment lines, in order and without the blanks around them. */
export function commentLines(text: string): string[] {
  return splitLines(text).map(trimStart).filter(isComment).map(trimEnd);
}
