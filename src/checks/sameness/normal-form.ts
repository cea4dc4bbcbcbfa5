import { canonicalJson, isJsonObject, type Json, type JsonObject } from "../../core/json";
import { hasUnorderedComponents } from "../../views/formats/content-lines";
import { mayBeRespelled } from "../../views/formats/office/alike";
import { sortedBy } from "../../views/formats/office/elements";
import { asPlainChain } from "../../views/formats/office/formulas";
import { RESOLVED_KEYS } from "../../views/formats/office/resolved-view";
import { type Shape, shapeBelow } from "../../views/formats/reader";
import { plainStyle } from "../../views/formats/style-attribute";
import { numeralsOf, READERS } from "../../views/formats/table";
import { joinedText } from "../../views/joined-text";
import { type Numerals, numeralOf, plainNumeral, sameNumeralBy } from "../../views/numerals";
import type { Segment } from "../../views/pointer/syntax";
import {
  asData,
  type Format,
  isElement,
  isTagged,
  type Layout,
  valueAt,
  type XmlElement,
  type XmlNode,
} from "../../views/view";
import { mergeRuns } from "./joined-runs";
import { type Marks, marksOf, type Rules } from "./marks";
import { traitsOf, withTraits } from "./traits";
import { rejoined, verbatim } from "./verbatim";

/** The part that a node plays in its view. */
type Role =
  | Layout
  | Shape
  | ("element" | "attributes" | "children" | "groups" | "group" | "tables" | "table" | "rows" | "entries" | "entry");

const roleOfView = (format: Format): Role => READERS[format].shape ?? READERS[format].layout;

/** The role of an object's member. Undefined for one that is bookkeeping or spelling, and not content. */
function roleOfMember(role: Role, owner: JsonObject, key: string): Role | undefined {
  if (typeof role === "object") return shapeBelow(role, key).aside ? undefined : shapeBelow(role, key);
  switch (role) {
    case "text":
      return key === "lines" ? "json" : undefined;
    case "xml":
      return key === "root" ? "element" : undefined;
    case "element":
      return key === "attributes" || key === "children" ? key : "json";
    case "attributes":
      return key === "xmlns" || key.startsWith("xmlns:") || key === "xml:space" ? undefined : "json";
    case "keyfile":
    case "dconf":
      return "groups";
    case "groups":
      return "group";
    case "group":
      return "json";
    case "sqlite":
      return key === "tables" ? key : key === "schema" ? "group" : undefined;
    case "tables":
      return "table";
    case "table":
      return key === "truncated" ? undefined : key === "rows" ? key : "json";
    case "zip":
      return key === "entries" ? key : RESOLVED_KEYS.some((each) => each === key) ? "xml" : undefined;
    case "entry": {
      const hasView = owner.error === null && owner.format !== "binary";
      if (key === "view") return hasView ? roleOfView(owner.format as Format) : undefined;
      return key === "name" || key === "kind" || (key === "sha256" && !hasView) ? "json" : undefined;
    }
    default:
      return "json";
  }
}

const SHEETS_AND_SLIDES = ["sheet", "page", "slide"];

/** In SVG, a later shape is painted over an earlier one. */
const SVG_GROUP = /^(?:svg:)?(?:svg|g)$/;
const SVG_SHAPES = "g path rect circle ellipse line polyline polygon text image use"
  .split(" ")
  .flatMap((name) => [name, `svg:${name}`]);

const isFolderEntry = (entry: JsonObject): boolean => entry.size === 0 && String(entry.name).endsWith("/");

const SETTINGS_ROLES: ReadonlySet<Role> = new Set(["json", "attributes", "keyfile", "dconf", "groups", "group"]);

const isSwitch = (value: Json): boolean =>
  typeof value === "boolean" || (typeof value === "string" && /^(?:true|false|yes|no|on|off)$/i.test(value));

function harmlessKeysOf(
  kept: JsonObject,
  role: Role,
  marks: Marks | undefined,
  { newKeys }: Rules,
): Set<string> | undefined {
  if (newKeys === undefined || !SETTINGS_ROLES.has(role) || marks?.unusual) return undefined;
  const harmless = Object.entries(kept).filter(([key, value]) => {
    const own = marks?.below.get(key);
    if (newKeys === "any" || own?.unusual || own?.leadsUnusual || (isJsonObject(value) && !isTagged(value)))
      return false;
    return newKeys === "none" || !(isSwitch(value) || (newKeys === "digits" && (value === "0" || value === "1")));
  });
  return new Set(harmless.map(([key]) => key));
}

