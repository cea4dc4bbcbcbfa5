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

/** `JSON.stringify`, or `canonicalJson`, in pieces, so that a large record is never held as one text. */
export function writeJson(whole: unknown, write: (piece: string) => void, { canonical = false } = {}): void {
  let pending = "";
  const add = (text: string): void => {
    pending += text;
    if (pending.length < PIECE_LENGTH) return;
    write(pending);
    pending = "";
  };
  const addSmall = (value: unknown): void => add(canonical ? canonicalJson(value) : (JSON.stringify(value) ?? "null"));
  const addLarge = (value: unknown): void => {
    if (Array.isArray(value)) {
      add("[");
      for (const [index, member] of value.entries()) {
        if (index > 0) add(",");
        (value.length > LONG_ARRAY ? addSmall : addLarge)(member);
      }
      add("]");
    } else if (isJsonObject(value)) {
      add("{");
      for (const [index, key] of (canonical ? definedKeys(value).sort() : definedKeys(value)).entries()) {
        add(`${index > 0 ? "," : ""}${JSON.stringify(key)}:`);
        addLarge(value[key]);
      }
      add("}");
    } else {
      addSmall(value);
    }
  };
  addLarge(whole);
  write(pending);
}
