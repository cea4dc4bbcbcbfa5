import { z } from "zod";
import { applicationSchema } from "./application";
import { sessionSchema } from "./session";
import { stateSchema } from "./state";

/** The newest that this rea reads. */
export const CAPTURE_FORMAT_VERSION = 2;
export const CAPTURE_FILE = "capture.json";
export const CONTENT_FOLDER = "content";
/** Lies in the folder from the start of a capture until capture.json is published. */
export const UNFINISHED_MARKER = "capture.unfinished";

export const hostSchema = z.object({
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
  session: sessionSchema,
  state: stateSchema,
});
export type CaptureResult = z.infer<typeof captureResultSchema>;
