import type { Json, JsonObject } from "../../../core/json";
import { type Box, boxOf, type Matrix, shortHash } from "./geometry";
import type { PageMarks } from "./page-marks";

/** The fields of PDF.js's annotations that are read. */
export interface StoredAnnotation {
  id: string;
  subtype?: string;
  rect: number[];
  color?: Uint8ClampedArray | null;
  annotationFlags?: number;
  defaultAppearanceData?: unknown;
  /** What it draws, from the corner of its own box. The caller reads that. */
  appearance?: PageMarks | undefined;
  contentsObj?: { str: string };
  titleObj?: { str: string };
  url?: string;
  dest?: string | unknown[] | null;
  /** The number of the page that `dest` leads to, which the caller looks up. */
  page?: number | undefined;
  unsafeUrl?: string;
  inkLists?: ArrayLike<number>[];
  fieldName?: string;
  fieldType?: string;
  fieldValue?: string | string[] | null;
  checkBox?: boolean;
  pushButton?: boolean;
}

export type Annotation = JsonObject & { type: string; box: Box };

/** LibreOffice writes the time of a comment after its author. */
const DATE_AFTER_NAME = /, [\d./-]+, [\d:.]*(?: ?[AP]M)?$/;

/** The flags Invisible, Hidden and NoView. */
const HIDING_FLAGS = 1 | 2 | 32;
/** Each viewer draws these in its own way. */
const DRAWN_BY_VIEWER = ["Text", "Link", "Widget"];

/** An annotation's box as a page of its own. */
export function frameOf({ rect: [left = 0, bottom = 0, right = 0, top = 0] }: StoredAnnotation) {
  return { width: right - left, height: top - bottom, transform: [1, 0, 0, -1, -left, top] as const };
}

/** A hash of what a stamp, a highlight, a shape or a text box shows, wherever it stands. Its pictures are the page's. */
const lookOf = ({ appearance, defaultAppearanceData }: StoredAnnotation): string =>
  shortHash(JSON.stringify([{ ...appearance, pictures: undefined }, defaultAppearanceData]));

function annotationOf(stored: StoredAnnotation, page: Matrix): Annotation {
  const { subtype = "", rect, color, contentsObj, titleObj, url, unsafeUrl = url, inkLists, fieldName } = stored;
  const isHidden = ((stored.annotationFlags ?? 0) & HIDING_FLAGS) !== 0;
  const placed = { type: subtype, box: boxOf(page, rect), ...(isHidden && { hidden: true }) };
  if (subtype === "Widget") return { ...placed, field: fieldName ?? "" };
  return {
    ...placed,
    ...(contentsObj?.str && { text: contentsObj.str.replace(/\r\n?/g, "\n") }),
    ...(titleObj?.str && { author: titleObj.str.replace(DATE_AFTER_NAME, "") }),
    ...(color && subtype !== "Link" && { color: `#${Buffer.from(color).toString("hex")}` }),
    ...(unsafeUrl && { url: unsafeUrl }),
    ...(stored.page && { page: stored.page }),
    ...(inkLists && { strokes: inkLists.length }),
    ...(!DRAWN_BY_VIEWER.includes(subtype) && { look: lookOf(stored) }),
  };
}

/** A popup only shows its parent's text. */
export const annotationsOf = (stored: StoredAnnotation[], page: Matrix): Annotation[] =>
  stored.filter(({ subtype }) => subtype !== "Popup").map((each) => annotationOf(each, page));

function fieldValueOf({ checkBox, fieldType, fieldValue }: StoredAnnotation): Json {
  if (fieldType === "Btn" && (!fieldValue || fieldValue === "Off")) return false;
  if (checkBox) return true;
  if (Array.isArray(fieldValue)) return fieldValue.length > 1 ? fieldValue : (fieldValue[0] ?? "");
  return (fieldValue ?? "").replace(/\r\n?/g, "\n");
}

/** Each form field's full name and value. A check box is true or false. */
export const fieldsOf = (stored: StoredAnnotation[]): [string, Json][] =>
  stored.flatMap((each) => (each.fieldName && !each.pushButton ? [[each.fieldName, fieldValueOf(each)]] : []));
