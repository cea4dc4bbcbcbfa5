import { z } from "zod";

// Every path here is absolute and physical (no symbolic link in it), unless it is called `named`.

export const BASELINE = "baseline";
/** The checkpoints that a capture takes by itself. */
export const OWN_CHECKPOINTS: readonly string[] = [BASELINE, "stop", "time-limit", "exit"];

const count = z.number().int().nonnegative();
const absolutePath = z.string().regex(/^(?!.*\/\.\.?(\/|$))\//s, "expected an absolute path without . or ..");
export const sha256Schema = z.string().regex(/^[0-9a-f]{64}$/);

/** Compiling takes half a millisecond, and then checks an entry in a tenth of the time. */
const longList = <Entry extends z.ZodType>(entry: Entry) => z.compile(z.array(entry));

const REASONS_OF_FORMAT_1 = ["too_large", "content_budget", "changed_while_read", "unreadable"] as const;
const omissionReasonSchema = z.enum([...REASONS_OF_FORMAT_1, "secret", "disk_full"]);
export type OmissionReason = z.infer<typeof omissionReasonSchema>;

const fileVersionSchema = z.object({
  type: z.literal("file"),
  size: count,
  /** Permission bits. */
  mode: count,
  mtime_ms: z.number(),
  /** Names the bytes in content/. Null when they were omitted, or lay outside the content roots at the baseline. */
  sha256: sha256Schema.nullable(),
});

const nonFileVersionSchema = z.object({
  type: z.enum(["directory", "symlink", "other"]),
  /** What a symbolic link says, verbatim. */
  target: z.string().optional(),
  /** The permission bits of a directory. */
  mode: count.optional(),
});

const versionSchema = z.discriminatedUnion("type", [fileVersionSchema, nonFileVersionSchema]);
export type Version = z.infer<typeof versionSchema>;

/** `modified` also covers a file saved again with the same bytes: compare `sha256` to tell. */
const changeSchema = z.object({
  path: absolutePath,
  kind: z.enum(["created", "modified", "deleted", "retyped"]),
  before: versionSchema.nullable(),
  after: versionSchema.nullable(),
});
export type Change = z.infer<typeof changeSchema>;

const checkpointSchema = z.object({
  name: z.string(),
  /** Milliseconds since the launch; 0 for the baseline. */
  at_ms: count,
  /** While it runs, an application may not have written all that it will. At `exit` it has normally ended. */
  application_running: z.boolean(),
  entries: count,
  /** Directories that this walk did not list completely. What lies below them is unknown. */
  unlisted: z.array(z.object({ path: absolutePath, reason: z.enum(["unreadable", "mount_point", "max_entries"]) })),
  /** Against the previous checkpoint, sorted by path. Empty for the baseline. */
  changes: z.array(changeSchema),
  /** How many paths came or went where one of the two walks was incomplete. They are not among `changes`. */
  unconfirmed_changes: count,
});
export type Checkpoint = z.infer<typeof checkpointSchema>;

const rootSchema = z.object({
  /** Absolute, as the caller or the inventory spelled it. */
  named: absolutePath,
  path: absolutePath,
  /** What the first walk to see anything at `path` saw. Null when none did. */
  type: z.enum(["file", "directory", "symlink", "other"]).nullable(),
});
export type Root = z.infer<typeof rootSchema>;

const selectedPathSchema = rootSchema.extend({ origin: z.enum(["argument", "state_path"]) });
export type SelectedPath = z.infer<typeof selectedPathSchema>;

const limitsSchema = z.object({
  max_duration_seconds: z.number(),
  max_entries: count,
  max_file_bytes: count,
  max_content_bytes: count,
});
export type Limits = z.infer<typeof limitsSchema>;

export const stateSchema = z.object({
  /** What was walked: the home, and the content roots outside it. */
  roots: z.array(absolutePath),
  /** Files and folders, present or not, whose every file is in `baseline.files`. */
  content_roots: z.array(absolutePath),
  /** The whole home is a content root: all of it is the seed, and new files in its visible folders are documents. */
  whole_home: z.boolean(),
  /** The inventory's candidates, present or not. */
  state_directories: z.array(rootSchema),
  /** What the caller chose. The `-wal` and `-journal` paths beside them are content roots, but are not listed here. */
  selected_paths: z.array(selectedPathSchema),
  /** dconf's user database, which is always a content root. */
  dconf_database: rootSchema,
  /** Never walked: the output folder and the excludes. */
  excluded: z.array(absolutePath),
  limits: limitsSchema,
  baseline: z.object({
    files: longList(fileVersionSchema.extend({ path: absolutePath })),
    /** Under all of `roots`. */
    non_files: longList(nonFileVersionSchema.extend({ path: absolutePath })),
    /** Every file outside the content roots that is named like a database's log. Without this list none is ruled out. */
    other_logs: z.array(absolutePath).optional(),
  }),
  /** In order, `baseline` first. */
  checkpoints: z.array(checkpointSchema).min(1),
  /** Every file whose bytes should have been retained and were not. */
  omissions: z.array(
    z.object({
      checkpoint: z.string(),
      path: absolutePath,
      reason: omissionReasonSchema,
      detail: z.string().optional(),
    }),
  ),
  /** What content/ holds. */
  content: z.object({ files: count, bytes: count }),
});
export type CapturedState = z.infer<typeof stateSchema>;
export type Omission = CapturedState["omissions"][number];

/** The oldest format that can hold this state, so that an older rea reads every capture that it would understand. */
export function formatVersionFor({ omissions }: CapturedState): 1 | 2 {
  return omissions.every(({ reason }) => REASONS_OF_FORMAT_1.some((known) => known === reason)) ? 1 : 2;
}

export function withheldSecrets({ omissions }: CapturedState): Set<string> {
  return new Set(omissions.filter(({ reason }) => reason === "secret").map(({ path }) => path));
}
