import type { Json } from "../../core/json";
import type { ChangeKind, Difference } from "../../views/diff/change";
import { Locator } from "../../views/diff/locator";
import { hasOfficeManifest } from "../../views/formats/office/manifests";
import { commentsOf, emptyView } from "../../views/formats/table";
import { textView } from "../../views/formats/text";
import { type IsRespelled, isFloatNoise, isResaved } from "../../views/numerals";
import { findAll } from "../../views/pointer/resolve";
import { parsePlace, type Segment } from "../../views/pointer/syntax";
import type { Document, Format, Path, Unviewed } from "../../views/view";
import { addressedAsKeyFile, addressesLines } from "../addressed-view";
import { Obstacle } from "../result";
import { type CheckOf, placesNamedBy } from "../task/check-schema";
import { describeFile, obstacleOf } from "../view-source";
import { listed, show, showPointer } from "../wording";
import { contentDifferences } from "./content-differences";
import { isCompared, keptUnviewed } from "./kept-unviewed";
import type { Rules } from "./marks";
import { normalForm } from "./normal-form";
import { isLabel, isPreference, settingsAt } from "./preferences";

/** The fields that say how two documents are compared. */
export type Comparison = Omit<CheckOf<"matches">, "kind" | "file"> & { kind?: "matches" | "unchanged" };

export interface GuardDifference extends Difference {
  /** In the home. */
  file: string;
  /** Only `view` has paths. `file`: it came, went or has no parts to compare. The others are not in the view. */
  scope: "file" | "view" | Unviewed["kind"];
  inWords(): string;
}

export type InFile = Omit<GuardDifference, "file">;
type Places = Rules & { within: Segment[][] | undefined };

export const SHOWN_DIFFERENCES = 5;
const UNVIEWED_KINDS = ["repeated key", "spelling", "comment"] as const;

export const wholeFile = (kind: ChangeKind, message: string): InFile => ({
  kind,
  scope: "file",
  inWords: () => message,
});

/** A guard that lets anything about its file change expects the application to save that file. */
const expectsSave = (check: Comparison): boolean => placesNamedBy(check).length > 0 || check.new_keys !== undefined;

const isOfficeFile = ({ format, view }: Document): boolean =>
  format === "zip" && view !== null && ("document" in view || hasOfficeManifest(view.entries));

/**
 * An application's first save of a seed's file may turn `12` into `12.0`. That is allowed for where a save is expected, and
 * in an office file, whose text is marked as such. A wanted document is already spelled as the application saves one.
 */
const respellingIn = (check: Comparison, seed: Document): IsRespelled =>
  check.kind === "unchanged" && (expectsSave(check) || isOfficeFile(seed)) ? isResaved : isFloatNoise;

function placesOf(check: Comparison, seed: Document): Places {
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
    isRespelled: respellingIn(check, seed),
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
export function emptyDocument(document: Document): Document {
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
  const isHarmless = (kind: "added" | "removed", at: Path): boolean => {
    const side = Number(kind === "added");
    const view = views[side] ?? null;
    const settings = [...settingsAt(format, view, at)];
    if (kind === "removed" && settings.length === 0) return false;
    return settings.every(({ path, names, text }) => {
      if (!isCompared(forms[side], path)) return true;
      if (kind === "removed") return false;
      listed ??= new Set(defaults.flatMap(([place]) => findAll(view, place).map((found) => found.path.join())));
      return !listed.has(path.join()) && (check.new_keys === "listed" || !isPreference(names, text));
    });
  };
  return ({ kind, oldPath = [], newPath = [] }: Difference): boolean => {
    if (kind === "moved") return true;
    if (kind !== "changed") return isHarmless(kind, kind === "added" ? newPath : oldPath);
    // Where one setting went and another came, the two elements may have been paired as one that got another name.
    const isRenamed = isLabel(views[0] ?? null, oldPath) && isLabel(views[1] ?? null, newPath);
    return isRenamed && isHarmless("removed", oldPath.slice(0, -2)) && isHarmless("added", newPath.slice(0, -2));
  };
}

/** With `isViewOnly`, nothing is known of `stored` but its view. */
export function* documentDifferences(
  check: Comparison,
  stored: Document,
  home: Document,
  isViewOnly = false,
): Generator<InFile> {
  const places = placesOf(check, stored);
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

export const differencesInWords = (messages: readonly string[]): string =>
  listed(messages.slice(0, SHOWN_DIFFERENCES), "; ") + (messages.length > SHOWN_DIFFERENCES ? "; and more" : "");
