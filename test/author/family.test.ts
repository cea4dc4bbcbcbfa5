import { expect, test } from "bun:test";
import { fieldsIn, logWithReadings } from "../../src/author/family/field-values";
import { type MadeFamily, makeFamily } from "../../src/author/family/make-family";
import type { GivenParameters } from "../../src/author/family/recipe-parameters";
import type { PlayOn } from "../../src/author/family/variant-player";
import { readBundle } from "../../src/bundle/manifest";
import { gradeServed } from "../../src/bundle/served-home";
import { seedTree } from "../../src/bundle/shipped-seed";
import { variantOf } from "../../src/bundle/variants/variant";
import { viewsOf } from "../../src/checks/view-source";
import { shippedTask } from "../../src/episode/grading";
import { folderTree } from "../../src/host/folder-tree";
import { plainBundle } from "../support/private-desktop";
import { scratchFolder } from "../support/scratch";

// The search, against applications that are functions: each makes a new note from the old one and the typed texts.

interface Scenario {
  prompt: string;
  note: string;
  typed: string[];
  application(note: string, typed: string[]): string;
  /** By default the note must match the demonstration's, line by line. */
  checks?: object[];
  parameters?: GivenParameters;
  undone?: string[];
  /** What the application's fields show before anything is typed. */
  fields?: string[];
}

async function familyOf({ prompt, note, typed, application, checks, parameters, undone = [], fields = [] }: Scenario) {
  const lines = application(note, typed).trimEnd().split("\n");
  const whole = [{ kind: "matches", file: "note.txt", changes: [{ set: "/lines", to: lines }], within: ["/lines"] }];
  const task = { format_version: 2, name: "note", prompt, checks: checks ?? whole };
  const shipped = shippedTask(readBundle(plainBundle({ note, task })), undefined);
  const homeAfter = (start, steps) => {
    const { bytes } = seedTree({ ...shipped.bundle, start }).read("note.txt");
    const texts = steps.flatMap(({ input }) => input.text ?? []);
    const written = application(Buffer.from(bytes).toString(), texts);
    return scratchFolder({ "note.txt": written, ".settings": written });
  };
  const play: PlayOn = async (start, steps) => {
    const end = {
      home: homeAfter(start, steps),
      homeSpelling: "/home/user",
      quit: null,
      files_settled: true,
      fault: undefined,
    };
    const reads = steps.some(({ operation }) => operation === "getAppState");
    return { end, astray: undefined, screenshot: null, fields: reads ? fields : [] };
  };
  const log = typed.map((text, at) => ({
    operation: "typeText" as const,
    input: { app: "notes", text },
    line: at + 1,
  }));
  const demonstrated = viewsOf(folderTree(homeAfter(undefined, log)));
  const made = await makeFamily({ shipped, log, demonstrated, play, parameters, undone });
  const variant = (number: number) => variantOf(made.family, shipped.task, number);
  /** Of variant `number`, after the oracle of variant `solver`. */
  const verdict = (number: number, solver: number) => {
    const { task: asked, start } = variant(number);
    const home = folderTree(homeAfter(start, variant(solver).oracle));
    return gradeServed(asked, shipped.bundle.plan, { home, seed: seedTree({ ...shipped.bundle, start }) }).verdict;
  };
  const all = () => Array.from({ length: made.family.variants - 1 }, (_, at) => variant(at + 1));
  /** Of variant `number`, on a note that someone wrote by hand. */
  const verdictOn = (number: number, written: string) => {
    const { task: asked, start } = variant(number);
    const home = folderTree(scratchFolder({ "note.txt": written }));
    return gradeServed(asked, shipped.bundle.plan, { home, seed: seedTree({ ...shipped.bundle, start }) }).verdict;
  };
  return { ...made, variant, verdict, verdictOn, all };
}

const kept = ({ result }: MadeFamily) => result.parameters.map(({ demonstrated }) => demonstrated);
const reasons = ({ result }: MadeFamily) =>
  Object.fromEntries(result.dropped.map((each) => [each.demonstrated, each.reason]));

