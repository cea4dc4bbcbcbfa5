import * as z from "zod";
import { defineAction } from "../acting/define-action";
import { outcomeOf, runNamedAction } from "../acting/element-actions";
import { requireNoMenuOver } from "../acting/open-menu";
import { requireEnabled } from "../acting/pointing";
import { needsArrowKey, pressArrowKey } from "../acting/values/qt-spin-box";
import { DriverError } from "../errors";
import { elementTarget } from "../schemas";

export const performSecondaryAction = defineAction({
  description: "Runs one of the actions that the tree lists for an element.",
  fields: { target: elementTarget, action: z.string().min(1).max(200) },
  async act(action, { target, action: wanted }) {
    const element = requireEnabled(await action.element("target", target));
    const { application } = (await action.view()).tree;
    const { actions, role } = element;
    const name = actions.find((each) => each.toLowerCase() === wanted.toLowerCase());
    if (name === undefined) {
      const message = `The ${role} has no action "${wanted}". It has: ${actions.join(", ") || "none"}.`;
      throw new DriverError("action_not_supported", message, { details: { actions } });
    }
    const control = { action, application, element };
    if (needsArrowKey(control) && /^(Increase|Decrease)$/.test(name)) {
      await requireNoMenuOver(action, element);
      await pressArrowKey(control, name === "Increase");
      return outcomeOf(action, application, element, name, "keyboard");
    }
    if (await runNamedAction(action, element, name))
      return outcomeOf(action, application, element, name, "accessibility");
    return {
      state: "failed",
      error: new DriverError("action_not_supported", `The ${role} declined "${name}".`).toJSON(),
    };
  },
});
