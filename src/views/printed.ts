import { isJsonObject, type Json } from "../core/json";
import type { Change } from "./diff/change";
import type { DocumentDiff } from "./diff/documents";
import { departuresOf } from "./diff/relocations";
import type { ResolvedView } from "./formats/office/resolved-view";
import type { Document, Format, ViewByFormat, XmlElement, XmlNode, XmlView } from "./view";

export const PRINTED = { lines: 5000, nodes: 5000, levels: 64, tables: 64, rows: 500, entries: 1000, changes: 5000 };

/** A cut-down copy of a value. JSON has no place to say that it was cut, so the caller says so. */
class Cutter {
  truncated = false;
  private nodes = 0;

  private fits(depth: number): boolean {
    if (depth <= PRINTED.levels && ++this.nodes <= PRINTED.nodes) return true;
    this.truncated = true;
    return false;
  }

  element(element: XmlElement, depth = 1): XmlElement {
    if (depth === 1) this.nodes++;
    const children: XmlNode[] = [];
    for (const child of element.children) {
      if (!this.fits(typeof child === "string" ? depth : depth + 1)) break;
      children.push(typeof child === "string" ? child : this.element(child, depth + 1));
    }
    return { ...element, children };
  }

  value(value: Json, depth = 1): Json {
    if (typeof value !== "object" || value === null) return value;
    const kept: [string, Json][] = [];
    for (const key in value) {
      if (!this.fits(depth)) break;
      kept.push([key, this.value((value as Record<string, Json>)[key] ?? null, depth + 1)]);
    }
    return isJsonObject(value) ? Object.fromEntries(kept) : kept.map(([, member]) => member);
  }
}

function cutXml(view: XmlView): XmlView {
  const cutter = new Cutter();
  return { ...view, root: cutter.element(view.root), truncated: cutter.truncated };
}

const CUTS: { [F in Format]?: (view: ViewByFormat[F]) => ViewByFormat[F] } = {
  text: (view) => ({
    ...view,
    lines: view.lines.slice(0, PRINTED.lines),
    truncated: view.lines.length > PRINTED.lines,
  }),
  xml: cutXml,
  sqlite: (view) => {
    const tables = Object.entries(view.tables);
    const kept = tables
      .slice(0, PRINTED.tables)
      .map(([name, table]) => [
        name,
        { ...table, rows: table.rows.slice(0, PRINTED.rows), truncated: table.rows.length > PRINTED.rows },
      ]);
    return { ...view, tables: Object.fromEntries(kept), tables_truncated: tables.length > PRINTED.tables };
  },
  zip: (view: ResolvedView) => ({
    ...view,
    ...(view.document && { document: cutXml(view.document) }),
    ...(view.page_styles && { page_styles: cutXml(view.page_styles) }),
    entries: view.entries
      .slice(0, PRINTED.entries)
      .map((entry) => ({ ...entry, view: cutView(entry.format, entry.view) })),
    truncated: view.entries.length > PRINTED.entries,
  }),
};

/** A view within the limits for printing. JSON and key files are always whole. */
export function cutView(format: Format, view: Json): Json {
  const cut = CUTS[format] as ((view: Json) => Json) | undefined;
  return cut && view !== null ? cut(view) : view;
}

export type PrintedDocument = Pick<Document, "format" | "error" | "compression" | "encoding" | "notes"> & {
  view: Json;
};

export function printedDocument(document: Document, { full = false } = {}): PrintedDocument {
  const { format, view, error, compression, encoding, notes } = document;
  return { format, view: full ? view : cutView(format, view), error, compression, encoding, notes };
}

export type PrintedChange = Pick<Change, "kind" | "pointer" | "before" | "after" | "spelling"> & {
  /** For a member that moved to another parent: its pointer in the old view. */
  from?: string;
  /** A member's index in the old and the new array. */
  old_index?: number;
  new_index?: number;
  /** Set when `before` or `after` was cut. */
  truncated?: true;
};

export function printedChange(change: Change, { full = false } = {}): PrintedChange {
  const { kind, pointer, spelling, oldPath, newPath } = change;
  const cutters = [new Cutter(), new Cutter()];
  const [before, after] = [change.before, change.after].map((value, side) =>
    full || value === undefined ? value : cutters[side]?.value(value),
  );
  const [old_index, new_index] = [oldPath?.at(-1), newPath?.at(-1)].map((step) =>
    typeof step === "number" ? step : undefined,
  );
  const truncated = cutters.some((cutter) => cutter.truncated) || undefined;
  return { kind, pointer, before, after, spelling, old_index, new_index, truncated };
}

export type PrintedDiff = Omit<DocumentDiff, "changes"> & { changes: PrintedChange[]; truncated: boolean };

export function printedDiff(diff: DocumentDiff, options: { full?: boolean } = {}): PrintedDiff {
  const departures = departuresOf(diff.changes);
  const departed = new Set(departures.values());
  const changes = diff.changes
    .filter((change) => !departed.has(change))
    .map((change): PrintedChange => {
      const departure = departures.get(change);
      if (!departure) return printedChange(change, options);
      const { pointer, newPath } = change;
      return {
        ...printedChange({ kind: "moved", pointer, newPath, oldPath: departure.oldPath }),
        from: departure.pointer,
      };
    });
  const change_count = diff.change_count - departures.size;
  return { ...diff, changes, change_count, truncated: changes.length < change_count };
}
