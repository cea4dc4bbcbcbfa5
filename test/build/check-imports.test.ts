import { expect, test } from "bun:test";
import { join } from "node:path";
import { PROJECT, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

async function check(files: Record<string, string>) {
  const { exitCode, stderr } = await run([
    process.execPath,
    join(PROJECT, "build/check-imports.ts"),
    scratchFolder(files),
  ]);
  return { exitCode, problems: stderr.split("\n").filter(Boolean) };
}

// Built from parts, so that the scripts that read imports do not take these for this file's own.
const from = (path: string) => `from ${JSON.stringify(path)};`;

test.each([
  ["a value", `import { a } ${from("./a")}`],
  ["a type", `import type { A } ${from("./a")}`],
  ["names on several lines", `import {\n  type A,\n  a,\n} ${from("./a")}`],
  ["an export", `export * ${from("./a")}`],
  ["a late import", `const load = () => import(${JSON.stringify("./a")});`],
])("a circle that closes through %s is refused", async (_, closing) => {
  const files = { "core/a.ts": `import { b } ${from("./b")}`, "core/b.ts": `import { c } ${from("./c")}` };
  expect(await check({ ...files, "core/c.ts": closing })).toEqual({
    exitCode: 1,
    problems: ["A circle of imports: core/a.ts -> core/b.ts -> core/c.ts -> core/a.ts"],
  });
});

test("two ways to one file are no circle", async () => {
  const both = `import { b } ${from("./b")}\nimport { c } ${from("../core/c")}`;
  const files = { "host/a.ts": both, "host/b.ts": `import { c } ${from("../core/c")}`, "core/c.ts": "" };
  expect(await check(files)).toEqual({ exitCode: 0, problems: [] });
});

test("an import from a higher row is refused, and so is a folder without a row", async () => {
  const files = { "core/a.ts": `import type { B } ${from("../host/b")}`, "host/b.ts": "", "new/c.ts": "" };
  expect((await check(files)).problems).toEqual([
    "core/a.ts: core/ may not import host/b.ts",
    "new/c.ts: new has no row in build/check-imports.ts",
  ]);
});
