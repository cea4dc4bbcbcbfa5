import { isJsonObject, type Json } from "../../core/json";

/** At the start of a pointer, these ask for any text as lines or as a key file. */
const TAKEN = /^\$*(?:lines|line_count|groups)$/;

/** For a format whose files choose their own top keys. One that pointers have taken gets a `$` in front. */
export function withOwnKeysEscaped(view: Json): Json {
  if (!isJsonObject(view) || !Object.keys(view).some((key) => TAKEN.test(key))) return view;
  return Object.fromEntries(Object.entries(view).map(([key, value]) => [TAKEN.test(key) ? `$${key}` : key, value]));
}
