import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { throughFormulas } from "../../src/author/family/formula-results";
import { occurrencesIn } from "../../src/author/family/occurrences";
import { readingOf } from "../../src/author/family/recipe-parameters";
import { SeedStudy } from "../../src/author/family/seed-study";
import { textChoices } from "../../src/author/family/text-values";
import { mapLogTexts } from "../../src/bundle/variants/log-texts";
import { filledTask, markOf } from "../../src/bundle/variants/marks";
import { renamedFile } from "../../src/bundle/variants/renamed-file";
import { PLAIN, spell } from "../../src/bundle/variants/spellings";
import { mapTaskTexts } from "../../src/bundle/variants/task-texts";
import { sizeOf, valueAtIndex, valuesOf, variantCountOf, windowPlaceOf } from "../../src/bundle/variants/values";
import { gradeTask } from "../../src/checks/grade";
import { fitsPattern } from "../../src/checks/sameness/patterns";
import { viewsOf } from "../../src/checks/view-source";
import { boxFor } from "../../src/episode/window-place";
import { memoryTree } from "../../src/host/file-tree";
import { parsePlace } from "../../src/views/pointer/syntax";

const STOCK = readFileSync(join(import.meta.dir, "../../fixtures/recipes/libreoffice-calc/home/Documents/stock.ods"));
const treeOf = (path: string, content: string | Uint8Array) => memoryTree(new Map([[path, Buffer.from(content)]]));
const numerals = (count: number) => Array.from({ length: count }, (_, at) => String(at));
const parameter = (name: string, parts: string[][], distinguishes = true) =>
  ({ name, kind: "text", demonstrated: "shown", parts, distinguishes, seed_files: [] }) as const;

test.each([[[1]], [[7]], [[3, 4]], [[6, 6]], [[2, 9, 4]], [[10, 1, 15]]])(
  "parameters of %p values give each combination once",
  (sizes) => {
    const parameters = [
      parameter("start", [numerals(5)], false),
      ...sizes.map((size, at) => parameter(`p${at}`, [numerals(size)])),
    ];
    const count = variantCountOf(parameters);
    const asked = numerals(count).map((variant) => [...valuesOf(parameters, Number(variant)).values()].slice(1).join());
    expect([count, new Set(asked).size]).toEqual(Array(2).fill(sizes.reduce((all, size) => all * size) + 1));
  },
);

test("what variant N is never changes, since stored families rely on it", () => {
  const parameters = [
    parameter("room", [
      ["Ash", "Elm", "Oak"],
      ["by", "ford"],
    ]),
    parameter("count", [numerals(1000)]),
  ];
  expect([1, 2, 5999].map((variant) => [...valuesOf(parameters, variant).values()])).toMatchInlineSnapshot(`
    [
      [
        "Ashby",
        "422",
      ],
      [
        "Oakford",
        "41",
      ],
      [
        "Elmby",
        "279",
      ],
    ]
  `);
  expect(windowPlaceOf(17)).toMatchInlineSnapshot(`
    {
      "height": 0.35,
      "width": 0.87,
      "x": 0.04,
      "y": 0.44,
    }
  `);
});

test.each([
  ["Maple", /^[A-Z][a-z]+$/],
  ["deploy", /^[a-z]+$/],
  ["Hillside Outdoor", /^[A-Z][a-z]+ [A-Z][a-z]+$/],
  ["Bike repair", /^[A-Z][a-z]+ [a-z]+$/],
  ["Ask about the night guard.", /^[A-Z][a-z]+( [a-z]+){3,}\.$/],
  ["lease-2024.txt", /^[a-z]+-[a-z]+\.txt$/],
  ["desk@riverside.example", /^[a-z]+@riverside\.example$/],
  ["/srv/media/lectures", /^\/srv\/media\/[a-z]+$/],
  ["V-104", /^V-\d+$/],
])("%p has over a thousand distinct values of its kind", (text, kind) => {
  const [parts] = textChoices(
    text,
    (list) => [...list],
    () => true,
  );
  const values = numerals(Math.min(5000, sizeOf({ parts }))).map((at) => valueAtIndex({ parts }, Number(at)));
  expect(values.filter((value) => !kind.test(value))).toEqual([]);
  expect([values.length > 1000, new Set(values).size]).toEqual([true, values.length]);
});

