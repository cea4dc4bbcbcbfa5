import { numeralOf } from "../views/numerals";
import { holdsRandomId, RANDOM_ID } from "../views/tree/values";
import { type Day, datesIn, daysCountedBy } from "./prompt/dates";
import type { Prompt } from "./prompt/prompt";
import { wordSet, wordsOf } from "./prompt/words";

// General signs that a value is not the task, read from plain English words in its name and from its shape. They fill
// in where no run shows the answer; a value that the prompt states is never set aside by a sign.

const SIGN_WORDS = {
  /** How the document was being looked at. */
  view: wordSet(`cursor caret select selection selections selected scroll zoom viewport window expanded collapsed
    folded focus focused viewstate viewsettings visiblearea topleft ui`),
  /** What was done earlier, kept for convenience. */
  history: wordSet(
    "recent recents recently search history mru undo session sessions visited lastused lastopened recovery",
  ),
  /** When it was touched. */
  time: wordSet("modified modification updated accessed mtime atime timestamp lastsave lastsaved edited editing"),
  /** What the application counts or derives for itself. */
  upkeep:
    wordSet(`created creation cycles revision version generator checksum hash digest etag sequence seq next counter
    automatic dimension count statistic statistics stats max thumbnail thumbnails preview cache cached sync dirty fts`),
  /** Where a package describes itself: its statistics and its list of parts. */
  about: wordSet("meta metadata props manifest rels types"),
  geometry: wordSet(`x y cx cy dx dy width height pos position left top right bottom size bb bbox bounds corner points
    transform offset geometry`),
};

export type Sign = keyof typeof SIGN_WORDS;

const POINTS_AT_VIEW =
  /\b(active|current|last|open|opened) (tab|sheet|page|table|cell|layer|view|node|item|pane|file|dir|folder|path|row|col)|view$/;

/** The words of a name that show a sign. Empty when it shows none. */
export function signWords(name: string, sign: Sign): string[] {
  const words = wordsOf(name.replace(/^\w+:(?=\w)/, ""));
  if (sign === "geometry" && /^(?:tab|indent|font|icon)$/.test(words.at(-2) ?? "")) return [];
  const joined = words.slice(1).map((word, at) => words[at] + word);
  const found = [...words, ...joined].filter((word) => SIGN_WORDS[sign].has(word));
  return found.length === 0 && sign === "view" && POINTS_AT_VIEW.test(words.join(" ")) ? words : found;
}

/** In a settings file more words mean passing state than in a document, where "state" or "search" may be content. */
export const PASSING_STATE_WORDS = wordSet(`state states chooser find replace dialog dialogs last current active layout
  splitter paned pane maximized maximised minimized fullscreen dock docks dir directory folder path page tab
  shown seen tip tips usage metrics`);

/** A switch is a preference even when it is about dialogs or tabs. Only these words say that it is remembered state. */
export const PASSING_SWITCH_WORDS = wordSet(
  "last recent search find replace maximize maximized maximised minimized fullscreen shown seen first tip tips",
);

/** A record's own id, which the application may hand out anew. */
export const isOwnId = (name: string): boolean => /^(?:\w+:)?_?(?:[uox]?id|uuid|guid|key|rowid|pk)$/i.test(name);

/** An id of this record or of another. */
export const isIdName = (name: string): boolean =>
  isOwnId(name) || wordsOf(name).some((word) => /^(?:id|ids|uid|uuid|guid|ref|rs?id)$/.test(word));

/** The id that the application will hand out next, or handed out last. */
export const isIdCounter = (name: string): boolean =>
  /^(?:next|max|last)\w*id$/i.test(name) ||
  (wordsOf(name).some((word) => isOwnId(word)) &&
    wordsOf(name).some((word) => /^(?:max|next|last|counter|seq)$/.test(word)));

const CLOCK_TIME =
  /T?(?<![\d:])\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d)?|T\d{6}Z?|(?<!\d)20\d\d[01]\d[0-3]\d[0-2]\d[0-5]\d[0-5]\d(?!\d)/;

/** A name such as `P3` or `rect1024`, which an application makes by counting. */
export const isCountedName = (value: string): boolean => /^#?[A-Za-z_]{1,12}\d{1,6}(?:-\d+)*$/.test(value);

/** A date, a time with seconds, or a count of seconds or less since an epoch. */
export function holdsTime(value: string): boolean {
  if (numeralOf(value) !== undefined) return daysCountedBy(Number(value), true).length > 0;
  return CLOCK_TIME.test(value) || datesIn(value).length > 0;
}

const DAYS_AROUND_A_SESSION = 2;

/** Whether a value holds days, and none of them can be that of the session at `at`. */
export function holdsOtherDays(value: string, at: number | undefined): boolean {
  const days =
    numeralOf(value) === undefined ? datesIn(value).flatMap(({ readings }) => readings) : daysCountedBy(Number(value));
  const isNear = ({ year, month, day }: Day, now: number): boolean =>
    Math.abs(Date.UTC(year ?? new Date(now).getUTCFullYear(), month - 1, day, 12) - now) <
    DAYS_AROUND_A_SESSION * 86_400_000;
  return at !== undefined && days.length > 0 && !days.some((day) => isNear(day, at));
}

/** The parts of a text around its times and random ids, leaving out those that `isStated` claims. */
export function steadyPieces(text: string, isStated: (value: string) => boolean): string[] {
  const weekday = /\b(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?\b,? ?(?=\0)/g;
  const moving = [
    ...datesIn(text).map(({ spelled }) => spelled),
    ...[CLOCK_TIME, RANDOM_ID].flatMap((pattern) => text.match(new RegExp(pattern, "gi")) ?? []),
  ];
  const marked = moving.filter((value) => !isStated(value)).reduce((rest, value) => rest.replaceAll(value, "\0"), text);
  return marked.replace(weekday, "").split("\0");
}

/** A switch or a choice among a few options, as opposed to a path, a measure or free text. */
export const isSwitch = (value: string): boolean => /^(?:true|false|yes|no|on|off|[01])$/i.test(value);
export const isChoice = (value: string): boolean =>
  isSwitch(value) || /^(?:-?\d{1,2}|'?[A-Za-z][\w-]{0,23}'?)$/.test(value);

/** One of a few options, which no coordinate is: a digit or a word. */
export const isOption = (value: string): boolean => isChoice(value) && !/^-?\d\d$/.test(value);

/** Not a path, a list, a serialized object or a blank that use will fill. */
export const isPlainValue = (value: string): boolean =>
  /^[\w#][\w #.-]{0,39}$/.test(value) && !holdsTime(value) && !holdsRandomId(value);

/** A position or an extent, which follows from the text that a box holds or from the hand that drew it. */
export const isMeasure = (name: string): boolean => /(?:^|[.-])(?:c?[xy]|w|h|width|height)$/.test(name);

/** The entry in which an archive keeps its cursor, zoom and printer. */
export const isSettingsEntry = (entry: string): boolean => wordsOf(entry).includes("settings");

/** The first of `signs` that one of the names shows, unless the prompt uses that very word. */
export function signAmong(names: readonly string[], signs: readonly Sign[], prompt: Prompt): Sign | undefined {
  const shows = (name: string, sign: Sign): boolean => {
    const words = signWords(name, sign);
    return words.length > 0 && !words.some((word) => prompt.wordsShared(word).length > 0);
  };
  return signs.find((sign) => names.some((name) => shows(name, sign)));
}
