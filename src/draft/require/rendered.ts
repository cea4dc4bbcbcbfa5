import { equalValues } from "../../checks/kinds/compare";
import type { Check } from "../../checks/task/schema";
import { isJsonObject, type Json } from "../../core/json";
import { type Shape, shapeBelow } from "../../views/formats/reader";
import { isFreeForm, likenessOf, READERS } from "../../views/formats/table";
import { formatPlace, formatPointer, formatSelector, keySegment } from "../../views/pointer/syntax";
import { factsOf } from "../../views/tree/nodes";
import { type FileView, type Format, type Path, valueAt } from "../../views/view";
import type { Prompt } from "../prompt/prompt";
import { holdsTime } from "../signs";
import type { ChangedFile } from "../study/files";
import type { Runs, Scene } from "../study/runs";
import type { Requirement } from "./requirement";
import { fitsInTaskFile } from "./whole-list";

// The view of a picture, a PDF or a recording has no bookkeeping to tell from content. So all that the demonstration
// changed there is required, and the file's guard holds the rest.

/** Past this many checks, a list or an object gets one check as a whole. */
const MOST_CHECKS = 40;
/** A number that lies deeper than `/pages/0/width` measures a mark on the page. */
const MEASURES_DEPTH = 3;

/** One node, in each version of the file. */
interface Node {
  path: Path;
  shape: Shape;
  before: Json | undefined;
  after: Json | undefined;
  replays: (Json | undefined)[];
  /** The top of a view that may have any keys. Only a check on all of it notices one too many. */
  isFreeForm?: boolean;
}

type Held = { check: Check; path: Path };

const same = (left: Json | undefined, right: Json | undefined): boolean =>
  left === undefined || right === undefined ? left === right : equalValues(left, right, {});

function childOf({ path, shape, before, after, replays }: Node, step: string | number): Node {
  const inside = (value: Json | undefined) => valueAt(value ?? null, [step]);
  const below = shapeBelow(shape, typeof step === "string" ? step : undefined);
  return {
    path: [...path, step],
    shape: below,
    before: inside(before),
    after: inside(after),
    replays: replays.map(inside),
  };
}

/** Whether there is a list without order in it, such as a page's notes. Those are required one by one. */
function hasLooseMembers(value: Json | undefined, shape: Shape): boolean {
  if (Array.isArray(value))
    return value.some((member) => shape.order === "none" || hasLooseMembers(member, shapeBelow(shape)));
  return (
    isJsonObject(value) &&
    Object.keys(shape.fields ?? {}).some((key) => hasLooseMembers(value[key], shapeBelow(shape, key)))
  );
}

/** A new member that says what the prompt states may lie anywhere. Any other must be as it is in every run. */
function selectorFor(member: Json, { before, replays }: Node, prompt: Prompt): string {
  const facts = factsOf(member);
  const isOld = Array.isArray(before) && before.some((other) => same(other, member));
  const stated = isOld ? [] : facts.slice(1).filter(({ value }) => /\p{L}/u.test(value) && prompt.states(value));
  const isSteady = ({ path, value }: (typeof facts)[number]): boolean =>
    replays.every((replay) => Array.isArray(replay) && replay.some((other) => String(valueAt(other, path)) === value));
  const held = stated.length > 0 ? [...facts.slice(0, 1), ...stated] : facts.filter(isSteady);
  return formatSelector(held.flatMap(({ condition }) => condition ?? []));
}

/**
 * A printed date differs in a replay, and so do the measures of the text around it. Any other difference stays a check,
 * which marks the replay as one that went astray.
 */
function variesWithTime({ path, before, after, replays }: Node): boolean {
  const mayVary = (value: Json | undefined): boolean =>
    typeof value === "number"
      ? path.length > MEASURES_DEPTH
      : typeof value === "string" && !likenessOf(value) && holdsTime(value);
  const others = replays.filter((replay) => !same(replay, after));
  return others.length > 0 && [after, ...others].every((value) => mayVary(value) && !same(value, before));
}

