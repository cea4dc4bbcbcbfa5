import type { XmlElement, XmlNode } from "../../view";
import {
  charactersIn,
  departures,
  descendantsOf,
  element,
  elementsIn,
  firstIn,
  isBare,
  localName,
  type Properties,
  prefixed,
  rewritten,
  withoutDefaults,
  withoutKeys,
} from "./elements";
import { spelledFormula } from "./formulas";
import { isCountedName, withoutCountedName } from "./text-look";
import type { Theme } from "./theme";

/** Whether a tree holds cells or their strings, which are many and hold nothing that `spelledOut` changes. */
const isGrid = ({ name }: XmlElement): boolean => localName(name) === "sheetData";

/** A part with the first of each set of alternatives, and with the theme's colours and fonts in their places. */
export const spelledOut = (root: XmlElement, theme: Theme): XmlElement =>
  rewritten(
    root,
    (node) => {
      if (localName(node.name) !== "AlternateContent") return theme.spelledOut(node);
      return elementsIn(node)[0]?.children ?? [];
    },
    isGrid,
  );

/** What a drawing's parts say when nothing was chosen. LibreOffice writes -1 for letters that are not spaced out. */
const TEXT_DEFAULTS = "spc=-1 kern=* uFillTx=true uLnTx=true smtClean=* solidFill.srgbClr=000000";
const PARAGRAPH_DEFAULTS =
  "lnSpc.spcPct=100000 buClr.srgbClr=000000 buNone=true defTabSz=* eaLnBrk=* latinLnBrk=* hangingPunct=* fontAlgn=*";
/** Locks, ids and what an editor works out from the rest. */
const UNSEEN =
  /Locks\.|^(?:uri|relativeHeight|anchorId|editId|simplePos|layoutInCell|allowOverlap|locked|macro|cstate|bwMode|rotWithShape|cNvSpPr\.txBox|cNvPicPr\.preferRelativeResize)$/;
const LEFT_OUT =
  /^(?:effectExtent|simplePos|clientData|srcRect|fillRect|creationId|modId|useLocalDpi|uniqueId|sldGuideLst|sizeRel[HV])$/;
const CHART_DEFAULTS =
  "lang=* date1904=0 roundedCorners=0 autoTitleDeleted=* idx=* order=* overlay=0 delete=0 auto=* lblAlgn=ctr lblOffset=100 noMultiLvlLbl=0 invertIfNegative=0 plotVisOnly=* dispBlanksAs=gap ptCount=* orientation=minMax crosses=autoZero tickLblPos=nextTo overlap=0";

/** An element that has only a value becomes an attribute of its parent. */
function withValuesLifted(node: XmlElement): XmlElement {
  const isValue = (child: XmlNode): child is XmlElement =>
    typeof child !== "string" && child.children.length === 0 && Object.keys(child.attributes).join() === "val";
  const values = new Map<string, string>();
  for (const {
    name,
    attributes: { val = "" },
  } of node.children.filter(isValue)) {
    const value = val === "true" ? "1" : val === "false" ? "0" : val;
    values.set(name, values.has(name) ? `${values.get(name)} ${value}` : value);
  }
  // The index of a point or of its label says which one it is.
  const kept = node.name !== "ser" && values.has("idx") && { idx: values.get("idx") ?? "" };
  const attributes = { ...node.attributes, ...withoutDefaults(Object.fromEntries(values), CHART_DEFAULTS), ...kept };
  return element(
    node.name,
    attributes,
    node.children.filter((child) => !isValue(child)),
  );
}

