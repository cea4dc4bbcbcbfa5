import { describe, expect, test } from "bun:test";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { InventoryRequest } from "../../src/inventory/inventory";
import { selfContainedPackage } from "../../src/inventory/packages/self-contained";
import { expandExecLine } from "../../src/inventory/program/exec-line";
import { parseOsRelease } from "../../src/inventory/system";
import { createAptRoot, put, putLink, putProgram } from "../support/apt-root";
import { scratchFolder } from "../support/scratch";
import { inventory, refusalOf } from "./support";

const emptyDatabase = createAptRoot().env;

/** A home, two data folders and a bin folder with the program `notes`. */
function machine() {
  const root = scratchFolder();
  const [home = "", bin = "", first = "", second = ""] = ["home", "bin", "first", "second"].map((name) =>
    join(root, name),
  );
  mkdirSync(home);
  putProgram(join(bin, "notes"));
  const env = { ...emptyDatabase, PATH: `${bin}:/usr/bin:/bin`, XDG_DATA_DIRS: `${first}:${second}` };
  const entry = (id: string, lines = "Exec=notes", folder = first) =>
    put(join(folder, "applications", `${id}.desktop`), `[Desktop Entry]\nType=Application\n${lines}\n`);
  const look = async (request: Partial<InventoryRequest>) =>
    (await inventory({ home, ...request, env: { ...env, ...request.env } })).application;
  return { root, home, bin, first, second, env, entry, look };
}

describe("a desktop entry", () => {
  test("is looked up in XDG_DATA_HOME, then in each of XDG_DATA_DIRS in order", async () => {
    const { entry, look, home, first, second } = machine();
    for (const folder of [second, first, join(home, ".local/share")]) {
      const path = entry("notes", "Exec=notes", folder);
      expect((await look({ desktopEntry: "notes" })).desktop_entry?.path).toBe(path);
    }
    const moved = await look({ desktopEntry: "notes", env: { XDG_DATA_HOME: second } });
    expect(moved.desktop_entry?.path).toStartWith(second);
  });

  test.each([
    ["kde4/my-notes", "kde4-my-notes", "kde4-my-notes"],
    ["a-b/c/notes", "a-b-c-notes.desktop", "a-b-c-notes"],
    ["org.chat.desktop", "org.chat.desktop", "org.chat.desktop"],
  ])("stored as %s is found by the id %s", async (file, typed, id) => {
    const { entry, look } = machine();
    const path = entry(file);
    expect((await look({ desktopEntry: typed })).desktop_entry).toMatchObject({ id, path });
    expect((await look({ desktopEntry: path })).desktop_entry?.id).toBe(id);
  });

  test("installed as a symbolic link is followed and keeps the link's id", async () => {
    const { entry, look, root, first } = machine();
    putLink(
      join(first, "applications/office-writer.desktop"),
      entry("writer", "Name=Writer\nExec=notes", join(root, "lib")),
    );
    expect(await look({ desktopEntry: "office-writer" })).toMatchObject({
      name: "Writer",
      desktop_entry: { id: "office-writer" },
    });
  });

  test("is read past a byte-order mark, CRLF, comments, translations and actions", async () => {
    const { look, home } = machine();
    const lines = [
      "\ufeff# about",
      "[Desktop Entry]",
      "Name = Notes",
      "Name[de]=Notizen",
      "Exec = notes --color=#ff0;",
    ];
    put(join(home, "n.desktop"), [...lines, "[Desktop Action new]", "Name=New", "Exec=notes --new"].join("\r\n"));
    expect(await look({ desktopEntry: "./n.desktop" })).toMatchObject({
      name: "Notes",
      launch: { command: ["notes", "--color=#ff0;"] },
    });
  });

  test("has its string escapes undone before its quoting, and the caller's arguments appended as they are", async () => {
    const { entry, look } = machine();
    entry("notes", String.raw`Exec=notes "a\\\\b" "\\$HOME" "one\stwo" %U`);
    const { launch } = await look({ desktopEntry: "notes", arguments: ["%f", "a b", ""] });
    expect(launch.command).toEqual(["notes", "a\\b", "$HOME", "one two", "%f", "a b", ""]);
  });

  test("starts in its Path, or else in the home", async () => {
    const { entry, look, root, home, bin } = machine();
    entry("plain");
    entry("placed", `Exec=./notes\nPath=${bin}`);
    expect((await look({ desktopEntry: "plain", cwd: root })).launch.working_directory).toBe(home);
    expect(await look({ desktopEntry: "placed" })).toMatchObject({
      launch: { working_directory: bin },
      executable: { path: join(bin, "notes") },
    });
  });

  test("warns of a relative argument that exists only in the caller's directory", async () => {
    const { entry, env, home, bin } = machine();
    entry("notes");
    const { limitations } = await inventory({ desktopEntry: "notes", arguments: ["notes"], cwd: bin, home, env });
    expect(limitations).toEqual([expect.stringContaining("give its absolute path")]);
  });

  test("that is D-Bus activatable and has no Exec line runs its service's program, with a window", async () => {
    const { entry, look, bin, second } = machine();
    entry("org.example.Notes", "DBusActivatable=true");
    const service = `[D-BUS Service]\nName=org.example.Notes\nExec=${bin}/notes --gapplication-service --zoom=50%\n`;
    put(join(second, "dbus-1/services/notes.service"), service);
    expect((await look({ desktopEntry: "org.example.Notes" })).launch.command).toEqual([`${bin}/notes`, "--zoom=50%"]);
  });

  test("that is unknown is refused with the nearest id", async () => {
    const { entry, look } = machine();
    entry("org.example.Notes");
    expect(await refusalOf(() => look({ desktopEntry: "notes" }))).toEqual({
      code: "desktop_entry_not_found",
      text: expect.stringContaining("Did you mean org.example.Notes?"),
    });
  });

  test.each([
    ["Exec=notes\nHidden=true", "deleted"],
    ["Exec=notes\nType=Link", "of type Link"],
    ["Name=Notes", "no Exec line"],
    ["DBusActivatable=true", "no D-Bus service file starts notes"],
    ['Exec=notes "open', "never closed"],
    ["Exec=notes %z", "unknown field code %z"],
    ["Exec=%U", "names no program"],
    ["Exec=notes\nPath=/no/such/folder", "not a folder"],
  ])("with %j is refused", async (lines, cause) => {
    const { entry, look } = machine();
    entry("notes", lines);
    expect(await refusalOf(() => look({ desktopEntry: "notes" }))).toEqual({
      code: "desktop_entry_invalid",
      text: expect.stringContaining(cause),
    });
  });
});

