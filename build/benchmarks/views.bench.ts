import { Database } from "bun:sqlite";
import { writeFileSync } from "node:fs";
import { PYTHON, REA } from "../../test/support/rea";
import { scratchFolder } from "../../test/support/scratch";
import { type Cost, measureProcess, median, report } from "./measure";

const RUNS = 3;
/** A command that takes longer than this is run once. */
const SLOW_SECONDS = 3;
const folder = scratchFolder();

/** Record numbers in the order in which they are written. The edited record is the negative of its number. */
type Order = number[];
const wording = (record: number): string =>
  `${record < 0 ? "edited" : "entry"} ${Math.abs(record).toString(36)} of the ledger`;

function orders(count: number): Record<"old" | "edit" | "shuffled", Order> {
  const old = Array.from({ length: count }, (_, index) => index + 1);
  const rank = (record: number): number => Bun.hash.xxHash32(String(record));
  const ranks = old.map(rank);
  return {
    old,
    edit: old.with(count >> 1, -(count >> 1) - 1),
    shuffled: old.toSorted((left, right) => (ranks[left - 1] ?? 0) - (ranks[right - 1] ?? 0)),
  };
}

function writeXml(path: string, order: Order): void {
  const element = (record: number): string =>
    ` <item id="${Math.abs(record)}" amount="${Math.abs(record) % 977}.5" account="checking"><note>${wording(record)}</note></item>\n`;
  writeFileSync(path, `<?xml version="1.0"?>\n<ledger>\n${order.map(element).join("")}</ledger>\n`);
}

function writeTable(path: string, order: Order): void {
  using database = new Database(path);
  // A text key, so that the rows are stored in the order given.
  database.run("PRAGMA synchronous = OFF; CREATE TABLE items (code TEXT PRIMARY KEY, amount REAL, note TEXT)");
  const insert = database.query("INSERT INTO items VALUES (?, ?, ?)");
  database.transaction(() => {
    for (const record of order) insert.run(`c${Math.abs(record)}`, (Math.abs(record) % 977) + 0.5, wording(record));
  })();
}

const writeText = (path: string, order: Order): void => writeFileSync(path, `${order.map(wording).join("\n")}\n`);

const CASES = [
  { name: "XML, 20 MB", count: 205_000, write: writeXml, python: "import xml.etree.ElementTree as E; E.parse(path)" },
  {
    name: "table, 500,000 rows",
    count: 500_000,
    write: writeTable,
    python: "import sqlite3; sqlite3.connect(path).execute('SELECT * FROM items').fetchall()",
  },
  { name: "text, 500,000 lines", count: 500_000, write: writeText, python: "open(path).read().splitlines()" },
];

/** Medians of interleaved runs. */
function costs<Name extends string>(commands: Record<Name, string[]>): Record<Name, Cost> {
  const runs = Object.entries<string[]>(commands).map(([name, command]) => ({ name, command, samples: [] as Cost[] }));
  for (let round = 0; round < RUNS; round++) {
    for (const { command, samples } of runs) {
      if ((samples[0]?.seconds ?? 0) < SLOW_SECONDS)
        samples.push(measureProcess(command, command[0] === "diff" ? [1] : [0]));
    }
  }
  const typical = (samples: Cost[]): Cost => ({
    seconds: median(samples.map((cost) => cost.seconds)),
    megabytes: median(samples.map((cost) => cost.megabytes)),
  });
  return Object.fromEntries(runs.map(({ name, samples }) => [name, typical(samples)])) as Record<Name, Cost>;
}

const described = ({ seconds, megabytes }: Cost): string => `${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB`;

function reportGrowth(name: string, large: Cost, small: Cost): void {
  report(`${name}, time for 10× the input`, large.seconds / small.seconds, "×", { atMost: 12 });
  report(`${name}, memory for 10× the input`, large.megabytes / small.megabytes, "×", { atMost: 12 });
}

for (const { name, count, write, python } of CASES) {
  const path = (size: number, version: string): string => `${folder}/${write.name}-${size}-${version}`;
  const [large, small] = [count, count / 10];
  for (const size of [large, small])
    for (const [version, order] of Object.entries(orders(size))) write(path(size, version), order);

  const view = costs({
    large: [REA, "view", path(large, "old")],
    small: [REA, "view", path(small, "old")],
    python: [PYTHON, "-c", `import sys; path = sys.argv[1]; ${python}`, path(large, "old")],
  });
  report(`view ${name}, against Python's parser`, view.large.seconds / view.python.seconds, "×", {
    detail: `${described(view.large)}; Python ${described(view.python)}`,
  });
  reportGrowth(`view ${name}`, view.large, view.small);

  for (const version of ["edit", "shuffled"]) {
    const pair = (size: number): string[] => [path(size, "old"), path(size, version)];
    const diff = costs({
      large: [REA, "diff", ...pair(large)],
      small: [REA, "diff", ...pair(small)],
      // GNU diff cannot read a database, so it is given the dumps, and making them counts.
      gnu:
        write === writeTable
          ? ["bash", "-c", 'diff <(sqlite3 "$0" .dump) <(sqlite3 "$1" .dump); test $? = 1', ...pair(large)]
          : ["diff", ...pair(large)],
    });
    const label = `diff ${name}, ${version === "edit" ? "one edit" : version}`;
    report(`${label}, against GNU diff`, diff.large.seconds / diff.gnu.seconds, "×", {
      detail: `${described(diff.large)}; GNU diff ${described(diff.gnu)}`,
    });
    reportGrowth(label, diff.large, diff.small);
  }
}
