import { z } from "zod";

export const noteSchema = z.object({
  code: z.enum([
    "nothing_saved",
    "outside_owned_paths",
    "unrelated_change",
    "binary_file",
    "unreadable_file",
    // Only stored drafts have this one.
    "too_many_changes",
    "not_compared",
    "no_prompt",
    "uncalibrated",
    "replay_failed",
    "read_after_quit",
    "value_not_stated",
    "stated_value_unchecked",
    "unguarded",
    "check_dropped",
    "cannot_tell_apart",
  ]),
  message: z.string(),
  file: z.string().optional(),
});

/** Something that the draft's author should know before trusting it. */
export type Note = z.infer<typeof noteSchema>;
