import { canonicalJson, type Json } from "../../core/json";
import { kindOf } from "../../views/diff/members";
import { likenessOf } from "../../views/formats/table";
import { numeralOf } from "../../views/numerals";
import { textOf } from "../../views/pointer/match";
import { isScalar, leavesAt, namingAt, ownName } from "../../views/tree/leaves";
import { PathMap } from "../../views/tree/paths";
import { holdsRandomId } from "../../views/tree/values";
import { type Document, isElement, type Path, valueAt } from "../../views/view";
import { classify, type Ruling } from "../classify";
import { namesIdCounter, namesOwnId, namesStamp, namesView } from "../priors";
import type { Row } from "../row";
import type { Probes, Scene } from "../scene";
import { indexesWhere } from "../study";
import { type Blanks, differingPieces, merged, randomPieces, stampPieces } from "../values/pieces";
import { type Edit, editsBetween, isOfMember } from "./edits";
import { shapeOf } from "./places";

/** One file in each home, read alike. Undefined where a home lacks it, or holds it in another format. */
export interface Versions extends Probes<Document | undefined> {
  /** As the checks name it. */
  file: string;
  area: "document" | "store";
  /** The seed's file that it was made from. */
  base: Document | undefined;
  end: Document;
}

/** A place that solutions may differ in. */
export interface FreePlace {
  /** Into the demonstration's view, which may lack its last step. */
  path: Path;
  row: Row;
  ruling: Ruling & { is: "free" };
  /** Set where only these pieces of the value are free. */
  blanks?: Blanks | undefined;
  edit: Edit | undefined;
  /** A time that only the steps put into a record, such as when it was completed. Any will do, but there must be one. */
  mustChange?: boolean;
}

/** A document's changes, tabulated against the runs. */
export interface Table {
  edits: Edit[];
  free: FreePlace[];
  /** The names of the changed values that are not free. No wildcard may stand for one of these. */
  askedNames: Set<string>;
  /** The edits that a run without the task made too. */
  rewritten: Set<Edit>;
  lostIn(edit: Edit): number[];
  /** The lists whose order another run of the same steps wrote differently. */
  shuffled: Path[];
  /** The new records that stand under a key which the application made up. */
  renamed: Path[];
  /** How many replays could not be squared with the demonstration. */
  failedReplays: number;
  /** A replay holds other bytes in a part that has no view, or another picture. */
  hasUnsteadyBytes: boolean;
}

const keyOf = (path: Path): string => path.join("\0");
const textAt = (value: Json | undefined): string => (isScalar(value) ? (textOf(value) ?? "") : "");
const isDigest = (path: Path, value: Json | undefined): boolean =>
  path.at(-1) === "sha256" || likenessOf(value) !== undefined;

const editsFrom = (base: Document | undefined, next: Document | undefined, isExact = false): Edit[] =>
  !next ? [] : base ? editsBetween(base, next, { isExact }) : [{ op: "set", path: [], newPath: [], value: next.view }];

interface Differences {
  /** By the key of a path into the demonstration's view. `true` frees the whole value. */
  values: Map<string, { path: Path; blanks: Blanks | true }>;
  shuffled: Path[];
  renamed: Path[];
  /** What no chance explains: a change that was left undone, other typed text, a record more or less. */
  unexplained: Edit[];
}

/** How another run's file differs from the demonstration's. */
function differencesOf(other: Document, { base, end }: Versions, edits: Edit[], made: PathMap<Edit>, scene: Scene) {
  const found: Differences = { values: new Map(), shuffled: [], renamed: [], unexplained: [] };
  const moves = edits.filter(({ op }) => op === "move");
  const sortedLists = new Set(moves.map(({ newPath }) => keyOf(newPath.slice(0, -1))));
  const isUnsorted = sortedLists.size > 0 && !editsFrom(base, other).some(({ op }) => op === "move");
  for (const difference of editsBetween(end, other, { renamed: found.renamed })) {
    const { path, was } = difference;
    const theirs = difference.op === "set" ? difference.value : undefined;
    const own = made.covering(path);
    const isUndone = own !== undefined && keyOf(own.newPath) === keyOf(path) && Bun.deepEquals(own.was, theirs);
    if (difference.op === "move") {
      const list = path.slice(0, -1);
      const isOfText = isScalar(valueAt(end.view, difference.from)) && end.format === "text";
      if (isOfText || (isUnsorted && sortedLists.has(keyOf(list)))) found.unexplained.push(difference);
      else found.shuffled.push(list);
    } else if (isUndone || isOfMember(difference) || !isScalar(was) || !isScalar(theirs))
      found.unexplained.push(difference);
    else if (was === undefined || theirs === undefined) {
      if (own && own.op !== "remove") found.unexplained.push(difference);
      else found.values.set(keyOf(path), { path, blanks: true });
    } else {
      const blanks = isDigest(path, was) || differingPieces(textAt(was), textAt(theirs), scene);
      const isText = typeof was === "string" && numeralOf(was) === undefined;
      if (blanks) found.values.set(keyOf(path), { path, blanks: isText ? blanks : true });
      else found.unexplained.push(difference);
    }
  }
  return found;
}

