import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { homeWith } from "../../src/audit/grading";
import { gradeTask, gradeViews } from "../../src/checks/grade";
import { parseTask } from "../../src/checks/task/file";
import { memoryTree } from "../../src/host/file-tree";
import { diffDocuments } from "../../src/views/diff/documents";
import { resolvedDocument } from "../../src/views/formats/office/resolved-view";
import { printedDiff, printedDocument } from "../../src/views/printed";
import { drafted, expectFair } from "../support/drafting";
import { read, zipOf } from "./support";

const viewOf = (content, name) => JSON.parse(JSON.stringify(read(content, name).view));

/** The verdict of one check on a file that went from `before` to `after`. */
function verdict(file, check, before, after = before) {
  const tree = (content) => memoryTree(new Map([[file, Buffer.from(content)]]));
  const task = parseTask({ format_version: 1, name: "t", prompt: "p", checks: [{ file, ...check }] }, "the test");
  return gradeTask(task, { home: tree(after), seed: tree(before) }).verdict;
}
const guarded = (file, before, after, more = {}) => verdict(file, { kind: "unchanged", ...more }, before, after);

describe("CSV", () => {
  const rows = [{ A: "Name", B: "Price" }, { A: 'Nut "M4"', B: "1,50" }, {}, { A: "two\nlines" }];
  test.each([
    ["a.csv", 'Name,Price\n"Nut ""M4""","1,50"\n\n"two\nlines"\n'],
    ["a.csv", '\ufeff"Name";"Price"\r\n"Nut ""M4""";1,50\r\n;\r\n"two\r\nlines";\r\n;\r\n'],
    ["a.csv", 'sep=|\nName|Price\nNut "M4"|1,50\n\n"two\nlines"'],
    ["a.CSV", 'Name\tPrice\rNut "M4"\t1,50\r\r"two\rlines"'],
    ["a.tsv", Buffer.from('\ufeffName\tPrice\nNut "M4"\t1,50\n\n"two\nlines"\n', "utf16le")],
  ])("%s is one table however it was saved (%#)", (name, content) => expect(viewOf(content, name).rows).toEqual(rows));

  test.each([
    ["Stock of May\n\na;b;c\n1,5;2,5;3,5\n", ";"],
    ['a,b\n"x;y;z",1\n"u;v;w",2\n', ","],
    ["a,tags\n1,x;y\n2,u;v\n", ","],
    ["only\none\n", ","],
  ])("the separator of %j is %j", (text, separator) => expect(viewOf(text, "a.csv").separator).toBe(separator));

  test("a cell is text, and the order of rows counts", () => {
    expect(guarded("a.csv", "v\n1.10\n", "v\n1.1\n")).toBe("fail");
    expect(guarded("a.csv", "a,1\nb,2\n", "b,2\na,1\n")).toBe("fail");
    expect(guarded("a.csv", "a,1\nb,2\n", '"a";"1"\r\n"b";"2"')).toBe("pass");
  });
});

test.each([
  [
    "a.yaml",
    'id: 9007199254740993\npi: 3.14159265358979323846\nv: "1.10"\n1.10: no\nbase: &b {x: .inf}\nuse: *b\nkey: !secret door\n',
    {
      id: { $number: "9007199254740993" },
      pi: { $number: "3.14159265358979323846" },
      v: "1.10",
      "1.10": "no",
      base: { x: { $number: ".inf" } },
      use: { x: { $number: ".inf" } },
      key: { $tag: "!secret", value: "door" },
    },
  ],
  ["a.yml", "a: 1\n---\n- 2\n", { $documents: [{ a: 1 }, [2]] }],
  [
    "a.toml",
    'id = 9_007_199_254_740_993\nhex = 0xff\nat = 1979-05-27 07:32:00.123456-08:00\nlines = 2\n[[p]]\na.b = "x"\n[[p]]\n[p.q]\n"__proto__" = [1.5, {c = true}]\n',
    JSON.parse(
      '{"id":{"$number":"9007199254740993"},"hex":255,"at":{"$datetime":"1979-05-27T07:32:00.123456-08:00"},"$lines":2,"p":[{"a":{"b":"x"}},{"q":{"__proto__":[1.5,{"c":true}]}}]}',
    ),
  ],
  [
    "a.json",
    '// note\n{"url": "http://a/*b*/", "n": 9007199254740993, /* c */ "l": [1,],}',
    { url: "http://a/*b*/", n: { $number: "9007199254740993" }, l: [1] },
  ],
  ["Code/User/settings.json", '{"a": 1,}', { a: 1 }],
  [
    "prefs.js",
    '// note\nuser_pref("a.b", "x\\"\\u00e9);");\nuser_pref(\'n\', -3); user_pref("on", true);\n',
    { "a.b": 'x"é);', n: -3, on: true },
  ],
])("%s has its values, exactly", (name, text, view) => expect(viewOf(text, name)).toEqual(view));

