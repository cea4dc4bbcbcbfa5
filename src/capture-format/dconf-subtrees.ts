import { type Application, foldName } from "./application";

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

export function outermostSubtrees(folders: readonly string[]): string[] {
  const distinct = [...new Set(folders)];
  return distinct.filter((folder) => !distinct.some((other) => other !== folder && folder.startsWith(other))).sort();
}

/** The subtrees among these folders that are named after the application's id, package or program. */
export function applicationSubtrees(folders: readonly string[], application: Pick<Application, "names">): string[] {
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
