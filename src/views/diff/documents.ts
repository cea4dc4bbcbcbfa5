import type { Json } from "../../core/json";
import { sha256 } from "../../core/sha256";
import { type ResolvedView, resolvedDocument } from "../formats/office/resolved-view";
import { commentsOf, emptyView, layoutOf, numeralsOf } from "../formats/table";
import { textView } from "../formats/text";
import { sameAcrossSaves, sameNumber } from "../numerals";
import type { Document, Format, Layout, TypedView, Unviewed, ViewError } from "../view";
import type { Change, Difference } from "./change";
import { compareViews } from "./formats";
import { Locator } from "./locator";

/** Every difference between two whole views of one format, without pointers. */
export function differencesOf(format: Format, before: Json, after: Json): Difference[] {
  const same = sameAcrossSaves(numeralsOf(format, after));
  const found: Difference[] = [];
  compareViews(format, before, after, { old: [], new: [] }, found);
  for (const difference of found) {
    const { spelling, before: was, after: is, newPath = [] } = difference;
    if (spelling && sameNumber(is, was) && !same(is, was, newPath)) delete difference.spelling;
  }
  return found;
}

/** Gives each difference between these views its pointer. */
function locate(differences: readonly Difference[], before: Json, after: Json): Change[] {
  const [inOld, inNew] = [new Locator(before), new Locator(after)];
  return differences.map((difference) => {
    const { oldPath, newPath, otherParent = [] } = difference;
    const pointer = newPath
      ? inNew.pointerOf(newPath, { view: before, path: oldPath ?? otherParent })
      : inOld.pointerOf(oldPath ?? [], { view: after, path: otherParent });
    return { ...difference, pointer };
  });
}

export interface DocumentDiff {
  /** The format in which the two were compared. Documents of different formats are compared as text, or as bytes. */
  format: Format;
  changes: Change[];
  /** All the changes, including those past the limit and those of spelling. */
  change_count: number;
  spelling_count: number;
  /** Comments are not in a view. Present when they differ. */
  comments?: { removed: string[]; added: string[] };
  notes?: string[];
  /** Why one side has no view. With the code `unknown` there are no changes, which does not mean that nothing changed. */
  error?: ViewError;
}

/** A file of these layouts that does not exist is compared as empty, so that its lines, keys or tables are each a change. */
const LISTED_WHEN_NEW: readonly Layout[] = ["text", "keyfile", "dconf", "sqlite"];

type Comparable = { format: Format; before: Json; after: Json; differences: Difference[] };

const summaryOf = ({ bytes }: Document): Json => (bytes ? { size: bytes.length, sha256: sha256(bytes) } : null);

function asWhole(format: Format, before: Json | undefined, after: Json | undefined): Comparable {
  const kind = before === undefined ? "added" : after === undefined ? "removed" : "changed";
  const difference: Difference = {
    kind,
    ...(before !== undefined && { before, oldPath: [] }),
    ...(after !== undefined && { after, newPath: [] }),
  };
  const differences = Bun.deepEquals(before, after) ? [] : [difference];
  return { format, before: before ?? null, after: after ?? null, differences };
}

const unviewedIn = (document: Document | undefined, wanted: Unviewed["kind"]): string[] =>
  (document?.unviewed ?? []).filter(({ kind }) => kind === wanted).map(({ text }) => text);

const unshown = (document: Document): string[] =>
  [...unviewedIn(document, "spelling"), ...unviewedIn(document, "repeated key")].sort();

function comparable(before: Document | undefined, after: Document | undefined): Comparable {
  const present = [before, after].filter((side) => side !== undefined);
  const inside = (format: Format, viewOf: (side: Document) => Json): Comparable => {
    const missing = (like: Document) =>
      LISTED_WHEN_NEW.includes(layoutOf(format)) ? emptyView(format, viewOf(like)) : undefined;
    const [oldView, newView] = [before, after].map((side) => (side ? viewOf(side) : present[0] && missing(present[0])));
    if (oldView === undefined || newView === undefined) return asWhole(format, oldView, newView);
    return { format, before: oldView, after: newView, differences: differencesOf(format, oldView, newView) };
  };
  const format = present[0]?.format ?? "binary";
  const hidden = (side: Document): string[] => unviewedIn(side, "repeated key");
  const hidesChange = format === "keyfile" && before && after && !Bun.deepEquals(hidden(before), hidden(after));
  if (format !== "binary" && !hidesChange && present.every((side) => side.format === format && !side.error)) {
    const viewed = inside(format, (side) => (side as TypedView).view);
    const isRespelled = before && after && !Bun.deepEquals(unshown(before), unshown(after));
    if (!isRespelled || viewed.differences.length > 0 || after.text === undefined) return viewed;
  }
  if (present.every((side) => side.text !== undefined)) return inside("text", (side) => textView(side.text ?? ""));
  return asWhole("binary", before && summaryOf(before), after && summaryOf(after));
}

