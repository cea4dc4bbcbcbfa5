import { z } from "zod";
import { refusal } from "../../core/errors";
import type { Start } from "./start";

const share = z.number().min(0).max(1);
const startSchema = z.object({
  renames: z.array(z.object({ from: z.string().min(1), to: z.string() })),
  files: z.array(z.string()),
  window: z.object({ x: share, y: share, width: share, height: share }).optional(),
});

/** A start as one word that no shell reads anything into. A Harbor task hands it so to the image that all variants share. */
export const startAsWord = (start: Start): string => Buffer.from(JSON.stringify(start)).toString("base64url");

export function startFromWord(word: string): Start {
  try {
    return startSchema.parse(JSON.parse(Buffer.from(word, "base64url").toString()));
  } catch {
    throw refusal("start_invalid", "--start is not a variant's start.", "Use the command in the task's task.toml.");
  }
}
