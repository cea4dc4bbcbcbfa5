import type { Json, JsonObject } from "../../../core/json";
import { type Box, boxOf, type Matrix } from "./geometry";

/** The fields of PDF.js's annotations that are read. */
export interface StoredAnnotation {
  subtype?: string;
  rect: number[];
  color?: Uint8ClampedArray | null;
  hidden?: boolean;
  contentsObj?: { str: string };
  titleObj?: { str: string };
  url?: string;
  dest?: string | unknown[] | null;
  /** The number of the page that `dest` leads to, which the caller looks up. */
  page?: number | undefined;
  unsafeUrl?: string;
  quadPoints?: ArrayLike<number> | null;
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

/** A popup only shows its parent's text, and a widget is listed among the fields. */
export function annotationsOf(stored: StoredAnnotation[], page: Matrix): Annotation[] {
  return stored
    .filter(({ subtype }) => subtype !== "Popup" && subtype !== "Widget")
    .map(({ subtype = "", rect, color, contentsObj, titleObj, url, unsafeUrl = url, inkLists, page: target }) => ({
      type: subtype,
      box: boxOf(page, rect),
      ...(contentsObj?.str && { text: contentsObj.str.replace(/\r\n?/g, "\n") }),
      ...(titleObj?.str && { author: titleObj.str.replace(DATE_AFTER_NAME, "") }),
      ...(color && subtype !== "Link" && { color: `#${Buffer.from(color).toString("hex")}` }),
      ...(unsafeUrl && { url: unsafeUrl }),
      ...(target && { page: target }),
      ...(inkLists && { strokes: inkLists.length }),
    }));
}

function fieldValueOf({ checkBox, fieldType, fieldValue }: StoredAnnotation): Json {
  if (fieldType === "Btn" && (!fieldValue || fieldValue === "Off")) return false;
  if (checkBox) return true;
  if (Array.isArray(fieldValue)) return fieldValue.length > 1 ? fieldValue : (fieldValue[0] ?? "");
  return (fieldValue ?? "").replace(/\r\n?/g, "\n");
}

/** Each form field's full name and value. A check box is true or false. */
export const fieldsOf = (stored: StoredAnnotation[]): [string, Json][] =>
  stored.flatMap((each) => (each.fieldName && !each.pushButton ? [[each.fieldName, fieldValueOf(each)]] : []));