function expectSound({ family, verdict }: Awaited<ReturnType<typeof familyOf>>): void {
  const last = family.variants - 1;
  for (const number of new Set([1, Math.ceil(last / 3), Math.ceil(last / 2), last]))
    expect([verdict(number, number), verdict(number, 0), verdict(number, number - 1)]).toEqual([
      "pass",
      "fail",
      "fail",
    ]);
}

const appended = (note: string, typed: string[]) => `${note}${typed.join(" | ")}\n`;

test("an amount lands in cents and a date as a count of days, among records that are sorted by date", async () => {
  const made = await familyOf({
    prompt: 'Add an expense of 23.40, dated 15 March 2024, with the memo "Bike repair".',
    note: "45352 -500 Bus pass\n45380 -1200 Party food\n",
    typed: ["03/15/2024", "-23.40", "Bike repair"],
    application(note, [date, amount, memo]) {
      const record = `${Date.parse(`${date} UTC`) / 86_400_000 + 25_569} ${Math.round(Number(amount) * 100)} ${memo}`;
      return `${[...note.trim().split("\n"), record].sort().join("\n")}\n`;
    },
  });
  const [amount, date, memo] = made.result.parameters;
  expect(amount.lands).toContain("the checks of note.txt, times 100");
  expect(date).toMatchObject({ lowest: "2 March 2024", highest: "28 March 2024" });
  expect(date.lands).toEqual([
    "the prompt, as d MMMM yyyy",
    "the checks of note.txt, as a count of days",
    "step 1 of the oracle, as MM/dd/yyyy",
  ]);
  expect(Math.min(amount.values, memo.values)).toBeGreaterThanOrEqual(1000);
  expect(made.variant(77).task.prompt).toMatch(
    /^Add an expense of \d+\.\d\d, dated \d+ March 2024, with the memo "[A-Z][a-z]+ [a-z]+"\.$/,
  );
  expectSound(made);
});

test("a number that only looks like the typed one stays, and no value is one that the seed holds", async () => {
  const made = await familyOf({
    prompt: "Set the count to 40.",
    note: "limit 40\nspare 57\n",
    typed: ["40"],
    application: (note, [count]) => `${note}count ${count}\n`,
  });
  const prompts = new Set(
    Array.from({ length: made.family.variants }, (_, number) => made.variant(number).task.prompt),
  );
  expect([prompts.size > 1000, prompts.size, prompts.has("Set the count to 57.")]).toEqual([
    true,
    made.family.variants,
    false,
  ]);
  expect(JSON.stringify(made.variant(9).task)).toContain("limit 40");
  expectSound(made);
});

test("a field with a bound gets values near the demonstration's, and never its default", async () => {
  const made = await familyOf({
    prompt: "Set the tab width to 3.",
    note: "\n",
    typed: ["3"],
    application: (_, [width]) => `width ${Math.min(Number(width), 24)}\n`,
    undone: ["uint32 8"],
  });
  expect(made.family.parameters[0].parts).toEqual([["2", "4", "5", "6", "7", "9"]]);
  expectSound(made);
});

const ORDER = { prompt: 'Order 12 of "Hinges".', note: "orders\n", typed: ["Hinges", "12"] };
const valuesOf = ({ family }: MadeFamily, demonstrated: string) =>
  family.parameters.find((each) => each.demonstrated === demonstrated).parts.flat();

test("a result that has no formula is found by replaying each of a few values, and no other result passes", async () => {
  const totalOf = (count: string) => (Number(count) * 3.7 + 1).toFixed(2);
  const made = await familyOf({
    ...ORDER,
    application: (note, [item, count]) => `${note}${item} ${count} total ${totalOf(count)}\n`,
  });
  expect([kept(made), valuesOf(made, "12").length]).toEqual([["12", "Hinges"], 5]);
  expect(reasons(made)["Further values for 12"]).toContain("the result is not the demonstration's");
  for (const number of [1, 2, 3, 4, 5, 999]) {
    const [item, count] = made.variant(number).oracle.map(({ input }) => input.text);
    const totals = [totalOf(count), totalOf("12"), totalOf(count + 1), ""];
    const verdicts = totals.map((total) => made.verdictOn(number, `orders\n${item} ${count} total ${total}\n`));
    expect(verdicts).toEqual(["pass", "fail", "fail", "fail"]);
  }
  expectSound(made);
});

