import { counted } from "../core/counted";
import type { Json } from "../core/json";
import { readableJson } from "../views/formats/table";
import { joinedText } from "../views/joined-text";
import { isElement, isTagged, type XmlElement } from "../views/view";
import { fileBoundOf } from "./kinds/any-file";
import { type Bound, type Check, type CheckOf, type FileCheck, isGroup, type SourceCheck } from "./task/check-schema";

const MAX_SHOWN_CHARACTERS = 200;
const MAX_SHOWN_ITEMS = 5;

const cut = (text: string): string =>
  text.length > MAX_SHOWN_CHARACTERS ? `${text.slice(0, MAX_SHOWN_CHARACTERS).toWellFormed()}…` : text;

function showElement(element: XmlElement): string {
  const attributes = Object.entries(element.attributes).map(([name, value]) => ` ${name}=${readableJson(value)}`);
  const text = joinedText(element);
  return element.name === "" ? JSON.stringify(text) : `<${element.name}${attributes.join("")}>${text}`;
}

/** A value on one short line. */
export function show(value: Json): string {
  if (isElement(value)) return cut(showElement(value));
  return cut((isTagged(value) && value.$number) || readableJson(value));
}

export function listed(items: readonly string[], separator = ", "): string {
  const more = items.length > MAX_SHOWN_ITEMS ? [`and ${items.length - MAX_SHOWN_ITEMS} more`] : [];
  return [...items.slice(0, MAX_SHOWN_ITEMS), ...more].join(separator);
}

export const showPointer = (pointer: string): string => pointer || "the whole view";

const when = (value: unknown, words: string): string => (value === undefined || value === false ? "" : words);

function boundOf({ equals, at_least, at_most }: Bound, noun: string): string {
  if (equals !== undefined) return `exactly ${counted(equals, noun)}`;
  if (at_most === undefined) return `at least ${counted(at_least ?? 0, noun)}`;
  return at_least === undefined ? `at most ${counted(at_most, noun)}` : `${at_least} to ${counted(at_most, noun)}`;
}

const linesNamed = (lines: string[]): string => `the line${lines.length > 1 ? "s" : ""} ${listed(lines.map(show))}`;

function whereOf(where: Record<string, Json> = {}): string {
  const conditions = Object.entries(where).map(([column, value]) => `${column} = ${show(value)}`);
  return conditions.length > 0 ? ` where ${conditions.join(" and ")}` : "";
}

function placementOf({ after, before, adjacent, consecutive }: CheckOf<"lines_present">): string {
  const directly = when(adjacent, " directly");
  return (
    when(consecutive, " as one block") +
    when(after, `${directly} after ${show(after ?? "")}`) +
    when(before, `${directly} before ${show(before ?? "")}`)
  );
}

function guardOf({ from, within, files, except = [], except_files = [] }: CheckOf<"unchanged">): string {
  const exceptions = [...except, ...except_files];
  const what = files === "settings" ? "the settings that" : "what";
  const apart = exceptions.length > 2 ? counted(exceptions.length, "named place") : exceptions.join(" and ");
  const scope = within ? ` within ${listed(within.map(showPointer))}` : "";
  return `${what} the seed held${when(from, ` in ${from}`)}${scope}${apart && `, apart from ${apart}`}`;
}

function matchOf(check: CheckOf<"matches">): string {
  const { from, changes = [], sha256, except_bytes, within, except = [], patterns = {} } = check;
  const apart = except_bytes ? `, apart from ${counted(except_bytes.length, "free range")}` : "";
  if (sha256 !== undefined) return `the bytes whose SHA-256 starts with ${sha256.slice(0, 12)}${apart}`;
  const free = except.length + Object.keys(patterns).length;
  const rest =
    when(within, ` within ${listed(within?.map(showPointer) ?? [])}`) +
    when(free > 0, `, apart from ${counted(free, "free place")}`);
  if (typeof changes === "string" || changes.some((change) => "set" in change && change.set === ""))
    return `the demonstration's content${rest}`;
  const required = changes.filter(({ optional }) => optional === undefined).length;
  const made =
    required > 0
      ? ` with ${counted(required, "change")}`
      : when(changes.length > 0, ", with or without the demonstration's changes");
  return `what the seed held${when(from, ` in ${from}`)}${made}${rest}`;
}

function demandOf(check: FileCheck | SourceCheck): string {
  switch (check.kind) {
    case "file_present":
      return check.starts_with ? `the file exists and starts with ${check.starts_with}` : "the file exists";
    case "file_absent":
      return "no such file";
    case "lines_present":
      return linesNamed(check.lines) + placementOf(check);
    case "lines_absent":
      return `no line ${listed(check.lines.map(show), " or ")}`;
    case "line_count":
      return (
        boundOf(check, "line") +
        when(check.exact, ` equal to ${show(check.exact ?? "")}`) +
        when(check.contains, ` containing ${show(check.contains ?? "")}`)
      );
    case "value_equals":
      return `${show(check.value)} at ${showPointer(check.pointer)}`;
    case "value_absent":
      return `nothing at ${showPointer(check.pointer)}`;
    case "text_equals":
      return `the ${check.as_answer ? "answer" : "text"} ${show(check.value)} at ${showPointer(check.pointer)}`;
    case "text_contains":
      return `text containing ${show(check.value)} at ${showPointer(check.pointer)}`;
    case "member_count": {
      const { matching, after, before } = check;
      const which = when(matching, ` matching ${cut(matching ?? "")}`) + when(after, ` after ${after}`);
      return `${boundOf(check, "member")}${which}${when(before, ` before ${before}`)} in ${showPointer(check.pointer)}`;
    }
    case "row_present":
    case "row_absent":
      return `${check.kind === "row_present" ? "a" : "no"} row in ${check.table}${whereOf(check.where)}`;
    case "row_count":
      return `${boundOf(check, "row")} in ${check.table}${whereOf(check.where)}`;
    case "unchanged":
      return guardOf(check);
    case "matches":
      return matchOf(check);
  }
}

/** What a check asks, in words. */
export function expectationOf(check: Check): string {
  if (check.kind === "any_file")
    return `${boundOf(fileBoundOf(check), "file")} passing ${counted(check.checks.length, "check")}`;
  if (isGroup(check)) return `${check.kind === "any_of" ? "one" : "all"} of ${counted(check.checks.length, "check")}`;
  const tolerance = "tolerance" in check && check.tolerance ? ` (±${check.tolerance})` : "";
  return demandOf(check) + tolerance + ("ignore_case" in check && check.ignore_case ? ", in any case" : "");
}
