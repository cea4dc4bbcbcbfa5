import type { Check } from "../../checks/task";
import type { Json } from "../../core/json";
import { joinedText } from "../../views/joined-text";
import { type Condition, formatSelector, type Segment } from "../../views/pointer";
import { isElement, valueAt, type XmlElement } from "../../views/view";
import { type Fact, kindCondition, localName } from "../nodes";
import { isCountedName, isIdName } from "../signs";
import { type Edit, signAmong } from "../study/edits";
import type { Scene } from "../study/runs";
import { locateInEnd, placeIn, type Requirement, requirementFor } from "./requirement";

type Mark = Pick<Fact, "name" | "value"> & { condition: Condition };

/** What a run says apart from its text: its attributes, and its properties down to two levels. */
function marksOf(element: XmlElement, steps: string[] = []): Mark[] {
  const own = Object.entries(element.attributes)
    .filter(([name]) => !name.startsWith("xml"))
    .map(([name, value]): Mark => ({ name, value, condition: { steps, attribute: name, operator: "=", value } }));
  const properties = element.children.filter(isElement).filter((child) => joinedText(child) === "" && steps.length < 2);
  const isFlag = steps.length > 1 && own.length === 0;
  const flag: Mark[] = isFlag
    ? [{ name: element.name, value: "", condition: { steps, operator: "=", value: "" } }]
    : [];
  return [...own, ...flag, ...properties.flatMap((child) => marksOf(child, [...steps, child.name]))];
}

interface Run {
  element: XmlElement;
  start: number;
  text: string;
}

function runsOf(paragraph: Json | undefined, start = 0): Run[] {
  const runs: Run[] = [];
  let at = start;
  for (const child of isElement(paragraph) ? paragraph.children : []) {
    const text = joinedText(child);
    if (isElement(child) && text.trim() !== "" && localName(child.name) !== "t")
      runs.push({ element: child, start: at, text }, ...runsOf(child, at));
    at += text.length;
  }
  return runs;
}

/** A paragraph whose text stayed and whose runs changed: each newly styled stretch must be a run with that style. */
export function requireFormatting(edit: Edit, { prompt }: Scene): Requirement {
  const { part, oldPath = [], newPath = [] } = edit;
  const paragraph = locateInEnd(part, newPath, prompt);
  const file = part.file.path;
  const pointer = placeIn(part, [...paragraph, { type: "descend" } satisfies Segment]);
  const [earlier, later] = [runsOf(valueAt(part.base, oldPath)), runsOf(valueAt(part.view, newPath))];
  const signs = prompt.asksFor("geometry") ? [] : (["geometry"] as const);
  const telling = ({ element }: Run): Mark[] =>
    marksOf(element).filter(({ name }) => !isIdName(name) && !signAmong([name], signs, prompt));
  const spell = ({ condition }: Mark): string => formatSelector([condition]);

  /** The runs of `own` that have a style, or are one, that `other` lacks at the same text. */
  const restyled = (own: Run[], other: Run[]) =>
    own.flatMap((run) => {
      const around = other.filter(
        (each) =>
          each.element.name === run.element.name &&
          each.start <= run.start &&
          run.start < each.start + each.text.length,
      );
      const known = new Set(around.flatMap(telling).map(spell));
      const marks = telling(run).filter(
        (mark) => !known.has(spell(mark)) && !(around.length > 0 && isCountedName(mark.value)),
      );
      // A generated style's name is free; the style itself is required where it is defined.
      const conditions = marks.map(
        ({ value, condition }): Condition =>
          isCountedName(value) && !value.startsWith("#") ? { ...condition, operator: "*=", value: "" } : condition,
      );
      return marks.length > 0 || around.length === 0
        ? [{ run, conditions: [...kindCondition(run.element), ...conditions] }]
        : [];
    });
  const holding = (conditions: Condition[], value: string, operator: Condition["operator"]): string =>
    formatSelector([...conditions, { steps: [], operator, value }]);

  const gained = restyled(later, earlier).map(({ run, conditions }): Check => {
    // Selecting a word by keyboard takes the space after it too.
    const texts = run.text === edit.after ? [run.text] : [run.text.trimEnd(), `${run.text.trimEnd()} `];
    const alternatives = texts.map(
      (text): Check => ({ kind: "member_count", file, pointer, matching: holding(conditions, text, "="), at_least: 1 }),
    );
    return alternatives.length > 1 ? { kind: "any_of", checks: alternatives } : (alternatives[0] as Check);
  });
  const lost = restyled(earlier, later).map(
    ({ run, conditions }): Check => ({
      kind: "member_count",
      file,
      pointer,
      matching: holding(conditions, run.text, "*="),
      equals: 0,
    }),
  );
  return requirementFor(edit, gained.length > 0 ? gained : lost, []);
}
