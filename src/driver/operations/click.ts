import * as z from "zod";
import type { Action } from "../acting/action";
import { defineAction, indeterminate } from "../acting/define-action";
import { clickElement, outcomeOf } from "../acting/element-actions";
import { aim, approach, holderOf, obstacleAt, requireEnabled } from "../acting/pointing";
import { WHOLE_CONTROLS } from "../atspi/element";
import { contains, type Point } from "../geometry";
import { heldModifiers, pointerButton, pointTarget } from "../schemas";
import { selectorOf } from "../targets/selectors";
import { BUTTONS } from "../x11/input";

/** A point on a named control is logged as that control, which a replay finds wherever it then lies. */
async function logControlAt(action: Action, point: Point): Promise<void> {
  const view = await action.viewIfAny();
  if (!view) return;
  // A button may have an arrow of its own at the side.
  const controls = view.outline.selectable.filter(({ role, name, box }) => {
    const inner = box && /button/.test(role) ? { ...box, width: box.width * 0.7 } : box;
    return WHOLE_CONTROLS.test(role) && name && inner && contains(inner, point);
  });
  const control = controls.findLast(({ floating }) => floating) ?? controls.at(-1);
  if (!control || (await obstacleAt(action, point, control))) return;
  action.logged.target = { kind: "element", ...selectorOf(view.outline, control) };
}

export const click = defineAction({
  description: "Clicks an element or a point.",
  fields: {
    target: pointTarget,
    clickCount: z.int().min(1).max(3).optional(),
    button: pointerButton,
    modifiers: heldModifiers,
  },
  async act(action, { target, clickCount = 1, button = "left", modifiers }) {
    const holding = await holderOf(action, modifiers);
    if (target.kind === "element" && clickCount === 1 && button === "left" && !modifiers) {
      const element = await action.element("target", target);
      const { application } = (await action.view()).tree;
      return outcomeOf(action, application, element, "click", await clickElement(action, element));
    }
    const { point, element } = await aim(action, "target", target);
    if (element) requireEnabled(element);
    else if (action.call.log) await logControlAt(action, point);
    const pointer = await approach(action, point);
    await holding(() => pointer.click(BUTTONS[button], clickCount));
    return indeterminate("The click was delivered. Its effect cannot be read back; see freshState.");
  },
});
