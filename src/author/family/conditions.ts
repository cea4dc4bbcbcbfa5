import { dayNumberOf, MS_PER_DAY } from "../../bundle/variants/spellings";
import { datesIn } from "../../draft/values/dates";
import { numbersIn } from "../../draft/values/numbers";
import { QUOTED } from "../../draft/values/typed";
import type { Candidate, Limits } from "./candidate";
import { replaced, writtenIn } from "./occurrences";

// A replay repeats what the demonstrator decided from a value, such as a tick for a large amount, whatever the value is.
// So no probe can show such a decision, and only the prompt tells of it.

/** Finds whole words, and none within a file's name. */
const anyOf = (...lines: string[]): RegExp =>
  new RegExp(String.raw`(?<![\p{L}./_-])(?:${lines.join("|")})(?![\p{L}_]|[./-]\p{L})`, "iu");

/** A word that is here without need costs a family, and one that is missing gives wrong verdicts. So the lists are wide. */
const WORDS = {
  condition: [
    "if|unless|when|whenever|whether|otherwise|or|except|provided|assuming|until|once|in case|in the event|as long as",
    "should (?:it|the|there|they|this|that)|depend(?:s|ing)?|according(?:ly)?|based on|rules?|policy",
  ],
  reason: ["since|because|therefore|hence|thus|as it|being|means|makes (?:it|this|that)|counts? as|qualif(?:y|ies)"],
  decision: [
    "choose|pick|select|decide|determine|work out|look up|assign|classify|categori[sz]e|rank",
    "(?:un)?tick(?:ed)?|(?:un)?check(?:ed)?(?! box)|mark(?:ed)?|flag(?:ged)?|highlight(?:ed)?|colou?r (?:it|the)",
  ],
  description: [
    "where(?:ver)?|which(?:ever)?|whatever|any(?:thing|one)?|the one for|ones|those|such|belong(?:s|ing)?|falls?|needs?|requires?",
    "appropriate(?:ly)?|applicable|appl(?:y|ies)|suit(?:s|able)?|match(?:es|ing)?|fit(?:s|ting)?|correspond(?:s|ing)|relevant",
    "(?:the|its) (?:right|correct|proper)|(?:for|under|in|into|on) (?:its|their|his|her)|(?:for|of) (?:that|this)",
  ],
  order: ["sorted|alphabetical(?:ly)?|chronological(?:ly)?|ascending|descending|in (?:\\w+ )?order(?! to)|a to z|a-z"],
  spelling: [
    "letters?|initials?|characters|(?:start|begin|end)(?:s|ing|ning)? with|longer than|longest|shorte(?:r|st)",
  ],
  comparison: [
    "than|over|under|above|below|beyond|between|within|before|after|past|exceed(?:s|ing)?|reach(?:es)?|least|most",
    "and up|upwards?|enough|too|no longer|odd|even|weekends?|weekdays?|overdue|best|worst|[<>≤≥]|\\d\\+",
    "(?:high|low|large|small|big|cheap|expensive|heavy|late|early)(?! priority)|for an?",
    "(?:high|low|larg|small|bigg|cheap|dear|heavi|light|old|young|new|lat|earli|long|short|near|clos|fast|slow)est",
    // A setting may have such a name, and a formula follows the value by itself.
    "(?:minimum|maximum|limit|threshold)(?! (?:\\w+ ){0,3}(?:to|by)\\b)|so that|(?<!formula.{0,12})that \\w+s",
  ],
};
const ABOUT_ANY_VALUE = [...WORDS.condition, ...WORDS.reason, ...WORDS.decision, ...WORDS.description, ...WORDS.order];

/** The words by which a prompt may make something depend on a value of each kind. */
const DEPENDS: Record<Candidate["kind"], RegExp> = {
  text: anyOf(...ABOUT_ANY_VALUE, ...WORDS.spelling),
  number: anyOf(...ABOUT_ANY_VALUE, ...WORDS.comparison),
  date: anyOf(...ABOUT_ANY_VALUE, ...WORDS.comparison),
};

/** These speak of the course of the work, or name a place outright, as the statement of a choice does. */
const HARMLESS = new RegExp(
  anyOf(
    "(?:if|when|after) (?:you(?: are|'re| have)? )?(?:done|finished|asked|prompted)|(?:before|after) (?:that|saving)",
    "(?:as|where) (?:it is|they are)(?=[.,;]| and|$)|make sure that|directly (?:after|before|above|below)",
    '(?:under|belongs in)(?= (?-i:["\\p{Lu}]))',
  ),
  "giu",
);

