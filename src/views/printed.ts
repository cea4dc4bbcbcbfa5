import type { Json } from "../core/json";
import { Cutter } from "./cuts";
import type { Change } from "./diff/change";
import type { DocumentDiff } from "./diff/documents";
import { departuresOf } from "./diff/relocations";
import { layoutOf, readerOf } from "./formats/table";
import type { Document, Format } from "./view";

/** A view within the limits for printing. JSON and key files are always whole. */
function cutView(format: Format, view: Json): Json {
  const cut = readerOf(format).cut ?? readerOf(layoutOf(format)).cut;
  return cut && view !== null ? cut(view, cutView) : view;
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

function printedChange(change: Change, { full = false } = {}): PrintedChange {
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
