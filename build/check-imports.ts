import { join, relative } from "node:path";
import { importsOf } from "./imports";

/** A folder of src/ imports only from itself and from the rows below its own. */
const ROWS: readonly (readonly string[])[] = [
  ["cli"],
  ["serve"],
  ["author"],
  ["report", "doctor"],
  ["witness", "evaluate"],
  ["episode", "export", "build-format"],
  ["capture", "draft"],
  ["audit", "bundle"],
  ["inventory", "desktop", "checks", "state"],
  ["driver", "capture-format", "views"],
  ["host"],
  ["core", "guest"],
];

const rowOf = (folder: string): number => ROWS.findIndex((row) => row.includes(folder));
const folderOf = (file: string): string => file.split("/")[0] ?? "";

/** Each file with the files that it imports, all relative to the source folder. */
type Graph = ReadonlyMap<string, readonly string[]>;

function* wrongDirections(graph: Graph): Generator<string> {
  for (const [file, imports] of graph) {
    const folder = folderOf(file);
    if (rowOf(folder) < 0) yield `${file}: ${folder} has no row in build/check-imports.ts`;
    for (const imported of imports) {
      const target = folderOf(imported);
      if (target === folder || imported === "../package.json" || rowOf(target) > rowOf(folder)) continue;
      yield `${file}: ${folder}/ may not import ${imported}`;
    }
  }
}

function* circles(graph: Graph): Generator<string> {
  const visited = new Set<string>();
  function* visit(file: string, trail: readonly string[]): Generator<string> {
    if (trail.includes(file)) yield `A circle of imports: ${[...trail.slice(trail.indexOf(file)), file].join(" -> ")}`;
    if (visited.has(file)) return;
    visited.add(file);
    for (const imported of new Set(graph.get(file))) yield* visit(imported, [...trail, file]);
  }
  for (const file of graph.keys()) yield* visit(file, []);
}

const source = process.argv[2] ?? "src";
const graph: Graph = new Map(
  [...new Bun.Glob("**/*.ts").scanSync(source)]
    .sort()
    .map((file) => [file, importsOf(join(source, file)).map((imported) => relative(source, imported.file))]),
);
const problems = [...wrongDirections(graph), ...circles(graph)];
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
