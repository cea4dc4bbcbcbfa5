import type { XmlElement, XmlNode } from "../../view";
import type { Budget } from "./budget";
import { attributesOf, departures, element, elementsIn, firstIn, localName, rewritten } from "./elements";
import { shownLook } from "./odf-looks";
import { OdfReader } from "./odf-reader";
import { OdfSettling } from "./odf-settling";
import { OdfSheets } from "./odf-sheets";
import { StatedStyles, type Styles, summaryOf } from "./odf-styles";
import { WholeStyles } from "./odf-whole-styles";
import type { Package, Resolved } from "./package";
import { baseOf, relativeTo } from "./text-look";

/** How headings, notes and lines are numbered, where that is not the usual way. */
function numberingIn(named: XmlElement | undefined, budget: Budget): XmlElement[] {
  const levels = elementsIn(firstIn(named, "outline-style")).filter((level) => attributesOf(level)["num-format"]);
  const notes = elementsIn(named, "notes-configuration").filter((each) => {
    const { "note-class": kind, "num-format": format, "start-value": start = "0" } = attributesOf(each);
    return start !== "0" || (format !== undefined && format !== (kind === "endnote" ? "i" : "1"));
  });
  const lines = elementsIn(named, "linenumbering-configuration").filter(
    (each) => attributesOf(each)["number-lines"] !== "false",
  );
  return [...levels, ...notes, ...lines].map((each) => element("numbering", { rule: summaryOf(each, budget) }));
}

/** An embedded chart or formula is a package of its own, in a folder. */
function objectIn(parts: Package, folder: string, read: Set<string>, budget: Budget): XmlNode[] | undefined {
  if (read.has(folder) || (!parts.entry(`${folder}/content.xml`) && /^(?:[a-z]+:|\.\.\/)/.test(folder)))
    return undefined;
  read.add(folder);
  const content = parts.required(`${folder}/content.xml`);
  const reader = new OdfReader(new WholeStyles(content, parts.root(`${folder}/styles.xml`), parts, budget), budget);
  const [body = content] = elementsIn(firstIn(content, "body"));
  if (localName(body.name) === "spreadsheet") return undefined;
  for (const name of ["content", "styles", "meta", "settings"]) parts.leaveOut(`${folder}/${name}.xml`);
  const object = element("object", {}, reader.nodes(elementsIn(body)));
  return new OdfSettling(parts, () => undefined).settled(object).children;
}

/** Undefined for an archive that is not an OpenDocument package. */
export function resolveOdf(parts: Package, isWhole: boolean, budget: Budget): Resolved | undefined {
  const isDeclared = JSON.stringify(parts.entry("mimetype")?.view ?? "").includes("opendocument.");
  if (!isDeclared && parts.entry("content.xml")?.error && !parts.entry("styles.xml")) return undefined;
  const content = isDeclared ? parts.required("content.xml") : parts.root("content.xml");
  const [body, ...strays] = elementsIn(firstIn(content, "body"));
  if (!body || localName(content?.name ?? "") !== "document-content") return undefined;
  const [styles, used] = [parts.root("styles.xml"), new Set<string>()];
  const stylesOf = (part: XmlElement | undefined): Styles =>
    isWhole
      ? new WholeStyles(part, styles, parts, budget, used)
      : new StatedStyles(part, firstIn(styles, "styles"), budget);
  const reader = new OdfReader(stylesOf(content), budget);
  const sheets = localName(body.name) === "spreadsheet" && new OdfSheets(reader, body, parts.root("settings.xml"));
  const children: XmlNode[] = [];
  for (const child of [...elementsIn(body), ...strays]) {
    const name = localName(child.name);
    if (sheets && name === "table") children.push(sheets.sheet(child));
    else if (!(isWhole && name === "content-validations")) reader.nodes([child], children);
  }
  parts.leaveOut("content.xml");
  const masters = new OdfReader(stylesOf(styles), budget).nodes(
    elementsIn(firstIn(styles, "master-styles"), "master-page"),
  );
  const document = element(localName(body.name), reader.attributes(body), children);
  const pageStyles = element("page-styles", {}, masters);
  if (!(reader.styles instanceof WholeStyles)) {
    parts.keepOnly("styles.xml", "styles");
    return { document, pageStyles };
  }
  parts.leaveOut("styles.xml");
  const objects = new Set<string>();
  const settling = new OdfSettling(parts, (folder) => objectIn(parts, folder, objects, budget));
  const [text, pages] = [settling.settled(document), settling.settled(pageStyles)];
  const usual = document.name === "text" ? shownLook(reader.styles.use("Standard", "paragraph").text) : {};
  const base = baseOf(element("", {}, [text, pages]), usual, /^font-(?:name|size)$/);
  const named = [
    ...reader.styles.namedStyles(sheets ? sheets.stylesOfRules : new Set()),
    ...numberingIn(firstIn(styles, "styles"), budget),
  ];
  const attributes = { ...text.attributes, ...base, ...(sheets && departures(sheets.usual)) };
  return {
    document: { ...(sheets ? text : relativeTo(base, text)), attributes },
    pageStyles: relativeTo(
      base,
      rewritten(pages, (node) => (node.name === "notes" ? [] : node)),
    ),
    namedStyles: element("styles", {}, named),
  };
}
