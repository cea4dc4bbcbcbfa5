import { withPatches } from "../../checks/sameness/changes";
import { fitsPattern } from "../../checks/sameness/patterns";
import { type CheckOf, MAX_OPTIONAL_NAMES } from "../../checks/task/check-schema";
import { counted } from "../../core/counted";
import { basename } from "../../host/path";
import { textOf } from "../../views/pointer/match";
import { isScalar, leavesAt } from "../../views/tree/leaves";
import { type Document, type Path, valueAt } from "../../views/view";
import { choiceId, type IsHeld, type OpenChoice } from "../choices";
import { note } from "../notes";
import type { Scene } from "../scene";
import type { Drafted, Requirement, Study } from "../study";
import { localPieces } from "../values/pieces";
import { type Edit, haveSameContent, isBlank, isOfMember } from "./edits";
import { type Freedoms, freedomsOf, type LocalValue } from "./freedoms";
import { openPointsOf } from "./open-points";
import { Places, shapeOf } from "./places";
import { changesWriter } from "./stored-changes";
import { type Table, tabulate, type Versions } from "./table";
import { editInWords } from "./wording";

type Matches = CheckOf<"matches">;
/** The fields of its checks that the caller decides. */
export type Framing = Pick<Matches, "from" | "format" | "within" | "comments" | "stored_as">;

const REWRITING = "rewritten on saving";
const MOST_EDITS_IN_WORDS = 4;
const MOST_VALUES = 400;
const MOST_NAMED_PLACES = 24;

/** Edits that the same omit probes lost. */
interface Part {
  edits: Edit[];
  lostIn: number[];
}

/**
 * Groups the required edits by the steps that caused them. An edit that no probe lost, or that each of several groups
 * lost, such as a total, is `shared`.
 */
function partsOf(required: readonly Edit[], table: Table, isTyped: (edit: Edit) => boolean) {
  const all = [...Map.groupBy(required, (edit) => table.lostIn(edit).join()).values()].map(
    (edits): Part => ({ edits, lostIn: table.lostIn(edits[0] as Edit) }),
  );
  const includes = (outer: Part, inner: Part): boolean =>
    inner !== outer && inner.lostIn.length > 0 && inner.lostIn.every((omit) => outer.lostIn.includes(omit));
  const isShared = (part: Part): boolean =>
    !part.edits.some(isTyped) && (part.lostIn.length === 0 || all.filter((other) => includes(part, other)).length > 1);
  const own = all.filter((part) => !isShared(part));
  if (own.length < 2)
    return { parts: required.length > 0 ? [{ edits: [...required], lostIn: own[0]?.lostIn ?? [] }] : [], shared: [] };
  // One name is kept for the rewriting, and one for the shared edits.
  const rest = own.splice(MAX_OPTIONAL_NAMES - 3);
  const last = rest[0] && { edits: rest.flatMap(({ edits }) => edits), lostIn: rest[0].lostIn };
  return { parts: last ? [...own, last] : own, shared: all.filter(isShared).flatMap(({ edits }) => edits) };
}

const valuesOf = (edits: readonly Edit[], { format, view }: Document, isFree?: (path: Path) => unknown): string[] =>
  Iterator.from(edits)
    .flatMap((edit) => ("value" in edit ? leavesAt(format, view, edit.newPath) : []))
    .filter(({ path }) => !isFree?.(path))
    .map(({ value }) => textOf(value) ?? "")
    .take(MOST_VALUES)
    .toArray();

/** Whether nothing of an edit is left to compare, or nothing that the seed lacks. */
function isFreed(edit: Edit, { leftOut, partlyFree, unordered }: Freedoms, { view }: Document): boolean {
  if (edit.op === "move") return unordered.has(edit.newPath.slice(0, -1).join());
  if (edit.op === "remove" && isOfMember(edit)) return false;
  if (leftOut.covering(edit.newPath)) return true;
  const pattern = partlyFree.get(edit.newPath.join());
  if (edit.op === "set" && pattern !== undefined) return typeof edit.was === "string" && fitsPattern(edit.was, pattern);
  // A new group of keys that are all free equals its absence.
  const isGroup = edit.op === "set" && edit.path.length > 0 && !isScalar(edit.value) && !Array.isArray(edit.value);
  const keys = isGroup ? Object.keys(valueAt(view, edit.newPath) ?? {}) : [];
  return keys.length > 0 && keys.every((key) => leftOut.covering([...edit.newPath, key]));
}

