import type { Check } from "../../checks/task/schema";
import { isJsonObject, type Json } from "../../core/json";
import { formatPlace, formatPointer, type Segment } from "../../views/pointer/syntax";
import { factsOf } from "../../views/tree/nodes";
import { holdsRandomId } from "../../views/tree/values";
import { type Path, valueAt } from "../../views/view";
import { locate } from "../naming";
import type { Prompt } from "../prompt/prompt";
import { holdsTime } from "../signs";
import type { Edit } from "../study/edits";
import type { PartStudy } from "../study/part-study";

/** One thing that the task asks for. */
export interface Requirement {
  file: string;
  checks: Check[];
  /** Places in the file that the checks answer for, so that its guard leaves them out. */
  places: string[];
  /** Empty when a whole file is created or deleted. */
  edits: Edit[];
  /** The values that the checks insist on, for holding against the prompt and the seed. */
  values: string[];
  /** It holds a whole list at once, so that its guard need not name the changes in it. */
  isWholeList?: boolean;
}

export const pointerIn = (part: PartStudy, segments: readonly Segment[]): string =>
  formatPointer([...part.prefix, ...segments]);

export const placeIn = (part: Pick<PartStudy, "prefix">, segments: readonly Segment[]): string =>
  formatPlace([...part.prefix, ...segments]);

/** The way to a node of the demonstration's view, by names that also hold before it and in its replays. */
export function locateInEnd(part: PartStudy, path: Path, prompt: Prompt): Segment[] {
  const others: Json[] = [part.base, ...part.replays];
  return locate(part.view, path, { prompt, others });
}

/** The guard leaves out all of a record that is checked. Where all of it is the user's own work, all of it is held. */
export function wholeRecordChecks({ part, newPath = [] }: Edit, segments: readonly Segment[]): Check[] {
  const value = valueAt(part.view, newPath);
  if (!part.isAllContent || part.file.role !== "document" || !isJsonObject(value) || part.volatile.touches(newPath))
    return [];
  if (factsOf(value).some((fact) => holdsTime(fact.value) || holdsRandomId(fact.value))) return [];
  return [{ kind: "value_equals", file: part.file.path, pointer: pointerIn(part, segments), value }];
}

export function requirementFor(edit: Edit, checks: Check[], places: Segment[][], values: string[] = []): Requirement {
  const { part } = edit;
  return { file: part.file.path, checks, places: places.map((place) => placeIn(part, place)), edits: [edit], values };
}
