import type { XmlElement } from "../../view";
import { localName } from "./elements";

const OOXML = String.raw`^http://(?:schemas\.openxmlformats\.org|purl\.oclc\.org/ooxml)/`;

/** The namespaces that the readers tell apart, in Transitional and in Strict OOXML. Others go by local names. */
const USUAL_PREFIXES: readonly (readonly [string, RegExp])[] = [
  ["r", new RegExp(`${OOXML}officeDocument/(?:2006/)?relationships$`)],
  ["a", new RegExp(`${OOXML}drawingml/(?:2006/)?main$`)],
  ["w", new RegExp(`${OOXML}wordprocessingml/(?:2006/)?main$`)],
  ["draw", /:opendocument:xmlns:drawing:/],
  ["presentation", /:opendocument:xmlns:presentation:/],
  ["chart", /:opendocument:xmlns:chart:/],
  ["table", /:opendocument:xmlns:table:/],
];

const OFFICE_NAMESPACE =
  /^(?:$|urn:(?:oasis|org:documentfoundation|openoffice|schemas-microsoft-com)[:-]|http:\/\/(?:schemas\.(?:openxmlformats\.org|microsoft\.com)|purl\.oclc\.org|purl\.org|openoffice\.org|www\.w3\.org)\/)/;
const FOREIGN = "foreign";
/** Each declaration copies the scope that it is in. */
const MOST_RENAMED_PREFIXES = 256;

function prefixFor(written: string, uri: string): string {
  const usual = USUAL_PREFIXES.find(([, pattern]) => pattern.test(uri))?.[0];
  if (usual) return usual;
  if (!OFFICE_NAMESPACE.test(uri)) return FOREIGN;
  return USUAL_PREFIXES.some(([prefix]) => prefix === written) ? "other" : written;
}

/** From a prefix as written to the usual one, where the two differ. */
type Scope = ReadonlyMap<string, string>;

function scopeIn({ attributes }: XmlElement, outer: Scope): Scope {
  let scope: Map<string, string> | undefined;
  for (const key in attributes) {
    if (key !== "xmlns" && !key.startsWith("xmlns:")) continue;
    const written = key.slice("xmlns:".length);
    const usual = prefixFor(written, attributes[key] ?? "");
    if (usual === (outer.get(written) ?? written)) continue;
    scope ??= new Map(outer);
    if (scope.size < MOST_RENAMED_PREFIXES || scope.has(written)) scope.set(written, usual);
  }
  return scope ?? outer;
}

function renamed(name: string, scope: Scope): string {
  const prefix = scope.get(name.slice(0, Math.max(name.indexOf(":"), 0)));
  if (prefix === undefined) return name;
  // No application reads it, so it must not pass for the element or attribute of the same local name.
  if (prefix === FOREIGN) return `${FOREIGN}-${localName(name)}`;
  return prefix === "" ? localName(name) : `${prefix}:${localName(name)}`;
}

/** A part with each prefix replaced by the usual one for its URI. What needs no change is shared, not copied. */
export function withUsualPrefixes(node: XmlElement, outer: Scope = new Map()): XmlElement {
  const scope = scopeIn(node, outer);
  let { children, attributes } = node;
  for (let at = 0; at < children.length; at++) {
    const child = children[at] ?? "";
    const usual = typeof child === "string" ? child : withUsualPrefixes(child, scope);
    if (usual === child) continue;
    if (children === node.children) children = [...children];
    children[at] = usual;
  }
  if (scope.size === 0) return children === node.children ? node : { ...node, children };
  const keyOf = (key: string): string => (key.includes(":") ? renamed(key, scope) : key);
  if (Object.keys(attributes).some((key) => keyOf(key) !== key))
    attributes = Object.fromEntries(Object.entries(attributes).map(([key, value]) => [keyOf(key), value]));
  const name = renamed(node.name, scope);
  const isSame = name === node.name && attributes === node.attributes && children === node.children;
  return isSame ? node : { name, attributes, children };
}
