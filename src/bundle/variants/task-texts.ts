import { unpacked } from "../../checks/sameness/changes";
import type { Task } from "../../checks/task/schema";
import { isJsonObject, type Json, type JsonObject } from "../../core/json";
import {
  type Condition,
  formatPlace,
  formatPointer,
  formatSelector,
  parsePlace,
  parsePointer,
  parseSelector,
  type Segment,
} from "../../views/pointer/syntax";
import { isElement } from "../../views/view";

/** Where a text stands in a task. */
export interface Spot {
  /**
   * `wanted` and `pattern`: a check asks for it. `selector` and `key`: it leads to a place. `path`: it names a file.
   * `standing`: it is there without the task. `prompt` and `prose` are for people.
   */
  role: "wanted" | "pattern" | "selector" | "key" | "path" | "standing" | "prompt" | "prose";
  /** The file or the source that its check reads. */
  file: string;
  /** The same for a goal and for the guard that repeats the goal's change. */
  place: string;
  isNumber?: boolean;
}

/** It gets each text without the escapes of its syntax. A number goes in as a text, and may come back as either. */
export type TextMap = (text: string, spot: Spot) => string | number;

const PLACES = "within except unordered as_text as_number ordered anywhere as_formula derived places".split(" ");
const BY_PLACE = { defaults: "standing", any_but: "standing", patterns: "pattern" } as const;
const WANTED = ["value", "lines", "exact", "contains", "where", "to", "insert"];
const PATHS = ["file", "from", "except_files"];
const POINTERS = ["pointer", "set", "remove", "move", "before"];

const mapEntries = (object: JsonObject, map: (key: string, member: Json) => [string, Json]): JsonObject =>
  Object.fromEntries(Object.entries(object).map(([key, member]) => map(key, member)));

/** The texts, numbers and keys of a view or of a part of one. The names of XML's elements and attributes are left alone. */
export function mapValue(value: Json, spot: Spot, map: TextMap, hasOwnKeys = true): Json {
  if (typeof value === "string") return map(value, spot);
  if (typeof value === "number") {
    const mapped = map(String(value), { ...spot, isNumber: true });
    return mapped === String(value) ? value : mapped;
  }
  const below = (step: string | number): Spot => ({ ...spot, place: `${spot.place}/${step}` });
  if (Array.isArray(value)) return value.map((member, at) => mapValue(member, below(at), map));
  if (!isJsonObject(value)) return value;
  if (isElement(value)) {
    const attributes = mapValue(value.attributes, spot, map, false);
    return { ...value, attributes, children: mapValue(value.children, spot, map) };
  }
  return mapEntries(value, (key, member) => [
    hasOwnKeys ? String(map(key, { ...spot, role: "key", place: "" })) : key,
    mapValue(member, below(key), map),
  ]);
}

/** A pointer, a place or a selector is written anew only if a text in it changed. */
function mapSyntax(text: string, syntax: "pointer" | "place" | "selector", file: string, map: TextMap): string {
  let hasChanged = false;
  const mapped = (word: string, role: Spot["role"]): string => {
    const result = String(map(word, { role, file, place: "" }));
    hasChanged ||= result !== word;
    return result;
  };
  const conditions = (all: readonly Condition[]) =>
    all.map((each) => ({ ...each, value: mapped(each.value, "selector") }));
  const segment = (each: Segment): Segment => {
    if (each.type === "selector") return { type: "selector", conditions: conditions(each.conditions) };
    if (each.type === "glob") return { ...each, pieces: each.pieces.map((piece) => mapped(piece, "key")) };
    return each.type === "key" && !/^\d+$/.test(each.key) ? { ...each, key: mapped(each.key, "key") } : each;
  };
  const written = {
    pointer: () => formatPointer(parsePointer(text).map(segment)),
    place: () => formatPlace(parsePlace(text).map(segment)),
    selector: () => formatSelector(conditions(parseSelector(text))),
  }[syntax]();
  return hasChanged ? written : text;
}

/** A check, a change, a goal, a freed place or a held choice. Their fields of one name mean the same. */
function mapEntry(entry: JsonObject, outerFile: string, map: TextMap): JsonObject {
  const file = String(entry.file ?? entry.source ?? outerFile);
  const place = String(entry.pointer ?? entry.set ?? entry.before ?? "");
  const spot = (role: Spot["role"], at = place): Spot => ({ role, file, place: at });
  const asPlace = (text: Json) => mapSyntax(String(text), "place", file, map);
  const mapField = (field: string, value: Json): Json => {
    if (field === "changes") return mapField("checks", unpacked(value as string) as Json);
    if (field === "checks" && Array.isArray(value))
      return value.map((each) => (isJsonObject(each) ? mapEntry(each, file, map) : each));
    if (field === "description" || field === "because") return mapValue(value, spot("prose"), map);
    if (PATHS.includes(field)) return mapValue(value, spot("path", ""), map);
    if (PLACES.includes(field) && Array.isArray(value)) return value.map(asPlace);
    if (Object.hasOwn(BY_PLACE, field) && isJsonObject(value)) {
      const role = BY_PLACE[field as keyof typeof BY_PLACE];
      return mapEntries(value, (key, member) => [asPlace(key), mapValue(member, spot(role, key), map)]);
    }
    const isNeighbour = field === "after" || field === "before";
    if (entry.kind === "member_count" && (isNeighbour || field === "matching" || field === "pointer"))
      return mapSyntax(String(value), field === "pointer" ? "place" : "selector", file, map);
    if (WANTED.includes(field) || (entry.kind === "lines_present" && isNeighbour))
      return mapValue(value, spot("wanted"), map);
    return POINTERS.includes(field) ? mapSyntax(String(value), "pointer", file, map) : value;
  };
  return mapEntries(entry, (field, value) => [field, value === undefined ? value : mapField(field, value)]);
}

/** The task with each of the user's texts mapped. Names, ids and kinds stay, and packed changes are unpacked. */
export function mapTaskTexts(task: Task, map: TextMap): Task {
  return mapEntries(task as unknown as JsonObject, (field, value) => {
    if (field === "prompt" || field === "description")
      return [field, mapValue(value, { role: field === "prompt" ? field : "prose", file: "", place: "" }, map)];
    if (field === "saved_within_ms" && isJsonObject(value))
      return [field, mapEntries(value, (file, wait) => [String(map(file, { role: "path", file, place: "" })), wait])];
    return [field, Array.isArray(value) ? value.map((each) => mapEntry(each as JsonObject, "", map)) : value];
  }) as unknown as Task;
}
