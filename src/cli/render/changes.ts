import type { PrintedChange, PrintedDiff } from "../../views/printed";
import type { Format } from "../../views/view";
import { isBookkeeping, shownValue } from "../../views/wording/changes";
import { placeInWords } from "../../views/wording/place";
import { type Paint, printable } from "../terminal";
import { excerpt } from "./values";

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

/** Changes that lie close together go under one heading. With `full`, each has its pointer as a check would write it. */
function describeList(changes: PrintedChange[], format: Format, paint: Paint, full: boolean): string[] {
  const width = full ? Number.POSITIVE_INFINITY : WIDTH;
  if (format === "text") return changes.flatMap((change) => describeLine(change, paint, width));
  if (full) return changes.flatMap((change) => describeChange(change, change.pointer || "/", paint, width));
  let current = "";
  return changes.flatMap((change) => {
    if (change.pointer === "" && change.kind !== "changed") return [];
    const { heading, label } = placeInWords(
      change.pointer,
      format,
      typeof (change.after ?? change.before) === "string",
    );
    const opening = heading !== current && heading !== "" ? [paint("cyan", printable(heading))] : [];
    current = heading;
    return [...opening, ...describeChange(change, label, paint, width).map((line) => (heading ? `  ${line}` : line))];
  });
}

function describeChange(change: PrintedChange, label: string, paint: Paint, width: number): string[] {
  const [style, mark] = MARKS[change.kind];
  const place = `${paint(style, mark)} ${printable(label)}`;
  if (change.kind === "moved")
    return [
      `${place}  ${paint("dim", change.from ? `moved from ${printable(change.from)}` : `moved from #${change.old_index} to #${change.new_index}`)}`,
    ];
  const [before, after] = excerpts(shownValue(change, "before"), shownValue(change, "after"), width);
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

/** The lines that show one file's changes. Spelling is folded away, and a long list is cut. */
export function describeChanges(diff: PrintedDiff, paint: Paint, { full = false }: ChangeDisplay = {}): string[] {
  const width = full ? Number.POSITIVE_INFINITY : WIDTH;
  const real = diff.changes.filter((change) => !change.spelling);
  const aside = (change: PrintedChange): number => Number(isBookkeeping(change, diff.format));
  const shown = full ? diff.changes : real.toSorted((left, right) => aside(left) - aside(right)).slice(0, SHOWN);
  const left = diff.change_count - (full ? 0 : diff.spelling_count) - shown.length;
  const comments = (side: "removed" | "added"): string[] =>
    (diff.comments?.[side] ?? [])
      .slice(0, full ? undefined : SHOWN)
      .map((line) => paint(MARKS[side][0], `${MARKS[side][1]} ${excerpt(line, width)}`));
  return [
    ...(diff.error ? [paint("yellow", printable(diff.error.message))] : []),
    ...(diff.notes ?? []).map((note) => paint("dim", printable(note))),
    ...describeList(shown, diff.format, paint, full),
    ...comments("removed"),
    ...comments("added"),
    ...(left > 0 ? [paint("dim", `… and ${left.toLocaleString("en")} more (--full shows all)`)] : []),
  ];
}
