import { expect, test } from "bun:test";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fillOutputFolder } from "../../src/host/output-folder";
import { publishPrivateFolder } from "../../src/host/private-files";
import { scratchFolder } from "../support/scratch";

const HOST = join(import.meta.dir, "../../src/host");

/** Another process, which stands still in the middle of writing until it is killed. */
async function startWriter(call: string) {
  const program = `
    import { writeFileSync } from "node:fs";
    import { fillOutputFolder } from ${JSON.stringify(`${HOST}/output-folder`)};
    import { publishPrivateFolder } from ${JSON.stringify(`${HOST}/private-files`)};
    const stall = (folder) => (writeFileSync(folder + "/half", ""), console.log("writing"), Bun.sleep(1e6));
    await ${call};`;
  const child = Bun.spawn([process.execPath, "-e", program]);
  expect((await child.stdout.getReader().read()).done).toBe(false);
  const kill = async () => {
    child.kill("SIGKILL");
    await child.exited;
  };
  return { kill, [Symbol.asyncDispose]: kill };
}
const writeWhole = async (folder: string) => writeFileSync(join(folder, "whole"), "");

test.each(["new", "."])("a folder that a killed process left unpublished goes at the next try: %s", async (name) => {
  const parent = scratchFolder();
  const output = join(parent, name);
  await (await startWriter(`publishPrivateFolder(${JSON.stringify(output)}, stall)`)).kill();
  expect(readdirSync(parent)).toHaveLength(1);
  await publishPrivateFolder(output, writeWhole);
  expect(readdirSync(parent, { recursive: true }).sort()).toEqual(name === "." ? ["whole"] : ["new", "new/whole"]);
});

test("a folder that was being filled is taken over only when its writer is dead and all in it is that writer's", async () => {
  const output = scratchFolder();
  const named = JSON.stringify(output);
  const fill = (own: string) =>
    fillOutputFolder(
      output,
      (name) => name === own,
      () => writeWhole(output),
    );
  await using writer = await startWriter(`fillOutputFolder(${named}, () => false, () => stall(${named}))`);
  await expect(fill("half")).rejects.toThrow("not empty");
  await writer.kill();
  await expect(fill("other")).rejects.toThrow("not empty");
  expect(readdirSync(output)).toContain("half");
  await fill("half");
  expect(readdirSync(output)).toEqual(["whole"]);
  await expect(fill("whole")).rejects.toThrow("not empty");
});
