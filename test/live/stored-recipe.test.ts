import { expect, test } from "bun:test";
import { join } from "node:path";
import { FIXTURES, rea, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

test("a recipe of format 1 still builds into a proven bundle", async () => {
  const { json } = await rea(["build", join(FIXTURES, "formats/1/recipe"), "--output", join(scratchFolder(), "built")]);
  expect(json.normalized_result.outcome).toBe("proven");
});

test("a recipe of format 2 resumes its build folder, and keeps its capture and its family", async () => {
  const [folder, stored] = [join(FIXTURES, "formats/2"), scratchFolder()];
  await run(["tar", "-xzf", join(folder, "stored.tar.gz"), "-C", stored]);
  const { json } = await rea(["build", join(folder, "recipe"), "--output", join(stored, "built")]);
  const [{ outcome, steps, family }] = json.normalized_result.recipes;
  expect([outcome, steps[0].status, family.variants]).toEqual(["proven", "kept", 7]);
});
