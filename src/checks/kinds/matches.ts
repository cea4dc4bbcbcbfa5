import { isJsonObject, type Json } from "../../core/json";
import { resolvedDocument } from "../../views/formats/office/resolved-view";
import { READERS } from "../../views/formats/table";
import { textView } from "../../views/formats/text";
import { type Document, type Format, isElement, markAsData, valueAt } from "../../views/view";
import { type CheckOutcome, Obstacle, outcome } from "../result";
import { digestApartFrom } from "../sameness/byte-ranges";
import { type Patch, patchesOf, unpacked, withPatches } from "../sameness/changes";
import { differencesInWords, documentDifferences, SHOWN_DIFFERENCES } from "../sameness/document-differences";
import { type CheckOf, treePathOf } from "../task/check-schema";
import { describeFile, obstacleOf, type Sources } from "../view-source";
import { show } from "../wording";

type Matches = CheckOf<"matches">;

const asLines = new WeakMap<Document, Document>();

/** A document as a `matches` check compares it: by its lines if `format` is text, and otherwise in its resolved view. */
export function comparedDocument(document: Document, format: Format | undefined): Document {
  const { text, bytes, error } = document;
  if (format !== "text" || text === undefined || (error && error.code !== "malformed"))
    return resolvedDocument(document);
  return asLines.getOrInsertComputed(document, () => ({ format, view: textView(text), error: null, text, bytes }));
}

/** The seed's document, unless the changes set the whole view. */
function baseOf(check: Matches, { seed }: Sources, isNew: boolean): Document {
  const format = (check.format ?? "json") as Format;
  if (isNew) return { format, view: null, error: null } as Document;
  if (!seed) throw new Obstacle("undecided", "no seed to compare with: pass --seed DIR, or check the bundle");
  const path = check.from ?? check.file;
  const file = seed.view(treePathOf(path));
  if (file.state !== "file") throw new Obstacle("undecided", `the seed has no ${path} to compare with`);
  const document = comparedDocument(file.document, check.format as Format | undefined);
  if (document.error && check.changes !== undefined)
    throw new Obstacle("undecided", `the seed's file cannot be compared: ${document.error.message}`);
  return document;
}

/** Each way to make all of the optional changes of one name or none of them, starting with all. */
function* selections(names: readonly string[]): Generator<Set<string | undefined>> {
  for (let left = 0; left < 2 ** names.length; left++)
    yield new Set([undefined, ...names.filter((_, at) => (left & (1 << at)) === 0)]);
}

/** What the format keeps beside its content, such as a table's separator. A file made to order must have that too. */
function* asideInWords(expected: Document, found: Document): Generator<string> {
  for (const [key, { aside }] of Object.entries(READERS[expected.format].shape?.fields ?? {})) {
    const [wanted = null, held = null] = [expected, found].map(({ view }) => valueAt(view, [key]));
    if (aside && isJsonObject(found.view) && wanted !== held) yield `its ${key} is ${show(held)}, not ${show(wanted)}`;
  }
}

const isEmptyParagraph = (member: Json | undefined): boolean =>
  isElement(member) &&
  member.name === "p" &&
  member.children.length === 0 &&
  !Object.keys(member.attributes).some((key) => /break/i.test(key));

/** The empty lines or paragraphs that a document ends with. The page's settings may follow them. */
export function trailingBlanks({ format, view }: Document): Patch[] {
  const list = format === "text" ? ["lines"] : ["document", "root", "children"];
  const members = format === "text" || format === "zip" ? valueAt(view, list) : undefined;
  if (!Array.isArray(members)) return [];
  const end = members.length - Number(valueAt(members.at(-1) ?? null, ["name"]) === "sectPr");
  const last = members.slice(0, end).findLastIndex((member) => member !== "" && !isEmptyParagraph(member));
  return Array.from({ length: end - last - 1 }, (_, at) => ({ op: "remove", path: [...list, last + 1 + at] }));
}

/** An Enter after the last line shows nowhere, so what is empty at the end counts only where it is the change. */
function withoutTrailingBlanks(base: Document, ...compared: Document[]): Document[] {
  const blanks = compared.map(trailingBlanks);
  if (base.view !== null && trailingBlanks(base).length !== blanks[0]?.length) return compared;
  return compared.map((each, at) =>
    blanks[at]?.length ? ({ ...each, view: withPatches(each.view, blanks[at]) } as Document) : each,
  );
}

/** How a text is stored, such as `utf-8 CRLF`. */
export function storageOf({ text, encoding }: Document): string | undefined {
  return text === undefined ? undefined : `${encoding} ${/\r\n/.test(text) ? "CRLF" : /\r/.test(text) ? "CR" : "LF"}`;
}

export function checkMatches(check: Matches, sources: Sources): CheckOutcome {
  const file = sources.home.view(treePathOf(check.file));
  if (file.state !== "file") return outcome(false, describeFile(file));
  if (file.document.error?.code === "unknown") throw obstacleOf(file.document.error);
  if (check.sha256 !== undefined) {
    const { bytes } = file.document;
    const isSame = bytes !== undefined && digestApartFrom(bytes, check.except_bytes) === check.sha256;
    return outcome(isSame, isSame ? "no difference" : "its bytes differ");
  }
  const storage = storageOf(file.document);
  if (check.stored_as !== undefined && storage !== check.stored_as)
    return outcome(false, `it is stored as ${storage ?? describeFile(file)}, not as ${check.stored_as}`);

  const changes = unpacked(check.changes ?? []);
  const isNew = changes.some((change) => "set" in change && change.set === "");
  const base = baseOf(check, sources, isNew);
  const found = comparedDocument(file.document, base.format);
  if (READERS[base.format].layout === "json") markAsData(changes as Json);
  const patches = changes.map((change) => ({ name: change.optional, made: patchesOf(base.view, change) }));
  const names = [...new Set(patches.flatMap(({ name }) => name ?? []))];
  let first: string | undefined;
  for (const selection of selections(names)) {
    const chosen = patches.flatMap(({ name, made }) => (selection.has(name) ? made : []));
    const expected = { ...base, text: base.text || undefined, view: withPatches(base.view, chosen) } as Document;
    const [wanted = expected, held = found] = withoutTrailingBlanks(base, expected, found);
    const except = [...(check.except ?? []), ...((first !== undefined && check.derived) || [])];
    const comments = check.comments ?? (isNew ? false : undefined);
    const differences = documentDifferences({ ...check, except, comments }, wanted, held, isNew)
      .take(first === undefined ? SHOWN_DIFFERENCES + 1 : 1)
      .map((difference) => difference.inWords());
    const words = [...differences, ...(check.within ? [] : asideInWords(expected, found))];
    if (words.length === 0) return outcome(true, "no difference");
    first ??= `against what is wanted, ${differencesInWords(words)}`;
  }
  return outcome(false, first ?? "");
}
