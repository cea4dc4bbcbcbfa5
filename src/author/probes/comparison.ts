import type { ViewSource } from "../../checks/view-source";
import { isJsonObject, type Json } from "../../core/json";
import { isHidden } from "../../state/transient";
import { isElement } from "../../views/view";
import { contentOf, type Departure, type Departures, departuresOf, lastingFiles } from "./departures";

// What the probes' homes show, judged without the drafted task: a stage that the task itself had chosen could never fail.

/** Keys of `Departures`. */
export type Places = readonly string[];

/** The texts of a view in their order, without the names and attributes of its elements. */
function* textsIn(view: Json | undefined): Generator<string> {
  if (typeof view === "string") yield view;
  else if (isElement(view)) yield* textsIn(view.children);
  else if (Array.isArray(view) || isJsonObject(view)) for (const member of Object.values(view)) yield* textsIn(member);
}

function lettersIn(home: ViewSource, path: string): string {
  const { format, view } = contentOf(home, path);
  const body = format === "json" && isJsonObject(view) ? (view.document ?? view) : view;
  return format === "whole" || format === "zip" ? "" : [...textsIn(body)].join("").replace(/\P{L}/gu, "");
}

function holdsInOrder(text: string, wanted: string): boolean {
  let found = 0;
  for (let at = 0; at < text.length && found < wanted.length; at++) if (text[at] === wanted[found]) found++;
  return found === wanted.length;
}

/** Scrolling, zooming and a cursor change numbers and attributes. They add no record, and leave a document's texts alone. */
function isOfContent({ difference }: Departure): boolean {
  if (!difference) return true;
  const { kind, before, after, oldPath, newPath = [] } = difference;
  const path = oldPath ?? newPath;
  if (path.at(-2) === "attributes") return false;
  const isNumeric = (value: Json | undefined) => /^[-+\d.e\s]+$/i.test(String(value));
  return kind !== "changed" || path[0] === "document" || !isNumeric(before) || !isNumeric(after);
}

/** Of all switches, only this one goes with the size of a window. */
const isMaximization = (place: string): boolean => /maximi[sz]ed/i.test(place);

const isGeometry = ({ difference, inDocument }: Departure): boolean =>
  !inDocument && /^\W*\d+(?:[ ,;x+-]+\d+)+\W*$/.test(String(difference?.before));

const flipsSwitch = ({ difference }: Departure): boolean =>
  [difference?.before, difference?.after].some((value) => /^(true|false)$/i.test(String(value)));

/** Whether a text differs in a word that is the same in each of `noise`. One text may hold a whole record, with a random id. */
function differsBeyond({ difference }: Departure, noise: readonly Departure[]): boolean {
  const [shown, own, ...replayed] = [
    difference?.before,
    difference?.after,
    ...noise.map((each) => each.difference?.after),
  ].map((text) => (typeof text === "string" ? (text.match(/[\p{L}\p{N}]+/gu) ?? []) : undefined));
  if (!shown || !own || replayed.some((words) => words?.length !== shown.length)) return false;
  return shown.some((word, at) => own[at] !== word && replayed.every((words) => words?.[at] === word));
}

/** Compares homes with the demonstration's. */
export class Comparison {
  private readonly known = new Map<ViewSource, Departures>();

  /** In `untouched`, the application was only opened and closed. `typed` are the texts that the demonstration entered. */
  constructor(
    private readonly homes: { seed: ViewSource; untouched: ViewSource; demonstrated: ViewSource },
    private readonly typed: readonly string[],
  ) {}

  private departures(home: ViewSource): Departures {
    return this.known.getOrInsertComputed(home, () => departuresOf(this.homes.demonstrated, home));
  }

  private placesOf(home: ViewSource, test: (departure: Departure, place: string) => boolean): string[] {
    return [...this.departures(home)].flatMap(([place, departure]) => (test(departure, place) ? place : []));
  }

  private agree(left: ViewSource, right: ViewSource, place: string): boolean {
    return this.departures(left).get(place)?.found === this.departures(right).get(place)?.found;
  }

  private losesTypedText({ difference }: Departure): boolean {
    if (difference?.kind !== "changed") return false;
    const [before, after] = [difference.before, difference.after].map((value) => JSON.stringify(value));
    // A short text also turns up by chance, in a time or a random id.
    const holds = (json: string | undefined, text: string) =>
      text.length > 3 ? json?.includes(JSON.stringify(text).slice(1, -1)) : json === text || json === `"${text}"`;
    return this.typed.some((text) => holds(before, text) && !holds(after, text));
  }

  filesOf(home: ViewSource, places: Places): string[] {
    return [...new Set(places.flatMap((place) => this.departures(home).get(place)?.file ?? []))];
  }

