import { expect, test } from "bun:test";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { giveEnding, givenEnding } from "../../src/driver/ending-file";
import { screenActionOf } from "../../src/driver/trail/replayed-steps";
import { rea } from "../support/rea";
import { scratchFolder } from "../support/scratch";

test("the first ending counts", () => {
  const path = join(scratchFolder(), "ending.json");
  expect(givenEnding(path)).toBeUndefined();
  expect(giveEnding(path, { answer: "Birch" })).toEqual({ status: "done", answer: "Birch" });
  expect(giveEnding(path, { status: "infeasible" })).toEqual({ status: "done", answer: "Birch" });
});

test("giving up fails a task that was done", async () => {
  const folder = scratchFolder();
  const [home, task] = [join(folder, "home"), join(folder, "task.json")];
  mkdirSync(home);
  writeFileSync(join(home, "a.txt"), "");
  writeFileSync(task, JSON.stringify({ name: "a", prompt: "", checks: [{ kind: "file_present", file: "a.txt" }] }));
  const check = async (...words: string[]) => JSON.parse((await rea(["check", task, "--home", home, ...words])).stdout);
  expect(await check("--answer", "done it")).toMatchObject({ verdict: "pass", score: 1 });
  expect(await check("--status", "infeasible")).toMatchObject({ verdict: "fail", score: 0 });
});

test("finish outside an episode says what it needs", async () => {
  const { exitCode, stdout } = await rea(["computer", "finish"]);
  expect([exitCode, JSON.parse(stdout).error.message]).toEqual([2, expect.stringContaining("REA_ENDING")]);
});

const at = (x: number, y: number) => ({ kind: "coordinate", x, y });
test.each([
  ["click", { target: at(1, 2), clickCount: 2 }, { action: "double_click", coordinate: [101, 22] }],
  [
    "click",
    { target: at(1, 2), button: "right", modifiers: ["ctrl"] },
    { action: "right_click", coordinate: [101, 22], text: "ctrl" },
  ],
  [
    "drag",
    { from: at(0, 0), to: at(5, 5) },
    { action: "left_click_drag", start_coordinate: [100, 20], coordinate: [105, 25] },
  ],
  ["hotkey", { keys: ["ctrl", "+"] }, { action: "key", text: "ctrl+plus" }],
  ["typeText", { text: "Maple" }, { action: "type", text: "Maple" }],
  ["click", { target: { kind: "element", name: "OK" } }, undefined],
  ["typeText", { target: { kind: "element", name: "Room" }, text: "Maple" }, undefined],
  ["setValue", { target: at(1, 2), value: "3" }, undefined],
])("a logged %s %j as an action on the screen", (operation, input, action) => {
  expect(screenActionOf(operation, input, { x: 100, y: 20 })).toEqual(action);
});
