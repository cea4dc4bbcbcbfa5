import type { Check } from "../../checks/task/schema";
import type { Json } from "../../core/json";
import { formatPlace, formatPointer, type Segment } from "../../views/pointer/syntax";
import type { Path } from "../../views/view";
import { locate } from "../naming";
import type { Prompt } from "../prompt/prompt";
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

export function requirementFor(edit: Edit, checks: Check[], places: Segment[][], values: string[] = []): Requirement {
  const { part } = edit;
  return { file: part.file.path, checks, places: places.map((place) => placeIn(part, place)), edits: [edit], values };
}
