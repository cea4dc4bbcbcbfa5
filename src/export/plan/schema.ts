import { z } from "zod";

/** The home of the user on every computer that runs a bundle. Seeds are shipped in this spelling. */
export const COMPUTER_HOME = "/home/user";

export const relativePathSchema = z
  .string()
  .refine(
    (path) => !path.includes("\0") && path.split("/").every((name) => name !== "" && name !== "." && name !== ".."),
    "must be a relative path without empty, `.` or `..` parts",
  );

const modeSchema = z.int().min(0).max(0o777);
const architectureSchema = z.enum(["amd64", "arm64"]);

export const installPlanSchema = z.object({
  /** As apt takes them: `name`, or `name/release` for a vendor's package. */
  packages: z.array(z.string()),
  sources: z.array(
    z.object({
      uri: z.string(),
      suite: z.string(),
      components: z.array(z.string()),
      /** The signing key: its place beside the seed folder (`apt-keys/NAME.gpg`), and its retained content. */
      key: z.object({ path: relativePathSchema, sha256: z.string() }),
    }),
  ),
  /** A `.deb` file that the computer downloads to `to` and installs with dpkg. `architecture` is null for `all`. */
  download: z
    .object({
      url: z.string(),
      sha256: z.string(),
      to: relativePathSchema,
      architecture: architectureSchema.nullable(),
    })
    .nullable(),
  architectures: z.array(architectureSchema).min(1),
});

/** Plain text, or text around the computer's home, which is written as a path or as the path of a `file://` URL. */
export const wordSchema = z.union([
  z.string(),
  z.object({ before: z.string(), home: z.enum(["path", "url"]), after: z.string() }),
]);

export const launchPlanSchema = z.object({
  command: z.array(wordSchema).min(1),
  /** Set when the command holds a relative path. The application still starts if the folder is missing. */
  working_directory: wordSchema.nullable(),
  /** The class half of the main window's WM_CLASS, compared exactly. */
  window_class: z.string(),
});

export const seedFileSchema = z.object({
  path: relativePathSchema,
  /** Its name in the seed folder, where that cannot be `path` because a target would drop or alter such a name. */
  stored_as: relativePathSchema.optional(),
  mode: modeSchema,
  size: z.int().nonnegative(),
  sha256: z.string(),
  /** Set when the file spells the home, in this encoding, and must be respelled for any home but the computer's. */
  home_encoding: z.enum(["utf-8", "utf-16le", "utf-16be"]).optional(),
});

export const seedPlanSchema = z.object({
  files: z.array(seedFileSchema),
  /** Every folder, the empty ones included, parents first. */
  folders: z.array(z.object({ path: relativePathSchema, mode: modeSchema })),
  /** Symbolic links that stay inside the home. `target` is relative to the link's folder. */
  links: z.array(z.object({ path: relativePathSchema, target: z.string() })),
  dconf: z.object({
    /** The application's subtrees, such as `/org/xfce/mousepad/`. */
    subtrees: z.array(z.string()),
    /** Their starting keys, as `dconf dump /` prints them. */
    keyfile: z.string(),
  }),
});

/** What to install, how to launch, what is owned and what is seeded, in terms of no particular target. */
export const planSchema = z.object({
  name: z.string(),
  title: z.string(),
  install: installPlanSchema,
  launch: launchPlanSchema,
  /** Home-relative files and folders that hold the application's state. None lies within another. */
  owned_paths: z.array(relativePathSchema),
  seed: seedPlanSchema,
});

export type InstallPlan = z.infer<typeof installPlanSchema>;
export type Word = z.infer<typeof wordSchema>;
export type LaunchPlan = z.infer<typeof launchPlanSchema>;
export type SeedFile = z.infer<typeof seedFileSchema>;
export type SeedPlan = z.infer<typeof seedPlanSchema>;
export type Plan = z.infer<typeof planSchema>;

/** The text of a word on a computer whose home is `home`. */
export function spellWord(word: Word, home: string): string {
  if (typeof word === "string") return word;
  return word.before + (word.home === "url" ? home.split("/").map(encodeURIComponent).join("/") : home) + word.after;
}
