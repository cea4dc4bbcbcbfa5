import { joinedText } from "../joined-text";
import { isElement, type XmlElement, type XmlNode } from "../view";
import {
  attributesOf,
  countIn,
  departures,
  element,
  elementsIn,
  firstIn,
  localName,
  type Properties,
  withoutKeys,
} from "./elements";
import { OdfSheets } from "./odf-sheets";
import { OdfStyles } from "./odf-styles";
import type { Package, Resolved } from "./package";
import { type Piece, runsOf } from "./paragraph";

/** What is laid out or declared afresh on each save, and what a sort remembers of itself. */
const LEFT_OUT = /^(?:soft-page-break|sequence-decls|page-thumbnail|calculation-settings|sort|settings|layer-set)$/;
const LEFT_OUT_ATTRIBUTES = /^(?:id|text-style-name|user-transformed|continue-list|use-soft-page-breaks|page-number)$/;
/** Wrappers that say nothing, whose content takes their place. */
const UNWRAPPED = /^(?:text-box|named-expressions|database-ranges|forms|table-header-rows|table-rows)$/;
const STYLE_REFERENCE = /^(?:style-name|page-layout-name)$/;
const MOST_TABLE_COLUMNS = 64;

function isLeftOut(node: XmlElement): boolean {
  const [name, attributes] = [localName(node.name), attributesOf(node)];
  if (name === "database-range")
    return /^__Anonymous/.test(attributes.name ?? "") && !attributes["display-filter-buttons"];
  if (name === "notes") return joinedText(node) === "";
  return LEFT_OUT.test(name) || attributes.placeholder === "true";
}

/** Reads the elements of one part. */
export class OdfReader {
  constructor(readonly styles: OdfStyles) {}

  /** The element's attributes, with each automatic style replaced by its properties. */
  attributes(node: XmlElement, family = ""): Properties {
    let resolved: Properties = {};
    for (const [name, value] of Object.entries(node.attributes)) {
      if (!STYLE_REFERENCE.test(localName(name))) continue;
      const { own, text, usualText } = this.styles.resolve(value, family);
      resolved = { ...resolved, ...own, ...(family !== "paragraph" && departures(text, usualText)) };
    }
    const own = withoutKeys(withoutKeys(attributesOf(node), STYLE_REFERENCE), LEFT_OUT_ATTRIBUTES);
    // These are numbered by position.
    if (/^page[0-9]+$/.test(own.name ?? "")) delete own.name;
    const layout = own["presentation-page-layout-name"];
    if (layout) own["presentation-page-layout-name"] = layout.replace(/^AL[0-9]+/, "");
    return { ...resolved, ...own };
  }

  #pieces(parent: XmlElement, written: Properties, usual: Properties): Piece[] {
    const format = departures(written, usual);
    return parent.children.flatMap((child): Piece[] => {
      if (!isElement(child)) return [{ content: child, format }];
      const [name, attributes] = [localName(child.name), attributesOf(child)];
      if (/^(?:s|tab|line-break)$/.test(name)) return [{ content: joinedText(child), format }];
      if (name === "span") {
        const { own, text } = this.styles.resolve(attributes["style-name"], "text");
        return this.#pieces(child, { ...written, ...own, ...text }, usual);
      }
      if (name === "a") {
        const content = element("a", { href: attributes.href ?? "" }, runsOf(this.#pieces(child, written, usual)));
        return [{ content, format }];
      }
      // A field that shows the present moment is filled in on each save.
      const isClock = /^(?:date|time)$/.test(name) && attributes.fixed !== "true";
      return (isClock ? [element(name)] : this.nodes(child)).map((content) => ({ content, format }));
    });
  }

  /** A paragraph's text in runs, each with all the formatting that it has, from the paragraph or its own. */
  runs(paragraph: XmlElement): XmlNode[] {
    const { text, usualText } = this.styles.resolve(attributesOf(paragraph)["style-name"], "paragraph");
    return runsOf(this.#pieces(paragraph, text, usualText));
  }

  nodes(node: XmlNode): XmlNode[] {
    if (!isElement(node)) return [node];
    if (isLeftOut(node)) return [];
    const name = localName(node.name);
    if (name === "p" || name === "h") return [element(name, this.attributes(node, "paragraph"), this.runs(node))];
    if (name === "table-column") {
      const count = Math.min(countIn(attributesOf(node)["number-columns-repeated"], 1), MOST_TABLE_COLUMNS);
      return Array.from({ length: count }, () => element(name, withoutKeys(this.attributes(node), /repeated$|^rel-/)));
    }
    const children = node.children.flatMap((child) => this.nodes(child));
    return UNWRAPPED.test(name) ? children : [element(name, this.attributes(node), children)];
  }
}

/** Undefined for an archive that is not an OpenDocument package. */
export function resolveOdf(parts: Package): Resolved | undefined {
  const [content, styles] = [parts.root("content.xml"), parts.root("styles.xml")];
  const [body] = elementsIn(firstIn(content, "body"));
  if (!body || localName(content?.name ?? "") !== "document-content") return undefined;
  const named = firstIn(styles, "styles");
  const reader = new OdfReader(new OdfStyles(content, named));
  const sheets = localName(body.name) === "spreadsheet" && new OdfSheets(reader, parts.root("settings.xml"));
  const children = elementsIn(body).flatMap((child) =>
    sheets && localName(child.name) === "table" ? [sheets.sheet(child)] : reader.nodes(child),
  );
  parts.leaveOut("content.xml");
  parts.keepOnly("styles.xml", "styles");
  const pages = new OdfReader(new OdfStyles(styles, named));
  const masters = elementsIn(firstIn(styles, "master-styles"), "master-page").flatMap((page) => pages.nodes(page));
  return { document: element(localName(body.name), {}, children), pageStyles: element("page-styles", {}, masters) };
}
