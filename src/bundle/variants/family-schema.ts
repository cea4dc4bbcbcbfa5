import { z } from "zod";
import { refusal } from "../../core/errors";
import { refuseNewerFormat } from "../../core/format-version";
import { isJsonObject } from "../../core/json";
import { relativePathSchema } from "../plan-schema";
import { spellingSchema } from "./spellings";

export const FAMILY_FORMAT_VERSION = 2;
export const PARAMETER_KINDS = ["text", "number", "date"] as const;

const parameterSchema = z.object({
  name: z.string(),
  kind: z.enum(PARAMETER_KINDS),
  /** As every value is held here: a text, a decimal numeral, or a day such as `2024-03-15`. */
  demonstrated: z.string(),
  /** A value is one member of each list, joined. They are stored, so that no release changes what variant N is. */
  parts: z.array(z.array(z.string()).min(1)).min(1),
  /** Any two variants differ in one of the parameters that have this, so that neither's oracle solves the other. */
  distinguishes: z.boolean(),
  /** The files of the seed in which the value takes the demonstrated one's place. */
  seed_files: z.array(relativePathSchema),
});

/** What a mark in a template stands for. With `bare`, the mark is a whole JSON number. */
const slotSchema = z.object({ parameter: z.string(), spelling: spellingSchema, bare: z.boolean().optional() });

const familySchema = z.object({
  format_version: z.literal(FAMILY_FORMAT_VERSION),
  /** Of the task and of the seed on which it was proven. */
  task_sha256: z.string(),
  seed_sha256: z.string(),
  /** How many there are, the demonstration included. */
  variants: z.int().min(2),
  parameters: z.array(parameterSchema).min(1),
  varies_window: z.boolean(),
  slots: z.array(slotSchema),
  /** The task and the action log, with marks in their texts. */
  task: z.record(z.string(), z.unknown()),
  oracle: z.array(z.record(z.string(), z.unknown())).min(1),
});

export type Parameter = z.infer<typeof parameterSchema>;
export type Slot = z.infer<typeof slotSchema>;
export type Family = z.infer<typeof familySchema>;

export const FAMILY_INPUT = { code: "family_invalid", remedy: "Build the recipe again with --vary." };

/** `origin` names the family in an error. */
export function parseFamily(stored: unknown, origin: string): Family {
  refuseNewerFormat("family", origin, isJsonObject(stored) ? stored.format_version : undefined, FAMILY_FORMAT_VERSION);
  const damaged = (cause: string) => refusal(FAMILY_INPUT.code, `${origin} is damaged: ${cause}`, FAMILY_INPUT.remedy);
  const { data, error } = familySchema.safeParse(stored, { jitless: true });
  if (!data) throw damaged(`at /${error.issues[0]?.path.join("/")}: ${error.issues[0]?.message}`);
  const stray = data.slots.find(({ parameter }) => !data.parameters.some(({ name }) => name === parameter));
  if (stray) throw damaged(`a slot names ${stray.parameter}, which is none of its parameters.`);
  return data;
}
