import { isJsonObject, type Json } from "../../core/json";
import type { Difference } from "../diff/change";
import { differencesOf } from "../diff/documents";
import { joinedText } from "../joined-text";
import { type Numerals, sameAsAsked, sameNumber } from "../numerals";
import { type Format, isElement, isTagged, type Path, valueAt, type XmlNode } from "../view";
import { paragraphAround } from "./nodes";
import type { Part } from "./parts";
import { pathKey } from "./paths";
import { holdsRandomId } from "./values";

/** A difference at the size that a person would name: one value, one record, or one paragraph however it is split. */
export interface Delta extends Difference {
  /** `text`: the paths are those of elements and the values their joined text. `runs`: the same text, styled anew. */
  unit?: "text" | "runs";
}

/** Whether a whole record came, went or moved: a member of a list, or a new one kept under a random id. */
export function isMember({ kind, newPath, oldPath, after }: Difference): boolean {
  const step = (newPath ?? oldPath)?.at(-1);
  if (kind === "changed" || step === undefined) return false;
  return (
    typeof step === "number" || (kind === "added" && isJsonObject(after) && !isTagged(after) && holdsRandomId(step))
  );
}

/** A group or list that is new under a key is the same as each of its members being new. */
function* unbundled(format: Format, difference: Difference): Generator<Difference> {
  const { kind, after, newPath = [] } = difference;
  const isBundle = (Array.isArray(after) || isJsonObject(after)) && !isElement(after) && !isTagged(after);
  if (format === "sqlite" && newPath.length === 3 && newPath[2] === "truncated") return;
  if (kind !== "added" || isMember(difference) || !isBundle) return yield difference;
  const members = Array.isArray(after) ? [...after.entries()] : Object.entries(after);
  if (format === "json" && members.length === 0) yield difference;
  for (const [step, member] of members) {
    yield* unbundled(format, { kind, after: member, newPath: [...newPath, step] });
  }
}

const textAt = (view: Json, path: Path): string => joinedText((valueAt(view, path) ?? "") as XmlNode);

/** The element whose text a node is part of. Undefined for a paragraph's own attributes and properties. */
function textHolder(view: Json, path: Path | undefined): Path | undefined {
  if (!path) return undefined;
  const paragraph = paragraphAround(view, path);
  if (!paragraph) {
    const list = typeof path.at(-1) === "number" ? path.slice(0, -1) : path;
    const holder = valueAt(view, list.slice(0, -1));
    return list.at(-1) === "children" && isElement(holder) && !holder.children.some(isElement)
      ? list.slice(0, -1)
      : undefined;
  }
  const [step, index] = path.slice(paragraph.length);
  if (step === "attributes") return undefined;
  return index !== undefined && textAt(view, [...paragraph, "children", index]) === "" ? undefined : paragraph;
}

/** Whether only the white space between elements differs. */
export const isIndentation = ({ kind, before, after, oldPath, newPath }: Difference): boolean =>
  kind !== "moved" &&
  typeof (newPath ?? oldPath)?.at(-1) === "number" &&
  [before, after].every((side) => side === undefined || (typeof side === "string" && side.trim() === ""));

/** Whether an untyped number only gained or lost zeros, as `0.50` and `0.5`. An application may do that, or a person. */
export function isRespelled({ before, after, newPath = [] }: Difference, numerals: Numerals): boolean {
  if (typeof before !== "string" || typeof after !== "string" || before === after) return false;
  return sameNumber(before, after) && ![before[0], after[0]].includes("+") && numerals(newPath) === "untyped";
}

/** How two views of one part differ, apart from indentation and float noise. */
export const deltasBetween = ({ format, numerals }: Part, before: Json, after: Json): Delta[] =>
  deltasOf(format, before, after, differencesOf(format, before, after, sameAsAsked(numerals)));

/** Brings differences between these two views to the size of deltas. */
export function deltasOf(format: Format, before: Json, after: Json, differences: readonly Difference[]): Delta[] {
  const deltas: Delta[] = [];
  const lifted = new Set<string>();
  for (const difference of differences) {
    const { kind, otherParent, spelling } = difference;
    const oldPath = format === "xml" && textHolder(before, kind === "added" ? otherParent : difference.oldPath);
    const newPath = format === "xml" && textHolder(after, kind === "removed" ? otherParent : difference.newPath);
    const movesWhole = kind === "moved" && newPath && newPath.length === difference.newPath?.length;
    if (!oldPath || !newPath || movesWhole) {
      if (!spelling && !(format === "xml" && isIndentation(difference))) deltas.push(...unbundled(format, difference));
      continue;
    }
    if (lifted.has(pathKey(newPath))) continue;
    lifted.add(pathKey(newPath));
    const texts = { before: textAt(before, oldPath), after: textAt(after, newPath) };
    const isRestyled = texts.before === texts.after;
    if (isRestyled || !spelling)
      deltas.push({ kind: "changed", oldPath, newPath, ...texts, unit: isRestyled ? "runs" : "text" });
  }
  return deltas;
}
