import type { Json } from "../../core/json";
import { SQLITE_COMPANION } from "../../core/sqlite-files";
import type { ChangeKind, Difference } from "../../views/diff/change";
import { Locator } from "../../views/diff/locator";
import { isMailboxPath } from "../../views/formats/mail/maildir";
import { commentsOf, emptyView } from "../../views/formats/table";
import { textView } from "../../views/formats/text";
import { isFloatNoise, isResaved } from "../../views/numerals";
import { findAll } from "../../views/pointer/resolve";
import { parsePlace, type Segment } from "../../views/pointer/syntax";
import type { Document, FileView, Format, Unviewed } from "../../views/view";
import { addressedAsKeyFile, addressesLines, comparesResolved } from "../addressed-view";
import { namedInVain } from "../empty-guard";
import { below, comparedNames } from "../guarded-files";
import { type CheckOutcome, Obstacle, outcome } from "../result";
import { contentDifferences } from "../sameness/content-differences";
import { isCompared, keptUnviewed } from "../sameness/kept-unviewed";
import type { Rules } from "../sameness/marks";
import { normalForm } from "../sameness/normal-form";
import { isPreference, settingsAt } from "../sameness/preferences";
import { type CheckOf, treePathOf } from "../task/schema";
import { describeFile, haveSameBytes, obstacleOf, resolvedViews, type Sources, type ViewSource } from "../view-source";
import { listed, show, showPointer } from "../wording";

type Guard = CheckOf<"unchanged">;
/** The fields that say how two documents are compared. */
export type Comparison = Omit<CheckOf<"matches">, "kind" | "file"> & { kind?: "matches" | "unchanged" };

export interface GuardDifference extends Difference {
  /** In the home. */
  file: string;
  /** Only `view` has paths. `file`: it came, went or has no parts to compare. The others are not in the view. */
  scope: "file" | "view" | Unviewed["kind"];
  inWords(): string;
}

type InFile = Omit<GuardDifference, "file">;
type Places = Rules & { within: Segment[][] | undefined };

export const SHOWN_DIFFERENCES = 5;
const UNVIEWED_KINDS = ["repeated key", "spelling", "comment"] as const;

const wholeFile = (kind: ChangeKind, message: string): InFile => ({ kind, scope: "file", inWords: () => message });

function placesOf(check: Comparison): Places {
  return {
    within: check.within?.map(parsePlace),
    except: (check.except ?? []).map(parsePlace),
    defaults: Object.entries(check.defaults ?? {}).map(([place, value]) => [parsePlace(place), value]),
    unordered: (check.unordered ?? []).map(parsePlace),
    ordered: (check.ordered ?? []).map(parsePlace),
    anywhere: (check.anywhere ?? []).map(parsePlace),
    patterns: Object.entries(check.patterns ?? {}).map(([place, pattern]) => [parsePlace(place), String(pattern)]),
    anyBut: Object.entries(check.any_but ?? {}).map(([place, value]) => [parsePlace(place), value]),
    asFormula: (check.as_formula ?? []).map(parsePlace),
    newKeys: check.new_keys === "preferences" || check.new_keys === "listed" ? undefined : check.new_keys,
    asNumber: (check.as_number ?? []).map(parsePlace),
    asText: (check.as_text ?? []).map(parsePlace),
    // The application may never have saved a seed's file, whereas a wanted document is spelled as it saves one.
    isRespelled: check.kind === "unchanged" ? isResaved : isFloatNoise,
  };
}

/** `locators` are the seed's and the home's. */
function messageOf({ kind, before = null, after = null, oldPath, newPath }: Difference, locators: Locator[]): string {
  const path = oldPath ?? newPath ?? [];
  const isLine = path[0] === "lines" && typeof path[1] === "number";
  const where = isLine ? `line ${Number(path[1]) + 1}` : showPointer(locators[oldPath ? 0 : 1]?.pointerOf(path) ?? "");
  if (kind === "added") return `${where} was added: ${show(after)}`;
  if (kind === "removed") return `${where} was removed: ${show(before)}`;
  if (kind === "moved") return `the order changed: ${where}, ${show(before)}, has moved`;
  return `${where} changed from ${show(before)} to ${show(after)}`;
}

/** What a file of this format holds before anything is put in it. */
function emptyDocument(document: Document): Document {
  const view = emptyView(document.format, document.view);
  return { format: document.format, view, error: null, text: document.text === undefined ? undefined : "" } as Document;
}

const linesView = (document: Document): Json =>
  (document.format === "text" && document.view) || textView(document.text ?? "");

