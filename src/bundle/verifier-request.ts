// What a bundle's verify.py sends to `rea check --from-verifier`. Bundles keep sending it, so it is a stored format.

import { z } from "zod";
import { messageOf, refusal } from "../core/errors";
import { isJsonObject } from "../core/json";
import { VERSION } from "../core/version";
import { seedFileSchema } from "./plan-schema";

const nonFileSchema = z.enum(["directory", "symlink", "other"]);

/** A path of the seed. dconf's database is given as the text of its keys. */
const seedEntrySchema = z.union([
  z.object({ state: z.literal("file"), deflated: z.string(), home_encoding: seedFileSchema.shape.home_encoding }),
  z.object({ state: z.literal("not_file"), type: nonFileSchema }),
  z.object({ state: z.literal("too_large"), size: z.number() }),
  z.object({ state: z.literal("unknown"), reason: z.string() }),
]);

/** The home as the computer served it. A file is its content in base64, its size if it is too large, or null if not sent. */
const stateSchema = z.object({
  home: z.string(),
  files: z.array(z.tuple([z.string(), z.union([z.string(), z.number()]).nullable()])),
  non_files: z.array(z.tuple([z.string(), nonFileSchema])),
  dconf: z.union([z.object({ keyfile: z.string() }), z.object({ error: z.string() })]).nullable(),
});

const requestSchema = z.object({
  /** Of the rea that validated the task. An older one may lack a reader, and would then fail a right solution. */
  rea_version: z.string(),
  task: z.unknown(),
  /** Null when the whole home counts. */
  served: z.object({ paths: z.array(z.string()), subtrees: z.array(z.string()) }).nullable(),
  /** Only what the task's guards read. */
  seed: z.array(z.tuple([z.string(), seedEntrySchema])),
  /** Null when `--home` names a folder. */
  state: stateSchema.nullable(),
});

export type SeedEntry = z.infer<typeof seedEntrySchema>;
export type ServedState = z.infer<typeof stateSchema>;
export type VerifierRequest = z.infer<typeof requestSchema>;

export function parseVerifierRequest(text: string): VerifierRequest {
  const invalid = (cause: string) =>
    refusal("request_invalid", `stdin holds no verifier's request: ${cause}`, "Run the bundle's verify.py instead.");
  let sent: unknown;
  try {
    sent = JSON.parse(text);
  } catch (error) {
    throw invalid(messageOf(error));
  }
  const needed = isJsonObject(sent) ? sent.rea_version : undefined;
  if (typeof needed === "string" && !Bun.semver.satisfies(VERSION, `>=${needed}`)) {
    const message = `The task was exported by rea ${needed}, and this is rea ${VERSION}.`;
    throw refusal("rea_too_old", message, `Install rea ${needed} or later.`);
  }
  const parsed = requestSchema.safeParse(sent, { jitless: true });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw invalid(`at /${issue?.path.join("/")}: ${issue?.message}`);
}
