import { isJsonObject, type Json } from "../core/json";
import type { Format, SqliteView, TextView, XmlElement, XmlNode, XmlView, ZipView } from "./view";

export const PRINTED = { lines: 5000, nodes: 5000, levels: 64, tables: 64, rows: 500, entries: 1000, changes: 5000 };

/** A cut-down copy of a value. JSON has no place to say that it was cut, so the caller says so. */
export class Cutter {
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

export function cutXml(view: XmlView): XmlView {
  const cutter = new Cutter();
  return { ...view, root: cutter.element(view.root), truncated: cutter.truncated };
}

export const cutText = (view: TextView): TextView => ({
  ...view,
  lines: view.lines.slice(0, PRINTED.lines),
  truncated: view.lines.length > PRINTED.lines,
});

/** For a view of any structure that is an object. It gains `truncated` if it was cut. */
export function cutObject(view: Json): Json {
  const cutter = new Cutter();
  const kept = cutter.value(view);
  return cutter.truncated && isJsonObject(kept) ? { ...kept, truncated: true } : kept;
}

export function cutDatabase(view: SqliteView): SqliteView {
  const tables = Object.entries(view.tables);
  const kept = tables
    .slice(0, PRINTED.tables)
    .map(([name, table]) => [
      name,
      { ...table, rows: table.rows.slice(0, PRINTED.rows), truncated: table.rows.length > PRINTED.rows },
    ]);
  return { ...view, tables: Object.fromEntries(kept), tables_truncated: tables.length > PRINTED.tables };
}

/** An office file's resolved view has XML views beside its entries. */
export function cutArchive(view: ZipView, cutInside: (format: Format, view: Json) => Json): Json {
  const beside = Object.entries<Json>(view).filter(([, part]) => isJsonObject(part) && "root" in part);
  return {
    ...view,
    ...Object.fromEntries(beside.map(([key, part]) => [key, cutXml(part as XmlView)])),
    entries: view.entries
      .slice(0, PRINTED.entries)
      .map((entry) => ({ ...entry, view: cutInside(entry.format, entry.view) })),
    truncated: view.entries.length > PRINTED.entries,
  };
}
