import { joinedText } from "../../joined-text";
import type { XmlElement, XmlNode } from "../../view";
import { type Budget, nodesCost, textCost } from "./budget";
import {
  attributesOf,
  countIn,
  departures,
  element,
  elementsIn,
  firstIn,
  holdsContent,
  localName,
  merged,
  type Properties,
  withoutKeys,
} from "./elements";
import { layered, shownLook } from "./odf-looks";
import type { Styles } from "./odf-styles";
import { WholeStyles } from "./odf-whole-styles";
import { type Piece, runsOf } from "./paragraph";
import { seenOn } from "./text-look";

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

function isLeftOut(name: string, attributes: Properties, node: XmlElement): boolean {
  if (name === "database-range")
    return (
      /^__Anonymous/.test(attributes.name ?? "") && !attributes["display-filter-buttons"] && !firstIn(node, "filter")
    );
  return LEFT_OUT.test(name);
}

/** The family of the style that an attribute names, for a named style. An automatic one states its own. */
function styleFamilyOf(node: XmlElement, key: string): string {
  const [prefix = ""] = key.split(":");
  if (prefix === "presentation" || prefix === "chart") return prefix;
  if (prefix === "draw") return /page$/.test(node.name) ? "drawing-page" : "graphic";
  return prefix === "table" ? localName(node.name).replace("covered-", "") : "";
}

/** How a format differs from the usual one, with `none` for what it lacks. */
export const relative = (format: Properties, usual: Properties): Properties =>
  Object.keys(usual).length === 0
    ? format
    : departures({ ...Object.fromEntries(Object.keys(usual).map((key) => [key, "none"])), ...format }, usual);

/** Reads the elements of one part. */
export class OdfReader {
  readonly isWhole: boolean;
  /** The text properties of the shape that is being read, and for an outline the name of its style without the level. */
  #around: { text: Properties; outline?: string | undefined } = { text: {} };
  #master = "";
  #list = { style: "", level: 0 };
  readonly #shown = new WeakMap<Properties, Properties>();

  constructor(
    readonly styles: Styles,
    readonly budget: Budget,
  ) {
    this.isWhole = styles instanceof WholeStyles;
  }

  #shownText(all: Properties): Properties {
    return this.#shown.getOrInsertComputed(all, () => shownLook(all));
  }

  /** The properties that a style stands for. A paragraph's text properties go to its runs instead. */
  look(style: string, family: string): Properties {
    const { own, text, usualText } = this.styles.use(style, family);
    if (this.isWhole)
      return /^(?:table-cell|chart)$/.test(family) ? { ...own, ...seenOn("", this.#shownText(text)) } : own;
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
    const familyOf = (key: string): string => (this.isWhole && family === "" ? styleFamilyOf(node, key) : family);
    return merged([...styles.map(([key, style]) => this.look(style, familyOf(key))), own]);
  }

  #pieces(parent: XmlElement, written: Properties, usual: Properties, pieces: Piece[] = []): Piece[] {
    const all = this.isWhole ? this.budget.use(this.#shownText(written)) : departures(this.budget.use(written), usual);
    for (const child of parent.children) {
      const format = this.isWhole ? relative(seenOn(typeof child === "string" ? child : "", all), usual) : all;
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
        this.#pieces(child, this.isWhole ? layered(written, text) : { ...written, ...own, ...text }, usual, pieces);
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
  runs(paragraph: XmlElement, cellStyle?: string): XmlNode[] {
    const { text, usualText, follows } = this.styles.use(attributesOf(paragraph)["style-name"] ?? "", "paragraph");
    if (!this.isWhole) return runsOf(this.#pieces(paragraph, text, usualText), this.budget);
    if (cellStyle !== undefined) {
      if (follows && Object.keys(text).length === 0 && elementsIn(paragraph).length === 0) return paragraph.children;
      const ofCell = this.styles.use(cellStyle, "table-cell").text;
      return runsOf(this.#pieces(paragraph, layered(ofCell, text), seenOn("", this.#shownText(ofCell))), this.budget);
    }
    const all = follows ? layered({ ...usualText, ...this.#around.text }, text) : text;
    return runsOf(this.#pieces(paragraph, all, {}), this.budget);
  }

  /** An element with the look that its shape or its list gives to the paragraphs in it. */
  #whole(node: XmlElement, name: string, given: Properties): XmlElement {
    const [around, list] = [this.#around, this.#list];
    let attributes = this.attributes(node);
    if (name === "list" && this.styles instanceof WholeStyles) {
      this.#list = { style: given["style-name"] ?? list.style, level: list.level + 1 };
      const continues = (given["continue-list"] ?? given["continue-numbering"] === "true") && { continues: "true" };
      attributes = { ...this.styles.marker(this.#list.style, this.#list.level) };
      if (attributes["num-format"]) attributes = { ...attributes, ...continues };
      if (around.outline && list.level > 0) {
        const ofLevel = this.styles.use(`${around.outline}${list.level + 1}`, "presentation").text;
        this.#around = { ...around, text: { ...around.text, ...ofLevel } };
      }
    } else {
      const [key, style] = Object.entries(node.attributes).find(([each]) => localName(each) === "style-name") ?? [];
      const family = key && styleFamilyOf(node, key);
      if (style && family && /^(?:graphic|presentation|chart|table-cell)$/.test(family)) {
        const outline = given.class === "outline" ? `${this.#master}-outline` : undefined;
        [this.#around, this.#list] = [
          { text: this.styles.use(style, family).text, outline },
          { style: "", level: 0 },
        ];
      }
      if (name === "page") this.#master = given["master-page-name"] ?? "";
    }
    const children = this.nodes(node.children);
    [this.#around, this.#list] = [around, list];
    return element(name, attributes, children);
  }

  #add(node: XmlElement, into: XmlNode[]): void {
    const [name, given] = [localName(node.name), attributesOf(node)];
    if (isLeftOut(name, given, node) && !(this.isWhole && name === "settings")) return;
    if (name === "p" || name === "h") into.push(element(name, this.attributes(node, "paragraph"), this.runs(node)));
    else if (name === "table-column") {
      const [attributes, count] = [withoutKeys(this.attributes(node), /repeated$|^rel-/), repeatsOf(node, "columns")];
      this.budget.spend((count - 1) * nodesCost([element(name, attributes)]));
      for (let at = 0; at < count; at++) into.push(element(name, attributes));
    } else if (UNWRAPPED.test(name) && !(this.isWhole && name === "table-header-rows")) this.nodes(node.children, into);
    else {
      const read = this.isWhole
        ? this.#whole(node, name, given)
        : element(name, this.attributes(node), this.nodes(node.children));
      const { children } = read;
      const isVacant = (name === "notes" || given.placeholder === "true") && !holdsContent(children, this.budget);
      if (!isVacant) into.push(read);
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