test.each([
  ["follows from another parameter too", (item, count) => `${count} total ${(count - 12) * item.length + 1}`],
  ["is no number", (_, count) => `${count} ${"x".repeat(count)}`],
  ["is all that is left of the value", (_, count) => `total ${count * 3.7 + 1}`],
  ["is the value, but changed", (_, count) => `${Math.max(12, Math.round(count / 100))} total ${count * 3.7 + 1}`],
])("a result that %s is not taken from a replay", async (_, line) => {
  const made = await familyOf({
    ...ORDER,
    prompt: 'Order "Hinges", 12 of them.',
    application: (note, [item, count]) => `${note}${item}\n${line(item, count)}\n`,
  });
  expect(kept(made)).toEqual(["Hinges"]);
  expectSound(made);
});

test("a field whose bound is below the double keeps the values that were played", async () => {
  const made = await familyOf({
    prompt: "Set the tab width to 6.",
    note: "\n",
    typed: ["6"],
    application: (_, [width]) => `width ${Number(width) > 10 ? 4 : width}\n`,
    fields: [" Tab width 4"],
  });
  expect(valuesOf(made, "6")).toEqual(["5", "7", "8", "9", "10"]);
  expectSound(made);
});

const BOXES = { count: { demonstrated: 12, min: 13, max: 20 } };
const PEOPLE = { name: { demonstrated: "Ines Varga", values: ["Tom Reed", "Ada Marsh"] } };

test.each([
  ["Enter 12 boxes, and their weight at three pounds each.", ["12", "weight 36"], "36", BOXES],
  ["Enter 12, and a formula that adds so many percent.", ["12", "=$A$2*1.12"], "1.12", BOXES],
  ["Enter 12, and its double.", ["12", "24"], "24", { count: { demonstrated: 12, values: [-5, 7] } }],
  ["Enter 12, and spell it out.", ["12", "twelve"], "twelve", BOXES],
  ['Add "Ines Varga" and her initials.', ["Ines Varga", "IV"], "IV", PEOPLE],
  ['Add "Ines Varga", and her surname in lower case.', ["Ines Varga", "varga"], "varga", PEOPLE],
  ['Add "Ines Varga", and the same in capitals.', ["Ines Varga", "INES VARGA"], "INES", PEOPLE],
  ['Add "V-104", and its number.', ["V-104", "no 104"], "104", { id: { demonstrated: "V-104", values: ["V-7"] } }],
])("%p is no family, found or given, since the demonstrator worked a text out", async (prompt, typed, text, given) => {
  for (const parameters of [undefined, given]) {
    const made = await familyOf({ prompt, note: "no varga\n", typed, application: appended, parameters });
    expect([made.family, made.result.dropped[0].reason]).toEqual([
      undefined,
      expect.stringContaining(`also typed "${text}"`),
    ]);
  }
});

/** The demonstrator ticks a box, which a replay does for any amount. */
const TICKED = { note: "orders\n", typed: ["500"], application: (note, [amount]) => `${note}${amount} ticked\n` };

test("what was decided from a value is asked of no variant, unless the recipe gives the values", async () => {
  const prompt = "Enter 500, and tick Large order if it is over 100.";
  const found = await familyOf({ ...TICKED, prompt });
  expect([found.family, reasons(found)["500"]]).toEqual([undefined, expect.stringContaining("may depend on this")]);
  const parameters = { amount: { demonstrated: 500, min: 101, max: 900 } };
  expect(kept(await familyOf({ ...TICKED, prompt, parameters }))).toEqual(["500"]);
});

