import type { Path } from "../view";

// The syntax of pointers: RFC 6901 with selectors on arrays. A place is a pointer that may also hold wildcards.

export type Operator = "=" | "*=" | "^=";

/** One `[…]` of a selector. `.` is the member itself: no steps and no attribute. */
export type Condition = { operator: Operator; value: string } & (
  | { field: string }
  | { steps: string[]; attribute?: string }
);

export type Segment =
  | { type: "key"; key: string }
  /** On an object it stands for the key spelled like it, and if there is none selects among the values. */
  | { type: "selector"; conditions: Condition[]; key?: string }
  /** The literal pieces between stars: `*` alone is `["", ""]`. */
  | { type: "glob"; pieces: string[] }
  | { type: "descend" };

export class PointerSyntaxError extends Error {}

export const MAX_CONDITION_STEPS = 3;
/** More than the deepest view needs. */
const MAX_SEGMENTS = 1200;

const UNESCAPED: Readonly<Record<string, string>> = { "~0": "~", "~1": "/", "~2": "*", "~3": "[" };
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const NAME = String.raw`(?:${QUOTED}|(?:[^"=\]/@*^]|[*^](?!=))(?:[^=\]/@*^]|[*^](?!=))*)`;
const FIELD = String.raw`(?:${QUOTED}|[^"=\]>@](?:[^=\]*^]|[*^](?!=))*)`;
const CONDITION = new RegExp(
  String.raw`\[(?:(?:>(${NAME}(?:/${NAME})*))?(?:@(${NAME}))?|(${FIELD}))([*^]?=)(${QUOTED}|[^\]]*)\]`,
  "ys",
);
const WHOLLY_QUOTED = new RegExp(`^${QUOTED}$`, "s");
const STEPS = new RegExp(NAME, "gs");

const unescapeKey = (text: string): string =>
  text.includes("~") ? text.replace(/~[0-3]/g, (pair) => UNESCAPED[pair] ?? pair) : text;

/** A name or value: a JSON string, or else bare text. */
function wordOf(text: string): string {
  if (text[0] !== '"' || !WHOLLY_QUOTED.test(text)) return unescapeKey(text);
  try {
    return unescapeKey(JSON.parse(text));
  } catch {
    throw new PointerSyntaxError(`${text} is not a valid JSON string`);
  }
}

function conditionOf(match: RegExpExecArray): Condition {
  const [whole, path, attribute, field, operator, value = ""] = match;
  const test = { operator: operator as Operator, value: wordOf(value) };
  if (field === ".") return { ...test, steps: [] };
  if (field !== undefined) return { ...test, field: wordOf(field) };
  if (path === undefined && attribute === undefined) throw new PointerSyntaxError(`${whole} names no key`);
  const steps = (path?.match(STEPS) ?? []).map(wordOf);
  if (steps.length > MAX_CONDITION_STEPS) {
    throw new PointerSyntaxError(`${whole} has more than ${MAX_CONDITION_STEPS} steps`);
  }
  return { ...test, steps, ...(attribute !== undefined && { attribute: wordOf(attribute) }) };
}

function readConditions(text: string, start: number): { conditions: Condition[]; end: number } {
  const conditions: Condition[] = [];
  let end = start;
  CONDITION.lastIndex = start;
  for (let match = CONDITION.exec(text); match; match = CONDITION.exec(text)) {
    end = CONDITION.lastIndex;
    conditions.push(conditionOf(match));
  }
  return { conditions, end };
}

function plainSegment(text: string, wildcards: boolean): Segment {
  if (/^\[[^\]]*=/s.test(text)) throw new PointerSyntaxError(`${text} is not a selector such as [KEY=VALUE]`);
  if (!wildcards || !text.includes("*")) return { type: "key", key: unescapeKey(text) };
  return text === "**" ? { type: "descend" } : { type: "glob", pieces: text.split("*").map(unescapeKey) };
}

function parse(text: string, wildcards: boolean): Segment[] {
  if (text !== "" && !text.startsWith("/")) throw new PointerSyntaxError('a pointer is empty or starts with "/"');
  const segments: Segment[] = [];
  for (let start = 1; start <= text.length; ) {
    const { conditions, end } = readConditions(text, start);
    const isSelector = conditions.length > 0 && (end === text.length || text[end] === "/");
    const slash = text.indexOf("/", start);
    const stop = isSelector ? end : slash < 0 ? text.length : slash;
    const spelled = text.slice(start, stop);
    segments.push(
      isSelector ? { type: "selector", conditions, key: unescapeKey(spelled) } : plainSegment(spelled, wildcards),
    );
    if (segments.length > MAX_SEGMENTS) throw new PointerSyntaxError(`a pointer has at most ${MAX_SEGMENTS} segments`);
    start = stop + 1;
  }
  return segments;
}

/** A pointer to one value, in which `*` is an ordinary character. Throws `PointerSyntaxError`. */
export const parsePointer = (text: string): Segment[] => parse(text, false);

/** A pointer with wildcards: `*` is any member or key, or a glob within a key, and `**` any depth. */
export const parsePlace = (text: string): Segment[] => parse(text, true);

/** A selector on its own, such as `[name=row][@id=3]`. */
export function parseSelector(text: string): Condition[] {
  const { conditions, end } = readConditions(text, 0);
  if (end === 0 || end < text.length) throw new PointerSyntaxError(`${text} is not a selector such as [KEY=VALUE]`);
  return conditions;
}

function formatWord(text: string, needsQuotes: RegExp): string {
  const escaped = text.replaceAll("~", "~0");
  return needsQuotes.test(text) ? JSON.stringify(escaped) : escaped;
}

const formatName = (name: string): string => formatWord(name, /^\.?$|^[">]|[=\]/@*^\p{Cc}]/u);

function formatSubject(condition: Condition): string {
  if ("field" in condition) return formatName(condition.field);
  const path = condition.steps.length > 0 ? `>${condition.steps.map(formatName).join("/")}` : "";
  return condition.attribute === undefined ? path || "." : `${path}@${formatName(condition.attribute)}`;
}

export function formatSelector(conditions: readonly Condition[]): string {
  return conditions
    .map((each) => `[${formatSubject(each)}${each.operator}${formatWord(each.value, /^"|[\]\p{Cc}]/u)}]`)
    .join("");
}

function formatKey(key: string, wildcards: boolean): string {
  const escaped = key.replaceAll("~", "~0").replaceAll("/", "~1");
  // A bracket that this key does not close, or that holds a condition, would be read as a selector.
  return (wildcards ? escaped.replaceAll("*", "~2") : escaped).replace(/^\[(?![^\]="]*\])/, "~3");
}

function format(segments: readonly Segment[], wildcards: boolean): string {
  const spell = (segment: Segment): string => {
    if (segment.type === "key") return formatKey(segment.key, wildcards);
    if (segment.type === "selector") return formatSelector(segment.conditions);
    return segment.type === "glob" ? segment.pieces.map((piece) => formatKey(piece, true)).join("*") : "**";
  };
  return segments.map((segment) => `/${spell(segment)}`).join("");
}

export const formatPointer = (segments: readonly Segment[]): string => format(segments, false);

/** As `formatPointer`, with a literal star written `~2`. */
export const formatPlace = (segments: readonly Segment[]): string => format(segments, true);

export const keySegment = (key: string | number): Segment => ({ type: "key", key: String(key) });

export const selectorSegment = (conditions: Condition[]): Segment => ({ type: "selector", conditions });

export const pointerOfPath = (path: Path): string => formatPointer(path.map(keySegment));
