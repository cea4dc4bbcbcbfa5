import { type AST, ParseError, parseTOML } from "toml-eslint-parser";
import { isJsonObject, type Json, type JsonObject } from "../../core/json";
import { MAX_DEPTH, MEBIBYTE, tooDeep } from "../limits";
import { type Path, Unviewable, type Unviewed } from "../view";
import { exactNumber } from "./json";
import { TAKEN_IN_TOML, withOwnKeysEscaped } from "./own-keys";
import type { Source } from "./reader";
import { spellingAt } from "./unviewed";

// Bun's own parser refuses integers past 2^53, which TOML allows, and drops a time's offset.

declare module "../view" {
  interface ViewByFormat {
    toml: Json;
  }
}

/** The parser needs about a hundred times a file's size in memory. */
const MAX_MEBIBYTES = 4;

function parsed(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: "latest" });
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep();
    if (!(error instanceof ParseError)) throw error;
    throw new Unviewable("malformed", `It is not TOML: at line ${error.lineNumber}: ${error.message}.`);
  }
}

function scalarOf(node: AST.TOMLValue): Json {
  if (node.kind === "integer") return exactNumber(node.value, String(node.bigint));
  if (node.kind === "float") return exactNumber(node.value, node.number.replace(/^\+/, ""));
  return "datetime" in node ? { $datetime: node.datetime.toUpperCase().replace(" ", "T") } : node.value;
}

/** The table at the end of `path`, with those on the way made where they are missing. A number steps into an array. */
function tableAt(top: JsonObject, path: readonly (string | number)[]): JsonObject {
  let node: Json = top;
  for (const [index, step] of path.entries()) {
    const owner = node as Record<string | number, Json>;
    owner[step] ??= typeof path[index + 1] === "number" ? [] : (Object.create(null) as JsonObject);
    node = owner[step];
  }
  return isJsonObject(node) ? node : top;
}

function fill(table: JsonObject, pairs: readonly AST.TOMLKeyValue[], at: Path, unviewed: Unviewed[]): JsonObject {
  for (const { key, value } of pairs) {
    const path = key.keys.map((part) => (part.type === "TOMLBare" ? part.name : part.value));
    tableAt(table, path.slice(0, -1))[path.at(-1) ?? ""] = contentOf(value, [...at, ...path], unviewed);
  }
  return table;
}

function contentOf(node: AST.TOMLContentNode, at: Path, unviewed: Unviewed[]): Json {
  if (at.length > MAX_DEPTH) throw tooDeep();
  // A program that wants the integer 1 refuses 1.0.
  if (node.type === "TOMLValue" && node.kind === "float") unviewed.push(spellingAt(at, "a float"));
  if (node.type === "TOMLArray")
    return node.elements.map((element, index) => contentOf(element, [...at, index], unviewed));
  return node.type === "TOMLInlineTable" ? fill(Object.create(null), node.body, at, unviewed) : scalarOf(node);
}

/** A date or a time is `{$datetime}`, as it was written. */
export function readToml({ text, doubts, unviewed }: Source): Json | undefined {
  if (text.length > MAX_MEBIBYTES * MEBIBYTE) {
    doubts.push(`Read as text: TOML is parsed up to ${MAX_MEBIBYTES} MiB.`);
    return undefined;
  }
  const top: JsonObject = Object.create(null);
  for (const node of parsed(text).body[0].body) {
    if (node.type === "TOMLKeyValue") fill(top, [node], [], unviewed);
    else if (node.resolvedKey.length > MAX_DEPTH) throw tooDeep();
    else fill(tableAt(top, node.resolvedKey), node.body, node.resolvedKey, unviewed);
  }
  return withOwnKeysEscaped(top, unviewed, TAKEN_IN_TOML);
}

export const tomlComments = (text: string): string[] => parsed(text).comments.map(({ value }) => `#${value}`.trimEnd());
