import type { Parameter } from "../../bundle/variants/family-schema";
import { dayNumberOf, type Spelling, spell, TEXT_FORM_NAMES } from "../../bundle/variants/spellings";
import { wholeWords } from "../../bundle/variants/whole-words";
import { daysCountedBy } from "../../draft/values/dates";

/** A stretch of a text that may be a value. Until a probe has shown otherwise, it may be in any of the `spellings`. */
export interface Occurrence {
  at: number;
  text: string;
  /** The likeliest first. */
  spellings: Spelling[];
}

type Value = Pick<Parameter, "kind" | "demonstrated">;

const NUMERAL = /(?<![\p{L}\p{N}_#]|\d[.,:/-])\d+(?:[.,]\d+)*(?![\d_]|[.,:-]\d)/gu;
const UNITS_IN_A_DAY = [1, 86_400, 86_400e3, 86_400e6];
const FLOAT_NOISE = 1e-7;

const DATE_FORMATS = [
  ...["MMMM", "MMM"].flatMap((month) =>
    ["d", "do", "dd"].flatMap((day) => [
      `${day} ${month} yyyy`,
      `${day} of ${month} yyyy`,
      `${day}-${month}-yyyy`,
      `${month} ${day}, yyyy`,
      `${month} ${day} yyyy`,
    ]),
  ),
  ...["yyyy", "yy"].flatMap((year) =>
    [..."-/."].flatMap((sign) =>
      [
        [year, "MM", "dd"],
        ["MM", "dd", year],
        ["dd", "MM", year],
        ["M", "d", year],
        ["d", "M", year],
      ].map((fields) => fields.join(sign)),
    ),
  ),
  "yyyy:MM:dd",
  "yyyyMMdd",
  ...["MMMM", "MMM"].flatMap((month) => ["d", "do"].flatMap((day) => [`${day} ${month}`, `${month} ${day}`])),
];

const isNear = (left: number, right: number): boolean => Math.abs(left - right) <= FLOAT_NOISE * Math.abs(right);

/** A value is stored in its own unit, in a whole number of smaller ones, or with its point moved. */
function factorsBetween(value: number, stored: number): number[] {
  const ratio = stored / value;
  return [Math.round(ratio), 10 ** Math.round(Math.log10(ratio))].filter(
    (factor) => factor > 0 && isNear(ratio, factor),
  );
}

function numberSpellings(value: string, numeral: string): Spelling[] {
  return ([".", ","] as const).flatMap((point) => {
    const [whole = "", fraction = ""] = numeral.replaceAll(point === "." ? "," : ".", "").split(point);
    const [factor] = factorsBetween(Math.abs(Number(value)), Number(`${whole}.${fraction}`));
    if (!factor) return [];
    const styles = [
      ...(factor === 1 ? (["given"] as const) : []),
      "fewest",
      "binary",
      Math.min(20, fraction.length),
    ] as const;
    const all = [false, true].flatMap((grouped) =>
      styles.map((decimals): Spelling => ({ as: "number", factor, decimals, point, grouped })),
    );
    const exact = all.filter((spelling) => spell(value, spelling) === numeral);
    // The last digits of a float are noise, which the checks allow for.
    const isNoisy = fraction.length > 6 && exact.length === 0;
    return isNoisy ? [{ as: "number", factor, decimals: "fewest", point, grouped: false }] : exact;
  });
}

function countSpellings(day: string, numeral: string): Spelling[] {
  const count = Number(numeral);
  const isThatDay = (each: number) =>
    daysCountedBy(each).some(({ year = 0, month, day: own }) => Date.UTC(year, month - 1, own) === Date.parse(day));
  if (!Number.isSafeInteger(count) || !isThatDay(count)) return [];
  const per_day = UNITS_IN_A_DAY.findLast((units) => count / units > 7000) ?? 1;
  return [{ as: "count", per_day, at_epoch: count - dayNumberOf(day) * per_day }];
}

function found(text: string, value: string, spellings: readonly Spelling[], finder: (spelled: string) => RegExp) {
  return [...Map.groupBy(spellings, (spelling) => spell(value, spelling))].flatMap(([spelled, same]) =>
    text.includes(spelled)
      ? [...text.matchAll(finder(spelled))].map(({ index }) => ({ at: index, text: spelled, spellings: same }))
      : [],
  );
}

const numerals = (text: string, spellingsOf: (numeral: string) => Spelling[]): Occurrence[] =>
  [...text.matchAll(NUMERAL)].map(({ 0: numeral, index }) => ({
    at: index,
    text: numeral,
    spellings: spellingsOf(numeral),
  }));

const FINDERS: Record<Value["kind"], (text: string, value: string) => Occurrence[]> = {
  text: (text, value) =>
    found(
      text,
      value,
      TEXT_FORM_NAMES.map((form) => ({ as: "text", form })),
      (spelled) => wholeWords([spelled]),
    ),
  number: (text, value) => numerals(text, (numeral) => numberSpellings(value, numeral)),
  date: (text, value) => [
    ...found(
      text,
      value,
      DATE_FORMATS.map((format) => ({ as: "date", format })),
      (spelled) => new RegExp(String.raw`(?<!\d)${RegExp.escape(spelled)}(?![\d\p{Ll}])`, "gu"),
    ),
    ...numerals(text, (numeral) => countSpellings(value, numeral)),
  ],
};

/** Of stretches that overlap, the longest counts. They come in the order of the text. */
export function withoutOverlaps<Found extends Pick<Occurrence, "at" | "text">>(all: readonly Found[]): Found[] {
  const kept: Found[] = [];
  for (const each of all.toSorted((left, right) => right.text.length - left.text.length)) {
    if (kept.every(({ at, text }) => at + text.length <= each.at || each.at + each.text.length <= at)) kept.push(each);
  }
  return kept.sort((left, right) => left.at - right.at);
}

/** Where a text may hold a value, in any of the encodings that are known. */
export const occurrencesIn = (text: string, { kind, demonstrated }: Value): Occurrence[] =>
  withoutOverlaps(FINDERS[kind](text, demonstrated).filter(({ spellings }) => spellings.length > 0));

/** A person writes a value as it is. Other cases, units and counts are an application's doing. */
export const isAsWritten = (spelling: Spelling): boolean =>
  spelling.as === "date" ||
  (spelling.as === "text" && spelling.form === "plain") ||
  (spelling.as === "number" && spelling.factor === 1);

export const writtenIn = (text: string, value: Value): Occurrence[] =>
  occurrencesIn(text, value)
    .map((each) => ({ ...each, spellings: each.spellings.filter(isAsWritten) }))
    .filter(({ spellings }) => spellings.length > 0);

/** `replacement` gives the text that takes a stretch's place, or undefined to leave it. */
export function replaced<Found extends Pick<Occurrence, "at" | "text">>(
  text: string,
  stretches: readonly Found[],
  replacement: (stretch: Found) => string | undefined,
): string {
  return stretches.reduceRight(
    (rest, each) => rest.slice(0, each.at) + (replacement(each) ?? each.text) + rest.slice(each.at + each.text.length),
    text,
  );
}
