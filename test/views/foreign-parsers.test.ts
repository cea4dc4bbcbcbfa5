import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { run } from "../support/rea";
import { read } from "./support";

const SAMPLE = 400 * Number(process.env.REA_FUZZ ?? 1);

/** An even sample of the files with these endings that the machine's packages ship. */
async function shipped(endings) {
  const pattern = String.raw`.*\.\(${endings.join(String.raw`\|`)}\)`;
  const found = await run([
    "find",
    "/usr/share",
    "/etc/xdg",
    "/etc/fonts",
    "-type",
    "f",
    "-readable",
    "-size",
    "-200k",
    "-regex",
    pattern,
  ]);
  const paths = found.stdout.split("\n").filter(Boolean).sort();
  return paths.filter((_, index) => index % Math.ceil(paths.length / SAMPLE) === 0);
}

async function expectAgreement(format, endings, contentOf) {
  const paths = await shipped(endings);
  const answer = await run(["/usr/bin/python3", `${import.meta.dir}/foreign-parsers.py`, format], {
    stdin: paths.join("\n"),
  });
  expect(answer.stderr).toBe("");
  const theirs = answer.stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(theirs.filter(Boolean).length).toBeGreaterThan(5);
  const disagreements = paths.filter((path, index) => {
    // GLib refuses much that other programs accept, such as keys before the first group.
    if (format === "keyfile" && theirs[index] === null) return false;
    const document = read(readFileSync(path), format === "keyfile" ? "a.ini" : path);
    return !Bun.deepEquals(
      document.format === format && document.view ? contentOf(document.view) : null,
      theirs[index],
    );
  });
  expect(disagreements).toEqual([]);
  console.log(`${format}: ${paths.length} files`);
}

test("XML views agree with expat", () =>
  expectAgreement("xml", ["xml", "svg", "ui", "xsl", "lang", "policy", "xcd", "page"], (view) => view.root));

test("key files agree with GLib", () =>
  expectAgreement("keyfile", ["desktop", "service", "theme", "ini", "directory", "plugin"], (view) => view.groups));
