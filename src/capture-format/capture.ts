import { z } from "zod";
import { serviceSchema } from "../core/services";
import { type Application, applicationSchema } from "./application";
import { sessionSchema } from "./session";
import { stateSchema } from "./state";

/** The newest that this rea reads. */
export const CAPTURE_FORMAT_VERSION = 2;
export const CAPTURE_FILE = "capture.json";
export const CONTENT_FOLDER = "content";
/** Lies in the folder from the start of a capture until capture.json is published. */
export const UNFINISHED_MARKER = "capture.unfinished";

const hostSchema = z.object({
  /** $HOME as the application saw it. */
  home: z.string().startsWith("/"),
  /** The same folder without symbolic links: the spelling of the paths in `state`. */
  physical_home: z.string().startsWith("/"),
  user: z.string(),
  hostname: z.string(),
  /** ID, VERSION_ID and VERSION_CODENAME of os-release, such as `ubuntu`, `24.04` and `noble`. */
  distribution: z.string().nullable(),
  release: z.string().nullable(),
  codename: z.string().nullable(),
  /** In Debian's spelling: `amd64`, `arm64`. */
  architecture: z.string(),
});
export type CapturedHost = z.infer<typeof hostSchema>;

/** The `normalized_result` of capture.json. */
export const captureResultSchema = z.object({
  format_version: z.literal([1, CAPTURE_FORMAT_VERSION]),
  host: hostSchema,
  application: applicationSchema,
  /** In a private desktop: those that were started with it, in their order, and those that one of them all opened. */
  other_applications: z.array(applicationSchema).optional(),
  opened_applications: z.array(applicationSchema).optional(),
  /** Each with the apt package that brings its program, if one does. */
  services: z.array(serviceSchema.extend({ package: z.string().optional() })).optional(),
  /** Changed files, in their physical spelling, that were written while none of the application's processes wrote. */
  written_by_others: z.array(z.string()).optional(),
  session: sessionSchema,
  state: stateSchema,
});
export type CaptureResult = z.infer<typeof captureResultSchema>;

export function everyApplication({
  application,
  other_applications = [],
  opened_applications = [],
}: CaptureResult): Application[] {
  return [application, ...other_applications, ...opened_applications];
}
