import type { Json } from "../../core/json";
import { basename } from "../../host/path";
import { cellsReadBy } from "../../views/formats/office/formulas";
import { likenessOf, READERS } from "../../views/formats/table";
import { textOf } from "../../views/pointer/match";
import { isScalar, type Leaf, leavesAt, ownName } from "../../views/tree/leaves";
import { isFormula } from "../../views/tree/values";
import { isElement, type Path, valueAt } from "../../views/view";
import { type ChoiceKind, choiceId, type OpenChoice } from "../choices";
import { namesGeometry } from "../priors";
import type { Scene } from "../scene";
import { type Edit, isBlank } from "./edits";
import { shapeOf } from "./places";
import type { FreePlace, Table, Versions } from "./table";
import { nodeInWords, placeInWords, positionInWords, quoted } from "./wording";

/** A choice in one document, with what freeing it does to the check. */
export interface OpenPoint {
  choice: OpenChoice;
  field: "except" | "anywhere" | "unordered" | "as_formula";
  /** Into the demonstration's view. */
  paths: Path[];
  /** For a choice that a prior made. */
  places?: FreePlace[];
}

/** Of each kind in one file. A person reads the list, and what is not on it is held. */
const MOST_CHOICES = 24;
/** A larger change is made by one command, and leaves nothing open member by member. */
const MOST_EDITS_OPENED = 200;
const MOST_LEAVES_OPENED = 2000;

const FIELDS: Partial<Record<ChoiceKind, OpenPoint["field"]>> = {
  position: "anywhere",
  order: "unordered",
  formula: "as_formula",
};

const NOT_TYPED = "no run shows whether the task asks for it";

