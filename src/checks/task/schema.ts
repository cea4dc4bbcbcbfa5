import { z } from "zod";
import { checkSchema, description, freedSchema, heldSchema } from "./check-schema";

export const TASK_FORMAT_VERSION = 2;
/** The prompt of a draft that was made without one. */
export const PLACEHOLDER_PROMPT = "Describe the task here.";

const MAX_WEIGHT = 1_000_000;

const goalSchema = z.strictObject({
  id: z.string().min(1).describe("Names the goal in results. Unique among the goals."),
  description: z.string().min(1).describe("One part of the work, in plain words."),
  weight: z
    .number()
    .refine((weight) => weight > 0 && weight <= MAX_WEIGHT, `must be above 0, and at most ${MAX_WEIGHT}`)
    .meta({ exclusiveMinimum: 0, maximum: MAX_WEIGHT })
    .optional()
    .describe("Its share of the score. Default: 1."),
  checks: z.array(z.string()).min(1).describe("The ids of the task's checks that must all pass."),
});

export type Goal = z.infer<typeof goalSchema>;

/** The fields of the entries of a task's lists, other than its checks. */
export const ENTRY_FIELDS: ReadonlyMap<unknown, [string, string[]]> = new Map([
  ["goals", ["a goal", Object.keys(goalSchema.shape)]],
  ["freed", ["a freed place", Object.keys(freedSchema.shape)]],
  ["held", ["a held choice", Object.keys(heldSchema.shape)]],
]);

/** It leaves room for the grade within the 300 s that a verifier has on Harbor. */
export const MAX_SAVE_MS = 120_000;

export const taskSchema = z.strictObject({
  $schema: z.string().optional(),
  format_version: z.literal([1, TASK_FORMAT_VERSION]).optional(),
  name: z
    .string()
    .regex(/^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$/, "must be up to 64 letters, digits, dots, dashes and underscores"),
  prompt: z.string().describe("What the agent is asked to do."),
  description,
  read_after: z
    .enum(["settle", "quit"])
    .optional()
    .describe("Grade once the files have settled (default), or once the application has quit."),
  saved_within_ms: z
    .record(z.string(), z.int().min(0).max(MAX_SAVE_MS))
    .optional()
    .describe("By file: how long after the last input it has been written, at the latest. `rea build` measures it."),
  goals: z.array(goalSchema).optional().describe("Earn the score. A check that is in no goal is a guard."),
  checks: z.array(checkSchema).min(1),
  freed: z.array(freedSchema).optional().describe("What the checks leave open on purpose. Only the audit reads it."),
  held: z.array(heldSchema).optional().describe("The choices that the checks hold. Only `rea eval` reads it."),
});

export type Task = z.infer<typeof taskSchema>;