test.each([
  ["8,000", "12500", "12,500"],
  ["23,40", "7.25", "7,25"],
  ["0.125", "0.375", "0.375"],
  ["March 3rd, 2024", "2024-12-22", "December 22nd, 2024"],
  ["15/03/2024", "2024-11-30", "30/11/2024"],
])("another value is spelled as the prompt spells %p", (stated, value, spelled) => {
  const { demonstrated, spelling } = readingOf(stated);
  expect([spell(demonstrated, spelling), spell(value, spelling)]).toEqual([stated, spelled]);
});

test.each([
  ["23.40", "-23.399999999999999", "7.25", "7.25"],
  ["42.60", "4260/100", "7.25", "725"],
  ["5", "144000", "6", "172800"],
  ["15 March 2024", "738960", "2024-03-20", "738965"],
  ["15 March 2024", "1710504000", "2024-03-16", "1710590400"],
  ["15 March 2024", "2024-03-15T10:59:00", "2024-04-01", "2024-04-01"],
  ["Bike repair", "Notes/Bike_repair.txt", "Van hire", "Van_hire"],
])("%p is found in %p", (stated, stored, value, spelled) => {
  const [{ spellings }] = occurrencesIn(stored, readingOf(stated));
  expect(spell(value, spellings[0])).toBe(spelled);
});

test("a value is no syntax in a place or a pattern, and a number stays a number", () => {
  const template = mapTaskTexts(
    {
      name: "t",
      prompt: "",
      checks: [
        { kind: "matches", file: "a", except: ["/[@n=Birch]/Birch"], patterns: { "/a": "Birch *" } },
        { kind: "row_present", file: "b", table: "t", where: { year: 2019 } },
      ],
    },
    (text) => text.replace("Birch", markOf(0)).replace("2019", markOf(1)),
  );
  const slots = [
    { parameter: "room", spelling: PLAIN },
    { parameter: "year", spelling: PLAIN, bare: true },
  ];
  for (const room of ['a"]/[b=c', "*", "**", "~1\\", `x${markOf(1)}`]) {
    const [matches, row] = filledTask(template, slots, new Map(Object.entries({ room, year: "1999" }))).checks;
    expect(parsePlace(matches.except[0])).toMatchObject([
      { conditions: [{ value: room }] },
      { type: "key", key: room },
    ]);
    expect([`${room} 7`, "other 7"].map((text) => fitsPattern(text, matches.patterns["/a"]))).toEqual([true, false]);
    expect(row.where).toEqual({ year: 1999 });
  }
});

test("what an action on the screen types is entered, and the name of its key is no text", () => {
  const actions = [
    { action: "key", text: "Home" },
    { action: "type", text: "Home" },
  ];
  const [{ input }] = mapLogTexts([{ operation: "act", input: { actions } }], (text, { role }) => `${role} ${text}`);
  expect(input.actions.map(({ text }) => text)).toEqual(["Home", "entered Home"]);
});

test("a file's name is one text wherever a task has it", () => {
  const named = (name: string) => ({
    name: "t",
    prompt: `Save it as ${name}.`,
    saved_within_ms: { [`Documents/${name}`]: 300 },
    checks: [
      { kind: "file_present", file: `Documents/${name}` },
      { kind: "unchanged", file: "Documents", except_files: [name] },
    ],
    freed: [{ file: `Documents/${name}`, by: "choice", because: "any content will do" }],
  });
  expect(mapTaskTexts(named("lease.txt"), (text) => text.replace("lease", "quote"))).toEqual(named("quote.txt"));
});

function database(...statements: string[]): Uint8Array {
  using made = new Database();
  for (const statement of ["CREATE TABLE parts (name TEXT, note TEXT)", ...statements]) made.run(statement);
  return made.serialize();
}
const HINGES = "INSERT INTO parts VALUES ('Hinges', 'Hinges, not Hingeset')";
const ODD = { from: "Hinges", to: `=<a> & "b's" \\` };

