import { z } from "zod";
import { BUILD_FILE, BUILD_FORMAT_VERSION, buildResultSchema } from "../build-format/build";
import { WITNESS_FILE, WITNESS_FORMAT_VERSION, witnessResultSchema } from "../build-format/witness";
import { refusal } from "../core/errors";
import { EVIDENCE_SCHEMA_VERSION } from "../core/evidence";
import { refuseNewerFormat } from "../core/format-version";
import { folderTree } from "../host/folder-tree";
import { readRecord } from "../host/input-file";
import { join } from "../host/path";

const versionsSchema = z.object({
  schema_version: z.unknown(),
  normalized_result: z.object({ format_version: z.unknown() }),
});

/** The Evidence in `folder`/`file`. Undefined when there is no such file; refuses one that is damaged or too new. */
function readEvidence<Result>(folder: string, file: string, result: z.ZodType<Result>, newest: number) {
  const path = join(folder, file);
  const kind = { code: "record_damaged", remedy: "Restore it from a copy, or make it again." };
  const damaged = (cause: string) => refusal(kind.code, `${path} cannot be read: ${cause}.`, kind.remedy);
  const reading = folderTree(folder).read(file);
  if (reading.state === "absent") return undefined;
  if (reading.state !== "file")
    throw damaged(reading.state === "unknown" ? reading.reason : "it is no file of at most 64 MiB");
  const stored = readRecord(path, kind, reading.bytes);
  const versions = versionsSchema.safeParse(stored).data;
  refuseNewerFormat("Evidence", path, versions?.schema_version, EVIDENCE_SCHEMA_VERSION);
  refuseNewerFormat(file.replace(".json", ""), path, versions?.normalized_result.format_version, newest);
  const { data, error } = z
    .object({
      evidence_id: z.string(),
      subject: z.object({ local_path: z.string().optional() }),
      limitations: z.array(z.string()),
      normalized_result: result,
    })
    .safeParse(stored);
  if (data) return data;
  throw damaged(`at ${error.issues[0]?.path.join(".")}: ${error.issues[0]?.message}`);
}

export const readWitness = (folder: string) =>
  readEvidence(folder, WITNESS_FILE, witnessResultSchema, WITNESS_FORMAT_VERSION);
export const readBuild = (folder: string) => readEvidence(folder, BUILD_FILE, buildResultSchema, BUILD_FORMAT_VERSION);

const choiceSchema = z.object({
  id: z.string(),
  description: z.string(),
  held: z.boolean(),
  because: z.string(),
  statement: z.string(),
});
const draftSchema = z.object({
  notes: z.array(z.object({ message: z.string(), file: z.string().optional() })),
  choices: z.array(choiceSchema).default([]),
});
export const readDraft = (folder: string, file: string) => readEvidence(folder, file, draftSchema, 1);

export type DraftChoice = z.infer<typeof choiceSchema>;
export type WitnessRecord = NonNullable<ReturnType<typeof readWitness>>;
export type BuildRecord = NonNullable<ReturnType<typeof readBuild>>;

/** The recipe that was built in the record's own folder. Undefined for the record of a folder of several builds. */
export function ownRecipeOf({ subject, normalized_result }: BuildRecord) {
  return normalized_result.recipes.find(({ folder }) => folder === subject.local_path);
}