function checksFor(node: Node, file: string, prompt: Prompt): Held[] {
  const { path, shape, before, after, replays } = node;
  const at = { file, pointer: formatPointer(path.map(keySegment)) };
  if (same(before, after)) return [];
  if (after === undefined) return [{ check: { kind: "value_absent", ...at }, path }];
  const whole: Held[] = [{ check: { kind: "value_equals", ...at, value: after }, path }];
  if (typeof after !== "object" || after === null) return variesWithTime(node) ? [] : whole;
  const count = (bound: object): Held => ({ check: { kind: "member_count", ...at, ...bound }, path });
  if (Array.isArray(after) && shape.order === "none") {
    const selectors = after.map((member) => selectorFor(member, node, prompt)).filter(Boolean);
    const groups = [...Map.groupBy(selectors, (selector) => selector)];
    return [
      count({ equals: after.length }),
      ...groups.map(([matching, all]) => count({ matching, at_least: all.length })),
    ];
  }
  const isResized = Array.isArray(after) && !(Array.isArray(before) && before.length === after.length);
  const isNew = before === undefined || isResized;
  const steps = Array.isArray(after)
    ? [...after.keys()]
    : Object.keys({ ...(isJsonObject(before) && before), ...after });
  const inside = steps.flatMap((step) =>
    checksFor(childOf(isNew ? { ...node, before: undefined } : node, step), file, prompt),
  );
  const mayBeWhole =
    (path.length > 0 || node.isFreeForm) &&
    replays.every((replay) => same(replay, after)) &&
    !hasLooseMembers(after, shape);
  const isList = isResized && after.length > 0 && after.every(isJsonObject);
  if (mayBeWhole && (inside.length > MOST_CHECKS || (isNew && !(isList && path.length === 1)))) return whole;
  return isResized ? [count({ equals: steps.length }), ...inside] : inside;
}

function viewIn(file: FileView | undefined, format: Format): Json | undefined {
  return file?.state === "file" && file.document.format === format ? (file.document.view ?? undefined) : undefined;
}

/** Whether it is a new document with nothing but content in it, such as an exported table, and fits into a task. */
export function isRequiredWhole({ path, role, origin }: ChangedFile, { end }: Runs): boolean {
  const made = role === "document" && origin === undefined ? end.view(path) : undefined;
  if (made?.state !== "file" || made.document.error) return false;
  return READERS[made.document.format].isAllContent === true && fitsInTaskFile(made.document.view);
}

/** What a guard would miss in an edited file: a field that is not compared, such as a table's separator, and a heading's place. */
export function requireFrame(file: string, { seed, end }: Runs): Requirement[] {
  const made = end.view(file);
  if (made.state !== "file" || made.document.error) return [];
  const { format, view } = made.document;
  const isKept = (path: Path): boolean =>
    same(valueAt(viewIn(seed.view(file), format) ?? null, path), valueAt(view, path));
  const paths = Object.entries(READERS[format].shape?.fields ?? {}).flatMap(([key, { aside, isHeaded }]): Path[] =>
    aside ? [[key]] : isHeaded && isKept([key, 0]) ? [[key, 0]] : [],
  );
  const checks = paths.map(
    (path): Check => ({
      kind: "value_equals",
      file,
      pointer: formatPointer(path.map(keySegment)),
      value: valueAt(view, path) ?? null,
    }),
  );
  return [{ file, checks, places: [], edits: [], values: [] }];
}

export function requireRendered(changed: ChangedFile, runs: Runs, { prompt }: Scene): Requirement[] {
  const { path: file, role, origin } = changed;
  const made = runs.end.view(file);
  if (role !== "document" || made.state !== "file" || made.document.error) return [];
  const { format, view } = made.document;
  const { isRendered, topKeys = [], shape = {} } = READERS[format];
  if (!isRendered && !isRequiredWhole(changed, runs)) return [];
  const before = origin === undefined ? undefined : viewIn(runs.seed.view(origin), format);
  const replays = runs.replays.map((replay) => viewIn(replay.view(file), format));
  const held = checksFor(
    { path: [], shape, before, after: view, replays, isFreeForm: isFreeForm(format) },
    file,
    prompt,
  );
  // No guard holds a new file, so what it lacks is held here.
  for (const key of topKeys.filter((each) => before === undefined && valueAt(view, [each]) === undefined))
    held.push({ check: { kind: "value_absent", file, pointer: `/${key}` }, path: [key] });
  const places = held.map(({ path }) => formatPlace(path.map(keySegment)));
  return [{ file, checks: held.map(({ check }) => check), places, edits: [], values: [] }];
}
