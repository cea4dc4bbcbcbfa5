import { type Element, flatten, isDisabled } from "../../atspi/element";
import { readField } from "../../atspi/text-field";
import { has } from "../../atspi/vocabulary";
import type { ActionOutcome } from "../define-action";
import { takeKeyboard } from "../focus";
import { type } from "../typing";
import { focusPart, judge, notSettable, numberOf, press, type Setting } from "./setting";

/** As a page's own code has it. */
const FORMAT =
  /^(?:(?<year>\d{4,6})-(?:W(?<week>\d\d)|(?<month>\d\d)(?:-(?<day>\d\d))?))?(?:(?:^|(?<=-\d\d-\d\d)[T ])(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:\.(?<millisecond>\d{3}))?)?)?$/;
const FORMATS = "Give it as 2024-03-09, 13:30, 2024-03-09T13:30, 2024-03 or 2024-W10, whichever the field holds.";

/**
 * A part is known by its English name, or in other languages by the largest number that it takes. Of two alike, such as
 * minutes and seconds, the earlier row comes first in the field too.
 */
const PARTS = {
  year: { name: /^year\b/i, most: (most: number) => most > 999, digits: 4 },
  week: { name: /^week\b/i, most: (most: number) => most === 53, digits: 2 },
  month: { name: /^month\b/i, most: (most: number) => most === 12, digits: 2 },
  day: { name: /^day\b/i, most: (most: number) => most === 31, digits: 2 },
  hour: { name: /^hours?\b/i, most: (most: number) => [11, 12, 23, 24].includes(most), digits: 2 },
  minute: { name: /^minutes?\b/i, most: (most: number) => most === 59, digits: 2 },
  second: { name: /^seconds?\b/i, most: (most: number) => most === 59, digits: 2 },
  millisecond: { name: /^milliseconds?\b/i, most: (most: number) => most === 999, digits: 3 },
  half: { name: /^AM\/PM/i, most: (most: number) => most === 2, digits: 1 },
};
type PartName = keyof typeof PARTS;
type Moment = Partial<Record<PartName, number>>;

/** Undefined for a text that is no date or time, or one that no calendar has. */
export function parseMoment(text: string): Moment | undefined {
  const groups = Object.entries(FORMAT.exec(text)?.groups ?? {}).filter(([, digits]) => digits !== undefined);
  const moment: Moment = Object.fromEntries(groups.map(([name, digits]) => [name, Number(digits)]));
  const { year = 2000, month = 1, day = 1, week = 1, hour = 0, minute = 0, second = 0 } = moment;
  const dayOf = (inMonth: number, date: number) => new Date(Date.UTC(2000 + (year % 400), inMonth - 1, date));
  const weeks = [dayOf(1, 1), dayOf(12, 31)].some((end) => end.getUTCDay() === 4) ? 53 : 52;
  const isDate = year > 0 && dayOf(month, day).getUTCMonth() === month - 1 && week >= 1 && week <= weeks;
  return groups.length > 0 && isDate && hour < 24 && minute < 60 && second < 60 ? moment : undefined;
}

interface Part {
  element: Element;
  name?: PartName;
  /** Null for a part that is to be empty. */
  wanted: number | null;
}

/** Firefox shows AM or PM as a text, where Chromium has one more spin button. */
const isTextHalf = ({ role }: Element): boolean => role === "entry";

/** Firefox gives a time no role of its own. */
export async function isMomentField({ application, element: { inPage, role, ref } }: Setting): Promise<boolean> {
  if (!inPage || role !== "panel") return inPage && role === "date editor";
  return (await application.attributes(ref))["text-input-type"] === "time";
}

async function partsFor({ application, element: field, value }: Setting): Promise<Part[]> {
  const elements = flatten(field).filter((part) => part !== field && (part.role === "spin button" || isTextHalf(part)));
  if (value === "") return elements.map((element) => ({ element, wanted: null }));
  const moment = parseMoment(value.trim());
  if (!moment) throw notSettable("That is no date or time.", FORMATS);
  const limits = await Promise.all(elements.map(({ ref }) => numberOf(application, ref, "MaximumValue")));
  const free = elements.map((element, at) => ({ element, most: limits[at] ?? 0 }));
  const { hour } = moment;
  const implied: Moment = hour === undefined ? {} : { second: 0, millisecond: 0, half: hour < 12 ? 1 : 2 };
  const parts: (Part & { most: number })[] = [];
  for (const name of Object.keys(PARTS) as PartName[]) {
    const wanted = moment[name] ?? implied[name];
    if (wanted === undefined) continue;
    const isNamed = ({ element }: { element: Element }) => PARTS[name].name.test(element.name);
    const at = free.findIndex(free.some(isNamed) ? isNamed : ({ most }) => PARTS[name].most(most));
    if (at >= 0) parts.push(...free.splice(at, 1).map((found) => ({ ...found, name, wanted })));
    else if (wanted !== implied[name]) throw notSettable(`This field has no ${name}.`, FORMATS);
  }
  if (free.length > 0) throw notSettable("This field holds more than was given.", FORMATS);
  const hours = parts.find(({ name }) => name === "hour");
  if (hours && hour !== undefined && parts.some(({ name }) => name === "half"))
    hours.wanted = hour % 12 || (hours.most === 11 ? 0 : 12);
  return parts;
}

/** A page's field for a date or a time is a row of spin buttons, in the order of the user's language. Each is typed into. */
export async function setMoment(setting: Setting): Promise<ActionOutcome> {
  const { action, application } = setting;
  const parts = await partsFor(setting);
  if (parts.length === 0) throw notSettable("This field shows no parts to set.");
  const readPart = async ({ element }: Part): Promise<number | null> => {
    const { ref } = element;
    if (isTextHalf(element)) return ["AM", "PM"].indexOf((await readField(application, ref))?.text ?? "") + 1 || null;
    const [held, { valuetext = "" }] = await Promise.all([
      numberOf(application, ref, "CurrentValue"),
      application.attributes(ref),
    ]);
    // An empty part reads as "0" or as nothing, and one that holds a zero as "00". Firefox gives only the text.
    return held || (/^\d{2,}$/.test(valuetext) ? Number(valuetext) : null);
  };
  const read = () => Promise.all(parts.map(readPart));
  const change = async (): Promise<void> => {
    const keyboard = await takeKeyboard(action);
    action.dispatch();
    for (const part of parts) {
      const { element, name, wanted } = part;
      if (isDisabled(element) || (await readPart(part)) === wanted) continue;
      await focusPart(setting, element);
      // A part that has had the keyboard all along would add the digits to those that it was last given.
      if (wanted === null || name === "half" || has(element.states, "focused"))
        await press(action, keyboard, "BackSpace");
      if (wanted === null || name === undefined) continue;
      const [morning, afternoon] = isTextHalf(element) ? ["a", "p"] : ["Up", "Down"];
      if (name === "half") await press(action, keyboard, wanted === 1 ? morning : afternoon);
      else await type(action, keyboard, String(wanted).padStart(PARTS[name].digits, "0"), undefined);
    }
  };
  return judge(action, read, (found) => parts.every(({ wanted }, at) => found[at] === wanted), change);
}
