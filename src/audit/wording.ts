import { isJsonObject, type Json } from "../core/json";
import { likenessOf } from "../views/formats/table";
import { textOf } from "../views/pointer/match";
import { isScalar } from "../views/tree/leaves";
import { isElement, type Path, valueAt } from "../views/view";
import { wordsOf } from "./record-words";

const MOST_CHARACTERS = 60;
const MOST_STEPS = 4;
/** Keys of a view's own frame, which say nothing to a reader. */
const FRAME = new Set(["entries", "view", "root", "children", "attributes", "groups", "tables", "document"]);

/** A value in quotes. A long one is cut down to the stretch in which it differs from `other`. */
export function quoted(value: Json | undefined, other?: Json): string {
  if (likenessOf(value)) return "other pixels";
  if (typeof value !== "string") return textOf(value ?? null) ?? "null";
  if (value.length <= MOST_CHARACTERS) return JSON.stringify(value);
  let start = 0;
  while (typeof other === "string" && start < value.length && value[start] === other[start]) start++;
  start = Math.max(0, start - MOST_CHARACTERS / 3);
  const stretch = value.slice(start, start + MOST_CHARACTERS).toWellFormed();
  return JSON.stringify(`${start > 0 ? "…" : ""}${stretch}${start + MOST_CHARACTERS < value.length ? "…" : ""}`);
}

function stepInWords(holder: Json | undefined, step: string | number, node: Json): string {
  if (typeof step === "string") return step;
  if (!isElement(node)) {
    const words = isScalar(node) ? undefined : wordsOf(node);
    return words === undefined ? `item ${step + 1}` : quoted(words);
  }
  const alike = (Array.isArray(holder) ? holder : []).filter((each) => isElement(each) && each.name === node.name);
  if (alike.length < 2) return node.name;
  const words = wordsOf(node);
  return `${node.name} ${words === undefined ? alike.indexOf(node) + 1 : quoted(words)}`;
}

/** Where a node is, as in `rooms › "Cellar" › window` or `line 3`. */
export function placeInWords(view: Json, path: Path): string {
  const [top, line] = path;
  if (top === "lines" && typeof line === "number" && path.length === 2) return `line ${line + 1}`;
  const steps = path.flatMap((step, depth) => {
    const holder = valueAt(view, path.slice(0, depth));
    const node = valueAt(holder ?? null, [step]) ?? null;
    if (typeof step === "string" && (FRAME.has(step) || step === "") && !isScalar(node)) return [];
    return path[depth - 1] === "children" && typeof node === "string" ? "text" : stepInWords(holder, step, node);
  });
  return steps.slice(-MOST_STEPS).join(" › ") || "the content";
}

/** Where a node is and, for a value, what it holds. */
export function nodeInWords(view: Json, path: Path): string {
  const node = valueAt(view, path);
  const hasValue = isScalar(node) && !likenessOf(node) && !isJsonObject(node);
  return hasValue ? `${placeInWords(view, path)} (${quoted(node)})` : placeInWords(view, path);
}
