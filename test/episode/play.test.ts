import { afterAll, expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readBundle } from "../../src/bundle/manifest";
import { failure } from "../../src/core/errors";
import { QUIET_JOB } from "../../src/core/progress";
import { ActionLog, readActionLog } from "../../src/driver/log/action-log";
import { agent } from "../../src/episode/agent";
import { bundleSetup } from "../../src/episode/bundle-setup";
import { Environment } from "../../src/episode/environment";
import { gradeEndState, shippedTask } from "../../src/episode/grading";
import { MOMENTS, play } from "../../src/episode/play";
import { plainBundle } from "../support/private-desktop";
import { scratchFolder } from "../support/scratch";

const bundle = readBundle(plainBundle());
const environment = new Environment(bundleSetup(bundle), { isolated: true, settleSeconds: 0.3 });
afterAll(() => environment[Symbol.asyncDispose]());

const keptIn = (folder: string) =>
  ({ readAfter: "settle", keepHome: join(folder, "home"), screenshots: { folder, moments: MOMENTS } }) as const;

test("an agent's episode is kept and graded, and a call that a listener refuses is neither sent nor logged", async () => {
  const [folder, log] = [scratchFolder(), join(scratchFolder(), "actions.jsonl")];
  const noShouting = {
    before({ input }) {
      if (input.text === "NO") throw failure("refused", "No shouting.", "Type quietly.");
    },
  };
  const errors: unknown[] = [];
  const actor = agent(
    async (driver) => {
      for (const [operation, input] of [
        ["hotkey", { keys: ["ctrl", "End"] }],
        ["typeText", { text: "NO" }],
        ["typeText", { text: "Maple" }],
        ["hotkey", { keys: ["ctrl", "s"] }],
      ] as const) {
        errors.push((await driver.perform(operation, { app: "mousepad", ...input })).error?.code);
      }
    },
    { listeners: [new ActionLog(log), noShouting] },
  );
  const { end, error } = await play(environment, { ...keptIn(folder), actor }, QUIET_JOB);
  expect(error).toBeUndefined();
  expect(errors).toEqual([undefined, "refused", undefined, undefined]);
  expect(readActionLog(log).map(({ operation }) => operation)).toEqual(["hotkey", "typeText", "hotkey"]);
  expect(readdirSync(folder).sort()).toEqual(["after.png", "before.png", "home"]);
  expect(readFileSync(join(end.home, "note.txt"), "utf8")).toBe("Birch\nMaple");
  expect(gradeEndState(shippedTask(bundle, undefined), end).verdict).toBe("pass");
});

test("an actor that fails leaves its error and its last picture, and no home", async () => {
  const folder = scratchFolder();
  const actor = () => Promise.reject(failure("script_failed", "It broke.", "Mend it."));
  const { end, error, screenshots } = await play(environment, { ...keptIn(folder), actor }, QUIET_JOB);
  expect([end, error?.code, screenshots.after]).toEqual([undefined, "script_failed", join(folder, "after.png")]);
  expect(readdirSync(folder).sort()).toEqual(["after.png", "before.png"]);
});

test("an interruption is thrown, and is no episode's error", async () => {
  const interrupt = new AbortController();
  const actor = async () => interrupt.abort(new Error("Interrupted."));
  const playing = play(environment, { readAfter: "settle", actor }, { ...QUIET_JOB, signal: interrupt.signal });
  expect(await playing.catch(({ message }) => message)).toBe("Interrupted.");
});
