import type { Json } from "../../../core/json";
import { runApart } from "../../apart/run-apart";
import type { Source } from "../reader";
import type { Annotation } from "./annotations";
import type { PageMarks } from "./page-marks";
import { surveyPdf } from "./survey";

/** Sizes are in whole points, before the rotation. */
export type PdfPage = { width: number; height: number; rotation: number; annotations: Annotation[] } & PageMarks;
export type OutlineEntry = { title: string; level: number; page?: number; url?: string };

export type PdfView = {
  page_count: number;
  /** The title, author, subject and keywords that it has. */
  info: Record<string, string>;
  outline: OutlineEntry[];
  fields: Record<string, Json>;
  /** The SHA-256 of each attached file, by its name. */
  attachments: Record<string, string>;
  /** Set for a file that opens without a password, but restricts what may be done with it. */
  encrypted?: true;
  /** Where a font or a picture could not be read: the SHA-256 of the file, so that no change hides there. */
  unread?: string;
  pages: PdfPage[];
};

declare module "../../view" {
  interface ViewByFormat {
    pdf: PdfView;
  }
}

export function readPdf({ bytes, notes }: Source): PdfView | undefined {
  surveyPdf(bytes);
  const view = runApart<PdfView | undefined>("pdf", bytes, { mebibytes: 2048 });
  if (!view) notes.push("It is a PDF that needs a password, so only its bytes are compared.");
  if (view?.unread) notes.push("A font or a picture in it could not be read, so any change of its bytes counts.");
  return view;
}
