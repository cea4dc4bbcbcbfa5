import { describe, expect, test } from "bun:test";
import { diffDocuments } from "../../src/views/diff/documents";
import { printedDiff } from "../../src/views/printed";
import { changesOf, databaseOf, read, summaryOf, zipOf } from "./support";

const lines = (text) => text.replaceAll("|", "\n");
const root = (...children) => `<r>${children.join("")}</r>`;
const IN = "/root/children";

describe("text", () => {
  test.each([
    ["inserted", "a|b|c", "a|x|b|c", ["+ /lines/[.=x]"]],
    ["removed", "a|b|c", "a|c", ["- /lines/[.=b]"]],
    ["edited", "a|Room: Birch|c", "a|Room: Maple|c", ["~ /lines/[.=Room: Maple]"]],
    ["moved", "a|b|c|d", "b|c|d|a", ["> /lines/[.=a]"]],
    [
      "edited-beside-an-insertion",
      "a|port = 80|z",
      "a|new|port = 81|z",
      ["+ /lines/[.=new]", "~ /lines/[.=port = 81]"],
    ],
    ["repeated-line-by-index", "a|b|a", "a|b|a|a", ["+ /lines/3"]],
    ["blank-lines-do-not-move", "a||b|c|d", "x|a|b|c||d", ["+ /lines/[.=x]", "- /lines/1", "+ /lines/4"]],
    ["a-line-is-never-a-numeral", "1.0", "1.00", ["~ /lines/[.=1.00]"]],
    ["line-ends", "a|b|", "a\r|b", []],
  ])("%s", (_, before, after, expected) => expect(summaryOf(lines(before), lines(after))).toEqual(expected));
});

