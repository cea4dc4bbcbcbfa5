import * as z from "zod";
import { defineAction, indeterminate } from "../acting/define-action";
import { aim, approach } from "../acting/pointing";
import { pointTarget } from "../schemas";

const DEFAULT_DURATION_MS = 240;
const STEP_MS = 16;
const MIN_STEPS = 5;

export const drag = defineAction({
  description: "Drags with the left button from one element or point to another.",
  fields: {
    from: pointTarget,
    to: pointTarget,
    durationMs: z.int().min(50).max(30_000).optional().describe(`Default ${DEFAULT_DURATION_MS}`),
  },
  extraTimeMs: ({ durationMs = 0 }) => durationMs,
  async act(action, { from, to, durationMs = DEFAULT_DURATION_MS }) {
    const start = (await aim(action, "from", from)).point;
    const end = (await aim(action, "to", to)).point;
    const pointer = await approach(action, start);
    const steps = Math.max(MIN_STEPS, Math.round(durationMs / STEP_MS));
    pointer.button(1, true);
    try {
      await action.awaitApplication();
      const startedAt = performance.now();
      for (let step = 1; step <= steps; step++) {
        const along = (axis: "x" | "y"): number => Math.round(start[axis] + ((end[axis] - start[axis]) * step) / steps);
        pointer.move({ x: along("x"), y: along("y") });
        await Bun.sleep(Math.max(0, startedAt + (durationMs * step) / steps - performance.now()));
        action.signal.throwIfAborted();
      }
      // A drop counts only once the application has accepted it at the last position.
      await action.settle();
    } finally {
      pointer.button(1, false);
    }
    action.dispatch();
    return indeterminate("The drag was delivered. Its effect cannot be read back; see freshState.");
  },
});
