import { trailingBlanks } from "../../checks/kinds/matches";
import type { CheckOf, Freed } from "../../checks/task/check-schema";
import type { Json } from "../../core/json";
import { textOf } from "../../views/pointer/match";
import { resolvePlace } from "../../views/pointer/resolve";
import { formatPlace, keySegment, pointerOfPath } from "../../views/pointer/syntax";
import { isScalar, namingAt, ownName } from "../../views/tree/leaves";
import { PathMap } from "../../views/tree/paths";
import { type Path, valueAt } from "../../views/view";
import type { IsHeld, OpenChoice } from "../choices";
import { namesFolding } from "../priors";
import type { Scene } from "../scene";
import { type Blanks, merged, patternOf } from "../values/pieces";
import type { OpenPoint } from "./open-points";
import { holderOf, Places, shapeOf } from "./places";
import type { FreePlace, Table, Versions } from "./table";

type Fields = Pick<CheckOf<"matches">, "except" | "anywhere" | "unordered" | "as_formula" | "patterns" | "any_but">;

/** What a document's check leaves open. */
export interface Freedoms {
  fields: Fields;
  freed: Freed[];
  /** Into the demonstration's view: what is not compared at all, and what only in part. */
  leftOut: PathMap<true>;
  partlyFree: Map<string, string>;
  /** The lists whose order is free. */
  unordered: Set<string>;
  /** The places of each choice that was freed. */
  opened: Map<OpenChoice, Set<string>>;
  placeOf(path: Path): string;
}

/** A field that is free in most records, and in more than this, is free in all, since each place costs a pass over the list. */
const MOST_NAMED_PLACES = 24;
/** An anchor's corner has no `col` in the first column, so all of its kind is freed together. */
const CORNER = /^(from|to|position[HV])\./;

export interface LocalValue {
  path: Path;
  blanks: Blanks;
}

export function freedomsOf(
  { file, end }: Versions,
  table: Table,
  points: readonly OpenPoint[],
  locals: readonly LocalValue[],
  isHeld: IsHeld,
  scene: Scene,
): Freedoms {
  const { format, view } = end;
  const open = points.filter(({ choice }) => !isHeld(choice));
  const free = [...table.free.filter(({ ruling }) => !ruling.prior), ...open.flatMap(({ places = [] }) => places)];
  const flipped = open.filter(({ places }) => !places);
  const unchecked = flipped.flatMap(({ field, paths }) => (field === "except" || field === "as_formula" ? paths : []));
  const masked = [...[...free, ...locals].map(({ path }) => path), ...unchecked];
  const places = new Places(view, masked, scene.localTexts, table.renamed);
  const shapes = new Map<Path, string>();
  const shapeAt = (path: Path): string => shapes.getOrInsertComputed(path, () => shapeOf(format, view, path, path));
  const isAsked = (path: Path): boolean => table.askedNames.has(ownName(namingAt(format, view, path).names));
  const placesOf = (paths: readonly Path[], isHarmless = false): Map<Path, string> =>
    new Map(
      [...Map.groupBy(paths, shapeAt)].flatMap(([shape, all]) => {
        const isMost = (): boolean => !isAsked(all[0] ?? []) && all.length * 2 > resolvePlace(view, shape).length;
        const isShaped = all.length > MOST_NAMED_PLACES && (isHarmless || isMost());
        return all.map((path) => [path, isShaped ? shape : places.of(path)]);
      }),
    );

  const sets = new Map<OpenPoint["field"], Set<string>>();
  const opened: Freedoms["opened"] = new Map();
  const leave = (field: OpenPoint["field"], place: string) => sets.getOrInsert(field, new Set()).add(place);
  const [patterns, partlyFree] = [new Map<string, string>(), new Map<string, string>()];
  const anyBut = new Map<string, Json>();
  const leftOut = new PathMap<true>();
  const freed: Freed[] = [];
  const declare = (place: string, by: Freed["by"], because: string, only?: "order") =>
    freed.push({ file, places: [place], ...(only && { only }), by, because });

  const localBlanks = new Map(locals.map(({ path, blanks }) => [path.join(), blanks]));
  const patternAt = (path: Path, blanks: Blanks): string | undefined =>
    patternOf(textOf(valueAt(view, path)) ?? "", merged(localBlanks.get(path.join()), blanks));
  const own = placesOf(
    free.filter(({ ruling, path }) => !ruling.prior?.isByName || isAsked(path)).map(({ path }) => path),
  );
  const freePlace = ({ path, ruling, blanks, edit, mustChange }: FreePlace): void => {
    const isLine = typeof path.at(-1) === "number" && format === "text";
    const isByName = !own.has(path);
    const holder = isByName ? holderOf(view, path) : path;
    const place =
      own.get(path) ??
      (namesFolding(String(path.at(-1)))
        ? formatPlace([{ type: "descend" }, keySegment(path.at(-1) ?? "")])
        : shapeOf(format, view, path));
    const pattern = blanks && (patternAt(path, blanks) ?? (isLine && blanks.length === 1 ? "*" : undefined));
    // Records that share a place cannot each have a pattern of their own.
    if (pattern !== undefined) {
      patterns.set((patterns.get(place) ?? pattern) === pattern ? place : places.of(path), pattern);
      partlyFree.set(path.join(), pattern);
    } else if (mustChange) anyBut.set(places.of(path), edit?.was ?? null);
    else {
      leave("except", place);
      leftOut.set(edit && holder.length < edit.newPath.length ? path : holder, true);
    }
    declare(place, ruling.prior ? "prior" : "run", ruling.because);
  };
  for (const place of free) freePlace(place);
  for (const { path, blanks } of locals) {
    if (partlyFree.has(path.join()) || leftOut.covering(path)) continue;
    patterns.set(places.of(path), patternAt(path, blanks) ?? "**");
    if (blanks.includes("**")) declare(places.of(path), "format", "the home's own path is another in each environment");
  }
  for (const { path } of trailingBlanks(end).slice(0, MOST_NAMED_PLACES))
    declare(pointerOfPath(path), "format", "what is empty at the very end shows nowhere");
  for (const path of table.renamed) leave("anywhere", places.of(path));
  for (const [, place] of placesOf(table.shuffled)) {
    leave("unordered", place);
    declare(place, "run", "another run of the same steps wrote it in another order", "order");
  }
  for (const { choice, field, paths } of flipped) {
    for (const [path, named] of placesOf(paths, field === "as_formula")) {
      const corner = field === "except" && isScalar(valueAt(view, path)) && CORNER.exec(String(path.at(-1)))?.[1];
      const place = corner ? `${places.of(path.slice(0, -1))}/${corner}.*` : named;
      leave(field, place);
      opened.getOrInsert(choice, new Set()).add(place);
      if (field === "except") leftOut.set(path, true);
      const because = `${choice.description}: this is left free`;
      if (field !== "as_formula") declare(place, "choice", because, field === "except" ? undefined : "order");
    }
  }
  const lists = [...table.shuffled, ...flipped.flatMap(({ field, paths }) => (field === "unordered" ? paths : []))];
  return {
    fields: {
      ...Object.fromEntries([...sets].map(([field, all]) => [field, [...all]])),
      ...(anyBut.size > 0 && { any_but: Object.fromEntries(anyBut) }),
      ...(patterns.size > 0 && { patterns: Object.fromEntries(patterns) }),
    },
    freed,
    opened,
    leftOut,
    partlyFree,
    unordered: new Set(lists.map((path) => path.join())),
    placeOf: (path) => places.of(path),
  };
}
