import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json";
import { bunProjectFolder, expectCallersFolderIgnored } from "../support/caller-folder";
import { PROJECT, REA, rea, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

test("Bun itself would load the settings of a project's folder", async () => {
  const cwd = bunProjectFolder();
  const script = join(scratchFolder({ "a.js": "console.log(process.env.FROM_THE_FOLDER)" }), "a.js");
  expect((await run([process.execPath, script], { cwd })).stdout).toBe("local\n");
  expect(existsSync(join(cwd, "preloaded"))).toBe(true);
});

test.each([
  ["the executable", REA],
  ["the package's launcher", join(PROJECT, "src/cli/rea.sh")],
])("%s ignores the .env and bunfig.toml of the current folder, and so does what it launches", (_, executable) =>
  expectCallersFolderIgnored(executable),
);

test("BUN_OPTIONS adds no words to rea's command line", async () => {
  const cwd = scratchFolder({ "a.txt": "a\n" });
  const { json } = await rea(["view", "a.txt"], { cwd, env: { BUN_OPTIONS: "--smol --bun" } });
  expect(json.view.lines).toEqual(["a"]);
});

test("the executable needs only glibc, and reads a legacy encoding on a root that has nothing else", async () => {
  const libraries = (await run(["readelf", "--dynamic", REA])).stdout.match(/(?<=Shared library: \[)[^.]+/g);
  expect(libraries.filter((name) => !/^(lib(c|m|dl|pthread)|ld-linux.*)$/.test(name))).toEqual([]);

  const glibc = (await run(["ldd", REA])).stdout.match(/\/\S+/g).flatMap((path) => ["--ro-bind", path, path]);
  const xml = Buffer.from('<?xml version="1.0" encoding="Shift_JIS"?><a>\x82\xa0</a>', "latin1");
  const root = ["bwrap", ...glibc, "--ro-bind", REA, "/rea", "--ro-bind", scratchFolder({ "a.xml": xml }), "/work"];
  const view = ["/rea", "view", "/work/a.xml"];
  const { stdout } = await run([...root, "--proc", "/proc", "--dev", "/dev", ...view]);
  expect(JSON.parse(stdout).view.root.children).toEqual(["あ"]);
  expect(JSON.parse((await run([...root, ...view])).stdout).error.code).toBe("proc_missing");
});

test.each(["x64", "arm64"])("the %s executable is small enough for a repository on GitHub", (architecture) => {
  expect(Bun.file(join(PROJECT, `dist/rea-linux-${architecture}`)).size).toBeLessThan(100_000_000);
});

test("the arm64 executable runs, and compares two files as this machine's does", async () => {
  const emulator = process.arch === "arm64" ? [] : ["qemu-aarch64-static"];
  const cwd = scratchFolder({ "a.xml": '<room name="Birch"/>', "b.xml": '<room name="Maple"/>' });
  const arm64 = (...words: string[]) =>
    run([...emulator, join(PROJECT, "dist/rea-linux-arm64"), ...words], {
      cwd,
      env: { QEMU_LD_PREFIX: "/usr/aarch64-linux-gnu" },
    });
  expect((await arm64("--version")).stdout).toBe(`${version}\n`);
  const { json } = await arm64("diff", "a.xml", "b.xml");
  expect(json.files[0].changes).toMatchObject([{ before: "Birch", after: "Maple" }]);
  expect(json).toEqual((await rea(["diff", "a.xml", "b.xml"], { cwd })).json);
});

test("SHA256SUMS names both executables", async () => {
  const { stdout } = await run(["sha256sum", "--check", "SHA256SUMS"], { cwd: join(PROJECT, "dist") });
  expect(stdout).toBe("rea-linux-x64: OK\nrea-linux-arm64: OK\n");
});

test("actionlint finds nothing in the workflow", async () => {
  const actionlint = join(PROJECT, "dist/tools/actionlint/bin/actionlint");
  const result = await run([actionlint, ".github/workflows/ci.yml"], { cwd: PROJECT });
  expect(result).toMatchObject({ exitCode: 0, stdout: "", stderr: "" });
});
