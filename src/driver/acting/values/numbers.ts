import { unlessRefused } from "../../atspi/application";
import { isTextField } from "../../atspi/element";
import { readField, readPageNumber } from "../../atspi/text-field";
import { shortestSingle } from "../../atspi/tree-reader";
import type { ActionOutcome } from "../define-action";
import { takeKeyboard } from "../focus";
import { needsArrowKey, pressArrowKey } from "./qt-spin-box";
import { focusPart, judge, notSettable, numberOf, press, type Setting } from "./setting";
import { replaceByKeyboard } from "./texts";

const MOST_STEPS = 200;

/** What the numbers in a text, such as `€ 1.234,50`, may be: with a point before their decimals, or with a comma. */
export function numbersIn(text: string): number[] {
  return [...text.matchAll(/([-−]?)(\d(?:[.,'’\s]?\d)*)/g)].flatMap(([, sign, numeral = ""]) => {
    const readings = [numeral.replace(/[^\d.]/g, ""), numeral.replace(/[^\d,]/g, "").replace(",", ".")];
    return readings.map((reading) => Number(`${sign && "-"}${reading}`)).filter(Number.isFinite);
  });
}

interface Reading {
  /** A page hands it over in single precision. */
  held: number;
  /** A spin button rounds it. */
  shown: number[];
}

/** A text such as `1,234` has two readings, and what is held tells them apart. */
export function standsFor({ held, shown }: Reading, wanted: number): boolean {
  return shown.length === 0 ? held === wanted : shown.includes(wanted) && Math.fround(held) === Math.fround(wanted);
}

async function readNumber({ application, element }: Setting): Promise<Reading | undefined> {
  const { ref, role, inPage, interfaces } = element;
  const [held, text] = await Promise.all([
    numberOf(application, ref, "CurrentValue"),
    inPage
      ? application.attributes(ref).then(({ valuetext }) => valuetext)
      : role === "spin button" && interfaces.includes("Text")
        ? readField(application, ref).then((field) => field?.text)
        : undefined,
  ]);
  if (held === undefined) return undefined;
  const shown = numbersIn(text ?? "");
  // A page's slider may describe its value in other terms, such as "30%" for 0.3.
  const isDescribed = inPage && role === "slider" && !shown.some((each) => Math.fround(each) === Math.fround(held));
  return { held, shown: isDescribed ? [shortestSingle(held)] : shown };
}

async function requireInRange({ application, element, value }: Setting): Promise<number> {
  const [least = Number.NEGATIVE_INFINITY, reported] = await Promise.all([
    numberOf(application, element.ref, "MinimumValue"),
    numberOf(application, element.ref, "MaximumValue"),
  ]);
  // A page's number field without an upper limit reports 0.
  const most = (element.inPage && isTextField(element) ? reported || undefined : reported) ?? Number.POSITIVE_INFINITY;
  const wanted = value.trim() === "" ? Number.NaN : Number(value);
  const compared = element.inPage ? Math.fround(wanted) : wanted;
  if (Number.isFinite(wanted) && (least >= most || (compared >= least && compared <= most))) return wanted;
  const range = `${Number.isFinite(least) ? ` from ${least}` : ""}${Number.isFinite(most) ? ` to ${most}` : ""}`;
  throw notSettable(
    `This ${element.role} takes a number${range}.`,
    "Give such a number, with a point before its decimals.",
  );
}

/** Arrow keys reach what single precision cannot name, and move a slider that a page has drawn itself. */
async function stepTo(setting: Setting, wanted: number): Promise<void> {
  const { action, element } = setting;
  const read = async (): Promise<number> => {
    await action.awaitPage();
    await action.settle();
    const { held = wanted, shown = [] } = (await readNumber(setting)) ?? {};
    return shown.find((each) => Math.fround(each) === held) ?? held;
  };
  const from = await read();
  if (from === wanted) return;
  const keyboard = await takeKeyboard(action);
  await focusPart(setting, element);
  const [toward, back] = wanted > from ? ["Up", "Down"] : ["Down", "Up"];
  await press(action, keyboard, toward);
  const step = (await read()) - from;
  if (step === 0) return;
  const steps = (wanted - from) / step;
  const whole = Math.round(steps);
  if (whole < 1 || whole > MOST_STEPS || Math.abs(steps - whole) > 1e-3) return press(action, keyboard, back);
  for (let done = 1; done < whole; done++) await press(action, keyboard, toward);
}

/** Whether an arrow key moves the element toward `wanted`. One that is there already need not move. */
async function followsArrowKey(setting: Setting, wanted: number): Promise<boolean> {
  const read = () => numberOf(setting.application, setting.element.ref, "CurrentValue");
  const from = (await read()) ?? wanted;
  if (from === wanted) return true;
  await pressArrowKey(setting, wanted > from);
  return setting.action.readBack(async () => (await read()) !== from);
}

/** A page's number field is typed into, because a number that is handed to it arrives in single precision. */
async function typeNumber(setting: Setting): Promise<ActionOutcome> {
  const { action, application, element, value: given } = setting;
  const wanted = given === "" ? undefined : await requireInRange(setting);
  const value = wanted === undefined || /^-?\d+(\.\d+)?$/.test(given) ? given : String(wanted);
  const read = async () => {
    const [text, held = Number.NaN] = await Promise.all([
      readPageNumber(application, element.ref),
      numberOf(application, element.ref, "CurrentValue"),
    ]);
    return text === undefined ? undefined : { text, held };
  };
  const isWanted = ({ text, held }: { text: string; held: number }): boolean => {
    if (text === value || text === "" || wanted === undefined) return text === value;
    const shown = [Number(text), ...numbersIn(text)];
    return standsFor({ held, shown }, wanted);
  };
  return judge(action, read, isWanted, () => replaceByKeyboard({ ...setting, value }));
}

export async function setNumber(setting: Setting): Promise<ActionOutcome> {
  const { action, application, element } = setting;
  const hasKeyboard = action.subject.window.client?.active === true;
  const isExact = setting.value !== "" && Math.fround(Number(setting.value)) === Number(setting.value);
  if (element.inPage && isTextField(element) && (hasKeyboard || !isExact)) return typeNumber(setting);
  const wanted = await requireInRange(setting);
  return judge(
    action,
    () => readNumber(setting),
    (found) => standsFor(found, wanted),
    async () => {
      if (needsArrowKey(setting) && !(await followsArrowKey(setting, wanted))) return;
      action.dispatch();
      await application.setNumber(element.ref, "Value", "CurrentValue", wanted).catch(unlessRefused);
      if (element.inPage && hasKeyboard) await stepTo(setting, wanted);
    },
  );
}
