import { expect, test } from "bun:test";
import { type MadeFamily, makeFamily } from "../../src/author/family/make-family";
import type { GivenParameters } from "../../src/author/family/recipe-parameters";
import type { PlayOn } from "../../src/author/family/variant-player";
import { readBundle } from "../../src/bundle/manifest";
import { gradeServed } from "../../src/bundle/served-home";
import { seedTree } from "../../src/bundle/shipped-seed";
import { variantOf } from "../../src/bundle/variants/variant";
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
}

async function familyOf({ prompt, note, typed, application, checks, parameters, undone = [] }: Scenario) {
  const lines = application(note, typed).trimEnd().split("\n");
  const whole = [{ kind: "matches", file: "note.txt", changes: [{ set: "/lines", to: lines }], within: ["/lines"] }];
  const task = { format_version: 2, name: "note", prompt, checks: checks ?? whole };
  const shipped = shippedTask(readBundle(plainBundle({ note, task })), undefined);
  const homeAfter = (start, steps) => {
    const { bytes } = seedTree({ ...shipped.bundle, start }).read("note.txt");
    const texts = steps.map(({ input }) => input.text);
    return scratchFolder({ "note.txt": application(Buffer.from(bytes).toString(), texts) });
  };
  const play: PlayOn = async (start, steps) => {
    const end = {
      home: homeAfter(start, steps),
      homeSpelling: "/home/user",
      quit: null,
      files_settled: true,
      fault: undefined,
    };
    return { end, astray: undefined, screenshot: null };
  };
  const log = typed.map((text, at) => ({
    operation: "typeText" as const,
    input: { app: "notes", text },
    line: at + 1,
  }));
  const made = await makeFamily({ shipped, log, play, parameters, undone });
  const variant = (number: number) => variantOf(made.family, shipped.task, number);
  /** Of variant `number`, after the oracle of variant `solver`. */
  const verdict = (number: number, solver: number) => {
    const { task: asked, start } = variant(number);
    const home = folderTree(homeAfter(start, variant(solver).oracle));
    return gradeServed(asked, shipped.bundle.plan, { home, seed: seedTree({ ...shipped.bundle, start }) }).verdict;
  };
  return { ...made, variant, verdict };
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

test("a result that follows from a value and has no formula drops that value, and only that", async () => {
  const made = await familyOf({
    prompt: 'Order 12 of "Hinges".',
    note: "orders\n",
    typed: ["Hinges", "12"],
    application: (note, [item, count]) => `${note}${item} ${count} total ${Number(count) * 3.7 + 1}\n`,
  });
  expect(kept(made)).toEqual(["Hinges"]);
  expect(reasons(made)["12"]).toContain("the result is not the demonstration's");
  expectSound(made);
});

test("a number that the demonstrator worked out keeps the other numbers from varying", async () => {
  const made = await familyOf({
    prompt: "Enter 12 boxes, and their total weight at three pounds each.",
    note: "boxes\n",
    typed: ["12", "weight 36"],
    application: appended,
  });
  expect([made.family, reasons(made)["12"]]).toEqual([undefined, expect.stringContaining('also typed "36"')]);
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