/** Compares parts of a text that its view does not show, in any order. */
function* unviewedDifferences(scope: Unviewed["kind"], seed: string[], home: string[]): Generator<InFile> {
  for (const { kind, before, after } of contentDifferences(seed.sort(), home.sort())) {
    const change = kind === "changed" ? `changed to ${show(after ?? null)}` : kind;
    yield { kind, before, after, scope, inWords: () => `the ${scope} ${show(before ?? after ?? null)} was ${change}` };
  }
}

/**
 * Tells the differences that are no damage in a file of settings, whatever its format: their order, a setting that goes
 * where it may, and a new one that has no default and is no preference. `views` and `forms` are the seed's and the home's.
 */
function harmlessAmongSettings(
  check: Comparison,
  { defaults }: Places,
  format: Format,
  views: Json[],
  forms: (Json | undefined)[],
) {
  let listed: Set<string> | undefined;
  return ({ kind, oldPath, newPath }: Difference): boolean => {
    if (kind === "moved" || kind === "changed") return kind === "moved";
    const side = Number(kind === "added");
    const view = views[side] ?? null;
    const settings = [...settingsAt(format, view, newPath ?? oldPath ?? [])];
    if (kind === "removed" && settings.length === 0) return false;
    return settings.every(({ path, names, text }) => {
      if (!isCompared(forms[side], path)) return true;
      if (kind === "removed") return false;
      listed ??= new Set(defaults.flatMap(([place]) => findAll(view, place).map((found) => found.path.join())));
      return !listed.has(path.join()) && (check.new_keys === "listed" || !isPreference(names, text));
    });
  };
}

/** With `isViewOnly`, nothing is known of `stored` but its view. */
export function* documentDifferences(
  check: Comparison,
  stored: Document,
  home: Document,
  isViewOnly = false,
): Generator<InFile> {
  const places = placesOf(check);
  for (const { error } of [home, stored]) if (error?.code === "unknown") throw obstacleOf(error);
  if (stored.error?.code === "limit_exceeded") {
    throw new Obstacle("undecided", `the seed's file cannot be compared: ${stored.error.message}`);
  }
  const seed = stored.text === "" && !home.error && home.format !== "binary" ? emptyDocument(home) : stored;
  const named = [...(places.within ?? []), ...places.except, ...places.defaults.map(([place]) => place)];
  named.push(...places.unordered);
  const [seedKeys, homeKeys] = [seed, home].map((each) =>
    named.map((place) => addressedAsKeyFile(each, place)).find(Boolean),
  );
  if (seedKeys) return yield* documentDifferences(check, seedKeys, homeKeys ?? home);
  const isTextual = (document: Document) => document.format === "text" || document.text !== undefined;
  const wantsLines = seed.format === "text" || seed.error || named.some((place) => addressesLines(seed, place));
  const asLines = wantsLines && isTextual(seed) && isTextual(home) && home.error?.code !== "limit_exceeded";
  if (!asLines && (seed.error || seed.format === "binary")) {
    if (!seed.bytes || !home.bytes || Buffer.compare(seed.bytes, home.bytes) !== 0)
      yield wholeFile("changed", "its bytes differ");
    return;
  }
  if (!asLines && (home.error || home.format !== seed.format)) {
    const [was, is] = [seed, home].map((document) => describeFile({ state: "file", document }));
    yield wholeFile("changed", home.error ? obstacleOf(home.error).message : `it was ${was} and is now ${is}`);
    return;
  }
  const format: Format = asLines ? "text" : seed.format;
  const views = [seed, home].map((document) => (asLines ? linesView(document) : document.view));
  const withComments = check.comments ?? !places.within;
  const locators = views.map((view) => new Locator(view));
  for (const within of places.within ?? [undefined]) {
    const [before, after] = views.map((view) => normalForm(format, view, places, within));
    const isHarmless =
      check.new_keys === places.newKeys
        ? undefined
        : harmlessAmongSettings(check, places, format, views, [before, after]);
    for (const found of contentDifferences(before, after, places.isRespelled)) {
      if (isHarmless?.(found)) continue;
      yield { ...found, scope: "view", inWords: () => messageOf(found, locators) };
    }
    for (const kind of asLines || isViewOnly ? [] : UNVIEWED_KINDS.filter((each) => each !== "comment" || withComments))
      yield* unviewedDifferences(
        kind,
        keptUnviewed(seed, kind, before, after),
        keptUnviewed(home, kind, after, before),
      );
  }
  if (!asLines && withComments) {
    yield* unviewedDifferences("comment", commentsOf(seed), commentsOf(home));
  }
}

