import { afterAll, beforeAll, expect, test } from "bun:test";
import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { startTestDesktop, type TestDesktop } from "../support/desktop";
import { rea } from "../support/rea";
import { scratchFolder } from "../support/scratch";
import { scriptNamed } from "./support";

let managed: TestDesktop;
let bare: TestDesktop;
beforeAll(async () => {
  [managed, bare] = await Promise.all([startTestDesktop(), startTestDesktop({ windowManager: false })]);
});
afterAll(() => Promise.all([managed.stop(), bare.stop()]));

const APP = ["--executable", "./app"];
const cases: [string, string, string[], (() => object)?][] = [
  ["no display", "no_display", APP, () => ({ DISPLAY: undefined })],
  ["no xprop", "xprop_missing", APP, () => ({ PATH: scratchFolder() })],
  ["a wrong REA_XPROP_COMMAND", "xprop_missing", APP, () => ({ REA_XPROP_COMMAND: "/nowhere/xprop" })],
  [
    "an unreadable window list",
    "windows_unreadable",
    APP,
    () => ({ REA_XPROP_COMMAND: scriptNamed("xprop", "exit 1") }),
  ],
  ["a display without an EWMH window manager", "no_window_manager", APP, () => ({ DISPLAY: bare.env.DISPLAY })],
  ["a home that does not exist", "no_home", APP, () => ({ HOME: "/nowhere" })],
  [
    "a wrong config.ini",
    "config_invalid",
    APP,
    () => ({ XDG_CONFIG_HOME: scratchFolder({ "rea/config.ini": "[capture]\nexlude=a" }) }),
  ],
  ["neither an entry nor an executable", "launch_invalid", []],
  ["both an entry and an executable", "launch_invalid", [...APP, "--desktop-entry", "x"]],
  ["an unknown entry", "desktop_entry_not_found", ["--desktop-entry", "org.example.absent"]],
  ["a program that cannot be started", "launch_failed", ["--executable", "./broken"]],
  ["an empty --state-path", "usage", [...APP, "--state-path", ""]],
  ["an empty --exclude", "usage", [...APP, "--exclude", ""]],
  ["an empty --output", "usage", [...APP, "--output", ""]],
  ["a size that is none", "usage", [...APP, "--max-file-bytes", "lots"]],
  ["a limit of zero entries", "usage", [...APP, "--max-entries", "0"]],
  ["an output folder that is not empty", "output_not_empty", [...APP, "--output", "."]],
  ["an output that is a file", "output_invalid", [...APP, "--output", "app"]],
];

test.each(cases.map(([name, ...rest]) => [name, rest]))(
  "refuses %s, leaving nothing",
  async (_, [code, words, env]) => {
    const cwd = scratchFolder({ app: "#!/bin/sh\n: > launched\n", broken: "#!/nowhere/interpreter\n" });
    for (const name of ["app", "broken"]) chmodSync(join(cwd, name), 0o755);
    const { exitCode, json } = await rea(["capture", "--output", "new/cap", ...words], {
      cwd,
      env: { ...managed.env, ...env?.() },
    });
    expect([exitCode, json.error.code]).toEqual([2, code]);
    expect(json.error.remediation).not.toBe("");
    expect(readdirSync(cwd).sort()).toEqual(["app", "broken"]);
  },
);
