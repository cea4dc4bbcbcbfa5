import { z } from "zod";
import { errorSchema } from "../core/error-schema";
import { familyResultSchema } from "./family";
import { OUTCOMES, witnessResultSchema } from "./witness";

export const BUILD_FORMAT_VERSION = 2;
export const BUILD_FILE = "build.json";

export const stepSchema = z.object({
  name: z.enum(["capture", "runs", "draft", "vary", "export", "witness"]),
  /** `kept`: an earlier build had finished it from the same inputs. */
  status: z.enum(["done", "kept", "failed", "not_run"]),
  /** For a step that was kept, what it took in the build that finished it. */
  duration_ms: z.number().nonnegative(),
});

/** The runs that are derived from the demonstration's action log. */
export const PROBE_KINDS = ["replay", "save_only", "wander", "cancel", "omit"] as const;

/** One run of the application before the draft. Its home was taken after the application had closed. */
export const runSchema = z.object({
  name: z.string(),
  kind: z.enum(["demonstration", "open_and_close", "idle", "pass", "fail", ...PROBE_KINDS]),
  /** What a probe did, in plain words. It holds the user's text. */
  description: z.string().optional(),
  /** Null when the run failed or went astray. What it would have shown is then unknown. */
  home: z.string().nullable(),
  /** Why the draft does not use the run. */
  reason: z.string().optional(),
  /** Its home lacks some of the demonstration's result, so it is a stage of the witness. */
  must_fail: z.boolean().optional(),
  screenshots: z.object({ before: z.string().nullable(), after: z.string().nullable() }),
});

/** Paths are relative to `folder`. */
const recipeBuildSchema = z.object({
  name: z.string(),
  /** `recipe` and `folder` are absolute. */
  recipe: z.string(),
  folder: z.string(),
  outcome: z.enum(OUTCOMES),
  steps: z.array(stepSchema),
  runs: z.array(runSchema),
  task_source: z.enum(["draft", "draft_with_examples", "recipe", "edited_draft"]).nullable(),
  /** Null for what the build did not reach. `draft` and `export` are those commands' Evidence. */
  files: z.object({
    capture: z.string().nullable(),
    draft: z.string().nullable(),
    task: z.string().nullable(),
    export: z.string().nullable(),
    bundle: z.string().nullable(),
    witness: z.string().nullable(),
  }),
  /** Only a build that was asked for a family has it, and the step `vary`. */
  family: familyResultSchema.optional(),
  /** Its own paths are relative to `files.witness`. */
  witness: witnessResultSchema.nullable(),
  /** What stopped the build. */
  error: errorSchema.optional(),
  limitations: z.array(z.string()),
  duration_ms: z.number().nonnegative(),
});

/** The `normalized_result` of build.json. Each recipe's folder has one for itself, and their parent one for all. */
export const buildResultSchema = z.object({
  format_version: z.literal([1, BUILD_FORMAT_VERSION]),
  outcome: z.enum(OUTCOMES),
  learned_from_examples: z.boolean(),
  recipes: z.array(recipeBuildSchema),
});

export type Step = z.infer<typeof stepSchema>;
export type BuildRun = z.infer<typeof runSchema>;
export type RecipeBuild = z.infer<typeof recipeBuildSchema>;
export type BuildResult = z.infer<typeof buildResultSchema>;
