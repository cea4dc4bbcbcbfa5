import { expect, test } from "bun:test";
import { resolvedDocument } from "../../src/views/formats/office/resolved-view";
import { checksOn, expectSameVerdicts, expectSameViews, ownView } from "./agreement";
import { Dice, generateFile } from "./generate";
import { generateOfficeFile } from "./generate-office";
import { bytesOf, layOut, taskOf } from "./support";

/** For a longer search: REA_TEST_SEED=7 REA_TEST_FILES=20000 bun test differential */
const SEED = Number(process.env.REA_TEST_SEED ?? 1);
const FILES = Number(process.env.REA_TEST_FILES ?? 600);

test("generated files have the same views, and generated checks the same verdicts", async () => {
  const dice = new Dice(SEED);
  const [homeFiles, seedFiles] = [{}, {}];
  for (let index = 0; index < FILES; index++) {
    const name = `f${index}${dice.pick(["", "", "", ".json", ".xml", ".conf"])}`;
    const shape = dice.below(2 ** 31);
    if (dice.chance(0.95)) seedFiles[name] = generateFile(new Dice(shape), dice, 0);
    homeFiles[name] = generateFile(new Dice(shape), dice, dice.pick([0, 0.02, 0.05, 0.15]));
  }
  const { home, seed } = layOut(homeFiles, seedFiles);
  const paths = Object.keys(homeFiles);
  await expectSameViews(paths.map((path) => ({ home, path })));
  const tasks = paths.map((path) => taskOf(...checksOn(dice, home, path, 7), ...checksOn(dice, seed, path, 3)));
  const tally = await expectSameVerdicts(tasks.map((task) => ({ task, home, seed })));
  // Agreement means little unless every kind both passes and fails.
  expect(Object.values(tally).filter((count) => count >= 5)).toHaveLength(24);
});

test("generated office files have the same resolved views, and generated checks the same verdicts", async () => {
  const dice = new Dice(SEED);
  const [homeFiles, seedFiles] = [{}, {}];
  for (let index = 0; index < FILES / 2; index++) {
    const shape = dice.below(2 ** 31);
    if (dice.chance(0.95)) seedFiles[`f${index}`] = generateOfficeFile(new Dice(shape), dice, 0);
    homeFiles[`f${index}`] = generateOfficeFile(new Dice(shape), dice, dice.pick([0, 0.005, 0.02]));
  }
  const { home, seed } = layOut(homeFiles, seedFiles);
  const requests = Object.keys(homeFiles).map((path) => ({ home, path, resolved: true }));
  await expectSameViews(requests);
  const roots = requests.map((request) => ownView(request).view?.document?.root.name);
  expect(roots).toEqual(expect.arrayContaining(["text", "spreadsheet", "document", "workbook", "presentation"]));
  const tasks = requests.map(({ path }) => taskOf(...checksOn(dice, home, path, 8, resolvedDocument)));
  const tally = await expectSameVerdicts(tasks.map((task) => ({ task, home, seed })));
  for (const kind of ["unchanged", "value_equals", "member_count"])
    expect(Math.min(tally[`${kind} pass`], tally[`${kind} fail`])).toBeGreaterThan(5);
});

