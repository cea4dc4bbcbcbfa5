import type { Json } from "../../core/json";
import { type Document, type Path, type Unviewed, valueAt } from "../../views/view";
import { traitsOf } from "./traits";

const indexesByOrigin = new WeakMap<number[], Map<string | number, number>>();

/** Whether a normal form holds a node of the untouched view for its own sake, and not only as the way to another. */
export function isCompared(form: Json | undefined, path: Path): boolean {
  let node = form;
  for (const step of path) {
    const { origins } = traitsOf(node);
    const indexes =
      origins && indexesByOrigin.getOrInsertComputed(origins, () => new Map(origins.map((origin, at) => [origin, at])));
    node = valueAt(node ?? null, [indexes ? (indexes.get(step) ?? -1) : step]);
  }
  return node !== undefined && !traitsOf(node).partial;
}

/**
 * What a document's view leaves out, at the nodes that its normal form compares. How a key is spelled or repeated is
 * not compared where the `other` side lacks it, since a new key may be harmless.
 */
export function keptUnviewed(
  { unviewed = [] }: Document,
  wanted: Unviewed["kind"],
  form: Json | undefined,
  other: Json | undefined,
): string[] {
  const isOnBothSides = (path: Path): boolean => {
    const firstMember = path.findIndex((step) => typeof step === "number");
    return valueAt(other ?? null, firstMember < 0 ? path : path.slice(0, firstMember)) !== undefined;
  };
  return unviewed
    .filter(
      ({ kind, path }) => kind === wanted && isCompared(form, path) && (kind === "comment" || isOnBothSides(path)),
    )
    .map(({ text }) => text);
}
