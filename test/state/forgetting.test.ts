import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import * as fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { memoryTree } from "../../src/host/file-tree";
import { withoutKeysNaming } from "../../src/state/forgetting/forgetful-home";
import { mentionsFor } from "../../src/state/forgetting/mentions";
import { namingRule, sharedNameRule } from "../../src/state/forgetting/private-names";
import { forgetIn } from "../../src/state/forgetting/settings-file";
import { scratchFolder } from "../support/scratch";

const [SECRET, KEPT] = ["/home/ann/Private/pay 2026.ods", "/home/ann/Documents/a, é.txt"];
const mentions = mentionsFor({
  homes: ["/home/ann"],
  mayBeNamed: namingRule({ paths: new Set(["Documents", "Documents/a, é.txt"]), ownFolders: [".config/notes"] }),
  isSharedName: sharedNameRule(["Documents/a, é.txt"]),
  names: ["pay 2026.ods"],
});
const filled = (text: string) => text.replaceAll("SECRET", SECRET).replaceAll("KEPT", KEPT);
const cleaned = (content: string | Uint8Array, name = "state") =>
  forgetIn(memoryTree(new Map([[name, Buffer.from(content)]])), name, mentions).bytes;

describe("a document outside the seed is recognised", () => {
  test.each([
    "/home/ann/Private",
    "file:///home/ann/Private/a%20b.txt",
    "0;None;%2Fhome%2Fann%2FPrivate%2Fa;0",
    "file%3A%2F%2F%2Fhome%2Fann%2Fa%2520b",
    '"\\/home\\/ann\\/Private"',
    "\\u002fhome\\u002fann\\u002fx",
    "&#47;home&#47;ann&#47;x",
    "~/Private/a",
    "$HOME/Private/a",
    "$(home)/Private/a",
    "$USER_HOME$/Private",
    "@ByteArray(\\0/\\0h\\0o\\0m\\0\\x65\\0/\\0\\x61\\0n\\0n\\0/\\0x)",
    btoa(SECRET),
    Buffer.from(SECRET).toString("hex"),
    "/home/ann/Documents/b.txt",
    "/home/ann/Documents old/b.txt",
    `${KEPT}.enc`,
    `${KEPT} other.txt`,
    "/opt/clients/offer.odt",
    "/home/ann/.ssh/config",
    "/home/ann/.config/notes/backup/b.txt",
    "/media/ann/stick/a",
    "/run/user/1000/gvfs/share/a",
    "/tmp/attachment.pdf",
    "file:///vault/a",
    "smb://example.com/share/a",
    "Title: pay 2026.ods",
    "home\\ann\\Private\\a=12",
    "$(work)/b.ods",
    "trash:///b.txt",
    "vscode-remote://example/srv/b.py",
  ])("in %s", (text) => expect(mentions.any(text, "text")).toBe(true));

  test.each([
    KEPT,
    `file://${encodeURI(KEPT)}`,
    "/home/ann/Documents/a, \\xe9.txt",
    "/home/ann",
    "file:///home/ann/",
    "~/Documents/",
    "/home/ann/Downloads",
    "/home/ann/.config/notes/plugins/a.so",
    "file:///usr/share/notes/a.txt",
    "/org.openoffice.Office.Common/Misc",
    "/org/xfce/mousepad/",
    "/tmp",
    "/opt/notes/themes/dark.css",
    `${KEPT} - Notes 2.1`,
    "https://example.com/home/a/b.html",
    "</home> and/or %d/%m/%Y",
    "repay 2026.ods",
  ])("but not in %s", (text) => expect(mentions.any(text, "text")).toBe(false));
});

