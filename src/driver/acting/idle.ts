import { ActivityMeter } from "../../host/activity";
import type { Connections } from "../connections";

/** Together longer than two frames, which is how long a browser may hold input back. */
const LOOK_MS = 12;
const IDLE_LOOKS = 3;
const BOUND_MS = 2000;

/**
 * Waits until none of an application's processes has work to do. A browser answers a ping long before its page has seen the
 * input, and on a busy machine a still screen proves nothing. It returns at once where the processes cannot be seen.
 */
export async function untilIdle(connections: Connections, pid: number | undefined, signal: AbortSignal): Promise<void> {
  const root = (await connections.display())?.sharesPids && pid ? pid : connections.access.sessionPid;
  const meter = new ActivityMeter();
  if (!root || !meter.measure([root])) return;
  const deadline = performance.now() + BOUND_MS;
  for (let idle = 0; idle < IDLE_LOOKS && performance.now() < deadline; ) {
    await Bun.sleep(LOOK_MS);
    signal.throwIfAborted();
    idle = meter.measure([root])?.atWork ? 0 : idle + 1;
  }
}
