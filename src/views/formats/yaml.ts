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
import { canonicalJson, isJsonObject, type Json, type JsonObject } from "../../core/json";
import { MAX_DEPTH, MEBIBYTE, tooDeep } from "../limits";
import { Unviewable, type Unviewed } from "../view";
import { exactNumber } from "./json";
import { withOwnKeysEscaped } from "./own-keys";
import type { Source } from "./reader";
import { spellingAt } from "./unviewed";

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

/** Many programs still read YAML 1.1, in which these are no text unless they have quotes. */
const TYPED_IN_1_1 =
  /^(?:y|n|yes|no|on|off|[-+]?\d[\d_]*(?::[0-5]?\d)+|[-+]?\d+_[\d_]*|\d{4}-\d\d-\d\d(?:[T ]\d.*)?)$/i;
/** The mode `0644` is octal to some programs and decimal to others, and a postcode to yet others. */
const LEADING_ZERO = /^[-+]?0\d+$/;

/** How a value is written, where programs that read YAML disagree on it. Some take the version `3.10` as it is spelled. */
function remarkOn({ value, source = "", type, tag }: Scalar): string | undefined {
  if (type !== "PLAIN" || tag !== undefined) return undefined;
  if (TYPED_IN_1_1.test(source) || LEADING_ZERO.test(source)) return "without quotes";
  return typeof value !== "string" && /^\+\d|^-?\d+\.\d*0$/.test(source) ? source : undefined;
}

function scalarOf({ value, source = "" }: Scalar): Json {
  if (LEADING_ZERO.test(source)) return source;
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
  /** To the value at hand. */
  readonly path: (string | number)[] = [];

  constructor(private readonly unviewed: Unviewed[]) {}

  /** The value one step below the one at hand. */
  at(step: string | number, node: unknown, depth: number): Json {
    this.path.push(step);
    const remark = isScalar(node) && remarkOn(node);
    if (remark) this.unviewed.push(spellingAt(this.path, remark));
    const value = this.of(node, depth);
    this.path.pop();
    return value;
  }

  of(node: unknown, depth = 1): Json {
    if (isAlias(node)) return this.aliased(node, depth);
    if (!isScalar(node) && !isMap(node) && !isSeq(node)) return null;
    const [spentBefore, deepestBefore] = [this.spent, this.deepest];
    this.deepest = 0;
    this.spend(1, depth);
    const tag = node.tag === undefined || STANDARD_TAG.test(node.tag) ? undefined : node.tag;
    if (tag) this.path.push("value");
    const plain = this.untagged(node, depth);
    if (tag) this.path.pop();
    const value = tag ? { $tag: tag, value: plain } : plain;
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
    if (!isMap(node)) return node.items.map((item, index) => this.at(index, item, depth + 1));
    const object: JsonObject = Object.create(null);
    const merged: Json[] = [];
    for (const pair of node.items) {
      if (isScalar(pair.key) && pair.key.type === "PLAIN" && pair.key.value === "<<") {
        merged.push(this.at("<<", pair.value, depth));
        continue;
      }
      const key = this.of(pair.key, depth + 1);
      // The key 1.10 is not the key 1.1.
      const name = typeof key === "string" ? key : isScalar(pair.key) ? String(pair.key.source) : canonicalJson(key);
      if (name in object) {
        this.repeatsKey = true;
        this.unviewed.push(spellingAt([...this.path, name], "an earlier value", "repeated key"));
      }
      object[name] = this.at(name, pair.value, depth + 1);
    }
    for (const source of merged.flat()) {
      if (!isJsonObject(source)) throw new Unviewable("malformed", "It is not YAML: << merges what is no mapping.");
      for (const [name, value] of Object.entries(source)) if (!(name in object)) object[name] = value;
    }
    return object;
  }
}

/** Several documents in one file are under `$documents`, and a value with a tag of its own is `{$tag, value}`. */
export function readYaml({ text, notes, doubts, unviewed }: Source): Json | undefined {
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
  const values = new Values(unviewed);
  const parsed = parseAllDocuments(text.replace(/\r\n?/g, "\n"), options);
  if (parsed.length > 1) values.path.push("$documents");
  const documents = parsed.map(({ errors: [error], contents }, index) => {
    if (!error) return parsed.length > 1 ? values.at(index, contents, 1) : values.of(contents);
    if (error.code === "RESOURCE_EXHAUSTION") throw tooDeep();
    const line = text.slice(0, error.pos[0]).split("\n").length;
    throw new Unviewable("malformed", `It is not YAML: at line ${line}: ${error.message.slice(0, 200)}.`);
  });
  if (values.repeatsKey) notes.push("A mapping repeats a key. The last value of a key counts.");
  return documents.length > 1 ? { $documents: documents } : withOwnKeysEscaped(documents[0] ?? {}, unviewed);
}

export function yamlComments(text: string): string[] {
  const tokens = [...new Lexer().lex(text)];
  // What follows the mark of a scalar is its text, whatever that starts with.
  return tokens.filter((token, at) => token[0] === "#" && tokens[at - 1] !== CST.SCALAR).map((each) => each.trimEnd());
}
