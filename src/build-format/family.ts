import { z } from "zod";
import { PARAMETER_KINDS } from "../bundle/variants/family-schema";
import { verdictSchema } from "./witness";

/** One variant of the proof. It holds when only its own oracle passes. */
const sampleSchema = z.object({
  variant: z.int(),
  prompt: z.string(),
  seed: verdictSchema,
  oracle: verdictSchema,
  /** Of the oracle of the variant before it. Before variant 1 comes the demonstration. */
  other_oracle: verdictSchema,
  /** After its own oracle. Relative to the build folder. */
  screenshot: z.string().nullable(),
});

/** What a build found when it varied its task. All texts are the user's. */
export const familyResultSchema = z.object({
  /** The demonstration is one of them, so a task that is no family has 1. */
  variants: z.int().min(1),
  /** Why the task is no family. */
  reason: z.string().optional(),
  parameters: z.array(
    z.object({
      name: z.string(),
      kind: z.enum(PARAMETER_KINDS),
      /** As the prompt has it, and so too `lowest` and `highest`. */
      demonstrated: z.string(),
      values: z.int(),
      lowest: z.string(),
      highest: z.string(),
      /** Each place in words, with its encoding. */
      lands: z.array(z.string()),
    }),
  ),
  varies_window: z.boolean(),
  /** Results that the application computes are checked through their formulas. */
  through_formulas: z.boolean(),
  dropped: z.array(z.object({ name: z.string(), demonstrated: z.string(), reason: z.string() })),
  samples: z.array(sampleSchema),
  /** How many episodes it rests on. */
  episodes: z.int(),
});

export type Sample = z.infer<typeof sampleSchema>;
export type FamilyResult = z.infer<typeof familyResultSchema>;
