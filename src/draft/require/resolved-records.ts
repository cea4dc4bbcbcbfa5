import type { Check } from "../../checks/task/schema";
import type { Json } from "../../core/json";
import { joinedText } from "../../views/joined-text";
import { matchesSelector, textOf } from "../../views/pointer/match";
import { type Condition, formatSelector, keySegment, type Segment, selectorSegment } from "../../views/pointer/syntax";
import { kindCondition, kindOf, membersAt } from "../../views/tree/nodes";
import { isElement, type XmlElement, type XmlNode } from "../../views/view";
import { countMatching, membersReached, nameMember } from "../naming";
import type { Prompt } from "../prompt/prompt";
import { holdsTime, isMeasure } from "../signs";
import type { Edit } from "../study/edits";
import type { Scene } from "../study/runs";
import { countCheck, placementOf } from "./records";
import { locateInEnd, pointerIn, type Requirement, requirementFor } from "./requirement";

// What is new in the resolved view of an office file: rows, cells, paragraphs, slides and sheets.

/** The parts in which a text means something else than in their neighbours. */
const DISTINCT_PART = /^(?:row|cell|table-row|table-cell|tr|tc|header|footer|notes)$/;
/** The attributes that say which part a child plays: a cell's column, and a shape's role as title or body. */
const ROLE = /^(?:r|class)$|\.ph(?:\.type)?$/;

const holdsContent = (node: XmlNode): node is XmlElement =>
  isElement(node) && (node.name === "cell" || joinedText(node) !== "" || node.children.some(holdsContent));

const roleOf = (node: XmlElement): Condition[] =>
  Object.entries(node.attributes)
    .filter(([name]) => ROLE.test(name))
    .map(([attribute, value]) => ({ steps: [], attribute, operator: "=", value }));

const hasParts = (node: XmlElement): boolean =>
  node.children.some(
    (child) => holdsContent(child) && (DISTINCT_PART.test(child.name) || roleOf(child).length > 0 || hasParts(child)),
  );

const attributeAt = (at: Segment[], name: string): Segment[] => [...at, keySegment("attributes"), keySegment(name)];

/** What a new record holds, each text and number in its place. Its formatting counts only where it was asked for. */
export function contentChecks(edit: Edit, node: XmlElement, at: Segment[], scene: Scene): Check[] {
  const { prompt } = scene;
  const asksForLook = prompt.asksFor("formatting") || prompt.asksFor("layout");
  const on = (segments: Segment[]) => ({ file: edit.part.file.path, pointer: pointerIn(edit.part, segments) });
  const isAsked = ([name, value]: [string, string]): boolean =>
    /^(?:value|gap)$/.test(name) ||
    (!ROLE.test(name) &&
      !isMeasure(name) &&
      name !== "formula" &&
      ((/\p{L}{3}/u.test(value) && prompt.states(value.replace(/_20_|(?<=\p{L})(?=\d)/gu, " ")) !== undefined) ||
        (asksForLook && /^(?:cell|p|h)$/.test(node.name))));
  const checks = Object.entries(node.attributes)
    .filter(isAsked)
    .map(([name, value]): Check => ({ kind: "value_equals", ...on(attributeAt(at, name)), value }));
  // The result is stored, so any formula that gives it is right.
  if (node.attributes.formula) checks.push({ kind: "text_contains", ...on(attributeAt(at, "formula")), value: "=" });
  if (node.name === "row" && !node.attributes.gap) checks.push({ kind: "value_absent", ...on(attributeAt(at, "gap")) });

  const children = [...at, keySegment("children")];
  if (!hasParts(node)) {
    const isStyled =
      prompt.asksFor("formatting") && node.children.some((child) => isElement(child) && child.name === "span");
    if (isStyled) checks.push({ kind: "value_equals", ...on(children), value: node.children });
    else if (joinedText(node) !== "") checks.push({ kind: "text_equals", ...on(at), value: joinedText(node) });
    return checks;
  }
  for (const [index, child] of node.children.entries()) {
    if (!holdsContent(child)) continue;
    const conditions = [...kindCondition(child), ...roleOf(child)];
    const step = countMatching(node.children, conditions) === 1 ? selectorSegment(conditions) : keySegment(index);
    checks.push(...contentChecks(edit, child, [...children, step], scene));
  }
  // Nothing more is in it.
  const counted = node.children.find((child) => isElement(child) && /^(?:cell|row)$/.test(child.name));
  const kind = kindCondition(counted);
  return [
    ...checks,
    counted
      ? countCheck(edit.part, children, kind, countMatching(node.children, kind))
      : { kind: "text_equals", ...on(at), value: joinedText(node) },
  ];
}

