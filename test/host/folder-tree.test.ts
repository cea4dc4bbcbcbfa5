import { expect, test } from "bun:test";
import { symlinkSync, writeFileSync } from "node:fs";
import * as fc from "fast-check";
import { folderTree } from "../../src/host/folder-tree";
import { pathFromBytes, systemPath } from "../../src/host/path-bytes";
import { scratchFolder } from "../support/scratch";

test("any bytes survive as a path", () => {
  const roundTrips = (bytes: Uint8Array) => Buffer.from(systemPath(pathFromBytes(bytes))).equals(bytes);
  fc.assert(fc.property(fc.uint8Array(), roundTrips), { seed: 1, numRuns: 500 });
});

test("a link is followed inside the folder and never out of it", () => {
  const outer = scratchFolder({ secret: "outside", "home/a/file": "inside" });
  const links = {
    near: "a/file",
    absolute: `${outer}/home/a/file`,
    up: "../secret",
    far: `${outer}/secret`,
    loop: "loop",
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, `${outer}/home/${name}`);
  const tree = folderTree(`${outer}/home`);
  expect(Object.keys(links).map((name) => tree.read(name).state)).toEqual([
    "file",
    "file",
    "not_file",
    "not_file",
    "not_file",
  ]);
  expect(tree.read("a/file/below")).toEqual({ state: "absent" });
});

test("a name that is not UTF-8 is listed and read", () => {
  const folder = scratchFolder();
  writeFileSync(systemPath(`${folder}/caf\udce9`), "x");
  expect(folderTree(folder).list("").paths).toEqual(["caf\udce9"]);
  expect(folderTree(folder).read("caf\udce9").state).toBe("file");
});
