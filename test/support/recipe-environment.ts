import { join } from "node:path";
import { type Recipe, readRecipe } from "../../src/author/recipe";
import { argumentsIn, recipeSetup } from "../../src/author/recipe-setup";
import { SYSTEM_PATH } from "../../src/desktop/requirements";
import { Environment } from "../../src/episode/environment";
import { findDesktopEntry } from "../../src/inventory/program/desktop-entry";
import { FIXTURES } from "./rea";

export const corpusRecipe = (name: string) => readRecipe(join(FIXTURES, "recipes", name));

/** The log that was recorded from a recipe's solve.sh. */
export const recordedLog = (name: string) => join(FIXTURES, "logs", `${name}.jsonl`);

/** A recipe's application on a private desktop, without a capture or a bundle. */
export function recipeEnvironment(recipe: Recipe) {
  const launch = (home: string) => {
    const entry =
      recipe.desktop_entry && findDesktopEntry(recipe.desktop_entry, { PATH: SYSTEM_PATH }, recipe.home ?? home, home);
    return { command: [...(entry ? entry.command : [recipe.executable]), ...argumentsIn(recipe, home)] };
  };
  return new Environment({ ...recipeSetup(recipe, []), launch }, { isolated: true, patient: true });
}
