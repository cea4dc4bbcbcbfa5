import { counted } from "../../core/counted";
import type { Json } from "../../core/json";
import { RESOLVED_KEYS, type ResolvedView } from "../../views/formats/office/resolved-view";
import { layoutOf, readableJson } from "../../views/formats/table";
import type { PrintedDocument } from "../../views/printed";
import type { Format, Layout, SqlTable, ViewByFormat, XmlNode, ZipEntry } from "../../views/view";
import { spell, tagOf } from "../../views/wording/values";
import { type Paint, printable, table } from "../terminal";
import { excerpt } from "./values";

const CELL_WIDTH = 60;

interface Display {
  paint: Paint;
  full: boolean;
}

const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
const cutNotice = (truncated: boolean, { paint }: Display): string[] =>
  truncated ? [paint("yellow", "… cut here (--full shows all)")] : [];

function outline(node: XmlNode, paint: Paint, indent = "", lines: string[] = []): string[] {
  const quoted = (text: string): string => printable(JSON.stringify(text));
  if (typeof node === "string") lines.push(indent + quoted(node));
  else {
    const [only] = node.children;
    const isLeaf = node.children.length === 1 && typeof only === "string";
    const attributes = paint("dim", printable(tagOf(node).slice(node.name.length)));
    lines.push(`${indent}${paint("cyan", printable(node.name))}${attributes}${isLeaf ? `  ${quoted(only)}` : ""}`);
    if (!isLeaf) for (const child of node.children) outline(child, paint, `${indent}  `, lines);
  }
  return lines;
}

function describeTable(
  name: string,
  { columns, primary_key, rows, truncated, error }: SqlTable,
  display: Display,
): string[] {
  const { paint, full } = display;
  const header = columns.map((column) =>
    paint("cyan", printable(column) + (primary_key.includes(column) ? " (key)" : "")),
  );
  const width = full ? Number.POSITIVE_INFINITY : CELL_WIDTH;
  const body = rows.map((row) => columns.map((column) => excerpt(spell(row[column] ?? null), width)));
  const content = error ? [paint("yellow", printable(error))] : table([header, ...body]);
  return [paint("bold", printable(name)), ...indented([...content, ...cutNotice(truncated, display)])];
}

function describeEntry({ name, size, format, view, error }: ZipEntry, display: Display): string[] {
  const { paint, full } = display;
  const line = `${printable(name)}  ${paint("dim", `${format} · ${counted(size, "byte")}`)}`;
  if (error) return [`${line}  ${paint("yellow", printable(error.message))}`];
  return full ? [line, ...indented(describeView(format, view, display))] : [line];
}

const describeResolved = (view: ResolvedView, display: Display): string[] =>
  RESOLVED_KEYS.flatMap((key) =>
    view[key] ? [display.paint("bold", key), ...indented(describeView("xml", view[key], display))] : [],
  );

const describeKeys = ({ groups }: ViewByFormat["keyfile"], { paint }: Display): string[] =>
  Object.entries(groups).flatMap(([group, keys]) => [
    paint("bold", `[${printable(group)}]`),
    ...Object.entries(keys).map(([key, value]) => `  ${paint("cyan", printable(key))} = ${printable(value)}`),
  ]);

const DESCRIBERS: { [F in Layout]: (view: ViewByFormat[F], display: Display) => string[] } = {
  text: ({ lines, truncated }, display) => [
    ...lines.map((line, index) => `${display.paint("dim", String(index + 1).padStart(5))}  ${printable(line)}`),
    ...cutNotice(truncated, display),
  ],
  json: (view) => readableJson(view, 2).split("\n").map(printable),
  xml: ({ root, truncated }, display) => [...outline(root, display.paint), ...cutNotice(truncated, display)],
  keyfile: describeKeys,
  dconf: describeKeys,
  sqlite: ({ tables, tables_truncated, schema = {} }, display) => [
    ...Object.entries(tables).flatMap(([name, each]) => describeTable(name, each, display)),
    ...cutNotice(tables_truncated, display),
    ...Object.values(schema).map((sql) => display.paint("dim", printable(sql))),
  ],
  zip: (view, display) => [
    ...describeResolved(view, display),
    ...view.entries.flatMap((entry) => describeEntry(entry, display)),
    ...cutNotice(view.truncated, display),
    ...(display.full ? [] : [display.paint("dim", "--full shows what the entries hold.")]),
  ],
  binary: () => [],
};

function describeView(format: Format, view: Json, display: Display): string[] {
  return (DESCRIBERS[layoutOf(format)] as (view: Json, display: Display) => string[])(view, display);
}

export function describeDocument(
  path: string,
  document: PrintedDocument,
  paint: Paint,
  { full = false } = {},
): string[] {
  const { format, compression, encoding, notes = [], error, view } = document;
  return [
    `${paint("bold", printable(path))}  ${paint("dim", [format, compression, encoding].filter(Boolean).join(" · "))}`,
    ...notes.map((note) => paint("dim", printable(note))),
    ...(error ? [paint("red", printable(error.message))] : describeView(format, view, { paint, full })),
  ];
}
