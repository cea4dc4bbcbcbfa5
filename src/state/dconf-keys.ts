import type { Application } from "../capture-format/application";
import { readKeyFile } from "../views/formats/keyfile";
import { splitLines } from "../views/formats/text";
import type { Document } from "../views/view";
import { foldName } from "./roles";

/** Ids end in these words too, and so do the desktop's own subtrees. */
const COMMON_WORDS = new Set([
  "app",
  "application",
  "apps",
  "client",
  "desktop",
  "gnome",
  "gtk",
  "main",
  "org",
  "settings",
]);
const DEEPEST_SUBTREE = 4;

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

export function outermostSubtrees(folders: readonly string[]): string[] {
  const distinct = [...new Set(folders)];
  return distinct.filter((folder) => !distinct.some((other) => other !== folder && folder.startsWith(other))).sort();
}

/** The subtrees among these folders that are named after the application's id, package or program. */
export function applicationSubtrees(folders: readonly string[], application: Application): string[] {
  const names = new Set(application.names.map(foldName).filter((name) => name !== "" && !COMMON_WORDS.has(name)));
  const subtrees = folders.flatMap((folder) => {
    const steps = folder.split("/").filter(Boolean).slice(0, DEEPEST_SUBTREE);
    // A name may span steps: `org/gnome/calculator` is both org.gnome.Calculator and gnome-calculator.
    const last = steps.findIndex((_, end) =>
      steps.slice(0, end + 1).some((_, start) => names.has(foldName(steps.slice(start, end + 1).join("")))),
    );
    return last < 0 ? [] : [`/${steps.slice(0, last + 1).join("/")}/`];
  });
  return outermostSubtrees(subtrees);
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