test.each([
  ["app %f %F %u %U %d %D %n %N %v %m", ["app"]],
  ['app "%f" ""', ["app", ""]],
  ["app %i --title=%c %k", ["app", "--icon", "pen", "--title=My %f Notes", "/e.desktop"]],
  ["app 100%% %%f a%20b", ["app", "100%", "%f", "a%20b"]],
  ['"/opt/My App/app"  \t--x="a b"c', ["/opt/My App/app", "--x=a bc"]],
  [String.raw`app "\"\`\$\\" "\n"`, ["app", '"`$\\', "\\n"]],
  [String.raw`sh -c 'echo "a b"' c\ d`, ["sh", "-c", 'echo "a b"', "c d"]],
])("the Exec line %s expands with no files", (line, command) => {
  expect(expandExecLine(line, { name: "My %f Notes", icon: "pen", path: "/e.desktop" })).toEqual(command);
});

describe("the program", () => {
  test.each([[{}], [{ executable: "" }], [{ executable: "notes", desktopEntry: "notes" }]])(
    "must be named in exactly one way, not as %j",
    async (request) => expect((await refusalOf(() => machine().look(request))).code).toBe("launch_invalid"),
  );

  test("of --executable starts in the current folder, where a relative path is looked up", async () => {
    const { look, root, bin } = machine();
    expect(await look({ executable: "bin/notes", cwd: root })).toMatchObject({
      launch: { kind: "executable", command: ["bin/notes"], working_directory: root },
      executable: { path: join(bin, "notes") },
      package: { kind: "none" },
    });
  });

  test("is the first runnable file on PATH", async () => {
    const { look, root, bin } = machine();
    put(join(root, "a/notes"), "not executable");
    mkdirSync(join(root, "b/notes"), { recursive: true });
    const found = await look({ executable: "notes", env: { PATH: `${root}/a:${root}/b::${bin}:/usr/bin` } });
    expect(found.executable.path).toBe(join(bin, "notes"));
  });

  test.each([":/usr/bin", ".:/usr/bin", "/usr/bin:../bin"])(
    "found through the host's PATH %s is refused",
    async (PATH) => {
      const { look, bin } = machine();
      expect((await refusalOf(() => look({ executable: "notes", cwd: bin, env: { PATH } }))).code).toBe(
        "program_on_relative_path",
      );
    },
  );

  test("that is missing or not executable is refused", async () => {
    const { look, root } = machine();
    expect((await refusalOf(() => look({ executable: "absent" }))).code).toBe("program_not_found");
    expect((await refusalOf(() => look({ executable: put(join(root, "plain"), "") }))).code).toBe(
      "program_not_executable",
    );
  });

  test("after an env prefix is found on the prefix's PATH, which may be relative", async () => {
    const { entry, look, home } = machine();
    const own = putProgram(join(home, "tools/notes"));
    entry("notes", "Exec=env -u LANG A=b=c /usr/bin/env -- PATH=tools notes --x=y");
    expect(await look({ desktopEntry: "notes" })).toMatchObject({
      launch: { program_index: 7 },
      executable: { path: own },
    });
  });

  test("after env -i is not found on the host's PATH", async () => {
    const { look } = machine();
    expect((await refusalOf(() => look({ executable: "env", arguments: ["-i", "notes"] }))).code).toBe(
      "program_not_found",
    );
  });
});

