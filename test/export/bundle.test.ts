import { describe, expect, test } from "bun:test";
import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { evidenceIdOf } from "../../src/core/evidence";
import { sha256 } from "../../src/core/sha256";
import { className } from "../../src/export/agentenv/app-class";
import { RUNTIME_MODULES } from "../../src/export/agentenv/runtime-modules";
import { exportCapture } from "../../src/export/export-capture";
import { environmentName } from "../../src/export/plan/names";
import { compileDconf } from "../../src/state/dconf-database";
import { declarationOf } from "../support/app-host";
import { NOBLE_SOURCE, sampleApplication, samplePackage } from "../support/application";
import { exported, taskFile } from "../support/exported";
import { rea } from "../support/rea";
import { type CaptureSpec, recordedCapture } from "../support/recorded-capture";
import { scratchFolder } from "../support/scratch";

const EDIT: CaptureSpec = {
  arguments: ["Documents/a.txt"],
  before: { "Documents/a.txt": "eggs\n", ".config/dconf/user": compileDconf("[org/example/notes]\nwrap=true\n") },
  checkpoints: { saved: { "Documents/a.txt": "eggs\nmilk\n" } },
};
const MILK = {
  name: "milk",
  prompt: "Add milk.",
  checks: [
    { kind: "lines_present", file: "Documents/a.txt", lines: ["milk"] },
    { kind: "unchanged", file: ".config/dconf/user" },
  ],
};

test("writes a private bundle, and answers with Evidence that lists it", async () => {
  const { json, result, files, bundle, text } = await exported(EDIT);
  expect(json).toMatchObject({
    evidence_id: evidenceIdOf(json),
    operation: "export_desktop_application",
    predicate_type: "rea.desktop-application-export",
    evidence_links: [expect.stringMatching(/^ev_/)],
  });
  const modules = Object.keys(RUNTIME_MODULES).map((name) => `${name}.py`);
  const environment = ["SKILL.md", "env.toml", "notes_app.py", ...modules, "seed.json", "seed/Documents/a.txt"];
  expect(files).toEqual([
    "README.md",
    ...environment.map((file) => `envs/notes/${file}`),
    "rea.json",
    "tasks/smoke.json",
  ]);
  expect(result).toMatchObject({
    environment_name: "notes",
    owned_paths: ["Documents"],
    seed_files: ["Documents/a.txt"],
    written_files: files,
  });
  expect(Bun.TOML.parse(text("envs/notes/env.toml"))).toEqual({
    type: "computer_app",
    module: "notes_app.py:Notes",
    computer: "ubuntu-24.04",
    driver: "reference",
  });
  expect(text("README.md")).toContain("unconfirmed");
  expect([".", "envs/notes/seed", ...files].map((path) => statSync(join(bundle, path)).mode & 0o077)).toEqual(
    Array(files.length + 2).fill(0),
  );
});

test("a bundle at a path that agentenv refuses gets a limitation, which it does not carry along", async () => {
  const bundle = join(scratchFolder(), "run#1");
  const { json } = await rea(["export", recordedCapture(EDIT), bundle]);
  expect(json.limitations.at(-1)).toContain('path holds "#"');
  expect(await Bun.file(join(bundle, "rea.json")).text()).not.toContain("path holds");
});

test("the same capture gives the same bytes", async () => {
  const [capture, task] = [recordedCapture(EDIT), taskFile(MILK)];
  const [first, second] = [
    await exported(capture, ["--task", task]),
    await exported(capture, ["--task", task], { env: { TZ: "Asia/Tokyo" } }),
  ];
  expect(first.files).toContain("artifacts/check-milk/verify.py");
  expect(second.files.map(second.text)).toEqual(first.files.map(first.text));
});

describe("names", () => {
  test.each([
    ["org.xfce.mousepad", "mousepad"],
    ["org.telegram.desktop", "telegram"],
    ["libreoffice-calc", "libreoffice-calc"],
    ["gimp-2.10", "gimp-2-10"],
    ["2048", "app-2048"],
    ["Éditeur", "editeur"],
    ["記事", "app"],
    ["x".repeat(80), "x".repeat(64)],
  ])("the entry %s names the environment %s", (id, name) => {
    const desktop_entry = { id, path: "/e.desktop", exec: "e", startup_wm_class: null };
    expect(environmentName(sampleApplication({ desktop_entry }), undefined)).toBe(name);
  });

  test("a class name that the module uses takes an App suffix", () => {
    expect(["path", "launch", "none", "runtime", "app-2048"].map(className)).toEqual([
      "PathApp",
      "LaunchApp",
      "NoneApp",
      "RuntimeApp",
      "App2048",
    ]);
  });

  test("--name sets the name, and the class file cannot shadow a standard module", async () => {
    const { files, bundle } = await exported(EDIT, ["--name", "my-calendar"]);
    expect(files).toContain("envs/my-calendar/my_calendar_app.py");
    expect((await declarationOf(bundle)).class).toBe("MyCalendar");
  });
});

