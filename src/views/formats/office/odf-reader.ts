import { joinedText } from "../../joined-text";
import type { XmlElement, XmlNode } from "../../view";
import { type Budget, nodesCost, textCost } from "./budget";
import {
  attributesOf,
  countIn,
  departures,
  element,
  holdsContent,
  localName,
  merged,
  type Properties,
  withoutKeys,
} from "./elements";
import type { OdfStyles } from "./odf-styles";
import { type Piece, runsOf } from "./paragraph";

/** What is laid out or declared afresh on each save, and what a sort remembers of itself. */
const LEFT_OUT = /^(?:soft-page-break|sequence-decls|page-thumbnail|calculation-settings|sort|settings|layer-set)$/;
const LEFT_OUT_ATTRIBUTES = /^(?:id|text-style-name|user-transformed|continue-list|use-soft-page-breaks|page-number)$/;
/** Wrappers that say nothing, whose content takes their place. */
const UNWRAPPED = /^(?:text-box|named-expressions|database-ranges|forms|table-header-rows|table-rows)$/;
const STYLE_REFERENCE = /^(?:style-name|page-layout-name)$/;
/** Far beyond any sheet's edge, and low enough that all sums of such counts are exact. */
const MOST_REPEATS = 100_000_000;

/** How many columns or rows an element stands for. */
export const repeatsOf = (node: XmlElement, what: "columns" | "rows"): number =>
  Math.min(countIn(attributesOf(node)[`number-${what}-repeated`], 1) || 1, MOST_REPEATS);

function isLeftOut(name: string, attributes: Properties): boolean {
  if (name === "database-range")
    return /^__Anonymous/.test(attributes.name ?? "") && !attributes["display-filter-buttons"];
  return LEFT_OUT.test(name);
}

/** Reads the elements of one part. */
export class OdfReader {
  constructor(
    readonly styles: OdfStyles,
    readonly budget: Budget,
  ) {}

  /** The properties that a style stands for. A paragraph's text properties go to its runs instead. */
  look(style: string, family: string): Properties {
    const { own, text, usualText } = this.styles.use(style, family);
    return family === "paragraph" ? own : { ...own, ...departures(text, usualText) };
  }

  /** The element's attributes, with each automatic style replaced by its properties. */
  attributes(node: XmlElement, family = ""): Properties {
    const styles = Object.entries(node.attributes).filter(([name]) => STYLE_REFERENCE.test(localName(name)));
    const own = withoutKeys(withoutKeys(attributesOf(node), STYLE_REFERENCE), LEFT_OUT_ATTRIBUTES);
    // These are numbered by position.
    if (localName(node.name) === "page" && /^page[0-9]+$/.test(own.name ?? "")) delete own.name;
    const layout = own["presentation-page-layout-name"];
    if (layout) own["presentation-page-layout-name"] = layout.replace(/^AL[0-9]+/, "");
    return merged([...styles.map(([, style]) => this.look(style, family)), own]);
  }

  #pieces(parent: XmlElement, written: Properties, usual: Properties, pieces: Piece[] = []): Piece[] {
    const format = departures(this.budget.use(written), usual);
    for (const child of parent.children) {
      if (typeof child === "string") {
        pieces.push({ content: child, format });
        continue;
      }
      const [name, attributes] = [localName(child.name), attributesOf(child)];
      if (/^(?:s|tab|line-break)$/.test(name) && child.children.length === 0) {
        const content = joinedText(element(`text:${name}`, { "text:c": attributes.c ?? "1" }));
        this.budget.spend(textCost(content));
        pieces.push({ content, format });
      } else if (name === "span") {
        const { own, text } = this.styles.use(attributes["style-name"] ?? "", "text");
        this.#pieces(child, { ...written, ...own, ...text }, usual, pieces);
      } else if (name === "a") {
        const runs = runsOf(this.#pieces(child, written, usual), this.budget);
        pieces.push({ content: element("a", { href: attributes.href ?? "" }, runs), format });
      } else {
        // A field that shows the present moment is filled in on each save.
        const isClock = /^(?:date|time)$/.test(name) && attributes.fixed !== "true";
        for (const content of isClock ? [element(name)] : this.nodes([child])) pieces.push({ content, format });
      }
    }
    return pieces;
  }

  /** A paragraph's text in runs, each with all the formatting that it has, from the paragraph or its own. */
  runs(paragraph: XmlElement): XmlNode[] {
    const { text, usualText } = this.styles.use(attributesOf(paragraph)["style-name"] ?? "", "paragraph");
    return runsOf(this.#pieces(paragraph, text, usualText), this.budget);
  }

  #add(node: XmlElement, into: XmlNode[]): void {
    const [name, given] = [localName(node.name), attributesOf(node)];
    if (isLeftOut(name, given)) return;
    if (name === "p" || name === "h") into.push(element(name, this.attributes(node, "paragraph"), this.runs(node)));
    else if (name === "table-column") {
      const [attributes, count] = [withoutKeys(this.attributes(node), /repeated$|^rel-/), repeatsOf(node, "columns")];
      this.budget.spend((count - 1) * nodesCost([element(name, attributes)]));
      for (let at = 0; at < count; at++) into.push(element(name, attributes));
    } else if (UNWRAPPED.test(name)) this.nodes(node.children, into);
    else {
      const children = this.nodes(node.children);
      const isVacant = (name === "notes" || given.placeholder === "true") && !holdsContent(children, this.budget);
      if (!isVacant) into.push(element(name, this.attributes(node), children));
    }
  }

  nodes(nodes: readonly XmlNode[], into: XmlNode[] = []): XmlNode[] {
    for (const node of nodes) {
      if (typeof node === "string") into.push(node);
      else this.#add(node, into);
    }
    return into;
  }
}