export function requireNew(edit: Edit, record: XmlElement, scene: Scene): Requirement | undefined {
  const { part, newPath = [] } = edit;
  const { prompt } = scene;
  if (!holdsContent(record) || part.volatile.touches(newPath) || holdsUnstatedTime(record, scene)) return undefined;
  const array = locateInEnd(part, newPath.slice(0, -1), prompt);
  const [siblings, earlier] = [membersAt(part.view, newPath.slice(0, -1)), membersReached(part.base, array)];
  const conditions = nameMember(siblings, Number(newPath.at(-1)), [[...earlier, record]], prompt);
  if (!conditions) return undefined;
  const place = [...array, selectorSegment(conditions)];
  const isPlaced = record.name !== "cell" && (prompt.asksFor("placement") || prompt.namesCell() || replaces(edit));
  const placement = isPlaced
    ? placementOf(part, newPath, prompt)
    : stretchAround(siblings, Number(newPath.at(-1)), prompt);
  const checks = [
    ...((placement.after ?? placement.before) ? [countCheck(part, array, conditions, 1, placement)] : []),
    ...contentChecks(edit, record, place, scene),
  ];
  const values = checks.flatMap((check) =>
    "value" in check && typeof check.value === "string" && check.value !== "=" && !hasParts(record)
      ? [check.value]
      : [],
  );
  return requirementFor(edit, checks, [place, ...blankParagraphs(record, array, [...siblings, ...earlier])], values);
}

/** Enter after a new paragraph, or a paragraph emptied and not removed, leaves a blank one. That is no damage. */
export function blankParagraphs(record: Json | undefined, array: Segment[], siblings: readonly Json[]): Segment[][] {
  const blank: Condition[] = [
    { field: "name", operator: "=", value: "p" },
    { steps: [], operator: "=", value: "" },
  ];
  const holdsMore = (each: Json): boolean =>
    matchesSelector(each, blank) && isElement(each) && each.children.length > 0;
  return kindOf(record) === "p" && textOf(record) !== "" && !siblings.some(holdsMore)
    ? [[...array, selectorSegment(blank)]]
    : [];
}

const isHeading = (node: Json | undefined): boolean =>
  isElement(node) && (node.name === "h" || /^heading/i.test(node.attributes.style ?? ""));

/** Where the prompt gives no place, a row stays below the first, and a paragraph in the section that the prompt names. */
function stretchAround(siblings: readonly Json[], index: number, prompt: Prompt): { after?: string; before?: string } {
  const selectorOf = (at: number): string | undefined => {
    const conditions = at >= 0 && at !== index ? nameMember(siblings, at, [], prompt) : undefined;
    return conditions && formatSelector(conditions);
  };
  if (kindOf(siblings[index]) === "row")
    return { after: selectorOf(siblings.findIndex((each) => kindOf(each) === "row")) };
  const heading = siblings.findLastIndex((each, at) => at < index && isHeading(each));
  if (heading < 0 || !prompt.states(textOf(siblings[heading]) ?? "")) return {};
  return {
    after: selectorOf(heading),
    before: selectorOf(siblings.findIndex((each, at) => at > index && isHeading(each))),
  };
}

const replaces = ({ part, newPath = [] }: Edit): boolean =>
  part.deltas.some(({ kind, otherParent }) => kind === "removed" && Bun.deepEquals(otherParent, newPath.slice(0, -1)));

/** A comment or a tracked change bears the moment that it was made. */
const holdsUnstatedTime = (node: XmlNode, scene: Scene): boolean =>
  isElement(node)
    ? node.children.some((child) => holdsUnstatedTime(child, scene))
    : /\d:\d\d:\d\d/.test(node) && holdsTime(node) && !scene.prompt.states(node);
