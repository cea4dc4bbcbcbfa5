import { z } from "zod";
import { counted } from "../core/counted";

/** The verdict that a fair task gives each kind of mutation. Survivors are listed in this order. */
export const MUTATION_KINDS = {
  undo: "fail",
  half_done: "fail",
  move_value: "fail",
  alter_value: "fail",
  drop_part: "fail",
  duplicate: "fail",
  alter_content: "fail",
  delete_content: "fail",
  add_content: "fail",
  reorder_content: "fail",
  add_property: "fail",
  empty_file: "fail",
  garbage_file: "fail",
  respell_number: "pass",
  split_runs: "pass",
  another_run: "pass",
} as const;

export type MutationKind = keyof typeof MUTATION_KINDS;

/** Build folders of rea 0.1.0 hold these too. */
const STORED_KINDS = ["renumber_ids", "change_timestamps"] as const;

const survivorSchema = z.object({
  kind: z.enum([...(Object.keys(MUTATION_KINDS) as MutationKind[]), ...STORED_KINDS]),
  expected: z.enum(["pass", "fail"]),
  verdict: z.enum(["pass", "fail", "undecided"]),
  file: z.string(),
  place: z.string().optional().describe("A pointer into the solution's view. Absent for the whole file."),
  description: z.string().describe("A whole sentence. It holds the user's text."),
});

/** The fields that are optional are absent from what rea 0.1.0 stored. */
export const auditSchema = z.object({
  mutations: z.int().describe("How many altered end states were graded, not counting those in freed places."),
  handled: z.int().describe("How many of them got the verdict that a fair grader gives."),
  score: z.number().nullable().describe("handled / mutations; null when there were none."),
  wrong_solutions: z
    .object({ tried: z.int(), failed: z.int() })
    .optional()
    .describe("The mutations that must fail, and how many of them did."),
  complete: z.boolean().optional().describe("Whether every mutation was tried, and not only a sample."),
  survivors: z.array(survivorSchema).describe("The first of the mutations that were not handled."),
  freed: z
    .array(
      z.object({
        by: z.enum(["choice", "prior", "format", "run", "unknown"]),
        because: z.string(),
        example: survivorSchema,
      }),
    )
    .optional()
    .describe("Each reason for which a mutation may pass, with one that did."),
  unreadable: z
    .array(z.object({ file: z.string(), reason: z.string() }))
    .optional()
    .describe("The changed documents whose content can be neither read nor held to its bytes."),
  note: z.string().optional().describe("Why the audit is incomplete."),
});

export type Audit = z.infer<typeof auditSchema>;
export type Survivor = z.infer<typeof survivorSchema>;
export type Excuse = Omit<NonNullable<Audit["freed"]>[number], "example">;

/** Why the audited task is not proven, in whole sentences. Empty when the audit found no such reason. */
export function auditShortfalls({ mutations, wrong_solutions, survivors, unreadable = [], note }: Audit): string[] {
  if (mutations === 0 && note) return [`The task could not be audited. ${note}`];
  const holes = survivors.filter(({ expected }) => expected === "fail");
  const count = wrong_solutions ? wrong_solutions.tried - wrong_solutions.failed : holes.length;
  const found = `The audit made ${counted(count, "wrong solution")} that the task does not fail, outside any freed place.`;
  return [
    ...holes.slice(0, 1).map(({ description }) => `${found} ${description}`),
    ...unreadable.map(({ file, reason }) => `The solution changes ${file}, which cannot be read: ${reason}`),
  ];
}
