import { describe, expect, test } from "bun:test";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { decodeUrlPath, encodeUrlPath, launchFor, launchThroughShell } from "../../src/bundle/launch-command";
import { launchPlanSchema } from "../../src/bundle/launch-schema";
import type { Application } from "../../src/capture-format/application";
import { type LaunchRequest, planLaunch } from "../../src/export/plan/launch";
import { refusalOf } from "../inventory/support";
import { sampleApplication, sampleWindow } from "../support/application";
import { mustRun, put, putProgram } from "../support/apt-root";
import { scratchFolder } from "../support/scratch";

/** A linked settings folder, a document selected outside the home, and a move that must not be applied twice. */
const MOVES = {
  "/home/ann/settings": ".config/notes",
  "/srv/data/a.db": "Documents/a.db",
  "/home/ann/.config/notes": "twice",
};

function homePathOf(path: string) {
  const [from, to] = Object.entries(MOVES).find(([folder]) => `${path}/`.startsWith(`${folder}/`)) ?? [];
  return from && to + path.slice(from.length);
}

function plan(
  command: string[],
  folder = "/home/ann",
  more: Partial<Application> = {},
  request: Partial<LaunchRequest> = {},
) {
  const program_index = command[0] === "env" ? command.findIndex((word, index) => index > 0 && !word.includes("=")) : 0;
  const launch = { kind: "executable" as const, command, program_index, arguments: [], working_directory: folder };
  const planned = planLaunch(sampleApplication({ launch, ...more }), {
    windows: [sampleWindow()],
    processes: [],
    homes: ["/home/ann", "/mnt/ann"],
    homePathOf,
    ...request,
  });
  return { ...planned, launch: launchPlanSchema.parse(planned.launch), ...launchFor(planned.launch, "/new home") };
}

test.each([
  ["the home", "/home/ann", "/new home"],
  ["a path under it", "/home/ann/a b.txt", "/new home/a b.txt"],
  ["a folder's trailing slash", "/home/ann/Notes/", "/new home/Notes/"],
  ["the home's physical spelling", "/mnt/ann/a", "/new home/a"],
  ["a neighbour of the home", "/home/anna/a", "/home/anna/a"],
  ["a path that leaves the home", "/home/ann/../bob", "/home/ann/../bob"],
  ["an option's path", "--config=/home/ann/a=b:c", "--config=/new home/a=b:c"],
  ["a moved path, once", "/home/ann/settings/rc", "/new home/.config/notes/rc"],
  ["a selected path outside the home", "/srv/data/a.db", "/new home/Documents/a.db"],
  ["a relative path whose file moved", "settings/rc", "/new home/.config/notes/rc"],
  ["an option's relative path whose file moved", "--profile=settings", "--profile=/new home/.config/notes"],
  ["a relative path that stays", "Documents/a.txt", "Documents/a.txt"],
  ["an option's value that is no path", "--mode=fast", "--mode=fast"],
  ["an empty value", "--name=", "--name="],
  ["a file URL", "file:///home/ann/a%20%C3%A9%23.txt#page=2", "file:///new%20home/a%20%C3%A9%23.txt#page=2"],
  ["a file URL's local authority", "file://localhost/home/ann/a", "file://localhost/new%20home/a"],
  ["a file URL without authority", "file:/home/ann/x/../settings/rc", "file:/new%20home/.config/notes/rc"],
  ["a file URL with bytes that are not UTF-8", "file:///home/ann/%FF", "file:///new%20home/%FF"],
  ["a file URL in an option", "-env:Profile=file:///home/ann/p", "-env:Profile=file:///new%20home/p"],
  ["another host's file URL", "file://server/home/ann/a", "file://server/home/ann/a"],
  ["a web URL", "https://example.com/home/ann?a=/home/ann", "https://example.com/home/ann?a=/home/ann"],
])("an argument: %s", (_, captured, expected) => {
  expect(plan(["notes", captured]).command).toEqual(["notes", expected]);
});

