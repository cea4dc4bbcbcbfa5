import * as z from "zod";
import { defineAction, indeterminate, verified } from "../acting/define-action";
import { approach, holderOf } from "../acting/pointing";
import { aimWheel } from "../acting/scroll-aim";
import { ScrollGauge } from "../acting/scroll-gauge";
import { heldModifiers, pointTarget } from "../schemas";
import { WHEEL_BUTTONS } from "../x11/input";

/** Three lines of text, for when the movement cannot be measured. */
const USUAL_NOTCH_PIXELS = 54;
const NOTCHES_PER_BURST = 20;

/** The share of a page that may pass between two pictures which are to be compared. */
const COMPARABLE_SHARE = 0.6;
/** A longer way is gone in one go, and is not measured. */
const MOST_MEASURED_TURNS = 12;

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
    await action.connections.requireDisplay("scrolling");
    const { point, rivals } = await aimWheel(action, target);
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

    const vertical = direction === "up" || direction === "down";
    const sign = direction === "down" || direction === "right" ? 1 : -1;
    const gauge = await ScrollGauge.at(action, point, vertical ? "y" : "x");

    // Every toolkit has its own idea of a notch, so the first one is measured.
    await turn(1);
    const { area, element, pixels: pixelsPerNotch } = await gauge.movement(sign);
    if (rivals.some(({ key }) => key === element?.key))
      return indeterminate("The target may be at its end: one notch of the wheel moved something else.");
    const page = vertical ? area.height : area.width;
    const notchPixels = Math.max(pixelsPerNotch || USUAL_NOTCH_PIXELS, 10);
    const wanted = Math.max(1, Math.floor((pages * page) / notchPixels));
    if (!pixelsPerNotch) {
      await turn(wanted - 1);
      return indeterminate("The content was not seen to move: it may be at its end, or look the same throughout.");
    }

    const stride = gauge.followsElements ? wanted : Math.max(1, Math.floor((page * COMPARABLE_SHARE) / notchPixels));
    let pixels: number | undefined = wanted / stride <= MOST_MEASURED_TURNS ? pixelsPerNotch : undefined;
    let notches = 1;
    let fellShort = false;
    while (notches < wanted) {
      const more = Math.min(wanted - notches, pixels === undefined ? wanted : stride);
      await turn(more);
      notches += more;
      if (pixels === undefined) break;
      const moved = (await gauge.movement(sign)).pixels;
      pixels = moved === undefined ? undefined : pixels + moved;
      // At the end, further notches would scroll what lies around it.
      fellShort = moved !== undefined && moved < (more * pixelsPerNotch) / 2;
      if (fellShort) break;
    }
    if ((fellShort || action.settled === false) && (await gauge.movesByItself(sign)))
      return indeterminate("The content moves by itself, so the wheel's effect cannot be told.");
    return verified({
      readBack: "pixels",
      direction,
      notches,
      pixelsPerNotch,
      ...(pixels !== undefined && { pixels }),
    });
  },
});
