import { holdsWhole } from "../../bundle/variants/whole-words";
import { datesIn } from "../../draft/values/dates";
import { numbersIn } from "../../draft/values/numbers";
import { type Candidate, enteredIn, isAsked } from "./candidate";
import { occurrencesIn, replaced, writtenIn } from "./occurrences";
import { readingOf } from "./recipe-parameters";

export interface Texts {
  prompt: string;
  typed: readonly string[];
  /** What the task's goals ask for. */
  wanted: readonly string[];
  /** All that the seed holds, in lower case. */
  seeded: string;
}

const CELL_REFERENCE = /\$?[A-Z]+\$?\d+/gi;

function figuresIn(text: string) {
  const dates = datesIn(text).map(({ spelled }) => spelled);
  const rest = dates.reduce((left, date) => left.replace(date, " "), text);
  return [...dates, ...numbersIn(rest).map(({ spelled }) => spelled)]
    .map(readingOf)
    .filter(({ kind }) => kind !== "text");
}

/**
 * A word or a figure that the demonstration typed and the checks ask for, though the prompt would not state it if the
 * candidate had another value: a total, initials, or the value in capitals. The demonstrator worked it out, and no replay
 * would work it out again.
 */
export function workedOutFrom(candidate: Candidate, all: readonly Candidate[], texts: Texts): string | undefined {
  const without = (text: string) => replaced(text, writtenIn(text, candidate), () => " ");
  const [prompt, wanted] = [without(texts.prompt), texts.wanted.map(without)];
  const blanked = (text: string, value: Candidate) => replaced(text, enteredIn(text, value), () => " ");
  const respelled = all.filter(({ typed }) => typed !== undefined);
  const typed = texts.typed
    .map((text) => [candidate, ...respelled].reduce(blanked, text))
    .filter((text) => !holdsWhole(prompt, text));
  const isText = readingOf(candidate.stated).kind === "text";

  // A word of the seed may have been copied. But a misspelt word that is renamed no longer tells what its correction is.
  const mayFollow = (word: string) =>
    (isText && !isAsked(candidate)) ||
    holdsWhole(candidate.stated.toLowerCase(), word) ||
    !holdsWhole(texts.seeded, word);
  const word = typed
    .flatMap((text) => (text.startsWith("=") ? [] : (text.match(/\p{L}{2,}/gu) ?? [])))
    .filter((each) => !holdsWhole(prompt.toLowerCase(), each.toLowerCase()) && mayFollow(each.toLowerCase()))
    .find((each) => wanted.some((text) => holdsWhole(text, each)));

  const stated = new Set(numbersIn(prompt).map(({ readings }) => readings[0]));
  const figure = typed
    .flatMap((text) => figuresIn(text.startsWith("=") ? text.replace(CELL_REFERENCE, " ") : text))
    .filter((each) => !stated.has(Number(each.demonstrated)) && writtenIn(prompt, each).length === 0)
    .filter(({ demonstrated }) => !isText || candidate.stated.includes(demonstrated))
    .find((each) => wanted.some((text) => occurrencesIn(text, each).length > 0));
  return isText ? (word ?? figure?.demonstrated) : (figure?.demonstrated ?? word);
}
