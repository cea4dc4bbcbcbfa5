import type { XmlElement } from "../../view";
import type { Budget } from "./budget";
import {
  attributesOf,
  departures,
  element,
  elementsIn,
  firstIn,
  localName,
  type Properties,
  withoutKeys,
} from "./elements";
import { CellFormats } from "./ooxml-cell-formats";
import { spelledOut } from "./ooxml-drawings";
import { type Formatting, flattenedForAllScripts, isOn, StatedFormatting } from "./ooxml-properties";
import { OoxmlReader, type Shared } from "./ooxml-reader";
import { relationshipsOf, targetOfKind } from "./ooxml-relationships";
import { OoxmlSheets } from "./ooxml-sheets";
import type { Package, Resolved } from "./package";
import { Slides } from "./presentation";
import { seenOn } from "./text-look";
import { Theme } from "./theme";
import { settledText } from "./word-document";
import { WordFormatting } from "./word-formatting";
import { settledWorkbook } from "./workbook";

/** The lists of a package's parts say nothing themselves, unless one holds the link of a part that stays an entry. */
function leaveOutLists(parts: Package): void {
  parts.leaveOut("[Content_Types].xml");
  for (const name of new Set(parts.rest.map((entry) => entry.name))) {
    const hasLink = () => elementsIn(parts.root(name)).some((each) => attributesOf(each).TargetMode === "External");
    if (name.endsWith(".rels") && !hasLink()) parts.leaveOut(name);
  }
}

/** One package, read from its main part. */
class OoxmlPackage {
  readonly #targets: (kind: string) => string;
  readonly #theme: Theme;
  readonly #formats: CellFormats;
  readonly #shared: Shared;

  constructor(
    readonly parts: Package,
    readonly main: string,
    readonly isWhole: boolean,
    readonly budget: Budget,
  ) {
    const relationships = relationshipsOf(parts, main, budget);
    this.#targets = (kind) => targetOfKind(relationships, kind);
    const styles = this.#part("styles");
    this.#theme = new Theme(this.#part("theme"));
    this.#formats = new CellFormats(styles, isWhole ? this.#theme : undefined, budget);
    const stated = new StatedFormatting(isWhole ? undefined : styles, budget);
    const drawn: Formatting = {
      paragraph: (properties) => ({
        attributes: stated.paragraph(properties).attributes,
        run: (run, text) => seenOn(text, departures(flattenedForAllScripts(run, budget))),
      }),
    };
    this.#shared = {
      parts,
      budget,
      isWhole,
      visited: new Set(),
      sheets: new OoxmlSheets(this.#formats, this.#part("sharedStrings"), isWhole, budget),
      formattingOf: () => (isWhole ? drawn : stated),
      prepared: (root) => (isWhole ? spelledOut(root, this.#theme) : root),
    };
  }

  #part(kind: string): XmlElement | undefined {
    return this.parts.root(this.#targets(kind));
  }

  #read(entry = this.main): XmlElement {
    const part = new OoxmlReader(this.#shared, entry, 0).read(this.parts.required(entry));
    return this.isWhole ? { ...part, attributes: withoutKeys(part.attributes, /^conformance$/) } : part;
  }

  #workbook(root: XmlElement): Resolved {
    const { parts } = this;
    const read = this.#read();
    // A sheet that stays an entry means nothing without the tables.
    const isRead = parts.rest.every(
      ({ name, error }) => error || localName(parts.root(name)?.name ?? "") !== "worksheet",
    );
    for (const kind of isRead ? ["styles", "sharedStrings", "calcChain"] : []) parts.leaveOut(this.#targets(kind));
    const epoch: Properties = isOn(attributesOf(firstIn(root, "workbookPr")).date1904) ? { date1904: "true" } : {};
    const document = { ...read, attributes: { ...read.attributes, ...this.#formats.defaultFont, ...epoch } };
    if (!this.isWhole) return { document };
    const namedStyles = element("styles", {}, this.#formats.namedStyles(this.#part("styles")));
    return { document: settledWorkbook(document, this.budget), namedStyles };
  }

  #presentation(root: XmlElement): Resolved {
    const slides = new Slides(this.#shared, root);
    this.#shared.prepared = (part, entry) => slides.prepared(part, entry, this.#theme);
    return slides.settled(this.#read());
  }

  #text(): Resolved {
    const { parts, budget } = this;
    const setting = (name: string) =>
      elementsIn(this.#part("settings"), name).some((each) => isOn(attributesOf(each).val ?? "1"));
    const formatting = new WordFormatting(
      this.#part("styles"),
      this.#part("numbering"),
      this.#theme,
      setting("autoHyphenation"),
      budget,
    );
    const drawn = this.#shared.formattingOf;
    this.#shared.formattingOf = (paragraph) => (paragraph.name === "a:p" ? drawn(paragraph) : formatting);
    const notes = new Map<string, XmlElement>();
    for (const entry of ["footnotes", "endnotes", "comments"].map(this.#targets).filter((name) => parts.root(name)))
      for (const note of elementsIn(this.#read(entry))) notes.set(`${note.name} ${note.attributes.id}`, note);
    const document = this.#read();
    for (const kind of ["styles", "numbering"]) parts.leaveOut(this.#targets(kind));
    return settledText(document, formatting, { notes, hasEvenHeaders: setting("evenAndOddHeaders") }, budget);
  }

  resolved(): Resolved {
    const root = this.parts.required(this.main);
    const kind = localName(root.name);
    if (kind === "workbook") return this.#workbook(root);
    if (this.isWhole && kind === "presentation") return this.#presentation(root);
    return this.isWhole && kind === "document" ? this.#text() : { document: this.#read() };
  }
}

/** Undefined for an archive that is not an Office Open XML package. */
export function resolveOoxml(parts: Package, isWhole: boolean, budget: Budget): Resolved | undefined {
  const main = targetOfKind(relationshipsOf(parts, "", budget), "officeDocument");
  // A binary workbook has a main part that is no XML.
  if (main === "" || main.endsWith(".bin")) return undefined;
  const resolved = new OoxmlPackage(parts, main, isWhole, budget).resolved();
  leaveOutLists(parts);
  return resolved;
}