test.each([
  ["a.json", '{\n"a": 1\n"b": 2}', "line 3"],
  ["package.json", '{"a": 1,}', "comma"],
  ["package.json", '{"a": 1} // c', "comment"],
  ["a.jsonc", '{"a": 1 /* open', "line 1"],
  ["a.yaml", "a: 1\nb: [2\nc: 3\n", "line 3"],
  ["a.yaml", "a: *nowhere\n", "anchor"],
  ["a.toml", "a = 1\na = 2\n", "line 2"],
  ["prefs.js", 'user_pref("a", 1);\nuser_pref("b" 2);\n', "line 2 needs a comma"],
  ["a.csv", 'a,b\n"open,2\n', "Quote"],
])("%s with %j is malformed, and keeps its lines", (name, text, cause) => {
  expect(read(text, name).error).toMatchObject({ code: "malformed", message: expect.stringContaining(cause) });
  expect(verdict(name, { kind: "value_equals", pointer: "/lines/0", value: text.split("\n")[0] }, text)).toBe("pass");
});

test.each([
  ["log.json", '{"a": 1}\n{"a": 2}\n'],
  ["user.js", "const user_pref = load();\n"],
  ["main.c", "// a program\nint main() {}\n"],
  ["letter.txt", "From: Ann\nTo: Bob\n\nHello\n"],
  ["memo.txt", "From the desk of Ann\nSubject: keys\n"],
])("%s stays plain text", (name, text) => expect(read(text, name).format).toBe("text"));

test("aliases that multiply, and deep nesting, are refused by a limit", () => {
  const doubling = Array.from({ length: 40 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]`);
  const deep = `${"[".repeat(20_000)}${"]".repeat(20_000)}`;
  const files = [
    [["a0: &a0 x", ...doubling].join("\n"), "a.yaml"],
    [deep, "a.yaml"],
    [`a = ${deep}`, "a.toml"],
    [`// c\n${deep}`, "a.json"],
    ["<div>".repeat(600), "a.html"],
  ];
  expect(files.map(([text, name]) => read(text, name).error?.code)).toEqual(files.map(() => "limit_exceeded"));
});

