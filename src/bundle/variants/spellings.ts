import { z } from "zod";

const TEXT_FORMS = {
  plain: (text: string) => text,
  lower_case: (text: string) => text.toLowerCase(),
  upper_case: (text: string) => text.toUpperCase(),
  underscores: (text: string) => text.replaceAll(" ", "_"),
  hyphens: (text: string) => text.toLowerCase().replaceAll(" ", "-"),
  url: (text: string) => encodeURIComponent(text.toWellFormed()),
  xml: (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;"),
  backslashes: (text: string) => text.replace(/["\\]/g, "\\$&"),
};
export const TEXT_FORM_NAMES = Object.keys(TEXT_FORMS) as (keyof typeof TEXT_FORMS)[];

/** How a value is written in one place. */
export const spellingSchema = z.discriminatedUnion("as", [
  z.object({ as: z.literal("text"), form: z.enum(TEXT_FORM_NAMES) }),
  z.object({
    as: z.literal("number"),
    /** 100 for cents. */
    factor: z.number().positive(),
    /** `given`: as many as the value has. `binary`: the 17 digits with which C prints a double. */
    decimals: z.union([z.enum(["given", "fewest", "binary"]), z.int().min(0).max(20)]),
    point: z.enum([".", ","]),
    grouped: z.boolean(),
  }),
  /** In the letters of Unicode's date patterns, with `o` for the ending of an ordinal. */
  z.object({ as: z.literal("date"), format: z.string() }),
  /** A day as a number: the units in a day, and the count on 1 January 1970. */
  z.object({ as: z.literal("count"), per_day: z.int().positive(), at_epoch: z.int() }),
  /** By value: what the application computed from it when the build played that value. */
  z.object({ as: z.literal("replayed"), results: z.record(z.string(), z.string()) }),
]);

export type Spelling = z.infer<typeof spellingSchema>;

export const PLAIN: Spelling = { as: "text", form: "plain" };

export const MS_PER_DAY = 86_400_000;
const MONTHS = "January February March April May June July August September October November December".split(" ");

/** Days since 1 January 1970. */
export const dayNumberOf = (day: string): number => Date.parse(day) / MS_PER_DAY;
export const dayOfNumber = (number: number): string => new Date(number * MS_PER_DAY).toISOString().slice(0, 10);

function numeral(value: string, { factor, decimals, point, grouped }: Extract<Spelling, { as: "number" }>): string {
  const scaled = Number((Number(value) * factor).toPrecision(15));
  const digits =
    typeof decimals === "number"
      ? scaled.toFixed(decimals)
      : { given: value, fewest: String(scaled), binary: scaled.toPrecision(17).replace(/\.0*$|(?<=\.\d*)0+$/, "") }[
          decimals
        ];
  const [whole = "", fraction] = digits.split(".");
  const groups = grouped ? whole.replace(/\B(?=(\d{3})+$)/g, point === "." ? "," : ".") : whole;
  return fraction === undefined ? groups : groups + point + fraction;
}

function writtenDay(value: string, format: string): string {
  const [yyyy = "", MM = "", dd = ""] = value.split("-");
  const [day, month] = [Number(dd), MONTHS[Number(MM) - 1] ?? ""];
  const o = (day < 11 || day > 13 ? ["th", "st", "nd", "rd"][day % 10] : undefined) ?? "th";
  const fields = { yyyy, yy: yyyy.slice(2), MMMM: month, MMM: month.slice(0, 3), MM, M: Number(MM), dd, d: day, o };
  return format.replace(/yyyy|yy|M{1,4}|dd?|(?<=d)o/g, (field) => String(fields[field as keyof typeof fields]));
}

export function spell(value: string, spelling: Spelling): string {
  switch (spelling.as) {
    case "text":
      return TEXT_FORMS[spelling.form](value);
    case "number":
      return numeral(value, spelling);
    case "date":
      return writtenDay(value, spelling.format);
    case "count":
      return String(dayNumberOf(value) * spelling.per_day + spelling.at_epoch);
    case "replayed":
      return spelling.results[value] ?? "";
  }
}