test.each([
  [
    "a registry's item, with its picture",
    `<r>\n<item oor:path="/a/List"><node oor:name="file://SECRET"><prop oor:name="Thumbnail"><value>AA</value></prop></node></item>\n<item oor:path="/a/Histories"><node oor:name="1"><prop oor:name="Ref"><value>SECRET</value></prop></node></item>\n<item oor:path="/b"><prop oor:name="Dir"><value>~/Private</value></prop></item>\n<item oor:path="/c"/>\n</r>`,
    `<r>\n<item oor:path="/c"/>\n</r>`,
  ],
  [
    "an XML list's only entry",
    "<r><recent><entry><where>SECRET</where><picture>AA</picture></entry></recent><a/></r>",
    "<r><recent></recent><a/></r>",
  ],
  [
    "one XML preference, and not its group",
    '<r last="SECRET" a="1"><general><lastFile>SECRET</lastFile><font>Sans</font></general><!-- SECRET --></r>',
    '<r a="1"><general><font>Sans</font></general></r>',
  ],
  [
    "JSON items, members and keys",
    '{"a": ["SECRET", "KEPT", "SECRET"], "b": [{"f": "SECRET", "text": "x"}], "c": {"SECRET": {"line": 1}, "n": 1.0}, "last": "SECRET"}',
    '{"a": ["KEPT"], "b": [], "c": {"n": 1.0}}',
  ],
  ["JSON with comments", '// mine\n{"recentFile": "/vault/a.txt", "b": 1,}', '// mine\n{"b": 1,}'],
  ["JSON lines", '{"f": "SECRET"}\n{"f": "KEPT"}\n', '{"f": "KEPT"}\n'],
  [
    "a name that is stored apart from its folder",
    "[last]\ndir=/home/ann/Private\nfile=tax.ods\nzoom=2\n",
    "[last]\nzoom=2\n",
  ],
  [
    "lists in one value",
    "[a]\r\nx=SECRET;KEPT;\r\ny=SECRET, ~/Documents\r\nz=SECRET;\r\nw=1\r\n",
    "[a]\r\nx=KEPT;\r\ny=~/Documents\r\nw=1\r\n",
  ],
  [
    "numbered keys",
    "[Recent Files]\nFile1[$e]=$HOME/Private/b\nFile2[$e]=KEPT\nName1[$e]=b\nName2[$e]=a\n[files]\nF_0=3;SECRET;0\nF_1=4;KEPT;0\nzoom1=2\n",
    "[Recent Files]\nFile1[$e]=KEPT\nName1[$e]=a\n[files]\nF_0=4;KEPT;0\nzoom1=2\n",
  ],
  ["Qt's arrays", "[tabs]\n1\\file=SECRET\n1\\text=x\n2\\file=KEPT\nsize=2\n", "[tabs]\n1\\file=KEPT\nsize=1\n"],
  ["groups about a document", "[SECRET]\nline=1\n[Document 1]\nURL=SECRET\ntext=x\n[a]\nb=1\n", "[a]\nb=1\n"],
  ["YAML items", "r:\n  - title: x\n    file: SECRET\n  - title: y\nb: 1\n", "r:\n  - title: y\nb: 1\n"],
  [
    "bare and relative names in a recent list, and nothing that only has a dot",
    '{"recentFiles": ["b.ods", "../x/c.txt", "a, é.txt"], "recent": ["https://example.org", "text/x.y", "org.example.notes"], "customRules": "d.js"}',
    '{"recentFiles": ["a, é.txt"], "recent": ["https://example.org", "text/x.y", "org.example.notes"], "customRules": "d.js"}',
  ],
  [
    "what was searched for, and neither sizes nor shortcuts",
    "[search]\nsearch-history=['salary']\nreplace_history=a;b\nsearch-history-size=20\nsearch_history_mode=auto\nlast_search=Ctrl+G\n",
    "[search]\nsearch-history-size=20\nsearch_history_mode=auto\nlast_search=Ctrl+G\n",
  ],
  ["what was copied", '{"clipboardHistory": [{"text": "salary"}], "a": "b"}', '{"clipboardHistory": [], "a": "b"}'],
  [
    "a category's folder, and not the category",
    '{"a": {"save_path": "~/Private", "n": 1}, "b": {"save_path": ""}}',
    '{"a": {"n": 1}, "b": {"save_path": ""}}',
  ],
  ["TOML's tables", 'a = 1\n[[seen]]\npath = "SECRET"\ntitle = "x"\n', "a = 1\n"],
  [
    "a property list's pair",
    "<dict><key>SECRET</key><string>x</string><key>a</key><true/></dict>",
    "<dict><key>a</key><true/></dict>",
  ],
  ["a track with its title", "#EXTM3U\n#EXTINF:1,x\nSECRET\n#EXTINF:1,y\nKEPT\n", "#EXTM3U\n#EXTINF:1,y\nKEPT\n"],
  [
    "a track with the keys after it",
    "title=a\nuri=SECRET\ntitle=x\nuri=KEPT\ntitle=y\n",
    "title=a\nuri=KEPT\ntitle=y\n",
  ],
  ["lines", "> ~/Private/b\n\tmark 1\nKEPT\n", "KEPT\n"],
])("settings lose %s", (_, before, after) => {
  expect(Buffer.from(cleaned(filled(before)) ?? "").toString()).toBe(filled(after));
  expect(cleaned(filled(after))).toBeUndefined();
});

test("JSON stays JSON, and keeps no name, whatever its shape", async () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(SECRET, KEPT, 1, null, "]"),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom("a", "path", "recent", SECRET), tie("value"), { maxKeys: 3 }),
    ),
  }));
  for (const [index, sample] of (await fc.sample(value, { seed: 1, numRuns: 500 })).entries()) {
    const text = JSON.stringify({ sample, theme: "dark" }, null, index % 2);
    const kept = Buffer.from(cleaned(text) ?? text).toString();
    expect([JSON.parse(kept).theme, kept.includes("Private")]).toEqual(["dark", false]);
  }
});

