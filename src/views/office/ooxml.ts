import { joinedText } from "../joined-text";
import { isElement, type XmlElement, type XmlNode } from "../view";
import {
  attributesOf,
  departures,
  element,
  elementsIn,
  firstIn,
  localName,
  type Properties,
  withoutKeys,
} from "./elements";
import { flattened, type Inheritance, inheritanceIn, seenAttributes } from "./ooxml-properties";
import { OoxmlSheets } from "./ooxml-sheets";
import type { Package, Resolved } from "./package";
import { type Piece, paragraphDepartures, runsOf } from "./paragraph";

const LONGEST_CHAIN_OF_PARTS = 6;
/** How the document was looked at, proofed, laid out or sorted, and lists of parts that stay entries. */
const LEFT_OUT =
  /^(?:proofErr|lastRenderedPageBreak|endParaRPr|lstStyle|bookViews|calcPr|fileVersion|workbookPr|dimension|sheetFormatPr|sortState|bookmarkEnd|[a-z]+MasterIdLst|defaultTextStyle|notesSz)$/;
/** Wrappers that say nothing, whose content takes their place. */
const UNWRAPPED = /^(?:body|sheets|sldIdLst|cSld|spTree|txBody)$/;
/** The kinds of part that belong to their owner although nothing in it refers to them. */
const IMPLIED = /\/(?:notesSlide|comments)$/;

interface Relationship {
  type: string;
  target: string;
  isExternal: boolean;
}

