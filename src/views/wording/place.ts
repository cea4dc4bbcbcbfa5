import { type Condition, parsePointer, type Segment } from "../pointer";
import type { Format } from "../view";

/** The steps of a view's own structure, which say nothing to a reader. */
const SCAFFOLDING = new Set(["entries", "view", "root", "children", "groups", "tables", "rows"]);
const LABEL_STEPS = 2;
const HEADING_STEPS = 3;

function conditionInWords(condition: Condition): string {
  const subject = "field" in condition ? condition.field : condition.attribute;
  return subject === undefined ? JSON.stringify(condition.value) : `${subject}=${condition.value}`;
}

function stepInWords(segment: Segment, parent: string | undefined): string {
  if (segment.type === "key")
    return parent === "attributes" ? `@${segment.key}` : parent === "children" ? `#${segment.key}` : segment.key;
  const [first, ...rest] = segment.type === "selector" ? segment.conditions : [];
  if (!first) return "";
  const isNamed = "field" in first && first.field === "name" && (parent === "children" || parent === "entries");
  const details = (isNamed ? rest : [first, ...rest]).map(conditionInWords).join(", ");
  return `${isNamed ? first.value : ""}${details && `[${details}]`}`;
}

/** A pointer as a person would say it: where the change is, and what there. */
export function placeInWords(pointer: string, format: Format): { heading: string; label: string } {
  if (format === "json" || pointer === "") return { heading: "", label: pointer || "the whole file" };
  const steps: string[] = [];
  let scaffold: string | undefined;
  let anchor = 0;
  for (const segment of parsePointer(pointer)) {
    const key = segment.type === "key" ? segment.key : "";
    const holdsNames = scaffold === "attributes" || scaffold === "groups" || scaffold === "tables";
    const isKeyName = format === "keyfile" || format === "dconf" ? steps.length > 0 : holdsNames;
    if (
      !isKeyName &&
      !holdsNames &&
      (SCAFFOLDING.has(key) || key === "attributes") &&
      (format !== "sqlite" || steps.length < 2)
    ) {
      scaffold = key;
      continue;
    }
    steps.push(scaffold === "groups" ? `[${key}]` : stepInWords(segment, scaffold));
    // What follows the last named thing, such as a cell's index and an attribute, belongs to the label.
    if (segment.type === "selector" && segment.conditions.length > 1) anchor = steps.length;
    scaffold = undefined;
  }
  const split = Math.min(
    steps.length - 1,
    format === "xml" || format === "zip" ? Math.max(anchor, steps.length - LABEL_STEPS - 1, 1) : 1,
  );
  const above = steps.slice(0, Math.max(split, 0));
  const heading = above.length > HEADING_STEPS + 1 ? [above[0], "…", ...above.slice(1 - HEADING_STEPS)] : above;
  return { heading: heading.join(" › "), label: steps.slice(Math.max(split, 0)).join(" › ") || "the root element" };
}
