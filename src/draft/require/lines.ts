import type { Check } from "../../checks/task/schema";
import { matchesSelector } from "../../views/pointer/match";
import { type Condition, keySegment, selectorSegment } from "../../views/pointer/syntax";
import { holdsRandomId } from "../../views/tree/values";
import type { TextView } from "../../views/view";
import { portable } from "../naming";
import { datesIn } from "../prompt/dates";
import { holdsTime } from "../signs";
import type { Edit } from "../study/edits";
import { namesFile } from "../study/files";
import type { PartStudy } from "../study/part-study";
import type { Scene } from "../study/runs";
import { testsFor } from "./record-facts";
import { placeIn, type Requirement } from "./requirement";

export const linesPlace = (part: Pick<PartStudy, "prefix">, conditions: Condition[]): string =>
  placeIn(part, [keySegment("lines"), selectorSegment(conditions)]);

export const wholeLine = (line: string): Condition[] => [portable({ steps: [], operator: "=", value: line })];

const indexOf = ({ newPath }: Edit): number => Number(newPath?.at(-1));

/** A stamp has a date. A time without one is content, such as a cue or an appointment. */
const holdsOnlyTimesOfDay = (line: string, { localTexts }: Scene): boolean =>
  /\d:\d\d:\d\d/.test(line) &&
  datesIn(line).length === 0 &&
  !holdsRandomId(line) &&
  !localTexts.some((local) => line.includes(local));

/** The part of a line that is the same in every run: all of it, or what surrounds its times and random ids. */
export function steadyConditions(line: string, versions: readonly (readonly string[])[], scene: Scene): Condition[] {
  const tests =
    line.length > 400 || line.trimStart().startsWith("<") || holdsOnlyTimesOfDay(line, scene)
      ? [{ operator: "=" as const, value: line }]
      : testsFor(line, scene);
  const conditions = tests.map((test): Condition => ({ steps: [], ...test }));
  const isInAll = (wanted: Condition[]): boolean =>
    versions.every((lines) => lines.some((other) => matchesSelector(other, wanted)));
  if (versions.length > 0 && isInAll(wholeLine(line)) && !scene.localTexts.some((local) => line.includes(local)))
    return wholeLine(line);
  if (conditions.length > 0 && isInAll(conditions)) return conditions;
  const words = line.split(/(?<=[\s=:])/);
  for (let count = words.length - 1; count > 0; count--) {
    const start: Condition[] = [{ steps: [], operator: "^=", value: words.slice(0, count).join("") }];
    if (isInAll(start)) return start;
  }
  return [];
}

