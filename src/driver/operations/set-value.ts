import * as z from "zod";
import { defineAction } from "../acting/define-action";
import { TOGGLE_ROLES } from "../acting/element-actions";
import { requireNoMenuOver } from "../acting/open-menu";
import { requireEnabled } from "../acting/pointing";
import { isColourField, setColour, setOption, setSwitch } from "../acting/values/choices";
import { isMomentField, setMoment } from "../acting/values/dates";
import { setNumber } from "../acting/values/numbers";
import { isReadOnly, notSettable } from "../acting/values/setting";
import { setCell, setText } from "../acting/values/texts";
import { flatten, isTextField } from "../atspi/element";
import { has } from "../atspi/vocabulary";
import { elementTarget, enteredText, protectedInput } from "../schemas";

export const setValue = defineAction({
  description:
    "Replaces the text of a field or a sheet's cell, sets a slider or spin button to a number, or a check box to true or " +
    "false. In a web page it also takes a list's option, a date such as 2024-03-09, a time such as 13:30, or a colour such as #3366cc.",
  fields: { target: elementTarget, value: z.union([enteredText, z.number(), z.boolean()]), protectedInput },
  async act(action, { target, value }) {
    const named = requireEnabled(await action.element("target", target));
    const element = requireEnabled((named.role === "combo box" && flatten(named).findLast(isTextField)) || named);
    const { role, inPage, states } = element;
    const { application } = (await action.view()).tree;
    const setting = { action, application, element, target, value: String(value) };
    if (TOGGLE_ROLES.has(role) || role === "radio button") return setSwitch(setting);
    if (await isReadOnly(setting))
      throw notSettable(`This ${role} is read-only.`, "Make it editable first, or leave it.");
    await requireNoMenuOver(action, element);
    if (await isMomentField(setting)) return setMoment(setting);
    if (element.value !== undefined && !/progress|level|status/.test(role)) return setNumber(setting);
    if (isTextField(element)) return setText(setting);
    if (inPage && (role === "combo box" || role === "list box")) return setOption(setting);
    if (await isColourField(setting)) return setColour(setting);
    if (role === "table cell" && element.interfaces.includes("Value") && has(states, "editable"))
      return setCell(setting);
    throw notSettable(`A ${role} has no value to set.`);
  },
});
