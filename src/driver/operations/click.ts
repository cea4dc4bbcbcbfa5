import * as z from "zod";
import type { Action } from "../acting/action";
import { defineAction, indeterminate } from "../acting/define-action";
import { clickElement, outcomeOf } from "../acting/element-actions";
import { aim, approach, obstacleAt, requireEnabled } from "../acting/pointing";
import { DriverError } from "../errors";
import { contains, type Point } from "../geometry";
import { pointTarget } from "../schemas";
import { selectorOf } from "../targets/selectors";
import { Keyboard } from "../x11/input";
import { isModifier, parseKey } from "../x11/keysyms";

const BUTTONS = { left: 1, middle: 2, right: 3 };
/** Controls that do the same wherever they are clicked. */
const WHOLE_CONTROLS = /^(push button|toggle button|check box|radio button|menu|(check |radio )?menu item)$/;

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

function parseModifier(name: string): number {
  const keysym = parseKey(name);
  if (isModifier(keysym)) return keysym;
  throw new DriverError("invalid_argument", `"${name}" is no modifier.`, {
    remediation: "Use ctrl, shift, alt or super.",
  });
}

export const click = defineAction({
  description: "Clicks an element or a point.",
  fields: {
    target: pointTarget,
    clickCount: z.int().min(1).max(3).optional(),
    button: z.enum(["left", "right", "middle"]).optional(),
    modifiers: z.array(z.string()).min(1).max(4).optional().describe("Keys to hold, such as ctrl and shift"),
  },
  async act(action, { target, clickCount = 1, button = "left", modifiers = [] }) {
    const held = modifiers.map(parseModifier);
    if (target.kind === "element" && clickCount === 1 && button === "left" && held.length === 0) {
      const element = await action.element("target", target);
      const { application } = (await action.view()).tree;
      return outcomeOf(action, application, element, "click", await clickElement(action, element));
    }
    const { point, element } = await aim(action, "target", target);
    if (element) requireEnabled(element);
    else if (action.call.log) await logControlAt(action, point);
    const keyboard =
      held.length > 0 ? await Keyboard.open(await action.connections.requireDisplay("modifiers")) : undefined;
    if (keyboard && !held.every((keysym) => keyboard.has(keysym))) {
      throw new DriverError("unsupported_capability", `The keyboard layout lacks one of: ${modifiers.join(", ")}.`);
    }
    const pointer = await approach(action, point);
    const press = (): void => pointer.click(BUTTONS[button], clickCount);
    if (keyboard) keyboard.hold(held, press);
    else press();
    return indeterminate("The click was delivered. Its effect cannot be read back; see freshState.");
  },
});
