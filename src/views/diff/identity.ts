import { isJsonObject, type Json } from "../../core/json";
import { isElement } from "../view";

/** In order of preference. Fields are compared in lower case and without a namespace prefix. */
const IDENTITY_FIELDS: readonly (readonly string[])[] = [
  ["uuid"],
  ["guid"],
  ["uid"],
  ["id"],
  ["key"],
  ["row", "col"],
  ["row", "column"],
  ["name"],
  ["href"],
  ["path"],
  ["full-path"],
  ["partname"],
  ["r"],
];

const localName = (field: string): string => field.slice(field.indexOf(":") + 1).toLowerCase();

/** A record's own fields: an element's attributes, or an object's members. */
export function fieldsOf(member: Json): Readonly<Record<string, Json>> | undefined {
  if (isElement(member)) return member.attributes;
  return isJsonObject(member) ? member : undefined;
}

/** The values of `fields` in one record, as a key. Undefined unless each is there, and is a string or a number. */
export function identityOf(member: Json, fields: readonly string[]): string | undefined {
  const own = fieldsOf(member);
  let key: string | undefined;
  for (const field of fields) {
    const value = own && Object.hasOwn(own, field) ? own[field] : undefined;
    if (typeof value !== "string" && typeof value !== "number") return undefined;
    key = key === undefined ? String(value) : `${key}\0${value}`;
  }
  return key;
}

/**
 * The fields that tell records of one kind (same-named elements, or the objects of an array) apart: the first of the
 * usual ones, spelled as in the first record, that every record has and no two share. Undefined when there are none.
 */
export function identityFields(records: readonly Json[]): string[] | undefined {
  const spelled = Object.keys(fieldsOf(records[0] ?? null) ?? {}).sort();
  if (spelled.length === 0) return undefined;
  const local = spelled.map(localName);
  for (const wanted of IDENTITY_FIELDS) {
    const fields = wanted.flatMap((name) => spelled[local.indexOf(name)] ?? []);
    if (fields.length < wanted.length) continue;
    const seen = new Set<string>();
    const distinct = records.every((record) => {
      const key = identityOf(record, fields);
      return key !== undefined && !seen.has(key) && seen.add(key);
    });
    if (distinct) return fields;
  }
  return undefined;
}
