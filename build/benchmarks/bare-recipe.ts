import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";

/** A copy in `keep` of a recipe of `root`, without the scripts whose end states are graded, and without `idle.sh`. */
export function bareRecipe(root: string, name: string, keep: string): string {
  const [from, to] = [join(root, "recipes", name), join(keep, ".recipes", name)];
  // A kept build stays with the demonstration that it was made from.
  if (existsSync(join(keep, name, "capture/capture.json")) && existsSync(to)) return to;
  rmSync(to, { recursive: true, force: true });
  const log = join(root, "logs", `${name}.jsonl`);
  if (existsSync(log)) cpSync(log, join(to, "solve.jsonl"));
  for (const file of ["recipe.json", "home", ...(existsSync(log) ? [] : ["solve.sh"])].filter((file) =>
    existsSync(join(from, file)),
  ))
    cpSync(join(from, file), join(to, file), { recursive: true });
  return to;
}