/** Edits with one key do the same thing at one place, or in one list. */
const editKeyOf = ({ op, path }: Edit): string =>
  op + keyOf(op === "insert" || op === "move" ? path.slice(0, -1) : path);

/** Tells whether another home made one of the demonstration's edits too, apart from free places. */
function madeIn(other: Document | undefined, { base, end }: Versions, isFree: (path: Path) => boolean) {
  if (!other) return () => false;
  if (!base) return () => editsBetween(end, other, { renamed: [] }).every(({ path }) => isFree(path));
  const theirs = Map.groupBy(editsBetween(base, other), editKeyOf);
  const written = new Map<string, Set<string>>();
  const factsOf = (document: Document, at: Path, skips: ReadonlySet<string>): string =>
    [...leavesAt(document.format, document.view, at)]
      .flatMap(({ path, value }) => (skips.has(keyOf(path.slice(at.length))) ? [] : textAt(value)))
      .sort()
      .join("\0");
  return (edit: Edit): boolean => {
    const candidates = theirs.get(editKeyOf(edit)) ?? [];
    if (candidates.length === 0 || edit.op === "remove" || edit.op === "move") return candidates.length > 0;
    const paths = [...leavesAt(end.format, end.view, edit.newPath)].map(({ path }) => path);
    const skips = new Set(paths.filter(isFree).map((path) => keyOf(path.slice(edit.newPath.length))));
    const told = (each: Edit): string =>
      kindOf("value" in each ? each.value : null) + factsOf(other, each.newPath, skips);
    const known = written.getOrInsertComputed([editKeyOf(edit), ...skips].join(), () => new Set(candidates.map(told)));
    return known.has(kindOf(edit.value) + factsOf(end, edit.newPath, skips));
  };
}

/** Tells the ids that the application handed out to new records from those that refer to something. */
function freshIds({ base, end }: Versions, edits: readonly Edit[], isKnown: (id: string) => boolean, scene: Scene) {
  let removed: string | undefined;
  const top = valueAt(end.view, ["root", "attributes"]) ?? end.view;
  const countsIds = Object.keys(top ?? {}).some(namesIdCounter);
  const recordOf = (path: Path): string =>
    keyOf(path.slice(0, path.findLastIndex((step) => typeof step === "number") + 1));
  const edited = new Set(edits.filter(({ op }) => countsIds && op === "set").map(({ newPath }) => recordOf(newPath)));
  const highest = new Map<string, number>();
  return (path: Path, name: string, value: string, edit: Edit | undefined): boolean => {
    // Another route may make the record anew.
    if (!edit) return edited.size > 0 && namesOwnId(name) && /^\d+$/.test(value) && edited.has(recordOf(path));
    if (edit.op !== "insert" || isScalar(edit.value) || !namesOwnId(name) || !base) return false;
    const leaves = Iterator.from(leavesAt(end.format, end.view, edit.newPath));
    if (leaves.every(({ names }) => namesOwnId(ownName(names)))) return false;
    removed ??= canonicalJson(edits.flatMap((each) => (each.op === "remove" ? [each.was] : [])));
    if (holdsRandomId(value)) return removed.includes(value) || (!scene.isCalibrated && !isKnown(value));
    if (/^[A-Za-z_]{1,12}\d{1,6}(?:-\d+)*$/.test(value))
      return !isKnown(value) || removed.includes(JSON.stringify(value));
    if (!/^\d+$/.test(value)) return false;
    const [list, within] = [edit.path.slice(0, -1), path.slice(edit.newPath.length)];
    const most = highest.getOrInsertComputed(keyOf([...list, ...within]), () =>
      (valueAt(base.view, list) as Json[]).reduce((max: number, member) => {
        const id = kindOf(member) === kindOf(edit.value) ? Number(textAt(valueAt(member, within))) : 0;
        return Math.max(id || 0, max);
      }, 0),
    );
    const field = `${JSON.stringify(name)}:${canonicalJson(valueAt(end.view, path))}`;
    return Number(value) > most || removed.includes(field);
  };
}