test("the subtrees of dconf are those that the installed schemas give to the application's names", async () => {
  const { look, first, second } = machine();
  const schemas = (...paths: string[]) =>
    `<schemalist>${paths.map((path) => `<schema id="x"\n path='${path}'/>`).join("")}</schemalist>`;
  expect((await look({ executable: "notes" })).dconf_subtrees).toEqual([]);
  put(join(first, "glib-2.0/schemas/a.gschema.xml"), schemas("/org/example/notes/view/", "/org/example/notes/keys/"));
  put(join(second, "glib-2.0/schemas/b.gschema.xml"), schemas("/org/example/notes-sync/", "/apps/Notes/"));
  expect((await look({ executable: "notes" })).dconf_subtrees).toEqual(["/apps/Notes/", "/org/example/notes/"]);
});

describe("state directories", () => {
  test("are named after the program, the entry's id, its last part and its name, under each XDG folder and as dot-folders", async () => {
    const { entry, look, home } = machine();
    entry("org.example.Jot", "Name=Jot Pad\nExec=notes");
    const { state_directories } = await look({ desktopEntry: "org.example.Jot" });
    for (const name of ["notes", "org.example.Jot", "Jot", "Jot Pad"]) {
      const places = [".config/", ".local/share/", ".local/state/", ".cache/", "."];
      expect(state_directories).toContainValues(places.map((place) => join(home, place + name)));
    }
  });

  test("include folders in another letter case and KDE's rc file", async () => {
    const { look, home } = machine();
    for (const path of [".config/NOTES/a", ".config/Notes/a", ".NoTes/a", ".local/share/Notes"])
      put(join(home, path), "");
    const { state_directories } = await look({ executable: "notes" });
    expect(state_directories).toContainValues(
      [".config/NOTES", ".config/Notes", ".NoTes", ".config/notesrc"].map((path) => join(home, path)),
    );
    expect(state_directories).not.toContain(join(home, ".local/share/Notes"));
  });

  test("follow the XDG folders that an env prefix sets", async () => {
    const { entry, look, home } = machine();
    entry("notes", "Exec=env XDG_CONFIG_HOME=/srv/settings XDG_CACHE_HOME=relative notes");
    const { state_directories } = await look({ desktopEntry: "notes" });
    expect(state_directories).toContainValues(["/srv/settings/notes", join(home, ".cache/notes")]);
    expect(state_directories).not.toContain(join(home, ".config/notes"));
    expect(state_directories.filter((path) => path.endsWith("env"))).toEqual([]);
  });

  test.each(["config", "local", ".", "..", "a/../.."])(
    "are never a shared folder, even for the name %s",
    async (name) => {
      const { entry, look, home } = machine();
      entry("notes", `Name=${name}\nExec=notes`);
      const { state_directories } = await look({ desktopEntry: "notes" });
      expect(state_directories).not.toContainAnyValues([
        home,
        join(home, ".config"),
        join(home, ".local"),
        join(home, ".."),
      ]);
    },
  );
});

