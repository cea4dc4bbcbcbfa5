import { isLabel } from "../../checks/sameness/preferences";
import { isJsonObject, type Json } from "../../core/json";
import { formatPlace, keySegment, type Segment, selectorSegment } from "../../views/pointer/syntax";
import { isScalar, labelOf, leavesAt, namingAt } from "../../views/tree/leaves";
import { holdsRandomId } from "../../views/tree/values";
import { type Document, isElement, type Path, valueAt, type XmlElement } from "../../views/view";
import { named, withAttribute } from "../documents/places";
import { namesSettings } from "../priors";

/** One value under a name. A list is one value. */
export interface Setting {
  segments: Segment[];
  /** One path, or for elements that nothing tells apart, one each. */
  paths: Path[];
  names: readonly string[];
  value: Json;
}

function selectorOf(element: XmlElement): Segment {
  const label = labelOf(element) ?? ("id" in element.attributes ? "id" : undefined);
  const own = label ? [withAttribute(label, element.attributes[label] ?? "")] : [];
  // Several elements may share a path, and each hold one named setting.
  const child = label?.endsWith("path") ? element.children.find(isElement) : undefined;
  const inner = child && labelOf(child);
  const below = inner ? [withAttribute(inner, child.attributes[inner] ?? "", [child.name])] : [];
  return selectorSegment([named(element.name), ...own, ...below]);
}

/** The settings of a file in any format, by their place. */
export function settingsIn(document: Document | undefined): Map<string, Setting> {
  const settings = new Map<string, Setting>();
  if (!document) return settings;
  const { format, view } = document;
  const add = (segments: Segment[], paths: Path[], value: Json): void => {
    const { names } = namingAt(format, view, paths[0] ?? []);
    settings.set(formatPlace(segments), { segments, paths, value, names });
  };
  function walk(node: Json, path: Path, segments: Segment[]): void {
    const below = (...steps: (string | number)[]): [Path, Segment[]] => [
      [...path, ...steps],
      [...segments, ...steps.map(keySegment)],
    ];
    if (isElement(node)) {
      for (const [key, value] of Object.entries(node.attributes)) {
        const [at, place] = below("attributes", key);
        if (!isLabel(view, at) && !key.startsWith("xmlns")) add(place, [at], value);
      }
      const [children, place] = below("children");
      if (node.children.length === 1 && typeof node.children[0] === "string")
        walk(node.children[0], ...below("children", 0));
      const elements = [...node.children.entries()].filter((entry): entry is [number, XmlElement] =>
        isElement(entry[1]),
      );
      for (const alike of Map.groupBy(elements, ([, child]) => formatPlace([selectorOf(child)])).values()) {
        const [index, child] = alike[0] as [number, XmlElement];
        const [paths, members] = [alike.map(([at]) => [...children, at]), alike.map(([, each]) => each)];
        if (alike.length === 1) walk(child, [...children, index], [...place, selectorOf(child)]);
        else add([...place, selectorOf(child)], paths, members);
      }
    } else if (isJsonObject(node) && !isScalar(node))
      for (const [key, member] of Object.entries(node)) walk(member, ...below(key));
    else add(segments, [path], node);
  }
  const top = format === "xml" ? ["root"] : [];
  walk(valueAt(view, top) ?? null, top, top.map(keySegment));
  return settings;
}

/** The outermost elements that hold none of these settings. */
export function elementsWithout(document: Document | undefined, held: readonly Setting[]): Segment[][] {
  const ways = new Set(
    held.flatMap(({ segments }) => segments.map((_, depth) => formatPlace(segments.slice(0, depth + 1)))),
  );
  const whole = new Set(held.map(({ segments }) => formatPlace(segments)));
  const below = (element: XmlElement, segments: Segment[]): Segment[][] =>
    element.children.filter(isElement).flatMap((child) => {
      const own = [...segments, keySegment("children"), selectorOf(child)];
      return whole.has(formatPlace(own)) ? [] : ways.has(formatPlace(own)) ? below(child, own) : [own];
    });
  return document?.format === "xml" && document.view ? below(document.view.root, [keySegment("root")]) : [];
}

/** A document with nothing but what lies at these paths. */
export function narrowed(document: Document, paths: readonly Path[]): Document {
  const keep = (node: Json, below: readonly Path[]): Json => {
    if (below.some((path) => path.length === 0)) return node;
    const steps = [...Map.groupBy(below, (path) => path[0] ?? 0)];
    const kept = steps.map(([step, all]) => {
      const rest = all.map((path) => path.slice(1));
      return [step, keep(valueAt(node, [step]) ?? null, rest)] as const;
    });
    if (Array.isArray(node)) return kept.map(([, member]) => member);
    if (!isElement(node)) return Object.fromEntries(kept);
    const { attributes = {}, children = [] } = Object.fromEntries(kept);
    const labels = Object.entries(node.attributes).filter(([key]) => key === labelOf(node) || key === "id");
    return { name: node.name, attributes: { ...Object.fromEntries(labels), ...(attributes as object) }, children };
  };
  return { format: document.format, view: keep(document.view, paths), error: null } as Document;
}

const MOST_LEAVES_WEIGHED = 2000;

/** Whether a hidden file is mostly named values. Otherwise it is a store of records, such as bookmarks or contacts. */
export function holdsSettings(name: string, { format, view }: Document): boolean {
  if (format === "keyfile" && Object.keys(valueAt(view, ["groups"]) ?? {}).some(holdsRandomId)) return false;
  if (format === "keyfile" || format === "dconf" || format === "prefs") return true;
  if (!["xml", "json", "yaml", "toml"].includes(format) || Array.isArray(view) || isScalar(view)) return false;
  if (namesSettings(name)) return true;
  const leaves = Iterator.from(leavesAt(format, view, []))
    .take(MOST_LEAVES_WEIGHED)
    .filter(({ path }) => !isLabel(view, path))
    .toArray();
  const isNamedValue = (path: Path): boolean => {
    const owner = valueAt(view, path.slice(0, -2));
    return isElement(owner) && labelOf(owner) !== undefined && (path.at(-1) === "value" || owner.children.length === 1);
  };
  const isOneOfFields = (path: Path): boolean =>
    path.at(-2) === "attributes" &&
    path.at(-1) !== "value" &&
    Object.keys(valueAt(view, path.slice(0, -1)) ?? {}).length > 2;
  // An object whose values all have the same keys is a list of named records.
  const isInLikeObjects = (path: Path): boolean =>
    path.some((_, depth) => {
      const members = Object.values(valueAt(view, path.slice(0, depth)) ?? {}).slice(0, 3);
      const keys = members.map((member) => (isJsonObject(member) ? Object.keys(member).sort().join() : ""));
      return format !== "xml" && keys.length > 1 && keys[0] !== "" && new Set(keys).size === 1;
    });
  const ofRecords = leaves.filter(
    ({ path, names, isInRecord }) =>
      names.some(holdsRandomId) || isInLikeObjects(path) || isOneOfFields(path) || (isInRecord && !isNamedValue(path)),
  );
  return ofRecords.length * 2 < Math.max(leaves.length, Number(format !== "xml")) && !holdsRandomId(name);
}