test("env values follow their paths, in lists too, and an empty one stays empty", () => {
  const { command } = plan(
    ["env", "A=/home/ann/settings", "PATH=/home/ann/bin:/usr/bin:/mnt/ann/x", "B=", "notes"],
    "/home/ann/settings",
  );
  expect(command).toEqual([
    "env",
    "A=/new home/.config/notes",
    "PATH=/new home/bin:/usr/bin:/new home/x",
    "B=",
    "notes",
  ]);
});

test("the program stays the program when a captured folder has its name", () => {
  expect(plan(["env", "A=1", "settings"]).command).toEqual(["env", "A=1", "settings"]);
  expect(plan(["/home/ann/bin/notes"]).command).toEqual(["/new home/bin/notes"]);
});

describe("the working directory", () => {
  test("is not needed by absolute paths and options", () => {
    expect(plan(["notes", "--new", "/home/ann/a"]).launch.working_directory).toBeNull();
  });

  test.each([
    [["notes", "a.txt"], "/home/ann", "/new home"],
    [["./notes"], "/opt/notes", "/opt/notes"],
    [["notes", "rc"], "/home/ann/settings", "/new home/.config/notes"],
  ])("of %j follows %s", (command, folder, cwd) => {
    const planned = plan(command, folder);
    expect(planned.launch.working_directory).not.toBeNull();
    expect(planned).toMatchObject({ command, cwd });
  });

  test("resolves a relative argument before it moves", () => {
    expect(plan(["notes", "../a.txt"], "/home/ann/settings").command).toEqual(["notes", "/new home/a.txt"]);
  });
});

describe("a program that is built on Chromium", () => {
  const TREE = "--force-renderer-accessibility";
  /** The window's owner, with a helper process. */
  const family = (line: string, helper = "/opt/notes", pid = 100) => {
    const seen = { start_time: 1, started_by_capture: true, first_seen_ms: 0, last_seen_ms: 1 };
    return {
      processes: [
        { ...seen, pid, parent_pid: 1, executable: "/opt/notes", command: [line] },
        { ...seen, pid: 200, parent_pid: pid, executable: helper, command: [`${helper} --type=zygote`] },
      ],
    };
  };

  test("gets Electron's flags right after the program, once, with a limitation", () => {
    const added = plan(["env", "A=1", "notes", "--new"], "/", { electron: true });
    expect(added.command).toEqual(["env", "A=1", "notes", "--no-sandbox", TREE, "--new"]);
    expect(added.limitations).toEqual([expect.stringContaining("sandbox is off")]);
    const given = ["notes", "-x", "--no-sandbox", TREE];
    expect(plan(given, "/", { electron: true }).command).toEqual(given);
  });

  test("is told by its helper processes, under any name", () => {
    const { command, launch } = plan(["notes", "--new"], "/", {}, family("/opt/notes --extra --new"));
    expect(command).toEqual(["notes", "--no-sandbox", "--test-type", "--disable-dev-shm-usage", TREE, "--new"]);
    expect(launch.no_sandbox).toBe(true);
  });

  test("is not a program that embeds Qt's web engine, nor one that opened a browser", () => {
    for (const processes of [family("notes", "/usr/lib/QtWebEngineProcess"), family("notes", "/opt/notes", 150)]) {
      expect(plan(["notes"], "/", {}, processes)).toMatchObject({ command: ["notes"], limitations: [] });
    }
  });

  test("behind sh -c gets the flags as a variable", () => {
    const { command } = plan(["sh", "-c", "exec notes"], "/", {}, family("/opt/notes"));
    expect(command.slice(3)).toEqual(["sh", "-c", "exec notes"]);
    expect(command.slice(0, 2)).toEqual(["env", expect.stringMatching(/^CHROME_EXTRA_FLAGS=--no-sandbox /)]);
  });
});

test("what cannot travel is named: a stray path, the home within a script, a URL's password", () => {
  expect(plan(["notes", "/media/usb/a", "/usr/share/a"]).limitations).toEqual([
    expect.stringMatching(/have: \/media\/usb\/a\.$/),
  ]);
  expect(plan(["sh", "-c", "cd /home/ann; notes"]).limitations).toEqual([expect.stringContaining("longer word")]);
  const planned = plan(["notes", "sftp://ann:s3cret@example.com/a"]);
  expect(planned).toMatchObject({
    command: ["notes", "sftp://example.com/a"],
    limitations: [expect.stringContaining("password")],
  });
});

