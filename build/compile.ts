import { renameSync, rmSync } from "node:fs";
import { compileExecutable } from "../src/host/compile-executable";

const TARGETS = [
  { architecture: "x64", target: "bun-linux-x64" },
  { architecture: "arm64", target: "bun-linux-arm64" },
] as const;

const hostOnly = process.argv.includes("--host");
const checksums: string[] = [];

for (const { architecture, target } of TARGETS) {
  const native = architecture === process.arch;
  if (hostOnly && !native) continue;
  const name = `rea-linux-${architecture}`;
  const executablePath = native ? process.execPath : `dist/tools/bun-${architecture}/bin/bun`;
  await compileExecutable(`dist/partial/${name}`, { target, executablePath });
  // A rename, because an earlier executable may still be running.
  renameSync(`dist/partial/${name}`, `dist/${name}`);
  if (!hostOnly)
    checksums.push(`${Bun.CryptoHasher.hash("sha256", await Bun.file(`dist/${name}`).bytes(), "hex")}  ${name}\n`);
  console.error(`compile: wrote dist/${name}`);
}

if (hostOnly) rmSync("dist/SHA256SUMS", { force: true });
else await Bun.write("dist/SHA256SUMS", checksums.join(""));
