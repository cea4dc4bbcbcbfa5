import * as z from "zod";
import { defineAction, indeterminate } from "../acting/define-action";
import { aim, approach, holderOf } from "../acting/pointing";
import { lastSteps, type Point } from "../geometry";
import { heldModifiers, pointerButton, pointTarget, windowPoint } from "../schemas";
import { BUTTONS } from "../x11/input";

const DEFAULT_DURATION_MS = 240;
const STEP_MS = 16;
const MIN_STEPS = 5;
/** Past the distance at which any toolkit takes a press for a drag. */
const DRAG_THRESHOLD = 16;
/** Many sortable lists start a drag only from a press that has stayed in its place, commonly for up to 250 ms. */
const PAGE_HOLD_MS = 300;
const CAREFUL_LAST_STEPS = 3;
const MAX_CORNERS = 10_000;

/** About `count` points along a line of several legs. Its corners are among them, and its start is not. */
function pointsAlong(corners: readonly Point[], count: number): Point[] {
  const legs = corners.slice(1).map((to, index) => {
    const from = corners[index] ?? to;
    return { from, to, length: Math.hypot(to.x - from.x, to.y - from.y) };
  });
  const whole = legs.reduce((sum, { length }) => sum + length, 0);
  return legs.flatMap(({ from, to, length }) => {
    const steps = Math.max(1, Math.round(count * (whole ? length / whole : 1)));
    const along = (axis: "x" | "y", step: number): number =>
      Math.round(from[axis] + ((to[axis] - from[axis]) * step) / steps);
    return Array.from({ length: steps }, (_, index) => ({ x: along("x", index + 1), y: along("y", index + 1) }));
  });
}

export const drag = defineAction({
  description: "Drags from one element or point to another.",
  fields: {
    from: pointTarget,
    to: pointTarget,
    via: z.array(windowPoint).max(MAX_CORNERS).optional().describe("Points of the window to pass on the way"),
    button: pointerButton,
    modifiers: heldModifiers,
    durationMs: z.int().min(50).max(30_000).optional().describe(`Default ${DEFAULT_DURATION_MS}`),
  },
  extraTimeMs: ({ durationMs = 0, via = [] }) => durationMs * 1.2 + via.length * STEP_MS,
  async act(action, { from, to, via = [], button = "left", modifiers, durationMs = DEFAULT_DURATION_MS }) {
    const start = (await aim(action, "from", from)).point;
    const end = (await aim(action, "to", to)).point;
    const { bounds } = action.subject.window;
    const corners = via.map(({ x, y }) => ({ x: bounds.x + x, y: bounds.y + y }));
    const way = pointsAlong([start, ...corners, end], Math.max(MIN_STEPS, Math.round(durationMs / STEP_MS)));
    const points = [...way.slice(0, -1), ...lastSteps(way.at(-2) ?? start, end)];
    const holding = await holderOf(action, modifiers);
    const pointer = await approach(action, start);
    await holding(async () => {
      pointer.button(BUTTONS[button], true);
      try {
        await action.awaitPage();
        if (action.inBrowser) await Bun.sleep(PAGE_HOLD_MS).then(() => action.awaitPage());
        const firstFar = points.findIndex(({ x, y }) => Math.hypot(x - start.x, y - start.y) >= DRAG_THRESHOLD);
        for (const [index, point] of points.entries()) {
          const dueAt = performance.now() + durationMs / points.length;
          pointer.move(point);
          // A busy application would skip to the last of the points that have queued up. A page needs time to start the
          // drag, and then sees only the moves that follow.
          const isCrucial = index === firstFar || index >= points.length - CAREFUL_LAST_STEPS;
          await (isCrucial ? action.awaitPage() : action.awaitApplication());
          await Bun.sleep(Math.max(0, dueAt - performance.now()));
          action.signal.throwIfAborted();
        }
        // A drop counts only once the application has accepted it at the last position.
        await action.settle();
      } finally {
        pointer.button(BUTTONS[button], false);
      }
      // Firefox asks which keys are down only when it comes to the drop.
      if (modifiers) await action.awaitPage();
    });
    action.dispatch();
    return indeterminate("The drag was delivered. Its effect cannot be read back; see freshState.");
  },
});
