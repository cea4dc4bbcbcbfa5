import { z } from "zod";
import { auditSchema } from "../audit/schema";
import type { CheckResult } from "../checks/result";
import { errorSchema } from "../core/error-schema";
import { QUIT_WAYS } from "../desktop/quit";

export const WITNESS_FORMAT_VERSION = 2;
export const WITNESS_FILE = "witness.json";

export const verdictSchema = z.enum(["pass", "fail", "undecided"]);
const milliseconds = z.number().nonnegative();

const checkResultSchema = z.looseObject({
  id: z.string(),
  kind: z.string(),
  verdict: verdictSchema,
  expected: z.string(),
  found: z.string(),
}) as unknown as z.ZodType<CheckResult>;

/** A test of the bundle's verify.py, which calls the same rea. It `agrees` when it reproduces each of the verdicts. */
const verifierAnswerSchema = z.object({
  status: z.enum(["agrees", "disagrees", "error", "not_run"]),
  verdict: verdictSchema.nullable(),
  reason: z.string().optional(),
});

export const VERIFIER_WORDS: Readonly<Record<VerifierAnswer["status"], string>> = {
  agrees: "works",
  disagrees: "misgrades",
  error: "crashed",
  not_run: "not run",
};

/** Paths are relative to the witness folder. */
export const stageSchema = z.object({
  /** Unique, and the name of the stage's folder. */
  name: z.string(),
  /** A `probe` is the demonstration with steps left out. It is graded from the home that the build kept. */
  kind: z.enum(["seed", "open_and_close", "solution", "pass", "fail", "probe", "reset"]),
  /** What a probe did, in plain words. It holds the user's text. */
  description: z.string().optional(),
  /** Absolute. */
  script: z.string().nullable(),
  expected: z.enum(["pass", "fail"]),
  /** `broken`: the verdict is the opposite of `expected`, or verify.py gives another. `error`: something crashed. */
  status: z.enum(["held", "broken", "undecided", "error", "not_run"]),
  /** Why, in a sentence, for every status but `held`. */
  reason: z.string().optional(),
  verdict: verdictSchema.nullable(),
  /** As in a grade. Absent in format 1, and without a verdict. */
  score: z.number().nullable().optional(),
  goals: z.array(z.object({ id: z.string(), description: z.string(), verdict: verdictSchema })).optional(),
  checks: z.array(checkResultSchema),
  verifier: verifierAnswerSchema,
  /** What it took to end the application. Null when it was graded while running. */
  quit: z.enum(QUIT_WAYS).nullable(),
  /** When the window was ready, and when the files had come to rest after the stage's script. */
  screenshots: z.object({ before: z.string().nullable(), after: z.string().nullable() }),
  /** The home as it was graded. */
  home: z.string().nullable(),
  timings_ms: z.object({
    boot: milliseconds,
    script: milliseconds,
    settle: milliseconds,
    grade: milliseconds,
    total: milliseconds,
  }),
  error: errorSchema.optional(),
});

/** `partial`: every stage that ran held, but `reasons` say what that leaves unproven. Otherwise the worst status of a stage. */
export const OUTCOMES = ["proven", "partial", "undecided", "broken", "error"] as const;

/** The `normalized_result` of witness.json. */
export const witnessResultSchema = z.object({
  format_version: z.literal([1, WITNESS_FORMAT_VERSION]),
  /** The application's name. */
  title: z.string(),
  task: z.object({ name: z.string(), prompt: z.string(), read_after: z.enum(["settle", "quit"]) }),
  outcome: z.enum(OUTCOMES),
  /** What keeps the task from being proven even if every stage holds, each in a sentence. */
  reasons: z.array(z.string()).default([]),
  stages: z.array(stageSchema),
  /** Of the solution's end state. Null when the solution did not run or did not pass. */
  audit: auditSchema.nullable(),
  duration_ms: milliseconds,
});

export type VerifierAnswer = z.infer<typeof verifierAnswerSchema>;
export type Stage = z.infer<typeof stageSchema>;
export type Outcome = (typeof OUTCOMES)[number];
export type WitnessResult = z.infer<typeof witnessResultSchema>;