/** One pass over a view. `path` leads to the node at hand. */
interface Walk extends Rules {
  numerals: Numerals;
  isOrdered: boolean;
  path: (string | number)[];
}

function normalText(text: string, marks: Marks | undefined, { numerals, path }: Walk): string {
  if (marks?.asFormula && text.startsWith("=")) return asPlainChain(text);
  if (path.at(-1) === "style" && path.at(-2) === "attributes") return plainStyle(text);
  const kind = numeralOf(text) === undefined ? "text" : marks?.asNumber ? "number" : numerals(path);
  return kind === "text" ? verbatim(text) : kind === "number" ? plainNumeral(text) : text;
}

/** Members that may stand anywhere are compared at the end, in the order of their text. */
function withLooseLast(members: Json[], origins: number[], marks: Marks): [Json[], number[]] {
  const keys = members.map((member, at) => (marks.below.get(origins[at] ?? 0)?.anywhere ? canonicalJson(member) : ""));
  // The line breaks between elements move with them.
  const isBetween = (member: Json | undefined): boolean => typeof member === "string" && /^\s*\n\s*$/.test(member);
  const order = sortedBy(
    [...members.keys()].filter((at) => !isBetween(members[at])),
    (at) => keys[at] ?? "",
  );
  return [order.map((at) => members[at] ?? null), order.map((at) => origins[at] ?? 0)];
}

/**
 * The normal forms of an office file's rows and paragraphs that no place speaks of. A draft and its audit grade many
 * versions of one view, which share nearly all of these.
 */
const sharedForms = new WeakMap<XmlElement, Json | undefined>();
const FEWEST_SHARED = 64;

function normalArray(
  members: Json[],
  role: Role,
  marks: Marks | undefined,
  partial: boolean,
  walk: Walk,
): Json[] | undefined {
  const shape = typeof role === "object" ? role : undefined;
  const memberRole = shape
    ? shapeBelow(shape)
    : role === "children"
      ? "element"
      : role === "entries"
        ? "entry"
        : "json";
  const isShared = members.length >= FEWEST_SHARED && walk.isOffice && !partial && !walk.isOrdered && !walk.newKeys;
  let kept: Json[] = [];
  let origins: number[] = [];
  for (const [index, member] of members.entries()) {
    walk.path.push(index);
    const own = marks?.below.get(index);
    const normalise = () => normalNode(member, memberRole, own, !partial, walk);
    const normal =
      isShared && !own && isElement(member) ? sharedForms.getOrInsertComputed(member, normalise) : normalise();
    walk.path.pop();
    if (normal === undefined) continue;
    kept.push(normal);
    origins.push(index);
  }
  if (partial && kept.length === 0) return undefined;
  const loose = marks && [...marks.below.values()].some(({ anywhere }) => anywhere);
  if (loose) [kept, origins] = withLooseLast(kept, origins, marks);
  if (role === "children" && !partial) {
    const rewritten = (run: XmlElement) => withTraits(run, { rewritten: true });
    [kept, origins] = mergeRuns(kept as XmlNode[], origins, rewritten);
  }
  const unordered = marks?.unordered || role === "rows" || role === "entries" || shape?.order === "none";
  const hollow = kept.length === 0 && members.length > 0;
  const stated = (shape?.order || walk.isOrdered || marks?.ordered) && { pairBy: shape?.identity, ordered: true };
  const isWhole = !unordered && !partial && !loose && kept.length === members.length;
  if (isWhole && (!stated || (kept.length < 2 && !shape))) return kept;
  return withTraits(kept, { origins: isWhole ? undefined : origins, unordered, hollow, partial, ...stated });
}

/** A member that may have any key gets one that follows from its content. */
function freeKeyIn(object: JsonObject, member: Json): string {
  let key = `any key ${Bun.hash.crc32(canonicalJson(member))}`;
  while (key in object) key += "+";
  return key;
}