test.each([
  ["Enter 500. From 400 on it goes to Assets.", 401, Infinity],
  ["Enter 500. From a thousand on it goes to Assets.", 250, 999],
  ["Trage 500 ein. Ab 400 gehört es zu den Anlagen.", 401, Infinity],
  ["Enter 500 in the list of 600 things.", 250, Infinity],
])("%p keeps its values from %p to %p", async (prompt, lowest, highest) => {
  const values = valuesOf(await familyOf({ ...TICKED, prompt }), "500").map(Number);
  expect(values[0]).toBe(lowest);
  if (highest === Infinity) expect(values.length).toBeGreaterThanOrEqual(1000);
  else expect(values.at(-1)).toBe(highest);
});

test("a date stays on its side of another that the prompt states", async () => {
  const prompt = "Book 15 March 2024 in Winter. Spring starts on 17 March.";
  const made = await familyOf({ prompt, note: "days\n", typed: ["2024-03-15"], application: appended });
  expect(valuesOf(made, "2024-03-15").at(-1)).toBe("2024-03-16");
});

test("a given date does not vary beside its day of the week", async () => {
  const made = await familyOf({
    prompt: "Book Friday, 15 March 2024.",
    note: "days\n",
    typed: ["2024-03-15"],
    application: appended,
    parameters: { day: { demonstrated: "15 March 2024", values: ["2024-03-19"] } },
  });
  expect([made.family, reasons(made)["15 March 2024"]]).toEqual([undefined, expect.stringContaining("of the week")]);
});

test("a number that was typed twice varies only where the recipe names it", async () => {
  const twice = {
    prompt: "Enter 12, and the months in a year.",
    note: "a\n",
    typed: ["12", "12"],
    application: appended,
  };
  expect(reasons(await familyOf(twice))["12"]).toContain("more than once");
  expect(kept(await familyOf({ ...twice, prompt: "Enter 12 twice.", parameters: BOXES }))).toEqual(["12"]);
});

test("a check that the old line is gone keeps a number that only looks like the typed one", async () => {
  const made = await familyOf({
    prompt: "Replace the limit by a count of 40.",
    note: "limit 40\n",
    typed: ["40"],
    application: (_, [count]) => `count ${count}\n`,
    checks: [
      { kind: "lines_present", file: "note.txt", lines: ["count 40"] },
      { kind: "lines_absent", file: "note.txt", lines: ["limit 40"] },
    ],
  });
  const line = `count ${made.variant(9).oracle[0].input.text}\n`;
  expect([made.verdictOn(9, line), made.verdictOn(9, `limit 40\n${line}`)]).toEqual(["pass", "fail"]);
});

test.each([
  ["in cents", "1255", (price) => Math.round(price * 100)],
  ["with a comma", "12,55", (price) => price.replace(".", ",")],
  ["as a double", "12.550000000000001", (price) => Number(price).toPrecision(17).replace(/0+$/, "")],
])("no variant asks for the old value, which the seed holds %s", async (_, old, stored) => {
  const made = await familyOf({
    prompt: "Set the price to 14.75.",
    note: `price ${old}\n`,
    typed: ["14.75"],
    application: (_, [price]) => `price ${stored(price)}\n`,
    undone: [`price ${old}`],
  });
  expect(valuesOf(made, "14.75").filter((value) => /^12\.(55|66)$/.test(value))).toEqual(["12.66"]);
});

const SCROLLBACK = {
  prompt: "Keep 1200 lines.",
  note: "\n",
  typed: ["1200"],
  application: (_, [lines]) => (lines === "1000" ? "\n" : `lines ${lines}\n`),
  checks: [{ kind: "lines_present", file: ".settings", lines: ["lines 1200"] }],
};

test("no variant asks for a default that is stored nowhere, since its field shows it", async () => {
  const values = valuesOf(await familyOf({ ...SCROLLBACK, fields: [" Scrollback, Value: 1000"] }), "1200");
  expect([values.length > 1000, values.includes("999"), values.includes("1000")]).toEqual([true, true, false]);
});

test("a setting whose field cannot be read keeps only values that were played", async () => {
  const made = await familyOf(SCROLLBACK);
  expect([made.family.variants, made.result.samples.length]).toEqual([6, 5]);
  expect(reasons(made)["Further values for 1200"]).toContain("No field showed");
});

