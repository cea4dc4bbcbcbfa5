import { describe, expect, test } from "bun:test";
import { linesOf } from "../../src/views/formats/text";
import { printedDocument } from "../../src/views/printed";
import { run } from "../support/rea";
import { scratchFolder } from "../support/scratch";
import { databaseOf, read, zipOf } from "./support";

const latin1 = (text) => Buffer.from(text, "latin1");
const utf16be = (text) => Buffer.from(text, "utf16le").swap16();

describe("files as people save them", () => {
  const CLEAN = {
    text: "Café list\n\nlast line\n",
    json: '{\n "dish": "Café"\n}\n',
    xml: '<?xml version="1.0"?>\n<menu>\n <dish n="é">Café\nau lait</dish>\n</menu>\n',
    keyfile: "[Menu]\ndish=Café\n",
  };
  const SAVED = {
    crlf: (text) => text.replaceAll("\n", "\r\n"),
    cr: (text) => text.replaceAll("\n", "\r"),
    "byte-order-mark": (text) => `\ufeff${text}`,
    "utf-16le": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
    "utf-16be": (text) => utf16be(`\ufeff${text}`),
    "utf-16-unmarked": (text) => Buffer.from(text, "utf16le"),
    "latin-1": latin1,
    "no-final-newline": (text) => text.trimEnd(),
    gzip: (text) => Bun.gzipSync(text),
  };
  for (const [format, clean] of Object.entries(CLEAN)) {
    test.each(Object.keys(SAVED))(`${format}, %s`, (way) => {
      const document = read(SAVED[way](clean));
      expect([document.format, document.view]).toEqual([format, read(clean).view]);
    });
  }

  test("a guessed encoding is named, with the reason", () => {
    const document = read(latin1("\x80 5 \x93net\x94"));
    expect(document).toMatchObject({ encoding: "windows-1252", notes: [expect.stringContaining("not valid UTF-8")] });
    expect(linesOf(document)).toEqual(["€ 5 “net”"]);
  });

  test.each([
    ["ISO-8859-1", "\xc3\xa9", "Ã©"],
    ["ISO-8859-15", "\xa4", "€"],
    ["windows-1251", "\xe4\xe0", "да"],
    ["Shift_JIS", "\x93\xfa", "日"],
  ])("XML that declares %s", (encoding, bytes, text) => {
    expect(read(latin1(`<?xml version="1.0" encoding="${encoding}"?><a>${bytes}</a>`)).view.root.children).toEqual([
      text,
    ]);
  });
});

test.each([
  ["empty", "", "notes", "text"],
  ["empty-key-file", "", "a.ini", "keyfile"],
  ["json-lines", '{"a":1}\n{"a":2}\n', "a.json", "text"],
  ["json-under-another-name", "[1]", "a.txt", "json"],
  ["scalar", "12", "a.txt", "text"],
  ["scalar-named-json", "12", "a.json", "json"],
  ["keys-alone", "a=1\n", "a.txt", "text"],
  ["keys-alone-named-rc", "a=1\n", "apprc", "keyfile"],
  ["prose-under-a-heading", "[Monday]\nx = 1\nbuy milk\n", "a.ini", "text"],
  ["log-with-unclosed-brackets", "[09:00] \x1b[31mfailed\n".repeat(600), "a.log", "text"],
  ["html", "<p>one<br>two", "a.html", "html"],
  ["internal-subset", '<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>', "a.xml", "text"],
  [
    "subset-behind-a-decoy",
    '<!-- <!DOCTYPE b> --><?p <a> ?><!DOCTYPE a SYSTEM ">" [<!ENTITY e "x">]><a>&e;</a>',
    "a.xml",
    "text",
  ],
  ["program", "\x7fELF\x02\x01\0\0", "a.txt", "binary"],
])("the format of %s", (_, content, name, format) =>
  expect(read(latin1(content), name)).toMatchObject({ format, error: null }),
);

test("text with a zero byte is binary, and says why", () => {
  expect(read("a line of text\0")).toMatchObject({
    format: "binary",
    notes: [expect.stringContaining("byte 15 is zero")],
  });
});

test("key files are read verbatim", () => {
  const text =
    'top=1\n# note\n[a.b]\ncolor = #ff0000\nlist=A;B; \n; note\nName[fr]=x=y\n[A][B]\nk\\1="q"\n[__proto__]\nconstructor=1\n[a.b]\ncolor=red';
  const document = read(text);
  expect(JSON.stringify(document.view.groups)).toBe(
    '{"":{"top":"1"},"a.b":{"color":"red","list":"A;B; ","Name[fr]":"x=y"},"A][B":{"k\\\\1":"\\"q\\""},"__proto__":{"constructor":"1"}}',
  );
  expect(document.notes).toEqual([expect.stringContaining("Line 13 repeats a key")]);
});

