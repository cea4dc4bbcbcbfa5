import type { XmlElement, XmlNode } from "../../view";
import { type Budget, nodesCost } from "./budget";
import {
  attributesOf,
  countIn,
  descendantsOf,
  element,
  elementsIn,
  firstIn,
  localName,
  type Properties,
  rewritten,
} from "./elements";
import { type Box, restacked } from "./stacking";
import { shareIn } from "./theme";

// A slide says only how it differs from its layout, and that from its master. LibreOffice spells it all out as it saves.

const EMU_PER_MILLIMETRE = 36_000;
const SHAPE = /^(?:sp|pic|grpSp|graphicFrame|cxnSp)$/;
/** Elements that exclude each other, so that one replaces another that is inherited. */
const CHOICES = [/Fill$/, /Geom$/, /^bu(?:None|Char|AutoNum|Blip)$/, /^buClr/, /^buSz/, /^buFont/, /Auto[fF]it$/];
const TEXT_FRAME = element("a:bodyPr", {
  lIns: "91440",
  rIns: "91440",
  tIns: "45720",
  bIns: "45720",
  anchor: "t",
  wrap: "square",
});
const PLAIN_TEXT = element("a:rPr", { sz: "1800" });

/** Each layer over those before it. */
function overlaid(name: string, layers: readonly (XmlElement | undefined)[]): XmlElement {
  const children = new Map<RegExp | string, XmlElement>();
  for (const child of layers.flatMap((layer) => elementsIn(layer))) {
    const local = localName(child.name);
    children.set(CHOICES.find((choice) => choice.test(local)) ?? local, child);
  }
  const attributes = Object.fromEntries(layers.flatMap((layer) => Object.entries(layer?.attributes ?? {})));
  return element(name, attributes, [...children.values()]);
}

const without = (node: XmlElement, names: RegExp): XmlElement => ({
  ...node,
  children: elementsIn(node).filter(({ name }) => !names.test(localName(name))),
});

/** The attributes of a shape's `ph`, with one word for each role. Undefined for a shape that is no placeholder. */
function placeholderOf(shape: XmlElement): Properties | undefined {
  const placeholder = firstIn(elementsIn(shape)[0], "nvPr", "ph");
  if (!placeholder) return undefined;
  const { type = "obj", idx = "0" } = attributesOf(placeholder);
  return { type: type === "ctrTitle" ? "title" : type === "obj" ? "body" : type, idx };
}

export const shapesOf = (part: XmlElement | undefined): XmlElement[] =>
  elementsIn(firstIn(part, "cSld", "spTree")).filter(({ name }) => SHAPE.test(localName(name)));

export const isPlaceholder = (shape: XmlElement): boolean => placeholderOf(shape) !== undefined;

function boxOf(shape: XmlElement): Box | undefined {
  const frame = firstIn(shape, "xfrm") ?? firstIn(shape, "spPr", "xfrm") ?? firstIn(shape, "grpSpPr", "xfrm");
  const { x, y, cx, cy } = { ...attributesOf(firstIn(frame, "off")), ...attributesOf(firstIn(frame, "ext")) };
  const length = (text: string | undefined): number => Number(text) / EMU_PER_MILLIMETRE;
  const box = { x: length(x), y: length(y), width: length(cx), height: length(cy) };
  return Number(attributesOf(frame).rot ?? 0) === 0 && Object.values(box).every(Number.isFinite) ? box : undefined;
}

const stackingKey = (shape: XmlElement): string => {
  const role = placeholderOf(shape)?.type;
  return role === "title" ? "0" : role ? "1" : "2";
};

/** What one slide inherits. The parts have the theme spelled out. */
export class SlideInheritance {
  constructor(
    readonly layout: XmlElement | undefined,
    readonly master: XmlElement | undefined,
    readonly defaultText: XmlElement | undefined,
    readonly budget: Budget,
  ) {}

