export interface ProgressUpdate {
  phase: string;
  message: string;
  /** Something that a script can wait on. */
  event?: { kind: string } & Record<string, unknown>;
  /** Marks a passing count, drawn as a bar (or a spinner without `total`). Such updates may be dropped. */
  count?: { done: number; total?: number };
}

/** What every long operation receives from its caller. */
export interface Job {
  signal: AbortSignal;
  progress(update: ProgressUpdate): void;
}

export const QUIET_JOB: Job = { signal: new AbortController().signal, progress() {} };
