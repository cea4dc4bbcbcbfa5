import { ownName } from "../../views/tree/leaves";
import type { Document } from "../../views/view";
import { settingsIn } from "./flatten";

const NAMES_A_PLACE = /path|dir|folder|location/i;

const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));

/**
 * The preferences that a real home's file lost because they name a folder outside the seed, and that the application
 * will write anew. A user may have named a key or a group after that folder, and such a place is not given.
 */
export function forgottenPlaces(captured: Document | undefined, cleaned: Document | undefined): string[] {
  // dconf holds no defaults, so nothing comes back there.
  if (!captured || !cleaned || cleaned.format === "dconf") return [];
  const kept = settingsIn(cleaned);
  const shipped = wordsOf(`${cleaned.text ?? ""} ${JSON.stringify(cleaned.view)}`);
  return [...settingsIn(captured)].flatMap(([place, { names, value }]) => {
    const name = ownName(names);
    if (kept.has(place) || typeof value !== "string" || !NAMES_A_PLACE.test(name)) return [];
    const untold = wordsOf(place.replaceAll(/~[01]/g, " ")).difference(shipped);
    return untold.isSubsetOf(wordsOf(name)) && untold.isDisjointFrom(wordsOf(value)) ? place : [];
  });
}
