import type { Check } from "../../checks/task/schema";
import type { Json } from "../../core/json";
import { findAll } from "../../views/pointer/resolve";
import { startsWith } from "../../views/tree/paths";
import { type Path, valueAt } from "../../views/view";
import { passingPlaces } from "../guard/shapes";
import type { Edit } from "../study/edits";
import type { PartStudy } from "../study/part-study";
import type { Scene } from "../study/runs";
import { locateInEnd, placeIn, pointerIn, type Requirement } from "./requirement";

/** A task file may have 4 MiB. */
const MOST_BYTES_OF_A_LIST = 3 * 1024 * 1024;

export const fitsInTaskFile = (value: Json): boolean =>
  Buffer.byteLength(JSON.stringify({ checks: [{ value }] }, null, 2)) <= MOST_BYTES_OF_A_LIST;

const placeOf = ({ newPath, otherParent = [] }: Edit): Path => newPath ?? [...otherParent, 0];

/** The innermost list that holds every edit. */
function listAround(edits: readonly Edit[]): Path | undefined {
  const [first = [], ...others] = edits.map(placeOf);
  const depth = first.findLastIndex(
    (step, at) => typeof step === "number" && others.every((path) => startsWith(path, first.slice(0, at))),
  );
  return depth < 0 ? undefined : first.slice(0, depth);
}

/**
 * Where too much changed for a check on each change, as in a sort, the list must be the demonstration's. Undefined when
 * it is too long, or holds something that another run would write differently. `all` are the part's edits, chosen or not.
 */
export function requireWholeList(
  part: PartStudy,
  edits: readonly Edit[],
  all: readonly Edit[],
  { prompt }: Scene,
): Requirement | undefined {
  const list = listAround(edits);
  const value = list && valueAt(part.view, list);
  if (!list || !value || part.volatile.touches(list) || !fitsInTaskFile(value)) return undefined;
  const passing = [
    ...all.filter(({ doubt }) => doubt !== undefined && doubt !== "derived").map(placeOf),
    ...(part.isResolved ? [] : passingPlaces(part, prompt)).flatMap((place) =>
      findAll(part.view, place).map(({ path }) => path),
    ),
  ];
  if (passing.some((path) => startsWith(path, list))) return undefined;
  const [file, at] = [part.file.path, locateInEnd(part, list, prompt)];
  const check: Check = { kind: "value_equals", file, pointer: pointerIn(part, at), value };
  return { file, checks: [check], places: [placeIn(part, at)], edits: [...edits], values: [], isWholeList: true };
}