/** A chart in a workbook draws its cells, so its copy of their values is left out. Elsewhere the copy is the data. */
function settledChart(chart: XmlElement, isInWorkbook: boolean): XmlElement {
  const axes = new Map<string | undefined, number>();
  const rule = (node: XmlElement): XmlElement | XmlNode[] => {
    const { name, attributes, children } = node;
    if (name === "axId" || name === "crossAx")
      return element(name, { val: String(axes.getOrInsert(attributes.val, axes.size + 1)) });
    if (/^(?:externalData|printSettings)$/.test(name)) return [];
    if (/^(?:str|num|multiLvlStr)Ref$/.test(name)) {
      const range = spelledFormula(charactersIn(firstIn(node, "f")));
      const own =
        isInWorkbook && range !== ""
          ? [element("f", {}, [range])]
          : children.filter((each) => each !== firstIn(node, "f"));
      return element(name, attributes, own);
    }
    const settled = withValuesLifted(node);
    const showsLabels = () =>
      Object.entries(settled.attributes).some(([key, value]) => /^show(?!Leader)/.test(key) && value === "1");
    if (name === "dLbls" && !firstIn(settled, "dLbl") && !showsLabels()) return [];
    return /^(?:layout|scaling)$/.test(name) && isBare(settled) ? [] : settled;
  };
  return withValuesLifted(rewritten(chart, rule));
}

/** Where an object stands, as attributes: `from.col`, `positionH.align`. As children they would read as its text. */
function withPlaceLifted(node: XmlElement): XmlElement {
  const isPlace = ({ name }: XmlElement): boolean => /^(?:from|to|position[HV]|extent|ext|pos)$/.test(name);
  const attributes: Properties = {};
  for (const place of elementsIn(node).filter(isPlace)) {
    const parts = elementsIn(place).map((part) => [part.name, charactersIn(part)]);
    Object.assign(attributes, prefixed(`${place.name}.`, { ...place.attributes, ...Object.fromEntries(parts) }));
  }
  const children = elementsIn(node).filter((child) => !isPlace(child));
  return element(node.name, { ...withoutKeys(node.attributes, /^id$/), ...departures(attributes) }, children);
}

/** A sheet's anchor says where its frame is. Of the frame's own box it takes the size, which stays when a row grows. */
function withFrameSize(anchor: XmlElement): XmlElement {
  const size = firstIn(firstIn(firstIn(anchor, "graphicFrame"), "xfrm"), "ext");
  const settled = rewritten(anchor, (node) =>
    node.name === "graphicFrame" ? { ...node, children: elementsIn(node).filter(({ name }) => name !== "xfrm") } : node,
  );
  return size && anchor.name === "twoCellAnchor" ? { ...settled, children: [size, ...settled.children] } : settled;
}

/** A rule for `rewritten`: a shape, a picture, a chart or their text, without ids and defaults. */
export function settledDrawing(given: XmlElement, isInWorkbook: boolean): XmlElement | XmlNode[] {
  const { name, children } = given;
  const attributes = withoutCountedName(withoutKeys(given.attributes, UNSEEN));
  if (isCountedName(attributes["cNvPr.name"])) delete attributes["cNvPr.name"];
  const node = element(name, attributes, children);
  if (LEFT_OUT.test(name) && (name !== "srcRect" || isBare({ ...node, attributes: departures(attributes) }))) return [];
  if ((name === "extLst" || (name === "ext" && "uri" in given.attributes)) && children.length === 0) return [];
  if (name === "span") {
    const own = withoutDefaults(attributes, TEXT_DEFAULTS);
    return Object.keys(own).length > 0 ? element(name, own, children) : children;
  }
  if (name === "p") {
    const own = withoutDefaults(attributes, PARAGRAPH_DEFAULTS);
    if (own["tabLst.tab.pos"] === undefined) delete own["tabLst.tab.algn"];
    return element(
      name,
      "buChar.char" in own || "buAutoNum.type" in own ? own : withoutKeys(own, /^bu(?:Clr|Font|Sz)/),
      children,
    );
  }
  if (name === "cNvPr" || name === "docPr") return element(name, withoutKeys(attributes, /^id$/), children);
  if (name === "chart" && firstIn(node, "chart")) return settledChart(node, isInWorkbook);
  if (isInWorkbook && name.endsWith("Anchor")) return withPlaceLifted(withFrameSize(node));
  return /^(?:anchor|inline|[a-z]+CellAnchor|absoluteAnchor)$/.test(name) ? withPlaceLifted(node) : node;
}

export const holdsText = (node: XmlElement): boolean =>
  descendantsOf(node, "p").some((each) => each.children.length > 0);
