import type { PrintedChange, PrintedDiff } from "../../views/printed";
import { type Paint, printable } from "../terminal";
import { counted, excerpt, spell } from "./values";

const SHOWN = 40;
const WIDTH = 200;
/** Of a long value that changed far from its start, this much is shown before the first difference. */
const LEAD_IN = 40;
const MARKS = { added: ["green", "+"], removed: ["red", "-"], changed: ["yellow", "~"], moved: ["cyan", ">"] } as const;

export interface ChangeDisplay {
  /** Shows every change, whole, those of spelling included. */
  full?: boolean;
}

function excerpts(before: string, after: string, width: number): [string, string] {
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const from = same > width - LEAD_IN ? same - LEAD_IN : 0;
  return [excerpt(before, width, from), excerpt(after, width, from)];
}

function describeLine(change: PrintedChange, paint: Paint, width: number): string[] {
  const [before, after] = excerpts(String(change.before ?? ""), String(change.after ?? ""), width);
  const number = (index: number | undefined): string => paint("dim", String((index ?? 0) + 1).padStart(5));
  if (change.kind === "moved") {
    const from = paint("dim", `(was line ${(change.old_index ?? 0) + 1})`);
    return [`${number(change.new_index)} ${paint("cyan", `> ${excerpt(change.pointer, width)}`)} ${from}`];
  }
  return [
    ...(change.kind === "added" ? [] : [`${number(change.old_index)} ${paint("red", `- ${before}`)}`]),
    ...(change.kind === "removed" ? [] : [`${number(change.new_index)} ${paint("green", `+ ${after}`)}`]),
  ];
}

function describeChange(change: PrintedChange, paint: Paint, width: number): string[] {
  const [style, mark] = MARKS[change.kind];
  const place = `${paint(style, mark)} ${printable(change.pointer || "(the whole file)")}`;
  if (change.kind === "moved")
    return [`${place}  ${paint("dim", `moved from ${change.old_index} to ${change.new_index}`)}`];
  const [before, after] = excerpts(spell(change.before ?? null), spell(change.after ?? null), width);
  const values = [
    ...(change.kind === "added" ? [] : [paint("red", before)]),
    ...(change.kind === "removed" ? [] : [paint("green", after)]),
  ];
  const remark = change.spelling ? paint("dim", "  (spelling)") : "";
  const oneLine = `${values.join(" → ")}${remark}`;
  if (Bun.stringWidth(place + oneLine) < 110) return [`${place}  ${oneLine}`];
  if (values.length < 2 || Bun.stringWidth(oneLine) < 110) return [place, `    ${oneLine}`];
  return [place, `    ${values[0]}`, `  → ${values[1]}${remark}`];
}

/** Such as `2 changes, 3 of spelling only`. */
export function summarizeChanges(diff: PrintedDiff): string {
  const real = diff.change_count - diff.spelling_count;
  const parts = [
    real > 0 && counted(real, "change"),
    diff.spelling_count > 0 && `${diff.spelling_count.toLocaleString("en")} of spelling only`,
    diff.comments && "comments",
  ];
  return parts.filter(Boolean).join(", ") || (diff.error ? "content unknown" : "same content");
}

/** The lines that show one file's changes. Spelling is folded away, and a long list is cut. */
export function describeChanges(diff: PrintedDiff, paint: Paint, { full = false }: ChangeDisplay = {}): string[] {
  const width = full ? Number.POSITIVE_INFINITY : WIDTH;
  const shown = full ? diff.changes : diff.changes.filter((change) => !change.spelling).slice(0, SHOWN);
  const left = diff.change_count - (full ? 0 : diff.spelling_count) - shown.length;
  const isLine = (change: PrintedChange): boolean => diff.format === "text" && change.pointer.startsWith("/lines/");
  const comments = (side: "removed" | "added"): string[] =>
    (diff.comments?.[side] ?? [])
      .slice(0, full ? undefined : SHOWN)
      .map((line) => paint(MARKS[side][0], `${MARKS[side][1]} ${excerpt(line, width)}`));
  return [
    ...(diff.error ? [paint("yellow", printable(diff.error.message))] : []),
    ...(diff.notes ?? []).map((note) => paint("dim", printable(note))),
    ...shown.flatMap((change) => (isLine(change) ? describeLine : describeChange)(change, paint, width)),
    ...comments("removed"),
    ...comments("added"),
    ...(left > 0 ? [paint("dim", `… and ${left.toLocaleString("en")} more (--full shows all)`)] : []),
  ];
}
