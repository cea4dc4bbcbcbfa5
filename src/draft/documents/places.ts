import { type Patch, withPatches } from "../../checks/sameness/changes";
import type { Json } from "../../core/json";
import { Locator } from "../../views/diff/locator";
import { Selectors } from "../../views/diff/selectors";
import { findAll } from "../../views/pointer/resolve";
import { type Condition, formatPlace, keySegment, type Segment, selectorSegment } from "../../views/pointer/syntax";
import { isScalar, labelOf } from "../../views/tree/leaves";
import { type Format, isElement, type Path, valueAt } from "../../views/view";

const ANY: Segment = { type: "glob", pieces: ["", ""] };

export const named = (value: string): Condition => ({ field: "name", operator: "=", value });
export const withAttribute = (attribute: string, value: string, steps: string[] = []): Condition => ({
  steps,
  attribute,
  operator: "=",
  value,
});

/** The element that a value is all of, as in `<zoom>2</zoom>` or `<property name="zoom" value="2"/>`. Otherwise the value's own path. */
export function holderOf(view: Json, path: Path): Path {
  const holder = valueAt(view, path.slice(0, -2));
  if (path.length < 4 || !isElement(holder) || !isScalar(valueAt(view, path))) return path;
  const others = Object.keys(holder.attributes).filter((key) => key !== labelOf(holder) && key !== "type");
  const isAlone =
    path.at(-2) === "children"
      ? others.length === 0 && holder.children.length === 1
      : others.length === 1 && holder.children.length === 0 && path.at(-1) === "value";
  return isAlone ? path.slice(0, -2) : path;
}

/** The place of this field in every like record. */
export function shapeOf(format: Format, view: Json, path: Path, holder = holderOf(view, path)): string {
  let node: Json | undefined = view;
  const segments = holder.map((step, depth): Segment => {
    node = valueAt(node ?? null, [step]);
    if (typeof step === "string" || (isScalar(node) && (format === "text" || path[depth - 1] === "children")))
      return keySegment(step);
    if (!isElement(node))
      return path[depth - 1] === "entries" ? selectorSegment([named(String(valueAt(node ?? null, ["name"])))]) : ANY;
    const label = depth === holder.length - 1 ? labelOf(node) : undefined;
    return selectorSegment([named(node.name), ...(label ? [withAttribute(label, node.attributes[label] ?? "")] : [])]);
  });
  return formatPlace(segments);
}

/** Names nodes of a view by content that every right solution has. */
export class Places {
  readonly #locator: Locator;
  readonly #masked: Json;

  /** No selector leans on a value at one of the `unsteady` paths, nor on one of the `localTexts`. */
  constructor(
    readonly view: Json,
    unsteady: readonly Path[],
    readonly localTexts: readonly string[],
    /** The records whose key is made up, and which are therefore named by a field. */
    readonly renamed: readonly Path[] = [],
  ) {
    const masks = unsteady
      .filter((path) => isScalar(valueAt(view, path)))
      .map(
        (path): Patch => (typeof path.at(-1) === "number" ? { op: "set", path, value: "" } : { op: "remove", path }),
      );
    this.#masked = withPatches(view, masks);
    this.#locator = new Locator(this.#masked);
  }

  segmentsOf(path: Path): Segment[] {
    let node: Json | undefined = this.view;
    return this.#locator.segmentsOf(path).map((segment, depth) => {
      const [parent, step] = [node ?? null, path[depth] ?? 0];
      node = valueAt(parent, [step]);
      const record = path.slice(0, depth + 1);
      if (this.renamed.some((each) => Bun.deepEquals(each, record))) {
        const members = valueAt(this.#masked, record.slice(0, -1)) ?? {};
        const conditions = new Selectors(Object.values(members)).of(
          Object.keys(members).indexOf(String(step)),
          undefined,
        );
        return conditions ? selectorSegment(conditions) : segment;
      }
      if (segment.type !== "selector") return segment;
      const isLocal = segment.conditions.some(({ value }) => this.localTexts.some((text) => value.includes(text)));
      const found = isLocal ? [] : findAll(parent, [segment]);
      return found.length === 1 && found[0]?.path[0] === step ? segment : keySegment(step);
    });
  }

  of(path: Path): string {
    return formatPlace(withoutLocalTexts(this.segmentsOf(path), this.localTexts));
  }
}

function withoutHome(condition: Condition, localTexts: readonly string[]): Condition {
  const local = localTexts.find((text) => condition.value.includes(text));
  return local ? { ...condition, operator: "*=", value: condition.value.split(local).at(-1) ?? "" } : condition;
}

/** A key that spells the captured home becomes a glob, and a selector looks for what follows the home. */
export const withoutLocalTexts = (segments: readonly Segment[], localTexts: readonly string[]): Segment[] =>
  segments.map((segment) => {
    if (segment.type === "selector")
      return selectorSegment(segment.conditions.map((each) => withoutHome(each, localTexts)));
    const local = segment.type === "key" && localTexts.find((text) => segment.key.includes(text));
    return local ? { type: "glob", pieces: segment.key.split(local) } : segment;
  });
