import type { Check } from "../../checks/task";
import { canonicalJson } from "../../core/json";
import { joinedText } from "../../views/joined-text";
import { type Condition, keySegment, type Segment } from "../../views/pointer";
import { isElement, valueAt, type XmlElement, type XmlNode } from "../../views/view";
import { countMatching, locate, membersReached, nameMember, selectorSegment } from "../naming";
import { kindCondition, membersAt } from "../nodes";
import { holdsTime, isMeasure } from "../signs";
import { isMember } from "../study/differences";
import type { Edit } from "../study/edits";
import type { Scene } from "../study/runs";
import { countCheck, placementOf } from "./records";
import { locateInEnd, pointerIn, type Requirement, requirementFor } from "./requirement";
import { requireValue } from "./values";

// The resolved view of an office file spells each content and formatting in one way, so it can be held exactly.

const LONGEST_WHOLE_RECORD = 3000;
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
function contentChecks(edit: Edit, node: XmlElement, at: Segment[], scene: Scene): Check[] {
  const { prompt } = scene;
  const on = (segments: Segment[]) => ({ file: edit.part.file.path, pointer: pointerIn(edit.part, segments) });
  const isAsked = ([name, value]: [string, string]): boolean =>
    /^(?:value|gap)$/.test(name) ||
    (!ROLE.test(name) &&
      !isMeasure(name) &&
      name !== "formula" &&
      ((/\p{L}{3}/u.test(value) && prompt.states(value.replace(/_20_|(?<=\p{L})(?=\d)/gu, " ")) !== undefined) ||
        (prompt.asksFor("formatting") && /^(?:cell|p|h)$/.test(node.name))));
  const checks = Object.entries(node.attributes)
    .filter(isAsked)
    .map(([name, value]): Check => ({ kind: "value_equals", ...on(attributeAt(at, name)), value, tolerance: 0 }));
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

function requireNew(edit: Edit, record: XmlElement, scene: Scene): Requirement | undefined {
  const { part, newPath = [] } = edit;
  const { prompt } = scene;
  if (!holdsContent(record) || part.volatile.touches(newPath) || holdsUnstatedTime(record, scene)) return undefined;
  const array = locateInEnd(part, newPath.slice(0, -1), prompt);
  const [siblings, earlier] = [membersAt(part.view, newPath.slice(0, -1)), membersReached(part.base, array)];
  const conditions = nameMember(siblings, Number(newPath.at(-1)), [[...earlier, record]], prompt);
  if (!conditions) return undefined;
  const place = [...array, selectorSegment(conditions)];
  const isPlaced = record.name !== "cell" && (prompt.asksFor("placement") || prompt.namesCell() || replaces(edit));
  const placement = isPlaced ? placementOf(part, newPath, prompt) : {};
  const checks = [
    ...((placement.after ?? placement.before) ? [countCheck(part, array, conditions, 1, placement)] : []),
    ...contentChecks(edit, record, place, scene),
  ];
  const values = checks.flatMap((check) =>
    "value" in check && typeof check.value === "string" && check.value !== "=" && !hasParts(record)
      ? [check.value]
      : [],
  );
  return requirementFor(edit, checks, [place], values);
}

const replaces = ({ part, newPath = [] }: Edit): boolean =>
  part.deltas.some(({ kind, otherParent }) => kind === "removed" && Bun.deepEquals(otherParent, newPath.slice(0, -1)));

/** A comment or a tracked change bears the moment that it was made. */
const holdsUnstatedTime = (node: XmlNode, scene: Scene): boolean =>
  isElement(node)
    ? node.children.some((child) => holdsUnstatedTime(child, scene))
    : /\d:\d\d:\d\d/.test(node) && holdsTime(node) && !scene.prompt.states(node);

/** The guard leaves a moved record out, so all that it holds is kept here. */
function requireInNewPlace(edit: Edit, record: XmlElement, scene: Scene): Requirement | undefined {
  const { part, newPath = [] } = edit;
  const at = locateInEnd(part, newPath, scene.prompt);
  const name = at.at(-1);
  if (name?.type !== "selector") return undefined;
  const placed = countCheck(part, at.slice(0, -1), name.conditions, 1, placementOf(part, newPath, scene.prompt));
  const isSmall = canonicalJson(record).length <= LONGEST_WHOLE_RECORD && !part.volatile.touches(newPath);
  const held: Check[] = isSmall
    ? [{ kind: "value_equals", file: part.file.path, pointer: pointerIn(part, at), value: record }]
    : contentChecks(edit, record, at, scene);
  return requirementFor(edit, [placed, ...held], [at]);
}

/** The guard leaves a reworded paragraph or cell out, so its style is kept here. */
function requireReworded(edit: Edit, node: XmlElement, scene: Scene): Requirement {
  const { part, newPath = [] } = edit;
  const reworded = requireValue(edit, scene);
  const at = locate(part.view, newPath, { prompt: scene.prompt, others: part.replays });
  const isStyled = scene.prompt.asksFor("formatting") && node.children.some(isElement);
  const held = [
    ...(node.attributes.formula ? [] : ["attributes" as const]),
    ...(isStyled ? ["children" as const] : []),
  ];
  const checks = held.map(
    (key): Check => ({
      kind: "value_equals",
      file: part.file.path,
      pointer: pointerIn(part, [...at, keySegment(key)]),
      value: node[key],
    }),
  );
  return { ...reworded, checks: [...reworded.checks, ...checks] };
}

/** Undefined for an edit that is held as in any other XML. */
export function requireResolved(edit: Edit, scene: Scene): Requirement | undefined {
  const { part, kind, unit, newPath = [], names } = edit;
  const [node, file] = [valueAt(part.view, newPath), part.file.path];
  if (kind === "removed") return undefined;
  if (isElement(node) && unit === "runs") {
    const children = [...locateInEnd(part, newPath, scene.prompt), keySegment("children")];
    return requirementFor(
      edit,
      [{ kind: "value_equals", file, pointer: pointerIn(part, children), value: node.children }],
      [children],
    );
  }
  if (isElement(node) && unit === "text") return requireReworded(edit, node, scene);
  if (isElement(node) && isMember(edit))
    return kind === "moved" ? requireInNewPlace(edit, node, scene) : requireNew(edit, node, scene);
  if (names.at(-1) !== "formula") return undefined;
  const at = locateInEnd(part, newPath, scene.prompt);
  return requirementFor(edit, [{ kind: "text_contains", file, pointer: pointerIn(part, at), value: "=" }], [at]);
}