/** The values that are held by a pattern although no run varies them. */
function localValuesOf({ end }: Versions, edits: readonly Edit[], scene: Scene): LocalValue[] {
  const local = edits.filter(
    (edit) => "value" in edit && scene.localTexts.some((text) => JSON.stringify(edit.value).includes(text)),
  );
  // Applications turn 2 into 2.0 as they save, but a 2.0 that was typed is meant.
  const exact = edits.filter(
    (edit) => edit.op === "set" && scene.typed.texts.some((text) => text === edit.value && /^-?\d+\.0$/.test(text)),
  );
  const spelled = exact.map(({ newPath }) => ({ path: newPath, blanks: [undefined, undefined] }));
  const leaves = local.flatMap(({ newPath }) => [...leavesAt(end.format, end.view, newPath)]);
  const homes = leaves.flatMap(({ path, value }) => {
    const blanks = typeof value === "string" && localPieces(value, scene);
    return blanks ? { path, blanks } : [];
  });
  return [...spelled, ...homes];
}

/** A few of the edits, those that were typed first. */
function inWords(edits: readonly Edit[], { base, end }: Versions, isTyped: (edit: Edit) => boolean): string[] {
  const some = edits.slice(0, MOST_VALUES).filter((edit, at) => !isBlank(edit) || (at === 0 && edits.every(isBlank)));
  const telling = [...some.filter(isTyped), ...some.filter((edit) => !isTyped(edit))].slice(0, MOST_EDITS_IN_WORDS);
  const more = edits.length - MOST_EDITS_IN_WORDS;
  return [...telling.map((edit) => editInWords(edit, base, end)), ...(more > 0 ? [counted(more, "more change")] : [])];
}

