import type { Check } from "../../checks/task/schema";
import { canonicalJson } from "../../core/json";
import { type Condition, keySegment } from "../../views/pointer/syntax";
import { isMember } from "../../views/tree/deltas";
import { membersAt } from "../../views/tree/nodes";
import { isElement, valueAt, type XmlElement } from "../../views/view";
import { locate } from "../naming";
import type { Edit } from "../study/edits";
import type { Scene } from "../study/runs";
import { countCheck, placementOf, requireRemoved } from "./records";
import { locateInEnd, placeIn, pointerIn, type Requirement, requirementFor } from "./requirement";
import { blankParagraphs, contentChecks, requireNew } from "./resolved-records";
import { requireValue } from "./values";

// The resolved view of an office file spells each content and formatting in one way, so it can be held exactly.

const LONGEST_WHOLE_RECORD = 3000;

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
  const isStyled = [node, valueAt(part.base, edit.oldPath ?? [])].some(
    (each) => isElement(each) && each.children.some(isElement),
  );
  const held = [
    ...(node.attributes.formula ? [] : ["attributes" as const]),
    ...(isStyled && !part.volatile.touches(newPath) ? ["children" as const] : []),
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

function requireGone(edit: Edit, scene: Scene): Requirement {
  const { part, before, otherParent = [] } = edit;
  const gone = requireRemoved(edit, scene);
  const blanks = blankParagraphs(
    before,
    locateInEnd(part, otherParent, scene.prompt),
    membersAt(part.view, otherParent),
  );
  return { ...gone, places: [...gone.places, ...blanks.map((place) => placeIn(part, place))] };
}

/** A formula that is new to its cell: any but the old one that gives the same result. */
function requireFormula(edit: Edit, { prompt }: Scene): Requirement {
  const { part, newPath = [], before } = edit;
  const [file, at] = [part.file.path, locateInEnd(part, newPath, prompt)];
  const checks: Check[] = [{ kind: "text_contains", file, pointer: pointerIn(part, at), value: "=" }];
  const [cell, resultPath] = [at.at(-3), newPath.with(-1, "value")];
  const result = valueAt(part.view, resultPath);
  if (result !== undefined && !part.volatile.covers(resultPath))
    checks.push({
      kind: "value_equals",
      file,
      pointer: pointerIn(part, at.with(-1, keySegment("value"))),
      value: result,
    });
  if (typeof before === "string" && cell?.type === "selector") {
    const old: Condition = { steps: [], attribute: "formula", operator: "=", value: before };
    checks.push(countCheck(part, at.slice(0, -3), [...cell.conditions, old], 0));
  }
  return requirementFor(edit, checks, [at]);
}

/** A field or a rule of conditional formatting says what it does in its attributes, so its text holds nothing of it. */
const isWordless = ({ name, children }: XmlElement): boolean =>
  /^(?:field|page-number|page-count|cfRule|conditional-format)$/.test(name) ||
  children.some((child) => isElement(child) && isWordless(child));

/** Undefined for an edit that is held as in any other XML. */
export function requireResolved(edit: Edit, scene: Scene): Requirement | undefined {
  const { part, kind, unit, newPath = [], names } = edit;
  const [node, file] = [valueAt(part.view, newPath), part.file.path];
  if (kind === "removed") return isMember(edit) ? requireGone(edit, scene) : undefined;
  if (isElement(node) && unit === "runs") {
    const children = [...locateInEnd(part, newPath, scene.prompt), keySegment("children")];
    return requirementFor(
      edit,
      [{ kind: "value_equals", file, pointer: pointerIn(part, children), value: node.children }],
      [children],
    );
  }
  if (isElement(node) && unit === "text") return requireReworded(edit, node, scene);
  if (isElement(node) && kind === "added" && isMember(edit) && isWordless(node)) {
    const at = locateInEnd(part, newPath, scene.prompt);
    return requirementFor(edit, [{ kind: "value_equals", file, pointer: pointerIn(part, at), value: node }], [at]);
  }
  if (isElement(node) && isMember(edit))
    return kind === "moved" ? requireInNewPlace(edit, node, scene) : requireNew(edit, node, scene);
  return names.at(-1) === "formula" ? requireFormula(edit, scene) : undefined;
}