function* fileDifferences(check: Guard, seed: FileView, home: FileView, mayAppear: boolean): Generator<InFile> {
  if (seed.state === "file" && home.state === "file") {
    if (seed.document !== home.document) yield* documentDifferences(check, seed.document, home.document);
    return;
  }
  for (const file of [seed, home]) {
    if (file.state === "file" && file.document.error?.code === "unknown") throw obstacleOf(file.document.error);
  }
  if (seed.state === "absent" && home.state === "file" && !home.document.error && home.document.format !== "binary") {
    if (mayAppear || home.document.format === "dconf") {
      return yield* documentDifferences(check, emptyDocument(home.document), home.document);
    }
  }
  const [was, is] = [describeFile(seed), describeFile(home)];
  if (was === is) return;
  if (seed.state === "absent") yield wholeFile("added", "it was added");
  else if (home.state === "absent") yield wholeFile("removed", "it was removed");
  else yield wholeFile("changed", `it was ${was} and is now ${is}`);
}

const isFolder = (file: FileView): boolean => file.state === "not_file" && file.type === "directory";

function* guardDifferences(check: Guard, home: ViewSource, seed: ViewSource): Generator<GuardDifference> {
  const [homePath, seedPath] = [treePathOf(check.file), treePathOf(check.from ?? check.file)];
  const [seedFiles, homeFiles] = comparesResolved(check) ? [resolvedViews(seed), resolvedViews(home)] : [seed, home];
  const compare = function* (homeFile: string, seedFile: string, mayAppear: boolean) {
    if (haveSameBytes(home, homeFile, seed, seedFile)) return;
    for (const difference of fileDifferences(check, seedFiles.view(seedFile), homeFiles.view(homeFile), mayAppear)) {
      yield { ...difference, file: homeFile };
    }
  };
  if (haveSameBytes(home, homePath, seed, seedPath)) return;
  const ends = [home.view(homePath), seed.view(seedPath)];
  if (ends[0]?.state === "absent" && check.if_absent === "pass") return;
  if (check.from !== undefined && ends[1]?.state === "absent") {
    throw new Obstacle("undecided", `the seed has no ${check.from} to compare with`);
  }
  const namesFiles = homePath === "" || (isMailboxPath(homePath) && check.except_files !== undefined);
  if (!namesFiles && !ends.every((end) => isFolder(end) || end.state === "absent")) {
    return yield* compare(
      homePath,
      seedPath,
      (check.defaults ?? check.within ?? check.except ?? check.new_keys) !== undefined,
    );
  }
  const [inHome, inSeed] = [home.list(homePath), seed.list(seedPath)];
  const names = comparedNames(check, [
    { views: home, folder: homePath, paths: inHome.paths },
    { views: seed, folder: seedPath, paths: inSeed.paths },
  ]);
  const incomplete = inHome.incomplete ?? inSeed.incomplete;
  let trouble = incomplete === undefined ? undefined : new Obstacle("undecided", `could not be listed: ${incomplete}`);
  for (const name of names) {
    // A database is read through its log, so the log's coming and going is no change of its own.
    const base = SQLITE_COMPANION.test(name) && home.view(below(homePath, name.replace(SQLITE_COMPANION, "")));
    if (base && base.state === "file" && base.document.format === "sqlite") continue;
    try {
      yield* compare(below(homePath, name), below(seedPath, name), false);
    } catch (error) {
      if (!(error instanceof Obstacle)) throw error;
      trouble ??= new Obstacle(error.verdict, `${below(homePath, name)}: ${error.message}`);
    }
  }
  if (trouble) throw trouble;
}

/**
 * The differences that the check sees, up to `limit`, and what kept it from seeing everything. One difference fails
 * the check even where there is `trouble`.
 */
export function unchangedDifferences(
  check: Guard,
  { home, seed }: Sources,
  limit = Number.POSITIVE_INFINITY,
): { differences: GuardDifference[]; trouble?: string } {
  const differences: GuardDifference[] = [];
  if (!seed) return { differences, trouble: "no seed to compare with: pass --seed DIR, or check the bundle" };
  try {
    for (const difference of guardDifferences(check, home, seed)) if (differences.push(difference) >= limit) break;
    return { differences };
  } catch (error) {
    if (!(error instanceof Obstacle)) throw error;
    return { differences, trouble: error.message };
  }
}

export const differencesInWords = (messages: readonly string[]): string =>
  listed(messages.slice(0, SHOWN_DIFFERENCES), "; ") + (messages.length > SHOWN_DIFFERENCES ? "; and more" : "");

export function checkUnchanged(check: Guard, sources: Sources): CheckOutcome {
  const { differences, trouble } = unchangedDifferences(check, sources, SHOWN_DIFFERENCES + 1);
  if (differences.length === 0) {
    if (trouble) return { verdict: "undecided", found: trouble };
    const vain = sources.seed && namedInVain(check, sources.home, sources.seed);
    return outcome(true, vain ? `no difference, but ${vain}` : "no difference");
  }
  const messages = differences.map(({ file, inWords }) =>
    file === treePathOf(check.file) ? inWords() : `${file}: ${inWords()}`,
  );
  return outcome(false, differencesInWords(messages));
}
