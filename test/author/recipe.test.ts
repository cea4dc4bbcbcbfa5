import { expect, test } from "bun:test";
import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { readRecipe } from "../../src/author/recipe";
import { argumentsIn } from "../../src/author/recipe-setup";
import { rea } from "../support/rea";
import { scratchFolder } from "../support/scratch";

const VALID = { desktop_entry: "org.xfce.mousepad", prompt: "Do it." };
const recipeWith = (definition: object | string, files: Record<string, string> = { "solve.sh": "true" }) =>
  scratchFolder({ "recipe.json": typeof definition === "string" ? definition : JSON.stringify(definition), ...files });

test("scripts are found by name, and a byte order mark is no obstacle", () => {
  const names = [
    "solve.jsonl",
    "idle.sh",
    "other-way.sh",
    "other-way-2.sh",
    "wrong-2.jsonl",
    "collateral.sh",
    "wrong.sh~",
    "helpers.sh",
  ];
  const recipe = readRecipe(
    recipeWith(`\ufeff${JSON.stringify(VALID)}`, Object.fromEntries(names.map((name) => [name, ""]))),
  );
  const named = (scripts) => scripts.map(({ path }) => basename(path));
  expect(named([recipe.demonstration, recipe.idle])).toEqual(["solve.jsonl", "idle.sh"]);
  expect(named(recipe.rightSolutions)).toEqual(["other-way-2.sh", "other-way.sh"]);
  expect(named(recipe.wrongSolutions)).toEqual(["collateral.sh", "wrong-2.jsonl"]);
});

test("only arguments that lie in the home become absolute", () => {
  const words = ["Documents/a.txt", "Documents/new.txt", "--style", "fusion", "/usr/share/x", "https://example.com/"];
  const recipe = readRecipe(recipeWith({ ...VALID, arguments: words }, { "home/Documents/a.txt": "" }));
  expect(argumentsIn(recipe, "/h")).toEqual(["/h/Documents/a.txt", "/h/Documents/new.txt", ...words.slice(2)]);
});

test.each([
  ["not_a_recipe", () => scratchFolder(), "recipe.json"],
  ["recipe_invalid", () => recipeWith("{"), "recipe.json:1:2: not JSON"],
  ["recipe_invalid", () => recipeWith({ ...VALID, argument: [] }), 'did you mean "arguments"'],
  ["recipe_invalid", () => recipeWith({ ...VALID, executable: "mousepad" }), "one of"],
  ["recipe_invalid", () => recipeWith({ executable: "mousepad" }), "no prompt"],
  ["recipe_invalid", () => recipeWith({ ...VALID, packages: ["a; rm"] }), "/packages/0"],
  ["format_too_new", () => recipeWith({ ...VALID, format_version: 3 }), "format 3"],
  ["package_missing", () => recipeWith({ ...VALID, packages: ["rea-absent"] }), "sudo apt-get install rea-absent"],
  ["desktop_entry_not_found", () => recipeWith({ ...VALID, desktop_entry: "rea-absent" }), "rea-absent"],
  ["no_solution", () => recipeWith(VALID, {}), "--show"],
  ["task_invalid", () => recipeWith(VALID, { "solve.sh": "true", "task.json": "{}" }), "task.json"],
])("refuses with %s and writes nothing", async (code, recipe, said) => {
  const output = join(scratchFolder(), "out");
  const { exitCode, json } = await rea(["build", recipe(), "--output", output]);
  expect([exitCode, json.error.code, existsSync(output)]).toEqual([2, code, false]);
  expect(`${json.error.message} ${json.error.remediation}`).toContain(said);
});

test.each([
  [{}, "/parameters: must not be empty"],
  [{ room: { demonstrated: "Oak", values: ["Elm"] } }, '/parameters/room/demonstrated: the prompt does not hold "Oak"'],
  [{ room: { demonstrated: "Map", values: ["Elm"] } }, "/parameters/room/demonstrated"],
  [{ room: { demonstrated: "Maple", values: [] } }, "/parameters/room/values: must not be empty"],
  [{ room: { demonstrated: "Maple", values: ["Maple"] } }, "/parameters/room/values: leaves no value"],
  [{ room: { demonstrated: "Maple", values: ["a\nb"] } }, "/parameters/room/values/0"],
  [{ room: { demonstrated: "Maple", value: ["Elm"] } }, '/parameters/room: has the unknown field "value"'],
  [{ room: { demonstrated: "Maple" } }, "/parameters/room/values: is missing"],
  [{ room: { demonstrated: "Maple", min: 1, max: 2 } }, "/parameters/room/demonstrated: is no number"],
  [{ seats: { demonstrated: 40, min: 9, max: 2 } }, "/parameters/seats/min: is above max"],
  [{ seats: { demonstrated: 40, min: 9 } }, "/parameters/seats/max: is missing"],
  [{ seats: { demonstrated: 40, min: 1, max: 9, values: [3] } }, "/parameters/seats/values: excludes"],
  [{ seats: { demonstrated: 40, min: 1, max: 9, typed: "forty" } }, "/parameters/seats/typed"],
  [
    { a: { demonstrated: "2.50", values: [3] }, b: { demonstrated: 2.5, values: [4] } },
    "/b/demonstrated: is also that",
  ],
  [{ day: { demonstrated: "15 March 2024", values: ["2024-02-31"] } }, '/day/values: "2024-02-31" is no day'],
  [{ day: { demonstrated: "15 March 2024", values: ["03/04/2024"] } }, '/day/values: "03/04/2024" is no day'],
])("the parameters %j are refused by field", (parameters, said) => {
  const recipe = recipeWith({ ...VALID, prompt: "Give the room Maple 40 seats at 2.50 on 15 March 2024.", parameters });
  expect(() => readRecipe(recipe)).toThrow(said);
});

test("a folder that no build wrote is left alone", async () => {
  const output = scratchFolder({ "task.json": "mine" });
  const { exitCode, json } = await rea(["build", recipeWith(VALID), "--output", output]);
  expect([exitCode, json.error.code, readdirSync(output)]).toEqual([2, "output_not_empty", ["task.json"]]);
});
