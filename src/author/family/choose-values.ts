import { dayNumberOf, MS_PER_DAY, type Spelling, spell } from "../../bundle/variants/spellings";
import { valueAtIndex } from "../../bundle/variants/values";
import { holdsWhole } from "../../bundle/variants/whole-words";
import { datesIn, daysCountedBy } from "../../draft/values/dates";
import { isHidden } from "../../state/transient";
import { type Candidate, isAsked, type Ranged, type Sifted, sifted } from "./candidate";
import { dateChoices, numberChoices, type Share } from "./figure-values";
import type { SeedStudy } from "./seed-study";
import { aboutAsLong, textChoices } from "./text-values";
import { odditiesOf } from "./unusual-values";

/** All that a new value must not be. */
export interface Surroundings {
  prompt: string;
  seed: SeedStudy;
  /** What the places that the task changes hold while it is not done, defaults included. */
  undone: readonly string[];
  /** Those whose default is unknown. Only a value that was played is then known not to be it. */
  unread: readonly Candidate[];
}

const numbersOf = (texts: readonly string[]): number[] =>
  texts.flatMap((text) => text.match(/(?<![\p{L}\d.])\d+(?:\.\d+)?/gu) ?? []).map(Number);

const daysOf = (texts: readonly string[]): number[] =>
  texts
    .flatMap((text) => [
      ...datesIn(text).flatMap(({ readings }) => readings),
      ...numbersOf([text]).filter(Number.isInteger).flatMap(daysCountedBy),
    ])
    .flatMap(({ year, month, day }) => (year ? Date.UTC(year, month - 1, day) / MS_PER_DAY : []));

function shareAmong(candidate: Candidate, rivals: readonly Candidate[]): Share {
  return { index: rivals.indexOf(candidate), count: rivals.length };
}

export const orderOf =
  ({ kind }: Candidate) =>
  (left: string, right: string): number =>
    kind === "number" ? Number(left) - Number(right) : left.localeCompare(right, "en");

/** Spread over the values, from their middle outwards, since the ends are the likeliest to meet a bound. */
const SINGLES_AT = [4, 2, 6, 3, 5, 1, 7, 0, 8].map((eighths) => eighths / 8);

function singlesOf(candidate: Candidate, [values = []]: readonly string[][] = []): string[] {
  if (candidate.kind === "text" || !isAsked(candidate)) return [];
  return [...new Set(SINGLES_AT.flatMap((share) => values[Math.round(share * (values.length - 1))] ?? []))];
}

/**
 * The values of a list, apart from those that the task's places hold undone in one of the spellings in which it lands. An
 * old price of 1250 cents is no collision until a probe has shown that 12.50 is stored so.
 */
export function withoutUndone(values: readonly string[], spellings: readonly Spelling[], undone: readonly string[]) {
  const rounded = (number: number) => Number(number.toPrecision(12));
  const numbers = new Set(numbersOf(undone).map(rounded));
  const text = undone.join("\n");
  const collides = (spelled: string) =>
    /^\d+(?:\.\d+)?$/.test(spelled) ? numbers.has(rounded(Number(spelled))) : holdsWhole(text, spelled);
  return values.filter((value) => !spellings.some((spelling) => collides(spell(value, spelling))));
}

/** Gives each candidate its values. They collide with nothing in the surroundings, and with no other candidate's. */
export function chooseValues(candidates: readonly Candidate[], surroundings: Surroundings): Sifted<Ranged> {
  const { prompt, seed, undone, unread } = surroundings;
  const documents = seed.paths.filter((path) => !isHidden(path)).flatMap((path) => seed.textsOf(path));
  const near = [prompt, ...documents, ...undone];
  const [numbers, days] = [new Set(numbersOf(near)), [...new Set(daysOf(near))]];
  const everything = [prompt, ...seed.texts, ...undone].join("\n").toLowerCase();
  const words = new Set(everything.match(/[\p{L}\p{N}]+/gu));
  const isFree = (text: string) =>
    /^[\p{L}\p{N}]+$/u.test(text) ? !words.has(text.toLowerCase()) : !holdsWhole(everything, text.toLowerCase());

  const listed = (candidate: Candidate, given: readonly string[]): string[] => {
    const { kind } = candidate;
    const isOwn = (value: string, at: number) => {
      const rivals = candidates.filter((each) => each.given?.includes(value));
      return rivals.length === 1 || rivals[(rivals[0]?.given?.indexOf(value) ?? at) % rivals.length] === candidate;
    };
    const collides = (value: string) =>
      kind === "text"
        ? !isFree(value)
        : kind === "date"
          ? days.includes(dayNumberOf(value))
          : numbers.has(Number(value));
    const unique = [
      ...new Map(given.map((value) => [kind === "number" ? Number(value) : value.toLowerCase(), value])).values(),
    ];
    return unique.filter((value, at) => !collides(value) && isOwn(value, at)).sort(orderOf(candidate));
  };
  const choicesOf = (candidate: Candidate): string[][][] => {
    const { kind, given, stated, demonstrated } = candidate;
    if (given) return [[listed(candidate, given)]];
    const decimalsOf = (each: Candidate) => (kind === "number" ? each.demonstrated.split(".")[1]?.length : 0);
    const share = shareAmong(
      candidate,
      candidates.filter((each) => each.kind === kind && decimalsOf(each) === decimalsOf(candidate)),
    );
    if (kind === "date") return dateChoices(candidate, days, share);
    if (kind === "number")
      return numberChoices(
        candidate,
        new RegExp(`${RegExp.escape(stated)} ?(?:%|per ?cent)`).test(prompt),
        share,
        numbers,
      );
    const all = textChoices(demonstrated, (list) => list.filter((_, at) => at % share.count === share.index), isFree);
    // Short values come last, for a field or a box that takes no long one.
    if (isAsked(candidate)) return [...all, aboutAsLong(all[0] ?? [], demonstrated)];
    return all.slice(0, 1).map((parts) => (candidate.typedAt === undefined ? aboutAsLong(parts, demonstrated) : parts));
  };
  const obstacleOf = ({ choices: [parts], singles, seedFiles, stated: from, given }: Ranged): string | undefined => {
    if (singles.length > 0) return undefined;
    if (!parts)
      return "Each of its values collides with the seed, the prompt or another parameter, or lies beyond the prompt's limits.";
    const odd = new Map(given && parts.flat().map((value) => [odditiesOf(value).sort().join(), value]));
    for (const to of [valueAtIndex({ parts }, 0), ...odd.values()]) {
      const obstacle = seedFiles
        .values()
        .map((path) => seed.obstacleTo({ from, to }, path))
        .find(Boolean);
      if (obstacle) return obstacle;
    }
    return undefined;
  };
  const isFilled = (parts: string[][]) => parts.every((part) => part.length > 0);
  const ranged = (candidate: Candidate): Ranged => {
    const choices = choicesOf(candidate).filter(isFilled);
    const singles = singlesOf(candidate, choices.at(-1));
    return { ...candidate, singles, choices: unread.includes(candidate) ? [] : choices };
  };
  return sifted(candidates.map(ranged), obstacleOf);
}
