import { numeralOf } from "../../views/numerals";

export interface NumberMention {
  spelled: string;
  /** The magnitudes that a file may hold for it. Signs are left out: an expense of 5 is stored as -5. */
  readings: number[];
}

const NUMBER = /(?<![\p{L}\d_.:/])(\d+(?:[.,]\d+)*|\.\d+)(?![\d_]|:\d)(\s?(?:%|percent))?/gu;

function magnitudesOf(digits: string): number[] {
  const spellings = [
    /^\d{1,3}(,\d{3})+(\.\d+)?$|^\d*\.?\d+$/.test(digits) && digits.replaceAll(",", ""),
    /^(\d{1,3}(\.\d{3})+|\d+),\d+$/.test(digits) && digits.replaceAll(".", "").replace(",", "."),
  ];
  return spellings.filter((spelling) => spelling !== false).map(Number);
}

export function numbersIn(text: string): NumberMention[] {
  return [...text.matchAll(NUMBER)].flatMap(([, spelled = "", percent]) => {
    const magnitudes = magnitudesOf(spelled);
    const readings = magnitudes.flatMap((magnitude) => [
      magnitude,
      ...(percent ? [magnitude / 100] : []),
      // Money is often kept in cents.
      ...(/[.,]\d\d$/.test(spelled) ? [magnitude * 100] : []),
    ]);
    return readings.length > 0 ? [{ spelled, readings }] : [];
  });
}

/** The magnitude of a value that is a numeral or an exact fraction such as `2340/100`. */
export function magnitudeOf(value: string): number | undefined {
  const [, numerator, denominator] = /^(-?\d+)\/(10*)$/.exec(value) ?? [];
  if (numerator) return Math.abs(Number(numerator) / Number(denominator));
  return numeralOf(value) === undefined ? undefined : Math.abs(Number(value));
}

export const sameMagnitude = (left: number, right: number): boolean =>
  Math.abs(left - right) <= 1e-7 * Math.max(left, right) && Math.abs(left - right) < 0.5;
