import { packed } from "../../checks/sameness/changes";
import type { Change } from "../../checks/task/check-schema";
import { isJsonObject, type Json } from "../../core/json";
import { formatPointer, keySegment, pointerOfPath } from "../../views/pointer/syntax";
import { type Path, valueAt } from "../../views/view";
import { type Scene, withTildeForHome } from "../scene";
import type { Edit } from "./edits";
import { Places } from "./places";

/** Past these nobody reads the changes, so they are stored by index, and then packed. */
const MOST_NAMED_EDITS = 100;
const MOST_READABLE_CHARACTERS = 24_000;

function withoutHome(value: Json, scene: Scene): Json {
  if (typeof value === "string") return withTildeForHome(value, scene);
  if (Array.isArray(value)) return value.map((member) => withoutHome(member, scene));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, withoutHome(member, scene)]));
}

/** Writes a document's edits as a check's `changes`. `optionalName` says under which name each may be missing. */
export function changesWriter(base: Json, edits: readonly Edit[], scene: Scene) {
  const { localTexts } = scene;
  const places = edits.length <= MOST_NAMED_EDITS ? new Places(base, [], localTexts) : undefined;
  const pointerOf = (path: Path): string => {
    const isEnd = typeof path.at(-1) === "number" && valueAt(base, path) === undefined;
    if (!places || path[0] === "lines") return pointerOfPath(isEnd ? [...path.slice(0, -1), "-"] : path);
    return formatPointer(isEnd ? [...places.segmentsOf(path.slice(0, -1)), keySegment("-")] : places.segmentsOf(path));
  };
  const stored = (value: Json): Json =>
    localTexts.some((home) => JSON.stringify(value).includes(home)) ? withoutHome(value, scene) : value;
  return (optionalName: (edit: Edit) => string | undefined): Change[] | string => {
    const changes: Change[] = [];
    for (const edit of edits) {
      const [name, at, last] = [optionalName(edit), pointerOf(edit.path), changes.at(-1)];
      const optional = name === undefined ? {} : { optional: name };
      if (edit.op === "set") changes.push({ set: at, to: stored(edit.value), ...optional });
      else if (edit.op === "remove") changes.push({ remove: at, ...optional });
      else if (edit.op === "move") changes.push({ move: pointerOf(edit.from), before: at, ...optional });
      else if (last && "insert" in last && last.before === at && last.optional === name)
        last.insert.push(stored(edit.value));
      else changes.push({ insert: [stored(edit.value)], before: at, ...optional });
    }
    return JSON.stringify(changes).length > MOST_READABLE_CHARACTERS ? packed(changes) : changes;
  };
}
