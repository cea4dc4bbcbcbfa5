import { chmodSync, cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type RunOptions, run } from "./rea";
import { scratchFolder } from "./scratch";

export const ARCHITECTURE = process.arch === "x64" ? "amd64" : "arm64";
export const OTHER_ARCHITECTURE = ARCHITECTURE === "amd64" ? "arm64" : "amd64";

export async function mustRun(command: string[], options: RunOptions = {}) {
  const { exitCode, stdout, stderr } = await run(command, options);
  if (exitCode !== 0) throw new Error(`${command.join(" ")} exited with ${exitCode}:\n${stdout}\n${stderr}`);
  return stdout;
}

export function put(path: string, content: string | Uint8Array, mode = 0o644) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  chmodSync(path, mode);
  return path;
}

export function putProgram(path: string, content: string | Uint8Array = "#!/bin/sh\n") {
  return put(path, content, 0o755);
}

export function putLink(path: string, target: string) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
  return path;
}

/** A .deb that holds `files`, which exist at those absolute paths. `fields` go into its control file, and `tree` is what it holds besides. */
export async function buildDeb(
  name: string,
  files: string[] = [],
  fields: Record<string, string> = {},
  tree = scratchFolder(),
) {
  const control = { Package: name, Version: "1.0", Architecture: ARCHITECTURE, Description: name, ...fields };
  const folder = scratchFolder();
  const lines = Object.entries({ ...control, Maintainer: "Tests <tests@example.com>" }).map((field) =>
    field.join(": "),
  );
  put(join(tree, "DEBIAN/control"), `${lines.join("\n")}\n`);
  chmodSync(join(tree, "DEBIAN"), 0o755);
  chmodSync(tree, 0o755);
  for (const file of files) cpSync(file, join(tree, file), { verbatimSymlinks: true });
  const deb = join(folder, `${name}_${control.Version.replace(/^\d+:/, "")}_${control.Architecture}.deb`);
  await mustRun(["dpkg-deb", "--root-owner-group", "-Znone", "--build", tree, deb]);
  return deb;
}

/** Throwaway signing keys. `stop` ends their agent. */
export async function createKeys(...names: string[]) {
  const home = scratchFolder();
  const gpg = (...words: string[]) => mustRun(["gpg", "--homedir", home, "--batch", "--yes", ...words]);
  const address = (name: string) => `<${name}@example.com>`;
  for (const name of names)
    await gpg("--passphrase", "", "--quick-gen-key", `${name} ${address(name)}`, "ed25519", "sign", "never");
  return {
    gpg,
    signers: (signers: string[]) => signers.flatMap((name) => ["--local-user", address(name)]),
    /** Writes a keyring, armored when its name ends in .asc. */
    async write(path: string, ...exported: string[]) {
      mkdirSync(dirname(path), { recursive: true });
      await gpg("--output", path, ...(path.endsWith(".asc") ? ["--armor"] : []), "--export", ...exported.map(address));
      return path;
    },
    async fingerprint(name: string) {
      return /^fpr:+(\w+)/m.exec(await gpg("--with-colons", "--list-keys", address(name)))?.[1] ?? "";
    },
    stop: () => mustRun(["gpgconf", "--homedir", home, "--kill", "gpg-agent"]),
  };
}
export type Keys = Awaited<ReturnType<typeof createKeys>>;

export interface RepositoryContent {
  /** Left out for a flat repository. */
  suite?: string;
  /** Debs by component. A flat repository's are under any one name. */
  debs: Record<string, string[]>;
  release?: Record<string, string>;
  signedBy: string[];
  /** Release and Release.gpg instead of InRelease. */
  detached?: boolean;
}

/** Serves repositories on loopback, each under its own name. */
export function serveRepositories(keys: Keys) {
  const folder = scratchFolder();
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const file = Bun.file(join(folder, decodeURIComponent(new URL(request.url).pathname)));
      return (await file.exists()) ? new Response(await file.bytes()) : new Response(null, { status: 404 });
    },
  });
  return {
    folder,
    uri: (name: string) => `http://127.0.0.1:${server.port}/${name}`,
    stop: () => server.stop(true),
    async publish(name: string, { suite, debs, release, signedBy, detached }: RepositoryContent) {
      const root = join(folder, name);
      const top = suite ? join(root, "dists", suite) : root;
      for (const [component, files] of Object.entries(debs)) {
        const pool = join("pool", suite ?? "", component);
        for (const file of files) cpSync(file, join(root, pool, file.replace(/.*\//, "")));
        const index = await mustRun(["apt-ftparchive", "packages", pool], { cwd: root });
        const places = suite ? ["amd64", "arm64"].map((architecture) => `${component}/binary-${architecture}`) : [""];
        for (const place of places) put(join(top, place, "Packages"), index);
      }
      const fields = {
        ...(suite && { Architectures: "amd64 arm64", Components: Object.keys(debs).join(" ") }),
        ...release,
      };
      const options = Object.entries(fields).map(([key, value]) => `-oAPT::FTPArchive::Release::${key}=${value}`);
      const unsigned = put(join(top, "Release"), await mustRun(["apt-ftparchive", ...options, "release", top]));
      if (signedBy.length === 0) return;
      const form = detached ? ["--armor", "--detach-sign"] : ["--clearsign"];
      await keys.gpg(
        ...keys.signers(signedBy),
        "--output",
        join(top, detached ? "Release.gpg" : "InRelease"),
        ...form,
        unsigned,
      );
    },
  };
}

/** An apt configuration and a dpkg database that share nothing with the machine's. Programs use them through `env`. */
export function createAptRoot() {
  const root = scratchFolder();
  const folders = [
    "etc/apt/apt.conf.d",
    "etc/apt/preferences.d",
    "etc/apt/sources.list.d",
    "var/lib/apt/lists/partial",
  ];
  for (const folder of [...folders, "var/cache/apt/archives/partial", "unpacked"])
    mkdirSync(join(root, folder), { recursive: true });
  const database = dirname(put(join(root, "var/lib/dpkg/status"), ""));
  const settings = { Dir: `${root}/`, "Dir::State::status": `${database}/status`, "APT::Sandbox::User": "root" };
  const config = Object.entries(settings).map(([key, value]) => `${key} "${value}";\n`);
  const env = { APT_CONFIG: put(join(root, "apt.conf"), config.join("")), DPKG_ADMINDIR: database };
  return {
    root,
    env,
    addSources: (fileName: string, text: string) => put(join(root, "etc/apt/sources.list.d", fileName), `${text}\n`),
    update: () => mustRun(["apt-get", "update", "--error-on=any"], { env }),
    /** Registers the packages. Their files are unpacked aside, since `buildDeb` took them from where they belong. */
    install: (...debs: string[]) =>
      mustRun([
        ...["dpkg", `--instdir=${root}/unpacked`, `--admindir=${database}`, `--log=${root}/dpkg.log`],
        ...["--force-not-root,bad-path,depends,unsafe-io,architecture", "--install", ...debs],
      ]),
  };
}

/** A key in the form that a deb822 `Signed-By:` embeds. */
export function embeddedKey(armoredFile: string) {
  return readFileSync(armoredFile, "utf8")
    .trim()
    .split("\n")
    .map((line) => `\n ${line || "."}`)
    .join("");
}
