import { Unviewable, type XmlElement, type XmlNode } from "../../view";
import { type Budget, textCost } from "./budget";
import {
  append,
  attributesOf,
  charactersIn,
  departures,
  element,
  elementsIn,
  firstIn,
  holdsContent,
  localName,
  merged,
  type Properties,
  prefixed,
  withoutKeys,
} from "./elements";
import { type Formatting, flattened, type RunFormat, seenAttributes } from "./ooxml-properties";
import { listOf, type Relationship, relationshipsOf, targetOfKind } from "./ooxml-relationships";
import type { OoxmlSheets } from "./ooxml-sheets";
import type { Package } from "./package";
import { type Piece, runsOf } from "./paragraph";
import { contentOf } from "./pictures";

const LONGEST_CHAIN_OF_PARTS = 6;
/** How the document was looked at, proofed, laid out, sorted or saved, and lists of parts that stay entries. */
const LEFT_OUT =
  /^(?:proofErr|lastRenderedPageBreak|endParaRPr|lstStyle|absPath|revisionPtr|bookViews|calcPr|fileVersion|workbookPr|dimension|sheetFormatPr|sortState|bookmarkEnd|[a-z]+MasterIdLst|defaultTextStyle|notesSz)$/;
/** Wrappers that say nothing, whose content takes their place. */
const UNWRAPPED = /^(?:body|sheets|sldIdLst|cSld|spTree|txBody)$/;
/** The kinds of part that belong to their owner although nothing in it refers to them. */
const IMPLIED = ["notesSlide", "comments"];

/** The kinds of part whose absence would read as an empty sheet, slide, header or chart. */
const CONTENT_KINDS = /^(?:worksheet|chartsheet|slide|notesSlide|header|footer|drawing|chart|table|comments)$/;

/** What the parts of one package have in common. */
export interface Shared {
  parts: Package;
  budget: Budget;
  isWhole: boolean;
  visited: Set<string>;
  formattingOf(paragraph: XmlElement): Formatting;
  /** A part with what it inherits spelled out. */
  prepared(root: XmlElement, entry: string): XmlElement;
  sheets: OoxmlSheets;
}

/** Whether it has no text and refers to no part, so that dotted names can say all of it. */
function isFlat(node: XmlNode, budget: Budget): boolean {
  if (typeof node === "string") return false;
  const keys = Object.keys(node.attributes);
  budget.spend(1 + keys.length);
  return !keys.some((key) => key.startsWith("r:")) && node.children.every((child) => isFlat(child, budget));
}

/** Reads one part, with the parts that it refers to in their places. */
export class OoxmlReader {
  readonly #relationships: Map<string, Relationship>;
  readonly #budget: Budget;
  /** There, a presentation's sections name their slides by id alone. */
  #isInExtension = false;

  constructor(
    readonly shared: Shared,
    readonly entry: string,
    readonly depth: number,
  ) {
    this.#budget = shared.budget;
    this.#relationships = relationshipsOf(shared.parts, entry, shared.budget);
  }

