import { readFileSync } from "node:fs";

/** The characters of JSON that one answer may spend on its main list or value: about 3,000 tokens. */
const ANSWER_CHARACTERS = 12_000;

const sizeOf = (value: unknown): number => JSON.stringify(value)?.length ?? 0;

interface Limits {
  characters: number;
  members: number;
  levels: number;
}

const EVER_TIGHTER: readonly Limits[] = [
  { characters: 2000, members: 200, levels: 24 },
  { characters: 400, members: 50, levels: 12 },
  { characters: 200, members: 20, levels: 8 },
  { characters: 120, members: 10, levels: 6 },
  { characters: 120, members: 10, levels: 3 },
  { characters: 80, members: 6, levels: 2 },
  { characters: 80, members: 6, levels: 1 },
];

function cutText(text: string, characters: number): string {
  if (text.length <= characters) return text;
  return `${text.slice(0, characters).toWellFormed()}… (${text.length - characters} more characters)`;
}

function cut(value: unknown, limits: Limits, level: number): unknown {
  if (typeof value === "string") return cutText(value, limits.characters);
  if (typeof value !== "object" || value === null) return value;
  const members = Object.entries(value);
  const kept = members
    .slice(0, level < limits.levels ? limits.members : 0)
    .map(([key, member]) => [cutText(key, limits.characters), cut(member, limits, level + 1)] as const);
  const rest = members.length > kept.length ? [`… (${members.length - kept.length} more)`] : [];
  if (Array.isArray(value)) return [...kept.map(([, member]) => member), ...rest];
  return Object.fromEntries([...kept, ...rest.map((count) => ["…", count])]);
}

/** The value itself if it fits, and otherwise a copy in which each cut is marked with `…`. */
export function abridged(value: unknown, characters = ANSWER_CHARACTERS): unknown {
  let shown = value;
  for (const limits of EVER_TIGHTER) {
    if (sizeOf(shown) <= characters) break;
    shown = cut(value, limits, 0);
  }
  return shown;
}

/** As many items from `offset` on as fit, and at least one. `nextOffset` is there when more follow. */
export function page(items: readonly unknown[], offset = 0, characters = ANSWER_CHARACTERS) {
  const shown: unknown[] = [];
  let room = characters;
  for (const item of items.slice(offset)) {
    const fitted = abridged(item, characters);
    room -= sizeOf(fitted) + 1;
    if (room < 0 && shown.length > 0) break;
    shown.push(fitted);
  }
  const next = offset + shown.length;
  return { total: items.length, items: shown, ...(next < items.length && { nextOffset: next }) };
}

/** A side list, such as notes or limitations. */
export const shortList = (items: readonly unknown[]) => abridged(items, ANSWER_CHARACTERS / 4);

/** The shape that the MCP server turns into an image, since the agent cannot open a path. */
export function screenshotAt(path: string): { screenshot?: { format: "png"; data: string } } {
  try {
    return { screenshot: { format: "png", data: readFileSync(path, "base64") } };
  } catch {
    return {};
  }
}
