import { dirname, join } from "node:path";

/** A folder of src/ imports only from itself and from the rows below its own. */
const ROWS: readonly (readonly string[])[] = [
  ["cli"],
  ["serve"],
  ["author"],
  ["report", "doctor"],
  ["witness"],
  ["episode", "export"],
  ["capture", "draft"],
  ["audit", "bundle"],
  ["inventory", "desktop", "checks", "state"],
  ["driver", "capture-format", "views"],
  ["host"],
  ["core", "guest"],
];

const rowOf = (folder: string): number => ROWS.findIndex((row) => row.includes(folder));
const source = process.argv[2] ?? "src";
const problems: string[] = [];

for (const file of new Bun.Glob("**/*.ts").scanSync(source)) {
  const [folder = ""] = file.split("/");
  if (rowOf(folder) < 0) problems.push(`${file}: ${folder} has no row in build/check-imports.ts`);
  // A pattern and not the transpiler's scanner, which leaves out type-only imports.
  for (const [, specifier = ""] of (await Bun.file(join(source, file)).text()).matchAll(
    /(?:from|import)[ (]"(\.[^"]*)"/g,
  )) {
    const imported = join(dirname(file), specifier);
    const [target = ""] = imported.split("/");
    if (target === folder || imported === "../package.json" || rowOf(target) > rowOf(folder)) continue;
    problems.push(`${file}: ${folder}/ may not import ${imported}`);
  }
}

for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