/** The entry that a relationship of `owner` leads to. */
function entryOf(owner: string, target: string): string {
  const names = target.startsWith("/") ? [] : owner.split("/").slice(0, -1);
  for (const name of target.split("/")) {
    if (name === "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return names.join("/");
}

function relationshipsOf(parts: Package, owner: string): Map<string, Relationship> {
  const at = owner.lastIndexOf("/") + 1;
  const listed = elementsIn(parts.root(`${owner.slice(0, at)}_rels/${owner.slice(at)}.rels`)).map(attributesOf);
  return new Map(
    listed.map(({ Id = "", Type = "", Target = "", TargetMode }) => {
      const isExternal = TargetMode === "External";
      return [Id, { type: Type, target: isExternal ? Target : entryOf(owner, Target), isExternal }];
    }),
  );
}

const targetOfType = (relationships: Map<string, Relationship>, type: string): string =>
  [...relationships.values()].find((each) => each.type.endsWith(`/${type}`))?.target ?? "";

const refersToPart = (node: XmlElement): boolean =>
  Object.keys(node.attributes).some((name) => name.startsWith("r:")) || elementsIn(node).some(refersToPart);

/** Properties that can become attributes of their owner. */
const isProperties = (node: XmlElement): boolean =>
  /Pr$/.test(node.name) && localName(node.name) !== "sectPr" && joinedText(node) === "" && !refersToPart(node);

/** What the parts of one package have in common. */
interface Shared {
  parts: Package;
  visited: Set<string>;
  inheritance: (style: string | undefined) => Inheritance;
  sheets: OoxmlSheets;
}

/** Reads one part, with the parts that it refers to in their places. */
export class OoxmlReader {
  readonly #relationships: Map<string, Relationship>;

  constructor(
    readonly shared: Shared,
    readonly entry: string,
    readonly depth: number,
  ) {
    this.#relationships = relationshipsOf(shared.parts, entry);
  }

  /** The part's root, followed by the parts that are implied. */
  read(root: XmlElement): XmlElement {
    const { parts, visited, sheets } = this.shared;
    visited.add(this.entry);
    parts.leaveOut(this.entry);
    const own = localName(root.name) === "worksheet" ? sheets.sheet(root, this) : this.#element(root);
    const layout = attributesOf(parts.root(targetOfType(this.#relationships, "slideLayout"))).type;
    const implied = [...this.#relationships.values()]
      .flatMap((each) => (IMPLIED.test(each.type) ? (this.#follow(each) ?? []) : []))
      .filter((part) => joinedText(part) !== "");
    const attributes = {
      ...withoutKeys(own.attributes, /^Ignorable$/),
      ...attributesOf(firstIn(root, "cSld")),
      ...(layout !== undefined && { layout }),
    };
    return element(own.name, attributes, [...own.children, ...implied]);
  }

  /** Each part is read once, and a slide only from the list of slides, since links lead from one to another. */
  #follow({ type, target, isExternal }: Relationship): XmlElement | undefined {
    const root = isExternal || this.shared.visited.has(target) ? undefined : this.shared.parts.root(target);
    const isInReach = this.depth < (type.endsWith("/slide") ? 1 : LONGEST_CHAIN_OF_PARTS);
    return root && isInReach ? new OoxmlReader(this.shared, target, this.depth + 1).read(root) : undefined;
  }

  #pieces(parent: XmlElement, usual: Properties, format: Properties = {}): Piece[] {
    return elementsIn(parent).flatMap((child): Piece[] => {
      const name = localName(child.name);
      if (name === "pPr" || (name === "rPr" && !refersToPart(child))) return [];
      if (name === "r") return this.#pieces(child, usual, departures(flattened(firstIn(child, "rPr")), usual));
      if (name === "t") return [{ content: joinedText(child), format }];
      if (name === "tab" || (name === "br" && !attributesOf(child).type))
        return [{ content: name === "tab" ? "\t" : "\n", format }];
      if (name === "fld") return [{ content: element(name, { type: attributesOf(child).type ?? "" }), format }];
      const inner = elementsIn(child, "r").length > 0 ? runsOf(this.#pieces(child, usual)) : undefined;
      const nodes = this.nodes(inner ? { ...child, children: [] } : child);
      return nodes.map((node) => ({ content: inner && isElement(node) ? { ...node, children: inner } : node, format }));
    });
  }

  /** The text of a paragraph or of a cell, in runs. */
  runs(parent: XmlElement, usual: Properties = {}): XmlNode[] {
    return runsOf(this.#pieces(parent, usual));
  }

  #paragraph(node: XmlElement): XmlElement {
    const properties = firstIn(node, "pPr");
    const { pStyle, ...own } = withoutKeys(flattened(properties), /^(?:rPr|sectPr)(?:\.|$)/);
    const { paragraph, text } = this.shared.inheritance(pStyle);
    const attributes = {
      ...paragraphDepartures(own, paragraph),
      ...(pStyle && pStyle !== "Normal" && { style: pStyle }),
    };
    const section = elementsIn(properties, "sectPr").flatMap((each) => this.nodes(each));
    return element("p", attributes, [...this.runs(node, text), ...section]);
  }

  #element(node: XmlElement): XmlElement {
    const name = localName(node.name);
    let attributes: Properties = {};
    let children: XmlNode[] = [];
    const references = Object.entries(node.attributes).filter(([key]) => key.startsWith("r:"));
    for (const [key, id] of references) {
      const relationship = this.#relationships.get(id);
      const part = relationship && this.#follow(relationship);
      if (part) [attributes, children] = [{ ...attributes, ...part.attributes }, [...children, ...part.children]];
      else if (relationship?.isExternal) attributes.href = relationship.target;
      else if (relationship && !this.shared.parts.root(relationship.target)) {
        attributes = { ...attributes, [`${localName(key)}.sha256`]: this.shared.parts.hashOf(relationship.target) };
        this.shared.parts.leaveOut(relationship.target);
      }
    }
    for (const child of node.children) {
      if (isElement(child) && isProperties(child) && !LEFT_OUT.test(localName(child.name)))
        attributes = { ...attributes, ...departures(flattened(child)) };
      else for (const each of this.nodes(child)) children.push(each);
    }
    // A shape that nobody named is called after its place in the slide.
    if (/^[^0-9]* [0-9]+$/.test(attributes["cNvPr.name"] ?? "")) delete attributes["cNvPr.name"];
    const own = seenAttributes({ ...node, attributes: withoutKeys(node.attributes, /^r:/) });
    const isSerial = /^(?:sldId|sheet|bookmarkStart)$/.test(name);
    return element(
      name === "sldId" ? "slide" : name,
      { ...attributes, ...(isSerial ? withoutKeys(own, /^(?:id|sheetId)$/) : own) },
      children,
    );
  }

  nodes(node: XmlNode): XmlNode[] {
    if (!isElement(node)) return [node];
    const name = localName(node.name);
    if (LEFT_OUT.test(name) || attributesOf(node).name === "_GoBack") return [];
    if (name === "p") return [this.#paragraph(node)];
    const resolved = this.#element(node);
    return UNWRAPPED.test(name) ? resolved.children : [resolved];
  }
}

/** Undefined for an archive that is not an Office Open XML package. */
export function resolveOoxml(parts: Package): Resolved | undefined {
  const main = targetOfType(relationshipsOf(parts, ""), "officeDocument");
  const root = parts.root(main);
  if (!root) return undefined;
  const relationships = relationshipsOf(parts, main);
  const [styles, strings] = [targetOfType(relationships, "styles"), targetOfType(relationships, "sharedStrings")];
  const sheets = new OoxmlSheets(parts.root(styles), parts.root(strings));
  const shared = { parts, visited: new Set<string>(), inheritance: inheritanceIn(parts.root(styles)), sheets };
  const document = new OoxmlReader(shared, main, 0).read(root);
  const tables = localName(root.name) === "workbook" ? [styles, strings, targetOfType(relationships, "calcChain")] : [];
  const lists = parts.rest.map(({ name }) => name).filter((name) => name.endsWith(".rels"));
  for (const name of [...tables, ...lists, "[Content_Types].xml"]) parts.leaveOut(name);
  return { document };
}
