import {
  type Alias,
  CST,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  type Node,
  parseAllDocuments,
  type Scalar,
} from "yaml";
import { canonicalJson, type Json, type JsonObject } from "../../core/json";
import { MAX_DEPTH, MEBIBYTE, tooDeep } from "../limits";
import { Unviewable } from "../view";
import { exactNumber } from "./json";
import { withOwnKeysEscaped } from "./own-keys";
import type { Source } from "./reader";

declare module "../view" {
  interface ViewByFormat {
    yaml: Json;
  }
}

/** The parser needs about a hundred times a file's size in memory. */
const MAX_MEBIBYTES = 4;
/** With every alias spelled out. */
const MAX_VALUES = 2_000_000;
const STANDARD_TAG = /^(?:!|tag:yaml\.org,2002:(?:str|int|float|bool|null|map|seq))$/;

function scalarOf({ value, source = "" }: Scalar): Json {
  if (typeof value === "bigint") return exactNumber(Number(value), String(value));
  if (typeof value === "number") return exactNumber(value, Number.isFinite(value) ? source : source.toLowerCase());
  return value === null || typeof value === "string" || typeof value === "boolean" ? value : source;
}

/** Turns the nodes of one file into values, in the order of the text, which is the order in which anchors take effect. */
class Values {
  repeatsKey = false;
  private spent = 0;
  private readonly anchored = new Map<string, { value: Json; size: number; levels: number }>();
  private deepest = 0;

  of(node: unknown, depth = 1): Json {
    if (isAlias(node)) return this.aliased(node, depth);
    if (!isScalar(node) && !isMap(node) && !isSeq(node)) return null;
    const [spentBefore, deepestBefore] = [this.spent, this.deepest];
    this.deepest = 0;
    this.spend(1, depth);
    const plain = this.untagged(node, depth);
    const value = node.tag === undefined || STANDARD_TAG.test(node.tag) ? plain : { $tag: node.tag, value: plain };
    if (node.anchor)
      this.anchored.set(node.anchor, { value, size: this.spent - spentBefore, levels: this.deepest - depth });
    this.deepest = Math.max(this.deepest, deepestBefore);
    return value;
  }

  private spend(values: number, depth: number): void {
    this.spent += values;
    this.deepest = Math.max(this.deepest, depth);
    if (depth > MAX_DEPTH) throw tooDeep();
    if (this.spent > MAX_VALUES)
      throw new Unviewable("limit_exceeded", `Its aliases spell out more than ${MAX_VALUES / 1e6} million values.`);
  }

  private aliased({ source }: Alias, depth: number): Json {
    const found = this.anchored.get(source);
    if (!found) throw new Unviewable("malformed", `It is not YAML: no finished value has the anchor ${source}.`);
    this.spend(found.size, depth + found.levels);
    return found.value;
  }

  private untagged(node: Exclude<Node, Alias>, depth: number): Json {
    if (isScalar(node)) return scalarOf(node);
    if (!isMap(node)) return node.items.map((item) => this.of(item, depth + 1));
    const object: JsonObject = Object.create(null);
    for (const pair of node.items) {
      const key = this.of(pair.key, depth + 1);
      // The key 1.10 is not the key 1.1.
      const name = typeof key === "string" ? key : isScalar(pair.key) ? String(pair.key.source) : canonicalJson(key);
      this.repeatsKey ||= name in object;
      object[name] = this.of(pair.value, depth + 1);
    }
    return object;
  }
}

/** Several documents in one file are under `$documents`, and a value with a tag of its own is `{$tag, value}`. */
export function readYaml({ text, notes, doubts }: Source): Json | undefined {
  if (text.length > MAX_MEBIBYTES * MEBIBYTE) {
    doubts.push(`Read as text: YAML is parsed up to ${MAX_MEBIBYTES} MiB.`);
    return undefined;
  }
  const options = {
    intAsBigInt: true,
    uniqueKeys: false,
    resolveKnownTags: false,
    schema: "core",
    prettyErrors: false,
  };
  const values = new Values();
  const documents = parseAllDocuments(text.replace(/\r\n?/g, "\n"), options).map(({ errors: [error], contents }) => {
    if (!error) return values.of(contents);
    if (error.code === "RESOURCE_EXHAUSTION") throw tooDeep();
    const line = text.slice(0, error.pos[0]).split("\n").length;
    throw new Unviewable("malformed", `It is not YAML: at line ${line}: ${error.message.slice(0, 200)}.`);
  });
  if (values.repeatsKey) notes.push("A mapping repeats a key. The last value of a key counts.");
  return documents.length > 1 ? { $documents: documents } : withOwnKeysEscaped(documents[0] ?? {});
}

export function yamlComments(text: string): string[] {
  const tokens = [...new Lexer().lex(text)];
  // What follows the mark of a scalar is its text, whatever that starts with.
  return tokens.filter((token, at) => token[0] === "#" && tokens[at - 1] !== CST.SCALAR).map((each) => each.trimEnd());
}
