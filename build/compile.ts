import { renameSync, rmSync } from "node:fs";

const TARGETS = [
  { architecture: "x64", target: "bun-linux-x64" },
  { architecture: "arm64", target: "bun-linux-arm64" },
] as const;

const hostOnly = process.argv.includes("--host");
const workers = [...new Bun.Glob("src/**/*.worker.ts").scanSync()].sort();
const checksums: string[] = [];

for (const { architecture, target } of TARGETS) {
  const native = architecture === process.arch;
  if (hostOnly && !native) continue;
  const name = `rea-linux-${architecture}`;
  await Bun.build({
    entrypoints: ["src/cli/main.ts", ...workers],
    root: "src",
    format: "esm",
    splitting: true,
    bytecode: true,
    minify: { syntax: true, whitespace: true },
    compile: {
      target,
      outfile: `dist/partial/${name}`,
      executablePath: native ? process.execPath : `dist/tools/bun-${architecture}/bin/bun`,
      // Otherwise values from the caller's folder would reach rea and the applications that it launches.
      autoloadDotenv: false,
      autoloadBunfig: false,
    },
  });
  // A rename, because an earlier executable may still be running.
  renameSync(`dist/partial/${name}`, `dist/${name}`);
  if (!hostOnly)
    checksums.push(`${Bun.CryptoHasher.hash("sha256", await Bun.file(`dist/${name}`).bytes(), "hex")}  ${name}\n`);
  console.error(`compile: wrote dist/${name}`);
}

if (hostOnly) rmSync("dist/SHA256SUMS", { force: true });
else await Bun.write("dist/SHA256SUMS", checksums.join(""));