describe("the class declares", () => {
  test("an archive package for both architectures, its launch, its paths, hooks and dconf-cli", async () => {
    expect(await declarationOf((await exported(EDIT)).bundle)).toMatchObject({
      supports: [{ os: { type: "linux", display: ["x11"] }, arch: ["amd64", "arm64"] }],
      packages: { apt: ["notes", "dconf-cli"] },
      launch: {
        at: "boot",
        command: expect.arrayContaining(['cd "$HOME"; exec notes "$HOME"/Documents/a.txt']),
        window: { class: "Notes" },
        ready: { window: true },
      },
      paths: ["Documents"],
      hooks: ["add_state", "get_state", "reset_state"],
    });
  });

  test("no paths and no hooks for an application without state", async () => {
    const declared = await declarationOf((await exported({})).bundle);
    expect(declared).toMatchObject({ packages: { apt: ["notes"] }, hooks: [] });
    expect(Object.keys(declared).sort()).toEqual(["class", "hooks", "launch", "packages", "supports"]);
  });

  test("a vendor's repository with its key, and Electron without its sandbox", async () => {
    const signing_key = { sha256: sha256("key"), fingerprint: "AB", armored: false };
    const source = {
      ...NOBLE_SOURCE,
      uri: "https://apt.example.com",
      suite: "stable",
      component: "main",
      origin: "Example",
      release: "stable",
      codename: "stable",
      signing_key,
    };
    const application = { electron: true, package: samplePackage({ sources: [source] }) };
    const { bundle, text } = await exported({ application, content: ["key"] });
    const declared = await declarationOf(bundle);
    expect(declared).toMatchObject({
      supports: [{ arch: ["amd64"] }],
      packages: { apt: ["notes/stable"] },
      sources: [{ apt: "https://apt.example.com", suite: "stable", components: ["main"] }],
      launch: {
        command: expect.arrayContaining(['cd "$HOME"; exec notes --no-sandbox --force-renderer-accessibility']),
      },
    });
    expect(text(`envs/notes/${declared.sources[0].key}`)).toBe("key");
    expect(text("README.md")).toContain("sandbox");
  });

  test("a .deb file's download, its dependencies and the script that installs it", async () => {
    const package_file = {
      name: "notes_1.0_amd64.deb",
      sha256: sha256("deb"),
      size: 3,
      architecture: "amd64",
      depends: ["libc6"],
    };
    const url = "https://files.example.com/notes.deb";
    const { bundle, text } = await exported(
      { application: { package: samplePackage({ sources: [], package_file }) } },
      ["--package-url", url],
    );
    expect(await declarationOf(bundle)).toMatchObject({
      packages: { apt: ["libc6"] },
      downloads: [{ url, sha256: sha256("deb"), to: "vendor/notes_1.0_amd64.deb", arch: "amd64" }],
      run: [{ script: "install-package.sh" }],
    });
    expect(text("envs/notes/install-package.sh")).toContain("dpkg -i vendor/notes_1.0_amd64.deb");
    expect(text("README.md")).toContain("licence");
  });

  test.each<[string, CaptureSpec, string]>([
    ["outside the home", { arguments: ["/srv/x/a.txt"], before: { "/srv/x/a.txt": "" } }, "Documents/a.txt"],
    [
      "through a link",
      { arguments: [["Work/a.txt", "/srv/w/a.txt"]], before: { Work: { link: "/srv/w" }, "/srv/w/a.txt": "" } },
      "Work/a.txt",
    ],
  ])("a launch that opens a document selected %s where the seed has it", async (_, spec, path) => {
    const { bundle, result } = await exported(spec);
    expect(result.seed_files).toEqual([path]);
    expect((await declarationOf(bundle)).launch.command.at(-1)).toBe(`cd "$HOME"; exec notes "$HOME"/${path}`);
  });
});

describe("an export that does not finish leaves nothing", () => {
  test.each<[string, CaptureSpec, string[]]>([
    ["name_invalid", EDIT, ["--name", "../up"]],
    ["unknown_checkpoint", EDIT, ["--seed-checkpoint", "later"]],
    ["checkpoints_out_of_order", EDIT, ["--seed-checkpoint", "saved", "--end-checkpoint", "baseline"]],
    ["capture_saw_no_window", { windows: [] }, []],
    ["path_not_portable", { arguments: ["a\\b/c.txt"] }, []],
  ])("%s", async (code, spec, words) => {
    const { exitCode, error, parent } = await exported(spec, words);
    expect([exitCode, error.code, readdirSync(parent)]).toEqual([2, code, []]);
  });

  test.each([
    ["altered", (path: string) => writeFileSync(path, "eggz\n")],
    ["missing", (path: string) => rmSync(path)],
  ])("retained content that is %s", async (_, damage) => {
    const capture = recordedCapture(EDIT);
    damage(join(capture, "content", sha256("eggs\n")));
    const { exitCode, error, parent } = await exported(capture);
    expect([exitCode, error.code, readdirSync(parent)]).toEqual([2, "capture_damaged", []]);
  });

  test("an output folder that is not empty", async () => {
    const output = scratchFolder({ mine: "kept" });
    const { exitCode, json } = await rea(["export", recordedCapture(EDIT), output]);
    expect([exitCode, json.error.code, readdirSync(output)]).toEqual([2, "output_not_empty", ["mine"]]);
  });

  test.each([false, true])("a cancellation while the seed is written (the output exists: %p)", async (exists) => {
    const parent = scratchFolder();
    const output = join(parent, "bundle");
    if (exists) mkdirSync(output);
    const cancel = new AbortController();
    const job = { signal: cancel.signal, progress: () => cancel.abort(new Error("cancelled")) };
    await expect(exportCapture({ capture: recordedCapture(EDIT), output }, job)).rejects.toThrow("cancelled");
    expect(readdirSync(parent, { recursive: true })).toEqual(exists ? ["bundle"] : []);
  });
});

test("a bundle from a newer rea is refused by name", async () => {
  const { bundle, text } = await exported(EDIT, ["--task", taskFile(MILK)]);
  writeFileSync(join(bundle, "rea.json"), JSON.stringify({ ...JSON.parse(text("rea.json")), format_version: 3 }));
  expect((await rea(["check", bundle, "--home", scratchFolder()])).json.error.code).toBe("format_too_new");
});
