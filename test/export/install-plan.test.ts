import { describe, expect, test } from "bun:test";
import { copyFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { installPlanSchema } from "../../src/bundle/install-schema";
import type { Application, AptSource, DpkgPackage } from "../../src/capture-format/application";
import { UBUNTU_24_04 } from "../../src/capture-format/archives";
import { type InstallRequest, planInstall } from "../../src/export/plan/install";
import { installPackageScript } from "../../src/export/plan/install-download";
import { refusalOf } from "../inventory/support";
import { NOBLE_SOURCE, sampleApplication, samplePackage } from "../support/application";
import { buildDeb, createAptRoot, mustRun, put, putProgram } from "../support/apt-root";
import { scratchFolder } from "../support/scratch";

const DEBIAN = { id: "debian", name: "Debian", version: "12", codename: "bookworm" };
const key = (digit: string) => ({ sha256: digit.repeat(64), fingerprint: "F", armored: false });
const source = (changes: Partial<AptSource>): AptSource => ({ ...NOBLE_SOURCE, ...changes });
const vendor = (changes: Partial<AptSource> = {}) =>
  source({
    uri: "https://apt.example.com/a",
    suite: "stable",
    component: "main",
    origin: "Example",
    release: "stable",
    codename: null,
    signing_key: key("1"),
    ...changes,
  });
const bookworm = source({
  suite: "stable-security",
  origin: "Debian",
  codename: "bookworm-security",
  signing_key: key("1"),
});
const FILE = { name: "notes 1.0 (1).deb", sha256: "a".repeat(64), size: 1, architecture: "amd64", depends: ["libgl1"] };
const packageUrl = "https://files.example.com/notes.deb";

function plan(found: Partial<DpkgPackage>, request: Partial<InstallRequest> = {}, more: Partial<Application> = {}) {
  const planned = planInstall(sampleApplication({ package: samplePackage(found), ...more }), {
    base: UBUNTU_24_04,
    ...request,
  });
  return { ...installPlanSchema.parse(planned.install), limitations: planned.limitations };
}

describe("an archive package", () => {
  test("supports both architectures, and its declared dependencies are trusted", () => {
    expect(plan({ library_packages: ["libx"] })).toMatchObject({
      method: "archive",
      apt: ["notes"],
      sources: [],
      supports: ["amd64", "arm64"],
      limitations: [],
    });
  });

  test("may come from any noble suite of any mirror", () => {
    expect(plan({ sources: [source({ uri: "mirror+file:/etc/apt/m.txt", suite: "noble-updates" })] }).method).toBe(
      "archive",
    );
  });

  test("without a recorded origin counts only on Canonical's hosts", async () => {
    const at = (uri: string) => () => plan({ sources: [source({ uri, origin: undefined, codename: undefined })] });
    expect(at("http://de.archive.ubuntu.com/ubuntu")().method).toBe("archive");
    expect((await refusalOf(at("http://archive.ubuntu.com.example.com/ubuntu"))).code).toBe(
      "repository_key_unverified",
    );
  });

  test("of the capture host's own distribution needs no --by-name on that base", () => {
    expect(plan({ sources: [bookworm] }, { base: DEBIAN })).toMatchObject({
      method: "archive",
      base: DEBIAN,
      limitations: [],
    });
  });

  test.each([
    ["Debian", bookworm],
    ["Debian's backports", { ...bookworm, origin: "Debian Backports" }],
    ["another Ubuntu", source({ suite: "jammy", codename: "jammy", signing_key: key("1") })],
    ["the host's own derivative", vendor({ origin: "linuxmint" })],
  ])("of %s is never a vendor's, and the refusal names --by-name", async (_, from) => {
    const system = {
      distribution: { id: "linuxmint", name: "Linux Mint", version: "22", codename: "wilma" },
      architecture: "amd64",
    };
    expect(await refusalOf(() => plan({ sources: [from] }, {}, { system }))).toEqual({
      code: "package_from_other_archive",
      text: expect.stringContaining("--by-name"),
    });
  });
});

describe("--by-name", () => {
  const offers = [{ distribution: "debian", codename: "bookworm", packages: ["notes-common", "libx"] }];

  test("installs the same names from the base's archive, with a limitation", () => {
    const planned = plan(
      { sources: [bookworm], executable_package: "notes-common", archive_offers: offers },
      { byName: true },
    );
    expect(planned).toMatchObject({ method: "by_name", apt: ["notes", "notes-common"], sources: [] });
    expect(planned.limitations[0]).toMatch(/--by-name installs notes from the Ubuntu 24.04 archive/);
  });

  test("changes nothing for a package that the archive installs", () => {
    expect(plan({}, { byName: true })).toEqual(plan({}));
  });

  test("adds a vendor package's libraries that only another archive is known to have", () => {
    const found = { sources: [vendor()], library_packages: ["libx", "libnowhere"], archive_offers: offers };
    expect(plan(found).apt).toEqual(["notes/stable"]);
    expect(plan(found, { byName: true }).apt).toEqual(["notes/stable", "libx"]);
    expect(plan(found, { base: DEBIAN }).apt).toEqual(["notes/stable", "libx"]);
  });
});

describe("a vendor package", () => {
  test("leaves out a source with the same URI and suite but another key", () => {
    const planned = plan({ sources: [vendor(), vendor({ component: "beta", signing_key: key("2") })] });
    expect(planned.sources).toMatchObject([{ components: ["main"], key: { path: "apt-keys/apt.example.com.gpg" } }]);
    expect(planned.limitations).toContainEqual(expect.stringContaining("different key"));
  });

  test("gives two keys of one host two files", () => {
    const { sources } = plan({ sources: [vendor(), vendor({ suite: "beta", signing_key: key("2") })] });
    expect(new Set(sources.map(({ key }) => key.path)).size).toBe(2);
  });

  test("leaves out an unusable repository, and what only it supplies, when another lists the version", () => {
    const locked = vendor({ uri: "https://locked.example.com", had_credentials: true, supplies: ["libx"] });
    const planned = plan({ sources: [locked, vendor()], library_packages: ["libx"] });
    expect(planned).toMatchObject({ apt: ["notes/stable"], sources: [{ uri: "https://apt.example.com/a" }] });
    expect(planned.limitations).toContainEqual(expect.stringContaining("user name or password"));
    expect(JSON.stringify(planned)).not.toContain("locked");
  });

  test("counts as unrestricted, and is named alone, when neither restriction nor release was recorded", () => {
    expect(plan({ sources: [vendor({ architectures: undefined, release: undefined })] }).apt).toEqual(["notes"]);
  });

  test("supports only the capture host's architecture, and is refused on a third", async () => {
    const on = (architecture: string) => () =>
      plan({ sources: [vendor()] }, {}, { system: { distribution: null, architecture } });
    expect(on("arm64")().supports).toEqual(["arm64"]);
    expect((await refusalOf(on("riscv64"))).code).toBe("vendor_architecture");
  });
});

describe("a package from a .deb file", () => {
  const found = { sources: [], package_file: FILE };

  test("is downloaded by digest after its dependencies and libraries, on its own architecture only", () => {
    const archive_offers = [{ distribution: "ubuntu", codename: "noble", packages: ["libx"] }];
    const planned = plan(
      { ...found, library_packages: ["libgl1", "libx"], archive_offers },
      { packageUrl, extraPackages: ["notes"] },
    );
    expect(planned).toMatchObject({
      method: "package_file",
      apt: ["libgl1", "libx"],
      download: { url: packageUrl, sha256: FILE.sha256, to: "vendor/notes_1.0__1_.deb", architecture: "amd64" },
      supports: ["amd64"],
      limitations: [expect.stringContaining("licence")],
    });
  });

  test("for all architectures supports both", () => {
    const planned = plan({ sources: [], package_file: { ...FILE, architecture: "all" } }, { packageUrl });
    expect(planned).toMatchObject({ download: { architecture: null }, supports: ["amd64", "arm64"] });
  });

  test("is installed with dpkg and then removed by install-package.sh", async () => {
    const { download } = plan(found, { packageUrl });
    if (!download) throw new Error("no download");
    const [folder, apt] = [scratchFolder(), createAptRoot()];
    copyFileSync(await buildDeb("notes"), put(join(folder, download.to), ""));
    const options = `--instdir=${apt.root}/unpacked --admindir=${apt.env.DPKG_ADMINDIR} --log=${apt.root}/log --force-not-root,bad-path`;
    putProgram(join(folder, "bin/dpkg"), `#!/bin/sh\nexec /usr/bin/dpkg ${options} "$@"\n`);
    const script = putProgram(join(folder, "install-package.sh"), installPackageScript(download));
    await mustRun([script], { cwd: folder, env: { PATH: `${folder}/bin:/usr/bin:/bin` } });
    expect(await mustRun(["dpkg-query", "--status", "notes"], { env: apt.env })).toContain("install ok installed");
    expect(existsSync(join(folder, download.to))).toBe(false);
  });
});

test.each<[string, Partial<DpkgPackage>, Partial<InstallRequest>, string]>([
  ["package_not_listed", { sources: [] }, {}, "--package-file"],
  ["package_not_listed", { sources: [], package_file: FILE }, {}, "pass --package-url"],
  ["package_source_unknown", { sources: [], sources_reason: "apt has no package lists" }, {}, "no package lists"],
  ["repository_is_ubuntu_pro", { sources: [vendor({ origin: "UbuntuESMApps" })] }, {}, "Ubuntu Pro"],
  [
    "capture_holds_credentials",
    { sources: [vendor({ uri: "https://ann:s3cret@example.com/" })] },
    { byName: true },
    "again",
  ],
  ["package_file_missing", { sources: [], package_file_reason: "It holds 2.0." }, { packageUrl }, "It holds 2.0."],
  ["package_url_unneeded", { package_file: FILE }, { packageUrl }, "archive installs"],
  ["package_url_unneeded", { sources: [vendor()], package_file: FILE }, { packageUrl }, "apt.example.com"],
  [
    "package_url_has_credentials",
    { sources: [], package_file: FILE },
    { packageUrl: "https://ann:s3cret@example.com/a" },
    "password",
  ],
  [
    "package_url_invalid",
    { sources: [], package_file: FILE },
    { packageUrl: "ftp://ann:s3cret@example.com/a" },
    "http://",
  ],
  ["package_url_invalid", { sources: [], package_file: FILE }, { packageUrl: "https:example.com/a" }, "http://"],
  ["package_url_invalid", { sources: [], package_file: FILE }, { packageUrl: "https://example.com/a\nb" }, "http://"],
  [
    "package_file_architecture",
    { sources: [], package_file: { ...FILE, architecture: "i386" } },
    { packageUrl },
    "i386",
  ],
  ["package_name_invalid", {}, { extraPackages: ["a; reboot"] }, "a; reboot"],
])("%s is refused with its reason and no credential (%#)", async (code, found, request, cause) => {
  const refused = await refusalOf(() => plan(found, request));
  expect(refused).toEqual({ code, text: expect.stringContaining(cause) });
  expect(refused.text).not.toMatch(/ann:|s3cret/);
});

test.each<[string, Application["package"]]>([
  ["package_is_snap", { kind: "snap", name: "notes" }],
  ["package_is_flatpak", { kind: "flatpak", name: "org.example.Notes" }],
  ["package_is_appimage", { kind: "appimage", name: "Notes" }],
  ["package_none", { kind: "none" }],
  ["package_unknown", { kind: "unknown", reason: "dpkg-query did not finish." }],
])("%s is refused even by name, yet has a plan for the machine that it is on", async (code, found) => {
  expect((await refusalOf(() => plan({}, { byName: true }, { package: found }))).code).toBe(code);
  expect(plan({}, { allowHostOnly: true, extraPackages: ["python3-gi"] }, { package: found })).toMatchObject({
    method: "host",
    apt: ["python3-gi"],
    limitations: [expect.stringContaining("runs only where")],
  });
});

test("a recipe's packages follow, without repeating the application's own", () => {
  expect(plan({ sources: [vendor()] }, { extraPackages: ["notes", "dconf-service"] }).apt).toEqual([
    "notes/stable",
    "dconf-service",
  ]);
});

test("a program that no package owns is a limitation", () => {
  expect(plan({ executable_package_reason: "No package owns it." }).limitations).toEqual([
    expect.stringContaining("No package owns it."),
  ]);
});

describe("what the application used", () => {
  const used_packages = [
    { name: "notes-gtk3", same_source: true },
    { name: "libcodec59", same_source: false },
  ];
  const archive_offers = [{ distribution: "debian", codename: "bookworm", packages: ["notes-gtk3", "libcodec59"] }];
  const found = { sources: [bookworm], used_packages, archive_offers };

  test("is installed where the base's archive has it", () => {
    expect(plan(found, { base: DEBIAN })).toMatchObject({
      apt: ["notes", "notes-gtk3", "libcodec59"],
      limitations: [],
    });
  });

  test("goes to another distribution by name only if it is built from the application's source", () => {
    const planned = plan(found, { byName: true });
    expect(planned.apt).toEqual(["notes", "notes-gtk3"]);
    expect(planned.limitations).toContainEqual(expect.stringMatching(/left out.*: libcodec59\./));
  });

  test("is a limitation when the capture does not say", () => {
    expect(plan({ used_packages: undefined })).toMatchObject({
      apt: ["notes"],
      limitations: [expect.stringContaining("does not say which packages")],
    });
  });
});

test("a .deb file from an older release gets Ubuntu 24.04's name for libasound2", () => {
  const found = { sources: [], package_file: { ...FILE, depends: ["libasound2"] } };
  expect(plan(found, { packageUrl }).apt).toEqual(["libasound2t64"]);
  expect(plan(found, { packageUrl, base: DEBIAN }).apt).toEqual(["libasound2"]);
});

describe("a package that is a stub for a snap on Ubuntu", () => {
  test.each(["firefox", "chromium", "chromium-browser", "thunderbird"])("%s is refused, also by name", async (name) => {
    for (const sources of [[NOBLE_SOURCE], [bookworm]]) {
      expect((await refusalOf(() => plan({ name, sources }, { byName: true }))).code).toBe("package_is_snap");
    }
    expect(plan({ name, sources: [bookworm] }, { base: DEBIAN }).apt).toEqual([name]);
  });

  test("is not installed for having been run", () => {
    const archive_offers = [{ distribution: "ubuntu", codename: "noble", packages: ["firefox"] }];
    expect(plan({ used_packages: [{ name: "firefox", same_source: false }], archive_offers }).apt).toEqual(["notes"]);
  });

  test("does not win over a vendor's package of that name", () => {
    const from = (release: string) =>
      plan({ name: "firefox", version: "140.0~mt1", sources: [vendor({ release })] }).apt;
    expect(from("mozilla")).toEqual(["firefox/mozilla"]);
    expect(from("noble")).toEqual(["firefox=140.0~mt1"]);
  });
});
