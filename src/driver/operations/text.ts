import { defineAction, indeterminate } from "../acting/define-action";
import { focusOf, takeKeyboard } from "../acting/focus";
import { requireNoMenuOver } from "../acting/open-menu";
import { enterAndVerify, paste, type, typeOneByOne } from "../acting/typing";
import { enteredText, keyboardTarget, protectedInput } from "../schemas";

const text = enteredText.refine((value) => value !== "", "is empty");

export const typeText = defineAction({
  description: "Types text as a keyboard would, replacing the selection. A line break is Enter and a tab is Tab.",
  fields: {
    target: keyboardTarget,
    text: text.refine((value) => !/[^\P{Cc}\r\n\t]/u.test(value), "holds a control character; press it as a key"),
    protectedInput,
  },
  async act(action, input) {
    const typed = input.text.replace(/\r\n?/g, "\n");
    const keyboard = await takeKeyboard(action, input.target);
    if (action.call.prepared) {
      if (action.call.log) await focusOf(action);
      await typeOneByOne(action, keyboard, typed);
      return indeterminate("The keys were delivered. The field was not read back.");
    }
    const focus = await focusOf(action);
    const outcome = await enterAndVerify(action, focus, typed, () => type(action, keyboard, typed, focus));
    // A form may move the focus by itself, into a password field, while the keys arrive.
    if (action.call.log && outcome.state !== "verified" && !/[\t\n]$/.test(typed)) {
      await action.settle();
      await focusOf(action);
    }
    return outcome;
  },
});

export const pasteText = defineAction({
  description: "Pastes text through the clipboard, then gives the clipboard its earlier contents back.",
  fields: { target: keyboardTarget, text, protectedInput },
  async act(action, input) {
    const keyboard = await takeKeyboard(action, input.target);
    const focus = await focusOf(action);
    await requireNoMenuOver(action, focus?.element);
    let fetched = false;
    const outcome = await enterAndVerify(action, focus, input.text, async () => {
      fetched = await paste(action, keyboard, input.text, focus);
    });
    return fetched ? outcome : indeterminate("The application did not ask for the clipboard's text.");
  },
});
