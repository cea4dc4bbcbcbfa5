import { z } from "zod";
import { dayNumberOf, dayOfNumber, PLAIN, type Spelling } from "../../bundle/variants/spellings";
import { holdsWhole } from "../../bundle/variants/whole-words";
import { datesIn } from "../../draft/values/dates";
import { numbersIn } from "../../draft/values/numbers";
import type { Candidate } from "./candidate";
import { occurrencesIn, writtenIn } from "./occurrences";

/** A wider range is sampled at even steps. */
const MOST_LISTED_VALUES = 5000;
const MOST_DECIMALS = 6;
const LARGEST = 1e9;

const oneValue = z.union(
  [
    z
      .string()
      .min(1, "must not be empty")
      .refine((text) => !/[\p{Cc}\p{Cs}\ufdd0-\ufdef]/u.test(text), "must be one line without control characters")
      .refine((text) => text === text.trim(), "must not start or end with a space"),
    z.number(),
  ],
  "must be a text or a number",
);
const bound = z.number().min(0, "must not be negative; leave the sign to the prompt").max(LARGEST);

const parameterSchema = z.strictObject({
  demonstrated: oneValue.describe("The value as the prompt has it"),
  typed: oneValue.optional().describe("What the demonstration typed for it, where that is spelled otherwise"),
  values: z.array(oneValue).min(1, "must not be empty").max(MOST_LISTED_VALUES).optional(),
  min: bound.optional(),
  max: bound.optional(),
  decimals: z.int().min(0).max(MOST_DECIMALS).optional().describe("Default: as many as `demonstrated` has"),
});

export const parametersSchema = z
  .record(
    z.string().regex(/^[\w-]{1,64}$/, "must be named with letters, digits, dashes and underscores"),
    parameterSchema,
  )
  .refine((parameters) => Object.keys(parameters).length > 0, "must not be empty");

type GivenParameter = z.infer<typeof parameterSchema>;
export type GivenParameters = z.infer<typeof parametersSchema>;

type Reading = Pick<Candidate, "kind" | "demonstrated" | "spelling">;

const twoDigits = (number: number): string => String(number).padStart(2, "0");

/** What a stated value is. A day whose month could be either field, or that has no year, is only a text. */
export function readingOf(stated: string): Reading {
  const [date] = datesIn(stated);
  const [day, ...otherDays] = date?.spelled === stated ? date.readings : [];
  const [number] = numbersIn(stated);
  const decimals = /[.,](\d{1,2}|\d{4,})$|^\d*\.(\d{3})$/.exec(stated)?.slice(1).join("").length ?? 0;
  const value =
    day?.year && otherDays.length === 0
      ? ({ kind: "date", demonstrated: `${day.year}-${twoDigits(day.month)}-${twoDigits(day.day)}` } as const)
      : number?.spelled === stated
        ? ({ kind: "number", demonstrated: (number.readings[0] ?? 0).toFixed(decimals) } as const)
        : undefined;
  const spelling: Spelling | undefined =
    value && writtenIn(stated, value).find(({ text }) => text === stated)?.spellings[0];
  return value && spelling ? { ...value, spelling } : { kind: "text", demonstrated: stated, spelling: PLAIN };
}

function rangeOf(min: number, max: number, decimals: number): string[] {
  const units = (number: number) => Number((number * 10 ** decimals).toPrecision(15));
  const [first, last] = [Math.ceil(units(min)), Math.floor(units(max))];
  const step = Math.max(1, Math.ceil((last - first + 1) / MOST_LISTED_VALUES));
  const length = Math.floor((last - first) / step) + 1;
  return Array.from({ length }, (_, at) => ((first + at * step) / 10 ** decimals).toFixed(decimals));
}

function statedIn(prompt: string, { demonstrated }: GivenParameter): string {
  const number = numbersIn(prompt).find(({ readings }) => readings[0] === demonstrated);
  return number?.spelled ?? String(demonstrated);
}

/** A parameter is a number only if all its values are. */
export function readParameter(parameter: GivenParameter, prompt: string) {
  const { values, min, max, decimals } = parameter;
  const stated = statedIn(prompt, parameter);
  const reading = readingOf(stated);
  const ownDecimals = reading.demonstrated.split(".")[1]?.length ?? 0;
  if (!values) return { ...reading, stated, given: rangeOf(min ?? 0, max ?? 0, decimals ?? ownDecimals) };
  // JSON drops the zero that ends 12.50.
  const padded = (value: string | number) =>
    typeof value === "number" && Number(value.toFixed(ownDecimals)) === value
      ? value.toFixed(ownDecimals)
      : String(value);
  const readings = values.map((value) => readingOf(padded(value)));
  return readings.every(({ kind }) => kind === reading.kind)
    ? { ...reading, stated, given: readings.map((each) => each.demonstrated) }
    : { kind: "text" as const, demonstrated: stated, spelling: PLAIN, stated, given: values.map(String) };
}

function isDay(text: string): boolean {
  const { kind, demonstrated: day } = readingOf(text);
  return kind === "date" && dayOfNumber(dayNumberOf(day) || 0) === day;
}

function problemOf(parameter: GivenParameter, prompt: string): [field: string, cause: string] | undefined {
  const { values, min, max, decimals, typed } = parameter;
  if (values && (min ?? max ?? decimals) !== undefined)
    return ["values", "excludes min, max and decimals. Give a list or a range."];
  if (!values && (min === undefined || max === undefined))
    return [
      min === undefined ? (max === undefined ? "values" : "min") : "max",
      "is missing. Give values, or min and max.",
    ];
  if (min !== undefined && max !== undefined && min > max) return ["min", `is above max: ${min} > ${max}. Swap them.`];
  const read = readParameter(parameter, prompt);
  const isStated =
    read.kind === "text"
      ? holdsWhole(prompt, read.stated)
      : writtenIn(prompt, read).some(({ text }) => text === read.stated);
  if (!isStated)
    return ["demonstrated", `the prompt does not hold ${JSON.stringify(read.stated)}. Spell it as the prompt does.`];
  const noDay = readingOf(read.stated).kind === "date" && values?.find((value) => !isDay(String(value)));
  if (noDay)
    return ["values", `${JSON.stringify(noDay)} is no day of the calendar. Write it as 2024-03-15 is written.`];
  if (!values && read.kind !== "number") return ["demonstrated", "is no number, so it has no range. Give values."];
  if (read.given.every((value) => value === read.demonstrated))
    return [values ? "values" : "max", "leaves no value but the demonstrated one. Give others."];
  if (typed !== undefined && occurrencesIn(String(typed), read).length === 0)
    return [
      "typed",
      `is no spelling of ${JSON.stringify(read.stated)} that rea can write for another value. Leave it out.`,
    ];
  return undefined;
}

/** The first that is wrong, with its path in the recipe. */
export function parameterProblem(parameters: GivenParameters, prompt: string) {
  const entries = Object.entries(parameters);
  for (const [at, [name, parameter]] of entries.entries()) {
    const twin = entries.slice(0, at).find(([, other]) => statedIn(prompt, other) === statedIn(prompt, parameter));
    const problem = twin
      ? ["demonstrated", `is also that of ${twin[0]}. Keep one of them.`]
      : problemOf(parameter, prompt);
    if (problem) return { path: ["parameters", name, problem[0] ?? ""], cause: problem[1] ?? "" };
  }
  return undefined;
}