  /** The placeholders of the master and of the layout that a shape follows. */
  #models(role: Properties): (XmlElement | undefined)[] {
    const find = (part: XmlElement | undefined, matches: (other: Properties) => boolean) => {
      const shapes = shapesOf(part);
      this.budget.spend(shapes.length);
      return shapes.find((shape) => matches(placeholderOf(shape) ?? {}));
    };
    const general = /^(?:title|dt|ftr|sldNum|hdr)$/.test(role.type ?? "") ? role.type : "body";
    const inLayout =
      (role.idx !== "0" && find(this.layout, ({ idx }) => idx === role.idx)) ||
      find(this.layout, ({ type }) => type === role.type);
    return [find(this.master, ({ type }) => type === general), inLayout];
  }

  #paragraph(paragraph: XmlElement, lists: readonly (XmlElement | undefined)[]): XmlElement {
    const own = firstIn(paragraph, "pPr");
    const levels = lists.map((list) => firstIn(list, `lvl${countIn(attributesOf(own).lvl, 0) + 1}pPr`));
    const usual = overlaid("a:rPr", [PLAIN_TEXT, ...levels.map((level) => firstIn(level, "defRPr"))]);
    const runs = elementsIn(without(paragraph, /^pPr$/)).map((run) => {
      if (localName(run.name) !== "r") return run;
      const properties = overlaid("a:rPr", [usual, firstIn(run, "rPr")]);
      this.budget.spend(nodesCost([usual]) >> 2);
      return { ...run, children: [properties, ...without(run, /^rPr$/).children] };
    });
    const size = Number(attributesOf(firstIn(runs[0], "rPr")).sz ?? usual.attributes.sz);
    const properties = rewritten(without(overlaid("a:pPr", [...levels, own]), /^defRPr$/), (node) => {
      const share = /^a:spc(?:Bef|Aft)$/.test(node.name) ? attributesOf(firstIn(node, "spcPct")).val : undefined;
      return share === undefined
        ? node
        : element(node.name, {}, [element("a:spcPts", { val: String(Math.round(shareIn(share) * size)) })]);
    });
    this.budget.spend(nodesCost([properties]) >> 2);
    return { ...paragraph, children: [properties, ...runs] };
  }

  #shape(shape: XmlElement): XmlElement {
    const role = placeholderOf(shape);
    const layers = [...(role ? this.#models(role) : []), shape];
    const styles =
      role?.type === "title"
        ? "titleStyle"
        : /^(?:dt|ftr|sldNum|hdr)$/.test(role?.type ?? "")
          ? "otherStyle"
          : "bodyStyle";
    const lists = [
      role ? firstIn(this.master, "txStyles", styles) : this.defaultText,
      // A shape's own style gives its text a colour.
      element("", {}, [
        element("a:lvl1pPr", {}, [
          element(
            "a:defRPr",
            {},
            elementsIn(firstIn(shape, "style", "fontRef")).map((colour) => element("a:solidFill", {}, [colour])),
          ),
        ]),
      ]),
      ...layers.map((layer) => firstIn(layer, "txBody", "lstStyle")),
    ];
    const children = elementsIn(shape).flatMap((child): XmlNode[] => {
      const name = localName(child.name);
      if (name === "spPr") {
        const own = overlaid(
          child.name,
          layers.map((layer) => firstIn(layer, "spPr")),
        );
        this.budget.spend(nodesCost([own]) >> 2);
        return [own];
      }
      if (name !== "txBody")
        return [
          rewritten(child, (node) =>
            localName(node.name) === "ph" ? element(node.name, { type: role?.type ?? "" }) : node,
          ),
        ];
      const paragraphs = elementsIn(child, "p");
      if (!paragraphs.some((each) => firstIn(each, "r") ?? firstIn(each, "fld"))) return [];
      const frame = overlaid("a:bodyPr", [TEXT_FRAME, ...layers.map((layer) => firstIn(layer, "txBody", "bodyPr"))]);
      return [
        element("p:textPr", {}, [frame]),
        { ...child, children: paragraphs.map((each) => this.#paragraph(each, lists)) },
      ];
    });
    return { ...shape, children };
  }

  /** The slide with all that it inherits, its shapes restacked, and their ids counted in that order. */
  spelledOut(slide: XmlElement): XmlElement {
    const inherited = rewritten(slide, (node) => {
      const name = localName(node.name);
      if (name === "sp" || name === "pic") return this.#shape(node);
      if (name === "grpSp") {
        const members = elementsIn(node).filter((each) => SHAPE.test(localName(each.name)));
        return { ...node, children: [...without(node, SHAPE).children, ...restacked(members, boxOf, stackingKey)] };
      }
      if (name !== "spTree") return node;
      const shapes = elementsIn(without(node, /^(?:nvGrpSpPr|grpSpPr|extLst)$/));
      return { ...node, children: restacked(shapes, boxOf, stackingKey) };
    });
    const places = new Map(
      descendantsOf(inherited, "cNvPr").map(({ attributes }, at) => [attributes.id, String(at + 1)]),
    );
    return rewritten(inherited, (node) => {
      const key = /^(?:st|end)Cxn$/.test(localName(node.name)) ? "id" : "spid";
      const id = node.attributes[key];
      return id === undefined ? node : { ...node, attributes: { ...node.attributes, [key]: places.get(id) ?? id } };
    });
  }
}
