// Prints the licences of what the executables hold: Bun, and every library that package.json's dependencies lead to.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

interface Manifest {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
  dependencies?: Record<string, string>;
}

const manifestIn = (folder: string): Manifest => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

function locate(name: string, from: string): string {
  const folder = join(from, "node_modules", name);
  if (existsSync(folder)) return folder;
  if (from === "/") throw new Error(`${name} is not installed; run build/setup`);
  return locate(name, dirname(from));
}

function section(title: string, text: string): string {
  return `${"=".repeat(79)}\n${title}\n${"=".repeat(79)}\n\n${text.trim()}\n`;
}

function noticeOf(folder: string): string {
  const { name, version, license, author } = manifestIn(folder);
  // unpdf keeps the licences of PDF.js and its decoders, which it holds, in a folder.
  const texts = [...readdirSync(folder), ...new Bun.Glob("dist/licenses/*").scanSync(folder)]
    .filter((file) => /^(dist\/)?(licen[cs]e|copying|notice)/i.test(file))
    .sort()
    .map((file) => readFileSync(join(folder, file), "utf8"));
  if (texts.length === 0 && !license) throw new Error(`${name} states no licence`);
  const holder = (typeof author === "string" ? author : author?.name) ?? `the authors of ${name}`;
  const declared = `The package holds no licence file. It declares the ${license} licence, by ${holder}.`;
  return section(`${name} ${version}${license ? ` (${license})` : ""}`, texts.join("\n") || declared);
}

const project = resolve(import.meta.dir, "..");
const folders = new Set([project]);
for (const folder of folders) {
  for (const name of Object.keys(manifestIn(folder).dependencies ?? {})) folders.add(locate(name, folder));
}
folders.delete(project);

const bunLicences = readFileSync(join(locate("bun-types", project), "docs/project/license.mdx"), "utf8");
console.log(
  [
    "The rea executables hold the following software of others.\n",
    section(
      `Bun ${Bun.version} (https://github.com/oven-sh/bun)`,
      bunLicences.replace(/^---.*?---/s, "").replace(/ {2,}|(?<=---)-+/g, " "),
    ),
    ...[...folders].sort().map(noticeOf),
  ].join("\n"),
);
