import { fileChecksOf } from "../checks/task/check-schema";
import type { Json } from "../core/json";
import { asStated, resolvedDocument } from "../views/formats/office/resolved-view";
import { layoutOf } from "../views/formats/table";
import { textView } from "../views/formats/text";
import type { Document, FileView, Format, TextView } from "../views/view";
import { viewBytes } from "../views/view-file";
import { verdictWith } from "./grading";
import type { AuditedFile, Homes } from "./scope";

/** One way to take a file apart and to put it together again, altered. */
export interface Reading {
  format: Format;
  /** Of the solution's file. */
  view: Json;
  /** Of another version. Undefined where that cannot be read in this way. */
  viewOf(file: FileView): Json | undefined;
  fileWith(view: Json): FileView;
}

export const fileOf = (bytes: Uint8Array, path: string): FileView => ({
  state: "file",
  document: viewBytes(bytes, path),
});

function byLines({ text }: Document, path: string): Reading | undefined {
  if (text === undefined) return undefined;
  return {
    format: "text",
    view: textView(text),
    viewOf: (file) =>
      file.state === "file" && file.document.text !== undefined ? textView(file.document.text) : undefined,
    fileWith: (view) => fileOf(Buffer.from((view as TextView).lines.map((line) => `${line}\n`).join("")), path),
  };
}

/** The altered file keeps the solution's text, so this suits only checks that read the view. */
function byView(stored: Document, read: (document: Document) => Document): Reading | undefined {
  const document = read(stored);
  const { format } = document;
  if (document.error || format === "binary" || format === "text") return undefined;
  return {
    format,
    view: document.view,
    viewOf(file) {
      const other = file.state === "file" ? read(file.document) : undefined;
      return other?.format === format && !other.error ? other.view : undefined;
    },
    fileWith: (view) => ({ state: "file", document: { ...document, view } as Document }),
  };
}

function readsLines({ readers }: AuditedFile, { format }: Document): boolean {
  const top = ["keyfile", "dconf"].includes(layoutOf(format)) ? /"\/line/ : /"\/(?:line|groups\/)/;
  return fileChecksOf(readers).some((check) => check.kind.startsWith("line") || top.test(JSON.stringify(check)));
}

/**
 * The most telling reading that the task's checks follow. Each is tried on the unaltered solution first, since a
 * mutation that fails for the way in which it was made would prove nothing.
 */
export function readingOf(file: AuditedFile, document: Document, homes: Homes): Reading | undefined {
  const views = [resolvedDocument, (each: Document) => resolvedDocument(asStated(each)), (each: Document) => each];
  const readings = [
    ...(readsLines(file, document) && document.text !== undefined
      ? []
      : views.map((read) => () => byView(document, read))),
    () => byLines(document, file.path),
  ];
  for (const make of readings) {
    const reading = make();
    if (reading && verdictWith(file, reading.fileWith(reading.view), homes) === "pass") return reading;
  }
  return undefined;
}
