import { ExitStatus } from "./exit-status";

export type ErrorDetails = Readonly<Record<string, unknown>>;

export interface ErrorJson {
  code: string;
  message: string;
  remediation: string;
  details?: ErrorDetails;
}

/** An error meant for the user. `code` is stable; `message` names the cause and `remediation` the next step. */
export class ReaError extends Error {
  constructor(
    readonly exitStatus: ExitStatus,
    readonly code: string,
    message: string,
    readonly remediation: string,
    readonly details?: ErrorDetails,
  ) {
    super(message);
  }

  toJSON(): ErrorJson {
    const { code, message, remediation, details } = this;
    return { code, message, remediation, ...(details && { details }) };
  }
}

/** The request was turned down and nothing was changed. */
export function refusal(code: string, message: string, remediation: string, details?: ErrorDetails): ReaError {
  return new ReaError(ExitStatus.refused, code, message, remediation, details);
}

/** Work had begun and could not be finished. */
export function failure(code: string, message: string, remediation: string, details?: ErrorDetails): ReaError {
  return new ReaError(ExitStatus.failed, code, message, remediation, details);
}

export function interruption(details?: ErrorDetails): ReaError {
  return new ReaError(ExitStatus.interrupted, "interrupted", "Interrupted.", "Run the command again.", details);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The errno name of a system error, such as `ENOENT`. */
export function errnoOf(error: unknown): string | undefined {
  if (error instanceof ReaError || !(error instanceof Error) || !("code" in error)) return undefined;
  return typeof error.code === "string" && /^E[A-Z0-9]+$/.test(error.code) ? error.code : undefined;
}

export const isDiskFull = (error: unknown): boolean => errnoOf(error) === "ENOSPC" || errnoOf(error) === "EDQUOT";

/** Gives any thrown value a code and a next step. */
export function asReaError(error: unknown): ReaError {
  if (error instanceof ReaError) return error;
  const errno = errnoOf(error);
  const wrapped = isDiskFull(error)
    ? failure("disk_full", messageOf(error), "Free some space, or write to another disk.")
    : errno
      ? failure("io_error", messageOf(error), "Check that the path exists and that you may use it.")
      : failure("internal_error", messageOf(error), "Run again with --debug and report the stack trace.");
  wrapped.cause = error;
  return wrapped;
}
