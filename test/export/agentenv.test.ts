import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { QUIET_JOB } from "../../src/core/progress";
import { sha256 } from "../../src/core/sha256";
import { exportCapture } from "../../src/export/export-capture";
import { oneLine } from "../../src/export/wording";
import { systemPath } from "../../src/host/path-bytes";
import { compileDconf } from "../../src/state/dconf-database";
import { dumpDconf } from "../../src/views/formats/dconf";
import { declarationOf, hostApplication } from "../support/app-host";
import { sampleWindow } from "../support/application";
import { startTestDesktop, until } from "../support/desktop";
import { exported, taskFile } from "../support/exported";
import { PYTHON, run } from "../support/rea";
import { recordedCapture } from "../support/recorded-capture";
import { scratchFolder } from "../support/scratch";

const PATH = "/usr/bin:/bin";
const loaded = async (...bundles: string[]) =>
  (await run([PYTHON, join(import.meta.dir, "../support/agentenv_load.py"), ...bundles])).json;
const task = (prompt: string, file: string) =>
  taskFile({ name: "milk", prompt, checks: [{ kind: "lines_present", file, lines: ["milk"] }] });
const capture = recordedCapture({
  statePaths: ["Documents"],
  before: {
    "Documents/a.txt": "eggs\n",
    "Documents/desktop.ini": "",
    ".config/dconf/user": compileDconf("[org/example/notes]\nwrap=true\n"),
  },
  checkpoints: { saved: { "Documents/a.txt": "milk\n" } },
});
const bundled = () => exported(capture, ["--task", task("Add milk.", "Documents/a.txt")]);

describe("the installed agentenv", () => {
  test("parses the bundle, builds every step, and would ship every file of the environment", async () => {
    const { bundle, files } = await bundled();
    const [{ entries, description }] = await loaded(bundle);
    expect(description).toContain("Notes");
    expect(entries).toMatchObject({
      "envs/notes": { type: "computer_app" },
      "artifacts/check-milk": { type: "file", files: ["verify.py"] },
      "tasks/smoke": { steps: [{ type: "deploy_env", env_id: "notes" }] },
      "tasks/milk": { steps: [{}, {}, {}, { prompt: "Add milk." }, { file_artifact_id: "check-milk" }] },
      "evals/notes": { config: { tasks: ["milk"] } },
    });
    const shipped = files.filter((path) => path.startsWith("envs/") && !path.endsWith("env.toml"));
    expect(entries["envs/notes"].files.map((path) => `envs/notes/${path}`)).toEqual(shipped);
  });

  // When a newer agentenv is pinned this fails: run its `_declare` and `serve_app`, and retire test/support/app_host.py.
  test("has one objection in a dry run: it has no computer apps", async () => {
    const { stdout, stderr, exitCode } = await run([
      join(dirname(PYTHON), "agent-env"),
      "run",
      (await bundled()).bundle,
      "--dry-run",
    ]);
    expect(exitCode).toBe(1);
    expect((stdout + stderr).trim().split("\n")).toEqual([
      "Dry run: nothing is written or run.",
      "Error: envs/notes: 'computer_app' is not a known env type",
    ]);
  });
});