test("a field is read before the keys that clear it, and a scroll bar is no field", () => {
  const step = (operation: string, input: object) => ({ operation, input: { app: "notes", ...input }, line: 1 });
  const log = [
    step("pressKey", { key: "Tab" }),
    step("pressKey", { key: "End" }),
    step("pressKey", { key: "BackSpace" }),
    step("typeText", { text: "6" }),
    step("typeText", { text: "other" }),
  ];
  const read = logWithReadings(log, [{ kind: "number", demonstrated: "6" }]);
  expect(read.flatMap(({ operation }, at) => (operation === "getAppState" ? at : []))).toEqual([1]);
  const tree =
    "0 dialog 3\n\t1 spin button Width:, Value: 8, States: focused\n\t2 scroll bar, Value: 5\n\t3 text Sans 10";
  expect(fieldsIn(tree)).toEqual([" Width:, Value: 8", " Sans 10"]);
});

test("a field that cuts long texts gets short ones", async () => {
  const made = await familyOf({
    prompt: 'Add "Maple".',
    note: "rooms\n",
    typed: ["Maple"],
    application: (note, [name]) => appended(note, [name.slice(0, 10)]),
  });
  expect(Math.max(...made.all().map(({ oracle }) => oracle[0].input.text.length))).toBeLessThanOrEqual(10);
  expectSound(made);
});

test("an amount that ends in a zero is played, though neither end of its range does", async () => {
  const made = await familyOf({
    prompt: "Pay 23.45.",
    note: "payments\n",
    typed: ["23.45"],
    application: (note, [amount]) => `${note}paid ${Number(amount)}\n`,
    parameters: {
      amount: { demonstrated: 23.45, values: [5.01, 5.5, ...Array.from({ length: 60 }, (_, at) => at + 6.25)] },
    },
  });
  const number = made.all().findIndex(({ task }) => task.prompt === "Pay 5.50.") + 1;
  expect([number > 5, made.verdict(number, number)]).toEqual([true, "pass"]);
});

test("a word that the agent must correct by itself is not renamed in the seed", async () => {
  const made = await familyOf({
    prompt: 'Correct "sumit", and add the title "Walks".',
    note: "one summit\nanother sumit\n",
    typed: ["summit", "Walks"],
    application: (note, [word, title]) => `${note.replace(/another \w+/, `another ${word}`)}${title}\n`,
    checks: [
      { kind: "lines_present", file: "note.txt", lines: ["another summit", "Walks"] },
      { kind: "lines_absent", file: "note.txt", lines: ["another sumit"] },
    ],
  });
  expect([kept(made), reasons(made).sumit]).toEqual([["Walks"], expect.stringContaining('also typed "summit"')]);
});

test("an alternative that no probe took cannot let the demonstration's value pass", async () => {
  const line = (text: string) => ({ kind: "lines_present", file: "note.txt", lines: [text] });
  const either = (...lines: string[]) => ({ kind: "any_of", checks: lines.map(line) });
  const made = await familyOf({
    prompt: 'Pay 12 to "Maple".',
    note: "payments\n",
    typed: ["12", "Maple"],
    application: (note, [amount, name]) => `${note}pounds ${amount}\nto ${name}\n`,
    checks: [either("pounds 12", "pence 1200", "a dozen"), either("to Maple", "for Maple")],
  });
  const { task, oracle } = made.variant(8);
  const [amount, name] = oracle.map(({ input }) => input.text);
  expect(task.checks).toEqual([either(`pounds ${amount}`), either(`to ${name}`, `for ${name}`)]);
});

test("a value that no check asks for is dropped", async () => {
  const made = await familyOf({
    prompt: 'Add the line "Maple".',
    note: "rooms\n",
    typed: ["Maple"],
    application: appended,
    checks: [{ kind: "line_count", file: "note.txt", equals: 2 }],
  });
  expect([made.family, reasons(made).Maple]).toEqual([undefined, 'No check tells one value of "Maple" from another.']);
});

