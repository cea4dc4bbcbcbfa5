import type { XmlElement, XmlNode } from "../../view";
import { nodesCost } from "./budget";
import {
  attributesOf,
  descendantsOf,
  element,
  elementsIn,
  firstIn,
  isBare,
  localName,
  onlyKeys,
  rewritten,
  withoutDefaults,
  withoutKeys,
} from "./elements";
import { holdsText, settledDrawing, spelledOut } from "./ooxml-drawings";
import { OoxmlReader, type Shared } from "./ooxml-reader";
import { relationshipsOf, targetOfKind } from "./ooxml-relationships";
import type { Resolved } from "./package";
import { isPlaceholder, SlideInheritance, shapesOf } from "./slide-inheritance";
import { relativeTo } from "./text-look";
import { Theme } from "./theme";

const FRAME_DEFAULTS =
  "prstGeom.prst=rect bodyPr.noAutofit=true bodyPr.anchor=t bodyPr.wrap=square bodyPr.vert=horz bodyPr.numCol=1 bodyPr.rtlCol=* bodyPr.normAutofit.fontScale=* bodyPr.normAutofit.lnSpcReduction=*";
const EMPHASIS = /^(?:b|i|u|strike|highlight.*)$/;
const SPEEDS: ReadonlyMap<string, string> = new Map([
  ["fast", "500"],
  ["med", "750"],
  ["slow", "1000"],
]);

/** Speaker notes are their text and its emphasis. The page that they would be printed on is made anew by each program. */
function settledNotes(notes: XmlElement): XmlNode[] {
  const shapes = elementsIn(notes, "sp").filter(
    (shape) => /^(?:body|)$/.test(shape.attributes["nvPr.ph.type"] ?? "") && holdsText(shape),
  );
  const children = shapes.map((shape) => {
    const paragraphs = elementsIn(shape, "p");
    const text = element(
      "sp",
      onlyKeys(shape.attributes, /\.ph\.type$/),
      paragraphs.slice(0, paragraphs.findLastIndex((each) => each.children.length > 0) + 1),
    );
    return relativeTo(
      {},
      rewritten(text, (node) =>
        /^(?:p|span)$/.test(node.name) ? { ...node, attributes: onlyKeys(node.attributes, EMPHASIS) } : node,
      ),
    );
  });
  const all = [...children, ...elementsIn(notes, "pic")];
  return all.length > 0 ? [element("notes", {}, all)] : [];
}

function settled(node: XmlElement): XmlElement | XmlNode[] {
  const { name, attributes, children } = node;
  if (name === "notes") return settledNotes(node);
  if (name === "clrMapOvr") return [];
  if (name === "style" && elementsIn(node).every((each) => /^(?:0|minor)$/.test(each.attributes.idx ?? ""))) return [];
  if (name === "bg" && Object.entries(attributes).join() === "solidFill.srgbClr,ffffff" && children.length === 0)
    return [];
  if (name === "sldSz") return element(name, withoutKeys(attributes, /^type$/));
  if (name === "cm") return element(name, withoutKeys(attributes, /^(?:dt|idx)$/), children);
  if (name === "transition") {
    const { spd = "fast", dur = SPEEDS.get(spd) ?? spd, ...own } = withoutDefaults(attributes, "advClick=true");
    const transition = element(name, children.length > 0 ? { ...own, dur } : own, children);
    return isBare(transition) ? [] : transition;
  }
  if (name === "timing") return descendantsOf(node, "spTgt").length > 0 ? node : [];
  if (name === "slide")
    return element(name, withoutDefaults(attributes, "layout=* show=true showMasterSp=* showMasterPhAnim=*"), children);
  if (name !== "sp" && name !== "pic") return settledDrawing(node, false);
  const shrinks = Object.keys(attributes).some((key) => key.startsWith("bodyPr.normAutofit")) && {
    "bodyPr.normAutofit": "true",
  };
  let own = withoutDefaults({ ...attributes, ...shrinks }, FRAME_DEFAULTS);
  // Such a frame is as high as its text makes it.
  if ("bodyPr.spAutoFit" in own) delete own["xfrm.ext.cy"];
  // Without a style to override, no fill and no line are what a shape has anyway.
  if (!firstIn(node, "style")) own = withoutKeys(own, "ln.noFill" in own ? /^(?:ln\.|noFill$)/ : /^noFill$/);
  return settledDrawing(element(name, own, children), false);
}

