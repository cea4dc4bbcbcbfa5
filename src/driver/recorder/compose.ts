import { readFileSync } from "node:fs";
import { canonicalKeysym, keysymNamed, keysymOfCharacter } from "../x11/keysyms";

/** The table that toolkits use in a UTF-8 locale, or made their own from. Every X server's package brings it. */
const TABLE = "/usr/share/X11/locale/en_US.UTF-8/Compose";
const DEAD_KEYS = { first: 0xfe50, last: 0xfe93 };

/** By a sequence of keysyms: its text, or null while it is unfinished. */
let sequences: Map<string, string | null> | undefined;

function keysymOf(name: string): number {
  const code = /^U([0-9a-f]{4,6})$/i.exec(name)?.[1];
  return code ? keysymOfCharacter(String.fromCodePoint(Number.parseInt(code, 16))) : canonicalKeysym(keysymNamed(name));
}

function readTable(): Map<string, string | null> {
  const table = new Map<string, string | null>();
  for (const [, keys = "", quoted = ""] of readFileSync(TABLE, "utf8").matchAll(
    /^(<.*>)\s*:\s*"((?:[^"\\]|\\.)+)"/gm,
  )) {
    const keysyms = Array.from(keys.matchAll(/<(\w+)>/g), ([, name = ""]) => keysymOf(name));
    for (let length = 1; length < keysyms.length; length++) table.set(keysyms.slice(0, length).join(), null);
    table.set(keysyms.join(), quoted.replace(/\\(.)/g, "$1"));
  }
  return table;
}

/** Whether the key writes nothing by itself, and waits for the next: a dead key, or the Compose key. */
export function beginsSequence(keysym: number): boolean {
  return (keysym >= DEAD_KEYS.first && keysym <= DEAD_KEYS.last) || keysym === keysymNamed("Multi_key");
}

/** The text that a sequence writes. Null when it needs more keys, and undefined when there is no such sequence. */
export function composed(keysyms: readonly number[]): string | null | undefined {
  sequences ??= readTable();
  return sequences.get(keysyms.join());
}
