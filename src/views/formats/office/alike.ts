import type { XmlElement } from "../../view";
import type { Properties } from "./elements";
import { cellsReadBy, isVolatile, withOperandsSorted } from "./formulas";

// Some likenesses have no one spelling. Rounding would part two lengths that lie on either side of a boundary, however
// near they are, and a result that was never stored cannot be spelled out. These are decided pair by pair.

const EMU = 1 / 36_000;
const TWIP = 25.4 / 1440;
const MILLIMETRES: Readonly<Record<string, number>> = { mm: 1, cm: 10, in: 25.4, pt: 25.4 / 72, pc: 25.4 / 6 };
/** In millimetres. Less than one pixel of a screen, and than the smallest step of the arrow keys. */
const UNSEEN_NUDGE = 0.2;
/** Enough for a conversion between units, and less than the tenth of a point by which lines and letters are sized. */
const UNIT_NOISE = 0.02;

/** The attributes that hold a place or a size as a bare number, and its unit in millimetres. */
const BARE_LENGTHS: readonly (readonly [RegExp, number])[] = [
  [
    /(?:^|\.)(?:(?:off|chOff|ext|chExt|extent|pos)\.c?[xy]|c[xy]|(?:col|row)Off|posOffset|[lrtb]Ins|mar[LRTB]|dist[LRTB])$|^indent$/,
    EMU,
  ],
  [/^(?:(?:tcW|tblW|tblInd)\.w|gridCol\.w|pgSz\.[wh]|pgMar\.[a-z]+|ind\.[A-Za-z]+)$/, TWIP],
  [/^spc(?:Bef|Aft)\.spcPts$/, 25.4 / 7200],
  [/^[A-Z:]+\.width$/, 1.9],
  [/^pageMargins\.[a-z]+$/, 25.4],
];
const PLACE_OR_SIZE = /(?:^|[.-])(?:[xy][12]?|width|height)$/;

const SIZE = ["ext.cx", "ext.cy"];
const FAR_CORNER = ["to.col", "to.colOff", "to.row", "to.rowOff"];

/** NaN for what is no length with a unit. */
export function millimetresIn(value: string): number {
  const [, number, unit = ""] = /^(-?[0-9.]+)(mm|cm|in|pt|pc)$/.exec(value) ?? [];
  return Number(number) * (MILLIMETRES[unit] ?? Number.NaN);
}

/** A length of zero is left out of the view, so one that is missing is zero. */
function areNear(owner: string, key: string, left: string | undefined, right: string | undefined): boolean {
  if (/(?:^|\.)(?:value|formula|name|href|title|descr)$/.test(key)) return false;
  const unit = BARE_LENGTHS.find(([keys]) => keys.test(key) || keys.test(`${owner}.${key}`))?.[1];
  const [one = 0, other = 0] = [left, right].map((value) => {
    if (value === undefined) return 0;
    return unit !== undefined && /^-?[0-9.]+$/.test(value) ? Number(value) * unit : millimetresIn(value);
  });
  const isCoarse = unit !== undefined || (PLACE_OR_SIZE.test(key) && !/stroke|line/.test(key));
  return Math.abs(one - other) <= (isCoarse ? UNSEEN_NUDGE : UNIT_NOISE);
}

const own = (properties: Properties, key: string): string | undefined =>
  Object.hasOwn(properties, key) ? properties[key] : undefined;

/** False for most cells and paragraphs, which have nothing that `spelledLike` looks at. */
export const mayBeRespelled = ({ attributes }: XmlElement): boolean =>
  Object.entries(attributes).some(([key, value]) => key === "formula" || (key !== "value" && /^-?[0-9.]/.test(value)));

const lacksResult = ({ attributes, children }: XmlElement): boolean =>
  attributes.value === undefined && children.length === 0;

/**
 * `right`, an element of a resolved office view, with each attribute that looks the same as in `left` written as it is
 * there, and so too the result of the same formula where either has none. With `isAnyFormula`, so is a formula that reads the
 * same cells, where both have a result. What still differs is a real difference.
 */
export function spelledLike(left: XmlElement, right: XmlElement, isAnyFormula = false): XmlElement {
  if (left.name !== right.name) return right;
  let { attributes, children } = right;
  const adopt = (key: string): void => {
    const value = own(left.attributes, key);
    if (value === own(attributes, key)) return;
    if (attributes === right.attributes) attributes = Object.assign(Object.create(null), attributes);
    if (value === undefined) delete attributes[key];
    else attributes[key] = value;
  };
  for (const key of Object.keys({ ...left.attributes, ...right.attributes })) {
    const [one, other] = [own(left.attributes, key), own(right.attributes, key)];
    if (one !== other && areNear(left.name, key, one, other)) adopt(key);
  }
  if (left.name === "twoCellAnchor") {
    // The far corner follows from the size and from the rows' heights, which an application fits by itself.
    const isSized = [left, right].every((each) => SIZE.every((key) => own(each.attributes, key) !== undefined));
    const hasSameSize = SIZE.every((key) => own(left.attributes, key) === own(attributes, key));
    for (const key of !isSized ? SIZE : hasSameSize ? FAR_CORNER : []) adopt(key);
  }
  const [formula, other] = [left.attributes.formula, right.attributes.formula];
  if (
    typeof formula === "string" &&
    typeof other === "string" &&
    (formula === other || withOperandsSorted(formula) === withOperandsSorted(other))
  ) {
    adopt("formula");
    if (lacksResult(left) || lacksResult(right) || isVolatile(formula)) {
      for (const key of ["value", "error"]) adopt(key);
      children = left.children;
    }
  } else if (isAnyFormula && formula && other && !lacksResult(left) && !lacksResult(right)) {
    const [mine, theirs] = [new Set(cellsReadBy(formula)), new Set(cellsReadBy(other))];
    if (mine.size > 0 && mine.symmetricDifference(theirs).size === 0) adopt("formula");
  }
  return attributes === right.attributes && children === right.children ? right : { ...right, attributes, children };
}