test("window classes are StartupWMClass, the program, and the entry's id and last part", async () => {
  const { entry, look } = machine();
  entry("org.example.Jot", "Exec=notes\nStartupWMClass=JotMain");
  expect((await look({ desktopEntry: "org.example.Jot" })).window_classes).toEqual([
    "jotmain",
    "notes",
    "org.example.jot",
    "jot",
  ]);
});

describe("a package that dpkg does not know", () => {
  test("a flatpak is known by its id, whatever options stand before that", async () => {
    const { entry, look, home, bin } = machine();
    putProgram(join(bin, "flatpak"));
    entry(
      "draw",
      "Exec=flatpak --user run --branch stable --arch=x86_64 --command draw.sh --file-forwarding org.example.Paint//stable @@u %U @@",
    );
    const found = await look({ desktopEntry: "draw" });
    expect(found.package).toEqual({ kind: "flatpak", name: "org.example.Paint" });
    expect(found.state_directories).toContain(join(home, ".var/app/org.example.Paint"));
    expect(found.window_classes).toContain("org.example.paint");
    expect([...found.names, ...found.window_classes]).not.toContain("flatpak");
  });

  test.each([
    ["/snap/bin/paint.editor", [], undefined, { kind: "snap", name: "paint" }],
    ["/snap/paint/12/bin/editor", [], undefined, { kind: "snap", name: "paint" }],
    ["/opt/x/snap", ["run", "paint"], undefined, { kind: "snap", name: "paint" }],
    ["/opt/x/start", [], "/var/lib/snapd/desktop/applications/paint_editor.desktop", { kind: "snap", name: "paint" }],
    ["/var/lib/flatpak/exports/bin/org.example.Paint", [], undefined, { kind: "flatpak", name: "org.example.Paint" }],
    ["/opt/Paint-1.0.AppImage", [], undefined, { kind: "appimage", name: "Paint-1.0" }],
    ["/home/ann/snap/paint", [], undefined, undefined],
    ["/opt/x/flatpak", ["list"], undefined, undefined],
  ] as const)("%s %j is told by its path", (path, words, entry, expected) => {
    expect(selfContainedPackage(path, words, entry)).toEqual(expected);
  });

  test.each([
    ['[ -x /snap/bin/paint ] || exit 1\nexec /snap/bin/paint "$@"\n\n# The end.', { kind: "snap", name: "paint" }],
    ["snap run paint.editor", { kind: "snap", name: "paint" }],
    ["if [ -x /snap/bin/paint ]; then\n  exec /snap/bin/paint\nfi\nexec /opt/paint", undefined],
  ] as const)("the script %j is a snap only if it ends by starting one", (script, expected) => {
    const path = putProgram(join(machine().bin, "paint"), `#!/bin/sh\n${script}\n`);
    expect(selfContainedPackage(path, [], undefined)).toEqual(expected);
  });

  test("an AppImage is told by its magic under any name", async () => {
    const { look, bin } = machine();
    putProgram(join(bin, "paint"), "\x7fELF\x02\x01\x01\0AI\x02\0\0\0\0\0");
    expect((await look({ executable: "paint" })).package).toEqual({ kind: "appimage", name: "paint" });
  });
});

test("Electron is told by resources/app.asar, or by the fuse sentinel wherever it lies", async () => {
  const { look, root, bin } = machine();
  put(join(root, "opt/resources/app.asar"), "");
  putLink(join(bin, "packed"), putProgram(join(root, "opt/packed")));
  putProgram(join(bin, "fused"), `${"x".repeat(2 ** 20 - 9)}dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX`);
  const found = await Promise.all(["packed", "fused", "notes"].map((executable) => look({ executable })));
  expect(found.map(({ electron }) => electron)).toEqual([true, true, false]);
});

test("os-release names the distribution, and the release that a derivative is built on", () => {
  expect(parseOsRelease('NAME="Debian GNU/Linux"\nVERSION_ID="12"\nVERSION_CODENAME=bookworm\nID=debian\n')).toEqual({
    id: "debian",
    name: "Debian",
    version: "12",
    codename: "bookworm",
  });
  expect(parseOsRelease("ID=linuxmint\nUBUNTU_CODENAME=noble")?.derived_from).toEqual({
    id: "ubuntu",
    codename: "noble",
  });
  expect(parseOsRelease("")).toBeNull();
});
