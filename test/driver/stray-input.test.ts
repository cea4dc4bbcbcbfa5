import { afterAll, beforeAll, expect, test } from "bun:test";
import { until } from "../support/desktop";
import {
  copyToClipboard,
  type DrivenDesktop,
  element,
  FORM_COMMANDS,
  formState,
  point,
  readClipboard,
  startDrivenDesktop,
} from "../support/driven-desktop";
import { REA } from "../support/rea";

const app = "form";
const NAME = element("text", "Name");
let desktop: DrivenDesktop;
let form: Bun.Subprocess;
beforeAll(async () => {
  desktop = await startDrivenDesktop({ files: { "a.txt": "one", "b.txt": "two" } });
  form = await desktop.launch(FORM_COMMANDS.gtk3, { app, role: "slider" });
});
afterAll(() => desktop.stop());

test("a cancelled paste gives the clipboard back", async () => {
  await copyToClipboard(desktop, "mine");
  // A button does not fetch the text, so the paste waits.
  await desktop.must("click", { app, target: element("button", "Add") });
  const pasting = desktop.spawn([REA, "computer", "paste-text", "--app", app, "--text", "hunter2"]);
  const isOffered = async () => (await readClipboard(desktop, "TARGETS")).includes("passwordManagerHint");
  await until("the paste's clipboard", isOffered);
  pasting.kill("SIGINT");
  expect([await pasting.exited, await readClipboard(desktop)]).toEqual([130, "mine"]);
  await desktop.must("click", { app, target: NAME });
});

test("a paste that a stalled application comes to late does not get the clipboard that was given back", async () => {
  const clipboard = await desktop.driver.connections.clipboard();
  await desktop.must("setValue", { app, target: NAME, value: "" });
  form.kill("SIGSTOP");
  await desktop.tool("xdotool", "key", "ctrl+v");
  await clipboard.hold(await clipboard.textContents("mine"));
  form.kill("SIGCONT");
  await desktop.must("typeText", { app, text: "then " });
  expect((await formState(desktop)).name).toBe("then ");
  await desktop.must("hotkey", { app, keys: ["ctrl", "v"] });
  await until("a timely paste", async () => (await formState(desktop)).name === "then mine");
});

test("nothing but Escape is sent while another program's menu takes the input", async () => {
  await desktop.must("setValue", { app, target: NAME, value: "" });
  await desktop.must("hotkey", { app, keys: ["alt", "space"] });
  const refusalOf = async (operation, input) => {
    const { dispatched, error } = await desktop.driver.perform(operation, { app, ...input });
    return dispatched ? "dispatched" : error?.code;
  };
  await until("the menu", async () => (await refusalOf("pressKey", { key: "Shift" })) === "window_not_focused");
  expect(await refusalOf("typeText", { text: "c" })).toBe("window_not_focused");
  expect(await refusalOf("typeText", { text: "漢" })).toBe("window_not_focused");
  expect(await refusalOf("setValue", { target: NAME, value: "c" })).toBe("window_not_focused");
  expect(await refusalOf("pasteText", { text: "c" })).toBe("window_not_focused");
  expect(await refusalOf("click", { target: point(480, 500) })).toBe("window_unavailable");
  await desktop.must("pressKey", { app, key: "Escape" });
  await until("the menu to close", async () => (await refusalOf("typeText", { text: "here" })) === "dispatched");
  expect((await formState(desktop)).name).toBe("here");
});

test("text for a selected element does not go to another field that has the focus", async () => {
  const editor = { app: "mousepad", captureScreenshot: false };
  await desktop.launch(["mousepad", "a.txt", "b.txt"], { ...editor, role: "tab", name: "b.txt" });
  await desktop.must("hotkey", { ...editor, keys: ["ctrl", "f"], restoreWindow: true });
  await desktop.must("typeText", { ...editor, text: "sought" });
  const { error } = await desktop.driver.perform("typeText", { ...editor, target: element("tab", "b.txt"), text: "!" });
  expect(error?.code).toBe("action_not_supported");
  expect((await desktop.must("getAppState", editor)).snapshot.treeText).toMatch(/text sought,.*focused/);
});
