import { isJsonObject, type Json } from "../../core/json";
import { layoutOf } from "../formats/table";
import { type Format, isElement, isTagged, type Path, valueAt, type XmlElement } from "../view";

/** What the file calls a node, in any format. */
export interface Naming {
  /** From the outside in, without the words of the view's own structure. */
  names: readonly string[];
  /** Whether it lies in one of several like records, where a name is the user's and not the application's. */
  isInRecord: boolean;
}

/** One scalar of a view. */
export interface Leaf extends Naming {
  path: Path;
  value: Json;
}

const LABEL = /^(?:\w+:)?(?:name|key|path|role)$/i;
const WORDY_ID = /^[A-Za-z_-]+$/;
const STRUCTURE = new Set(["groups", "tables", "rows", "entries", "view", "root", "document", "lines"]);
const VALUE = /^(?:\w+:)?val(?:ue)?$/i;

/** The attribute that says which setting or property an element is, as in `<property name="zoom" value="2"/>`. */
export const labelOf = ({ attributes }: XmlElement): string | undefined =>
  Object.keys(attributes).find((key) => LABEL.test(key));

/** The name that says what a value is. `value` says nothing. */
export const ownName = (names: readonly string[]): string => names.findLast((name) => !VALUE.test(name)) ?? "";

/** The lower-case words of a name in any convention: `showLineNumbers`, `side-pane`, `XMLFile2`. */
export const wordsOf = (name: string): string[] =>
  (name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+/gu) ?? []).map((word) => word.toLowerCase());

export const isScalar = (value: Json | undefined): boolean =>
  typeof value !== "object" || value === null || isTagged(value);

const repeatedKinds = new WeakMap<Json[], Set<string>>();

/** What members must share to be records of one kind: an element's name, or nothing. */
export const kindOf = (member: Json | undefined): string => (isElement(member) ? member.name : "");

function hasLikeSiblings(members: Json[], member: Json): boolean {
  const repeated = repeatedKinds.getOrInsertComputed(members, () => {
    const seen = new Set<string>();
    return new Set(members.map(kindOf).filter((kind) => seen.has(kind) || !seen.add(kind)));
  });
  return repeated.has(kindOf(member));
}

/** `role` is the part that `parent` plays in an element, if any. */
function namingBelow(above: Naming, parent: Json, step: string | number, role: string | number | undefined): Naming {
  const node = valueAt(parent, [step]) ?? null;
  if (isElement(parent)) return above;
  const label =
    isElement(node) && (node.attributes[labelOf(node) ?? ""] ?? WORDY_ID.exec(node.attributes.id ?? "")?.[0]);
  const own = isElement(node) ? [node.name, ...(label ? [label] : [])] : [];
  if (!Array.isArray(parent)) return { ...above, names: [...above.names, ...(own.length > 0 ? own : [String(step)])] };
  const isEntry = role === "entries" && isJsonObject(node) && "sha256" in node;
  if (isEntry) return { ...above, names: [...above.names, String(node.name)] };
  const isRecord = !isScalar(node) && (role === "rows" || hasLikeSiblings(parent, node));
  return { names: [...above.names, ...own], isInRecord: above.isInRecord || isRecord };
}

export function namingAt(format: Format, view: Json, path: Path): Naming {
  let [naming, node]: [Naming, Json] = [{ names: [], isInRecord: false }, view];
  for (const [depth, step] of path.entries()) {
    naming = namingBelow(naming, node, step, path[depth - 1]);
    node = valueAt(node, [step]) ?? null;
  }
  const isOwnKey = layoutOf(format) === "json";
  return isOwnKey ? naming : { ...naming, names: naming.names.filter((name) => !STRUCTURE.has(name)) };
}

function* leavesBelow(node: Json, path: Path, naming: Naming): Generator<Leaf> {
  if (isScalar(node)) return yield { ...naming, path, value: node };
  const steps = Array.isArray(node)
    ? node.keys()
    : isElement(node)
      ? ["attributes", "children"]
      : Object.keys(node ?? {});
  for (const step of steps) {
    if (typeof step === "string" && /^xmlns(?::|$)/.test(step)) continue;
    yield* leavesBelow(valueAt(node, [step]) ?? null, [...path, step], namingBelow(naming, node, step, path.at(-1)));
  }
}

/** The scalars at or below a path. An element's own name is not among them. */
export function leavesAt(format: Format, view: Json, path: Path): Iterable<Leaf> {
  const node = valueAt(view, path);
  return node === undefined ? [] : leavesBelow(node, path, namingAt(format, view, path));
}
