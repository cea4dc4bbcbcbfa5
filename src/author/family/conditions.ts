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

/** A word that is here without need costs a family, and one that is missing gives wrong verdicts. */
const WORDS = {
  condition: [
    "if|unless|whenever|whether|otherwise|or|provided|assuming|in case|in the event|as long as",
    "(?:when|once|should) (?:it|there|they|this|that)|depend(?:s|ing)|according(?:ly)?|based on",
    // German, French, Spanish, Italian, Portuguese, Dutch and Polish.
    "wenn|falls|sofern|je nach|si|s'il|sinon|selon|según|altrimenti|a seconda|caso|senão|indien|jeśli|jeżeli",
  ],
  decision: [
    "decide|determine|work out|look up|classify|categori[sz]e|(?:pick|choose|assign) (?:the|a|an|its|it)",
    "whichever|whatever|the one for|belongs?|(?:for|of) that|for (?:his|her|its|their)|only for|earns|it (?:needs|gets)",
    "to suit|appropriate(?:ly)?|applicable|suitable|matching|corresponding|relevant|(?:passend|entsprechend)e[mnrs]?",
    "(?:the|its) (?:correct|proper|right(?! ?(?:-|of|margin|side|edge|hand|pane)))",
  ],
  order: ["sorted|alphabetical(?:ly)?|chronological(?:ly)?|ascending|descending|a to z|a-z"],
  spelling: ["(?:first|last) letter|initials?|longer than|longest|shorte(?:r|st)"],
  comparison: [
    "(?<!rather )than|exceed(?:s|ing)?|odd|even|weekends?|weekdays?|best|worst",
    "(?:high|low|larg|small|bigg|cheap|dear|heavi|old|young|new|lat|earli|near|fast|slow)est",
    "(?:over|under|above|below|within|of) (?:the|its|our|my) (?:limit|minimum|maximum|threshold|budget|average)",
  ],
};
/** Chinese, Japanese and Russian, of which the first two put no space between words. */
const OTHER_CONDITIONS = "如果|場合|なら|если";
const ABOUT_ANY_VALUE = [...WORDS.condition, ...WORDS.decision, ...WORDS.order];
const signsOf = (more: string[]): RegExp =>
  new RegExp(`${anyOf(...ABOUT_ANY_VALUE, ...more).source}|${OTHER_CONDITIONS}`, "iu");

/** The words by which a prompt may make something depend on a value of each kind. */
const DEPENDS: Record<Candidate["kind"], RegExp> = {
  text: signsOf(WORDS.spelling),
  number: signsOf(WORDS.comparison),
  date: signsOf(WORDS.comparison),
};

/** These speak of the course of the work, of what is to be left alone, or name a place outright. */
const HARMLESS = new RegExp(
  anyOf(
    "(?:if|when|once) (?:[\\p{L}']+ ){0,4}(?:done|finished|asks?|asked|prompt(?:s|ed)|appears|necessary|needed)",
    "(?:don['’]t|do not|never|without) (?:(?!if|unless)[\\p{L}'’]+,? ){1,8}or",
    'belongs in(?= (?-i:["\\p{Lu}]))',
  ),
  "giu",
);

/** Beside one of these, a number or a date that was not typed may be a threshold. */
const BOUNDS = anyOf(
  "over|under|above|below|beyond|between|within|before|after|past|from|until|least|most|up|more|less|fewer",
  "limit|minimum|maximum|threshold|starts?|begins?|ends?|[<>≤≥]|\\d+\\+",
);
const ENGLISH = anyOf("the|and|to|of|with|it|save");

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

/** The prompt without what it quotes and without the values, which are data and ask for nothing. */
const wordingOf = (prompt: string, all: readonly Candidate[]): string =>
  withoutValues(prompt, all).replace(HARMLESS, " ").replace(QUOTED, " ");

const withoutValues = (prompt: string, values: readonly Candidate[]): string =>
  values
    .toSorted((left, right) => right.stated.length - left.stated.length)
    .reduce((text, value) => replaced(text, writtenIn(text, value), () => " "), prompt);

const wordsOf = (text: string): string[] => text.toLowerCase().match(/\p{L}+/gu) ?? [];

/** Why the prompt may ask for other steps when the candidate has another value. */
export function conditionOn(candidate: Candidate, all: readonly Candidate[], prompt: string): string | undefined {
  const [word] = DEPENDS[candidate.kind].exec(wordingOf(prompt, all)) ?? [];
  const remedy = "To vary it, give the recipe parameters with values for which the same steps are right.";
  return word && `The prompt says "${word}", so what the demonstration did may depend on this value. ${remedy}`;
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
 * A number or a date stays on its side of each threshold that the prompt may state. In another language than English, that is
 * any number or date that the demonstration did not type.
 */
export function limitsOf(candidate: Candidate, all: readonly Candidate[], prompt: string): Limits | undefined {
  const { kind, demonstrated } = candidate;
  const wording = wordingOf(prompt, all);
  if (kind === "text" || (ENGLISH.test(wording) && !BOUNDS.test(wording))) return undefined;
  const own = kind === "date" ? dayNumberOf(demonstrated) : Number(demonstrated);
  const rest = withoutValues(prompt, all);
  const marks = kind === "date" ? daysStatedIn(rest, Number(demonstrated.slice(0, 4))) : numbersStatedIn(rest);
  return {
    above: Math.max(...marks.filter((mark) => mark <= own)),
    below: Math.min(...marks.filter((mark) => mark >= own)),
  };
}