const UPWARDS = anyOf(
  "raised?|increased?|(?<!set )up to|extend(?:ed)?|postponed?|bump|higher|larger|bigger|later|more",
);
const DOWNWARDS = anyOf("lower(?:ed)?|reduced?|decreased?|down to|cut|shorten(?:ed)?|smaller|earlier|less|fewer");

const NUMBER_WORDS = new Map([
  ..."two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
    .split(" ")
    .map((word, at) => [word, at + 2] as const),
  ..."twenty thirty forty fifty sixty seventy eighty ninety hundred"
    .split(" ")
    .map((word, at) => [word, 10 * at + 20] as const),
  ["dozen", 12],
  ["thousand", 1000],
]);

const ENGLISH =
  /^(?:the|a|an|and|to|of|in|on|at|as|by|for|from|with|it|its|is|are|be|that|this|my|then|into|should|add|set|save|change|enter|make|rename)$/;
const ENGLISH_SHARE = 0.2;

/** The prompt without what it quotes and without the values, which are data and ask for nothing. */
const wordingOf = (prompt: string, all: readonly Candidate[]): string =>
  withoutValues(prompt, all).replace(HARMLESS, " ").replace(QUOTED, " ");

const withoutValues = (prompt: string, values: readonly Candidate[]): string =>
  values
    .toSorted((left, right) => right.stated.length - left.stated.length)
    .reduce((text, value) => replaced(text, writtenIn(text, value), () => " "), prompt);

const wordsOf = (text: string): string[] => text.toLowerCase().match(/\p{L}+/gu) ?? [];

function isEnglish(wording: string): boolean {
  const words = wordsOf(wording);
  // So few words hold no condition.
  if (words.length <= 3 && words.every((word) => /^[a-z]+$/.test(word))) return true;
  return words.filter((word) => ENGLISH.test(word)).length >= ENGLISH_SHARE * words.length;
}

/** Why the prompt may ask for other steps when the candidate has another value. */
export function conditionOn(candidate: Candidate, all: readonly Candidate[], prompt: string): string | undefined {
  const wording = wordingOf(prompt, all);
  const remedy = "To vary it, give the recipe parameters with values for which the same steps are right.";
  if (!isEnglish(wording))
    return `The prompt does not read as English, so whether it makes anything depend on this value is unknown. ${remedy}`;
  const [up, down] = [UPWARDS, DOWNWARDS].map((words) => words.exec(wording)?.[0]);
  const [word] = DEPENDS[candidate.kind].exec(wording) ?? [];
  if (word) return `The prompt says "${word}", so what the demonstration did may depend on this value. ${remedy}`;
  if (candidate.kind !== "text" && up && down)
    return `The prompt says both "${up}" and "${down}", so the way in which this value may move is unknown. ${remedy}`;
  return undefined;
}

const daysStatedIn = (text: string, usualYear: number): number[] =>
  datesIn(text)
    .flatMap(({ readings }) => readings)
    .map(({ year = usualYear, month, day }) => Date.UTC(year, month - 1, day) / MS_PER_DAY);

function numbersStatedIn(text: string): number[] {
  const rest = datesIn(text).reduce((left, { spelled }) => left.replace(spelled, " "), text);
  const inWords = wordsOf(rest).flatMap((word) => NUMBER_WORDS.get(word) ?? []);
  return [...numbersIn(rest).flatMap(({ readings }) => readings.slice(0, 1)), ...inWords];
}

/**
 * A number or a date stays on its side of each one that the prompt states and the demonstration did not type, which may be a
 * threshold. One that is raised only rises further, since it then passes the old value whatever that was.
 */
export function limitsOf(candidate: Candidate, all: readonly Candidate[], prompt: string): Limits | undefined {
  const { kind, demonstrated } = candidate;
  if (kind === "text") return undefined;
  const own = kind === "date" ? dayNumberOf(demonstrated) : Number(demonstrated);
  const rest = withoutValues(prompt, all);
  const marks = kind === "date" ? daysStatedIn(rest, Number(demonstrated.slice(0, 4))) : numbersStatedIn(rest);
  const wording = wordingOf(prompt, all);
  return {
    above: UPWARDS.test(wording) ? own : Math.max(...marks.filter((mark) => mark <= own)),
    below: DOWNWARDS.test(wording) ? own : Math.min(...marks.filter((mark) => mark >= own)),
  };
}