/** Reads a presentation's slides with all that their layouts, masters and themes give them. */
export class Slides {
  readonly #spelled = new Map<string, XmlElement | undefined>();
  /** What masters and layouts draw, each different drawing once, by its content. */
  readonly #masters = new Map<string, XmlElement>();
  readonly #ofLayout = new Map<string, string>();

  constructor(
    readonly shared: Shared,
    readonly main: XmlElement,
  ) {}

  #target(owner: string, kind: string): string {
    return targetOfKind(relationshipsOf(this.shared.parts, owner, this.shared.budget), kind);
  }

  #part(name: string, theme: Theme): XmlElement | undefined {
    return this.#spelled.getOrInsertComputed(name, () =>
      name === "" ? undefined : spelledOut(this.shared.parts.required(name), theme),
    );
  }

  /** Elements of a layout or a master, whose references are that part's own. */
  #read(name: string, nodes: readonly XmlElement[]): XmlNode[] {
    const reader = new OoxmlReader(this.shared, name, 1);
    return nodes.flatMap((node) => reader.nodes(node));
  }

  /** The name of the drawing that lies under a layout's slides. Empty when there is none. */
  #drawingOf(parts: readonly [string, XmlElement | undefined][]): string {
    const inheritance = new SlideInheritance(undefined, undefined, undefined, this.shared.budget);
    const shapes = parts.flatMap(([name, root]) =>
      this.#read(
        name,
        shapesOf(root && inheritance.spelledOut(root)).filter((shape) => !isPlaceholder(shape)),
      ),
    );
    if (shapes.length === 0) return "";
    const { children } = rewritten(element("", {}, shapes), settled);
    const name = String(this.#masters.size + 1);
    return (
      this.#masters.getOrInsert(JSON.stringify(children), element("master", { name }, children)).attributes.name ?? ""
    );
  }

  /** A part of the presentation as the reader should see it. */
  prepared(root: XmlElement, entry: string, usualTheme: Theme): XmlElement {
    if (localName(root.name) !== "sld") return spelledOut(root, usualTheme);
    const { parts, budget } = this.shared;
    const layoutName = this.#target(entry, "slideLayout");
    const masterName = layoutName && this.#target(layoutName, "slideMaster");
    const roles = firstIn(root, "clrMapOvr", "overrideClrMapping") ?? firstIn(parts.root(masterName), "clrMap");
    const theme = masterName
      ? new Theme(parts.root(this.#target(masterName, "theme")), attributesOf(roles))
      : usualTheme;
    const [layout, master] = [this.#part(layoutName, theme), this.#part(masterName, theme)];
    const defaultText = firstIn(this.main, "defaultTextStyle");
    const slide = new SlideInheritance(
      layout,
      master,
      defaultText && spelledOut(defaultText, theme),
      budget,
    ).spelledOut(spelledOut(root, theme));
    const showsUnder = (part: XmlElement | undefined) => !/^(?:0|false)$/.test(attributesOf(part).showMasterSp ?? "");
    const layers: [string, XmlElement | undefined][] = [
      [layoutName, layout],
      [masterName, master],
    ];
    const drawing = showsUnder(root)
      ? this.#ofLayout.getOrInsertComputed(layoutName, () =>
          this.#drawingOf(layers.slice(0, showsUnder(layout) ? 2 : 1).reverse()),
        )
      : "";
    const [owner = "", background] =
      [[entry, slide] as const, ...layers]
        .map(([name, part]) => [name, firstIn(part, "cSld", "bg")] as const)
        .find(([, each]) => each) ?? [];
    budget.spend(nodesCost(background ? [background] : []));
    const shown = background ? this.#read(owner, [rewritten(background, plainFill)]) : [];
    const own = rewritten(slide, (node) => (localName(node.name) === "bg" ? [] : node));
    return element(own.name, { ...own.attributes, ...(drawing && { master: drawing }) }, [...shown, ...own.children]);
  }

  settled(root: XmlElement): Resolved {
    const attributes = withoutKeys(root.attributes, /^(?:saveSubsetFonts|autoCompressPictures)$/);
    return {
      document: relativeTo({}, { ...rewritten(root, settled), attributes }),
      pageStyles: element("page-styles", {}, [...this.#masters.values()]),
    };
  }
}

/** The first background of a theme is its colour and no more. */
const plainFill = (node: XmlElement): XmlElement =>
  localName(node.name) === "bgRef" && node.attributes.idx === "1001"
    ? element("p:bgPr", {}, [element("a:solidFill", {}, node.children)])
    : node;
