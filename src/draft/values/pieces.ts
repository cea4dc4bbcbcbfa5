import { isPiece, literal, tokensOf } from "../../checks/sameness/patterns";
import { numeralOf } from "../../views/numerals";
import { holdsRandomId } from "../../views/tree/values";
import type { Scene } from "../scene";
import { datesIn, daysCountedBy, isDayOf } from "./dates";
import { holdsWords } from "./typed";

// A value is freed piece by piece: a list of alarms in one string keeps all but its random ids.

/** For each token of a value, the wildcard that stands in its place, if any. */
export type Blanks = readonly ("*" | "**" | undefined)[];

export const merged = (left: Blanks | undefined, right: Blanks): Blanks =>
  right.map((blank, at) => (left?.[at] === "**" ? "**" : (blank ?? left?.[at])));

/** Undefined when nothing of the value is left. */
export function patternOf(value: string, blanks: Blanks): string | undefined {
  const tokens = tokensOf(value);
  if (!tokens.some((token, at) => isPiece(token) && !blanks[at])) return undefined;
  const repeats = (at: number): boolean => blanks[at] === "**" && blanks[at - 1] === "**";
  return tokens.map((token, at) => (repeats(at) ? "" : (blanks[at] ?? literal(token)))).join("");
}

/** Whether the letters of one word all stand in the other, in order. */
function isWithin(part: string, word: string): boolean {
  let at = 0;
  for (const letter of word.toLowerCase()) if (letter === part[at]?.toLowerCase()) at++;
  return at === part.length;
}

const isBlank = (token = ""): boolean => /^\s+$/.test(token);

/**
 * The pieces in which another run's value differs. Undefined where that cannot be the application's doing: they were
 * all typed, or they are words that one run has and the other lacks.
 */
export function differingPieces(value: string, other: string, { typed }: Scene): Blanks | undefined {
  const [mine, theirs] = [tokensOf(value), tokensOf(other)];
  const agree = (left = "", right = ""): boolean => left === right || (isBlank(left) && isBlank(right));
  let blanks: Blanks = mine.map((token, at) => (agree(token, theirs[at]) ? undefined : "*"));
  const isAligned =
    mine.length === theirs.length &&
    mine.every((token, at) => !blanks[at] || (isPiece(token) && isPiece(theirs[at] ?? "")));
  const texts = typed.in(value);
  if (!isAligned) {
    const start = mine.findIndex((token, at) => token !== theirs[at]);
    const fromEnd = mine.toReversed().findIndex((token, at) => token !== theirs.at(-1 - at));
    const stretch = mine.slice(start, mine.length - fromEnd).join("");
    if (start < 0 || fromEnd < 0 || stretch === "" || texts.some((text) => holdsWords(stretch, text))) return undefined;
    if (/\s/.test(stretch) && !/\d/.test(stretch)) return undefined;
    blanks = mine.map((_, at) => (at >= start && at < mine.length - fromEnd ? "**" : undefined));
  }
  // A keystroke that got lost leaves a shorter word.
  const isMistyped = (token: string, at: number): boolean =>
    isAligned && token !== theirs[at] && /^\p{L}+$/u.test(token) && isWithin(theirs[at] ?? "", token);
  if (mine.some(isMistyped)) return undefined;
  const isTyped = (token: string): boolean =>
    texts.some((text) => holdsWords(text, token)) || (texts.length > 0 && numeralOf(value) !== undefined);
  return mine.every((token, at) => !blanks[at] || isTyped(token)) ? undefined : blanks;
}

const WEEKDAY_OR_CLOCK = /^(?:(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?|\d\d?:\d\d\S*|[AP]M)$/;

const blanksWhere = (tokens: string[], holds: (token: string) => boolean): Blanks | undefined =>
  tokens.some(holds) ? tokens.map((token) => (holds(token) ? "*" : undefined)) : undefined;

/** The pieces that give the day or the time of the demonstration. */
export function stampPieces(value: string, { at }: Scene): Blanks | undefined {
  if (at === undefined || !/\d/.test(value)) return undefined;
  const isNow = (token: string): boolean =>
    token.length > 4 && numeralOf(token) !== undefined && daysCountedBy(Number(token)).some((day) => isDayOf(at, day));
  const undated = value.replace(/(?<!\d)(20\d{6})(\d{6})(?!\d)/g, "$1 $2");
  const dates = datesIn(undated).filter(({ readings }) => readings.some((day) => isDayOf(at, day)));
  const parts = dates.flatMap(({ spelled }) => tokensOf(spelled).filter(isPiece));
  const year = String(new Date(at).getUTCFullYear());
  const isOfDate = (token: string): boolean =>
    token === year ||
    WEEKDAY_OR_CLOCK.test(token) ||
    parts.some((part) => (part.length > 4 ? token.includes(part) : token === part));
  return blanksWhere(tokensOf(value), (token) => isNow(token) || (dates.length > 0 && isOfDate(token)));
}

/** The pieces that look like random ids, apart from those that `isKnown`. */
export const randomPieces = (value: string, isKnown: (id: string) => boolean): Blanks | undefined =>
  value.length < 16 ? undefined : blanksWhere(tokensOf(value), (token) => holdsRandomId(token) && !isKnown(token));

/** The pieces that spell the captured home, which lies elsewhere in an environment. */
export function localPieces(value: string, { localTexts }: Scene): Blanks | undefined {
  const spans = localTexts.flatMap((text) =>
    value.includes(text)
      ? [...value.matchAll(new RegExp(RegExp.escape(text), "g"))].map(({ index }) => [index, index + text.length])
      : [],
  );
  if (spans.length === 0) return undefined;
  let end = 0;
  return tokensOf(value).map(({ length }) => {
    end += length;
    return spans.some(([from = 0, to = 0]) => end > from && end - length < to) ? "**" : undefined;
  });
}