function normalObject(
  object: JsonObject,
  role: Role,
  marks: Marks | undefined,
  partial: boolean,
  walk: Walk,
): Json | undefined {
  if (role === "entry" && isFolderEntry(object)) return undefined;
  // A place that names a picture's hash means its bytes.
  if (role === "entry" && marks?.below.has("sha256") && READERS[object.format as Format].isRendered)
    return normalObject({ ...object, format: "binary" }, role, marks, partial, walk);
  if (role === "element" && (marks?.unordered || hasUnorderedComponents(object))) {
    marks ??= { below: new Map() };
    marks.below.set("children", { below: new Map(), ...marks.below.get("children"), unordered: true });
  }
  const kept: JsonObject = Object.create(null);
  const keys = Object.keys(object);
  let [count, solid] = [0, 0];
  for (const key of keys) {
    const memberRole = roleOfMember(role, object, key);
    const below = role === "zip" && memberRole === "xml" ? { ...walk, isOffice: true } : walk;
    walk.path.push(key);
    const normal = memberRole && normalNode(object[key] ?? null, memberRole, marks?.below.get(key), !partial, below);
    walk.path.pop();
    if (normal === undefined) continue;
    kept[marks?.below.get(key)?.anywhere ? freeKeyIn(kept, normal) : key] = normal;
    count++;
    if (!traitsOf(normal).hollow) solid++;
  }
  if (count === 0 && (partial || role === "group")) return undefined;
  if (role === "table" && kept.rows) traitsOf(kept.rows).pairBy = object.primary_key as string[];
  const sections = role === "zip" && valueAt(kept, ["document", "root", "children"]);
  if (Array.isArray(sections)) withTraits(sections, { ...traitsOf(sections), sequences: SHEETS_AND_SLIDES });
  if (role === "element" && Array.isArray(kept.children) && SVG_GROUP.test(String(object.name)))
    withTraits(kept.children, { ...traitsOf(kept.children), sequences: SVG_SHAPES });
  if (role === "entry" && partial) kept.name = verbatim(String(object.name));
  if (role !== "element") {
    asData(kept);
    const hollow = solid === 0 && keys.length > 0;
    const harmlessKeys = harmlessKeysOf(kept, role, marks, walk);
    return hollow || partial || harmlessKeys ? withTraits(kept, { hollow, partial, harmlessKeys }) : kept;
  }
  const name = (partial ? object.name : kept.name) ?? "";
  const element = { name, attributes: kept.attributes ?? {}, children: kept.children ?? [] } as XmlElement;
  const isOffice = walk.isOffice === true && mayBeRespelled(element);
  if (!marks?.asText)
    return partial || isOffice ? withTraits(element, { partial, isOffice, isAnyFormula: marks?.asFormula }) : element;
  return withTraits({ name: "", attributes: {}, children: [rejoined(joinedText(element))] }, { rewritten: true });
}

function normalNode(
  value: Json,
  role: Role,
  marks: Marks | undefined,
  isInside: boolean,
  walk: Walk,
): Json | undefined {
  const partial = !isInside && !marks?.within;
  if (marks?.drop || (partial && !marks?.leadsWithin)) return undefined;
  if (marks?.standIn !== undefined) return marks.standIn;
  if (typeof value === "string") return normalText(value, marks, walk);
  if (Array.isArray(value)) return normalArray(value, role, marks, partial, walk);
  return isJsonObject(value) && !isTagged(value) ? normalObject(value, role, marks, partial, walk) : value;
}

/**
 * A copy of a view without the places that the rules leave out and without spelling; with `within`, only that place
 * and the way to it. Every place is resolved on the untouched view. Undefined when nothing is left.
 */
export function normalForm(format: Format, view: Json, rules: Rules, within?: Segment[]): Json | undefined {
  const numerals = numeralsOf(format, view);
  // Marking every node would take more memory than the view does.
  const isAllOrdered = rules.ordered?.some((place) => place.length === 1 && place[0]?.type === "descend") === true;
  const isOrdered = READERS[format].isOrdered === true || isAllOrdered;
  const marks = marksOf(
    view,
    isAllOrdered ? { ...rules, ordered: [] } : rules,
    within,
    sameNumeralBy(rules.isRespelled)(numerals),
  );
  return normalNode(view, roleOfView(format), marks, false, { ...rules, numerals, isOrdered, path: [] });
}
