import { expect, test } from "bun:test";
import { startKeeper } from "../../src/desktop/keeper";

test("the keeper ends a descendant that has lost its environment, and no process that rea starts afterwards", async () => {
  const keeper = startKeeper();
  const sleep = () => Bun.spawn(["/bin/sleep", "600"], { env: {}, detached: true });
  const descendant = keeper.lineage.marking(sleep);
  const bystander = sleep();
  await keeper.release();
  bystander.kill("SIGTERM");
  await Promise.all([descendant.exited, bystander.exited]);
  expect([descendant.signalCode, bystander.signalCode]).toEqual(["SIGKILL", "SIGTERM"]);
});
