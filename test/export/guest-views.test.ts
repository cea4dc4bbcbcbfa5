import { expect, test } from "bun:test";
import { join } from "node:path";
import { Dice, generateFile } from "../checks/generate";
import { bytesOf, layOut } from "../checks/support";
import { PROJECT, PYTHON, run } from "../support/rea";

// The typed views that an exported class gives in `data/get`.

const VIEW_ALL = `
import json, pathlib, sys, rea_view_file
print(json.dumps([rea_view_file.printed_view(pathlib.Path(sys.argv[1]), f"f{at}") for at in range(int(sys.argv[2]))]))`;

async function viewsOf(files) {
  const { home } = layOut(Object.fromEntries(files.map((file, at) => [`f${at}`, file])));
  return (await run([PYTHON, "-B", "-c", VIEW_ALL, home, `${files.length}`], { cwd: join(PROJECT, "src/guest") })).json;
}

async function expectViews(rows) {
  expect(await viewsOf(rows.map(([file]) => file))).toMatchObject(rows.map(([, expected]) => expected));
}

const viewed = (format, view) => ({ format, view, error: null });
const refused = (format, code) => ({ format, view: null, error: { code } });
const declared = (encoding, hex) =>
  Buffer.concat([`<?xml version="1.0" encoding="${encoding}"?><a>`, { hex }, "</a>"].map(bytesOf));

test("each format has its view", () =>
  expectViews([
    ["a\r\nb\n", viewed("text", { lines: ["a", "b"], line_count: 2, truncated: false })],
    [{ utf16: "é😀" }, viewed("text", { lines: ["é😀"] })],
    [{ gzip: "a\n" }, viewed("text", { lines: ["a"] })],
    ['{"a": [1.5, 9007199254740993]}', viewed("json", { a: [1.5, { $number: "9007199254740993" }] })],
    ["[G]\n# c\nk = #ff0000\nj=1\nj=2\n", viewed("keyfile", { groups: { G: { k: "#ff0000", j: "2" } } })],
    [
      '<a b="1">x<c/></a>',
      viewed("xml", { root: { name: "a", attributes: { b: "1" }, children: ["x", { name: "c" }] } }),
    ],
    [declared("koi8-r", "c4c1"), viewed("xml", { root: { children: ["да"] } })],
    [declared("shift_jis", "93fa967b"), viewed("xml", { root: { children: ["日本"] } })],
    [{ dconf: "[a/b]\nk='é'\n" }, viewed("dconf", { groups: { "a/b": { k: "'é'" } } })],
    [
      { sqlite: "CREATE TABLE t(x, y AS (x || x)); INSERT INTO t VALUES ('é')" },
      viewed("sqlite", { tables: { t: { rows: [{ x: "é", y: "éé" }] } } }),
    ],
    [
      { zip: { "a.json": "[1]" } },
      viewed("zip", { entries: [{ name: "a.json", size: 3, format: "json", view: [1] }] }),
    ],
    [{ hex: "00ff00" }, viewed("binary", null)],
  ]));

test("long views are cut, and damage and excess are named", () =>
  expectViews([
    ["x\n".repeat(5001), viewed("text", { lines: Array(5000).fill("x"), line_count: 5001, truncated: true })],
    [`<a>${"<b>x</b>".repeat(3000)}</a>`, viewed("xml", { truncated: true })],
    [
      { sqlite: Array.from({ length: 65 }, (_, at) => `CREATE TABLE t${at}(x)`).join(";") },
      viewed("sqlite", { tables_truncated: true }),
    ],
    ["<a>".repeat(501) + "</a>".repeat(501), refused("xml", "limit_exceeded")],
    ["[".repeat(501) + "]".repeat(501), refused("json", "limit_exceeded")],
    ['<?xml version="1.0"?><a/><b/>', refused("xml", "malformed")],
    [
      bytesOf({ sqlite: "CREATE TABLE t(x); INSERT INTO t VALUES (1)" }).subarray(0, 4096),
      refused("sqlite", "malformed"),
    ],
    [bytesOf({ dconf: "[a]\nk=1\n" }).subarray(0, 20), refused("dconf", "malformed")],
    [bytesOf({ gzip: "a\n" }).subarray(0, -3), refused("binary", "malformed")],
    [{ symlink: "/etc/hostname" }, refused("binary", "unknown")],
    [{ fifo: true }, refused("binary", "unknown")],
  ]));

test("no generated file, however damaged, makes a view raise", async () => {
  const dice = new Dice(1);
  const files = Array.from({ length: 400 }, () => generateFile(new Dice(dice.below(2 ** 31)), dice, 0.1));
  const formats = (await viewsOf(files)).map(({ format }) => format);
  expect(formats).toEqual(expect.arrayContaining(["text", "json", "keyfile", "xml", "sqlite", "zip", "binary"]));
});