test("titles, paths and names stay text in Python, YAML, Markdown, JSON and the shell", async () => {
  const piece = fc.constantFrom(
    '"',
    '"""',
    "'",
    "\n",
    "\r",
    "$(touch pwned)",
    "`",
    "``",
    "é",
    "😀",
    " ",
    "\u2028",
    "\x85",
    "#",
    ": ",
    "---",
    "<b>",
    "[a](b)",
    "*",
    "&amp;",
    "$&",
    "{}",
    "%s",
  );
  const hostile = fc.array(piece, { minLength: 3, maxLength: 8 }).map((pieces) => `x${pieces.join("")}y`);
  const samples = await fc.sample(fc.record({ title: hostile, name: hostile }), { seed: 6, numRuns: 8 });
  const bundles: string[] = [];
  for (const { title, name } of samples) {
    const file = `${name}/${name}`;
    const command = ["printf", "%s\\0", `/home/ann/${file}`, `${title}\\`];
    const launch = {
      kind: "executable" as const,
      command,
      program_index: 0,
      arguments: [],
      working_directory: "/home/ann",
    };
    const spec = {
      arguments: [file],
      before: { [file]: "" },
      checkpoints: { saved: { [file]: "milk" } },
      application: { name: `${title}\\`, launch },
      windows: [sampleWindow({ class: title })],
    };
    const output = join(scratchFolder(), "bundle");
    await exportCapture({ capture: recordedCapture(spec), output, taskFiles: [task(title, file)] }, QUIET_JOB);
    bundles.push(output);
  }
  const [all, declarations] = await Promise.all([loaded(...bundles), Promise.all(bundles.map(declarationOf))]);
  // The launch outlives its application with `sleep`.
  const withoutSleep = scratchFolder();
  for (const program of ["sh", "printf"]) symlinkSync(Bun.which(program), join(withoutSleep, program));
  for (const [index, { title, name }] of samples.entries()) {
    const [{ entries, readme, skill }, { paths, launch }] = [all[index], declarations[index]];
    expect([paths, launch.window.class, entries["tasks/milk"].steps[3].prompt]).toEqual([[name], title, title]);
    const home = scratchFolder();
    const { stdout } = await run(launch.command, { env: { HOME: home, PATH: withoutSleep } });
    expect([stdout, existsSync(join(home, "pwned"))]).toEqual([`${home}/${name}/${name}\0${title}\\\0`, false]);
    expect(skill.front_matter).toEqual({ name: "notes", description: expect.stringContaining(`${oneLine(title)}\\,`) });
    expect([skill.headings, readme.headings]).toEqual([2, 6]);
    for (const document of [skill, readme]) {
      expect(document.texts).toContain(`~/${oneLine(name)}`);
      expect(document.texts[0]).toContain(`${oneLine(title)}\\ `);
      expect(document.kinds.filter((kind) => /^(html|link|image|em_|hr|s_open|table)/.test(kind))).toEqual([]);
    }
  }
});

