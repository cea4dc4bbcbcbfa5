import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { copyFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { UBUNTU_24_04 } from "../../src/capture-format/archives";
import { sha256 } from "../../src/core/sha256";
import { planInstall } from "../../src/export/plan/install";
import { splitKeyring } from "../../src/inventory/packages/keyring";
import {
  ARCHITECTURE,
  buildDeb,
  createAptRoot,
  createKeys,
  embeddedKey,
  type Keys,
  mustRun,
  OTHER_ARCHITECTURE,
  put,
  putProgram,
  serveRepositories,
} from "../support/apt-root";
import { startTestDesktop } from "../support/desktop";
import { startCapture } from "../support/live-capture";
import { scratchFolder } from "../support/scratch";
import { inventory, refusalOf } from "./support";

const apt = createAptRoot();
const root = scratchFolder();
const at = (path: string) => join(root, path);
const env = { ...apt.env, PATH: `${at("bin")}:/usr/bin:/bin`, XDG_DATA_DIRS: at("share") };
const base = UBUNTU_24_04;
let keys: Keys;
let server: ReturnType<typeof serveRepositories>;

const seen = new Map<string, ReturnType<typeof inventory>>();
async function look(name: string) {
  const request = name.endsWith(".desktop") ? { desktopEntry: name } : { executable: name };
  const found = await seen.getOrInsertComputed(name, () => inventory({ ...request, env }));
  if (found.application.package.kind !== "dpkg") throw new Error(`${name} has no package`);
  return { ...found, installed: found.application.package, source: found.application.package.sources[0] };
}

/** Compiles an empty program or library that needs each of `libraries`. */
async function link(path: string, libraries: string[], ...options: string[]) {
  const kind = path.endsWith(".so") ? ["-shared", `-Wl,-soname,${path.replace(/.*\//, "")}`] : ["-Wl,-e,0"];
  const command = ["gcc", "-nostdlib", "-xc", "/dev/null", "-xnone", "-Wl,--no-as-needed", ...kind, ...options];
  await mustRun([...command, ...libraries, "-o", put(path, "")]);
  return path;
}

async function buildPaint() {
  const search = `-Wl,-rpath,${at("lib")}`;
  const deep = await link(at("lib/libdeep.so"), []);
  const [codec = "", local = "", extra = ""] = await Promise.all(
    ["codec", "local", "extra"].map((name) => link(at(`lib/lib${name}.so`), [])),
  );
  const shared = await link(at("lib/libshared.so"), [deep], search);
  const own = await link(at("paint/lib/libown.so"), [codec, extra], search);
  const program = await link(
    at("paint/paint"),
    [own, shared, local],
    "-Wl,-rpath,$ORIGIN/lib",
    search,
    `-Wl,-rpath-link,${at("lib")}`,
  );
  const wrapper = putProgram(at("bin/paint"), `#!/bin/sh\nexec ${program}\n`);
  const libraries = Object.entries({ deep, codec, local, extra, shared }).map(([name, file]) =>
    buildDeb(`lib${name}`, [file]),
  );
  const paint = buildDeb("paint", [program, own, wrapper, put(at("paint/resources/app.asar"), "")]);
  return Promise.all([paint, ...libraries]);
}

beforeAll(async () => {
  keys = await createKeys("archive", "vendor", "other");
  server = serveRepositories(keys);
  const plain = [
    "notes",
    "office",
    "flat",
    "embedded",
    "global",
    "private",
    "foreign",
    "unsigned",
    "lost",
    "local",
    "old",
    "twice",
  ];
  const debs = new Map<string, string>();
  for (const name of plain)
    debs.set(name, await buildDeb(name, [putProgram(at(`bin/${name}`))], { Architecture: "all" }));
  debs.set(
    "writer",
    await buildDeb("writer", [put(at("share/applications/writer.desktop"), "[Desktop Entry]\nExec=office")]),
  );
  debs.set(
    "addon",
    await buildDeb("addon", [put(at("share/applications/addon.desktop"), "[Desktop Entry]\nExec=flat")]),
  );
  const [paint = "", deep = "", codec = "", local = "", extra = "", shared = ""] = await buildPaint();
  const pick = (...names: string[]) => names.map((name) => debs.get(name) ?? "");
  const newer = await Promise.all(["paint", "old"].map((name) => buildDeb(name, [], { Version: "1:9" })));
  const simple = (name: string, signedBy = ["vendor"]) =>
    server.publish(name, { suite: "stable", debs: { main: pick(name) }, signedBy });

  await Promise.all([
    server.publish("ubuntu", {
      suite: "noble",
      release: { Origin: "Ubuntu", Suite: "noble", Codename: "noble" },
      debs: { main: [...pick("notes", "office", "writer"), ...newer, shared, deep] },
      signedBy: ["archive"],
    }),
    server.publish("paint_repo", {
      suite: "stable",
      release: { Origin: "Paint Inc", Suite: "painted", Codename: "stable" },
      debs: { main: [paint, codec, shared], extras: [extra] },
      signedBy: ["other", "vendor"],
    }),
    server.publish("flat", {
      debs: { all: pick("flat", "addon") },
      release: { Codename: "level" },
      signedBy: ["vendor"],
      detached: true,
    }),
    server.publish("twice", {
      suite: "stable",
      debs: { main: pick("twice"), more: pick("twice") },
      signedBy: ["vendor"],
    }),
    ...["embedded", "global", "private", "foreign", "lost", "local"].map((name) => simple(name)),
    simple("unsigned", []),
  ]);

  const vendor = await keys.write(at("keys/vendor.gpg"), "vendor");
  const armored = await keys.write(at("keys/vendor.asc"), "vendor");
  const several = await keys.write(at("keys/several.gpg"), "archive", "vendor");
  await keys.write(join(apt.root, "etc/apt/trusted.gpg.d/all.asc"), "archive", "other", "vendor");
  copyFileSync(vendor, at("keys/lost.gpg"));
  const { uri } = server;
  apt.addSources(
    "one-line.list",
    [
      "# A comment and a blank line count as lines.\n",
      `deb ${uri("ubuntu")} noble main`,
      `deb [ arch=${ARCHITECTURE} signed-by=${several} ] ${uri("paint_repo")}/ stable main extras # trailing`,
      `deb [signed-by=${armored}] ${uri("flat")} ./`,
      `deb ${uri("global")} stable main`,
      `deb ${uri("private").replace("://", "://ann:s3cr%40t@")} stable main`,
      `deb [trusted=yes] ${uri("unsigned")} stable main`,
      `deb [signed-by=${at("keys/lost.gpg")}] ${uri("lost")} stable main`,
      `deb file:${server.folder}/local stable main`,
      `deb [arch=amd64,arm64 signed-by=${vendor}] ${uri("twice")} stable main more`,
    ].join("\n"),
  );
  const stanza = (name: string, more: string) =>
    `Types: deb\nURIs: ${uri(name)}\nSuites: stable\nComponents: main\n${more}\n`;
  apt.addSources(
    "stanzas.sources",
    [
      "# A block of comments is no stanza.\n",
      stanza("disabled", "Enabled: no\nArchitectures: s390x"),
      stanza("foreign", `# within\nArchitectures: ${OTHER_ARCHITECTURE}`),
      stanza("embedded", `Signed-By:${embeddedKey(armored)}`),
    ].join("\n"),
  );
  await apt.update();
  await apt.install(...debs.values(), paint, deep, codec, local, extra, shared);
  rmSync(at("keys/lost.gpg"));
  await keys.write(at("keys/lost.gpg"), "other");
});

afterAll(() => Promise.all([keys.stop(), server.stop()]));

describe("the sources", () => {
  test("of an archive package carry its origin, and it gets no key and no library walk", async () => {
    const { installed, signingKeys, limitations } = await look("notes");
    expect(installed.sources).toEqual([
      {
        uri: server.uri("ubuntu"),
        had_credentials: false,
        suite: "noble",
        component: "main",
        origin: "Ubuntu",
        release: "noble",
        codename: "noble",
        architectures: null,
        supplies: [],
      },
    ]);
    expect([signingKeys.size, installed.library_packages, limitations]).toEqual([0, [], []]);
  });

  test("are only those that list the installed version", async () => {
    expect((await look("paint")).installed.sources).toMatchObject([
      {
        uri: server.uri("paint_repo"),
        suite: "stable",
        origin: "Paint Inc",
        release: "painted",
        architectures: [ARCHITECTURE],
      },
    ]);
    expect((await look("old")).installed).toMatchObject({ sources: [] });
    expect((await look("old")).installed).not.toContainKey("sources_reason");
  });

  test("include a flat repository, whose release is its codename when it has no suite", async () => {
    expect((await look("flat")).source).toMatchObject({ suite: "./", component: null, origin: null, release: "level" });
  });

  test("in deb822 form keep the restriction of their own stanza", async () => {
    expect((await look("foreign")).source?.architectures).toEqual([OTHER_ARCHITECTURE]);
    expect((await look("embedded")).source?.architectures).toBeNull();
  });

  test("never hold a user name or password", async () => {
    const { source, application, limitations } = await look("private");
    expect(source).toMatchObject({ uri: server.uri("private"), had_credentials: true });
    expect(JSON.stringify([application, limitations])).not.toMatch(/ann:|s3cr/);
  });
});

describe("the signing key", () => {
  test.each([
    ["paint", "a keyring of several, among several signatures", "vendor.gpg"],
    ["global", "apt's trusted keys", "vendor.gpg"],
    ["flat", "an armored file, with a detached signature", "vendor.asc"],
    ["embedded", "the entry itself", "vendor.asc"],
  ])("of %s, from %s, is retained alone", async (name, _, file) => {
    const { source, signingKeys } = await look(name);
    const bytes = readFileSync(at(`keys/${file}`));
    expect(source?.signing_key).toEqual({
      sha256: sha256(bytes),
      fingerprint: await keys.fingerprint("vendor"),
      armored: file.endsWith(".asc"),
    });
    expect([...signingKeys]).toEqual([[sha256(bytes), bytes]]);
  });

  test.each([
    ["unsigned", "no signed Release"],
    ["lost", "none of the keys"],
  ])("of %s is missing, with the reason", async (name, cause) => {
    const { source, signingKeys } = await look(name);
    expect(source?.signing_key_reason).toContain(cause);
    expect(signingKeys.size).toBe(0);
  });

  test("is read from a keybox, and never comes with a secret key", async () => {
    const vendor = readFileSync(at("keys/vendor.gpg"));
    await keys.gpg(
      "--no-default-keyring",
      "--no-auto-check-trustdb",
      "--keyring",
      at("keys/box.kbx"),
      "--import",
      at("keys/vendor.gpg"),
    );
    expect(splitKeyring(readFileSync(at("keys/box.kbx")))).toEqual([{ packets: vendor }]);
    await keys.gpg("--output", at("keys/secret.gpg"), "--export-secret-keys");
    expect(splitKeyring(Buffer.concat([vendor, readFileSync(at("keys/secret.gpg"))]))).toEqual([{ packets: vendor }]);
  });
});

test("rea capture stores the signing key under its digest", async () => {
  await using desktop = await startTestDesktop({ home: scratchFolder() });
  await using capture = startCapture(["--executable", "flat"], { env: { ...desktop.env, ...env } });
  const [{ signing_key }] = (await capture.stop()).result.application.package.sources;
  expect(capture.content(signing_key.sha256)).toBe(readFileSync(at("keys/vendor.asc"), "utf8"));
});

describe("libraries", () => {
  test("are walked from a wrapped program through its own, and no further than another package's", async () => {
    const { installed, application } = await look("paint");
    expect(installed.library_packages).toEqual(["libcodec", "libextra", "liblocal", "libshared"]);
    expect(application.electron).toBe(true);
  });

  test("are in a vendor's supplies only when no archive offers them", async () => {
    const { source, installed } = await look("paint");
    expect(source).toMatchObject({ supplies: ["libcodec", "libextra"], supplying_components: ["extras"] });
    expect(installed.archive_offers).toEqual([{ distribution: "ubuntu", codename: "noble", packages: ["libshared"] }]);
  });
});

test("the executable's package needs no reason when the archive or the vendor offers it", async () => {
  const [writer, addon] = await Promise.all([look("writer.desktop"), look("addon.desktop")]);
  expect([writer.installed.executable_package_reason, addon.installed.executable_package_reason]).toEqual([
    undefined,
    undefined,
  ]);
  expect(addon.source?.supplies).toEqual(["flat"]);
  expect(planInstall(writer.application, { base }).install.apt).toEqual(["writer", "office"]);
});

describe("the install plan", () => {
  /** What a fresh apt with only the archive, given the plan, would install. */
  async function simulate(name: string) {
    const { application, signingKeys } = await look(name);
    const { install, limitations } = planInstall(application, { base });
    const fresh = createAptRoot();
    const archiveKey = await keys.write(join(fresh.root, "archive.gpg"), "archive");
    const lines = install.sources.map(({ uri, suite, components, key }) => {
      const keyring = put(join(fresh.root, key.path), signingKeys.get(key.sha256) ?? "");
      return `deb [signed-by=${keyring}] ${uri} ${suite} ${components.join(" ")}`;
    });
    fresh.addSources(
      "plan.list",
      [`deb [signed-by=${archiveKey}] ${server.uri("ubuntu")} noble main`, ...lines].join("\n"),
    );
    await fresh.update();
    const output = await mustRun(["apt-get", "install", "--simulate", ...install.apt], { env: fresh.env });
    return {
      install,
      limitations,
      chosen: [...output.matchAll(/^Inst (\S+) \((\S+)/gm)].map(([, a, b]) => `${a} ${b}`).sort(),
    };
  }

  test("makes apt take the vendor's package over the archive's higher epoch, with its libraries", async () => {
    const { install, limitations, chosen } = await simulate("paint");
    expect(install).toMatchObject({
      method: "vendor",
      apt: ["paint/painted", "libcodec", "libextra", "libshared"],
      supports: [ARCHITECTURE],
    });
    expect(chosen).toEqual(["libcodec 1.0", "libextra 1.0", "libshared 1.0", "paint 1.0"]);
    expect(limitations).toContainEqual(expect.stringMatching(/left out.*liblocal/));
  });

  test("installs from a flat repository with an armored key", async () => {
    const { install, chosen } = await simulate("flat");
    expect(install.sources).toMatchObject([{ suite: "./", components: [], key: { path: "apt-keys/127.0.0.1.asc" } }]);
    expect(chosen).toEqual(["flat 1.0"]);
  });

  test("declares a repository once for two architectures and components, and names a package alone without a release", async () => {
    const { install, chosen } = await simulate("twice");
    expect(install).toMatchObject({ apt: ["twice"], sources: [{ components: ["main", "more"] }] });
    expect(chosen).toEqual(["twice 1.0"]);
  });

  test.each([
    ["private", "repository_needs_credentials"],
    ["foreign", "repository_architecture"],
    ["unsigned", "repository_key_unverified"],
    ["local", "repository_not_http"],
    ["old", "package_not_listed"],
  ])("is refused for %s as %s", async (name, code) => {
    const { application } = await look(name);
    const refused = await refusalOf(() => planInstall(application, { base }));
    expect(refused).toEqual({ code, text: expect.stringContaining("--by-name") });
    if (name === "private") expect(refused.text).not.toMatch(/ann:|s3cr|127\.0/);
  });
});
