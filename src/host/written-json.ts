import {
  createScanner,
  findNodeAtLocation,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import type { ReaError } from "../core/errors";
import type { Json, JsonObject } from "../core/json";

const MAX_WRITTEN_DEPTH = 100;

export interface Place {
  line: number;
  column?: number;
}

export interface WrittenJson {
  value: Json;
  /** Where the value at `path` stands, or its key. For a value that is missing, the nearest one that holds it. */
  placeOf(path: readonly (string | number)[], atKey?: boolean): Required<Place>;
}

function placeAt(text: string, offset: number): Required<Place> {
  const lines = text.slice(0, offset).split("\n");
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}

/** The offset at which nesting passes the limit. The parser recurses, so this comes first. */
function tooDeepAt(text: string): number | undefined {
  const scanner = createScanner(text, true);
  for (let depth = 0; scanner.getPosition() < text.length; ) {
    scanner.scan();
    const first = text[scanner.getTokenOffset()];
    if (first === "}" || first === "]") depth = Math.max(0, depth - 1);
    if ((first === "{" || first === "[") && ++depth > MAX_WRITTEN_DEPTH) return scanner.getTokenOffset();
  }
  return undefined;
}

/** JSON as people write it: with comments and trailing commas, unless it is `strict`. A repeated key is refused. */
export function parseWrittenJson(
  text: string,
  refuse: (cause: string, place: Required<Place>) => ReaError,
  { strict = false, numberOf = Number }: { strict?: boolean; numberOf?: (numeral: string) => Json } = {},
): WrittenJson {
  const fail = (offset: number, cause: string) => refuse(cause, placeAt(text, offset));
  const deep = tooDeepAt(text);
  if (deep !== undefined) throw fail(deep, `nested more than ${MAX_WRITTEN_DEPTH} levels deep`);
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: !strict, disallowComments: strict });
  const [error] = errors;
  if (error || !tree) {
    const words = error && printParseErrorCode(error.error).replace(/(?<=.)(?=[A-Z])/g, " ");
    throw fail(error?.offset ?? 0, `not JSON: ${words?.toLowerCase() ?? "it is empty"}`);
  }
  const valueAt = (node: Node): Json => {
    if (node.type === "array") return (node.children ?? []).map(valueAt);
    if (node.type === "number") return numberOf(text.slice(node.offset, node.offset + node.length));
    if (node.type !== "object") return node.value;
    const object: JsonObject = Object.create(null);
    for (const { children: [key, value] = [] } of node.children ?? []) {
      if (!key || !value) continue;
      if (key.value in object) throw fail(key.offset, `${JSON.stringify(key.value)} is given twice`);
      object[key.value] = valueAt(value);
    }
    return object;
  };
  return {
    value: valueAt(tree),
    placeOf(path, atKey) {
      for (let length = path.length; ; length--) {
        const node = findNodeAtLocation(tree, path.slice(0, length));
        if (node) return placeAt(text, ((atKey && node.parent) || node).offset);
      }
    },
  };
}
