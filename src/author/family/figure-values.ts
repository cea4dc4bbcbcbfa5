import { dayNumberOf, dayOfNumber } from "../../bundle/variants/spellings";
import type { Candidate, Limits } from "./candidate";

const FREE_VALUES = 1000;
const MOST_VALUES = 2000;
const FEWEST_DAYS = 5;
const YEARS_AROUND = { before: 30, after: 5 };
const NO_LIMITS: Limits = { above: -Infinity, below: Infinity };

/** Which of how many parameters with as many decimals this is. Each takes every `count`th number. */
export interface Share {
  index: number;
  count: number;
}

/**
 * At least a thousand numbers from half of the demonstrated one, and then those up to its double, for a field with
 * bounds. No number ends in a zero after its point, which an application may or may not keep.
 */
export function numberChoices(
  { demonstrated, limits: { above, below } = NO_LIMITS }: Candidate,
  isPercent: boolean,
  share: Share,
  taken: ReadonlySet<number>,
): string[][][] {
  const decimals = demonstrated.split(".")[1]?.length ?? 0;
  const own = Math.round(Number(demonstrated) * 10 ** decimals);
  const between = (first: number, last: number, atLeast = 0): string[][] => {
    const values: string[] = [];
    // An odd step that five does not divide meets every last digit.
    const spread = Math.ceil((last - first) / share.count / MOST_VALUES);
    const step = share.count * (spread > 1 ? Math.ceil(spread / 10) * 10 + 1 : 1);
    const from = Math.ceil(first / share.count) * share.count + share.index;
    for (
      let units = from, tries = 0;
      (units <= last || values.length < atLeast) && tries < 100 * FREE_VALUES;
      units += step, tries++
    ) {
      const value = (units / 10 ** decimals).toFixed(decimals);
      if (Number(value) >= below) break;
      if (units !== own && Number(value) > above && !/\.\d*0$/.test(value) && !taken.has(Number(value)))
        values.push(value);
    }
    return [values];
  };
  if (/^(?:19|20)\d\d$/.test(demonstrated)) return [between(own - YEARS_AROUND.before, own + YEARS_AROUND.after)];
  const [first, last] = [Math.max(2, Math.ceil(own / 2)), Math.max(9, 2 * own)];
  if (isPercent) return [between(first, own <= 100 * 10 ** decimals ? Math.min(last, 100 * 10 ** decimals) : last)];
  const [wide, near] = [between(first, last, FREE_VALUES), between(first, last)];
  return Bun.deepEquals(wide, near) ? [wide] : [wide, near];
}

/**
 * The days of its year between the nearest of `others`, so that a record keeps its place among records that are sorted by
 * date. Where that leaves too few, the whole year is tried.
 */
export function dateChoices(
  { demonstrated, spelling, limits: { above, below } = NO_LIMITS }: Candidate,
  others: readonly number[],
  share: Share,
): string[][][] {
  const own = dayNumberOf(demonstrated);
  const [first, last] = ["01-01", "12-31"].map((day) => dayNumberOf(`${demonstrated.slice(0, 4)}-${day}`)) as [
    number,
    number,
  ];
  // In 04/03/2024 a reader could not tell the day from the month.
  const isAmbiguous = (day: string) =>
    spelling.as === "date" && !/^yyyy|MMM/.test(spelling.format) && Number(day.slice(8)) <= 12;
  const between = (from: number, to: number) =>
    Array.from({ length: to - from + 1 }, (_, at) => from + at)
      .filter((day) => day !== own && day % share.count === share.index && !others.includes(day))
      .filter((day) => above < day && day < below)
      .map(dayOfNumber)
      .filter((day) => !isAmbiguous(day));
  const near = between(
    others.reduce((latest, day) => (day < own ? Math.max(latest, day) : latest), first),
    others.reduce((earliest, day) => (day > own ? Math.min(earliest, day) : earliest), last),
  );
  return [[near.length >= FEWEST_DAYS ? near : between(first, last)]];
}