export function openPointsOf(versions: Versions, table: Table, scene: Scene): OpenPoint[] {
  const { file, base, end } = versions;
  const { format, view } = end;
  const points = new Map<string, OpenPoint>();
  const counts = new Map<ChoiceKind, number>();
  /** `describe` gives the choice's description and its statement. */
  const open = (kind: ChoiceKind, place: string, path: Path, describe: () => [string, string], because = NOT_TYPED) => {
    const [id, held] = [choiceId(file, kind, place), because === NOT_TYPED];
    if (!points.has(id)) {
      const count = counts.set(kind, (counts.get(kind) ?? 0) + 1).get(kind) ?? 0;
      if (held && count > MOST_CHOICES * (kind === "detail" ? 2 : 1)) return undefined;
      const [what, statement] = describe();
      const choice = { id, kind, description: `In ${basename(file)}, ${what}`, held, because, statement };
      points.set(id, { choice, field: FIELDS[kind] ?? "except", paths: [] });
    }
    points.get(id)?.paths.push(path);
    return points.get(id);
  };

  for (const place of table.free) {
    const { path, row, ruling, edit } = place;
    if (!ruling.prior) continue;
    const { kind, because } = ruling.prior;
    const key = kind === "view" && !edit ? "view" : shapeOf(format, view, path);
    const describe = (): [string, string] => {
      if (key === "view")
        return ["the view stays as it was", "Leave the cursor, the selection and the view as they are."];
      const [what, value] = [placeInWords(end, path), quoted(row.value)];
      return [`${what} is ${value}`, `Leave ${what} at ${value}.`];
    };
    const point = open(kind, key, path, describe, because);
    if (!point) continue;
    point.places ??= [];
    point.places.push(place);
    if (!edit || point.places.length > MOST_CHOICES) continue;
    const values = [...(point.choice.change?.values ?? []), row.value];
    const mayBeMeant = kind === "remembered";
    point.choice.change = { values, undoneIn: mayBeMeant || kind === "view" ? table.lostIn(edit) : [], mayBeMeant };
  }

  const free = new Set(table.free.filter(({ blanks }) => !blanks).map(({ path }) => path.join()));
  const edits = table.edits.filter((edit) => !table.rewritten.has(edit) && !free.has(edit.newPath.join()));
  const leavesOf = (edit: Edit): Iterable<Leaf> =>
    edit.op === "set" || edit.op === "insert" ? leavesAt(format, view, edit.newPath) : [];
  const isTyped = (value: Json): boolean => scene.typed.in(textOf(value) ?? "").length > 0;

  for (const edit of edits) {
    for (const { path, value, names } of leavesOf(edit)) {
      if (typeof value !== "string" || !isFormula(value) || cellsReadBy(value).length === 0 || format === "text")
        continue;
      const isOfCell = ownName(names) === "formula";
      const was = edit.op === "set" && typeof edit.was === "string" ? edit.was : "";
      // Where the same cells were read before, the formula itself is the change.
      if (cellsReadBy(was).join() === cellsReadBy(value).join()) continue;
      const because = isOfCell
        ? "another formula over the same cells with the same result does the same"
        : "a sum or a product has several spellings";
      const words: [string, string] = [
        `the formula is written ${quoted(value)}`,
        `Use a formula of the form ${value}.`,
      ];
      open("formula", "", isOfCell ? path.slice(0, -2) : path, () => words, because);
    }
  }

  const openLeaf = ({ path, value, names }: Leaf, edit: Edit, seeded: ReadonlySet<string>): void => {
    const name = ownName(names);
    const isContent =
      !base && (typeof path.at(-1) === "number" || name === "value" || READERS[format].layout === "json");
    const isNewLine = format === "text" && edit.op !== "set";
    if (isContent || isNewLine || free.has(path.join()) || isTyped(value) || name === "formula" || likenessOf(value))
      return;
    const record =
      edit.op === "insert" ? edit.newPath : path.slice(0, path.findLastIndex((step) => typeof step === "number") + 1);
    // Without its text a new element would be nothing in particular.
    const isAllOfIt = edit.op === "insert" && path.length === edit.newPath.length + 2 && path.at(-2) === "children";
    if (namesGeometry(name)) {
      const what = (): string => nodeInWords(end, record);
      open("geometry", record.join(), path, () => [
        `${what()} has the demonstration's position and size`,
        `State where ${what()} goes and how large it is.`,
      ]);
    } else if (!isAllOfIt && !seeded.has(`${name}=${textOf(value)}`) && String(value).trim() !== "") {
      const isWhole = edit.newPath.length === path.length;
      const what = (): string => placeInWords(end, path);
      open(isWhole ? "value" : "detail", `${shapeOf(format, view, path)}=${textOf(value)}`, path, () => [
        `${what()} is ${quoted(value)}`,
        `Make ${what()} ${quoted(value)}.`,
      ]);
    }
  };
  /** The parts of a new record that are one of a kind and hold nothing typed, such as a chart's legend. */
  const openParts = (root: Path): void => {
    const pending = [root];
    for (const path of pending) {
      const node = valueAt(view, path);
      if (!isElement(node) || pending.length > MOST_LEAVES_OPENED) continue;
      for (const [index, child] of node.children.entries()) {
        if (!isElement(child) || node.children.length > MOST_CHOICES) continue;
        const at = [...path, "children", index];
        const isPart =
          node.children.length > 1 &&
          child.name !== "cell" &&
          ![...leavesAt(format, view, at)].some(({ value }) => isTyped(value));
        const what = (): string => `${nodeInWords(end, path)} has its ${nodeInWords(end, at)}`;
        if (isPart) open("detail", at.join(), at, () => [what(), `Make sure that ${what()}.`]);
        pending.push(at);
      }
    }
  };

  const few = edits.length > MOST_EDITS_OPENED ? [] : edits;
  const hasNewRecords = few.some((edit) => "value" in edit && !isScalar(edit.value));
  const usual =
    base && hasNewRecords ? Iterator.from(leavesAt(format, base.view, [])).take(MOST_LEAVES_OPENED * 10) : [];
  const seeded = new Set(Array.from(usual, ({ names, value }) => `${ownName(names)}=${textOf(value)}`));
  for (const edit of edits.filter(({ op }) => op === "move")) {
    const list = edit.newPath.slice(0, -1);
    const what = (): string => `${nodeInWords(end, edit.newPath)} comes ${positionInWords(end, edit.newPath)}`;
    open("order", edit.path.slice(0, -1).join(), list, () => [
      `the order is the demonstration's: ${what()}`,
      `Order them so that ${what()}.`,
    ]);
  }
  for (const edit of few) {
    if (edit.op !== "insert") continue;
    const members = valueAt(view, edit.newPath.slice(0, -1)) as Json[];
    const isPlacedByAddress = isElement(edit.value) && edit.value.name === "cell";
    const isUnordered = format === "sqlite" || edit.path.at(-2) === "entries" || edit.path[0] === "messages";
    const [what, where] = [nodeInWords(end, edit.newPath), positionInWords(end, edit.newPath)];
    if (members.length > 1 && !isPlacedByAddress && !isUnordered && !isBlank(edit))
      open("position", edit.path.join(), edit.newPath, () => [`${what} comes ${where}`, `Put ${what} ${where}.`]);
    openParts(edit.newPath);
  }
  for (const edit of few) {
    const leaves = Iterator.from(leavesOf(edit)).take(MOST_LEAVES_OPENED).toArray();
    for (const leaf of leaves.sort((left, right) => left.path.length - right.path.length))
      openLeaf(leaf, edit, leaf.path.length === edit.newPath.length ? new Set() : seeded);
  }
  return [...points.values()];
}
