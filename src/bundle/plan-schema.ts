import { z } from "zod";
import { servicesSchema } from "../core/services";
import { installPlanSchema } from "./install-schema";
import { launchPlanSchema } from "./launch-schema";

/** The home of the user on every computer that runs a bundle. Seeds are shipped in this spelling. */
export const COMPUTER_HOME = "/home/user";

export const relativePathSchema = z
  .string()
  .refine(
    (path) => !path.includes("\0") && path.split("/").every((name) => name !== "" && name !== "." && name !== ".."),
    "must be a relative path without empty, `.` or `..` parts",
  );

const modeSchema = z.int().min(0).max(0o777);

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

const seedPlanSchema = z.object({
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
  /** Those that start with it, in their order. */
  other_applications: z
    .array(z.object({ title: z.string(), launch: launchPlanSchema }))
    .min(1)
    .optional(),
  /** The ids of the desktop entries that those may open. */
  opened_applications: z.array(z.string()).optional(),
  services: servicesSchema.optional(),
  /** Whether a dialog of the window class counts as the main window, because the application showed nothing else. */
  main_window_is_dialog: z.boolean().default(false),
  /** Home-relative files and folders that hold the application's state. None lies within another. */
  owned_paths: z.array(relativePathSchema),
  seed: seedPlanSchema,
});

export type SeedFile = z.infer<typeof seedFileSchema>;
export type SeedPlan = z.infer<typeof seedPlanSchema>;
export type Plan = z.infer<typeof planSchema>;

/** All that start with the desktop. The first has the focus. */
export function applicationsIn({
  title,
  launch,
  other_applications = [],
}: Omit<Plan, "seed">): Pick<Plan, "title" | "launch">[] {
  return [{ title, launch }, ...other_applications];
}
