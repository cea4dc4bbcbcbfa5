import type { Budget } from "./budget";
import { attributesOf, elementsIn, firstIn, localName } from "./elements";
import { CellFormats } from "./ooxml-cell-formats";
import { isOn, ParagraphStyles } from "./ooxml-properties";
import { OoxmlReader } from "./ooxml-reader";
import { relationshipsOf, targetOfKind } from "./ooxml-relationships";
import { OoxmlSheets } from "./ooxml-sheets";
import type { Package, Resolved } from "./package";

/** The lists of a package's parts say nothing themselves, unless one holds the link of a part that stays an entry. */
function leaveOutLists(parts: Package): void {
  parts.leaveOut("[Content_Types].xml");
  for (const name of new Set(parts.rest.map((entry) => entry.name))) {
    const hasLink = () => elementsIn(parts.root(name)).some((each) => attributesOf(each).TargetMode === "External");
    if (name.endsWith(".rels") && !hasLink()) parts.leaveOut(name);
  }
}

/** Undefined for an archive that is not an Office Open XML package. */
export function resolveOoxml(parts: Package, budget: Budget): Resolved | undefined {
  const main = targetOfKind(relationshipsOf(parts, "", budget), "officeDocument");
  const root = parts.root(main);
  if (!root) return undefined;
  const relationships = relationshipsOf(parts, main, budget);
  const tables = ["styles", "sharedStrings", "calcChain"].map((kind) => targetOfKind(relationships, kind));
  const [styles, strings] = tables.map((name) => parts.root(name));
  const formats = new CellFormats(styles, budget);
  const sheets = new OoxmlSheets(formats, strings, budget);
  const shared = { parts, budget, visited: new Set<string>(), styles: new ParagraphStyles(styles, budget), sheets };
  const document = new OoxmlReader(shared, main, 0).read(root);
  leaveOutLists(parts);
  if (localName(root.name) !== "workbook") return { document };
  // A sheet that stays an entry means nothing without the tables.
  const isRead = parts.rest.every(({ name }) => localName(parts.root(name)?.name ?? "") !== "worksheet");
  for (const name of isRead ? tables : []) parts.leaveOut(name);
  const epoch = isOn(attributesOf(firstIn(root, "workbookPr")).date1904) && { date1904: "true" };
  return { document: { ...document, attributes: { ...document.attributes, ...formats.defaultFont, ...epoch } } };
}
