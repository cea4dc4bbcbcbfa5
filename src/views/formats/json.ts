import { messageOf } from "../../core/errors";
import type { Json } from "../../core/json";
import { MAX_DEPTH, tooDeep } from "../limits";
import { Unviewable } from "../view";
import type { Source } from "./reader";
import { splitLines } from "./text";

/** The programs that read these take comments and trailing commas. */
const LENIENT_NAME =
  /\.(?:jsonc|code-[a-z]+|sublime-[a-z]+)$|(?:^|\/)(?:[jt]sconfig[.\w-]*|\.?devcontainer|(?:\.vscode|User|zed)\/.*)\.json$/;

/** The programs that read these refuse a comment. */
const STRICT_NAME = /(?:^|\/)(?:package(?:-lock)?|composer)\.json$|\.(?:ipynb|geojson|webmanifest|har)$/;

/** A log can start with a bracket and never close it. A character other than these shows that it is no JSON at all. */
const OUTSIDE_STRINGS = new Set(Buffer.from(",+-Etruefalsn"));

/** Refuses deep nesting before the parser spends memory on it, counts keys, and tells whether any number could be rounded. */
function survey(text: string): { longNumbers: boolean; keys: number } {
  let [depth, digits, keys, longNumbers] = [0, 0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if ((code >= 0x30 && code <= 0x39) || code === 0x2e) {
      if (++digits > 15) longNumbers = true;
      continue;
    }
    if (digits > 0 && (code | 0x20) === 0x65) longNumbers = true;
    digits = 0;
    if (code === 0x22) {
      for (at++; at < text.length && text.charCodeAt(at) !== 0x22; at++) if (text.charCodeAt(at) === 0x5c) at++;
    } else if (code === 0x5b || code === 0x7b) {
      if (++depth > MAX_DEPTH) throw tooDeep();
    } else if (code === 0x5d || code === 0x7d) depth--;
    else if (code === 0x3a) keys++;
    else if (code > 0x20 && !OUTSIDE_STRINGS.has(code))
      throw new SyntaxError(`Unexpected ${JSON.stringify(text[at])} at character ${at + 1}`);
  }
  return { longNumbers, keys };
}

function significantDigits(numeral: string): string {
  const digits = numeral.replace(/[eE].*|[-.]/g, "");
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return digits.slice(0, end).replace(/^0+/, "");
}

/** Whether printing `value` gives the number that `source` spells. */
function isExact(value: number, source: string): boolean {
  if (!/[.eE]/.test(source)) return Number.isSafeInteger(value);
  return Number.isFinite(value) && significantDigits(String(value)) === significantDigits(source);
}

/** `value`, unless that is not the number that `source` spells. */
export const exactNumber = (value: number, source: string): Json =>
  isExact(value, source) ? value : { $number: source };

function countKeys(value: Json | undefined): number {
  if (typeof value !== "object" || value === null) return 0;
  let keys = 0;
  if (Array.isArray(value)) for (const member of value) keys += countKeys(member);
  else for (const key in value) keys += 1 + countKeys(value[key]);
  return keys;
}

/** Parses one JSON document without rounding a number. Throws a `SyntaxError` for anything else. */
function readJsonDocument(text: string): { view: Json; repeatsKey: boolean } {
  const { longNumbers, keys } = survey(text);
  let tags = 0;
  const tagInexact = (_key: string, value: Json, context?: { source?: string }): Json => {
    const source = context?.source ?? "";
    if (typeof value !== "number" || isExact(value, source)) return value;
    tags++;
    return { $number: source };
  };
  const view: Json = longNumbers ? JSON.parse(text, tagInexact) : JSON.parse(text);
  return { view, repeatsKey: countKeys(view) < keys + tags };
}

export const readJson = (text: string): Json => readJsonDocument(text).view;

function strictly(text: string): ReturnType<typeof readJsonDocument> | SyntaxError {
  try {
    return readJsonDocument(text);
  } catch (error) {
    if (error instanceof SyntaxError) return error;
    throw error;
  }
}

export const isStrictJson = (text: string): boolean => !(strictly(text) instanceof SyntaxError);

const stripComments = (text: string) =>
  (require("./commented-json") as typeof import("./commented-json")).stripComments(text);

/** Undefined for a text that only starts like JSON. A file that is named as JSON and is none is `malformed`. */
function leniently({ text, name }: Source, isNamedJson: boolean): ReturnType<typeof readJsonDocument> | undefined {
  const lines = splitLines(text).filter((line) => line.trim() !== "");
  const isJsonLines = lines.every((line) => /^\s*[{[]/.test(line) && isStrictJson(line));
  if (isJsonLines) return undefined;
  try {
    const { strict, comments } = stripComments(text);
    // One comment shows that the file's program takes this dialect. A comma too many is only what an editor's slip leaves.
    if (comments.length === 0 && !LENIENT_NAME.test(name))
      throw new Unviewable("malformed", "It is not JSON: a comma ends an object or a list.");
    if (STRICT_NAME.test(name)) throw new Unviewable("malformed", "It is not JSON: it has a comment.");
    if (!isNamedJson && !/^[{[]/.test(strict)) return undefined;
    const read = strictly(strict || "{}");
    if (read instanceof SyntaxError) throw new Unviewable("malformed", `It is not JSON: ${reasonOf(read)}.`);
    return read;
  } catch (error) {
    if (isNamedJson || !(error instanceof Unviewable)) throw error;
    return undefined;
  }
}

const reasonOf = (error: SyntaxError): string => messageOf(error).replace("JSON Parse error: ", "").slice(0, 200);

export function readJsonFile(source: Source, isNamedJson: boolean): Json | undefined {
  const { text, notes, doubts, isInArchive } = source;
  const strict = strictly(text);
  const read = !(strict instanceof SyntaxError) ? strict : isInArchive ? undefined : leniently(source, isNamedJson);
  if (read?.repeatsKey) notes.push("An object repeats a key. The last value of a key counts.");
  if (!read && strict instanceof SyntaxError && (isNamedJson || /^[ \t\r\n]*\{/.test(text)))
    doubts.push(`Read as text: it is not one JSON document (${reasonOf(strict)}).`);
  return read?.view;
}

export function jsonComments(text: string): string[] {
  try {
    // It stops at a slash outside the strings, and is much quicker than the parser for comments.
    survey(text);
    return [];
  } catch {
    return stripComments(text).comments;
  }
}
