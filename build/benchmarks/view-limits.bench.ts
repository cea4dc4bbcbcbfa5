import { truncateSync } from "node:fs";
import { PYTHON, REA } from "../../test/support/rea";
import { scratchFolder } from "../../test/support/scratch";
import { databaseOf } from "../../test/views/support";
import { measureProcess, report } from "./measure";

const MEBIBYTE = 2 ** 20;
const zeros = Bun.gzipSync(new Uint8Array(MEBIBYTE));
const bomb = Buffer.concat(Array(1024).fill(zeros));
const boastful = Buffer.from(bomb);
boastful.writeUInt32LE(256 * MEBIBYTE, boastful.length - 4);
const entities = Array.from({ length: 12 }, (_, level) => `<!ENTITY e${level + 1} "${`&e${level};`.repeat(10)}">`);
const steps = Array.from({ length: 30 }, (_, step) => `hex(zeroblob(n + ${step}))`);

const files = {
  "gzip bomb": bomb,
  "gzip bomb that declares the largest size allowed": boastful,
  "gzip of 60 MiB of empty elements": Bun.gzipSync(`<a>${"<b/>".repeat(15 * MEBIBYTE)}</a>`),
  "entity expansion": `<!DOCTYPE a [<!ENTITY e0 "x">${entities.join("")}]><a>&e12;</a>`,
  "XML nested a million deep": "<a>".repeat(1e6),
  "JSON nested 60 million deep": "[".repeat(6e7),
  "oversized file": "",
  "zip bomb": "",
  "SQLite column that computes 900 MB": databaseOf(
    "CREATE TABLE t (n); INSERT INTO t VALUES (450000000); ALTER TABLE t ADD v AS (hex(zeroblob(n)))",
  ),
  "SQLite formula with 30 steps of 60 MB": databaseOf(
    `CREATE TABLE t (n); INSERT INTO t VALUES (30000000); ALTER TABLE t ADD v AS (length(max(${steps.join()})))`,
  ),
};
const folder = scratchFolder(files);
truncateSync(`${folder}/oversized file`, 4096 * MEBIBYTE);
const WRITE_ZIP = `
import sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
    for name in range(30):
        archive.writestr(str(name), bytes(10 << 20))`;
measureProcess([PYTHON, "-c", WRITE_ZIP, `${folder}/zip bomb`]);

for (const name of Object.keys(files)) {
  // A document with entities is text, not an error.
  const { seconds, megabytes } = measureProcess(
    [REA, "view", `${folder}/${name}`],
    [name === "entity expansion" ? 0 : 3],
  );
  report(`${name}, time`, seconds, " s", { atMost: 1 });
  report(`${name}, memory`, megabytes, " MB", { atMost: 300 });
}
