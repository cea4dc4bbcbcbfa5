import { z } from "zod";

/** An error as commands print it and results store it. It is not in errors.ts, which must load without zod. */
export const errorSchema = z.object({
  code: z.string(),
  message: z.string(),
  remediation: z.string(),
  details: z.record(z.string(), z.unknown()).optional(),
});
