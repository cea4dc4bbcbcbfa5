import { afterAll, beforeAll, expect, test } from "bun:test";
import { join } from "node:path";
import type { Application } from "../../src/capture-format/application";
import { UBUNTU_24_04 } from "../../src/capture-format/archives";
import { type InstallRequest, planInstall } from "../../src/export/plan/install";
import { withUsedPackages } from "../../src/inventory/packages/used-packages";
import {
  buildDeb,
  createAptRoot,
  createKeys,
  type Keys,
  mustRun,
  put,
  putProgram,
  serveRepositories,
} from "../support/apt-root";
import { startTestDesktop } from "../support/desktop";
import { startCapture } from "../support/live-capture";
import { scratchFolder } from "../support/scratch";
import { inventory } from "./support";

const apt = createAptRoot();
const root = scratchFolder();
const at = (path: string) => join(root, path);
const env = { ...apt.env, PATH: `${at("bin")}:/usr/bin:/bin` };
let keys: Keys;
let server: ReturnType<typeof serveRepositories>;
let archiveEntry = "";
let cadDeb = "";

/** Each library's package, with its path and control fields. */
const LIBRARIES: Record<string, [string, Record<string, string>?]> = {
  libcore: ["lib/libcore.so"],
  "notes-gtk3": ["lib/notes/gtk3.so", { Source: "notes", Depends: "libwidgets" }],
  libwidgets: ["lib/libwidgets.so"],
  "local-addon": ["lib/notes/addon.so"],
  "video-driver": ["lib/dri/video_dri.so", { Depends: "libshaders" }],
  libshaders: ["lib/libshaders.so"],
  "input-method": ["lib/gtk-3.0/3.0.0/immodules/im-x.so"],
  "remote-files": ["lib/gio/modules/libremote.so"],
  "qt-theme": ["lib/qt5/plugins/styles/theme.so"],
  preloaded: ["lib/libpreloaded.so"],
};

/** Loads the libraries, maps a font, and opens a window once its helper script runs. */
const NOTES = `#!/usr/bin/python3
import ctypes, mmap, subprocess
for path in ${JSON.stringify(Object.values(LIBRARIES).map(([path]) => at(path)))}: ctypes.CDLL(path)
with open("${at("share/font.ttf")}") as file: font = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
helper = subprocess.Popen(["${at("bin/spell")}"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
helper.stdout.readline()
subprocess.run(["xmessage", "notes"])
`;

beforeAll(async () => {
  keys = await createKeys("archive");
  server = serveRepositories(keys);
  const libraries = Object.entries(LIBRARIES).map(async ([name, [path, fields]]) => {
    await mustRun(["gcc", "-shared", "-xc", "/dev/null", "-o", put(at(path), "")]);
    return buildDeb(name, [at(path)], fields);
  });
  const choices = {
    Depends: "libsound (>= 1.0), viewer-a | viewer-b, libold (>= 2) | libnew, libcore | viewer-b, notification-daemon",
  };
  cadDeb = await buildDeb("cad", [putProgram(at("bin/cad"))], choices);
  const installed = await Promise.all([
    ...libraries,
    buildDeb("notes", [putProgram(at("bin/notes"), NOTES)], { Depends: "libcore" }),
    buildDeb("speller", [putProgram(at("bin/spell"), "#!/bin/sh -e\necho ready\nread -r line\n")]),
    buildDeb("fonts-x", [put(at("share/font.ttf"), "font")]),
    buildDeb("sketch", [putProgram(at("bin/sketch"))], choices),
    buildDeb("libsound-t64", [], { Provides: "libsound (= 1.2)" }),
    buildDeb("desktop-shell", [], { Provides: "notification-daemon" }),
    ...["viewer-b", "libold", "libnew"].map((name) => buildDeb(name)),
  ]);
  const others = [
    await buildDeb("a-sound-imitation", [], { Provides: "libsound (= 1.2)" }),
    await buildDeb("viewer-a"),
    await buildDeb("notification-daemon"),
  ];
  await server.publish("ubuntu", {
    suite: "noble",
    release: { Origin: "Ubuntu", Suite: "noble", Codename: "noble" },
    debs: { main: [...installed.filter((deb) => !deb.includes("local-addon")), ...others] },
    signedBy: ["archive"],
  });
  archiveEntry = `deb [signed-by=${await keys.write(at("archive.gpg"), "archive")}] ${server.uri("ubuntu")} noble main`;
  apt.addSources("ubuntu.list", archiveEntry);
  await Promise.all([apt.update(), apt.install(cadDeb, ...installed)]);
});
afterAll(() => Promise.all([keys.stop(), server.stop()]));

/** What apt would install on a new computer. */
async function simulate(application: Application, request: Partial<InstallRequest> = {}) {
  const { install, limitations } = planInstall(application, { base: UBUNTU_24_04, ...request });
  const fresh = createAptRoot();
  fresh.addSources("ubuntu.list", archiveEntry);
  await fresh.update();
  const output = await mustRun(["apt-get", "install", "--simulate", ...install.apt], { env: fresh.env });
  return {
    apt: install.apt,
    limitations,
    chosen: [...output.matchAll(/^Inst (\S+)/gm)].map(([, name]) => name).sort(),
  };
}

test("a capture's plug-ins and helpers are installed, and nothing of its desktop", async () => {
  await using desktop = await startTestDesktop();
  const variables = { ...desktop.env, ...env, LD_PRELOAD: at("lib/libpreloaded.so") };
  await using capture = startCapture(["--executable", "notes", "--window-class", "xmessage"], { env: variables });
  await capture.event("window_open");
  const { application } = (await capture.stop()).result;
  expect(application.package.used_packages).toEqual([
    { name: "local-addon", same_source: false },
    { name: "notes-gtk3", same_source: true },
    { name: "speller", same_source: false },
  ]);
  expect(await simulate(application)).toEqual({
    apt: ["notes", "notes-gtk3", "speller"],
    chosen: ["libcore", "libwidgets", "notes", "notes-gtk3", "speller"],
    limitations: [expect.stringMatching(/left out.*: local-addon\./)],
  });
});

test("what was loaded stays unknown when dpkg-query gives no answer", async () => {
  const { application } = await inventory({ executable: "notes", env });
  const failing = scratchFolder();
  putProgram(join(failing, "dpkg-query"), "#!/bin/sh\nexit 2\n");
  const used = await withUsedPackages(application, [at("lib/notes/gtk3.so")], { PATH: failing });
  expect(used.application.package).not.toContainKey("used_packages");
  expect(used.limitations).toEqual([expect.stringContaining("loaded are unknown")]);
});

test("a .deb file's dependencies are the providers and alternatives that were installed", async () => {
  const { application } = await inventory({ executable: "cad", env, packageFile: cadDeb });
  const { chosen } = await simulate(application, { packageUrl: "https://files.example.com/cad.deb" });
  expect(chosen).toEqual(["libcore", "libnew", "libsound-t64", "notification-daemon", "viewer-b"]);
});

test("an archive's package gets them too, where apt would choose others", async () => {
  const { application } = await inventory({ executable: "sketch", env });
  const { chosen } = await simulate(application);
  expect(chosen).toContainValues(["sketch", "libnew", "libsound-t64", "viewer-b"]);
  expect(chosen).not.toContainAnyValues(["a-sound-imitation", "viewer-a", "desktop-shell"]);
});