test("text keeps its encoding and its gzip", () => {
  const [before, after] = [`a=${SECRET}\nb=é\n`, "b=é\n"];
  const wide = (text: string) => Buffer.from(`\ufeff[g]\n${text}`, "utf16le");
  expect(cleaned(wide(before))).toEqual(wide(after));
  expect(cleaned(Buffer.from(before, "latin1"))).toEqual(Buffer.from(after, "latin1"));
  expect(Buffer.from(Bun.gunzipSync(cleaned(Bun.gzipSync(before)))).toString()).toBe(after);
});

test.each([
  ["binary data", Buffer.from(`\0\x01${SECRET}\0`)],
  ["UTF-16 in binary data", Buffer.from(`\0${SECRET}`, "utf16le").swap16()],
  ["a zip archive", zipSync({ "a.xml": strToU8(SECRET.repeat(9)) })],
  ["a zlib stream behind a header", Buffer.concat([Buffer.from("PACK\0\0"), deflateSync(SECRET.repeat(9))])],
  ["zstd", Bun.zstdCompressSync("/home/ann/ann/ann/ann/ann/ann/ann")],
  ["Mozilla's LZ4", Buffer.from("mozLz40\0\x11\0\0\0\xb0ann/\n/home/\x0b\0\x20ab", "latin1")],
  ["xz, which is not read", Buffer.from("\xfd7zXZ\0\0", "latin1")],
  ["a record of one document", Buffer.from(`{"resource": "${SECRET}", "text": "x"}`)],
  ["half of an expression", Buffer.from(`(setq a\n'("${SECRET}"\n"b"))\n`)],
])("a file is withheld when it is %s", (_, bytes) => expect(cleaned(bytes)).toBeNull());

test("program code and pictures are left alone", () => {
  expect(cleaned('open("/tmp/a.txt") # or ~/b.txt\n', "plugin.py")).toBeUndefined();
  expect(cleaned(Buffer.from("\x89PNG\0~/a\0/x/y.z", "latin1"))).toBeUndefined();
});

test("dconf loses items and keys, and then the folders that are empty", () => {
  const keys = "[a]\nrecent=['SECRET', 'KEPT']\nplaces=[(uint32 1, 'SECRET')]\n\n[b]\nlast='SECRET'\n\n[c]\nd=1\n";
  expect(withoutKeysNaming(filled(keys), mentions)).toBe(filled("[a]\nrecent=['KEPT']\n\n[c]\nd=1\n"));
});

test("a database loses rows, what refers to them, and what its log, index and free pages remember", () => {
  const path = join(scratchFolder(), "db");
  using live = new Database(path);
  live.run(
    filled(`PRAGMA journal_mode = WAL; PRAGMA secure_delete = OFF;
    CREATE TABLE documents(id INTEGER PRIMARY KEY, uri); CREATE TABLE marks(document_id, quote);
    CREATE TABLE prefs(key PRIMARY KEY, value) WITHOUT ROWID; CREATE VIRTUAL TABLE words USING fts5(file, body);
    CREATE TRIGGER gone AFTER DELETE ON marks BEGIN INSERT INTO prefs VALUES ('undo', old.quote); END;
    INSERT INTO documents VALUES (1, 'SECRET'), (2, 'KEPT'), (3, '~/Private/deleted'); DELETE FROM documents WHERE id = 3;
    INSERT INTO marks VALUES (1, 'quagga'), (2, 'kept'); INSERT INTO words VALUES ('SECRET', 'quagga');
    INSERT INTO prefs VALUES ('state', '{"last":"SECRET","zoom":2}')`),
  );
  const tree = memoryTree(new Map(["", "-wal"].map((suffix) => [`db${suffix}`, readFileSync(path + suffix)])));
  const bytes = Buffer.from(forgetIn(tree, "db", mentions).bytes ?? "");
  expect(bytes.toString("latin1")).not.toMatch(/Private|private|quagga/);
  using kept = new Database(join(scratchFolder({ db: bytes }), "db"));
  const rows = (table: string) => kept.query(`SELECT * FROM ${table}`).values();
  expect(["documents", "marks", "prefs"].map(rows)).toEqual([[[2, KEPT]], [[2, "kept"]], [["state", '{"zoom":2}']]]);
  expect(rows("sqlite_schema").map(([, name]) => name)).toContain("gone");
  expect(rows("sqlite_schema").join()).not.toContain("rea_");
});