test.each([
  ["a.yaml", '# keep\na: "#1"\nb: |\n  # text\n', 'b: "# text\\n"\n# keep\n"a": \'#1\''],
  ["a.toml", '# keep\n[s]\na = "#1"\n', "s = { a = '#1' } # keep\n"],
  ["a.json", '// keep\n{"a": "//"}', '{ "a" : "//", // keep\n}'],
  ["prefs.js", '// keep\nuser_pref("a", 1);\nuser_pref("b", 2);', "// keep\nuser_pref('b',2);user_pref('a',1);"],
  [
    "a.html",
    "<!-- keep --><ul>\n<li class=a>x<br>&eacute;<li>y</ul>",
    '<!-- keep --><UL><li class="a">x<br/>é</li><li>y</li></UL>',
  ],
])("a guard on %s passes another spelling, and fails a lost comment", (name, text, respelled) => {
  const without = text.replace(/(?:#|\/\/) keep\n|<!-- keep -->/, "");
  expect([guarded(name, text, respelled), guarded(name, text, without)]).toEqual(["pass", "fail"]);
  expect(diffDocuments(read(text, name), read(without, name)).comments.removed).toHaveLength(1);
});

const steps = (...names) => `steps:\n${names.map((name) => `- {name: ${name}, run: x}\n`).join("")}`;
const patch = (id) => `From ${id.repeat(40)} Mon Sep 17 00:00:00 2001\nFrom: a@example.org\nSubject: ${id}\n\n+x\n\n`;
const mail = (headers, body = "x") => `From - Mon Mar 02 09:00:00 2026\nMessage-ID: <a>\n${headers}\n\n${body}\n`;
const NO_PARTS = "Content-Type: multipart/mixed; boundary=b";

test.each([
  ["a.yaml", steps("build", "test"), steps("test", "build")],
  ["a.yaml", "python: [3.10]\n", "python: [3.1]\n"],
  ["a.yaml", "a: 1\n---\nlines: !t {v: 3.10}\n", "a: 1\n---\nlines: !t {v: 3.1}\n"],
  ["a.yaml", "mode: 0644\n", "mode: 644\n"],
  ["a.yaml", 'lines: "no"\n', "lines: no\n"],
  ["a.yaml", 'ports: ["22:22"]\n', "ports:\n- 22:22\n"],
  ["a.yaml", "a: 1\n", "a: 2\na: 1\n"],
  ["a.toml", "[[t]]\na = 1\n", "[[t]]\na = 1.0\n"],
  ["a.toml", '[[p]]\nname = "a"\n[[p]]\nname = "b"\n', '[[p]]\nname = "b"\n[[p]]\nname = "a"\n'],
  ["prefs.js", 'user_pref("a", 1);', 'pref("a", 1);'],
  ["a.html", "<nav><a href=a>1</a><a href=b>2</a></nav>", "<nav><a href=b>2</a><a href=a>1</a></nav>"],
  ["a.html", "<!doctype html><p>x", "<p>x"],
  ["a.html", "<script src=a></script><p>x", "<script src=a /><p>x"],
  ["a.patch", patch("a") + patch("b"), patch("b") + patch("a")],
  ["Inbox", mail("X-Evolution: 00000001-0010"), mail("X-Evolution: 00000001-0090")],
  ["Inbox", mail(NO_PARTS, "one"), mail(NO_PARTS, "two")],
  ["a.xml", '<a version="2.0"/>', '<a version="2"/>'],
  ["a.xml", "<a><appVersion>2.0</appVersion></a>", "<a><appVersion>2</appVersion></a>"],
  ["a.desktop", "[A]\nVersion=1.0\n", "[A]\nVersion=1\n"],
  ["a.zip", zipOf({ "a.xml": "<a><!-- keep --></a>" }), zipOf({ "a.xml": "<a/>" })],
  ["a.zip", zipOf({ "a.ini": "[a]\nb=0\nb=1\n" }), zipOf({ "a.ini": "[a]\nb=1\n" })],
])("a guard and a diff of %s see a change that a program would (%#)", (name, before, after) => {
  expect([guarded(name, before, after), guarded(name, after, before)]).toEqual(["fail", "fail"]);
  const { change_count, spelling_count, comments, notes } = diffDocuments(read(before, name), read(after, name));
  expect(Boolean(change_count > spelling_count || comments || notes)).toBe(true);
});

test("what a view does not show is free where its value is", () => {
  const zipped = (comment) => zipOf({ "a.xml": `<a>${comment}</a>`, "b.xml": "<b><!-- b --></b>" });
  const office = (comment) => zipOf({ "[Content_Types].xml": `<a>${comment}</a>` });
  expect([
    guarded("a.yaml", "v: [{n: a}, {n: 3.10}]\n", "v: [{n: 2.50}, {n: a}, {n: 3.10}]\n", { except: ["/v/[n=2.5]"] }),
    guarded("a.yaml", "a: 1\nb: 3.10\n", "a: 1\nb: 3.1\n", { within: ["/a"] }),
    guarded("a.toml", "a = 1\n", "a = 1\nb = 1.0\n", { new_keys: "none" }),
    guarded("a.zip", zipped("<!-- a -->"), zipped(""), { except: ["/entries/[name=a.xml]"] }),
    guarded("a.zip", zipped("<!-- a -->"), zipped(""), { comments: false }),
    guarded("a.docx", office("<!-- a -->"), office("")),
    guarded("a.csv", "a\nb\n", "b\na\n", { unordered: ["/lines"] }),
    guarded("mail/work", mail("X-Mozilla-Status: 0008"), ""),
  ]).toEqual(Array(8).fill("pass"));
});

test.each([
  ["a.yaml", "groups:\n- name: x\n", "/groups/[name=x]"],
  ["a.toml", 'groups = ["x"]\n', "/groups/0"],
  ["a.yaml", "b: &b {x: 1}\nc:\n  <<: *b\n", "/c/x"],
  ["a.html", '<p><svg viewBox="0 0 1 1"><clipPath/></svg>', "/root/children/[@viewBox*=]/children/[name=clipPath]"],
])("%s with %j is not without %s", (name, text, pointer) =>
  expect(verdict(name, { kind: "value_absent", pointer }, text)).toBe("fail"),
);

test("a draft holds all of a record that somebody typed", () => {
  const table = "Item,Count,Note\nNut,12,a\n";
  const [end, junk] = [`${table}Washer,30,\n`, `${table}Washer,30,junk\n`];
  expectFair({ prompt: "Add Washer with count 30.", file: "a.csv", seed: table, end, wrong: [junk] });
  const [seed, page] = ["Birch", "Maple"].map((room) => `<html><p>In <b>room</b> ${room}</p><hr></html>`);
  const wrong = [page.replace(/<\/?b>/g, ""), page.replace("<p>", "<p hidden>")];
  expectFair({ prompt: "Change Birch to Maple.", file: "a.html", seed, end: page, wrong });
  const [moved, forged] = ["At noon", "Never"].map((body) => mail("Subject: Lunch", body));
  expectFair({ prompt: 'Copy "Lunch" to the inbox.', file: "Inbox", seed: "", end: moved, wrong: [forged] });
  expectFair({ prompt: "Set v to 3.20.", file: "a.yaml", seed: "v: 3.9\n", end: "v: 3.20\n", wrong: ["v: 3.2\n"] });
});

test("the audit blames neither a Maildir's guard nor a spelling that its alterations left alone", () => {
  const message = (subject) => `From: a@example.org\nMessage-ID: <${subject}>\nSubject: ${subject}\n\nx\n`;
  const seed = { "Documents/a.yaml": "port: 80\nv: 3.10\n", "Documents/In/cur/1700000001.a:2,S": message("Tide") };
  const draft = drafted({ prompt: "Set the port to 81.", seed, end: { "Documents/a.yaml": "port: 81\nv: 3.10\n" } });
  const { end } = draft.runs;
  const verdictWith = (path, file) =>
    gradeViews(draft.task(), { seed: draft.runs.seed, home: homeWith(end, path, file) }).verdict;
  const { document } = end.view("Documents/a.yaml");
  expect(verdictWith("Documents/a.yaml", { state: "file", document: { ...document } })).toBe("pass");
  expect(verdictWith("Documents/In/cur", { state: "absent" })).toBe("fail");
});

test("in HTML a space between two words counts, and well-formed pages have the tree of XML", () => {
  expect(guarded("a.html", "<p><b>a</b> <i>b</i></p>", "<p><b>a</b><i>b</i></p>")).toBe("fail");
  const page =
    '<!DOCTYPE html>\n<html>\n <body>\n  <table><tr><td a="1">x &amp; y</td></tr></table>\n </body>\n</html>\n';
  expect(viewOf(page, "a.html")).toEqual(viewOf(page, "a.xml"));
});

test("checks that take these files for lines or for a key file keep their verdicts", () => {
  const toml = '[server]\nport = 80\nname = "a"\n';
  const except = ["/groups/server/port"];
  expect([
    verdict("a.toml", { kind: "value_equals", pointer: "/groups/server/name", value: '"a"' }, toml),
    guarded("a.toml", toml, toml.replace("80", "81"), { except }),
    guarded("a.toml", toml, toml.replace('"a"', '"b"'), { except }),
    verdict("a.yaml", { kind: "value_equals", pointer: "/lines/0", value: "lines: [x]" }, "lines: [x]\n"),
    verdict("a.csv", { kind: "value_equals", pointer: "/line_count", value: 2 }, "a\nb\n"),
    verdict("a.json", { kind: "value_equals", pointer: "/lines/1", value: "{}" }, "// c\n{}\n"),
    verdict(
      "a.zip",
      { kind: "value_equals", pointer: "/entries/0/view/lines/0", value: "a,b" },
      zipOf({ "a.csv": "a,b" }),
    ),
  ]).toEqual(["pass", "pass", "fail", "pass", "pass", "pass", "pass"]);
});

test("a key that KDE marks as deleted leaves the file a key file", () => {
  expect(viewOf("[General]\nFont=a\nFont[$d]\nSize=3\n", "katerc").groups).toEqual({
    General: { "Font[$d]": "", Size: "3" },
  });
});

describe("an address book", () => {
  const propertiesOf = (...lines) => {
    const card = Buffer.from(["BEGIN:VCARD", ...lines, "END:VCARD", ""].join("\r\n"), "latin1");
    return resolvedDocument(read(card, "a.vcf")).view.document.root.children[0].children;
  };
  test("may be folded inside a character", () =>
    expect(propertiesOf("NOTE:Z\xc3", " \xbcrich")[0].children).toEqual(["Zürich"]));
  test("tells an escaped separator from a bare one, only where it separates", () => {
    expect(propertiesOf("CATEGORIES:a\\,b,c")).not.toEqual(propertiesOf("CATEGORIES:a,b,c"));
    expect(propertiesOf("ORG:a\\;b")).not.toEqual(propertiesOf("ORG:a;b"));
    expect(propertiesOf("NOTE:a\\,b\\;c", "ADR:;;Quay 1\\, left")).toEqual(
      propertiesOf("NOTE:a,b;c", "ADR:;;Quay 1, left"),
    );
  });
  test("may be quoted-printable, with soft breaks", () => {
    const quoted = propertiesOf("NOTE;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:Z=C3=", "=BCrich=0D=0ABern", "TEL:1");
    expect(quoted).toEqual(propertiesOf("NOTE:Z\xc3\xbcrich\\nBern", "TEL:1"));
  });
});

test("no edit of such a text crashes its reader, and each equals itself", () => {
  const samples = fc.constantFrom(
    ["a.csv", 'a,b\n"c ""d""",1\n'],
    ["a.yaml", "# c\na: &x [1, {b: !t 2}]\n? [k]\n: *x\n---\n- |\n  t\n"],
    ["a.toml", '# c\na.b = [1, {c = 2.5}]\n[[t]]\nd = 1979-05-27\n[t.u]\ne = """x"""\n'],
    ["a.json", '// c\n{"a": [1, /* d */ {"b": 2},],}'],
    ["prefs.js", '/* c */ user_pref("a", "b\\n");\nuser_pref("c", 1);'],
    ["a.html", "<!doctype html><p a=1>x<!-- c --><pre> <b>y</b></pre><script>a<b</script>"],
    [
      "a.mbox",
      "From - Mon Mar 02 09:00:00 2026\nMessage-ID: <a>\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nx\n--b--\n",
    ],
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(3), fc.constantFrom(..."\"'\\\n\r,:=[]{}#*&!-<>/ 1é", "")), {
    maxLength: 5,
  });
  const survives = fc.property(samples, edits, ([name, sample], splices) => {
    const text = splices.reduce(
      (now, [at, cut, put]) => now.slice(0, at % now.length) + put + now.slice((at % now.length) + cut),
      sample,
    );
    const document = read(text, name);
    expect(document.error?.code).not.toBe("unknown");
    JSON.stringify([printedDocument(document), printedDiff(diffDocuments(read(sample, name), document))]);
    expect(diffDocuments(document, read(text, name))).toMatchObject({ changes: [] });
  });
  fc.assert(survives, { seed: 20260101, numRuns: 700 * Number(process.env.REA_FUZZ ?? 1) });
});
