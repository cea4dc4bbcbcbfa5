import { expect, test } from "bun:test";
import { join } from "node:path";
import { isInProfile, profilesBesideTask } from "../../src/author/kinds/browsing";
import { destinationOf } from "../../src/author/kinds/destination";
import { readRecipe } from "../../src/author/recipe";
import { answersIn } from "../../src/desktop/answers";
import { scratchFolder } from "../support/scratch";

const EDITOR = { executable: "mousepad" };
const recipeWith = (fields: object, files = {}) =>
  scratchFolder({ "recipe.json": JSON.stringify({ prompt: "Which room is it?", ...fields }), ...files });
const service = (port: number, command = ["serve"]) => ({ command, port });

test.each([
  [{ ...EDITOR, answer: ["Birch", "room"] }, 'gives its answer away: it holds "room"'],
  [{ ...EDITOR, answer: "Birch", infeasible: true }, "is infeasible too"],
  [{ ...EDITOR, answer: " " }, "at /answer"],
  [{ ...EDITOR, answer: [] }, "at /answer"],
  [{ ...EDITOR, applications: [EDITOR] }, "belong in each of those"],
  [{ applications: [EDITOR, {}] }, "in each application"],
  [{ ...EDITOR, services: [service(80)] }, "must be from 1024 to 65535"],
  [{ ...EDITOR, services: [service(8000), service(8000)] }, "a port of their own"],
  [{ ...EDITOR, services: [service(8000, [])] }, "must begin with a program"],
])("the recipe %j is refused", (fields, cause) => {
  expect(() => readRecipe(recipeWith(fields))).toThrow(cause);
});

test("a recipe's answer is not left ungraded by its own task", () => {
  const task = JSON.stringify({ name: "t", prompt: "Which?", checks: [{ kind: "file_present", file: "a" }] });
  expect(() => readRecipe(recipeWith({ ...EDITOR, answer: 0 }, { "task.json": task }))).toThrow(
    "does not check for it",
  );
});

test("a question's recipe is hidden from the desktop although it has no solution", () => {
  const folder = recipeWith({ ...EDITOR, answer: "Birch" });
  expect(answersIn(folder)).toEqual([folder, join(folder, "recipe.json")]);
});

const shown = (title: string, address?: string) => [{ class: "App", title, active: true, address }];
const ending = (demonstration, typed: string[] = [], replay = demonstration) =>
  destinationOf({ demonstration, replays: [replay], untouched: shown("a.txt") }, typed);

test("a destination is where the demonstration and its replay ended, and the start is not", () => {
  expect(ending(shown("Preferences"))).toEqual({ destination: { class: "App", title: "Preferences" } });
  const found = shown("Results", "http://shop/?q=caf%C3%A9+rope");
  expect(ending(found, ["Café"])).toEqual({ destination: { address: found[0].address } });
  expect(ending(shown("*a.txt"), ["Maple"])).toEqual({});
  expect(ending(shown("Monday"), [], shown("Friday")).doubt).toContain("no replay");
  expect(ending(shown("Save As"), ["Maple"]).doubt).toContain('does not show the "Maple"');
  expect(ending(shown("Error", "chrome-error://chromewebdata/")).doubt).toContain("did not load");
});

const click = (role: string, name: string, more = {}) => ({
  operation: "click",
  input: { app: "chromium" },
  hit: { role, name },
  ...more,
});
const press = (key: string, app = "chromium") => ({ operation: "pressKey", input: { app, key } });
const type = (text: string) => ({ operation: "typeText", input: { app: "chromium", text } });

test.each([
  [
    [
      click("link", "Help"),
      click("push button", "Send"),
      press("ctrl+l"),
      type("shop/\n"),
      press("ctrl+s", "mousepad"),
    ],
    true,
  ],
  [[press("ctrl+d")], false],
  [[type("chrome://settings\n")], false],
  [[click("push button", "Bookmark this tab")], false],
  [[click("menu item", "Zoom", { popup: "under" })], false],
])("a browser's profile is left out only when just its pages were used: %j", (steps, isLeftOut) => {
  const from = (start: string) => ({
    demonstration: shown("B", "http://shop/b"),
    replays: [],
    untouched: shown("A", start),
  });
  const profiles = profilesBesideTask(steps, from("about:blank"));
  expect(isInProfile(profiles, ".config/chromium/Default/Preferences")).toBe(isLeftOut);
  expect(isInProfile(profiles, ".config/chromium/Default/Bookmarks")).toBe(false);
  expect(profilesBesideTask(steps, from("chrome://settings/"))).toEqual([]);
});
