import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gradeViews } from "../../src/checks/grade";
import { viewsOf } from "../../src/checks/view-source";
import { draftChecks } from "../../src/draft/draft-checks";
import { Prompt } from "../../src/draft/prompt/prompt";
import { folderTree } from "../../src/host/folder-tree";
import { isHidden, transientKind } from "../../src/state/transient";
import { FIXTURES } from "./rea";
import { scratchFolder } from "./scratch";

export const CORPUS = readdirSync(join(FIXTURES, "corpus"))
  .filter((name) => name.endsWith(".tar.gz"))
  .map((name) => basename(name, ".tar.gz"))
  .sort();

/** A recipe with its recorded end states unpacked. */
export function openCase(name: string) {
  const folder = scratchFolder();
  Bun.spawnSync(["tar", "-xzf", join(FIXTURES, "corpus", `${name}.tar.gz`), "-C", folder]);
  const recipe = JSON.parse(readFileSync(join(FIXTURES, "recipes", name, "recipe.json"), "utf8"));
  return { name, recipe, seed: join(FIXTURES, "recipes", name, "home"), folder, states: readdirSync(folder).sort() };
}

/**
 * Drafts as `rea build` does, from the prompt, the demonstration and the idle runs, and grades every recorded state.
 * Another right solution may serve as the demonstration, which then has no replay.
 */
export function measureCase(name: string, { calibrated = true, demonstration = "solve", open = openCase } = {}) {
  const { recipe, folder, states, seed: seedFolder } = open(name);
  const home = (state: string) => viewsOf(folderTree(join(folder, state)));
  const [seed, end] = [viewsOf(folderTree(seedFolder)), home(demonstration)];
  const paths = [...seed.list("").paths, ...end.list("").paths];
  const owned = (path: string) =>
    path.match(/^(\.config\/dconf\/user|(\.config\/|\.local\/(share|state)\/)?[^/]+)/)?.[0] ?? path;
  const isShared = (path: string) =>
    /recently-used|^\.config\/(gtk-|QtProject|pulse)|^\.(pki|dbus)|^\.local\/share\/(pki|applications)/.test(path);
  const scene = {
    prompt: new Prompt(recipe.prompt, [
      name,
      ...seed
        .list("")
        .paths.filter((path) => !isHidden(path))
        .map((path) => basename(path)),
    ]),
    roots: [...new Set(paths.map(owned))],
    roleOf: (path: string) =>
      transientKind(path) || isShared(path)
        ? undefined
        : isHidden(path)
          ? ("settings" as const)
          : ("document" as const),
    isWhole: () => true,
    localTexts: ["/home/user"],
  };
  const idles = calibrated ? [home("open-close"), home("idle")] : [];
  const isSolve = demonstration === "solve";
  const runs = { seed, end, idles, replays: calibrated && isSolve ? [home("replay")] : [] };
  const beforeQuit = isSolve && states.includes("solve-open") ? home("solve-open") : undefined;
  const draft = draftChecks({ ...runs, beforeQuit, passes: [], fails: [] }, scene);
  const task = { name, prompt: recipe.prompt, read_after: draft.read_after, checks: draft.checks };
  const labelled = states.filter((state) => state !== "solve-open");
  const results = [["seed", seed] as const, ...labelled.map((state) => [state, home(state)] as const)].map(
    ([state, views]) => ({
      state,
      expected: /^(solve|replay|other-way)/.test(state) ? "pass" : "fail",
      ...gradeViews(task, { home: views, seed }),
    }),
  );
  return {
    task,
    notes: draft.notes,
    runs,
    scene,
    results,
    misses: results.filter(({ verdict, expected }) => verdict !== expected),
  };
}