describe("the class's own logic", () => {
  const keysIn = (home: string) => dumpDconf(readFileSync(join(home, ".config/dconf/user")));

  test("seeds once per boot, and keeps other applications' dconf keys", async () => {
    const { bundle } = await bundled();
    const HOME = scratchFolder({
      ".config/dconf/user": compileDconf("[org/example/notes]\nwrap=false\n\n[org/other]\nkey=1\n"),
    });
    const first = await hostApplication(bundle, { HOME, PATH });
    await first.stop();
    expect(keysIn(HOME)).toBe("[org/example/notes]\nwrap=true\n\n[org/other]\nkey=1\n");
    writeFileSync(join(HOME, "Documents/a.txt"), "milk\n");
    await using restarted = await hostApplication(bundle, { HOME, PATH }, first.folder);
    expect(await restarted.passes()).toBe(true);
  });

  test("starts without the captured keys, and says so in one line, when dconf fails", async () => {
    await using host = await hostApplication((await bundled()).bundle, {
      HOME: scratchFolder(),
      PATH,
      REA_DCONF_COMMAND: "false",
    });
    expect((await host.call("data/get")).parts.at(-1).data.files["Documents/a.txt"].view.lines).toEqual(["eggs"]);
    expect(await host.stop()).toMatch(/^warning: [^\n]*dconf[^\n]*\n$/);
  });

  test("data/reset restores dconf behind a running service, and data/add takes back an answer of data/get", async () => {
    await using desktop = await startTestDesktop({ windowManager: false });
    // As on the computer, the server knows no session bus.
    await using host = await hostApplication((await bundled()).bundle, { HOME: desktop.home, PATH });
    const write = (key: string, value: string) => run(["dconf", "write", key, value], desktop);
    await write("/org/example/notes/wrap", "false");
    await write("/org/example/notes/more/zoom", "2");
    writeFileSync(join(desktop.home, "Documents/a.txt"), "milk\n");
    const changed = await host.call("data/get");
    expect(changed.parts.at(-1).data).toMatchObject({
      files: { "Documents/a.txt": { format: "text", view: { lines: ["milk"] }, error: null } },
      dconf: { keyfile: "[org/example/notes]\nwrap=false\n\n[org/example/notes/more]\nzoom=2\n" },
    });

    await host.call("data/reset");
    await write("/org/other/key", "1");
    expect(keysIn(desktop.home)).toBe("[org/example/notes]\nwrap=true\n\n[org/other]\nkey=1\n");
    await host.call("data/add", changed);
    expect(await host.call("data/get")).toEqual(changed);
  });

  test("a verifier is sent no views, only the files that its task reads, and each content once", async () => {
    const HOME = scratchFolder({ "Documents/big.bin": "", "Documents/b.txt": "tea\n" });
    truncateSync(join(HOME, "Documents/big.bin"), 2 ** 27);
    writeFileSync(systemPath(`${HOME}/Documents/b\udcff`), "");
    await using host = await hostApplication((await bundled()).bundle, { HOME, PATH });
    const ask = async (known: string[]) => {
      const body = JSON.stringify({ request: JSON.stringify({ close: false, paths: ["Documents/b"], known }) });
      const response = await fetch(`${host.url}/svc/notes/agentenv/ext/verifier_state`, { method: "POST", body });
      return JSON.parse((await response.json()).answer);
    };
    const [tea, empty] = ["tea\n", ""].map((text) => sha256(Buffer.from(text)));
    const first = await ask([]);
    expect(first.files).toEqual({
      "Documents/a.txt": null,
      "Documents/desktop.ini": null,
      "Documents/b.txt": tea,
      "Documents/b\udcff": empty,
      "Documents/big.bin": 2 ** 27,
    });
    expect(first.contents).toEqual({ [tea]: btoa("tea\n"), [empty]: "" });
    expect(await ask([tea, empty])).toEqual({ ...first, contents: {} });
  });

  test("data/add drops the log of a database that it replaces", async () => {
    const HOME = scratchFolder({ "Documents/a.db-wal": "stale" });
    await using host = await hostApplication((await bundled()).bundle, { HOME, PATH });
    const metadata = { "urn:agentenv:data-objects/v1": { path: "Documents/a.db" } };
    await host.call("data/add", { parts: [{ kind: "file", file: { bytes: btoa("SQLite format 3\0") }, metadata }] });
    expect(["a.db", "a.db-wal"].map((name) => existsSync(join(HOME, "Documents", name)))).toEqual([true, false]);
  });

  test("a splash, a dialog or a window off the taskbar does not make the application ready", async () => {
    await using desktop = await startTestDesktop();
    const { bundle } = await exported({ windows: [sampleWindow({ class: "Xmessage" })] });
    await using host = await hostApplication(bundle, desktop.env);
    expect(await host.isReady()).toBe(false);
    desktop.spawn(["xmessage", "hello"]);
    await until("the window", host.isReady);
    const id = (await run(["xdotool", "search", "--class", "Xmessage"], desktop)).stdout.trim();
    for (const [property, value] of [
      ["_NET_WM_WINDOW_TYPE", "_NET_WM_WINDOW_TYPE_SPLASH"],
      ["_NET_WM_WINDOW_TYPE", "_NET_WM_WINDOW_TYPE_DIALOG"],
      ["_NET_WM_STATE", "_NET_WM_STATE_SKIP_TASKBAR"],
    ]) {
      await run(["xprop", "-id", id, "-f", property, "32a", "-set", property, value], desktop);
      expect([value, await host.isReady()]).toEqual([value, false]);
      await run(["xprop", "-id", id, "-remove", property], desktop);
      expect(await host.isReady()).toBe(true);
    }
  });
});
