import type { XmlNode } from "../../view";
import type { Budget } from "./budget";
import { element, elementsIn, firstIn, localName } from "./elements";
import { OdfReader } from "./odf-reader";
import { OdfSheets } from "./odf-sheets";
import { OdfStyles } from "./odf-styles";
import type { Package, Resolved } from "./package";

/** Undefined for an archive that is not an OpenDocument package. */
export function resolveOdf(parts: Package, budget: Budget): Resolved | undefined {
  const [content, styles] = [parts.root("content.xml"), parts.root("styles.xml")];
  const [body, ...strays] = elementsIn(firstIn(content, "body"));
  if (!body || localName(content?.name ?? "") !== "document-content") return undefined;
  const named = firstIn(styles, "styles");
  const reader = new OdfReader(new OdfStyles(content, named, budget), budget);
  const sheets = localName(body.name) === "spreadsheet" && new OdfSheets(reader, parts.root("settings.xml"));
  const children: XmlNode[] = [];
  for (const child of [...elementsIn(body), ...strays]) {
    if (sheets && localName(child.name) === "table") children.push(sheets.sheet(child));
    else reader.nodes([child], children);
  }
  parts.leaveOut("content.xml");
  parts.keepOnly("styles.xml", "styles");
  const pages = new OdfReader(new OdfStyles(styles, named, budget), budget);
  return {
    document: element(localName(body.name), reader.attributes(body), children),
    pageStyles: element("page-styles", {}, pages.nodes(elementsIn(firstIn(styles, "master-styles"), "master-page"))),
  };
}
