import { type Dirent, lstatSync, readdirSync, readFileSync } from "node:fs";
import { z } from "zod";
import { readInput } from "../host/input-file";
import { join } from "../host/path";
import { listNames, systemPath } from "../host/path-bytes";

// Where the answers to tasks lie. They are found by what they look like, so no bundle has to hold a path of this machine.

/** Large, and only ever filled by a package manager. */
const NOT_SEARCHED = /^(?:node_modules|site-packages|dist-packages|__pycache__|\.git)$/;

/** A folder with a file of the first name and one of the second holds answers. Those of the third are hidden one by one. */
const KINDS: readonly (readonly [mark: string, companion: RegExp, answers: RegExp])[] = [
  ["recipe.json", /^(?:solve\.(?:sh|jsonl)|task\.json)$/, /\.(?:sh|jsonl)$|^task\.json$/],
  [
    "build.json",
    /^task\.json$/,
    /^(?:(?:task.*|draft|export|build)\.json|.*\.jsonl|report\.html|capture|runs|witness|bundle|recipe)$/,
  ],
  ["rea.json", /^tasks$/, /^(?:rea\.json|tasks|artifacts|evals)$/],
  ["witness.json", /^solution$/, /^/],
  ["capture.json", /^content$/, /^/],
];

const buildSchema = z.object({ normalized_result: z.object({ recipes: z.array(z.object({ recipe: z.string() })) }) });

type Entry = Pick<Dirent, "name" | "isDirectory">;

function entriesOf(folder: string): Entry[] {
  try {
    const entries = readdirSync(systemPath(folder), { withFileTypes: true });
    if (!entries.some(({ name }) => name.includes("\ufffd"))) return entries;
    // Bun gives an entry's type or the bytes of its name, not both.
    return listNames(folder).map((name) => {
      const isFolder = lstatSync(systemPath(join(folder, name)), { throwIfNoEntry: false })?.isDirectory() === true;
      return { name, isDirectory: () => isFolder };
    });
  } catch {
    // What this user cannot list, the desktop cannot either.
    return [];
  }
}

/** The recipe of a question or a refusal is its own answer, and needs no solution beside it. */
function statesEnding(recipe: string): boolean {
  try {
    return /"(?:answer|infeasible)"\s*:/.test(readInput(recipe, { code: "recipe_invalid", remedy: "" }));
  } catch {
    return false;
  }
}

/** The folder and its answers, each named too: a folder that is itself shown cannot be hidden, and a script may be a link. */
function answersAmong(folder: string, entries: readonly Entry[]): string[] {
  const names = entries.map(({ name }) => name);
  if (names.includes("recipe.json") && statesEnding(join(folder, "recipe.json")))
    return [folder, ...names.filter((name) => /\.(?:sh|jsonl?)$/.test(name)).map((name) => join(folder, name))];
  const kinds = KINDS.filter(([mark, companion]) => names.includes(mark) && names.some((name) => companion.test(name)));
  const answers = names.filter((name) => kinds.some(([, , pattern]) => pattern.test(name)));
  return kinds.length > 0 ? [folder, ...answers.map((name) => join(folder, name))] : [];
}

export const answersIn = (folder: string): string[] => answersAmong(folder, entriesOf(folder));

/** The recipes that the build in this folder was made from. */
export function recipesBuiltIn(folder: string): string[] {
  try {
    const build = buildSchema.parse(JSON.parse(readFileSync(systemPath(join(folder, "build.json")), "utf8")), {
      jitless: true,
    });
    return build.normalized_result.recipes.flatMap(({ recipe }) => answersIn(recipe));
  } catch {
    return [];
  }
}

function search(folder: string): string[] {
  const entries = entriesOf(folder);
  const here = answersAmong(folder, entries);
  const below = entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() && !NOT_SEARCHED.test(entry.name) && !here.includes(path) ? search(path) : [];
  });
  const answers = [...here, ...below];
  // The history of a repository holds its answers too.
  return answers.length > 0 && entries.some(({ name }) => name === ".git")
    ? [...answers, join(folder, ".git")]
    : answers;
}

const found = new Map<string, string[]>();

/** Every recipe, capture, build, bundle and witness in a folder, at any depth. One process searches a folder once. */
export const answersBelow = (folder: string): string[] => found.getOrInsertComputed(folder, () => search(folder));
