import type { Limits } from "../capture-format/state";
import type { Variables } from "../host/programs";
import type { Company } from "./company";

export interface CaptureRequest {
  desktopEntry?: string;
  executable?: string;
  output: string;
  arguments: readonly string[];
  statePaths: readonly string[];
  excludes: readonly string[];
  windowClasses: readonly string[];
  packageFile?: string;
  /** Only in a private desktop, where every window is the task's. */
  company?: Company | undefined;
  /** Awaited between the baseline and the launch. */
  beforeLaunch?: (() => Promise<void>) | undefined;
  wholeHome: boolean;
  keepSecrets: boolean;
  /** What is left out comes from config.ini, and then from the defaults. */
  limits: Partial<Limits>;
  env: Variables;
  cwd: string;
  /** Checkpoint and stop lines. It is first read after the launch. */
  input: AsyncIterable<Uint8Array>;
  /** Whether a person types those lines, who can also answer a question of the application. */
  atTerminal: boolean;
}

export const DEFAULT_LIMITS: Limits = {
  max_duration_seconds: 3600,
  max_entries: 250_000,
  max_file_bytes: 64 * 1024 ** 2,
  max_content_bytes: 1024 ** 3,
};

export function limitsOf(flags: Partial<Limits>, standing: Partial<Limits>): Limits {
  const limits = { ...DEFAULT_LIMITS };
  for (const name of Object.keys(limits) as (keyof Limits)[])
    limits[name] = flags[name] ?? standing[name] ?? limits[name];
  return limits;
}
