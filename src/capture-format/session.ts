import { z } from "zod";

/** Milliseconds since the launch. */
const moment = z.number().int().nonnegative();
const seen = { first_seen_ms: moment, last_seen_ms: moment };

/** A window is recorded once for each class under which it belonged to the application. */
const windowSchema = z.object({
  id: z.string(),
  /** The two halves of WM_CLASS, such as `mousepad` and `Mousepad`. */
  instance: z.string().nullable(),
  class: z.string().nullable(),
  pid: z.number().int().nullable(),
  matched_by: z.enum(["pid", "class"]),
  /** _NET_WM_WINDOW_TYPE in lower case without its prefix: `normal`, `dialog`, `splash`… */
  types: z.array(z.string()),
  skips_taskbar: z.boolean(),
  transient: z.boolean(),
  titles: z.array(z.object({ title: z.string(), at_ms: moment })),
  ...seen,
});
export type CapturedWindow = z.infer<typeof windowSchema>;

const processSchema = z.object({
  pid: z.number().int(),
  /** In clock ticks since boot. With `pid`, the process's identity. */
  start_time: z.number(),
  parent_pid: z.number().int(),
  executable: z.string().nullable(),
  command: z.array(z.string()),
  /** The launched process, or one that descends from it. */
  started_by_capture: z.boolean(),
  ...seen,
});
export type CapturedProcess = z.infer<typeof processSchema>;

const openFileSchema = z.object({ path: z.string(), written: z.boolean(), ...seen });
export type OpenFile = z.infer<typeof openFileSchema>;

export const sessionSchema = z.object({
  started_at: z.string(),
  duration_ms: moment,
  end_reason: z.enum(["stop", "time_limit", "exit", "cancelled"]),
  /** When the application's first window was seen. */
  first_window_ms: moment.nullable(),
  /** The class of the main window: the ordinary window that stayed longest. Null when no window had a class. */
  window_class: z.string().nullable(),
  windows: z.array(windowSchema),
  processes: z.array(processSchema),
  /** Regular files under the walked roots, in their physical spelling. */
  open_files: z.array(openFileSchema),
  /** How the launched process ended. Both are null when it had not. */
  exit: z.object({ code: z.number().int().nullable(), signal: z.string().nullable() }),
  /** The last 8 KiB. */
  stderr_tail: z.string(),
  /** Pids that were sent SIGTERM, that then needed SIGKILL, and that outlived both or were left running. */
  cleanup: z.object({ terminated: z.array(z.number()), killed: z.array(z.number()), remaining: z.array(z.number()) }),
});
export type CapturedSession = z.infer<typeof sessionSchema>;
export type EndReason = CapturedSession["end_reason"];