test.each([
  [["env", "SYNC_TOKEN=a1b2c3d4e5f6a7b8c9", "notes"], 1],
  [["notes", "--password", "a1b2c3d4"], 1],
  [["notes", "--password-store=basic"], 0],
])("a secret in %j is warned of %d times, without its value", (command, count) => {
  const { limitations } = plan(command);
  expect(limitations).toEqual(Array(count).fill(expect.stringContaining("looks like a token")));
  expect(limitations.join()).not.toContain("a1b2");
});

describe("the main window", () => {
  const windowOf = (windows: LaunchRequest["windows"], more: Partial<Application> = {}) =>
    plan(["notes"], "/", more, { windows }).launch.window.class;
  const main = sampleWindow({ first_seen_ms: 9000 });

  test.each([
    ["a splash", { types: ["splash"] }],
    ["a window that skips the taskbar", { skips_taskbar: true }],
    ["a dialog", { types: ["dialog"] }],
    ["a class that lasts a moment", { last_seen_ms: 1000 }],
    ["a window without a class", { class: null }],
  ])("is found past %s", (_, early) => {
    expect(windowOf([sampleWindow({ class: "Early", ...early }), main])).toBe("Notes");
  });

  test("is the one that the start opens, not a longer-lived one that the user opened", () => {
    expect(
      windowOf([
        sampleWindow({ last_seen_ms: 8000 }),
        sampleWindow({ class: "Later", first_seen_ms: 8000, last_seen_ms: 90_000 }),
      ]),
    ).toBe("Notes");
  });

  test("has the entry's StartupWMClass when one such was seen", () => {
    const desktop_entry = { id: "n", path: "/n.desktop", exec: "notes", startup_wm_class: "notes" };
    expect(windowOf([sampleWindow({ class: "Soffice", instance: "soffice" }), main], { desktop_entry })).toBe("Notes");
  });

  test("must have been seen", async () => {
    expect((await refusalOf(() => windowOf([]))).code).toBe("capture_saw_no_window");
  });
});

describe("the shell form", () => {
  const printer = putProgram(join(scratchFolder(), "print"), '#!/bin/sh\nprintf "%s\\0" "$PWD" "$@"\n');
  const home = join(scratchFolder(), "a b'\"$(x)é#%");
  put(join(home, "urllib.py"), "raise SystemExit(1)");
  const launched = async (planned: ReturnType<typeof plan>, cwd = home) =>
    (await mustRun(launchThroughShell(planned.launch), { cwd, env: { HOME: home } })).split("\0").slice(0, -1);

  test("gives the program the same words as the direct form, whatever they and the home hold", async () => {
    const text = fc.string({ unit: fc.constantFrom(..."ab '\"\\$`()\n\t*~=:;#%é/.-") });
    const word = fc
      .tuple(fc.constantFrom("", "/home/ann/", "--x=/home/ann/", "file:///home/ann/"), text)
      .map((parts) => parts.join(""));
    const planned = plan([printer, ...(await fc.sample(word, { seed: 1, numRuns: 400 }))]);
    expect(await launched(planned)).toEqual([home, ...launchFor(planned.launch, home).command.slice(1)]);
  });

  test("starts in the home, wherever it is launched from", async () => {
    expect(await launched(plan([printer, "--new"]), "/")).toEqual([home, "--new"]);
  });

  test("changes to the working directory, and starts in the home when that is missing", async () => {
    const planned = plan([printer, "a.txt"], "/home/ann/work");
    expect(await launched(planned, "/")).toEqual([home, "a.txt"]);
    mkdirSync(join(home, "work"));
    expect(await launched(planned, "/")).toEqual([join(home, "work"), "a.txt"]);
  });
});

test("a path that is not UTF-8 survives a URL", () => {
  expect(decodeUrlPath(encodeUrlPath("/é\udcff%41"))).toBe("/é\udcff%41");
});
