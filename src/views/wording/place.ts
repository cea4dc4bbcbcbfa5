import { layoutOf } from "../formats/table";
import { type Condition, parsePointer, type Segment } from "../pointer/syntax";
import type { Format } from "../view";

const STRUCTURE = new Set(["entries", "view", "root", "children", "attributes", "groups", "tables", "rows"]);
const HEADING_STEPS = 4;

function conditionInWords(condition: Condition): string {
  const subject = "field" in condition ? condition.field : condition.attribute;
  return subject === undefined ? JSON.stringify(condition.value) : `${subject}=${condition.value}`;
}

/** An element or an entry by its name, followed by whatever else singles it out. */
function selectorInWords(conditions: Condition[], isNamed: boolean): string {
  const [first, ...rest] = conditions;
  const name = isNamed && first && "field" in first && first.field === "name" ? first.value : undefined;
  const details = (name === undefined ? conditions : rest).map(conditionInWords).join(", ");
  return `${name ?? ""}${details && `[${details}]`}`;
}

/** Views alternate between a word of their own structure, which says nothing to a reader, and a name from the file. */
function stepsInWords(segments: Segment[]): string[] {
  const steps: string[] = [];
  let structure: string | undefined;
  for (const segment of segments) {
    const key = segment.type === "key" ? segment.key : "";
    if (structure === undefined && STRUCTURE.has(key)) {
      structure = key === "view" || key === "root" ? undefined : key;
      continue;
    }
    if (segment.type === "selector") steps.push(selectorInWords(segment.conditions, structure !== "rows"));
    else if (structure === "groups") steps.push(`[${key}]`);
    else
      steps.push(
        structure === "attributes" ? `@${key}` : structure === "children" || structure === "rows" ? `#${key}` : key,
      );
    // After a group or a row comes a name, whatever it is.
    structure = structure === "groups" || structure === "rows" ? "name" : undefined;
  }
  return steps;
}

/** A pointer as a person would say it: where the change is, and what there. */
export function placeInWords(pointer: string, format: Format, isText = false): { heading: string; label: string } {
  const layout = layoutOf(format);
  if (layout === "json" || pointer === "") return { heading: "", label: pointer || "the whole file" };
  const steps = stepsInWords(parsePointer(pointer.replace(/^\/document(?=\/root)/, "")));
  if (isText && pointer.endsWith("/children/0")) steps.pop();
  // An attribute stays with its element, and a member known only by its index with all that is inside it.
  const indexed = steps.findLastIndex((step) => step.startsWith("#"));
  const own = steps.length - (steps.at(-1)?.startsWith("@") ? 2 : 1);
  const split = Math.max(
    0,
    layout === "xml" || layout === "zip"
      ? indexed >= own - 2 && indexed > 0
        ? Math.min(indexed, own)
        : own
      : Math.min(own, 1),
  );
  const above = steps.slice(0, split);
  const heading = above.length > HEADING_STEPS ? [above[0], "…", ...above.slice(2 - HEADING_STEPS)] : above;
  return { heading: heading.join(" › "), label: steps.slice(split).join(" › ") || "the root element" };
}
