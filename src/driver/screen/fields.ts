import * as z from "zod";
import { messageOf, ReaError } from "../../core/errors";
import { isJsonObject } from "../../core/json";
import { nearestName } from "../../core/nearest-name";
import type { ScreenSize } from "../../core/screen-size";
import { modifiersFirst, parseChord } from "../x11/keysyms";

export const LIMITS = {
  actions: 1000,
  waitSeconds: 100,
  batchWaitSeconds: 300,
  repeat: 1000,
  notches: 1000,
  characters: 20_000,
  batchStrokes: 40_000,
  pathPoints: 1000,
  chordKeys: 8,
} as const;

export type Coordinate = [x: number, y: number];

/** What an action is read against: the screen, and where the actions before it leave the pointer. */
export interface Surface extends ScreenSize {
  cursor: Coordinate;
}

/** What is wrong with one field of an action. An empty `field` is the action as a whole. */
export class BadField extends Error {
  constructor(
    readonly field: string,
    problem: string,
  ) {
    super(problem);
  }
}

/** Reads an action's fields. A null counts as left out, which is how the vendors' SDKs write that. */
export function readFields<Fields>(schema: z.ZodType<Fields>, given: unknown): Fields {
  const present = isJsonObject(given)
    ? Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null))
    : given;
  const parsed = schema.safeParse(present, {
    error(issue) {
      if (issue.code === "unrecognized_keys") return "is not a field of this action";
      return issue.input === undefined ? "is missing" : undefined;
    },
  });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues as [z.core.$ZodIssue];
  const path = issue.code === "unrecognized_keys" ? [...issue.path, issue.keys[0]?.slice(0, 40)] : issue.path;
  throw new BadField(path.join("."), issue.message);
}

/** The row of `table` that `name` picks. `field` is where the name was given. */
export function rowNamed<Row>(table: Readonly<Record<string, Row>>, name: unknown, field: string): Row {
  if (typeof name === "string" && Object.hasOwn(table, name)) return table[name] as Row;
  const names = Object.keys(table);
  const choices = `Use one of ${names.join(", ")}`;
  if (typeof name !== "string") throw new BadField(field, `${name == null ? "is missing" : "is no text"}. ${choices}`);
  const nearest = nearestName(name, names);
  throw new BadField(field, `there is no "${name.slice(0, 40)}". ${nearest ? `Did you mean ${nearest}?` : choices}`);
}

/** The keys of `ctrl+s`, modifiers first. Spaces do not count, so `ctrl + Page Down` is a chord too. */
export function keysOf(chord: string): number[] {
  return modifiersFirst(parseChord([chord.replaceAll(" ", "") || chord.charAt(0)]));
}

function chordProblem(text: string): string | undefined {
  try {
    return keysOf(text).length > LIMITS.chordKeys ? `has more than ${LIMITS.chordKeys} keys` : undefined;
  } catch (error) {
    return `${messageOf(error)} ${error instanceof ReaError ? error.remediation : ""}`;
  }
}

export const chord = z
  .string()
  .max(200, { abort: true })
  .superRefine((text, context) => {
    const problem = chordProblem(text);
    if (problem) context.addIssue(problem);
  });

/** Keys to hold during a click. Models write an empty text for none. */
export const heldChord = z.preprocess((text) => (text === "" ? undefined : text), chord.optional()).optional();

export const typedText = z
  .string()
  .refine((text) => [...text].length <= LIMITS.characters, `is over ${LIMITS.characters} characters`)
  .refine((text) => text.isWellFormed(), "holds half a surrogate pair")
  .refine((text) => !/[^\P{Cc}\n\r\t\b]/u.test(text), "holds a control character that no key types");

export const seconds = z.number().min(0).max(LIMITS.waitSeconds, `is over ${LIMITS.waitSeconds} seconds`);
export const repeatCount = z.int().min(0).max(LIMITS.repeat, `is over ${LIMITS.repeat}`);
export const pixel = z.number().transform(Math.round);
export const coordinate = z.tuple([pixel, pixel], "must be [x, y]");

/** `point`, once it is certain to be on the screen. `fields` name it as a whole, or its x and its y. */
export function onScreen(point: Coordinate, { width, height }: ScreenSize, ...fields: string[]): Coordinate {
  const outside = [width, height].findIndex((side, axis) => !(Number(point[axis]) >= 0 && Number(point[axis]) < side));
  if (outside < 0) return point;
  const problem = `(${point.join(", ")}) is not on the screen, which is ${width}x${height}`;
  throw new BadField(fields[outside] ?? fields[0] ?? "", problem);
}