describe("XML", () => {
  const ope = (date, amount, wording) => `<ope date="${date}" amount="${amount}" account="1" wording="${wording}"/>`;
  const [shop, bus, party] = [ope(1, -54.1, "Shop"), ope(2, -12.5, "Bus"), ope(4, -61.3, "Party")];
  const pay = (...names) => names.map((name, index) => `<pay key="${index + 1}" name="${name}"/>`);
  const cell = (row, column, text) => `<Cell Row="${row}" Col="${column}" ValueType="60">${text}</Cell>`;
  const row = (...texts) =>
    `<table:table-row>${texts.map((text) => `<table:table-cell><text:p>${text}</text:p></table:table-cell>`).join("")}</table:table-row>`;
  const run = (text, properties = "") =>
    `<w:r w:rsidR="${text.length}">${properties}<w:t xml:space="preserve">${text}</w:t></w:r>`;
  const paragraph = (...runs) => `<w:p>${runs.join("")}</w:p>`;
  const BOLD = "<w:rPr><w:b/></w:rPr>";

  test.each([
    [
      "record-without-id-inserted-while-numbers-are-respelled",
      [shop, bus, party],
      [ope(1, "-54.100000000000001", "Shop"), bus, ope(3, -9, "Bike"), ope(4, "-61.299999999999997", "Party")],
      [
        `= ${IN}/[name=ope][@wording=Shop]/attributes/amount`,
        `+ ${IN}/[name=ope][@wording=Bike]`,
        `= ${IN}/[name=ope][@wording=Party]/attributes/amount`,
      ],
    ],
    [
      "record-replaced-by-another",
      [shop, bus, party],
      [shop, ope(3, -9, "Bike"), party],
      [`- ${IN}/[name=ope][@wording=Bus]`, `+ ${IN}/[name=ope][@wording=Bike]`],
    ],
    [
      "pointer-avoids-what-changed",
      [shop, bus],
      [shop, ope(2, -12.5, "Tram")],
      [`~ ${IN}/[name=ope][@date=2]/attributes/wording`],
    ],
    [
      "record-edited-and-moved",
      [shop, bus, party],
      [bus, party, ope(9, -54.1, "Shop")],
      [`> ${IN}/[name=ope][@wording=Shop]`, `~ ${IN}/[name=ope][@wording=Shop]/attributes/date`],
    ],
    [
      "ids-renumbered-after-a-removal",
      pay("Ann", "Bob", "Cyd"),
      pay("Bob", "Cyd"),
      [
        `- ${IN}/[name=pay][@name=Ann]`,
        `~ ${IN}/[name=pay][@name=Bob]/attributes/key`,
        `~ ${IN}/[name=pay][@name=Cyd]/attributes/key`,
      ],
    ],
    [
      "record-renamed-under-its-id",
      pay("Ann", "Bob"),
      pay("Ann", "Rob"),
      [`~ ${IN}/[name=pay][@key=2]/attributes/name`],
    ],
    [
      "addressed-cells-swap-values",
      [cell(0, 0, "x"), cell(0, 1, "y")],
      [cell(0, 0, "y"), cell(0, 1, "x")],
      [`~ ${IN}/[name=Cell][@Row=0][@Col=0]/children/0`, `~ ${IN}/[name=Cell][@Row=0][@Col=1]/children/0`],
    ],
    [
      "another-address-is-another-cell",
      [cell(0, 0, "x"), cell(0, 1, "y")],
      [cell(0, 0, "x"), cell(5, 1, "y")],
      [`- ${IN}/[name=Cell][@Row=0][@Col=1]`, `+ ${IN}/[name=Cell][@Row=5][@Col=1]`],
    ],
    [
      "cells-overwritten-not-shifted",
      [row("Nuts", 1, 2), row("Bolts", 10, 20)],
      [row("Nuts", 1, 2), row("Bolts", 20, 40)],
      [1, 2].map(
        (at) =>
          `~ ${IN}/[name=table:table-row][>table:table-cell/text:p=Bolts]/children/${at}/children/[name=text:p]/children/0`,
      ),
    ],
    [
      "row-inserted",
      [row("Nuts", 1), row("Bolts", 1)],
      [row("Nuts", 1), row("Pins", 1), row("Bolts", 1)],
      [`+ ${IN}/[name=table:table-row][>table:table-cell/text:p=Pins]`],
    ],
    [
      "runs-split-anew",
      [paragraph(run("Hello world"))],
      [paragraph(run("Hello "), '<w:proofErr w:type="x"/>', run("world"))],
      [`= ${IN}/[name=w:p]`],
    ],
    [
      "word-typed-into-a-run",
      [paragraph(run("Hello world"))],
      [paragraph(run("Hello "), run("big "), run("world"))],
      [`~ ${IN}/[name=w:p]`],
    ],
    ["spans-split-anew", ['<p>a <s c="1">bc</s></p>'], ['<p>a <s c="1">b</s><s c="1">c</s></p>'], [`= ${IN}/[name=p]`]],
    [
      "list-items-are-not-runs",
      ["<li>ab</li>"],
      ["<li>a</li>", "<li>b</li>"],
      [`- ${IN}/[name=li]`, `+ ${IN}/[name=li][.=a]`, `+ ${IN}/[name=li][.=b]`],
    ],
    [
      "shape-restyled",
      ['<rect id="a" fill="red"/>', '<rect id="b" fill="red"/>'],
      ['<rect id="a" fill="red"/>', '<rect id="b" fill="blue"/>'],
      [`~ ${IN}/[name=rect][@id=b]/attributes/fill`],
    ],
    ["namespace-declared", ["<a/>"], ['<a xmlns:x="urn:x"/>'], [`= ${IN}/[name=a]/attributes/xmlns:x`]],
    ["serial-is-not-a-numeral", ['<a n="007"/>'], ['<a n="7"/>'], [`~ ${IN}/[name=a]/attributes/n`]],
  ])("%s", (_, before, after, expected) => expect(summaryOf(root(...before), root(...after))).toEqual(expected));

  test("an id that went to a new record does not take the old record's content along", () => {
    const link = (id, type) => `<L Id="${id}" Type="${type}" Target="${type}.xml"/>`;
    expect(summaryOf(root(link("r1", "main")), root(link("r1", "custom"), link("r2", "main")))).toEqual([
      `+ ${IN}/[name=L][@Id=r1]`,
      `~ ${IN}/[name=L][@Type=main]/attributes/Id`,
    ]);
  });

  test("a word made bold is not spelling", () => {
    const changes = changesOf(root(paragraph(run("Hello world"))), root(paragraph(run("Hello "), run("world", BOLD))));
    expect(changes.some((change) => change.kind === "added" && !change.spelling)).toBe(true);
  });
});

describe("JSON", () => {
  test.each([
    [
      "record-inserted",
      '[{"id":1,"t":"tea"},{"id":2,"t":"jam"}]',
      '[{"id":1,"t":"tea"},{"id":3,"t":"oats"},{"id":2,"t":"jam"}]',
      ["+ /[t=oats]"],
    ],
    [
      "field-of-a-record",
      '[{"id":1,"done":false},{"id":2,"done":false}]',
      '[{"id":1,"done":false},{"id":2,"done":true}]',
      ["~ /[id=2]/done"],
    ],
    ["key-order", '{"a":1,"b":2}', '{"b":2,"a":1.0}', []],
    ["respelled", '{"a":-54.1}', '{"a":-54.100000000000001}', ["= /a"]],
    ["long-integers", '{"a":12345678901234567890}', '{"a":12345678901234567891}', ["~ /a"]],
    ["number-to-string", '{"a":1}', '{"a":"1"}', ["~ /a"]],
    [
      "odd-keys",
      '{"__proto__":{"a/b":1}}',
      '{"__proto__":{"a/b":2},"constructor":0}',
      ["~ /__proto__/a~1b", "+ /constructor"],
    ],
    [
      "shaped-like-an-element",
      '[{"name":"a","attributes":{"k":1},"children":[null,"x"]},{"name":"a","attributes":{},"children":[2,"y"]}]',
      '[{"name":"a","attributes":{"k":1},"children":[null,"x"]}]',
      ["- /1"],
    ],
  ])("%s", (_, before, after, expected) => expect(summaryOf(before, after)).toEqual(expected));
});

