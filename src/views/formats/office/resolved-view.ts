import { type Document, Unviewable, type XmlView, type ZipView } from "../../view";
import { resolveContentLines } from "../content-lines";
import { Budget } from "./budget";
import { Package } from "./package";

// An office file says much by reference: a cell holds the index of its text, and a paragraph the made-up name of its
// formatting. Those change with every edit, and mean nothing alone. The resolved view has what they refer to instead.

/** The keys that a resolved view has beside a zip view's, whose `entries` are then only those that it did not take in. */
export const RESOLVED_KEYS = ["document", "page_styles", "named_styles"] as const;

/** An archive that is no office file has none of them. */
export type ResolvedView = ZipView & { document?: XmlView; page_styles?: XmlView; named_styles?: XmlView };

const resolvedDocuments = new WeakMap<Document, Document>();
const statedCopies = new WeakMap<Document, Document>();
const stated = new WeakSet<Document>();

/**
 * A copy that resolves no further than its references: without what styles, layouts and themes give, and with each
 * value spelled as in the file. Tasks of format 1 address that.
 */
export function asStated(document: Document): Document {
  if (document.format !== "zip") return document;
  const copy = statedCopies.getOrInsertComputed(document, () => ({ ...document }));
  stated.add(copy);
  return copy;
}

function resolve(document: Document): Document {
  const root = document.format === "text" && !document.error ? resolveContentLines(document) : undefined;
  if (root) {
    const view: ResolvedView = { document: { root, truncated: false }, entries: [], entry_count: 0, truncated: false };
    return { ...document, format: "zip", view, error: null };
  }
  if (document.format !== "zip" || document.error || "document" in document.view) return document;
  const [parts, isWhole, budget] = [new Package(document.view), !stated.has(document), new Budget()];
  try {
    // The readers are large, and most commands never meet an office file.
    const { resolvePackage } = require("./resolve-package") as typeof import("./resolve-package");
    const resolved = resolvePackage(parts, isWhole, budget);
    if (!resolved) return document;
    const view: ResolvedView = {
      document: { root: resolved.document, truncated: false },
      ...(resolved.pageStyles && { page_styles: { root: resolved.pageStyles, truncated: false } }),
      ...(resolved.namedStyles && { named_styles: { root: resolved.namedStyles, truncated: false } }),
      ...document.view,
      entries: parts.rest,
    };
    return { ...document, view };
  } catch (error) {
    if (!(error instanceof Unviewable)) throw error;
    return { ...document, view: null, error: { code: error.code, message: error.message } };
  }
}

/** An office document, a calendar or an address book with its resolved view. Any other file is returned as it is. */
export const resolvedDocument = (document: Document): Document =>
  resolvedDocuments.getOrInsertComputed(document, () => resolve(document));
