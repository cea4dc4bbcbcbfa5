import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { diffDocuments } from "../../src/views/diff/documents";
import { printedDiff, printedDocument } from "../../src/views/printed";
import { valueAt } from "../../src/views/view";
import { changesOf, databaseOf, read, zipOf } from "./support";

const holds = (property, numRuns = 300) =>
  fc.assert(property, { seed: 20260101, numRuns: numRuns * Number(process.env.REA_FUZZ ?? 1) });

const name = fc.constantFrom(
  "a",
  "b",
  "id",
  "name",
  "key",
  "children",
  "attributes",
  "__proto__",
  "constructor",
  "text:p",
);
const word = fc.oneof(
  fc.constantFrom("1", "1.0", "x", "", "a]b", '"q"', "~1", "a/b", "*", "[k=v]"),
  fc.string({ maxLength: 6 }),
);
const escaped = (text) => text.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
const pairs = (value) => fc.uniqueArray(fc.tuple(name, value), { selector: ([key]) => key, maxLength: 4 });

const { element, json } = fc.letrec((tie) => ({
  element: fc.record({
    name,
    attributes: pairs(word),
    children: fc.array(fc.oneof({ maxDepth: 3 }, word, tie("element"), tie("element")), { maxLength: 5 }),
  }),
  json: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(word, fc.integer({ min: 0, max: 3 }), fc.constantFrom(null, true, 0.5)),
    fc.array(tie("json"), { maxLength: 6 }),
    pairs(tie("json")).map(Object.fromEntries),
  ),
}));
const markup = (node) =>
  typeof node === "string"
    ? escaped(node)
    : `<${node.name}${node.attributes.map(([key, value]) => ` ${key}="${escaped(value)}"`).join("")}>${node.children.map(markup).join("")}</${node.name}>`;

const xmlFile = element.map(markup);
const jsonFile = json.map((value) => JSON.stringify([value]));
const textFile = fc.array(word, { maxLength: 12 }).map((lines) => ["A text", ...lines].join("\n"));
const keyFile = fc
  .array(fc.tuple(name, pairs(word)), { minLength: 1, maxLength: 4 })
  .map((groups) => groups.flatMap(([group, keys]) => [`[${group}]`, ...keys.map((pair) => pair.join("="))]).join("\n"));
const DATABASE = databaseOf(
  "PRAGMA page_size=512; CREATE TABLE t (id INTEGER PRIMARY KEY, v); INSERT INTO t VALUES (1,'a'),(2,x'00')",
);
const anyFile = fc.oneof(
  xmlFile,
  jsonFile,
  textFile,
  keyFile,
  xmlFile.map((text) => zipOf({ "content.xml": text, other: "x" })),
  xmlFile.map((text) => Bun.gzipSync(text)),
  textFile.map((text) => Buffer.from(`\ufeff${text}`, "utf16le")),
  fc.constant(DATABASE),
  fc.uint8Array(),
);

test("no damage to a file crashes a reader, the diff or the printing", () => {
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 4 });
  holds(
    fc.property(anyFile, damage, fc.option(fc.nat()), (content, overwrites, cut) => {
      const bytes = Buffer.from(content);
      for (const [at, byte] of overwrites) bytes[at % bytes.length] = byte;
      const document = read(bytes.subarray(0, cut === null ? undefined : cut % (bytes.length + 1)));
      expect(document.error?.code).not.toBe("unknown");
      JSON.stringify([printedDocument(document), printedDiff(diffDocuments(read(content), document))]);
    }),
    1000,
  );
});

test("a file against itself has no changes", () => {
  holds(fc.property(anyFile, (content) => expect(diffDocuments(read(content), read(content)).changes).toEqual([])));
});

