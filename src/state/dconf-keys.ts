import { readKeyFile } from "../views/formats/keyfile";
import { splitLines } from "../views/formats/text";
import type { Document } from "../views/view";

/** The sections of a `dconf dump /`, by their folder, such as `/org/xfce/mousepad/preferences/`. */
function sectionsOf(dump: string): [folder: string, text: string][] {
  return dump.split(/^(?=\[)/m).flatMap((text): [string, string][] => {
    const group = /^\[(.*)\]\n/.exec(text)?.[1];
    return group === undefined ? [] : [[group === "/" ? "/" : `/${group}/`, `${text.trimEnd()}\n`]];
  });
}

export function dconfFolders(dump: string): string[] {
  return sectionsOf(dump).map(([folder]) => folder);
}

/** The part of a `dconf dump /` that lies in these subtrees. */
export function keysWithin(dump: string, subtrees: readonly string[]): string {
  return sectionsOf(dump)
    .filter(([folder]) => subtrees.some((subtree) => folder.startsWith(subtree)))
    .map(([, text]) => text)
    .join("\n");
}

/** The document that a database holding only these keys would be read as. */
export function readApplicationKeys(keyfile: string): Document {
  const keys = readKeyFile(splitLines(keyfile));
  if ("view" in keys) return { format: "dconf", view: keys.view, error: null };
  return {
    format: "dconf",
    view: null,
    error: { code: "malformed", message: `Line ${keys.strayAt} of the database's dump is not a key.` },
  };
}
