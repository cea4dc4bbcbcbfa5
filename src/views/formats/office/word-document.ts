import { Unviewable, type XmlElement, type XmlNode } from "../../view";
import { Anchors } from "./anchors";
import { type Budget, nodesCost } from "./budget";
import {
  charactersIn,
  departures,
  element,
  elementsIn,
  isBare,
  type Properties,
  rewritten,
  sortedBy,
  withoutDefaults,
  withoutKeys,
} from "./elements";
import { settledDrawing } from "./ooxml-drawings";
import { isOn } from "./ooxml-properties";
import type { Resolved } from "./package";
import { withBreaksBefore } from "./page-breaks";
import { baseOf, relativeTo } from "./text-look";
import type { WordFormatting } from "./word-formatting";

/** A field whose text is filled in afresh as the pages are laid out. */
const COMPUTED_FIELD = /^(?:PAGE|NUMPAGES|SECTIONPAGES|DATE|TIME|SAVEDATE|PRINTDATE|PAGEREF|FILENAME)\b/;
const SECTION_DEFAULTS: ReadonlyMap<string, string> = new Map([
  ["type", "val=nextPage"],
  ["pgSz", "orient=* code=*"],
  ["pgMar", "gutter=0"],
  ["pgNumType", "fmt=decimal"],
  ["formProt", "val=false"],
  ["textDirection", "val=lrTb"],
  ["cols", "num=1 equalWidth=true sep=false"],
]);
const SECTION_NOTE_DEFAULTS = "numFmt=decimal";

function field(instruction: string, result: XmlNode[]): XmlElement {
  const spelled = instruction
    .replace(/\\\* *(?:MERGEFORMAT|ARABIC)\b/gi, "")
    .replace(/\s+/g, " ")
    .trim()
    .replace(/^\S+/, (name) => name.toUpperCase());
  if (!COMPUTED_FIELD.test(spelled)) return element("field", { instr: spelled }, result);
  return element("field", { ...elementsIn(element("", {}, result), "span")[0]?.attributes, instr: spelled });
}

/** A field is stored as marks around its instruction and its result. One that goes on past its paragraph keeps them. */
function withFields(nodes: readonly XmlNode[]): XmlNode[] {
  const settled: XmlNode[] = [];
  const open: { begin: number; separate?: number }[] = [];
  for (const node of nodes) {
    const mark = typeof node !== "string" && node.name === "fldChar" ? node.attributes.fldCharType : undefined;
    const inner = open.at(-1);
    if (mark === "end" && inner) {
      open.pop();
      const result = settled.splice(inner.separate ?? settled.length).slice(1);
      const [begin, ...instruction] = settled.splice(inner.begin);
      // A form's box or list is described in its first mark.
      const control = typeof begin === "object" ? begin.children : [];
      const nested = instruction.filter((each) => typeof each === "object" && each.name === "field");
      settled.push(field(instruction.map(charactersIn).join(""), [...control, ...nested, ...result]));
      continue;
    }
    if (mark === "begin") open.push({ begin: settled.length });
    if (mark === "separate" && inner) inner.separate = settled.length;
    settled.push(node);
  }
  return settled;
}

const showsSomething = (node: XmlNode): boolean =>
  typeof node === "string" || node.name !== "p" || node.children.length > 0;

/** What a text document's other parts hold. */
export interface WordParts {
  /** Footnotes, endnotes and comments, by kind and id: `footnote 2`. */
  notes: ReadonlyMap<string, XmlElement>;
  hasEvenHeaders: boolean;
}

class WordDocument {
  readonly tableStyles = new Set<string>();
  /** The kinds of header and footer that an earlier section has, which an empty one switches off. */
  readonly #running = new Set<string>();
  readonly #open = new Set<string>();

  constructor(
    readonly formatting: WordFormatting,
    readonly parts: WordParts,
    readonly budget: Budget,
  ) {}