/** Rebuilds the new view from the old one and the changes alone. */
function patched(before, changes) {
  const at = (path, side, kind) =>
    changes.filter(
      (change) => change.kind === kind && Bun.deepEquals(change[side]?.slice(0, -1), path) && change[side].length > 0,
    );
  const rebuild = (node, oldPath, newPath) => {
    const replaced = changes.find((change) => change.kind === "changed" && Bun.deepEquals(change.oldPath, oldPath));
    if (replaced) return replaced.after;
    if (typeof node !== "object" || node === null) return node;
    const gone = [...at(oldPath, "oldPath", "removed"), ...at(oldPath, "oldPath", "moved")].map((change) =>
      change.oldPath.at(-1),
    );
    const arrivals = [...at(newPath, "newPath", "added"), ...at(newPath, "newPath", "moved")];
    const arrived = (change) =>
      change.kind === "added" ? change.after : rebuild(valueAt(before, change.oldPath), change.oldPath, change.newPath);
    if (!Array.isArray(node)) {
      const kept = Object.keys(node).filter((key) => !gone.includes(key));
      return Object.fromEntries([
        ...kept.map((key) => [key, rebuild(node[key], [...oldPath, key], [...newPath, key])]),
        ...arrivals.map((change) => [change.newPath.at(-1), arrived(change)]),
      ]);
    }
    const stayed = [...node.keys()].filter((index) => !gone.includes(index));
    return Array.from({ length: stayed.length + arrivals.length }, (_, index) => {
      const arrival = arrivals.find((change) => change.newPath.at(-1) === index);
      const from = arrival ? undefined : stayed.shift();
      return arrival ? arrived(arrival) : rebuild(node[from], [...oldPath, from], [...newPath, index]);
    });
  };
  return rebuild(before, [], []);
}

test.each([
  ["XML", xmlFile.map((text) => `<r>${text}</r>`)],
  ["JSON", jsonFile],
  ["text", textFile],
])("the changes between any two %s files turn one into the other, and every pointer resolves", (_, file) => {
  const content = ({ line_count, ...view }) => JSON.parse(JSON.stringify(view));
  holds(
    fc.property(file, file, (before, after) => {
      expect(content(patched(read(before).view, changesOf(before, after)))).toEqual(content(read(after).view));
    }),
  );
});

const SAVERS = {
  text: (records) => ["Records", ...records.map((record) => Object.values(record).join(" "))].join("\n"),
  json: (records) => JSON.stringify({ records }),
  "XML attributes": (records) =>
    markup({
      name: "r",
      attributes: [],
      children: records.map((record) => ({ name: "m", attributes: Object.entries(record), children: [] })),
    }),
  "XML children": (records) =>
    `<r>${records
      .map(
        (record) =>
          `<m>${Object.entries(record)
            .map(([key, value]) => `<${key}>${value}</${key}>`)
            .join("")}</m>`,
      )
      .join("")}</r>`,
};
const few = fc.constantFrom("red", "green", "blue");
const records = fc
  .tuple(
    fc.array(fc.record({ colour: few, shade: few }), { minLength: 2, maxLength: 12 }),
    fc.constantFrom("id", "label", "colour"),
  )
  .map(([list, field]) => list.map((record, index) => ({ [field]: `n${index}`, ...record })));

test.each(Object.keys(SAVERS))("a single random edit to %s records is exactly that change", (format) => {
  const edit = fc.constantFrom("added", "removed", "changed", "moved");
  holds(
    fc.property(records, edit, fc.nat(), fc.nat(), (before, kind, first, second) => {
      const [at, fields] = [first % before.length, Object.keys(before[0])];
      const rest = before.toSpliced(at, 1);
      const after = {
        added: before.toSpliced(at, 0, { ...before[at], [fields[0]]: "fresh" }),
        removed: rest,
        changed: before.with(at, { ...before[at], [fields[second % fields.length]]: "fresh" }),
        moved: rest.toSpliced(second % before.length, 0, before[at]),
      }[kind];
      fc.pre(!Bun.deepEquals(before, after));
      const changes = changesOf(SAVERS[format](before), SAVERS[format](after));
      expect(changes.map((change) => change.kind)).toEqual([kind]);
      if (kind === "added" || kind === "changed") expect(JSON.stringify(changes[0].after)).toContain("fresh");
      if (kind === "changed" && format !== "text") expect(changes[0].after).toBe("fresh");
    }),
  );
});
