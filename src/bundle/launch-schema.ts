import { z } from "zod";

/** Stands for the home folder of the computer that runs the application: as a path, or percent-encoded for a URL. */
const homeSchema = z.object({ home: z.enum(["path", "url"]) });

/** Literal text, or pieces to join once the home is known. */
const wordSchema = z.union([z.string(), z.array(z.union([z.string(), homeSchema]))]);

export const launchPlanSchema = z.object({
  command: z.array(wordSchema).min(1),
  /** Null when nothing in the command depends on it. The application still starts when the folder is missing. */
  working_directory: wordSchema.nullable(),
  /** Both halves of the main window's WM_CLASS, exactly as captured. */
  window: z.object({ class: z.string(), instance: z.string().nullable() }),
  /** Whether Chromium's sandbox is off. */
  no_sandbox: z.boolean(),
});

export type LaunchPlan = z.infer<typeof launchPlanSchema>;
export type LaunchWord = z.infer<typeof wordSchema>;
export type WordPiece = string | z.infer<typeof homeSchema>;