  #section(node: XmlElement): XmlElement {
    const hasTitlePage = elementsIn(node, "titlePg").some(({ attributes }) => isOn(attributes.val ?? "1"));
    const isShown = ({ name, attributes: { type }, children }: XmlElement): boolean => {
      if ((type === "first" && !hasTitlePage) || (type === "even" && !this.parts.hasEvenHeaders)) return false;
      if (children.some(showsSomething)) this.#running.add(`${name} ${type}`);
      return this.#running.has(`${name} ${type}`);
    };
    const has = (what: string) => [...this.#running].some((kind) => kind.startsWith(what));
    const shown = elementsIn(node).filter((child) => !child.name.endsWith("erReference") || isShown(child));
    const children = shown.flatMap((child) => {
      const [{ name }, defaults] = [child, SECTION_DEFAULTS.get(child.name)];
      if (name === "docGrid" && (child.attributes.type ?? "default") === "default") return [];
      if (name === "titlePg") return hasTitlePage ? [element(name)] : [];
      if (!defaults) return [child];
      const attributes = withoutDefaults(child.attributes, defaults);
      for (const what of ["header", "footer"]) if (!has(what)) delete attributes[what];
      if (name === "cols" && attributes.num === undefined) delete attributes.space;
      const settled = element(name, attributes, child.children);
      return isBare(settled) ? [] : [settled];
    });
    const attributes = withoutDefaults(node.attributes, SECTION_NOTE_DEFAULTS);
    return element(
      "sectPr",
      attributes,
      sortedBy(children, (child) => `${child.name} ${child.attributes.type}`),
    );
  }

  #note({ name, attributes }: XmlElement): XmlElement {
    const key = `${name.replace("Reference", "")} ${attributes.id}`;
    const note = this.parts.notes.get(key);
    if (!note) throw new Unviewable("malformed", `It refers to ${key}, which it does not hold.`);
    // A comment may stand in a footnote, but no note in one of its own kind.
    if (this.#open.has(name)) return element(name);
    this.#open.add(name);
    this.budget.spend(nodesCost(note.children));
    const { children } = this.settled(note);
    this.#open.delete(name);
    return element(name, withoutKeys({ ...attributes, ...note.attributes }, /^(?:id|date|initials)$/), children);
  }

  #table({ name, attributes, children }: XmlElement): XmlElement {
    const { tblStyle, ...own }: Properties = withoutKeys(attributes, /^cnfStyle|^tblLook$/);
    if (tblStyle === undefined) return element(name, withoutKeys(own, /^tblLook/), children);
    this.tableStyles.add(tblStyle);
    const look = Object.entries(own).map(([key, value]) => [
      key,
      key.startsWith("tblLook") ? String(isOn(value)) : value,
    ]);
    return element(
      name,
      { ...departures(Object.fromEntries(look)), style: this.formatting.nameOf(tblStyle) },
      children,
    );
  }

  #rule(node: XmlElement): XmlElement | XmlNode[] {
    const { name, attributes, children } = node;
    if (name === "span") return node;
    if (name === "sectPr") return this.#section(node);
    if (name === "fldSimple") return field(attributes.instr ?? "", children);
    if (/^(?:footnote|endnote|comment)Reference$/.test(name)) return this.#note(node);
    if (/^(?:tbl|tr|tc)$/.test(name)) return this.#table(node);
    if (name === "p" || name === "hyperlink")
      return element(name, withoutKeys(attributes, /^history$/), withFields(children));
    if (/^(?:footnoteRef|endnoteRef|annotationRef)$/.test(name)) return [];
    if (name === "br" && attributes.type === "textWrapping") return ["\n"];
    if (/^(?:ins|del|move(?:From|To).*|commentRange.*|perm(?:Start|End)|.*PrChange|sdt)$/.test(name))
      return element(name, withoutKeys(attributes, /^(?:id|date|dateUtc)$/), children);
    return settledDrawing(node, false);
  }

  settled(root: XmlElement): XmlElement {
    return rewritten(root, (node) => this.#rule(node));
  }
}

/** A text document with its fields, notes, sections and page breaks each in one form. */
export function settledText(root: XmlElement, formatting: WordFormatting, parts: WordParts, budget: Budget): Resolved {
  const reader = new WordDocument(formatting, parts, budget);
  const body = reader.settled(root);
  const base = baseOf(body, formatting.usualText, /^(?:rFonts\.ascii|sz)$/);
  const anchors = new Anchors();
  const finished = (node: XmlElement): XmlElement => {
    if (node.name === "field") return anchors.counted({ ...node, attributes: departures(node.attributes, base) });
    return node.name === "hyperlink" || node.name === "bookmarkStart" ? anchors.counted(node) : node;
  };
  const { children } = rewritten(relativeTo(base, body), finished);
  const styles = formatting.namedStyles(reader.tableStyles);
  return {
    document: element(
      root.name,
      { ...root.attributes, ...base },
      withBreaksBefore(children, "pageBreakBefore", "true"),
    ),
    namedStyles: element("styles", {}, styles),
  };
}
