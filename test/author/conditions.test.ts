import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import type { Candidate } from "../../src/author/family/candidate";
import { conditionOn, limitsOf } from "../../src/author/family/conditions";
import { readingOf } from "../../src/author/family/recipe-parameters";
import { readDefinition } from "../../src/author/recipe";
import { valuesStatedIn } from "../../src/draft/values/typed";
import { PROJECT } from "../support/rea";

const RECIPES = `${PROJECT}/fixtures/recipes`;

const candidateOf = (stated: string): Candidate => ({
  name: stated,
  stated,
  typedAt: 0,
  seedFiles: [],
  ...readingOf(stated),
});

function reasonFor(prompt: string, stated: string): string | undefined {
  const candidate = candidateOf(stated);
  return conditionOn(candidate, [candidate], prompt);
}

test.each([
  ["Add a parcel of 18 kg and pick the shipping class.", "18", '"pick the"'],
  ["Book 14 March 2025 on the sheet for that month.", "14 March 2025", '"for that"'],
  ["Add Zimmer, and keep the list alphabetical.", "Zimmer", '"alphabetical"'],
  ["Add the city Lisbon and the country it belongs to.", "Lisbon", '"belongs"'],
  ["Set the score to 30, and make the highest score bold.", "30", '"highest"'],
  ["Add a member aged 16, and choose Junior or Adult.", "16", '"or"'],
  ["Do not close it. Enter 500, and tick Large if it is much or dear.", "500", '"if"'],
  ["Trage 500 als Menge ein und hake Großauftrag an, wenn es mehr als hundert sind.", "500", '"wenn"'],
  ["数量に 500 と入力し、百を超える場合は大口にチェックを入れてください。", "500", '"場合"'],
])("in %p, %p does not vary", (prompt, stated, cause) => {
  expect(reasonFor(prompt, stated)).toContain(cause);
});

test.each([
  ['Add the note "Call if late, or write", and save when you are done.', "Call if late, or write"],
  ["In rules.txt, set the maximum width to 80. Leave the rest as it is.", "80"],
  ["Select B2 and enter 40. Do not change or delete anything else.", "40"],
  ["I need 12 copies for a class. If Calc asks, keep the format.", "12"],
  ["Setze die Menge auf 40 und speichere die Datei.", "40"],
  ["Add an expense of 23.40 under Groceries.", "23.40"],
  ['Add an order of 12. Put row "Hinges" directly after row "Washers".', "12"],
])("in %p, nothing depends on %p", (prompt, stated) => {
  expect(reasonFor(prompt, stated)).toBeUndefined();
});

test("of the recipes, none has a value that is kept from varying", () => {
  const refused = readdirSync(RECIPES).filter((name) => {
    const { prompt } = readDefinition(`${RECIPES}/${name}`);
    return ["Maple", ...valuesStatedIn(prompt)].some((stated) => reasonFor(prompt, stated));
  });
  expect(refused).toEqual([]);
});

test("the tutorial's values vary without a limit", () => {
  const [, prompt] = /--prompt '(.*)'/.exec(readFileSync(`${PROJECT}/docs/tutorial.md`, "utf8"));
  const all = ["12", "Hinges", "3.75"].map(candidateOf);
  for (const each of all)
    expect([conditionOn(each, all, prompt), limitsOf(each, all, prompt)]).toEqual([undefined, undefined]);
});
