import { isJsonObject, type Json } from "../core/json";
import { isStrictJson } from "../views/formats/json";
import { readKeyFile, repeatedKeys } from "../views/formats/keyfile";
import { RESOLVED_KEYS, resolvedDocument } from "../views/formats/office/resolved-view";
import { FORMATS, hasTopKey, isFreeForm, layoutOf, READERS } from "../views/formats/table";
import { linesOf, textView } from "../views/formats/text";
import { findAll } from "../views/pointer/resolve";
import { keySegment, parsePlace, type Segment } from "../views/pointer/syntax";
import type { Document, Format, ZipEntry } from "../views/view";
import { sameNumeralIn } from "./kinds/compare";
import { Obstacle } from "./result";
import { type CheckOf, placesNamedBy } from "./task/check-schema";
import { formatName, obstacleOf, wrongFormat } from "./view-source";

/** The format that a pointer with this first key takes a file for. Only a basic format is meant whatever the name. */
function formatMeant(top: string, name: string): Format | undefined {
  const having = FORMATS.filter((format) => READERS[format].topKeys?.includes(top));
  return (
    having.find((format) => READERS[format].fileName?.test(name)) ??
    having.findLast((format) => layoutOf(format) === format && READERS[format].topKeys?.[0] === top)
  );
}

const isNamedAs = (format: Format, name: string): boolean => READERS[format].fileName?.test(name) === true;

const OFFICE_NAME = /\.(?:o[dt][tspg]|(?:doc|xls|ppt)[xm]|ics|vcf)$/i;

const keyOf = (segment: Segment | undefined): string | undefined => (segment?.type === "key" ? segment.key : undefined);
const has = (view: Json, key: string): boolean => isJsonObject(view) && Object.hasOwn(view, key);

/** A template of YAML is no YAML, and still has its lines. Broken XML has none, since nothing but damage makes it so. */
export const hasLines = ({ text, format, error }: Document): boolean =>
  text !== undefined && !(error && format === "xml");

/** Whether a pointer asks for the lines of a file that is textual but has a view of another format. */
export function addressesLines(document: Document, segments: readonly Segment[]): boolean {
  const top = keyOf(segments[0]);
  return (top === "lines" || top === "line_count") && document.text !== undefined && !has(document.view, top);
}

/** The document as a key file, where a pointer asks for the groups of a text that is one too, as TOML can be. */
export function addressedAsKeyFile(document: Document, segments: readonly Segment[]): Document | undefined {
  if (keyOf(segments[0]) !== "groups" || has(document.view, "groups") || document.error) return undefined;
  const keys = readKeyFile(linesOf(document) ?? []);
  return "view" in keys && keys.unmistakable
    ? { ...document, format: "keyfile", view: keys.view, unviewed: repeatedKeys(keys) }
    : undefined;
}

/** Whether a pointer asks for the resolved view of an office file. */
const addressesResolved = (segments: readonly Segment[]): boolean =>
  RESOLVED_KEYS.some((key) => key === keyOf(segments[0]));

/** Whether office files are compared by their resolved view. */
export function comparesResolved(check: CheckOf<"unchanged">): boolean {
  return check.resolved ?? placesNamedBy(check).some((place) => addressesResolved(parsePlace(place)));
}

type Content = Pick<ZipEntry, "format" | "view" | "error"> & Pick<Document, "notes">;

/** Throws unless "nothing is there" would be a true answer: the content is whole, and of the format that is addressed. */
function requireAddressable(content: Content, name: string, segments: readonly Segment[], tolerance?: number): void {
  const { format, view, error } = content;
  if (error) throw obstacleOf(error);
  if (format === "binary") throw wrongFormat(content, "a format with a view");
  const top = segments[0]?.type === "selector" ? "" : keyOf(segments[0]);
  if (top !== undefined && !hasTopKey(format, view, top)) {
    if (top === "groups" && has(view, "$groups")) throw new Obstacle("fail", "its own key groups is at /$groups");
    const meant = formatMeant(top, name);
    if (addressesResolved(segments) && (!isFreeForm(format) || OFFICE_NAME.test(name)))
      throw wrongFormat(content, "an office document");
    // JSON may have any key, but `{}` written over a document must not pass for that document without the value.
    const isWrong = !isFreeForm(format) || (meant !== undefined && !isNamedAs(format, name));
    if (isWrong) throw wrongFormat(content, formatName(meant ?? "json"));
  }
  const same = sameNumeralIn(format, view, tolerance);
  const parts = segments.length > 2 ? segments.slice(0, 2) : undefined;
  if (parts && layoutOf(format) === "zip" && keyOf(segments[2]) === "view") {
    for (const { value } of findAll(view, parts, same)) {
      const entry = value as ZipEntry;
      const isOneOfMany = parts.some((part) => part.type === "glob" || part.type === "descend");
      if (!isOneOfMany) requireAddressable(entry, entry.name, segments.slice(3), tolerance);
    }
  }
  const [unread] = parts && format === "sqlite" ? findAll(view, [...parts, keySegment("error")], same) : [];
  if (unread) throw new Obstacle("fail", `the table cannot be read: ${unread.value}`);
}

/** The view that a pointer is read against. Throws an `Obstacle` when the file is not what the pointer takes it for. */
export function addressedView(document: Document, name: string, segments: Segment[], tolerance?: number): Json {
  const isJsonByName = () => document.format === "json" && /\.json$/i.test(name) && isStrictJson(document.text ?? "");
  if (addressesLines(document, segments) && !isJsonByName()) return textView(document.text ?? "");
  const addressed = addressesResolved(segments)
    ? resolvedDocument(document)
    : (addressedAsKeyFile(document, segments) ?? document);
  requireAddressable(addressed, name, segments, tolerance);
  return addressed.view;
}

/** The format of a view that `addressedView` gave: the document's own, that of its lines, or of its resolved view. */
export const formatOfView = (document: Document, view: Json): Format =>
  view === document.view ? document.format : has(view, "lines") ? "text" : "zip";