/** Classifies every place of a document that the demonstration changed or that a prior may speak of. */
export function tabulate(versions: Versions, scene: Scene, isExact = false): Table {
  const { base, end, area } = versions;
  const { format, view } = end;
  const edits = editsFrom(base, end, isExact);
  const made = new PathMap<Edit>();
  for (const edit of edits)
    if (edit.op !== "move" && !(edit.op === "remove" && isOfMember(edit))) made.set(edit.newPath, edit);
  let seedText: string | undefined;
  const isKnown = (id: string): boolean => {
    seedText ??= base ? (base.text ?? JSON.stringify(base.view)) : "";
    return seedText.includes(id);
  };
  const isFreshId = freshIds(versions, edits, isKnown, scene);
  const generatedIn = (path: Path, value: Json): Blanks | undefined => {
    if (scene.isCalibrated || isDigest(path, value)) return undefined;
    const [stamps, ids] = [stampPieces(textAt(value), scene), randomPieces(textAt(value), isKnown)];
    return stamps && ids ? merged(stamps, ids) : (stamps ?? ids);
  };

  const rowAt = (path: Path, value: Json | undefined, naming = namingAt(format, view, path)): Row => {
    const edit = made.covering(path);
    const change = !edit ? "none" : edit.op === "insert" || !base ? "new" : "changed";
    return { names: naming.names, isInRecord: naming.isInRecord, area, value: textAt(value), change, shows: {} };
  };
  const replays = versions.replays.map((replay) => replay && differencesOf(replay, versions, edits, made, scene));
  const idleEdits = base ? versions.idles.flatMap((idle) => (idle ? editsBetween(base, idle) : [])) : [];
  const baseRow = ({ path, was }: Edit): Row => rowAt([], was, namingAt(format, base?.view ?? null, path));
  const idleSets = idleEdits.filter(({ op }) => op === "set");
  const varying = replays.flatMap((replay) =>
    replay ? [...replay.values.values(), ...replay.unexplained.filter(({ op }) => op === "set")] : [],
  );
  const moving = [
    ...idleSets.map((edit) => ({ row: baseRow(edit), shape: shapeOf(format, base?.view ?? null, edit.path) })),
    ...varying.map(({ path }) => ({ row: rowAt(path, valueAt(view, path)), shape: shapeOf(format, view, path) })),
  ];
  const movingShapes = new Set(moving.map(({ shape }) => shape));
  const growing = new Set(idleEdits.filter(({ op }) => op === "insert").map(({ path }) => keyOf(path.slice(0, -1))));
  const setsStamp = (edit: Edit): boolean =>
    edit.op === "set" && /\d:\d\d:\d\d|\d{9}/.test(textAt(edit.value)) && namesStamp(rowAt(edit.newPath, edit.value));
  const ofFile = {
    isCalibrated: scene.isCalibrated,
    hasIdles: versions.idles.length > 0,
    fileKeepsView: moving.some(({ row }) => namesView(row)),
    fileIsStamped: moving.some(({ row }) => namesStamp(row)) || edits.some(setsStamp),
  };

  const free = new Map<string, FreePlace>();
  const changed: { path: Path; name: string; edit: Edit }[] = [];
  const rule = (path: Path, row: Row, blanks?: Blanks): void => {
    const ruling = classify(row);
    if (ruling.is !== "free") return;
    const { prior } = ruling;
    const isPieceOnly = !prior || (row.shows.looksGenerated && prior.kind === "stamp" && !prior.isByName);
    free.set(keyOf(path), { path, row, ruling, blanks: isPieceOnly ? blanks : undefined, edit: made.covering(path) });
  };
  const consider = (path: Path, value: Json, row: Row): void => {
    const edit = made.covering(path);
    const generated = edit && generatedIn(path, value);
    const name = ownName(row.names);
    row.shows = { ...ofFile, looksGenerated: !!generated, isFreshId: isFreshId(path, name, row.value, edit) };
    if (edit) changed.push({ path, name, edit });
    if (row.isInRecord && movingShapes.size > 0 && namesView(row))
      row.shows.fieldMoves = movingShapes.has(shapeOf(format, view, path));
    if (!isDigest(path, value)) rule(path, row, typeof value === "string" ? generated : undefined);
  };
  // Lines have no names, so only those that changed can be anything but kept.
  const written = edits.filter((edit) => "value" in edit).map(({ newPath }) => newPath);
  for (const start of format === "text" ? written : [[]])
    for (const leaf of leavesAt(format, view, start))
      consider(leaf.path, leaf.value, rowAt(leaf.path, leaf.value, leaf));
  for (const edit of edits) {
    if (edit.op === "remove" && !isOfMember(edit) && isScalar(edit.was))
      consider(edit.newPath, edit.was ?? null, rowAt(edit.newPath, edit.was));
    if (edit.op === "insert" && isElement(edit.value) && growing.has(keyOf(edit.path.slice(0, -1))))
      rule(edit.newPath, { ...rowAt(edit.newPath, ""), area: "document", shows: { growsOnSaving: true } });
  }

  const inIdles = Map.groupBy(idleEdits, ({ path }) => keyOf(path));
  for (const edit of edits) {
    const values = inIdles.get(keyOf(edit.path))?.flatMap((each) => (each.op === "set" ? textAt(each.value) : []));
    if (edit.op !== "set" || !isScalar(edit.value) || new Set(values).size < 2 || free.has(keyOf(edit.newPath)))
      continue;
    const row = rowAt(edit.newPath, edit.value);
    rule(edit.newPath, { ...row, differsInIdleRuns: scene.typed.in(row.value).length === 0 });
  }

  const byPrior = new PathMap<true>();
  for (const { path } of free.values()) byPrior.set(path, true);
  const isExplained = ({ op, path }: Edit): boolean =>
    op !== "insert" && op !== "move" && byPrior.covering(path) === true;
  const sound = replays.filter((replay) => replay?.unexplained.every(isExplained));
  let hasUnsteadyBytes = false;
  for (const [key, { path, blanks }] of sound.flatMap((replay) => [...(replay?.values ?? [])])) {
    const [value, earlier] = [valueAt(view, path), free.get(key)];
    hasUnsteadyBytes ||= isDigest(path, value);
    if (earlier?.ruling.prior?.isByName) continue;
    const isWhole = blanks === true || (earlier !== undefined && !earlier.blanks);
    const row = { ...rowAt(path, value), differsInRightRun: true };
    rule(path, row, isWhole ? undefined : merged(earlier?.blanks, blanks));
    byPrior.set(path, true);
  }

  const isFree = (path: Path): boolean => byPrior.covering(path) === true;
  const idles = versions.idles.map((idle) => madeIn(idle, versions, isFree));
  const omits = versions.omits.map((omit) => madeIn(omit, versions, isFree));
  const isRewritten = (edit: Edit): boolean => {
    const isMadeByIdleRun = idles.some((isMade) => isMade(edit));
    const row: Row = { names: [], isInRecord: true, area, value: "", change: "changed", isMadeByIdleRun, shows: {} };
    return isMadeByIdleRun && classify(row).is === "rewritten";
  };
  const hasRandomKey = (edit: Edit): boolean => {
    const key = String(edit.path.at(-1));
    return edit.op === "set" && !isScalar(edit.value) && holdsRandomId(key) && !isKnown(key);
  };
  for (const place of free.values()) {
    const { edit, path, row, ruling } = place;
    const isTime =
      stampPieces(row.value, scene) !== undefined || /\d:\d\d:\d\d|\d{4}-\d\d-\d\d|^\d{10,}/.test(row.value);
    const isOwnDoing = edit?.op === "set" && edit.newPath.length === path.length && !inIdles.has(keyOf(edit.path));
    place.mustChange = isTime && isOwnDoing && row.isInRecord && !ruling.prior?.isByName;
  }
  const rewritten = new Set(edits.filter(isRewritten));
  const asked = changed.filter(({ path, edit }) => !isFree(path) && !rewritten.has(edit));
  const lost = new Map<Edit, number[]>();
  return {
    edits,
    free: [...free.values()],
    askedNames: new Set(asked.map(({ name }) => name)),
    rewritten,
    lostIn: (edit) =>
      omits.length === 0 ? [] : lost.getOrInsertComputed(edit, () => indexesWhere(omits, (isMade) => !isMade(edit))),
    shuffled: sound.flatMap((replay) => replay?.shuffled ?? []),
    renamed: scene.isCalibrated
      ? sound.flatMap((replay) => replay?.renamed ?? [])
      : edits.filter(hasRandomKey).map(({ newPath }) => newPath),
    failedReplays: replays.length - sound.length,
    hasUnsteadyBytes,
  };
}