  /** The part's root, followed by the parts that are implied. */
  read(written: XmlElement): XmlElement {
    const root = this.shared.prepared(written, this.entry);
    const { parts, visited, sheets } = this.shared;
    visited.add(this.entry);
    for (const name of [this.entry, listOf(this.entry)]) parts.leaveOut(name);
    const own = localName(root.name) === "worksheet" ? sheets.sheet(root, this) : this.#element(root);
    const layout = parts.root(targetOfKind(this.#relationships, "slideLayout"))?.attributes.type;
    const implied = [...this.#relationships.values()]
      .flatMap((each) => (IMPLIED.includes(each.kind) ? (this.#follow(each) ?? []) : []))
      .filter((part) => holdsContent(part.children, this.#budget));
    const attributes = {
      ...withoutKeys(own.attributes, /^Ignorable$/),
      ...attributesOf(firstIn(root, "cSld")),
      ...(layout !== undefined && this.#budget.use({ layout })),
    };
    return element(own.name, attributes, [...own.children, ...implied]);
  }

  /** Each part is read once, and a slide only from the list of slides, since links lead from one to another. */
  #follow({ kind, target, isExternal }: Relationship): XmlElement | undefined {
    const { parts, visited } = this.shared;
    if (isExternal || visited.has(target)) return undefined;
    const root = CONTENT_KINDS.test(kind) ? parts.required(target) : parts.root(target);
    const isInReach = this.depth < (kind === "slide" ? 1 : LONGEST_CHAIN_OF_PARTS);
    return root && isInReach ? new OoxmlReader(this.shared, target, this.depth + 1).read(root) : undefined;
  }

  /** The attributes and children that take the place of a reference. */
  #referred(key: string, relationship: Relationship): XmlElement {
    const [{ target, isExternal }, { parts }] = [relationship, this.shared];
    this.#budget.spend(textCost(target));
    const part = this.#follow(relationship);
    if (part) return part;
    if (isExternal) return element("", { href: target });
    if (parts.root(target)) return element("", { [`${localName(key)}.part`]: target });
    if (this.shared.isWhole)
      return element("", this.#budget.use(prefixed(`${localName(key)}.`, contentOf(parts, target))));
    parts.leaveOut(target);
    return element("", { [`${localName(key)}.sha256`]: parts.hashOf(target) });
  }

  #pieces(parent: XmlElement, formatOf: RunFormat, format: Properties = {}, pieces: Piece[] = []): Piece[] {
    this.#budget.descend();
    for (const child of elementsIn(parent)) {
      const name = localName(child.name);
      if (name === "pPr" || (name === "rPr" && isFlat(child, this.#budget))) continue;
      if (name === "r") this.#pieces(child, formatOf, formatOf(firstIn(child, "rPr"), charactersIn(child)), pieces);
      else for (const content of this.#inline(child, formatOf)) pieces.push({ content, format });
    }
    this.#budget.ascend();
    return pieces;
  }

  /** What stands in a paragraph or a run. */
  #inline(node: XmlElement, formatOf: RunFormat): XmlNode[] {
    const [name, { type = "" }] = [localName(node.name), attributesOf(node)];
    if (name === "t") return [charactersIn(node)];
    if (name === "tab") return ["\t"];
    if (name === "br" && type === "") return ["\n"];
    if (name === "fld") return [element(name, { type })];
    if (!firstIn(node, "r")) return this.nodes(node);
    return [{ ...this.#element({ ...node, children: [] }), children: this.runs(node, formatOf) }];
  }

  /** The text of a paragraph or of a cell, in runs. */
  runs(parent: XmlElement, formatOf: RunFormat): XmlNode[] {
    return runsOf(this.#pieces(parent, formatOf), this.#budget);
  }

  #paragraph(node: XmlElement): XmlElement {
    const properties = firstIn(node, "pPr");
    const { attributes, run } = this.shared.formattingOf(node).paragraph(properties);
    const section = elementsIn(properties, "sectPr").map((each) => this.#element(each));
    return element("p", attributes, [...this.runs(node, run), ...section]);
  }

  /** Properties that can become attributes of their owner. */
  #isProperties(node: XmlElement): boolean {
    const name = localName(node.name);
    return name.endsWith("Pr") && name !== "sectPr" && !LEFT_OUT.test(name) && isFlat(node, this.#budget);
  }

  #element(node: XmlElement): XmlElement {
    this.#budget.descend();
    const [name, taken, children]: [string, Properties[], XmlNode[]] = [localName(node.name), [], []];
    for (const [key, id] of Object.entries(node.attributes)) {
      const relationship = key.startsWith("r:") && this.#relationships.get(id);
      if (!relationship) continue;
      const referred = this.#referred(key, relationship);
      taken.push(referred.attributes);
      append(children, referred.children);
    }
    if (taken.length === 0 && /^(?:sheet|sldId|(?:head|foot)erReference)$/.test(name) && !this.#isInExtension)
      throw new Unviewable(
        "malformed",
        `Its part ${this.entry} lists a ${name === "sldId" ? "slide" : name} that leads to no part.`,
      );
    for (const child of node.children) {
      if (typeof child !== "string" && this.#isProperties(child))
        taken.push(departures(flattened(child, this.#budget)));
      else append(children, this.nodes(child));
    }
    const attributes = merged(taken);
    // A shape that nobody named is called after its place in the slide.
    if (/^[^0-9]* [0-9]+$/.test(attributes["cNvPr.name"] ?? "")) delete attributes["cNvPr.name"];
    const seen = seenAttributes({ ...node, attributes: withoutKeys(node.attributes, /^r:/) });
    const own = /^(?:sldId|sheet|bookmarkStart)$/.test(name) ? withoutKeys(seen, /^(?:id|sheetId)$/) : seen;
    this.#budget.ascend();
    return element(name === "sldId" ? "slide" : name, { ...attributes, ...own }, children);
  }

  nodes(node: XmlNode): XmlNode[] {
    if (typeof node === "string") return [node];
    const name = localName(node.name);
    if (LEFT_OUT.test(name) || (name === "bookmarkStart" && attributesOf(node).name === "_GoBack")) return [];
    if (name === "AlternateContent" && firstIn(node, "Choice", "absPath")) return [];
    const wasInExtension = this.#isInExtension;
    this.#isInExtension ||= name === "extLst";
    const resolved = name === "p" ? this.#paragraph(node) : this.#element(node);
    this.#isInExtension = wasInExtension;
    if (!UNWRAPPED.test(name)) return [resolved];
    this.#budget.spend(resolved.children.length);
    return resolved.children;
  }
}
