import { isJsonObject, type Json } from "../../core/json";
import { joinedText } from "../../views/joined-text";
import { textOf } from "../../views/pointer/match";
import { findAll } from "../../views/pointer/resolve";
import { keySegment, parsePlace, type Segment, selectorSegment } from "../../views/pointer/syntax";
import { factsOf, isScalar, kindCondition, pairKeyOf } from "../../views/tree/nodes";
import type { Part } from "../../views/tree/parts";
import { isElement, isTagged, type Path, valueAt } from "../../views/view";
import type { Prompt } from "../prompt/prompt";
import { holdsTime, isIdCounter, signAmong } from "../signs";

const ANY: Segment = { type: "glob", pieces: ["", ""] };
const DESCEND: Segment = { type: "descend" };

const COLUMN_WIDTHS = parsePlace("/**/[name=columns]/attributes/*width");
const FORMULA_RESULTS = ["attributes/value", "children"].map((result) =>
  parsePlace(`/**/[name=cell][@formula*=]/${result}`),
);

/** What follows from other cells. A column widens by itself for what is typed into it. */
function derivedPlaces(view: Json, prompt: Prompt): Segment[][] {
  const holds = (place: Segment[]): boolean => findAll(view, place.slice(0, 2)).length > 0;
  return [...FORMULA_RESULTS, ...(prompt.asksFor("geometry") ? [] : [COLUMN_WIDTHS])].filter(holds);
}

function anyOfKind(member: Json | undefined): Segment {
  const key = pairKeyOf(member);
  const pair =
    key === undefined
      ? []
      : factsOf(member ?? null, 6)
          .filter(({ value }) => value === key)
          .flatMap(({ condition }) => condition ?? []);
  const conditions = [...kindCondition(member), ...pair.slice(0, 1)];
  return conditions.length > 0 ? selectorSegment(conditions) : ANY;
}

/** A place for this node and all that play its part in other records. */
export function shapeOf(format: Part["format"], view: Json, path: Path): Segment[] {
  const segments = path.map((step, depth) =>
    typeof step === "number" ? anyOfKind(valueAt(view, path.slice(0, depth + 1))) : keySegment(step),
  );
  if (format !== "xml") return segments;
  const keyed = path.findLastIndex(
    (step, depth) => typeof step === "number" && pairKeyOf(valueAt(view, path.slice(0, depth + 1))),
  );
  const innermost = path.findLastIndex(
    (step, depth) => typeof step === "number" && isElement(valueAt(view, path.slice(0, depth + 1))),
  );
  const from = keyed >= 0 && innermost - keyed <= 2 ? keyed : innermost;
  return from > 2 ? [DESCEND, ...segments.slice(from)] : segments;
}

const hasProse = (node: Json): boolean =>
  /\p{L}{2}\s+\p{L}{2}/u.test(
    isElement(node)
      ? joinedText(node)
      : factsOf(node, 50)
          .map(({ value }) => value)
          .join("/"),
  );

/**
 * Places that record how a document was looked at, or when it was saved. Another route changes them even where the
 * demonstration happened not to.
 */
export function passingPlaces({ format, view, entry, isResolved }: Part, prompt: Prompt): Segment[][] {
  if (isResolved) return derivedPlaces(view, prompt);
  const places: Segment[][] = [];
  const signs = new Map<string, string | undefined>();
  const counters = new Map<string, boolean>();
  const isAbout = signAmong([entry], ["about"], prompt) !== undefined;
  const isPassing = (name: string, node: Json): boolean => {
    if (isScalar(node) && counters.getOrInsertComputed(name, isIdCounter)) return true;
    if (isAbout && isElement(node) && /^\d+$/.test(joinedText(node))) return true;
    const sign = signs.getOrInsertComputed(name, () =>
      signAmong([name], ["view", "history", "time", "upkeep"], prompt),
    );
    if (sign === "time")
      return isScalar(node) || isElement(node) ? holdsTime(textOf(node) ?? "") || textOf(node) === "0" : false;
    // A column or field called "count" or "version" may be content; a whole element without text hardly is.
    if (sign === "upkeep") return isElement(node) && node.children.some(isElement) && joinedText(node) === "";
    return sign !== undefined && !hasProse(node);
  };
  const visit = (node: Json, path: Path): void => {
    if (Array.isArray(node)) {
      // Rows of a table all have the same columns.
      for (const [index, member] of node.slice(0, format === "sqlite" ? 1 : undefined).entries()) {
        const names = [isElement(member) ? member.name : undefined, pairKeyOf(member)];
        if (names.some((name) => name !== undefined && isPassing(name, member)))
          places.push(shapeOf(format, view, [...path, index]));
        else visit(member, [...path, index]);
      }
    } else if (isElement(node)) {
      for (const [name, value] of Object.entries(node.attributes)) {
        // A date on the root element is the document's own stamp.
        if (path.length === 1 && holdsTime(value) && !name.startsWith("xmlns") && value.length < 40)
          places.push([...path, "attributes", name].map(keySegment));
        else if (!name.startsWith("xmlns") && isPassing(name, value))
          places.push([DESCEND, keySegment("attributes"), keySegment(name)]);
      }
      visit(node.children, [...path, "children"]);
    } else if (isJsonObject(node) && !isTagged(node)) {
      for (const [key, member] of Object.entries(node)) {
        if (!isPassing(key, member)) visit(member, [...path, key]);
        else places.push(format === "json" ? [DESCEND, keySegment(key)] : shapeOf(format, view, [...path, key]));
      }
    }
  };
  if (format !== "text" && format !== "binary") visit(view, []);
  return places;
}
