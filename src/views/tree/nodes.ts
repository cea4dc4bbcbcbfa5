import { isJsonObject, type Json } from "../../core/json";
import { localName } from "../formats/office/elements";
import { joinedText } from "../joined-text";
import { textOf } from "../pointer/match";
import { type Condition, MAX_CONDITION_STEPS } from "../pointer/syntax";
import { type Format, isElement, isTagged, type Path, valueAt, type XmlElement } from "../view";
import { isFormula } from "./values";

export const isScalar = (node: Json | undefined): boolean =>
  node !== undefined && (typeof node !== "object" || node === null || isTagged(node));

/** What members must share to be records of one kind: an element's name, or nothing. */
export const kindOf = (member: Json | undefined): string => (isElement(member) ? member.name : "");

export const kindCondition = (member: Json | undefined): Condition[] =>
  isElement(member) ? [{ field: "name", operator: "=", value: member.name }] : [];

/** The members of a list, or the records of an object that keeps them under their ids. */
export function membersAt(view: Json | undefined, path: Path): Json[] {
  const node = valueAt(view ?? null, path);
  return Array.isArray(node) ? node : isJsonObject(node) && !isElement(node) ? Object.values(node) : [];
}

/** The question comes once for each change in a long list, and its answer reads the whole list. */
const paragraphs = new WeakMap<XmlElement, boolean>();

/** An element whose text reads as one, however it is split into runs. */
export const isParagraph = (node: Json | undefined): boolean =>
  isElement(node) && paragraphs.getOrInsertComputed(node, readsAsOne);

function readsAsOne(node: XmlElement): boolean {
  if (/^(?:p|h|para|paragraph)$/.test(localName(node.name))) return true;
  const elements = node.children.filter(isElement);
  if (elements.some(({ name }) => /^(?:r|run|t?span)$/.test(localName(name)))) return joinedText(node) !== "";
  // A tree whose nodes have both text and child nodes is not running text.
  const isInline = elements.length > 0 && elements.every(({ name }) => name !== node.name);
  return isInline && node.children.some((child) => typeof child === "string" && child.trim() !== "");
}

/** One value inside a record. */
export interface Fact {
  /** From the record. For an element's text, the path of that element. */
  path: Path;
  /** The names from the record down to the value. */
  names: string[];
  name: string;
  value: string;
  isText: boolean;
  /** How a selector on the record tests it. Absent when it lies too deep. */
  condition?: Condition;
}

function conditionFor(steps: string[], value: string, attribute?: string): Condition | undefined {
  return steps.length > MAX_CONDITION_STEPS ? undefined : { steps, attribute, operator: "=", value };
}

/** The values in a record, nearest first, up to `limit`. A paragraph gives its joined text and its own properties. */
export function factsOf(record: Json, limit = 400): Fact[] {
  const facts: Fact[] = [];
  const queue = [{ node: record, path: [] as Path, steps: [] as string[] }];
  for (const { node, path, steps } of queue) {
    if (facts.length >= limit) break;
    const enter = (child: Json, more: Path, name?: string): void => {
      if (queue.length > limit * 4) return;
      queue.push({ node: child, path: [...path, ...more], steps: name === undefined ? steps : [...steps, name] });
    };
    if (isElement(node)) {
      for (const [name, value] of Object.entries(node.attributes)) {
        if (/^xmlns\b|^xml:space$/.test(name)) continue;
        const condition = conditionFor(steps, value, name);
        facts.push({
          path: [...path, "attributes", name],
          names: [...steps, name],
          name,
          value,
          isText: false,
          condition,
        });
      }
      const isLeaf = isParagraph(node) || !node.children.some(isElement);
      const value = isLeaf ? joinedText(node) : "";
      if (isLeaf && (value !== "" || Object.keys(node.attributes).length === 0)) {
        facts.push({ path, names: steps, name: node.name, value, isText: true, condition: conditionFor(steps, value) });
      }

      const own = node.children.findIndex((child) => typeof child === "string" && child.trim() !== "");
      if (own >= 0 && !isLeaf) {
        const [value, condition] = [String(node.children[own]), conditionFor(steps, String(node.children[own]))];
        facts.push({
          path: [...path, "children", own],
          names: steps,
          name: node.name,
          value,
          isText: true,
          condition: condition && { ...condition, operator: "^=" },
        });
      }
      for (const [at, child] of node.children.entries())
        if (isElement(child) && (!isLeaf || (child.children.length > 0 && joinedText(child) === "")))
          enter(child, ["children", at], child.name);
    } else if (isScalar(node)) {
      const [value, name] = [textOf(node) ?? "", steps.at(-1) ?? ""];
      const condition: Condition | undefined =
        path.length === 1 && steps.length === 1 ? { field: name, operator: "=", value } : conditionFor(steps, value);
      if (node !== null) facts.push({ path, names: steps, name, value, isText: false, condition });
    } else if (Array.isArray(node)) {
      for (const [at, child] of node.entries()) enter(child, [at]);
    } else if (isJsonObject(node)) {
      for (const [key, child] of Object.entries(node)) enter(child, [key], key);
    }
  }
  return facts;
}

export const isFormulaFact = ({ name, value }: Pick<Fact, "name" | "value">): boolean =>
  isFormula(value) || /^(?:f|formula)$/.test(localName(name));

/** The number that a cell stores beside its formula or its displayed text. */
export const isStoredNumber = ({ name, value }: Fact): boolean => /value$|^v$/i.test(name) && /^-?\d/.test(value);

export const isPairKey = ({ name }: Pick<Fact, "name">): boolean => /^(?:name|key|path|role)$/i.test(localName(name));

const READS_AS_KEY = /^(?:[a-z/][\w./:-]*|\w+(?:[A-Z_.:/-]\w+)+)$/;

/** The key of a key-and-value pair that is written as a record, such as `<item name="ZoomValue">`. */
export function pairKeyOf(node: Json | undefined): string | undefined {
  if (!isJsonObject(node) || isTagged(node)) return undefined;
  const fields: [string, Json][] = isElement(node)
    ? [
        ...Object.entries(node.attributes),
        ...node.children
          .slice(0, 2)
          .filter(isElement)
          .map((child): [string, Json] => [child.name, child.children[0] ?? null]),
      ]
    : Object.entries(node);
  if (fields.length > 4) return undefined;
  const key = fields.find(([name]) => isPairKey({ name }))?.[1];
  return typeof key === "string" && READS_AS_KEY.test(key) ? key : undefined;
}

/** The names that the file's author gave to the nodes along a path, outermost first. */
export function namesAlong(format: Format, view: Json | undefined, path: Path): string[] {
  const names: string[] = [];
  let node = view;
  for (const [depth, step] of path.entries()) {
    const isFrame = isElement(node) || (format !== "json" && depth === 0) || (format === "sqlite" && depth === 2);
    node = valueAt(node ?? null, [step]);
    if (typeof step === "string" && !isFrame) names.push(step);
    if (isElement(node) && depth > 0) names.push(node.name);
    const key = typeof step === "number" ? pairKeyOf(node) : undefined;
    if (key) names.push(key);
  }
  return names;
}

/** The path of the outermost paragraph that holds the node, or is it. */
export function paragraphAround(view: Json | undefined, path: Path): Path | undefined {
  let node = view;
  for (const [depth, step] of path.entries()) {
    node = valueAt(node ?? null, [step]);
    if (typeof step === "number" && isParagraph(node)) return path.slice(0, depth + 1);
  }
  return undefined;
}