describe("SQLite", () => {
  const BOOKS = "CREATE TABLE b (id INTEGER PRIMARY KEY, title); INSERT INTO b VALUES (1,'Ash'),(2,'Elm');";
  const LOG = "CREATE TABLE l (who, what, n); INSERT INTO l VALUES ('Ann','ran',1),('Ann','ran',1),('Bob','sat',2);";
  test.each([
    ["inserted", BOOKS, "INSERT INTO b VALUES (3,'Oak')", ["+ /tables/b/rows/[title=Oak]"]],
    ["updated", BOOKS, "UPDATE b SET title='Fir' WHERE id=2", ["~ /tables/b/rows/[id=2]/title"]],
    ["column-added", BOOKS, "ALTER TABLE b ADD year", ["+ /tables/b/columns/[.=year]"]],
    ["table-added", BOOKS, "CREATE TABLE c (x)", ["+ /tables/c"]],
    ["index-added", BOOKS, "CREATE INDEX i ON b (title)", ["+ /schema/index:i"]],
    ["keyless-updated", LOG, "UPDATE l SET n=3 WHERE who='Bob'", ["~ /tables/l/rows/[who=Bob]/n"]],
    ["keyless-twin-deleted", LOG, "DELETE FROM l WHERE rowid=2", ["- /tables/l/rows/1"]],
    ["keyless-reordered", LOG, "UPDATE l SET rowid=9 WHERE rowid=1", []],
  ])("%s", (_, setup, edit, expected) =>
    expect(summaryOf(databaseOf(setup), databaseOf(setup + edit))).toEqual(expected),
  );
});

test("changes inside zip entries are in one list, and only entries without a view differ by their hash", () => {
  const before = zipOf({ "a/b.xml": "<a n='1'/>", "same.xml": "<a  />", logo: Uint8Array.of(0, 1), gone: "x" });
  const after = zipOf({ logo: Uint8Array.of(0, 2), "same.xml": "<a/>", "a/b.xml": "<a n='2'/>" });
  expect(summaryOf(before, after).sort()).toEqual([
    "- /entries/[name=gone]",
    "~ /entries/[name=a/b.xml]/view/root/attributes/n",
    "~ /entries/[name=logo]/sha256",
  ]);
});

test("a record that went to another parent is printed as one move", () => {
  const folders = (bar, travel) => read(JSON.stringify({ bar, travel }));
  const [ferry, news] = [
    { id: 1, url: "ferry" },
    { id: 2, url: "news" },
  ];
  expect(printedDiff(diffDocuments(folders([ferry, news], []), folders([news], [ferry])))).toMatchObject({
    changes: [{ kind: "moved", from: "/bar/[url=ferry]", pointer: "/travel/[url=ferry]" }],
    change_count: 1,
    truncated: false,
  });
});

describe("documents", () => {
  test("key files change by key, and their comments are reported beside", () => {
    const [before, after] = ["[a]\n# why\nk=1\n", "[a]\nk = 2\n[b][c]\nx=1\n[empty]\n"];
    expect(summaryOf(before, after)).toEqual(["~ /groups/a/k", "+ /groups/b][c/x", "+ /groups/empty"]);
    expect(diffDocuments(read(before), read(after)).comments).toEqual({ removed: ["# why"], added: [] });
  });

  test("a changed value that a repeated key hides is still reported", () => {
    const diff = diffDocuments(read("[Unit]\nAfter=a\nAfter=z\n"), read("[Unit]\nAfter=b\nAfter=z\n"));
    expect(diff).toMatchObject({ format: "text", changes: [{ before: "After=a", after: "After=b" }] });
  });

  test("a new file's lines are each a change", () => {
    expect(diffDocuments(undefined, read("a\nb")).changes.map((change) => change.after)).toEqual(["a", "b"]);
  });

  test("a document that became malformed is compared as text, and says so", () => {
    const diff = diffDocuments(read("<a>\n</a>", "a.xml"), read("<a>\n", "a.xml"));
    expect(diff).toMatchObject({ format: "text", error: { code: "malformed" }, changes: [{ before: "</a>" }] });
  });

  test("past the limit, changes are counted and spelling goes first", () => {
    const diff = diffDocuments(read('<a x="1.000000" y="1" z="1"/>'), read('<a x="1" y="2" z="2"/>'), { limit: 1 });
    expect(diff).toMatchObject({ change_count: 3, spelling_count: 1, changes: [{ pointer: "/root/attributes/y" }] });
  });
});
