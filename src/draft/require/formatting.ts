import type { Check } from "../../checks/task/schema";
import type { Json } from "../../core/json";
import { localName } from "../../views/formats/office/elements";
import { joinedText } from "../../views/joined-text";
import { type Condition, formatSelector, type Segment } from "../../views/pointer/syntax";
import { isParagraph, kindCondition } from "../../views/tree/nodes";
import { isElement, valueAt, type XmlElement } from "../../views/view";
import { countMatching } from "../naming";
import type { Prompt } from "../prompt/prompt";
import { isCountedName, isIdName, signAmong } from "../signs";
import type { Edit } from "../study/edits";
import type { Scene } from "../study/runs";
import { locateInEnd, placeIn, type Requirement, requirementFor } from "./requirement";

interface Run {
  element: XmlElement;
  start: number;
  text: string;
  /** What it says apart from its text. */
  marks: Condition[];
}

/** A run's attributes, and its properties down to two levels. */
function marksOf(element: XmlElement, prompt: Prompt, steps: string[] = []): Condition[] {
  const names = Object.keys(element.attributes).filter((name) => !name.startsWith("xml"));
  const isTelling = (name: string): boolean =>
    !isIdName(name) && (prompt.asksFor("geometry") || !signAmong([name], ["geometry"], prompt));
  const own = names
    .filter(isTelling)
    .map((attribute): Condition => ({ steps, attribute, operator: "=", value: element.attributes[attribute] ?? "" }));
  const flag: Condition[] = steps.length > 1 && names.length === 0 ? [{ steps, operator: "=", value: "" }] : [];
  const properties = element.children
    .filter(isElement)
    .filter((child) => joinedText(child) === "" && steps.length < 2 && localName(child.name) !== "lang");
  return [...own, ...flag, ...properties.flatMap((child) => marksOf(child, prompt, [...steps, child.name]))];
}

function runsOf(paragraph: Json | undefined, prompt: Prompt, start = 0): Run[] {
  const runs: Run[] = [];
  let at = start;
  for (const element of isElement(paragraph) ? paragraph.children : []) {
    const text = joinedText(element);
    if (isElement(element) && text.trim() !== "" && localName(element.name) !== "t") {
      runs.push({ element, start: at, text, marks: marksOf(element, prompt) }, ...runsOf(element, prompt, at));
    }
    at += text.length;
  }
  return runs;
}

const isGenerated = ({ value }: Condition): boolean => isCountedName(value) && !value.startsWith("#");

/** The runs of `own` that have a style, or are one, that the matching runs of `other` lack. */
function restyled(own: readonly Run[], other: readonly Run[], matches: (run: Run, counterpart: Run) => boolean) {
  return own.flatMap((run) => {
    const around = other.filter((each) => each.element.name === run.element.name && matches(run, each));
    const known = new Set(around.flatMap(({ marks }) => marks.map((mark) => formatSelector([mark]))));
    const marks = run.marks.filter(
      (mark) => !known.has(formatSelector([mark])) && !(around.length > 0 && isGenerated(mark)),
    );
    // A generated style's name is free; the style itself is required where it is defined.
    const style = marks.map((mark): Condition => (isGenerated(mark) ? { ...mark, operator: "*=", value: "" } : mark));
    const isPlainRun = marks.length === 0 && (around.length > 0 || localName(run.element.name) === "r");
    return isPlainRun
      ? []
      : [{ run, conditions: [...kindCondition(run.element), ...style], isNamed: marks.some(isGenerated) }];
  });
}

function runCheck(
  { part }: Edit,
  paragraph: Segment[],
  conditions: Condition[],
  bound: { equals: number } | { at_least: number } | { at_most: number },
): Check {
  const pointer = placeIn(part, [...paragraph, { type: "descend" }]);
  return { kind: "member_count", file: part.file.path, pointer, matching: formatSelector(conditions), ...bound };
}

function styledChecks(
  edit: Edit,
  paragraph: Segment[],
  runs: readonly Run[],
  styled: ReturnType<typeof restyled>,
): Check[] {
  const whole = joinedText(valueAt(edit.part.view, edit.newPath ?? []) as XmlElement);
  return styled.flatMap(({ run, conditions, isNamed }): Check[] => {
    const reading = (value: string): Check =>
      runCheck(edit, paragraph, [...conditions, { steps: [], operator: "=", value }], { at_least: 1 });
    // Selecting a word by keyboard takes the space after it too.
    const word = run.text.trimEnd();
    const stretch: Check = whole.includes(`${word} `)
      ? { kind: "any_of", checks: [reading(word), reading(`${word} `)] }
      : reading(run.text);
    const at_most = countMatching(
      runs.map(({ element }) => element),
      conditions,
    );
    return isNamed || run.text === whole ? [stretch] : [stretch, runCheck(edit, paragraph, conditions, { at_most })];
  });
}

/** For a paragraph that is new or reworded. Typing alone splits and marks runs, so these count only when asked for. */
export function newStyleChecks(edit: Edit, paragraph: Segment[], { prompt }: Scene): Check[] {
  const { part, oldPath, newPath = [] } = edit;
  if (part.isResolved || !prompt.asksFor("formatting") || !isParagraph(valueAt(part.view, newPath))) return [];
  const [earlier, later] = [
    runsOf(oldPath && valueAt(part.base, oldPath), prompt),
    runsOf(valueAt(part.view, newPath), prompt),
  ];
  const styled = restyled(later, earlier, () => true).filter(({ run }) => prompt.statedIn(run.text).length > 0);
  return styledChecks(edit, paragraph, later, styled);
}

/** A paragraph whose text stayed and whose runs changed: each newly styled stretch must be a run with that style. */
export function requireFormatting(edit: Edit, { prompt }: Scene): Requirement {
  const { part, oldPath = [], newPath = [] } = edit;
  const paragraph = locateInEnd(part, newPath, prompt);
  const [earlier, later] = [runsOf(valueAt(part.base, oldPath), prompt), runsOf(valueAt(part.view, newPath), prompt)];
  const overlap = (run: Run, other: Run): boolean =>
    other.start <= run.start && run.start < other.start + other.text.length;
  const gained = styledChecks(edit, paragraph, later, restyled(later, earlier, overlap));
  const lost = restyled(earlier, later, overlap).map(({ run, conditions }) =>
    runCheck(edit, paragraph, [...conditions, { steps: [], operator: "*=", value: run.text }], { equals: 0 }),
  );
  return requirementFor(edit, gained.length > 0 ? gained : lost, []);
}