test("awkward files have the same views, whole and printed", async () => {
  const nested = (depth) => "<a>".repeat(depth) + "</a>".repeat(depth);
  const declared = (encoding, hex) =>
    Buffer.concat([`<?xml version="1.0" encoding="${encoding}"?><a>`, { hex }, "</a>"].map(bytesOf));
  const gzip = bytesOf({ gzip: "a\n" });
  const files = [
    ...[499, 500, 501].flatMap((depth) => [nested(depth), "[".repeat(depth) + "]".repeat(depth)]),
    `<a>${"<b>x</b>".repeat(3000)}</a>`,
    "x\n".repeat(5001),
    "[log\n".repeat(600),
    "[1,\n".repeat(600),
    "{".repeat(10_000_001),
    { sqlite: Array.from({ length: 65 }, (_, at) => `CREATE TABLE t${at}(x)`).join(";") },
    {
      sqlite:
        "CREATE TABLE t(x); WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n+1 FROM c LIMIT 501) INSERT INTO t SELECT n FROM c",
    },
    { sqlite: "PRAGMA encoding='UTF-16le'; CREATE TABLE t(x, y AS (x || x)); INSERT INTO t VALUES ('é😀'), (-9e999)" },
    {
      sqlite:
        "CREATE TABLE t(x, y, PRIMARY KEY (y, x)) WITHOUT ROWID; INSERT INTO t VALUES (char(97, 0, 98), 1), ('', x'')",
    },
    { sqlite: `CREATE TABLE t(É int NOT NULL CHECK ("É">=(0) /* ) */), b DEFAULT 'x' REFERENCES p, UNIQUE (É, b))` },
    { sqlite: "CREATE VIRTUAL TABLE f USING fts4(x); INSERT INTO f VALUES ('a'); CREATE VIEW v AS SELECT 1" },
    { sqlite: "CREATE TABLE t(x, y AS (zeroblob(300000000))); INSERT INTO t(x) VALUES (1)" },
    Buffer.from(
      Buffer.from(
        bytesOf({ sqlite: "CREATE TABLE t(x PRIMARY KEY COLLATE NOCASE) WITHOUT ROWID; INSERT INTO t VALUES ('a')" }),
      )
        .toString("latin1")
        .replace("NOCASE", "OWNONE"),
      "latin1",
    ),
    bytesOf({ sqlite: "CREATE TABLE t(x); INSERT INTO t VALUES (1)" }).subarray(0, 4200),
    { zip: Object.fromEntries(Array.from({ length: 1001 }, (_, at) => [`e${at}`, ""])) },
    { zip: { a: { zip: { b: { zip: { c: { zip: { d: "x" } } } } } } } },
    { zip: {} },
    { dconf: "[/]\ntop=1\n[a/b]\nk='é\\n'\n" },
    bytesOf({ dconf: "[a]\nk=1\n" }).subarray(0, 20),
    ...[gzip, "\0\0x", "junk", "\x1f"].map((tail) => Buffer.concat([gzip, bytesOf(tail)])),
    gzip.subarray(0, -3),
    ...["windows-1250", "cp1251", "iso-8859-9", "iso-8859-15", "koi8-r", "iso-8859-99", "utf-16", "us-ascii"].map(
      (name) => declared(name, "81a4e9"),
    ),
    declared("shift_jis", "93fa967b"),
    ...["euc-jp", "euc-kr", "gbk", "big5"].map((name) => declared(name, "c6fccbdc")),
    '<😀 ሰ="é\u0300">·<a·/></😀>',
    "<·a/>",
    '<!DOCTYPE a PUBLIC "p" "s"><a b="&e;">&e;<![CDATA[&e;]]></a>',
    '<?xml version="1.0" standalone="yes"?><!DOCTYPE a SYSTEM "s"><a>&e;</a>',
    '<?xml version="1.1"?><a>&#1;</a>',
    '<?xml version="2.0"?><a/>',
    ' <?xml version="1.0"?><a/>',
    "<a/><b/>",
    "<a>&#xD800;</a>",
    '<a b="1\n\t2&#10;" b2=\'"\'/>',
    '["\\ud800", NaN]',
    '{"a": "\\ud800", "a": 1E+2, "b": 1e-999, "c": 100000000000000000000.0}',
    `[${"9".repeat(5000)}]`,
    Buffer.from("a=b\n", "utf16le"),
    Buffer.from("a=b\n", "utf16le").swap16(),
    { hex: "fffe00d8" },
    { hex: "818d" },
  ];
  const { home } = layOut(Object.fromEntries(files.map((file, index) => [`f${index}`, file])));
  await expectSameViews(
    [false, true].flatMap((printed) => files.map((_, index) => ({ home, path: `f${index}`, printed }))),
  );
});

test("the deepest views have the same verdicts", async () => {
  const files = (text) => ({
    "a.xml": `${'<a id="1"><b id="1"/>'.repeat(499)}${text}${"</a>".repeat(499)}`,
    "a.json": `${'[{"id":1},{"id":2,"a":'.repeat(250)}"${text}"${"}]".repeat(250)}`,
  });
  const task = taskOf(
    ...Object.keys(files("")).flatMap((file) => [
      { kind: "unchanged", file },
      {
        kind: "unchanged",
        file,
        except: ["/**/[.=old]/children", "/**/[.=new]/children", "/**/[.=old]", "/**/[.=new]"],
      },
    ]),
  );
  const tally = await expectSameVerdicts([{ task, ...layOut(files("new"), files("old")) }]);
  expect(tally).toEqual({ "unchanged fail": 2, "unchanged pass": 2 });
});
