import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { dependencies, version } from "../../package.json";
import { mustRun } from "../support/apt-root";
import { PROJECT, run } from "../support/rea";

const RELEASE = join(PROJECT, "build/release");

test("a release holds both executables, compressed, with checksums and notices", async () => {
  await mustRun([RELEASE, `v${version}`], { env: process.env });
  const cwd = join(PROJECT, "dist/release");
  const attached = ["LICENSE", "THIRD-PARTY-NOTICES.txt", "rea-linux-arm64.gz", "rea-linux-x64.gz"];
  expect(readdirSync(cwd).sort()).toEqual([...attached, "SHA256SUMS"].sort());
  const checked = await mustRun(["sha256sum", "--check", "SHA256SUMS"], { cwd });
  expect(checked.trim().split("\n").sort()).toEqual(attached.map((name) => `${name}: OK`));

  const unpack = `gunzip <"$0/rea-linux-${process.arch}.gz" >rea && chmod +x rea && ./rea --version`;
  expect(await mustRun(["sh", "-c", unpack, cwd])).toBe(`${version}\n`);

  const notices = readFileSync(join(cwd, "THIRD-PARTY-NOTICES.txt"), "utf8");
  const credited = notices.match(/(?<=={79}\n)\S+ [\d.]+/g);
  expect(credited).toEqual(expect.arrayContaining(Object.entries(dependencies).map((pair) => pair.join(" "))));
  expect(credited.join()).not.toContain("playwright");
  expect(notices).toContain("JavaScriptCore");
});

test("a tag that is not the package's version is refused", async () => {
  const { exitCode, stderr } = await run([RELEASE, "v0.0.0"], { env: process.env });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(`package.json says ${version}`)]);
});
