import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { folderTree } from "../../src/host/folder-tree";
import { resolvedDocument } from "../../src/views/formats/office/resolved-view";
import { checksOn, expectSameVerdicts, expectSameViews } from "../checks/agreement";
import { Dice } from "../checks/generate";
import { taskOf } from "../checks/support";
import { CORPUS, measureCase, openCase } from "../support/corpus";

const SEED = Number(process.env.REA_TEST_SEED ?? 1);

for (const recipe of CORPUS) {
  test(`what ${recipe} really saved has the same views and verdicts`, async () => {
    const { folder: states, seed } = openCase(recipe);
    const [dice, seen] = [new Dice(SEED), new Set()];
    // Each content once, and of the large files that applications write for themselves only a few.
    const files = readdirSync(states)
      .sort()
      .flatMap((state) => {
        const [home, tree] = [join(states, state), folderTree(join(states, state))];
        return tree.list("").paths.flatMap((path) => {
          const { bytes = Buffer.of() } = tree.read(path);
          const key = bytes.length > 50_000 ? path : Bun.hash(bytes);
          return seen.has(key) || !seen.add(key) ? [] : [{ home, path }];
        });
      });
    const offices = files.filter(({ path }) => /\.(?:od[stpg]|docx|xlsx|pptx)$/.test(path));
    await expectSameViews([...files, ...offices.map((file) => ({ ...file, resolved: true }))]);
    const requests = files.map(({ home, path }) => {
      const task = taskOf({ kind: "unchanged", file: path }, ...checksOn(dice, home, path, 5));
      return { task, home, seed: folderTree(seed).read(path).state === "file" ? seed : join(states, "solve") };
    });
    for (const { home, path } of offices) {
      const guard = { kind: "unchanged", file: path, resolved: true };
      requests.push({ task: taskOf(guard, ...checksOn(dice, home, path, 5, resolvedDocument)), home, seed });
    }
    const { task: drafted } = measureCase(recipe);
    requests.push(...readdirSync(states).map((state) => ({ task: drafted, home: join(states, state), seed })));
    expect(Object.keys(await expectSameVerdicts(requests))).toContain("unchanged fail");
  });
}
