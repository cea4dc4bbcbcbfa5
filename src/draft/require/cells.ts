import type { Check } from "../../checks/task/schema";
import type { Json } from "../../core/json";
import { textOf } from "../../views/pointer/match";
import { type Condition, keySegment, type Segment } from "../../views/pointer/syntax";
import { factsOf, isParagraph, isStoredNumber, kindOf, membersAt } from "../../views/tree/nodes";
import { isFormula } from "../../views/tree/values";
import { isElement, type Path, valueAt } from "../../views/view";
import { countMatching, gridConditions } from "../naming";
import type { Edit } from "../study/edits";
import type { PartStudy } from "../study/part-study";
import type { Scene } from "../study/runs";
import { countCheck } from "./records";
import { locateInEnd, placeIn, pointerIn, type Requirement } from "./requirement";

/** One value in a row of like values: its position is its column, which is content. */
export function isCell(view: Json, path: Path): boolean {
  const [member, siblings] = [valueAt(view, path), membersAt(view, path.slice(0, -1))];
  const [row, rows] = [valueAt(view, path.slice(0, -2)), membersAt(view, path.slice(0, -3))];
  if (!isElement(member) || isParagraph(member) || !/cell$|^(?:\w+:)?t[cd]$/i.test(member.name)) return false;
  return (
    gridConditions(member, siblings).length === 0 && rows.filter((each) => kindOf(each) === kindOf(row)).length > 1
  );
}

/** Holds each filled cell of a row in its column, and the number of them. `cells` leads to the row's members. */
export function cellChecks(part: PartStudy, members: readonly Json[], cells: Segment[]): Check[] {
  const file = part.file.path;
  const checks = members.flatMap((cell, index): Check[] => {
    const attributes = factsOf(cell).filter(({ isText }) => !isText);
    const at = (path: Path): string => pointerIn(part, [...cells, ...[index, ...path].map(keySegment)]);
    const number = attributes.filter(isStoredNumber).slice(0, 1);
    const movesLaterCells = members.slice(index + 1).some((later) => textOf(later));
    const span = attributes.filter(({ name }) => /repeat/i.test(name) && movesLaterCells);
    const formula = attributes.filter(({ value }) => isFormula(value));
    const text = number.length > 0 ? "" : (textOf(cell) ?? "");
    return [
      ...[...span, ...number].map(
        ({ path, value }): Check => ({ kind: "value_equals", file, pointer: at(path), value }),
      ),
      ...(text === "" ? [] : [{ kind: "text_equals" as const, file, pointer: at([]), value: text }]),
      ...formula.map(({ path }): Check => ({ kind: "text_contains", file, pointer: at(path), value: "=" })),
    ];
  });
  const text = members.flatMap((cell) => factsOf(cell)).find((fact) => fact.isText && fact.value !== "")?.condition;
  const isFilled: Condition[] = text ? [{ ...text, operator: "*=", value: "" }] : [];
  return text ? [...checks, countCheck(part, cells, isFilled, countMatching(members, isFilled))] : checks;
}

/** Filling or clearing a cell can split or merge its neighbours, so the row answers for its cells as a whole. */
export function requireRow(edits: readonly Edit[], cellsPath: Path, part: PartStudy, scene: Scene): Requirement {
  const cells = locateInEnd(part, cellsPath, scene.prompt);
  const checks = cellChecks(part, membersAt(part.view, cellsPath), cells);
  const values = edits.flatMap(({ after }) => textOf(after) || []);
  return { file: part.file.path, checks, places: [placeIn(part, cells)], edits: [...edits], values };
}