/** A document must be the seed's with the demonstration's edits, apart from the places that something frees. */
export function studyDocument(versions: Versions, framing: Framing, scene: Scene): Study & { table: Table } {
  const { file, base, end, area } = versions;
  const tried = tabulate(versions, scene);
  const isRebuilt = (from: Document): boolean =>
    haveSameContent({ ...end, view: withPatches(from.view, tried.edits) } as Document, end);
  const table = !base || tried.edits.length === 0 || isRebuilt(base) ? tried : tabulate(versions, scene, true);
  const points = openPointsOf(versions, table, scene);
  const locals = localValuesOf(versions, table.edits, scene);
  const isTyped = (edit: Edit): boolean => valuesOf([edit], end).some((value) => scene.typed.in(value).length > 0);
  const replacing = [...table.rewritten].filter((edit) => isScalar(edit.was) && edit.op === "set");
  const rewriting: OpenChoice = {
    id: choiceId(file, "rewriting", ""),
    kind: "rewriting",
    description: `${basename(file)} is saved by the application, which rewrites it in ${counted(table.rewritten.size, "place")}`,
    held: false,
    because: "a run without the task made the same changes",
    statement: `Save ${basename(file)} in the application.`,
    change: { values: area === "document" && base ? valuesOf(replacing, end) : [], undoneIn: [], mayBeMeant: false },
  };
  let opened: Freedoms["opened"] | undefined;
  for (const { choice, field } of points) {
    if (!choice.held || field === "as_formula") continue;
    choice.opens = () => {
      opened ??= freedomsOf(versions, table, points, locals, () => false, scene).opened;
      return { file, as: field, places: [...(opened.get(choice) ?? [])] };
    };
  }

  function draft(isHeld: IsHeld): Drafted {
    const freedoms = freedomsOf(versions, table, points, locals, isHeld, scene);
    const isIncidental = (edit: Edit): boolean =>
      isFreed(edit, freedoms, end) || (table.rewritten.has(edit) && !isHeld(rewriting));
    const required = table.edits.filter((edit) => !isIncidental(edit));
    const isUnread = (edit: Edit): boolean =>
      edit.op === "set" && edit.path.length > 0 && freedoms.leftOut.covering(edit.newPath) === true;
    const stored = table.edits.filter((edit) => !isUnread(edit) || end.format === "text");
    const write = changesWriter(base?.view ?? null, stored, scene);
    const placesOf = (paths: readonly Path[]): string[] => {
      const distinct = [...new Map(paths.map((path) => [path.join(), path])).values()];
      const isMany = distinct.length > MOST_NAMED_PLACES;
      return [
        ...new Set(distinct.map((path) => (isMany ? shapeOf(end.format, end.view, path) : freedoms.placeOf(path)))),
      ];
    };
    const lists = required
      .filter(({ op }) => op === "move" || op === "insert")
      .map(({ newPath }) => newPath.slice(0, -1))
      .filter((list) => !freedoms.unordered.has(list.join()) && !["rows", "entries"].includes(String(list.at(-1))));
    // An application may keep a hidden store in an order of its own, which two runs need not show.
    const ordered = base && area === "store" ? placesOf(lists) : ["/**"];
    const { parts, shared } = partsOf(required, table, isTyped);
    const names = new Map(parts.flatMap(({ edits }, index) => edits.map((edit) => [edit, `part ${index + 1}`])));
    const isShared = new Set(shared);
    const derived = placesOf(shared.filter(({ op }) => op === "set").map(({ newPath }) => newPath));
    const check = (part: Part | undefined, more: Partial<Matches> = {}): Matches => {
      const own = new Set(part?.edits);
      const changes = write((edit) =>
        own.has(edit) ? undefined : isShared.has(edit) ? (part ? undefined : "shared") : (names.get(edit) ?? REWRITING),
      );
      return {
        kind: "matches",
        file,
        ...framing,
        ...(changes.length > 0 && { changes }),
        ...(ordered.length > 0 && end.format !== "text" && { ordered }),
        ...(derived.length > 0 && { derived }),
        ...freedoms.fields,
        ...more,
      };
    };
    const requirements = parts.map(
      (part): Requirement => ({
        file,
        checks: [check(part)],
        lostIn: part.lostIn,
        words: inWords(part.edits, versions, isTyped),
        values: valuesOf(part.edits, end, (path) => freedoms.leftOut.covering(path)),
        replaced: part.edits
          .slice(0, MOST_VALUES)
          .flatMap(({ was }) => (was === undefined ? [] : (textOf(was) ?? JSON.stringify(was)))),
        isInDocument: true,
      }),
    );
    const what = "a replay wrote its picture, recording or binary data differently, so that part is not checked.";
    const notes = table.hasUnsteadyBytes ? [note("binary_file", { file, what })] : [];
    const drafted = { requirements, freed: freedoms.freed, notes };
    const whole = (): Partial<Matches> => (base ? {} : { if_absent: "pass", changes: write(() => undefined) });
    if (parts.length === 0) return { ...drafted, guards: [check(undefined, whole())] };
    if (!base || framing.from !== undefined) return drafted;
    // A wrong value where one was asked for misses its goal, and is no damage.
    const asked = required.filter((edit) => edit.op === "set" && edit.was !== undefined && isScalar(edit.value));
    const paths =
      asked.length > MOST_NAMED_PLACES || required.some(isOfMember) ? [] : asked.map(({ newPath }) => newPath);
    const places = new Places(end.view, [...paths, ...table.free.map(({ path }) => path)], scene.localTexts);
    const except = [...(freedoms.fields.except ?? []), ...paths.map((path) => places.of(path))];
    const scoreGuard = check(undefined, { stored_as: undefined, ...(except.length > 0 && { except }) });
    return { ...drafted, scoreGuards: [scoreGuard] };
  }
  const choices = [...points.map(({ choice }) => choice), ...(table.rewritten.size > 0 ? [rewriting] : [])];
  return { table, choices, draft };
}
