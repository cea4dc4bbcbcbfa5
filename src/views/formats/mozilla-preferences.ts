import type { JsonObject } from "../../core/json";
import { Unviewable } from "../view";
import { exactNumber } from "./json";
import { withOwnKeysEscaped } from "./own-keys";
import type { Source } from "./reader";
import { spellingAt } from "./unviewed";

// The prefs.js and user.js of Firefox and Thunderbird. They look like JavaScript, but have a grammar of their own.

declare module "../view" {
  interface ViewByFormat {
    prefs: JsonObject;
  }
}

/** Space, a comment, a string, a number, a word, or any one character. */
const TOKEN =
  /\s+|(?:\/\/|#).*|\/\*[\s\S]*?(?:\*\/|$)|"(?:[^"\\]+|\\[\s\S])*"?|'(?:[^'\\]+|\\[\s\S])*'?|[+-]?\d+|\w+|[\s\S]/g;
const COMMENT = /^(?:\/[/*]|#)/;
const ESCAPED: Readonly<Record<string, string>> = { n: "\n", r: "\r", '"': '"', "'": "'", "\\": "\\" };

const STRING = /^(["']).*\1$/s;
const VALUE = /^(?:(["']).*\1|[+-]?\d+|true|false)$/s;
const STATEMENT: readonly (readonly [RegExp, string])[] = [
  [/^(?:user_|sticky_)?pref$/, "user_pref"],
  [/^\($/, "("],
  [STRING, "a name in quotes"],
  [/^,$/, "a comma"],
  [VALUE, "a string, an integer, true or false"],
  [/^\)$/, ")"],
  [/^;$/, "a semicolon"],
];

function unquoted(token: string): string {
  const unescaped = (whole: string, code: string): string =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? whole);
  return token.slice(1, -1).replace(/\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|.)/gs, unescaped);
}

/** Declines a script that merely has such a name: only its first statement tells. */
export function readPreferences({ text, name, unviewed }: Source): JsonObject | undefined {
  const preferences: JsonObject = Object.create(null);
  const malformed = (at: number, wanted: string) =>
    new Unviewable(
      "malformed",
      `Its preferences are damaged: line ${text.slice(0, at).split("\n").length} needs ${wanted}.`,
    );
  let [statement, isKnown]: [string[], boolean] = [[], false];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token.trim() === "" || COMMENT.test(token)) continue;
    // Defaults may end in `, locked` or `, sticky`, which profiles never have.
    if (statement.length === 5 && statement[0] !== "user_pref" && token === ",") return undefined;
    const [pattern, wanted = ""] = STATEMENT[statement.length] ?? [];
    if (!pattern?.test(token)) {
      if (isKnown) throw malformed(index, wanted);
      return undefined;
    }
    isKnown ||= token === "(";
    if (statement.push(token) < STATEMENT.length) continue;
    const [verb = "", , key = "", , value = ""] = statement;
    if (verb !== "user_pref") unviewed.push(spellingAt([unquoted(key)], verb));
    const isSwitch = value === "true" || value === "false";
    preferences[unquoted(key)] = isSwitch
      ? value === "true"
      : STRING.test(value)
        ? unquoted(value)
        : exactNumber(Number(value), value);
    statement = [];
  }
  if (isKnown && statement.length > 0) throw malformed(text.trimEnd().length, STATEMENT[statement.length]?.[1] ?? "");
  const isEmptyProfile = statement.length === 0 && /(?:^|\/)prefs\.js$/.test(name);
  return isKnown || isEmptyProfile ? (withOwnKeysEscaped(preferences, unviewed) as JsonObject) : undefined;
}

export const preferenceComments = (text: string): string[] =>
  (text.match(TOKEN) ?? [])
    .filter((token) => COMMENT.test(token))
    .map((token) => token.replace(/\r\n?/g, "\n").trimEnd());
