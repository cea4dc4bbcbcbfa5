import type { Task } from "../../checks/task/schema";
import type { LogStep } from "../../driver/log/step";
import type { Slot } from "./family-schema";
import { mapLogTexts } from "./log-texts";
import { spell } from "./spellings";
import { mapTaskTexts } from "./task-texts";

// A template is a task or a log whose texts hold marks. A mark is the number of a slot between two characters that
// Unicode keeps for a program's own use. A value goes into a text after its syntax is parsed, so it cannot become syntax.

/** By the parameters' names. */
export type Values = ReadonlyMap<string, string>;

const MARK = /\ufdd0(\d+)\ufdd1/g;

export const markOf = (slot: number): string => `\ufdd0${slot}\ufdd1`;
export const holdsMark = (text: string): boolean => text.includes("\ufdd0");

function filled(text: string, slots: readonly Slot[], values: Values, isPattern = false): string | number {
  if (!holdsMark(text)) return text;
  let isBare = false;
  const whole = text.replace(MARK, (mark, number: string) => {
    const slot = slots[Number(number)];
    if (!slot) return mark;
    isBare ||= slot.bare === true;
    const spelled = spell(values.get(slot.parameter) ?? "", slot.spelling);
    return isPattern ? spelled.replace(/[*\\]/g, "\\$&") : spelled;
  });
  return isBare ? Number(whole) : whole;
}

export const filledTask = (template: Task, slots: readonly Slot[], values: Values): Task =>
  mapTaskTexts(template, (text, { role }) => filled(text, slots, values, role === "pattern"));

export const filledLog = <Step extends LogStep>(template: readonly Step[], slots: readonly Slot[], values: Values) =>
  mapLogTexts(template, (text) => filled(text, slots, values));
