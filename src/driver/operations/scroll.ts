import * as z from "zod";
import type { Action } from "../acting/action";
import { defineAction, indeterminate, verified } from "../acting/define-action";
import { aim, approach, holderOf } from "../acting/pointing";
import { scrollDistance } from "../acting/scroll-distance";
import { type Box, contains, intersection, type Point } from "../geometry";
import { heldModifiers, pointTarget } from "../schemas";
import { WHEEL_BUTTONS } from "../x11/input";
import { readPixels } from "../x11/pixels";
import { boundsOf } from "../x11/windows";

const SCROLLING_ROLES = /^(scroll pane|document .*|table|tree|tree table|list|list box|terminal)$/;
/** Three lines of text, for when the movement cannot be measured. */
const USUAL_NOTCH_PIXELS = 54;
const NOTCHES_PER_BURST = 20;

async function viewportAt(action: Action, point: Point): Promise<Box> {
  const view = await action.viewIfAny();
  const around = view?.tree.elements.filter(
    ({ box, role, text }) =>
      box && contains(box, point) && (SCROLLING_ROLES.test(role) || (role === "text" && text?.includes("\n"))),
  );
  // A web page's lists and tables do not scroll by themselves.
  const inPage = around?.findLast(({ role }) => role === "document web");
  return (inPage ?? around?.at(-1))?.box ?? action.subject.window.bounds;
}

export const scroll = defineAction({
  description: "Scrolls with the wheel over an element or a point. A page is the height or width of what scrolls.",
  fields: {
    target: pointTarget,
    direction: z.enum(["up", "down", "left", "right"]),
    pages: z.number().min(0.05).max(100).optional().describe("Default 1"),
    notches: z.int().min(1).max(10_000).optional().describe("In place of pages: how far the wheel turns"),
    modifiers: heldModifiers,
  },
  async act(action, { target, direction, pages = 1, notches: asked, modifiers }) {
    const x = await action.connections.requireDisplay("scrolling");
    const { point } = await aim(action, "target", target);
    const holding = await holderOf(action, modifiers);
    const pointer = await approach(action, point, false);
    const turn = async (notches: number): Promise<void> => {
      for (let left = notches; left > 0; left -= NOTCHES_PER_BURST) {
        action.dispatch();
        await holding(() => pointer.click(WHEEL_BUTTONS[direction], Math.min(left, NOTCHES_PER_BURST)));
        await action.awaitApplication();
      }
    };
    if (asked) {
      await turn(asked);
      return indeterminate("The wheel was turned. Its effect was not read back; see freshState.");
    }

    const { client } = action.subject.window;
    const source = client && (await action.connections.display())?.rootless ? client.id : x.root;
    const whole = await boundsOf(x, source);
    const area = intersection(await viewportAt(action, point), whole) ?? whole;
    const look = () => readPixels(x, { ...area, x: area.x - whole.x, y: area.y - whole.y }, source);
    const vertical = direction === "up" || direction === "down";
    const sign = direction === "down" || direction === "right" ? 1 : -1;

    // Every toolkit has its own idea of a notch, so the first one is measured.
    const before = await look();
    await turn(1);
    await action.settle();
    const moved = (scrollDistance(before, await look(), vertical) ?? 0) * sign;
    const notchPixels = moved > 0 ? moved : USUAL_NOTCH_PIXELS;
    const notches = Math.max(
      1,
      Math.floor((pages * (vertical ? area.height : area.width)) / Math.max(notchPixels, 10)),
    );
    await turn(notches - 1);
    if (moved > 0) return verified({ readBack: "pixels", direction, notches, pixelsPerNotch: moved });
    return indeterminate("The content was not seen to move: it may be at its end, or look the same throughout.");
  },
});
