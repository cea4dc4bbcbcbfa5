import { z } from "zod";

export const MUTATION_KINDS = {
  undo: "fail",
  alter_value: "fail",
  move_value: "fail",
  delete_content: "fail",
  add_content: "fail",
  empty_file: "fail",
  garbage_file: "fail",
  respell_number: "pass",
  split_runs: "pass",
  renumber_ids: "pass",
  change_timestamps: "pass",
} as const;

export type MutationKind = keyof typeof MUTATION_KINDS;

export const auditSchema = z.object({
  mutations: z.int().describe("How many altered end states were graded."),
  handled: z.int().describe("How many of them got the verdict that a fair grader gives."),
  score: z.number().nullable().describe("handled / mutations; null when there were none."),
  survivors: z.array(
    z.object({
      kind: z.enum(Object.keys(MUTATION_KINDS) as MutationKind[]),
      expected: z.enum(["pass", "fail"]),
      verdict: z.enum(["pass", "fail", "undecided"]),
      file: z.string(),
      description: z.string().describe("A whole sentence. It holds the user's text."),
    }),
  ),
  note: z.string().optional().describe("Why the audit is incomplete."),
});

export type Audit = z.infer<typeof auditSchema>;