test("a name of the seed alone makes no family, since the demonstration would solve each variant", async () => {
  const made = await familyOf({
    prompt: 'Mark "Birch" as done.',
    note: "Birch\n",
    typed: ["x"],
    application: (note) => `${note.trim()} x\n`,
  });
  expect([made.family, made.result.reason]).toEqual([undefined, expect.stringContaining("typed no value")]);
});

test("a question is no family, since its oracle would give the old answer", async () => {
  const checks = [{ kind: "text_equals", source: "ending", pointer: "/answer", value: "7" }];
  const made = await familyOf({
    prompt: 'Search for "Maple". How many?',
    note: "a\n",
    typed: ["Maple"],
    application: appended,
    checks,
  });
  expect([made.family, made.result.reason]).toEqual([undefined, expect.stringContaining("its answer")]);
});

test("a value that fails only in the proof is found, and its parameter is dropped", async () => {
  const scenario = { prompt: 'Add "Maple" with 40.', note: "rooms\n", typed: ["Maple", "40"], application: appended };
  const unlucky = (await familyOf(scenario)).variant(3).oracle[1].input.text;
  const made = await familyOf({
    ...scenario,
    application: (note, [name, count]) => appended(note, [name, count === unlucky ? "0" : count]),
  });
  expect(made.family.parameters.flatMap(({ parts }) => parts.flat())).not.toContain(unlucky);
  expect(made.result.samples.map(({ oracle }) => oracle)).toEqual(Array(5).fill("pass"));
});

test("a recipe's values with quotes, markup and = stay text in the prompt, the seed, the checks and the log", async () => {
  const rooms = ['=SUM(A1) "x"', "<b>&amp;</b>", "O'Neil $& \\1", "a]/[b=*~0"];
  const made = await familyOf({
    prompt: "Change the room from Birch to Maple.",
    note: '<rooms><room name="Birch">Birch</room></rooms>\n',
    typed: ["Maple"],
    application: (note, [name]) => note.replace(/>[^<>]+<\/room>/, () => `>${Bun.escapeHTML(name)}</room>`),
    checks: [
      { kind: "matches", file: "note.txt", changes: [{ set: "/root/children/[@name=Birch]/children/0", to: "Maple" }] },
    ],
    parameters: {
      old: { demonstrated: "Birch", values: rooms.map((room) => `${room} 2`) },
      new: { demonstrated: "Maple", values: [...rooms, "Birch", "Maple"] },
    },
  });
  expect([kept(made), made.family.variants]).toEqual([["Birch", "Maple"], 5]);
  const variants = [1, 2, 3, 4].map(made.variant);
  expect(variants.map(({ oracle }) => oracle[0].input.text).sort()).toEqual(rooms.toSorted());
  for (const { task, oracle, start } of variants)
    expect(task.prompt).toBe(`Change the room from ${start.renames[0].to} to ${oracle[0].input.text}.`);
  expectSound(made);
});

test("a listed value that the application takes for more than text drops its parameter", async () => {
  const made = await familyOf({
    prompt: "Add Maple.",
    note: "rooms\n",
    typed: ["Maple"],
    application: (note, [name]) => appended(note, [name.replace("&", "")]),
    parameters: {
      room: {
        demonstrated: "Maple",
        values: ["Ash", ..."CDEFGHIJKL".split("").map((each) => `${each}ey`), "Me & you", "Yew"],
      },
    },
  });
  expect([made.family, reasons(made).Maple]).toEqual([undefined, expect.stringContaining('With "Me & you"')]);
});

test("a recipe's range is typed in the unit that `typed` shows", async () => {
  const made = await familyOf({
    prompt: "Wait 2 minutes.",
    note: "timer\n",
    typed: ["120"],
    application: appended,
    parameters: { minutes: { demonstrated: 2, typed: 120, min: 3, max: 9 } },
  });
  const { task, oracle } = made.variant(4);
  expect([made.family.variants, task.prompt]).toEqual([8, `Wait ${Number(oracle[0].input.text) / 60} minutes.`]);
  expectSound(made);
});