test.each([
  ["stock.ods", STOCK],
  ["a.xml.gz", Bun.gzipSync('<a n="Hinges">Hinges</a>')],
  ["a.json", '{"Hinges": ["Hinges"]}'],
  ["a.txt", "Hinges\r\nHingeset\r\n"],
  ["a.db", database(HINGES)],
])("%s is rewritten with a name that holds markup", (path, content) => {
  expect(new SeedStudy(treeOf(path, content)).obstacleTo(ODD, path)).toBeUndefined();
  const texts = new SeedStudy(treeOf(path, renamedFile(Buffer.from(content), [ODD]))).textsOf(path);
  expect([texts.includes(ODD.to), texts.includes("Hinges")]).toEqual([true, false]);
});

test.each([
  ["a name in a file's name", "Hinges.txt", "Hinges"],
  ["an element of that name", "a.xml", "<Hinges>Hinges</Hinges>"],
  ["a separator in a table", "a.csv", "part,count\nHinges,1\nBolts,2\n"],
  ["a text that is not UTF-8", "a.txt", Buffer.from("\ufeffHinges", "utf16le")],
  [
    "a trigger",
    "a.db",
    database(HINGES, "CREATE TRIGGER t AFTER UPDATE ON parts BEGIN INSERT INTO parts VALUES ('x', 'y'); END"),
  ],
])("%s keeps the seed from being rewritten", (_, path, content) => {
  expect(new SeedStudy(treeOf(path, content)).obstacleTo({ from: "Hinges", to: "Nuts, small" }, path)).toContain(path);
});

test("through its formula any result passes, and a constant or another input does not", () => {
  const cell = (row: string, column: string) =>
    `/document/root/children/[name=sheet]/children/[name=row][>cell=${row}]/children/[@r=${column}]/attributes/value`;
  const changes = [
    { set: cell("Hinges", "C"), to: "9.75" },
    { set: cell("Hinges", "D"), to: "90" },
  ];
  const seed = treeOf("a.ods", STOCK);
  const { task, results } = throughFormulas(
    { name: "t", prompt: "", checks: [{ kind: "matches", file: "a.ods", changes }] },
    viewsOf(seed),
  );
  const verdictWith = (...pairs: string[][]) => {
    const home = treeOf(
      "a.ods",
      renamedFile(
        STOCK,
        pairs.map(([from, to]) => ({ from, to })),
      ),
    );
    return gradeTask(task, { home, seed }).verdict;
  };
  expect([...results]).toEqual(["90"]);
  const partial = [{ kind: "matches", file: "a.ods", changes, within: [cell("Hinges", "D")] }];
  expect(throughFormulas({ name: "t", prompt: "", checks: partial }, viewsOf(seed)).task.checks).toEqual(partial);
  expect([
    verdictWith(["2.25", "9.75"], ["27", "117"]),
    verdictWith(["2.25", "9.5"], ["27", "114"]),
    verdictWith(["2.25", "9.75"], ["27", "117"], ["B3", "B2"]),
    verdictWith(["2.25", "9.75"], ["27", "117"], ['formula="of:=[.B3]*[.C3]', 'ignored="']),
  ]).toEqual(["pass", "fail", "fail", "fail"]);
});

test("a window stays on the screen, at its new size and at its own", () => {
  const screen = { width: 1280, height: 800 };
  for (const own of [
    { width: 640, height: 480 },
    { width: 1270, height: 770 },
  ]) {
    const boxes = numerals(200).map((variant) => boxFor(own, screen, windowPlaceOf(Number(variant))));
    const isOff = ({ x, y, width, height }) =>
      x + Math.max(width, own.width) > screen.width || y + Math.max(height, own.height) > screen.height;
    expect([boxes.filter(isOff), new Set(boxes.map((box) => JSON.stringify(box))).size > 150]).toEqual([[], true]);
  }
});
