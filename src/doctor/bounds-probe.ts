import { messageOf } from "../core/errors";
import { BOUND_VARIABLES, countsProcessesPerSandbox, readBounds } from "../desktop/bounds";
import type { Variables } from "../host/programs";
import { gap, type Observation, ok } from "./finding";

function whyProcessesAreOnlyWatched(isolated: boolean): string | undefined {
  if (!isolated) return "without user namespaces";
  if (!countsProcessesPerSandbox()) return "before Linux 5.14";
  return process.getuid?.() === 0 ? "for root" : undefined;
}

/** Says what each desktop may use, and which of that the kernel enforces too. */
export function probeBounds(env: Variables, isolated: boolean): Observation {
  try {
    const { memoryMb, diskMb, processes } = readBounds(env);
    const why = whyProcessesAreOnlyWatched(isolated);
    const kernel = why ? `a file's size, but not the processes ${why}` : "a file's size and the processes";
    const watched = `${memoryMb} MB of memory, ${diskMb} MB of files and ${processes} processes`;
    return ok(`${watched}, checked twice a second; the kernel also limits ${kernel}`);
  } catch (error) {
    return gap(messageOf(error), `unset ${Object.values(BOUND_VARIABLES).join(" ")}`);
  }
}
