import { mailboxOrSelf, mailboxPathOf } from "../views/formats/mail/maildir";
import { matchesGlob } from "../views/pointer/match";
import { namesPreferencesFile } from "./sameness/preferences";
import { type CheckOf, treePathOf } from "./task/check-schema";
import { haveSameBytes, type ViewSource } from "./view-source";

function matchesNames(names: readonly string[], globs: readonly string[]): boolean {
  // The counts of leading names that the globs so far can account for.
  let reached = [0];
  for (const glob of globs) {
    const [fewest] = reached;
    if (fewest === undefined) return false;
    reached =
      glob === "**"
        ? Array.from({ length: names.length - fewest + 1 }, (_, extra) => fewest + extra)
        : reached
            .filter((at) => at < names.length && matchesGlob(names[at] ?? "", glob.split("*")))
            .map((at) => at + 1);
  }
  return reached.length > 0;
}

const namesBelow = (folder: string, paths: readonly string[]): string[] =>
  paths.map((path) => (folder === "" ? path : path.slice(folder.length + 1)));

/**
 * Of the `paths` below `folder`, those that the check guards, relative to that folder. A glob that matches a folder
 * excepts everything in it.
 */
export function guardedNames(check: CheckOf<"unchanged">, folder: string, paths: readonly string[]): string[] {
  const globs = (check.except_files ?? []).map((glob) => treePathOf(glob).split("/"));
  return namesBelow(folder, paths)
    .filter((name) => check.files !== "settings" || namesPreferencesFile(name))
    .filter((name) => !globs.some((glob) => matchesNames(name.split("/"), glob)));
}

/** The guarded folder in the home or in the seed, with the paths below it. */
type GuardedFolder = { views: ViewSource; folder: string; paths: readonly string[] };

/**
 * What a folder's guard compares, sorted. The messages of a Maildir are compared as one mailbox, unless the check
 * excepts some of them by name.
 */
export function comparedNames(check: CheckOf<"unchanged">, sides: readonly [GuardedFolder, GuardedFolder]): string[] {
  const all = new Set(sides.flatMap(({ folder, paths }) => namesBelow(folder, paths)));
  const guarded = new Set(guardedNames(check, "", [...all]));
  const partlyExcepted = new Set([...all.difference(guarded)].map(mailboxPathOf));
  const homes = sides.map(({ views, folder }) => ({ view: (name: string) => views.view(below(folder, name)) }));
  const [home, seed] = sides;
  const names = [...guarded].flatMap((name) => {
    const mailbox = mailboxPathOf(name);
    if (mailbox === undefined) return name;
    if (haveSameBytes(home.views, below(home.folder, name), seed.views, below(seed.folder, name))) return [];
    if (mailboxOrSelf(name, homes) === name) return name;
    if (guardedNames(check, "", [mailbox]).length === 0) return [];
    return partlyExcepted.has(mailbox) ? name : mailbox;
  });
  return [...new Set(names)].sort();
}

export const below = (folder: string, name: string): string => (folder === "" ? name : `${folder}/${name}`);
