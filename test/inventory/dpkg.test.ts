import { beforeAll, describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../src/core/sha256";
import type { InventoryRequest } from "../../src/inventory/inventory";
import { ARCHITECTURE, buildDeb, createAptRoot, mustRun, put, putLink, putProgram } from "../support/apt-root";
import { scratchFolder } from "../support/scratch";
import { inventory, refusalOf } from "./support";

const apt = createAptRoot();
const root = scratchFolder();
const at = (path: string) => join(root, path);
const env = { ...apt.env, PATH: `${at("bin")}:/usr/bin:/bin`, XDG_DATA_DIRS: at("share") };
const entry = (path: string, exec: string) => put(at(path), `[Desktop Entry]\nExec=${exec}\n`);
const packageOf = async (request: Partial<InventoryRequest>) =>
  (await inventory({ env, ...request })).application.package;
let cadDeb = "";

beforeAll(async () => {
  entry("share/applications/mine.desktop", "office");
  putProgram(at("bin/loose"));
  putLink(at("bin/editor"), putLink(at("alternatives/editor"), "../bin/office"));
  const depends = {
    Depends: "libgl1 (>= 1.2) | libgl, python3:any,\n zlib1g(>=1)",
    "Pre-Depends": "dpkg (>= 1.19), zlib1g",
  };
  cadDeb = await buildDeb("cad", [putProgram(at("bin/cad"))], { Version: "2:1.0-1", ...depends });
  const others = await Promise.all([
    buildDeb("office-common", [putLink(at("bin/office"), putProgram(at("lib/soffice"))), at("lib/soffice")]),
    buildDeb("office-writer", [
      putLink(at("share/applications/writer.desktop"), entry("lib/w.desktop", "office --writer")),
    ]),
    buildDeb("launcher", [entry("share/applications/launcher.desktop", "loose")]),
    buildDeb("odd", [putProgram(at("bin/odd[1] *"))], { "Multi-Arch": "same" }),
    buildDeb("glob-bait", [putProgram(at("bin/loose1"))]),
  ]);
  await apt.install(cadDeb, ...others);
});

describe("the package", () => {
  test("is the entry's, and executable_package names the program's", async () => {
    expect(await packageOf({ desktopEntry: "writer" })).toMatchObject({
      name: "office-writer",
      version: "1.0",
      architecture: ARCHITECTURE,
      executable_package: "office-common",
      executable_package_reason: expect.stringContaining("apt could not say"),
    });
  });

  test("is the program's when none owns the entry", async () => {
    const found = await packageOf({ desktopEntry: "mine" });
    expect(found).toMatchObject({ name: "office-common" });
    expect(found).not.toContainAnyKeys(["executable_package", "executable_package_reason"]);
  });

  test("has a reason and no executable_package when none owns the program", async () => {
    const found = await packageOf({ desktopEntry: "launcher" });
    expect(found).toMatchObject({
      name: "launcher",
      executable_package_reason: expect.stringContaining("No package owns"),
    });
    expect(found).not.toContainKey("executable_package");
  });

  test("is found through alternatives links", async () => {
    expect(await packageOf({ executable: "editor" })).toMatchObject({ name: "office-common" });
  });

  test("is found on either side of a merged /usr", async () => {
    const { env: withoutLists } = createAptRoot();
    for (const executable of ["/bin/grep", "/usr/bin/grep", "/bin/dpkg"]) {
      const found = await packageOf({ executable, env: { APT_CONFIG: withoutLists.APT_CONFIG } });
      expect(found).toMatchObject({ name: executable.replace(/.*\//, "") });
    }
  });

  test("is looked up by the path itself, never as a pattern", async () => {
    expect(await packageOf({ executable: "odd[1] *" })).toMatchObject({ name: "odd" });
    expect(await packageOf({ executable: putProgram(at("bin/loose?")) })).toEqual({ kind: "none" });
  });

  test("names the state directories too", async () => {
    const { application } = await inventory({ desktopEntry: "writer", env, home: root });
    expect(application.state_directories).toContain(at(".config/office-writer"));
  });

  test("has unknown sources, not none, when apt has no lists", async () => {
    const { application, limitations } = await inventory({ executable: "cad", env });
    expect(application.package).toMatchObject({
      sources: [],
      sources_reason: expect.stringContaining("apt-get update"),
    });
    expect(limitations).toContainEqual(expect.stringContaining("Where cad comes from is unknown"));
  });
});

describe("a dpkg-query that gives no answer", () => {
  const withQuery = (script: string) => {
    const folder = scratchFolder();
    putProgram(join(folder, "dpkg-query"), `#!/bin/sh\n${script}\n`);
    return { executable: "cad", env: { ...env, PATH: `${folder}:${env.PATH}` } };
  };

  test.each([
    ["exec sleep 600", "did not finish"],
    ["echo broken >&2; exit 2", "status 2 (broken)"],
    ["exit 1", "status 1"],
  ])("(%s) gives the kind unknown, and says which file could not be looked up", async (script, cause) => {
    const toolTimeoutMs = script.includes("sleep") ? 200 : undefined;
    const { application, limitations } = await inventory({ ...withQuery(script), toolTimeoutMs });
    expect(application.package).toEqual({ kind: "unknown", reason: expect.stringContaining(cause) });
    expect(limitations).toEqual([expect.stringContaining(at("bin/cad"))]);
  });

  test("can be cancelled", async () => {
    const controller = new AbortController();
    const pending = inventory(withQuery("exec sleep 600"), controller.signal);
    controller.abort();
    await expect(pending).rejects.toMatchObject({ code: "interrupted" });
  });
});

describe("--package-file", () => {
  test("records the file's digest and the first alternative of each dependency, bare", async () => {
    const bytes = readFileSync(cadDeb);
    expect(await packageOf({ executable: "cad", packageFile: cadDeb })).toHaveProperty("package_file", {
      name: `cad_1.0-1_${ARCHITECTURE}.deb`,
      sha256: sha256(bytes),
      size: bytes.length,
      architecture: ARCHITECTURE,
      depends: ["libgl1", "python3", "zlib1g", "dpkg"],
    });
  });

  test("gives a reason when the file is another version, or no package", async () => {
    for (const [packageFile, cause] of [
      [await buildDeb("cad", [], { Version: "3.0" }), "holds cad 3.0"],
      [put(at("page.deb"), "<html>"), "could not be read as a Debian package"],
    ] as const) {
      const { application, limitations } = await inventory({ executable: "cad", env, packageFile });
      expect(application.package).toMatchObject({ package_file_reason: expect.stringContaining(cause) });
      expect(application.package).not.toContainKey("package_file");
      expect(limitations).toContainEqual(expect.stringContaining(cause));
    }
  });

  test("is refused when it is missing or not a regular file", async () => {
    await mustRun(["mkfifo", at("pipe.deb")]);
    for (const packageFile of ["absent.deb", at("pipe.deb"), ""]) {
      expect((await refusalOf(() => packageOf({ executable: "cad", packageFile }))).code).toBe(
        "package_file_unreadable",
      );
    }
  });
});

test("the real Mousepad is inventoried in a read-only sandbox without a network or apt's lists", async () => {
  const source = join(import.meta.dir, "../../src/inventory/inventory.ts");
  const script = `import { takeInventory } from ${JSON.stringify(source)};
    const request = { desktopEntry: "org.xfce.mousepad", arguments: [], env: process.env, cwd: "/", home: process.env.HOME };
    console.log(JSON.stringify(await takeInventory(request, new AbortController().signal)));`;
  const sandbox = ["bwrap", "--unshare-net", "--ro-bind", "/", "/", "--dev", "/dev", "--tmpfs", "/var/lib/apt"];
  const { application } = JSON.parse(await mustRun([...sandbox, process.execPath, "-e", script]));
  expect(application).toMatchObject({
    launch: { command: ["mousepad"] },
    package: { name: "mousepad", sources_reason: expect.stringContaining("no package lists") },
  });
  expect(application.package.library_packages).toContain("libc6");
});
