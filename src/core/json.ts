import { collecting } from "./collecting";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const definedKeys = (value: JsonObject): string[] => Object.keys(value).filter((key) => value[key] !== undefined);

/** JSON without spaces and with sorted keys: equal values give equal text. */
export function canonicalJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  if (!isJsonObject(value)) return JSON.stringify(value) ?? "null";
  const members = definedKeys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key])}`);
  return `{${members.join(",")}}`;
}

/** Past this many members, each member of an array is taken to be small. */
const LONG_ARRAY = 100;
const PIECE_LENGTH = 64 * 1024;
const PIECES_PER_COLLECTION = 32;

function* joined(parts: Iterable<string>): Generator<string> {
  let pending = "";
  for (const part of parts) {
    pending += part;
    if (pending.length < PIECE_LENGTH) continue;
    yield pending;
    pending = "";
  }
  yield pending;
}

/** `JSON.stringify`, or `canonicalJson`, in pieces, so that a large record is never held as one text. */
export function* jsonPieces(whole: unknown, { canonical = false } = {}): Generator<string> {
  const textOf = (value: unknown): string => (canonical ? canonicalJson(value) : (JSON.stringify(value) ?? "null"));
  function* partsOf(value: unknown): Generator<string> {
    if (Array.isArray(value)) {
      const step = value.length > LONG_ARRAY ? LONG_ARRAY : 1;
      yield "[";
      for (let index = 0; index < value.length; index += step) {
        if (index > 0) yield ",";
        if (step === 1) yield* partsOf(value[index]);
        else yield textOf(value.slice(index, index + step)).slice(1, -1);
      }
      yield "]";
    } else if (isJsonObject(value)) {
      yield "{";
      for (const [index, key] of (canonical ? definedKeys(value).sort() : definedKeys(value)).entries()) {
        yield `${index > 0 ? "," : ""}${JSON.stringify(key)}:`;
        yield* partsOf(value[key]);
      }
      yield "}";
    } else {
      yield textOf(value);
    }
  }
  yield* collecting(joined(partsOf(whole)), PIECES_PER_COLLECTION);
}
