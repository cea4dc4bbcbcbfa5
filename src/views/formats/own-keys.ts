import { isJsonObject, type Json } from "../../core/json";
import type { Unviewed } from "../view";

/** At the start of a pointer, these ask for any text as lines. */
const TAKEN = /^\$*(?:lines|line_count)$/;
/** `groups` asks for a key file, which TOML can be. */
export const TAKEN_IN_TOML = /^\$*(?:lines|line_count|groups)$/;

/** For a format whose files choose their own top keys. One that pointers have taken gets a `$` in front. */
export function withOwnKeysEscaped(view: Json, unviewed: Unviewed[], taken = TAKEN): Json {
  if (!isJsonObject(view) || !Object.keys(view).some((key) => taken.test(key))) return view;
  for (const each of unviewed) if (taken.test(String(each.path[0]))) each.path = each.path.with(0, `$${each.path[0]}`);
  return Object.fromEntries(Object.entries(view).map(([key, value]) => [taken.test(key) ? `$${key}` : key, value]));
}
