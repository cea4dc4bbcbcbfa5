import { z } from "zod";
import { distributionSchema } from "../capture-format/application";

const architectureSchema = z.enum(["amd64", "arm64"]);

const repositorySchema = z.object({
  uri: z.string(),
  /** A flat repository's ends in `/`, and it has no components. */
  suite: z.string(),
  components: z.array(z.string()),
  /** The writer copies the capture's `content/<sha256>` to `path`, such as `apt-keys/example.com.gpg`. */
  key: z.object({ path: z.string(), sha256: z.string() }),
});

const downloadSchema = z.object({
  url: z.string(),
  sha256: z.string(),
  /** `vendor/<file>` */
  to: z.string(),
  /** Null for a package built for all architectures. */
  architecture: architectureSchema.nullable(),
});

/** How a fresh computer gets the application: add `sources`, install `apt`, then install `download` with dpkg. */
export const installPlanSchema = z.object({
  /** `host` installs nothing of the application: it runs only where it is installed already. */
  method: z.enum(["archive", "vendor", "package_file", "by_name", "host"]),
  base: distributionSchema,
  package: z.object({ name: z.string(), version: z.string() }).nullable(),
  /** Operands of `apt-get install`: `name`, `name/release` or `name=version`. */
  apt: z.array(z.string()),
  sources: z.array(repositorySchema),
  download: downloadSchema.nullable(),
  /** The architectures that the computer may have. */
  supports: z.array(architectureSchema).min(1),
});

export type InstallPlan = z.infer<typeof installPlanSchema>;
export type PlannedRepository = z.infer<typeof repositorySchema>;
export type PlannedDownload = z.infer<typeof downloadSchema>;
export type Architecture = z.infer<typeof architectureSchema>;