/** Where a block must stand: exactly, if it replaces lines or the prompt says where; else in the section it names. */
function anchorsOf(
  block: Edit[],
  lines: string[],
  isAnchor: (line: string) => boolean,
  isPinned: boolean,
  scene: Scene,
) {
  const [first, last] = [indexOf(block[0] as Edit), indexOf(block.at(-1) as Edit)];
  if (isPinned)
    return { after: lines.slice(0, first).findLast(isAnchor), before: lines.slice(last + 1).find(isAnchor) };
  const isHeading = (at: number): boolean =>
    lines[at]?.trim() !== "" &&
    (/^(?:#+ |=+ |\[.*\]$)|:$/.test(lines[at] ?? "") ||
      (at > 0 && lines[at - 1]?.trim() === "" && !/^\s*(?:[-*•]|\d+\.)\s/.test(lines[at] ?? "")));
  const isMarked = (at: number): boolean => /^(?:#+ |=+ |\[.*\]$)/.test(lines[at] ?? "");
  for (const isKind of [isHeading, isMarked]) {
    const heading = lines.findLastIndex((_, at) => at < first && isKind(at));
    const title = lines[heading]?.replace(/^[#=[\s]+|[=\]:\s]+$/g, "") ?? "";
    if (heading < 0 || !scene.prompt.states(title) || !isAnchor(lines[heading] ?? "")) continue;
    return { after: lines[heading], before: lines.find((line, at) => at > last && isKind(at) && isAnchor(line)) };
  }
  const hasHeader = /\.[ct]sv$/i.test(block[0]?.part.file.path ?? "") && first > 0 && isAnchor(lines[0] ?? "");
  return hasHeader ? { after: lines[0] } : {};
}

/** Whether a line of a new file is the task's content, and not a header that the application wrote above it. */
function isAskedFor(edit: Edit, edits: readonly Edit[], scene: Scene): boolean {
  const onlyNamesFile = ({ stated, part }: Edit): boolean =>
    namesFile(scene, part.file.path) &&
    stated.every((value) => part.file.path.toLowerCase().includes(value.toLowerCase()));
  const isTelling = (each: Edit): boolean => each.stated.length > 0 && !onlyNamesFile(each);
  const first = edits.find(isTelling);
  return edit.part.file.origin !== undefined || first === undefined || indexOf(edit) >= indexOf(first);
}

/** Blank lines are the task when the prompt speaks of them, or nothing else is. Each change is held by the lines around it. */
function requireSpacing(part: PartStudy, edits: readonly Edit[]): Requirement[] {
  const [file, { lines }] = [part.file.path, part.view as TextView];
  if (edits.length === 0) return [];
  const around = edits.flatMap(({ kind, newPath }): Check[] => {
    const at = Number(newPath?.at(-1));
    return kind === "added"
      ? [{ kind: "lines_present", file, lines: lines.slice(Math.max(0, at - 1), at + 2), consecutive: true }]
      : [];
  });
  const count: Check = { kind: "line_count", file, exact: "", equals: lines.filter((line) => line === "").length };
  return [
    { file, checks: [count, ...around], places: [linesPlace(part, wholeLine(""))], edits: [...edits], values: [] },
  ];
}

/** The requirements of a text file, whose lines have no names but themselves. */
export function requireLines(part: PartStudy, edits: readonly Edit[], scene: Scene): Requirement[] {
  const file = part.file.path;
  const [lines, earlier] = [(part.view as TextView).lines, (part.base as TextView).lines];
  const replayed = part.replays.map((view) => (view as TextView).lines);
  const counts = Map.groupBy(lines, (line) => line);
  const countOf = (line: string): number => counts.get(line)?.length ?? 0;
  const known = new Map<string, Condition[]>();
  const steady = (line: string): Condition[] =>
    known.getOrInsertComputed(line, () => steadyConditions(line, replayed, scene));
  const isWhole = (line: string): boolean => steady(line)[0]?.operator === "=";
  const isAnchor = (line: string): boolean =>
    line.trim() !== "" &&
    countOf(line) === 1 &&
    wholeLine(line)[0]?.operator === "=" &&
    (earlier.includes(line) || isWhole(line));
  const requirements: Requirement[] = [];
  const require = (about: Edit[], checks: Check[], places: Condition[][], values: string[]): void => {
    requirements.push({
      file,
      checks,
      places: places.map((conditions) => linesPlace(part, conditions)),
      edits: about,
      values,
    });
  };

  const written = edits
    .filter((edit) => edit.newPath && lines[indexOf(edit)]?.trim() && isAskedFor(edit, edits, scene))
    .sort((a, b) => indexOf(a) - indexOf(b));
  const blocks: Edit[][] = [];
  for (const edit of written) {
    const line = lines[indexOf(edit)] ?? "";
    const previous = blocks.at(-1)?.at(-1);
    if (!isWhole(line)) {
      const pieces = steady(line).map(({ value }) => value);
      // A line that gains its first date is a change, though all its other words are old.
      const gainsDate = typeof edit.before === "string" && !holdsTime(edit.before) && holdsTime(line);
      const isNew = gainsDate || pieces.some((piece) => !earlier.some((old) => old.includes(piece)));
      const checks = pieces.map(
        (contains): Check => ({
          kind: "line_count",
          file,
          contains,
          equals: lines.filter((each) => each.includes(contains)).length,
        }),
      );
      if (isNew && (edit.stated.length > 0 || edit.kind === "added" || gainsDate))
        require([edit], checks, [steady(line)], pieces);
    } else if (previous && indexOf(previous) === indexOf(edit) - 1) blocks.at(-1)?.push(edit);
    else blocks.push([edit]);
  }
  const removed = edits
    .filter(({ kind, before }) => kind === "removed" && String(before).trim() !== "")
    .map(({ oldPath }) => Number(oldPath?.at(-1)));
  const replacesLines = (block: Edit[]): boolean => {
    const [above, below] = [lines[indexOf(block[0] as Edit) - 1], lines[indexOf(block.at(-1) as Edit) + 1]];
    return removed.some((at) => earlier[at - 1] === above || earlier[at + 1] === below);
  };
  for (const block of blocks) {
    const wanted = block.map((edit) => lines[indexOf(edit)] ?? "");
    const isPinned =
      replacesLines(block) || scene.prompt.asksFor("placement") || block.some(({ kind }) => kind !== "added");
    const anchors = anchorsOf(block, lines, isAnchor, isPinned, scene);
    const isOrdered = wanted.length > 1 && (isPinned || part.file.origin === undefined);
    const checks: Check[] = [
      { kind: "lines_present", file, lines: wanted, ...anchors, ...(isOrdered && { consecutive: true }) },
      // The guard leaves out every copy of these lines, so their number is held here.
      ...[...new Set(wanted)].map((exact): Check => ({ kind: "line_count", file, exact, equals: countOf(exact) })),
    ];
    const blank = block.some(({ kind }) => kind === "added") ? [wholeLine("")] : [];
    require(block, checks, [...wanted.map(wholeLine), ...blank], wanted);
  }

  const rewritten = new Set(requirements.flatMap((each) => each.edits));
  for (const edit of edits) {
    const line = typeof edit.before === "string" ? edit.before : "";
    if (line.trim() === "" || (edit.kind === "changed" && !rewritten.has(edit))) continue;
    const [{ operator, value: contains }] = wholeLine(line) as [Condition];
    if (operator !== "=") {
      const equals = lines.filter((each) => each.includes(contains)).length;
      require([edit], [{ kind: "line_count", file, contains, equals }], [wholeLine(line)], []);
      continue;
    }

    const check: Check =
      countOf(line) === 0
        ? { kind: "lines_absent", file, lines: [line] }
        : { kind: "line_count", file, exact: line, equals: countOf(line) };
    // Of twin lines, the one that stays must stay where it is.
    const twins = lines.flatMap((each, at): Check[] =>
      each === line && countOf(line) <= 8
        ? [
            {
              kind: "lines_present",
              file,
              lines: [line],
              after: lines.slice(0, at).findLast(isAnchor),
              before: lines.slice(at + 1).find(isAnchor),
            },
          ]
        : [],
    );
    require([edit], [check, ...twins], [wholeLine(line)], []);
  }
  const blanks = edits.filter(({ kind, before = "", after = "" }) => kind !== "moved" && before === "" && after === "");
  if (requirements.length === 0) return blanks.length === edits.length ? requireSpacing(part, blanks) : [];
  if (blanks.length > 0 && scene.prompt.asksFor("spacing")) return [...requirements, ...requireSpacing(part, blanks)];
  // The guard frees blank lines beside new ones. A route may fill one of them, but the rest part the paragraphs.
  const at_least = Math.min(countOf(""), earlier.filter((line) => line === "").length) - 1;
  const freesBlanks = requirements.some(({ places }) => places.includes(linesPlace(part, wholeLine(""))));
  if (freesBlanks && at_least > 0) require([], [{ kind: "line_count", file, exact: "", at_least }], [], []);
  return requirements;
}
