import { release } from "node:os";
import { refusal } from "../core/errors";
import type { Variables } from "../host/programs";

/** What one desktop may use. */
export interface Bounds {
  memoryMb: number;
  /** Of the files that were written since the launch. */
  diskMb: number;
  /** Each thread counts, as it does for the kernel. */
  processes: number;
}

export const MEGABYTE = 1 << 20;

/** The code of the error for an application that passed a bound. */
export const BOUND_PASSED = "bound_passed";

/** What replaces a grade's fields after this error: whatever its files hold, an episode that passed a bound has failed. */
export function overrulingOf(error: { code: string } | undefined) {
  return error?.code === BOUND_PASSED ? ({ verdict: "fail", score: 0 } as const) : {};
}

export const BOUND_VARIABLES = {
  memoryMb: "REA_DESKTOP_MEMORY_MB",
  diskMb: "REA_DESKTOP_DISK_MB",
  processes: "REA_DESKTOP_PROCESSES",
} as const;

const DEFAULT_BOUNDS: Bounds = { memoryMb: 8192, diskMb: 4096, processes: 4096 };

export function readBounds(env: Variables): Bounds {
  const read = (bound: keyof Bounds): number => {
    const name = BOUND_VARIABLES[bound];
    const text = env[name];
    if (!text) return DEFAULT_BOUNDS[bound];
    if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
    const message = `${name} is ${JSON.stringify(text)}, which is not a whole number from 1 to 999999999.`;
    throw refusal("bound_invalid", message, `Set it to one such as ${DEFAULT_BOUNDS[bound]}, or unset it.`);
  };
  return { memoryMb: read("memoryMb"), diskMb: read("diskMb"), processes: read("processes") };
}

/** Before Linux 5.14, the limit on processes counted all of the user's, and not those of one user namespace. */
export function countsProcessesPerSandbox(kernel = release()): boolean {
  const [major = 0, minor = 0] = kernel.split(".").map((part) => Number.parseInt(part, 10));
  return major > 5 || (major === 5 && minor >= 14);
}

/**
 * The resource limits that hold between two looks of the watch, as `session.sh` takes them: a file's size in blocks of 512
 * bytes, and the processes. Those get some room above the bound, so that the watch finds it passed.
 */
export function kernelLimits({ diskMb, processes }: Bounds, isolated: boolean): string[] {
  const limitsProcesses = isolated && countsProcessesPerSandbox();
  return [`${(diskMb * MEGABYTE) / 512}`, limitsProcesses ? `${Math.ceil(processes * 1.25)}` : ""];
}
