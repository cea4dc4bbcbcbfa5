import type { KeyFileView, Unviewed } from "../view";
import type { Source } from "./reader";
import { splitLines } from "./text";

const KEY_FILE_NAME = /(?:\.(?:ini|conf|cfg|desktop|directory|properties)|rc)$/i;
const DELETED_KEY = /.\[\$[a-z]*d[a-z]*\][ \t]*$/;
const HEADER = /^\[([^[].*?)\][ \t]*(?:[#;].*)?$/s;

export interface KeyFileReading {
  view: KeyFileView;
  /** Whether it has both a group header and a key, which little else than a key file has. */
  unmistakable: boolean;
  /** The values that a later line for the same key overrides, and that line's number. */
  overridden: { group: string; key: string; value: string; byLine: number }[];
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
  let group = "";
  let [hasHeader, hasKey] = [false, false];
  const overridden: KeyFileReading["overridden"] = [];
  for (const [index, written] of lines.entries()) {
    const line = trimStart(written);
    if (line === "" || isComment(line)) continue;
    const header = line[0] === "[" ? HEADER.exec(line)?.[1] : undefined;
    if (header !== undefined) {
      group = header;
      open(group);
      hasHeader = true;
      continue;
    }
    // KDE marks a key that was deleted, and whose system-wide value must not come back, as `key[$d]`.
    const equals = !line.includes("=") && DELETED_KEY.test(line) ? line.length : line.indexOf("=");
    if (equals < 1) return { strayAt: index + 1 };
    const key = trimEnd(line.slice(0, equals));
    const keys = open(group);
    if (equals === line.length) delete keys[key.slice(0, key.lastIndexOf("["))];
    const earlier = keys[key];
    if (earlier !== undefined) overridden.push({ group, key, value: earlier, byLine: index + 1 });
    keys[key] = trimStart(line.slice(equals + 1));
    hasKey = true;
  }
  return { view: { groups }, unmistakable: hasHeader && hasKey, overridden };
}

/** The name decides only where the content could as well be plain text. */
export function readIfKeyFile({ text, name, notes, doubts, unviewed }: Source): KeyFileView | undefined {
  const keys = readKeyFile(splitLines(text));
  if ("strayAt" in keys) {
    if (KEY_FILE_NAME.test(name))
      doubts.push(`Read as text: line ${keys.strayAt} is neither a [group], a key=value nor a comment.`);
    return undefined;
  }
  if (!keys.unmistakable && !KEY_FILE_NAME.test(name)) return undefined;
  const [repeat] = keys.overridden;
  if (repeat) notes.push(`Line ${repeat.byLine} repeats a key. The last value of a key counts.`);
  for (const each of repeatedKeys(keys)) unviewed.push(each);
  return keys.view;
}

/** What repeated keys hide from a key file's view. Some programs, such as systemd and git, use every value. */
export const repeatedKeys = ({ overridden }: KeyFileReading): Unviewed[] =>
  overridden.map(({ group, key, value }) => ({
    kind: "repeated key",
    path: ["groups", group, key],
    text: `[${group}] ${key}=${value}`,
  }));

/** A key file's comment lines, in order and without the blanks around them. */
export function commentLines(text: string): string[] {
  return splitLines(text).map(trimStart).filter(isComment).map(trimEnd);
}