function commentChanges(before: Document | undefined, after: Document | undefined): DocumentDiff["comments"] {
  const linesOf = (side: Document | undefined): Json => ({
    lines: side ? [...commentsOf(side), ...unviewedIn(side, "comment").sort()] : [],
  });
  const differences = differencesOf("text", linesOf(before), linesOf(after));
  const texts = (side: "before" | "after"): string[] =>
    differences.flatMap((each) => (each[side] as string | undefined) ?? []);
  const comments = { removed: texts("before"), added: texts("after") };
  return comments.removed.length + comments.added.length > 0 ? comments : undefined;
}

function lineEndingOf(document: Document | undefined): string | undefined {
  const text = document?.text ?? "";
  const at = text.indexOf("\n");
  if (at < 0) return text.includes("\r") ? "CR" : undefined;
  return text[at - 1] === "\r" ? "CRLF" : "LF";
}

function notesOn(before: Document | undefined, after: Document | undefined, format: Format): string[] {
  const notes = new Set([...(before?.notes ?? []), ...(after?.notes ?? [])]);
  if (before && after && before.format !== after.format) {
    notes.add(`It was ${before.format} and is now ${after.format}, so it is compared as ${format}.`);
  } else if (after?.format === "keyfile" && format === "text") {
    notes.add("It is compared as text, because a value changed that a repeated key overrides.");
  } else if (after && after.format !== format && format === "text" && !before?.error && !after.error) {
    notes.add("It is compared as text, because only a spelling changed that some programs go by.");
  }
  if (before && after && format !== "text") {
    const [was = [], is = []] = [before, after].map(unshown);
    const only = (mine: string[], theirs: string[]) => [...new Set(mine).difference(new Set(theirs))].slice(0, 5);
    for (const text of only(was, is)) notes.add(`Only the old file has ${JSON.stringify(text)}.`);
    for (const text of only(is, was)) notes.add(`Only the new file has ${JSON.stringify(text)}.`);
  }
  if (before?.encoding && after?.encoding && before.encoding !== after.encoding) {
    notes.add(`Its encoding went from ${before.encoding} to ${after.encoding}.`);
  }
  const [oldEnding, newEnding] = [lineEndingOf(before), lineEndingOf(after)];
  if (oldEnding && newEnding && oldEnding !== newEnding)
    notes.add(`Its line endings went from ${oldEnding} to ${newEnding}.`);
  return [...notes];
}

/** Two versions of an office file in their resolved views. A new one is compared with one that has no content yet. */
export function resolvedPair(
  before: Document | undefined,
  after: Document | undefined,
): [Document | undefined, Document | undefined] {
  const [was, is] = [before, after].map((side) => side && resolvedDocument(side));
  if (!is || is === after || is.error || was?.error) return [before, after];
  if (was) return was === before ? [before, after] : [was, is];
  const view = is.view as ResolvedView;
  const document = view.document && { ...view.document, root: { ...view.document.root, children: [] } };
  return [{ ...is, view: { ...view, document } } as Document, is];
}

/**
 * Compares two whole documents; a missing one is a file that does not exist. Past `limit`, changes are counted but not
 * listed, and those of spelling are the first to go.
 */
export function diffDocuments(
  before: Document | undefined,
  after: Document | undefined,
  { limit = Number.POSITIVE_INFINITY }: { limit?: number } = {},
): DocumentDiff {
  const unread = [after, before].find((side) => side?.error && (side.error.code === "unknown" || !side.bytes));
  if (unread?.error)
    return { format: unread.format, changes: [], change_count: 0, spelling_count: 0, error: unread.error };
  const { format, differences, ...views } = comparable(before, after);
  const real = differences.filter((difference) => !difference.spelling);
  const listed = differences.length <= limit ? differences : real.slice(0, limit);
  const comments = format !== "text" && commentChanges(before, after);
  const notes = notesOn(before, after, format);
  const error = after?.error ?? before?.error;
  return {
    format,
    changes: locate(listed, views.before, views.after),
    change_count: differences.length,
    spelling_count: differences.length - real.length,
    ...(comments && { comments }),
    ...(notes.length > 0 && { notes }),
    ...(error && { error }),
  };
}
