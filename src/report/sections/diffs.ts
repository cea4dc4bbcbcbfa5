import { counted } from "../../core/counted";
import { RESOLVED_KEYS } from "../../views/formats/office/resolved-view";
import type { PrintedChange, PrintedDiff } from "../../views/printed";
import { type Format, isElement } from "../../views/view";
import { isBookkeeping, shownValue } from "../../views/wording/changes";
import { placeInWords } from "../../views/wording/place";
import { type Content, type Html, html } from "../html";
import { fold, numeral, portioned, remark } from "../widgets";
import { outlineOf } from "./outline";

const CHANGES_PER_PAGE = 50_000;
const SHOWN_AT_ONCE = 25;
const LONGEST_VALUE = 1000;
/** Of what two values have in common, this much is kept on either side of their difference. */
const CONTEXT = 160;

/** Formats in which every value is text, so that quotes would tell nothing. */
const VERBATIM: readonly Format[] = ["text", "keyfile", "dconf"];

const head = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text;
const tail = (text: string, most: number): string =>
  text.length > most ? `…${text.slice(-most).toWellFormed()}` : text;
const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}\p{M}]+|./gsu) ?? [];

/** Both values, with the words in which they differ marked. */
function contrasted(before: string, after: string): [Content, Content] {
  const [old, fresh] = [wordsOf(before), wordsOf(after)];
  const most = Math.min(old.length, fresh.length);
  let [opening, closing] = [0, 0];
  while (opening < most && old[opening] === fresh[opening]) opening++;
  while (opening + closing < most && old.at(-1 - closing) === fresh.at(-1 - closing)) closing++;
  const marked = (words: string[]): Content => {
    const end = words.length - closing;
    const differing = head(words.slice(opening, end).join(""), LONGEST_VALUE);
    return [
      tail(words.slice(0, opening).join(""), CONTEXT),
      differing && html`<mark>${differing}</mark>`,
      head(words.slice(end).join(""), CONTEXT),
    ];
  };
  return [marked(old), marked(fresh)];
}

const line = (index: number | undefined): number => (index ?? 0) + 1;

function placeOf(change: PrintedChange, format: Format): Content {
  if (format === "text" && change.pointer.startsWith("/lines/"))
    return `line ${line(change.new_index ?? change.old_index)}`;
  const { heading, label } = placeInWords(change.pointer, format, typeof (change.after ?? change.before) === "string");
  return [heading && html`<small>${head(heading, CONTEXT)}</small>`, head(label, CONTEXT)];
}

const isResolved = ({ pointer }: PrintedChange, format: Format): boolean =>
  format === "zip" && RESOLVED_KEYS.some((key) => pointer.startsWith(`/${key}/`));

function valuesOf(change: PrintedChange, format: Format): Html {
  if (change.kind === "moved")
    return html`<i>moved from position ${line(change.old_index)} to ${line(change.new_index)}</i>`;
  const textOf = (side: "before" | "after"): string => {
    const value = change[side];
    if (isResolved(change, format) && isElement(value)) return outlineOf(value);
    return VERBATIM.includes(format) && typeof value === "string" ? value : shownValue(change, side);
  };
  if (change.kind === "added") return html`<ins>${head(textOf("after"), LONGEST_VALUE)}</ins>`;
  if (change.kind === "removed") return html`<del>${head(textOf("before"), LONGEST_VALUE)}</del>`;
  const [before, after] = contrasted(textOf("before"), textOf("after"));
  return html`<del>${before}</del><ins>${after}</ins>`;
}

const row = (place: Content, values: Html): Html => html`<tr><th scope="row">${place}</th><td>${values}</td></tr>`;
const rowTable =
  (format: Format | "resolved") =>
  (rows: readonly Html[]): Html =>
    html`<table class="diff ${format}">${rows}</table>`;

/** Draws the diffs of one page, and stops listing changes when the page has as many as a browser takes well. */
export class Diffs {
  #room = CHANGES_PER_PAGE;

  #table(changes: readonly PrintedChange[], format: Format): Html {
    const listed = changes.slice(0, this.#room);
    this.#room -= listed.length;
    const rows = listed.map((change) => row(placeOf(change, format), valuesOf(change, format)));
    return portioned(
      rows,
      SHOWN_AT_ONCE,
      rowTable(listed.some((change) => isResolved(change, format)) ? "resolved" : format),
    );
  }

  /** Content first. Spelling, bookkeeping and comments are folded. */
  draw({ changes, change_count, format, error, notes = [], comments }: PrintedDiff): Html {
    const unlisted = change_count - Math.min(changes.length, this.#room);
    const { content = [], noise = [] } = Object.groupBy(changes, (change) =>
      change.spelling || isBookkeeping(change, format) ? "noise" : "content",
    );
    const commentRows = [
      ...(comments?.removed ?? []).map((text) => row("comment", html`<del>${head(text, LONGEST_VALUE)}</del>`)),
      ...(comments?.added ?? []).map((text) => row("comment", html`<ins>${head(text, LONGEST_VALUE)}</ins>`)),
    ];
    return html`${[
      error && remark(error.message),
      notes.map(remark),
      this.#table(content, format),
      noise.length > 0 &&
        fold(`${counted(noise.length, "change")} of spelling or bookkeeping`, this.#table(noise, format)),
      comments &&
        fold(counted(commentRows.length, "changed comment"), portioned(commentRows, SHOWN_AT_ONCE, rowTable(format))),
      unlisted > 0 &&
        remark(`${numeral(unlisted)} more are not listed. rea state --full and rea diff --full list them all.`),
    ]}`;
  }
}
