import { isJsonObject, type Json } from "../core/json";
import { localName } from "../views/formats/office/elements";
import { joinedText } from "../views/joined-text";
import { type Numerals, numeralOf } from "../views/numerals";
import { findAll } from "../views/pointer/resolve";
import { deltasBetween, isMember } from "../views/tree/deltas";
import { factsOf, isParagraph } from "../views/tree/nodes";
import type { Part } from "../views/tree/parts";
import { isElement, type Path, valueAt, type XmlElement } from "../views/view";
import type { RequiredChange, Signs } from "./guide";
import { label, type Mutation, sample } from "./mutation";
import { nearMiss, rewritten, withText } from "./rewrite";

// Alterations that change nothing a person would see, so that a fair grader passes them.

function withDecimalsPadded(node: Json, path: Path, numerals: Numerals): Json {
  if (typeof node === "string") {
    const isDecimal = /^-?\d+\.\d+$/.test(node) && numeralOf(node) !== undefined && numerals(path) !== "text";
    return isDecimal ? node + "0".repeat(15) : node;
  }
  if (Array.isArray(node)) return node.map((member, index) => withDecimalsPadded(member, [...path, index], numerals));
  if (!isJsonObject(node)) return node;
  return Object.fromEntries(
    Object.entries(node).map(([key, member]) => [key, withDecimalsPadded(member, [...path, key], numerals)]),
  );
}

export function* respell(part: Part): Generator<Mutation> {
  if (part.format !== "xml" && part.format !== "keyfile") return;
  const view = withDecimalsPadded(part.view, [], part.numerals);
  if (!Bun.deepEquals(view, part.view))
    yield { kind: "respell_number", when: "decimal numbers are written with all the digits of a float", part, view };
}

/** An element with one stretch of text in it, as two like elements that share the text. */
function halves(run: XmlElement): XmlElement[] | undefined {
  const texts = findAll(run, [{ type: "descend" }]).filter(
    ({ path, value }) => typeof value === "string" && typeof path.at(-1) === "number",
  );
  const text = joinedText(run);
  if (texts.length !== 1 || text.length < 2 || texts[0]?.value !== text) return undefined;
  return [text.slice(0, text.length >> 1), text.slice(text.length >> 1)].map(
    (half) => rewritten(run, texts[0]?.path ?? [], () => half) as XmlElement,
  );
}

export function* splitRuns(part: Part, edits: readonly RequiredChange[]): Generator<Mutation> {
  // A resolved view has its runs joined, however the file splits them.
  if (part.format !== "xml" || part.isResolved) return;
  const paragraphs = findAll(part.view, [{ type: "descend" }]).filter(
    ({ value }) => isElement(value) && isParagraph(value) && joinedText(value).length > 1,
  );
  const edited = edits.flatMap(({ newPath = [] }) => (isParagraph(valueAt(part.view, newPath)) ? [newPath] : []));
  for (const path of [...sample(edited, 2), ...sample(paragraphs, 2).map((found) => found.path)]) {
    const paragraph = valueAt(part.view, path) as XmlElement;
    const children = paragraph.children.flatMap(
      (child) => (isElement(child) && /^(?:r|span)$/.test(localName(child.name)) && halves(child)) || [child],
    );
    if (children.length === paragraph.children.length) continue;
    yield {
      kind: "split_runs",
      when: `${label(paragraph)} is split into more runs`,
      part,
      view: rewritten(part.view, path, () => ({ ...paragraph, children })),
    };
  }
}

const changedAt = (view: Json, paths: readonly Path[], change: (text: string) => string): Json =>
  paths.reduce((current, path) => rewritten(current, path, (held) => withText(held, change)), view);

export function* renumber(
  { part, newPath = [], after = null, ...edit }: RequiredChange,
  signs: Signs,
): Generator<Mutation> {
  if (edit.kind !== "added" || !isMember({ ...edit, newPath })) return;
  const ids = factsOf(after)
    .filter(signs.isHandedOut)
    .map(({ path }) => [...newPath, ...path]);
  const view = changedAt(part.view, ids, (id) =>
    numeralOf(id) === undefined ? nearMiss(id, id.match(/\d/g) ?? []) : String(Number(id) + 1000),
  );
  if (ids.length > 0)
    yield { kind: "renumber_ids", when: `the new record ${label(after)} gets another id`, part, view };
}

function later(text: string, signs: Signs): string {
  if (numeralOf(text) !== undefined) return String(Math.round(Number(text) * 1.0001));
  const nextYear = (date: string): string => date.replace(/(?:19|20)\d\d/, (year) => String(Number(year) + 1));
  const moved = signs.datesIn(text).reduce((rest, spelled) => rest.replace(spelled, nextYear), text);
  return moved.replace(/(?<=\d:\d\d:)\d/, (tens) => String((Number(tens) + 1) % 6));
}

/** Moves every moment that the solution wrote and the prompt does not state. */
export function* postpone(part: Part, seed: Json, signs: Signs): Generator<Mutation> {
  const known = new Set(
    factsOf(part.format === "xml" ? (valueAt(seed, ["root"]) ?? null) : seed, 5000).map(({ value }) => value),
  );
  const moments = deltasBetween(part, seed, part.view).flatMap(({ newPath, after }) =>
    newPath && after !== undefined
      ? factsOf(after)
          .filter(
            ({ value }) =>
              value.length < 200 &&
              signs.isStamp(value) &&
              (part.format !== "text" || signs.datesIn(value).length > 0) &&
              !known.has(value),
          )
          .map(({ path }) => [...newPath, ...path])
      : [],
  );
  if (moments.length > 0)
    yield {
      kind: "change_timestamps",
      when: "it is saved at another time",
      part,
      view: changedAt(part.view, moments.slice(0, 200), (text) => later(text, signs)),
    };
}
