import type { Document, TextView } from "../view";

/** Lines end with LF or CRLF, or with CR in a text that has no LF. The last line needs no ending. */
export function splitLines(text: string): string[] {
  const ending = !text.includes("\r") ? "\n" : text.includes("\n") ? /\r?\n/ : "\r";
  const lines = text.split(ending);
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

export function textView(text: string): TextView {
  const lines = splitLines(text);
  return { lines, line_count: lines.length, truncated: false };
}

/** The lines of any textual file, whatever its format. Undefined for one that is not text. */
export function linesOf(document: Document): string[] | undefined {
  if (document.format === "text" && document.view) return document.view.lines;
  return document.text === undefined ? undefined : splitLines(document.text);
}
