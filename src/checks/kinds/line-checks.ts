import { counted } from "../../core/counted";
import { linesOf } from "../../views/formats/text";
import type { Document } from "../../views/view";
import { type CheckOutcome, outcome } from "../result";
import type { CheckOf } from "../task/check-schema";
import { wrongFormat } from "../view-source";
import { listed, show } from "../wording";
import { folded, isInBound } from "./compare";

type LineCheck = CheckOf<"lines_present" | "lines_absent" | "line_count">;

const MAX_LINES_SEARCHED = 20_000;

/** The line that shares the longest start and end with `wanted`, if that is half of it: the likely near miss. */
function nearestLine(wanted: string, lines: readonly string[]): string {
  const target = wanted.toLowerCase().trim();
  let [best, hint] = [target.length / 2, ""];
  for (const [index, line] of lines.slice(0, MAX_LINES_SEARCHED).entries()) {
    const text = line.toLowerCase().trim();
    const shortest = Math.min(text.length, target.length);
    let [start, end] = [0, 0];
    while (start < shortest && text[start] === target[start]) start++;
    while (start + end < shortest && text.at(-1 - end) === target.at(-1 - end)) end++;
    if (start + end > best) [best, hint] = [start + end, ` (line ${index + 1} is ${show(line)})`];
  }
  return hint;
}

/** Where the wanted lines are, if that is where the check wants them. All texts are already folded. */
function placedAt(check: CheckOf<"lines_present">, lines: string[], wanted: string[]): number[] | undefined {
  const [after, before] = [check.after, check.before].map((anchor) => anchor && folded(anchor, check));
  const start = after === undefined ? 0 : lines.indexOf(after) + 1;
  const end = before === undefined ? lines.length : lines.lastIndexOf(before);
  if (after !== undefined && start === 0) return undefined;
  if (!check.adjacent && !check.consecutive) {
    // A line that is listed twice must be there twice.
    const searchFrom = new Map<string, number>();
    const indexes = wanted.map((line) => {
      const index = lines.indexOf(line, searchFrom.get(line) ?? start);
      searchFrom.set(line, index + 1);
      return index;
    });
    return indexes.every((index) => index >= 0 && index < end) ? indexes : undefined;
  }
  for (let at = start; at + wanted.length <= end; at++) {
    if (check.adjacent && after !== undefined && lines[at - 1] !== after) continue;
    if (check.adjacent && before !== undefined && lines[at + wanted.length] !== before) continue;
    if (wanted.every((line, offset) => lines[at + offset] === line)) return wanted.map((_, offset) => at + offset);
  }
  return undefined;
}

function checkPresent(check: CheckOf<"lines_present">, lines: string[], original: string[]): CheckOutcome {
  const indexOf = (line: string): number => lines.indexOf(folded(line, check));
  const named = [check.after ?? [], check.lines, check.before ?? []].flat();
  const missing = named.filter((line) => indexOf(line) < 0);
  const absence = (line: string, index: number) =>
    `no line ${show(line)}${index < 5 ? nearestLine(line, original) : ""}`;
  if (missing.length > 0) return outcome(false, listed(missing.map(absence), "; "));
  const wanted = check.lines.map((line) => folded(line, check));
  const indexes = placedAt(check, lines, wanted);
  if (indexes) return outcome(true, `at line ${listed(indexes.map((index) => String(index + 1)))}`);
  const placeOf = (line: string): string => {
    const text = folded(line, check);
    const numbers = lines.flatMap((each, index) => (each === text ? [String(index + 1)] : []));
    return `${show(line)} at line ${listed(numbers)}`;
  };
  const places = [...new Set(named)].map((line, index) => (index < 5 ? placeOf(line) : line));
  return outcome(false, listed(places, "; "));
}

export function checkLines(check: LineCheck, document: Document): CheckOutcome {
  const original = linesOf(document);
  if (!original) throw wrongFormat(document, "text");
  const lines = original.map((line) => folded(line, check));
  if (check.kind === "lines_present") return checkPresent(check, lines, original);
  if (check.kind === "lines_absent") {
    const present = check.lines.flatMap((line) => {
      const index = lines.indexOf(folded(line, check));
      return index < 0 ? [] : [`${show(line)} at line ${index + 1}`];
    });
    return outcome(present.length === 0, listed(present) || "none");
  }
  const part = folded(check.exact ?? check.contains ?? "", check);
  const count = lines.filter((line) => (check.exact === undefined ? line.includes(part) : line === part)).length;
  return outcome(isInBound(count, check), counted(count, "such line"));
}
