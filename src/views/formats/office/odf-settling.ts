import type { XmlElement, XmlNode } from "../../view";
import { millimetresIn } from "./alike";
import { Anchors } from "./anchors";
import {
  charactersIn,
  element,
  elementsIn,
  firstIn,
  type Properties,
  rewritten,
  withoutDefaults,
  withoutKeys,
} from "./elements";
import type { Package } from "./package";
import { withBreaksBefore } from "./page-breaks";
import { pictureOf } from "./pictures";
import { type Box, restacked } from "./stacking";
import { withoutCountedName } from "./text-look";

/** A field whose text is filled in afresh as the pages are laid out or the file is saved. */
const COMPUTED_FIELD =
  /^(?:page-number|page-count|sheet-name|file-name|note-citation|word-count|modification-(?:date|time))$/;
const LINK_DEFAULTS = "type=simple show=embed actuate=onLoad mime-type=* notify-on-update-of-ranges=*";
/** What is worked out from the rest. */
const DERIVED = /^(?:end-cell-address|end-x|end-y|caption-point-[xy]|value-type|may-break-between-rows)$/;

function boxOf({ attributes }: XmlElement): Box | undefined {
  const length = (key: string): number => millimetresIn(attributes[key] ?? "");
  const box = { x: length("x"), y: length("y"), width: length("width"), height: length("height") };
  return Object.values(box).every(Number.isFinite) && !attributes.transform ? box : undefined;
}

/** A chart that draws a sheet's cells has a copy of them, and the places that it chose for its parts. Neither is content. */
function settledChart(chart: XmlElement): XmlElement {
  const plot = firstIn(chart, "plot-area");
  const drawsCells = elementsIn(plot, "series").some(({ attributes }) =>
    /^(?!local-table)./.test(attributes["values-cell-range-address"] ?? ""),
  );
  return rewritten({ ...chart, attributes: withoutKeys(chart.attributes, /^(?:href|width|height)$/) }, (node) => {
    if (node.name === "coordinate-region" || (node.name === "table" && drawsCells)) return [];
    const attributes = withoutKeys(
      node.attributes,
      node.name === "plot-area" ? /^(?:cell-range-address|data-source-has-labels)$/ : /^$/,
    );
    return {
      ...node,
      attributes:
        attributes["auto-position"] === "true" ? withoutKeys(attributes, /^(?:x|y|width|height)$/) : attributes,
    };
  });
}

/** "Click to edit" is on no slide. */
const withoutSampleText = (node: XmlElement): XmlElement =>
  /^(?:title|subtitle|outline)$/.test(node.attributes.class ?? "") ? { ...node, children: [] } : node;

/** Gives the content of an embedded chart or formula, by its folder. */
export type ObjectReader = (folder: string) => XmlNode[] | undefined;

/** Brings what the reader gave into one form: pictures and objects in their places, without ids, stamps and previews. */
export class OdfSettling {
  readonly #anchors = new Anchors();
  readonly #ids = new Map<string, string>();

  constructor(
    readonly parts: Package,
    readonly readObject: ObjectReader,
  ) {}

  #counted(id: string): string {
    return this.#ids.getOrInsert(id, String(this.#ids.size + 1));
  }

  #rule(given: XmlElement): XmlElement | XmlNode[] {
    const { name, children } = given;
    if (name === "span" || name === "p") return given;
    if (/^(?:a|bookmark.*)$/.test(name)) return this.#anchors.counted(given);
    const attributes: Properties = withoutCountedName(
      withoutDefaults(withoutKeys(given.attributes, DERIVED), LINK_DEFAULTS),
    );
    for (const key of ["change-id", "targetElement", "start-shape", "end-shape"])
      if (attributes[key]) attributes[key] = this.#counted(attributes[key]);
    const node = element(name, attributes, children);
    const { href, ...others } = attributes;
    if (COMPUTED_FIELD.test(name) && !attributes.label)
      return element(name, withoutDefaults(attributes, "select-page=current"));
    if (name === "chart") return settledChart(node);
    if (name === "image" && href?.includes("ObjectReplacements/")) return [];
    if (name === "image" && href)
      return element(
        name,
        { ...others, ...pictureOf(this.parts, href) },
        children.filter((each) => charactersIn(each) !== ""),
      );
    if (name === "object" && href) {
      const content = this.readObject(href.replace(/^\.\/|\/$/g, ""));
      return content ? element(name, others, content) : node;
    }
    if (name === "annotation" || name === "change-info" || name === "annotation-end") {
      const kept = withoutKeys(attributes, name === "annotation" ? /^(?!display$|resolved$)/ : /^name$/);
      return element(
        name,
        kept,
        elementsIn(node).filter((each) => !/^(?:date|date-string|creator-initials)$/.test(each.name)),
      );
    }
    if (/^(?:header|footer)(?:-left|-first)?$/.test(name) && attributes.display === "false") return [];
    if (name === "notes") return this.#notes(node);
    if (name === "settings")
      return Object.keys(withoutKeys(attributes, /^mouse-visible$/)).length + children.length > 0 ? node : [];
    if (name === "master-page") return rewritten(node, withoutSampleText);
    if (name !== "page" && name !== "g") return node;
    const isShape = ({ name: kind }: XmlElement): boolean => !/^(?:notes|par|seq|annotation)$/.test(kind);
    const shapes = restacked(elementsIn(node).filter(isShape), boxOf, (shape) =>
      shape.attributes.class === "title" ? "0" : shape.attributes.class ? "1" : "2",
    );
    return { ...node, children: [...shapes, ...elementsIn(node).filter((each) => !isShape(each))] };
  }

  /** Enter after the last line of a speaker's note shows nowhere. */
  #notes(notes: XmlElement): XmlElement {
    return rewritten(notes, (frame) => {
      const last = frame.children.findLastIndex(
        (each) => typeof each === "string" || each.name !== "p" || each.children.length > 0,
      );
      return frame.name === "frame" ? { ...frame, children: frame.children.slice(0, last + 1) } : frame;
    });
  }

  settled(root: XmlElement): XmlElement {
    const isPlainCell = ({ name, children }: XmlElement) =>
      name === "cell" && children.every((each) => typeof each === "string");
    const tree = rewritten(
      root,
      (node) => (/^(?:cell|row|sheet|columns)$/.test(node.name) ? node : this.#rule(node)),
      isPlainCell,
    );
    return root.name === "text" ? { ...tree, children: withBreaksBefore(tree.children, "break-before", "page") } : tree;
  }
}
