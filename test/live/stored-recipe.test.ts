import { expect, test } from "bun:test";
import { join } from "node:path";
import { FIXTURES, rea } from "../support/rea";
import { scratchFolder } from "../support/scratch";

test("a recipe of format 1 still builds into a proven bundle", async () => {
  const { json } = await rea(["build", join(FIXTURES, "formats/1/recipe"), "--output", join(scratchFolder(), "built")]);
  expect(json.normalized_result.outcome).toBe("proven");
});
