import { canonicalJson, type Json } from "../../core/json";
import { isElement, type Path } from "../view";
import type { Change } from "./change";
import { fieldsOf } from "./identity";
import { isPlain } from "./members";

/** Markup that only sets a property turns up in many places without having gone anywhere. */
function keyOf(member: Json | undefined, path: Path | undefined): string | undefined {
  if (member === undefined || typeof path?.at(-1) !== "number" || isPlain(member)) return undefined;
  const size = Object.keys(fieldsOf(member) ?? {}).length + (isElement(member) ? 2 * member.children.length : 0);
  // Nothing moves from one entry of an archive to another.
  return size > 1 ? `${path[0] === "entries" ? path[1] : ""}:${canonicalJson(member)}` : undefined;
}

/**
 * For each added record that is exactly one that was removed elsewhere, that removal. To a reader the two are one move.
 * To a check they stay two facts: the record has left one place, and it is in another.
 */
export function departuresOf(changes: readonly Change[]): Map<Change, Change> {
  const byContent = (kind: "added" | "removed"): Map<string | undefined, Change[]> =>
    Map.groupBy(
      changes.filter((change) => change.kind === kind),
      (change) => keyOf(change.before ?? change.after, change.oldPath ?? change.newPath),
    );
  const departures = new Map<Change, Change>();
  const removals = byContent("removed");
  if (removals.size === 0) return departures;
  for (const [key, [arrival, ...alike]] of byContent("added")) {
    const [departure, ...others] = removals.get(key) ?? [];
    if (key && arrival && departure && alike.length + others.length === 0) departures.set(arrival, departure);
  }
  return departures;
}