test("no JSON number is rounded", () => {
  const inexact = ["9007199254740993", "0.10000000000000001", "1e400", "1e-400", "-123456789012345678901234567890"];
  const document = read(`[9007199254740991, 1.50, 1e21, 0.30000000000000004, "12345678901234567890", ${inexact}]`);
  expect(document.view).toEqual([
    9007199254740991,
    1.5,
    1e21,
    0.1 + 0.2,
    "12345678901234567890",
    ...inexact.map(($number) => ({ $number })),
  ]);
});

describe("XML", () => {
  const texts = (node) => (typeof node === "string" ? [node] : node.children.flatMap(texts));
  test.each([
    ["merged", "<a>x<![CDATA[<y>]]><!-- c -->&#233;<?p?>&amp;</a>", ["x<y>é&"]],
    ["layout", "<a>\n <b> </b>\n <b/>\n</a>", [" "]],
    ["mixed", "<a>x<b/> <b/></a>", ["x", " "]],
    ["preserved", '<a xml:space="preserve"><c><b/> <b/></c><c xml:space="default"><b/>\t<b/></c></a>', [" "]],
    ["between-odf-runs", "<text:p><text:span>a</text:span> <text:span>b</text:span></text:p>", ["a", " ", "b"]],
  ])("text: %s", (_, content, expected) => expect(texts(read(content).view.root)).toEqual(expected));

  test("a DOCTYPE is recorded", () => {
    expect(read('<!DOCTYPE a\n SYSTEM "a.dtd"><a/>').view.doctype).toBe('a SYSTEM "a.dtd"');
  });

  test.each(["<a>", "<a/><a/>", "<a>&nbsp;</a>", '<a b="1" b="2"/>'])(
    "%s is malformed, and keeps its lines",
    (content) => {
      const document = read(content, "a.xml");
      expect(document).toMatchObject({ format: "xml", view: null, error: { code: "malformed" } });
      expect(linesOf(document)).toEqual([content]);
    },
  );
});

describe("zip", () => {
  test("each entry has its own view, and a bad one spoils no other", () => {
    const archive = zipOf({
      "é.json": "[1]",
      "bad.xml": "<a>",
      "in.zip": zipOf({ a: "x" }),
      db: databaseOf("CREATE TABLE t (a)"),
    });
    expect(read(archive).view.entries).toMatchObject([
      { name: "é.json", size: 3, sha256: Bun.SHA256.hash("[1]", "hex"), format: "json", view: [1], error: null },
      { format: "xml", view: null, error: { code: "malformed" } },
      { format: "zip", view: { entries: [{ view: { lines: ["x"] } }] } },
      { format: "sqlite", view: { tables: { t: { columns: ["a"] } } } },
    ]);
  });

  test("Zip64, as Python writes it", async () => {
    const path = `${scratchFolder()}/a.zip`;
    const script = `
import sys, zipfile
zipfile.ZIP64_LIMIT = 1
with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED) as archive:
    archive.writestr("one", "first")
    archive.writestr("two", "second")`;
    await run(["python3", "-c", script, path]);
    const bytes = Buffer.from(await Bun.file(path).bytes());
    expect(bytes.includes("PK\x06\x06")).toBe(true);
    expect(read(bytes).view.entries.map((entry) => entry.view.lines)).toEqual([["first"], ["second"]]);
  });

  test("damage is found", () => {
    const archive = Buffer.from(zipOf({ a: "some text" }));
    expect(read(archive.subarray(0, -30)).error.code).toBe("malformed");
    archive[33] ^= 1;
    expect(read(archive).view.entries[0]).toMatchObject({ view: null, error: { code: "malformed" } });
    expect(read(Bun.gzipSync("some text").subarray(0, -9)).error.code).toBe("malformed");
  });
});

test("printed views are cut and say so, unless they are asked for in full", () => {
  const rows =
    "CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 501) SELECT i FROM n";
  const printed = (content, options) => printedDocument(read(content), options).view;
  expect(printed("x\n".repeat(5001))).toMatchObject({ lines: { length: 5000 }, line_count: 5001, truncated: true });
  expect(printed("x\n".repeat(5000)).truncated).toBe(false);
  expect(printed(`<a>${"<b/>".repeat(5000)}</a>`)).toMatchObject({
    root: { children: { length: 4999 } },
    truncated: true,
  });
  expect([64, 65].map((levels) => printed("<a>".repeat(levels) + "</a>".repeat(levels)).truncated)).toEqual([
    false,
    true,
  ]);
  expect(printed(databaseOf(rows)).tables.t).toMatchObject({ rows: { length: 500 }, truncated: true });
  expect(printed(zipOf({ a: "x\n".repeat(5001) })).entries[0].view.truncated).toBe(true);
  expect(printed("x\n".repeat(5001), { full: true })).toMatchObject({ lines: { length: 5001 }, truncated: false });
});

test("a repeated JSON key is told, and nothing else is taken for one", () => {
  expect(read('{"a": {"b": 1, "b": 2}, "n": 1e400}')).toMatchObject({
    view: { a: { b: 2 } },
    notes: [expect.stringContaining("repeats a key")],
  });
  expect(read('{"a:": [{"__proto__": ":"}, 1e400], "b": {"$number": "1"}}').notes).toBeUndefined();
});