  /**
   * Where the demonstration had an effect and `home` shows none, or has lost a text that was typed. A window's place may
   * be as if untouched by chance, and is known by the `wander` giving it a third value.
   */
  losses(home: ViewSource, wander?: ViewSource): Places {
    const { untouched } = this.homes;
    const followsWindow = (found: Departure, place: string): boolean =>
      isGeometry(found) &&
      wander !== undefined &&
      this.departures(wander).has(place) &&
      !this.agree(wander, home, place);
    return this.placesOf(
      home,
      (found, place) =>
        (!found.isReplaced && this.agree(home, untouched, place) && !followsWindow(found, place)) ||
        this.losesTypedText(found),
    );
  }

  /**
   * Where a replay may have gone wrong. Times and random ids differ in every run, so a difference that the wander repeats
   * on another day is not one of those.
   */
  doubts(replay: ViewSource, wander: ViewSource | undefined): Places {
    const repeated = wander
      ? this.placesOf(replay, (found, place) => !found.isReplaced && this.agree(replay, wander, place))
      : [];
    return [...new Set([...this.losses(replay, wander), ...repeated])];
  }

  /** Those of `places` at which `home` is as the demonstration left it. */
  reproduced(home: ViewSource, places: Places): Places {
    return places.filter((place) => !this.departures(home).has(place));
  }

  /**
   * What `home` lacks of the demonstration's result. It lacks nothing where the `replays` differ too, unless it alone is
   * as if nothing had been done. In hidden files it lacks only what none of the `idles` has, which did not do the task.
   */
  shortfall(home: ViewSource, replays: readonly ViewSource[], idles: readonly ViewSource[] = []): Places {
    const { untouched } = this.homes;
    return this.placesOf(home, (departure, place) => {
      const { file, inDocument } = departure;
      const lacks = (idle: ViewSource) => [place, JSON.stringify([file])].some((at) => this.departures(idle).has(at));
      if (!inDocument && ![untouched, ...idles].every(lacks)) return false;
      const isUndone = this.agree(home, untouched, place);
      if (replays.length === 0) return isUndone && inDocument;
      if (isUndone) return replays.every((replay) => !this.agree(replay, untouched, place));
      const noise = replays.flatMap((replay) => this.departures(replay).get(place) ?? []);
      return noise.length === 0 || differsBeyond(departure, noise);
    });
  }

  /** Whether `home` has all of one of `parts`, each of which is what some of the demonstration's steps caused. */
  doesOneOf(home: ViewSource, parts: readonly Places[]): boolean {
    return parts.some((part) => part.length > 0 && this.reproduced(home, part).length === part.length);
  }

  /** The seeded documents that are gone from `home`, or have lost or moved text. Saving a file anew does neither. */
  editedDocuments(home: ViewSource): string[] {
    const { seed } = this.homes;
    const remaining = new Set(lastingFiles(home));
    return lastingFiles(seed)
      .filter((path) => !isHidden(path))
      .filter((path) => !remaining.has(path) || !holdsInOrder(lettersIn(home, path), lettersIn(seed, path)));
  }

  /** Where a home that saved nothing differs from the untouched one in a document that the demonstration left. */
  documentChanges(home: ViewSource): string[] {
    const kept = new Set(lastingFiles(this.homes.demonstrated));
    const files = [...departuresOf(this.homes.untouched, home).values()].map(({ file }) => file);
    const created = lastingFiles(home).filter((path) => this.homes.untouched.view(path).state === "absent");
    const seeded = (path: string) => this.homes.seed.view(path).state !== "absent";
    return [...new Set([...files.filter(seeded), ...created.filter((path) => kept.has(path))])].filter(
      (path) => !isHidden(path),
    );
  }

  /**
   * Where a wander differs from the demonstration in more than its view, and the `replays` do not. It may bring a selection
   * that a hidden file remembers back to where it started. That is a loss only among the effects of steps that changed no
   * document, which the `omits` show.
   */
  strayChanges(wander: ViewSource, replays: readonly ViewSource[], omits: readonly ViewSource[]): Places {
    const { untouched } = this.homes;
    const ofSettings = new Set(
      [untouched, ...omits].flatMap((home) => {
        const lacking = this.shortfall(home, replays);
        return this.filesOf(home, lacking).every(isHidden) ? lacking : [];
      }),
    );
    return this.placesOf(wander, (departure, place) => {
      if (isMaximization(place) || replays.some((replay) => this.departures(replay).has(place))) return false;
      if (this.losesTypedText(departure)) return true;
      const isUndone = this.agree(wander, untouched, place);
      return departure.inDocument
        ? isUndone || isOfContent(departure)
        : flipsSwitch(departure) || (isUndone && ofSettings.has(place));
    });
  }
}
