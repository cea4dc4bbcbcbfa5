import { isJsonObject, type Json } from "../../core/json";
import { isElement, isTagged } from "../view";

/** Only members of one kind are paired: elements of one name, objects, arrays, or scalars. */
export function kindOf(member: Json | undefined): string {
  if (isElement(member)) return member.name;
  if (Array.isArray(member)) return "#array";
  return isJsonObject(member) && !isTagged(member) ? "#object" : "#scalar";
}

const CELLS = new Set(["table:table-cell", "table:covered-table-cell", "w:tc", "a:tc", "td", "th"]);

/** A table cell that carries no address, so that its place in the row is all that identifies it. */
export const isCell = (member: Json | undefined): boolean => isElement(member) && CELLS.has(member.name);

/** Whether identity fields are a cell's address, as against a name or a serial number. */
export const isAddress = (fields: readonly string[]): boolean => fields.length > 1 || fields[0] === "r";

/** A member too plain for an equal one elsewhere to be evidence that it moved. */
export function isPlain(member: Json | undefined): boolean {
  if (typeof member === "string") return !/[\p{L}\p{N}]/u.test(member);
  return isCell(member) || (isElement(member) && member.children.length + Object.keys(member.attributes).length === 0);
}
