import { HISTORY, type Judge, LOCATOR } from "./labels";

// Key files, dconf's dump, YAML and plain text.

const GROUP = /^\ufeff?\s*\[(.*)\]\s*$/;
const ASSIGNMENT = /^([^=#\n]*)(=[ \t]*)(.*?)(\r?\n?)$/s;
const NUMBERED = /^(\D*)(\d{1,4})(\D*)$/;
const STARTS_AS_PATH = /^\s*["']?(?:[/~$]|%2f|[a-z]+:\/)/i;
const QUOTED = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/g;
/** A separator that is escaped or quoted is part of an item. */
const ITEM_BY_SEPARATOR = [";", ",", "|", ":"].map(
  (separator) => [separator, new RegExp(String.raw`(?:"[^"]*"|\\.|[^${separator}])+`, "g")] as const,
);

const LONGEST_LABEL = 64;

const keyOf = (line: string): string => ASSIGNMENT.exec(line)?.[1]?.trim() ?? "";
const indentOf = (line: string): number => line.search(/[^ \t]|$/);

/** A list of files in one value, without those that must go. Undefined when nothing is left, or it is no such list. */
function shortened(value: string, names: (item: string) => boolean): string | undefined {
  if (/^\[[\s,]*\]$/.test(value.replace(QUOTED, ""))) {
    const kept = (value.match(QUOTED) ?? []).filter((item) => !names(item));
    return kept.length > 0 ? `[${kept.join(", ")}]` : undefined;
  }
  for (const [separator, pattern] of ITEM_BY_SEPARATOR) {
    const items = value.match(pattern) ?? [];
    const isList = items.length > 1 && items.every((item) => STARTS_AS_PATH.test(item));
    const kept = isList ? items.filter((item) => !names(item)) : [];
    if (kept.length > 0) return kept.join(separator).trimStart() + (value.endsWith(separator) ? separator : "");
  }
  return undefined;
}

/** The lines of the record at `index`: those indented below it, and in YAML the rest of its list item. */
function extentOf(
  lines: readonly string[],
  index: number,
  parent: number,
  isPlaylist: boolean,
): [first: number, past: number] {
  const line = lines[index] ?? "";
  let first = /^\s+[\w-]+:/.test(line) && /^\s*- /.test(lines[parent] ?? "") ? parent : index;
  let past = first + 1;
  // A playlist describes a track in the lines before or after its path.
  while (first > 0 && /^#EXT(?!M3U)/.test(lines[first - 1] ?? "")) first--;
  while (isPlaylist && keyOf(line) === "uri" && past < lines.length && keyOf(lines[past] ?? "") !== "uri") past++;
  while (past < lines.length && indentOf(lines[past] ?? "") > indentOf(lines[first] ?? "")) past++;
  return [first, past];
}

/** For each line, the nearest line above it that is indented less, or -1. */
function parentsOf(lines: readonly string[]): number[] {
  const open: number[] = [];
  return lines.map((line, index) => {
    while (open.length > 0 && indentOf(lines[open.at(-1) ?? 0] ?? "") >= indentOf(line)) open.pop();
    return open[open.push(index) - 2] ?? -1;
  });
}

function isBalanced(text: string): boolean {
  const bare = text.replace(QUOTED, "");
  return bare.replace(/[^([{]/g, "").length === bare.replace(/[^)\]}]/g, "").length;
}

/**
 * Numbered keys are a list, which an application reads up to the first gap. `File2` takes `Name2` with it, the keys
 * after it move up, and Qt's `size` shrinks.
 */
function closeGaps(lines: (string | undefined)[], droppedKeys: readonly string[], group: string): void {
  const parts = (key: string) => {
    const [, before = "", number, after = ""] = NUMBERED.exec(key) ?? [];
    const isShared = after.startsWith("\\") || HISTORY.test(group) || group === "playlist";
    const list = isShared ? (after.startsWith("\\") ? `${before}\\` : "") : `${before}#${after}`;
    return number === undefined ? undefined : { list, before, number, after };
  };
  const gaps = new Map<string, Set<number>>();
  for (const key of droppedKeys.flatMap((each) => parts(each) ?? []))
    gaps.getOrInsertComputed(key.list, () => new Set()).add(Number(key.number));
  const gapsBelow = new Map(
    [...gaps].map(([list, gone]) => {
      const counts = [0];
      for (let number = 0, last = Math.max(...gone); number <= last; number++)
        counts.push((counts[number] ?? 0) + Number(gone.has(number)));
      return [list, counts];
    }),
  );
  for (const [index, line = ""] of gaps.size > 0 ? lines.entries() : []) {
    const name = keyOf(line);
    const sized = name.endsWith("size") && gaps.get(`${name.slice(0, -4)}\\`);
    if (sized) lines[index] = line.replace(/\d+(?=\s*$)/, (size) => String(Math.max(0, Number(size) - sized.size)));
    const key = parts(name);
    const gone = key && gaps.get(key.list);
    if (!gone) continue;
    const moved = Number(key.number) - (gapsBelow.get(key.list)?.[Number(key.number)] ?? gone.size);
    const digits = String(moved).padStart(key.number.startsWith("0") ? key.number.length : 0, "0");
    lines[index] = gone.has(Number(key.number)) ? undefined : line.replace(key.number, digits);
  }
}

function groupWithout(lines: readonly string[], fileName: string, judge: Judge): string | null {
  const group = GROUP.exec(lines[0] ?? "")?.[1];
  const kept: (string | undefined)[] = [...lines];
  const droppedKeys: string[] = [];
  const parents = parentsOf(lines);
  const isPlaylist =
    group === undefined && (/pl$/.test(fileName) || lines.filter((line) => keyOf(line) === "uri").length > 1);
  for (const [index, line] of lines.entries()) {
    const [, key = "", equals, value = "", ending] = ASSIGNMENT.exec(line) ?? [];
    const parent = parents[index] ?? -1;
    const label = `${fileName} ${group ?? ""} ${lines[parent]?.slice(0, LONGEST_LABEL) ?? ""} ${key}`;
    const names = (text: string): boolean => judge.betrays(text, label);
    const isHeading = group !== undefined && index === 0;
    const bare = isHeading ? "" : equals ? value : line.replace(/^\s*[\w-]+:(?=\s|$)/, "");
    if (kept[index] === undefined || !(judge.names(line, isHeading ? "file" : "") || names(bare))) continue;
    const isAboutIt = isHeading || (LOCATOR.test(key.trim()) && /\d|[/\\ []./.test(group ?? ""));
    if (group !== undefined && isAboutIt) {
      judge.dropped.push(lines.join(""));
      return "";
    }
    const rest = equals && !judge.names(key, "file") ? shortened(value, names) : undefined;
    if (rest !== undefined) {
      kept[index] = key + equals + rest + ending;
      continue;
    }
    const [first, past] = extentOf(lines, index, parent, isPlaylist);
    const record = lines.slice(first, past).join("");
    // Half of an expression would leave a file that its application cannot read.
    if (group === undefined && !equals && /[([{]/.test(lines[0] ?? "") && !isBalanced(record)) return null;
    kept.fill(undefined, first, past);
    judge.dropped.push(record);
    droppedKeys.push(key.trim());
  }
  closeGaps(kept, droppedKeys, group ?? "");
  return kept.join("");
}

/** The text without the records that name a document. Null when they cannot be taken out. */
export function withoutLineRecords(text: string, fileName: string, judge: Judge): string | null {
  const groups: string[][] = [[]];
  for (const line of text.split(/(?<=\n)/)) {
    if (GROUP.test(line)) groups.push([]);
    groups.at(-1)?.push(line);
  }
  const kept = groups.map((lines) => groupWithout(lines, fileName, judge));
  return kept.includes(null) ? null : kept.join("");
}
