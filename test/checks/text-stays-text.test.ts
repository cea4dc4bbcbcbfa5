import { describe, expect, test } from "bun:test";
import { zipSync } from "fflate";
import { gradeTask } from "../../src/checks/grade";
import { memoryTree } from "../../src/host/file-tree";
import { diffDocuments } from "../../src/views/diff/documents";
import { viewBytes } from "../../src/views/view-file";
import { database, drafted, expectFair } from "../support/drafting";

const spreadsheet = (ada: string, bob: string) => {
  const cell = (text: string) =>
    `<table:table-cell office:value-type="string"><text:p>${text}</text:p></table:table-cell>`;
  const row = (name: string, text: string) => `<table:table-row>${cell(name)}${cell(text)}</table:table-row>`;
  const names = ["office", "table", "text"].map(
    (name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`,
  );
  return zipSync({
    mimetype: Buffer.from("application/vnd.oasis.opendocument.spreadsheet"),
    "content.xml": Buffer.from(
      `<office:document-content ${names.join(" ")}><office:body><office:spreadsheet><table:table table:name="People">${row("Ada", ada)}${row("Bob", bob)}</table:table></office:spreadsheet></office:body></office:document-content>`,
    ),
  });
};
const card = (name: string, phone: string) =>
  `BEGIN:VCARD\nVERSION:3.0\nUID:${name}\nFN:${name}\nTEL:${phone}\nEND:VCARD\n`;

/** Ada's and Bob's field, as text. */
const TYPED = {
  "a.json": (ada: string, bob: string) => JSON.stringify({ Ada: { field: ada }, Bob: { field: bob } }),
  "a.db": (ada: string, bob: string) =>
    database(
      `CREATE TABLE people(name TEXT PRIMARY KEY, field TEXT); INSERT INTO people VALUES ('Ada', '${ada}'), ('Bob', '${bob}')`,
    ),
  "a.vcf": (ada: string, bob: string) => card("Ada", ada) + card("Bob", bob),
  "a.ods": spreadsheet,
  "a.csv": (ada: string, bob: string) => `name,field\nAda,${ada}\nBob,${bob}\n`,
};
const UNTYPED = {
  "a.conf": (ada: string, bob: string) => `[Ada]\nfield=${ada}\n[Bob]\nfield=${bob}\n`,
  "a.xml": (ada: string, bob: string) =>
    `<people><person name="Ada"><field>${ada}</field></person><person name="Bob"><field>${bob}</field></person></people>`,
  "b.xml": (ada: string, bob: string) =>
    `<people><person name="Ada" field="${ada}"/><person name="Bob" field="${bob}"/></people>`,
};
const LOOK_ALIKES = [
  ["1.10", "1.1"],
  ["1.1", "1.10"],
  ["+4930555666", "4930555666"],
  ["007", "7"],
  ["1e3", "1000"],
  ["2.0", "2"],
  ["2", "2.0"],
];
const promptFor = (value: string) => `Change the field of Ada to "${value}".`;

function verdictOf(check: object, home: string | Uint8Array, seed = home, file = "a.xml") {
  const tree = (content: string | Uint8Array) => memoryTree(new Map([[file, Buffer.from(content)]]));
  const checks = [{ file, ...check }] as Parameters<typeof gradeTask>[0]["checks"];
  return gradeTask({ name: "case", checks }, { home: tree(home), seed: tree(seed) }).verdict;
}

describe.each(Object.entries({ ...TYPED, ...UNTYPED }))("%s", (file, write) => {
  const isTyped = file in TYPED;
  test("a draft tells a text from another spelling of its number, as the task's value and beside it", () => {
    const floats = [["0.500000", "0.5"]];
    for (const [text, other] of [...LOOK_ALIKES, ...(isTyped ? floats : [])]) {
      const [prompt, seed, end] = [promptFor(text), write("9.9", text), write(text, text)];
      expectFair({ prompt, file, seed, end, wrong: [write(other, text), write(text, other)] });
    }
  });

  test("a task may be to respell a number", () => {
    expectFair({ prompt: promptFor("1.10"), file, seed: write("1.1", "x"), end: write("1.10", "x"), wrong: [] });
  });

  test("a diff calls only float noise in an untyped format spelling", () => {
    const spellings = ([before, after]: string[]) => {
      const [old, current] = [before, after].map((text) => viewBytes(Buffer.from(write(text, "x")), file));
      return diffDocuments(old, current).spelling_count;
    };
    expect(LOOK_ALIKES.map(spellings)).toEqual(LOOK_ALIKES.map(() => 0));
    expect(spellings(["437.8", "437.79999999999999"])).toBe(isTyped ? 0 : 1);
  });
});

describe.each(Object.entries(UNTYPED))("%s", (file, write) => {
  test("a draft accepts float noise, and holds the .0 that was asked for", () => {
    const [seed, end] = [write("9.9", "12"), write("437.8", "12")];
    const right = [write("437.79999999999999", "12.000000"), write("437.800000", "1.2e+01")];
    expectFair({ prompt: promptFor("437.8"), file, seed, end, right, wrong: [write("437.81", "12")] });
    expectFair({ prompt: promptFor("2.0"), file, seed, end: write("2.0", "12"), wrong: [write("2", "12")] });
  });

  test("a respelling that saving alone makes is accepted, and its number is still held", () => {
    const home = (field: string, other: string) => ({ [`Documents/${file}`]: write(field, other) });
    for (const [seeded, saved] of [
      ["0.50", "0.5"],
      ["12", "12.0"],
    ]) {
      const runs = { seed: home("old", seeded), end: home("new", saved), idles: [home("old", saved)] };
      const { verdictOn } = drafted({ prompt: promptFor("new"), ...runs });
      expect([home("new", seeded), home("new", saved), home("new", "0.7")].map(verdictOn)).toEqual([
        "pass",
        "pass",
        "fail",
      ]);
    }
  });

  test("a .0 that the demonstration added beside another change is required", () => {
    const [seed, end] = [write("old", "12"), write("new", "12.0")];
    expectFair({ prompt: promptFor("new"), file, seed, end, wrong: [write("new", "12")] });
  });
});

test("a place names a record by its text, and a tolerance by its number", () => {
  const releases = (note: string) =>
    JSON.stringify([
      { v: "1.1", note },
      { v: "1.10", note: "" },
    ]);
  const guard = (place: string) =>
    verdictOf({ kind: "unchanged", except: [place] }, releases("x"), releases(""), "a.json");
  expect([guard("/[v=1.1]"), guard("/[v=1.10]")]).toEqual(["pass", "fail"]);
  const count = { kind: "member_count", pointer: "", matching: "[v=1.1]", equals: 1 };
  expect([count, { ...count, tolerance: 0 }].map((check) => verdictOf(check, releases(""), "", "a.json"))).toEqual([
    "pass",
    "fail",
  ]);
});

test("a text cell is text also where a guard compares an office file's entries", () => {
  expect(verdictOf({ kind: "unchanged" }, spreadsheet("2", "x"), spreadsheet("2.0", "x"), "a.ods")).toBe("fail");
});

describe("a .0 that comes or goes", () => {
  const verdictsOn = (guard: object, write: (text: string) => string | Uint8Array, file = "a.xml") => [
    verdictOf({ kind: "unchanged", ...guard }, write("12.0"), write("12"), file),
    verdictOf({ kind: "unchanged", ...guard }, write("12"), write("12.0"), file),
  ];
  const saved = { except: ["/root/attributes/saved"] };

  test.each(Object.entries(UNTYPED))("is damage in %s where the task does not touch that file", (file, write) => {
    const home = (list: string, field: string) => ({
      "Documents/list.txt": list,
      [`Documents/${file}`]: write("x", field),
    });
    const { verdictOn } = drafted({
      prompt: 'Add "milk".',
      seed: home("eggs\n", "12"),
      end: home("eggs\nmilk\n", "12"),
    });
    const verdicts = ["12", "12.000000", "12.0"].map((field) => verdictOn(home("eggs\nmilk\n", field)));
    expect(verdicts).toEqual(["pass", "pass", "fail"]);
  });

  test("is damage in an archive, but not in an office file's numbers", () => {
    const beside = (name: string) => (text: string) =>
      zipSync({ [name]: Buffer.from("<a/>"), "sheet.xml": Buffer.from(`<v>${text}</v>`) });
    expect(verdictsOn({}, beside("index.xml"), "a.zip")).toEqual(["fail", "fail"]);
    expect(verdictsOn({}, beside("[Content_Types].xml"), "a.xlsx")).toEqual(["pass", "pass"]);
  });

  test.each([
    '<svg><g><tspan x="1">#</tspan></g></svg>',
    '<?xml version="1.0"?><html><body><td>#</td></body></html>',
    "<a><title>#</title></a>",
    "<a><string>#</string></a>",
    '<a><entry type="string">#</entry></a>',
    '<a><property name="label" type="string" value="#"/></a>',
    '<a><property name="app-version" value="#"/></a>',
  ])("is damage in the text of %s, even where a save is expected", (markup) => {
    expect(verdictsOn(saved, (text) => markup.replace("#", text))).toEqual(["fail", "fail"]);
  });

  test.each(['<svg><rect x="#"/></svg>', "<a><zoom>#</zoom></a>", '<a><property type="double" value="#"/></a>'])(
    "is the application's in %s, where a save is expected",
    (markup) => {
      expect(verdictsOn(saved, (text) => markup.replace("#", text))).toEqual(["pass", "pass"]);
    },
  );
});

test("a default is held as it is spelled", () => {
  const guard = { kind: "unchanged", defaults: { "/root/attributes/v": "1.1" } };
  expect(["1.1", "1.100000", "1.10"].map((v) => verdictOf(guard, `<a v="${v}"/>`, "<a/>"))).toEqual([
    "pass",
    "pass",
    "fail",
  ]);
});

describe("JSON that is shaped like an element", () => {
  const node = (id: string, text: string) => ({ name: "c", attributes: { id }, children: [text] });

  test("has no text and no attributes", () => {
    const home = JSON.stringify([node("1", "437.8")]);
    const verdicts = [
      { kind: "value_equals", pointer: "/0", value: 437.8, tolerance: 0 },
      { kind: "text_equals", pointer: "/0", value: "437.8" },
      { kind: "member_count", pointer: "", matching: "[@id=1]", equals: 1 },
      { kind: "member_count", pointer: "", matching: "[>attributes/id=1]", equals: 1 },
    ].map((check) => verdictOf(check, home, home, "a.json"));
    expect(verdicts).toEqual(["fail", "fail", "fail", "pass"]);
  });

  test("is drafted and guarded as any other JSON", () => {
    const list = (...texts: string[]) => JSON.stringify(texts.map((text) => node(text.slice(0, 1), text)));
    const [seed, end] = [list("apple", "pear", "fig"), list("apricot", "pear", "fig")];
    const wrong = [list("avocado", "pear", "fig"), list("apricot", "fig", "pear")];
    expectFair({ prompt: 'Change "apple" to "apricot".', file: "a.json", seed, end, wrong });
  });
});

describe("an XML document's comments", () => {
  const NOTE = "<!-- Ask Ada before changing the host. -->";
  const server = (comment: string, port: number) => `<server>\n${comment}\n<port>${port}</port><host>a</host></server>`;
  const [prompt, file, seed] = ["Set the port to 81.", "server.xml", server(NOTE, 80)];

  test("are guarded, whatever their indentation", () => {
    const wrong = ["", "<!-- Ask Bob. -->", NOTE + NOTE].map((comment) => server(comment, 81));
    expectFair({ prompt, file, seed, end: server(NOTE, 81), right: [server(NOTE.replace(" b", "\n   b"), 81)], wrong });
  });

  test("are free where the application drops them", () => {
    expectFair({ prompt, file, seed, end: server("", 81), right: [server(NOTE, 81)], wrong: [server("", 82)] });
  });

  test("can be the task", () => {
    const holding = (comment: string) => ({ [`Documents/${file}`]: server(comment, 80) });
    const draft = drafted({
      prompt: 'Change the comment to "Ask Bob".',
      seed: holding(NOTE),
      end: holding("<!-- Ask Bob -->"),
    });
    expect(["<!-- Ask Bob -->", "<!-- Ask Eve -->"].map((comment) => draft.verdictOn(holding(comment)))).toEqual([
      "pass",
      "fail",
    ]);
  });

  test("leave out the writer's stamp and text that only looks like one", () => {
    const guard = { kind: "unchanged", except: ["/root/children"] };
    const stamped = (version: string) => `<?xml version="1.0"?><!-- Generated with glade ${version} --><a/>`;
    expect(verdictOf(guard, stamped("3.40"), stamped("3.38"))).toBe("pass");
    expect(verdictOf(guard, "<a><![CDATA[<!-- x -->]]></a>", "<a>b</a>")).toBe("pass");
    expect(verdictOf(guard, "<a/>", "<a><!-- Written by Ada --></a>")).toBe("fail");
  });

  test("include its processing instructions, but not its declaration", () => {
    const styled = (sheet: string) => `<?xml-stylesheet href="${sheet}"?><a/>`;
    const homes = [`<?xml version="1.0"?>${styled("a.css")}`, styled("b.css"), "<a/>"];
    expect(homes.map((home) => verdictOf({ kind: "unchanged" }, home, styled("a.css")))).toEqual([
      "pass",
      "fail",
      "fail",
    ]);
  });

  test("show in a diff, and move no child", () => {
    const [before, after] = [seed, server("", 80)].map((text) => viewBytes(Buffer.from(text), file));
    expect(diffDocuments(before, after)).toMatchObject({ changes: [], comments: { removed: [NOTE], added: [] } });
  });
});
