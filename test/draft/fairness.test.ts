import { expect, test } from "bun:test";
import { type Case, database, drafted, expectFair } from "../support/drafting";

// One demonstration and nothing else. Each case names other contents of the file that are right, and that are wrong.

const json = (value: unknown) => JSON.stringify(value);
const todo = (id: unknown, title: string, more = {}) => ({ id, title, done: false, ...more });
const TODOS = [todo(1, "Water plants"), todo(2, "Call the bank"), todo(3, "Pay rent")];

const cell = (value: string | number | null, repeat = 1) =>
  value === null
    ? `<t:cell${repeat > 1 ? ` t:columns-repeated="${repeat}"` : ""}/>`
    : typeof value === "number"
      ? `<t:cell o:value="${value}"><x:p>${value}</x:p></t:cell>`
      : `<t:cell><x:p>${value}</x:p></t:cell>`;
const sheet = (...rows: string[][]) =>
  `<doc><t:table>${rows.map((cells) => `<t:row>${cells.join("")}</t:row>`).join("")}</t:table></doc>`;
const row = (...values: (string | number | null)[]) => values.map((value) => cell(value));
const [HEAD, BOLTS, NUTS] = [row("Part", "Qty", "Price"), row("Bolts", 12, 3), row("Nuts", 12, 4)];

const letter = (...paragraphs: string[]) =>
  `<doc><body>${paragraphs.map((text) => `<x:p>${text}</x:p>`).join("")}</body></doc>`;
const run = (text: string, style = "") => `<w:r><w:rPr>${style}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;
const memo = (...paragraphs: string[]) =>
  `<w:doc><w:body>${paragraphs.map((runs) => `<w:p>${runs}</w:p>`).join("")}</w:body></w:doc>`;

const drawing = (...shapes: string[]) => `<svg><g id="layer1">${shapes.join("")}</g></svg>`;
const box = (id: string, fill: string, x = 10) => `<rect id="${id}" x="${x}" y="5" style="fill:${fill};stroke:none"/>`;

const NOTES =
  "create table folders(id integer primary key, name); insert into folders values (1,'Work'),(2,'Home'); create table notes(id integer primary key, folder_id, title, starred, modified);";
const notes = (rows: string) =>
  database(`${NOTES} insert into notes values (1,1,'Budget',0,1700000000),(2,2,'Paint',0,1700000100); ${rows}`);

const ledger = (...entries: string[]) =>
  `<book><account id="a1" name="Cash"/><account id="a2" name="Bank"/>${entries.join("")}</book>`;
const transfer = (id: string, day: string, from: string, to: string, cents = 1250) =>
  `<entry id="${id}"><posted>${day} 10:59:00 +0000</posted><memo>Float</memo><splits><split><account>${from}</account><amount>-${cents}/100</amount></split><split><account>${to}</account><amount>${cents}/100</amount></split></splits></entry>`;

const totals = (formula: string, at = 4) =>
  `<sheet>${[10, 20, 30].map((amount, row) => `<cell Row="${row}" Col="0">${amount}</cell>`).join("")}${formula && `<cell Row="${at - 1}" Col="0">${formula}</cell>`}</sheet>`;
const cues = (...times: string[]) =>
  times.map((time, at) => `${at + 1}\n00:00:${time},000\nLine ${at + 1}\n`).join("\n");
const steps = (...names: string[]) =>
  `<plan>${names.map((name) => `<step><what>${name}</what></step>`).join("")}</plan>`;
const csv = (...rows: string[]) => `${["item,count,state", ...rows].join("\n")}\n`;

const MANY = Array.from({ length: 1500 }, (_, at) => `part ${at},${at},ok`);

const CASES: Record<string, Case> = {
  "a phone number is no time, whatever it could count": {
    prompt: "Add Ada from the card on the desk.",
    day: "2026-06-10",
    file: "people.json",
    seed: json([{ name: "Bo", phone: "4155550123" }]),
    end: json([
      { name: "Bo", phone: "4155550123" },
      { name: "Ada", phone: "1735689600" },
    ]),
    wrong: [
      json([
        { name: "Bo", phone: "4155550123" },
        { name: "Ada", phone: "1735689601" },
      ]),
    ],
  },
  "a sum without a stored result passes in its other spellings": {
    prompt: "Put a formula in A4 that totals the amounts.",
    file: "totals.xml",
    seed: totals(""),
    end: totals("=sum(A1:A3)"),
    right: ["=A1+A2+A3", "=A3+A2+A1", "=sum(A1,A2,A3)"].map((formula) => totals(formula)),
    wrong: [...["=sum(A1:A2)", "=A1+A2", "=A1*A2*A3", "60"].map((formula) => totals(formula)), totals("=A1+A2+A3", 5)],
  },
  "a time without a date is content": {
    prompt: "Delay the second subtitle by two seconds.",
    file: "film.srt",
    seed: cues("10", "14"),
    end: cues("10", "16"),
    wrong: [cues("10", "17"), cues("12", "16")],
  },
  "an element that moves among its siblings must be in its new place": {
    prompt: "Move Paint before Sand.",
    file: "plan.xml",
    seed: steps("Wash", "Sand", "Paint", "Dry"),
    end: steps("Wash", "Paint", "Sand", "Dry"),
    wrong: [
      steps("Paint", "Wash", "Sand", "Dry"),
      steps("Wash", "Paint", "Sand"),
      steps("Wash", "Sand", "Dry", "Paint"),
    ],
  },
  "a new empty paragraph leaves the others guarded": {
    prompt: 'Add "Yours" at the end, after an empty line.',
    file: "letter.xml",
    seed: letter("Dear all", "We meet at ten"),
    end: letter("Dear all", "We meet at ten", "", "Yours"),
    wrong: [letter("Dear all", "We meet at six", "", "Yours")],
  },
  "sorted lines must all be in order": {
    prompt: "Sort the rows by count.",
    file: "stock.csv",
    seed: csv("nuts,9,ok", "bolts,2,ok", "pins,7,low", "rods,1,ok", "caps,5,ok"),
    end: csv("rods,1,ok", "bolts,2,ok", "caps,5,ok", "pins,7,low", "nuts,9,ok"),
    wrong: [
      csv("nuts,9,ok", "pins,7,low", "caps,5,ok", "bolts,2,ok", "rods,1,ok"),
      csv("bolts,2,ok", "rods,1,ok", "caps,5,ok", "pins,7,low", "nuts,9,ok"),
      csv("rods,1,ok", "bolts,2,ok", "pins,7,low", "caps,5,ok", "nuts,9,ok"),
      csv("rods,1,ok", "bolts,2,ok", "caps,5,ok", "nuts,9,ok", "pins,7,low"),
    ],
  },
  "every line of a long sorted file counts": {
    prompt: "Sort the rows by count.",
    file: "stock.csv",
    seed: csv(...MANY.toReversed()),
    end: csv(...MANY),
    wrong: [csv(...MANY.with(700, MANY[701]).with(701, MANY[700])), csv(...MANY.with(701, "part,0,gone"))],
  },
  "a date far from the demonstration is content": {
    prompt: "Mark the rent as paid.",
    day: "2024-06-10",
    file: "bills.csv",
    seed: csv("rent,2024-03-01,open", "rent,2024-02-01,paid", "gas,2024-03-04,open"),
    end: csv("rent,2024-03-01,paid", "rent,2024-02-01,paid", "gas,2024-03-04,open"),
    wrong: [
      csv("rent,2024-03-02,paid", "rent,2024-02-01,paid", "gas,2024-03-04,open"),
      csv("rent,2024-03-01,paid", "rent,2024-02-09,paid", "gas,2024-03-04,open"),
      csv("rent,2024-03-01,open", "rent,2024-02-01,paid", "gas,2024-03-04,paid"),
    ],
  },
  "a date that is worked out from the prompt is checked": {
    prompt: "Postpone the dentist by a week.",
    day: "2024-02-20",
    file: "plans.json",
    seed: json([todo(1, "Dentist", { due: "2024-03-01" }), todo(2, "Gym", { due: "2024-03-02" })]),
    end: json([todo(1, "Dentist", { due: "2024-03-08" }), todo(2, "Gym", { due: "2024-03-02" })]),
    wrong: [json([todo(1, "Dentist", { due: "2024-03-09" }), todo(2, "Gym", { due: "2024-03-02" })])],
  },
  "a field that the prompt does not name counts beside one that it does": {
    prompt: 'Rename "Pay rent" to "Pay the rent", and tick off the bank.',
    file: "todos.json",
    seed: json(TODOS),
    end: json([TODOS[0], todo(2, "Call the bank", { done: true }), todo(3, "Pay the rent")]),
    wrong: [json([TODOS[0], TODOS[1], todo(3, "Pay the rent")])],
  },
  "an id in a list of ids must go with its record": {
    prompt: "Take Twine out of Shed.",
    file: "tree.json",
    seed: json({ nodes: [{ title: "Shed", children: ["rake", "twine", "hose"] }] }),
    end: json({ nodes: [{ title: "Shed", children: ["rake", "hose"] }] }),
    wrong: [json({ nodes: [{ title: "Shed", children: ["twine", "rake", "hose"] }] })],
  },
  "a blank line that is removed is the task when nothing else is": {
    prompt: "Remove the empty lines.",
    file: "list.txt",
    seed: "one\n\ntwo\n\nthree\n",
    end: "one\ntwo\nthree\n",
    wrong: ["one\ntwo\n\nthree\n"],
  },
  "indentation counts": {
    prompt: "Indent the second line by four spaces.",
    file: "run.py",
    seed: "if ready:\ngo()\nstop()\n",
    end: "if ready:\n    go()\nstop()\n",
    wrong: ["if ready:\n  go()\nstop()\n", "if ready:\n    go()\n    stop()\n"],
  },
  "a new table must have its columns": {
    prompt: "Create a table named tags with a text column label.",
    file: "notes.db",
    seed: notes(""),
    end: notes("create table tags(label TEXT);"),
    right: [notes('CREATE TABLE "tags" ("label" TEXT);')],
    wrong: [
      notes("create table tags(title TEXT);"),
      notes("create table tag(label TEXT);"),
      notes("create table tags(label INTEGER);"),
      notes("create table tags(label TEXT); delete from notes where id=1;"),
    ],
  },
  "a new column must be in its table": {
    prompt: "Add an integer column named rank to notes.",
    file: "notes.db",
    seed: notes(""),
    end: notes("alter table notes add rank INTEGER;"),
    wrong: [
      notes("alter table folders add rank INTEGER;"),
      notes("alter table notes add rank TEXT;"),
      notes("alter table notes add rank INTEGER; update notes set title='x' where id=1;"),
    ],
  },
  "a dropped table must be gone": {
    prompt: "Drop the table folders.",
    file: "notes.db",
    seed: notes(""),
    end: notes("drop table folders;"),
    wrong: [notes("delete from folders;"), notes("drop table folders; delete from notes where id=2;")],
  },
  "a line may go anywhere once its position is freed": {
    prompt: 'Add "buy milk" to todo.txt.',
    free: ["kind:position"],
    file: "todo.txt",
    seed: "call mum\npay rent\n",
    end: "call mum\npay rent\nbuy milk\n",
    right: ["buy milk\ncall mum\npay rent\n", "call mum\r\npay rent\r\nbuy milk\r\n\r\n"],
    wrong: [
      "call mum\nbuy milk\n",
      "call mum\npay rent\nbuy milk\nbuy milk\n",
      "call mum\npay rent\nbuy silk\n",
      "pay rent\ncall mum\nbuy milk\n",
    ],
  },
  "a line goes where the prompt says": {
    prompt: 'Add "buy milk" at the end of todo.txt.',
    file: "todo.txt",
    seed: "call mum\npay rent\n",
    end: "call mum\npay rent\nbuy milk\n",
    wrong: ["call mum\nbuy milk\npay rent\n"],
  },
  "a line stays in its section": {
    prompt: 'Add "- Leeks" to the Vegetables section.',
    file: "list.md",
    seed: "# Vegetables\n- Kale\n\n# Fruit\n- Figs\n",
    end: "# Vegetables\n- Kale\n- Leeks\n\n# Fruit\n- Figs\n",
    wrong: ["# Vegetables\n- Kale\n\n# Fruit\n- Figs\n- Leeks\n"],
  },
  "one of two equal lines changes": {
    prompt: "Mark the second check as done.",
    file: "steps.txt",
    seed: "first\ncheck\nsecond\ncheck\nlast\n",
    end: "first\ncheck\nsecond\ncheck done\nlast\n",
    wrong: ["first\ncheck done\nsecond\ncheck\nlast\n", "first\nsecond\ncheck done\nlast\n"],
  },
  "lines are sorted": {
    prompt: "Sort the lines.",
    file: "names.txt",
    seed: "pear\napple\nplum\nfig\n",
    end: "apple\nfig\npear\nplum\n",
    wrong: ["plum\npear\nfig\napple\n", "fig\napple\npear\nplum\n", "apple\npear\nplum\n", "apple\npear\nfig\nplum\n"],
  },
  "a date that the application stamps on a line is free": {
    prompt: 'Add the task "buy milk".',
    day: "2025-06-07T12:00:00Z",
    file: "todo.txt",
    seed: "2024-01-02 pay rent\n",
    end: "2024-01-02 pay rent\n2025-06-07 buy milk\n",
    right: ["2024-01-02 pay rent\n2026-08-09 buy milk\n"],
    wrong: ["2025-06-07 buy milk\n", "2024-01-02 pay rent\n2025-06-07 buy silk\n"],
  },
  "a new text file holds what was asked and no more": {
    prompt: 'Create plan.txt with the text "Meet at noon".',
    file: "plan.txt",
    seed: null,
    end: "Meet at noon\n",
    right: ["Meet at noon"],
    wrong: ["", "Meet at nine\n", "Meet at noon\nasdf\n"],
  },
  "a comment is added to a key file": {
    prompt: 'Add the comment "# do not edit" above the port.',
    file: "app.ini",
    seed: "# main\n[web]\nport = 80\n",
    end: "# main\n[web]\n# do not edit\nport = 80\n",
    wrong: ["[web]\n# do not edit\nport = 80\n", "# main\n[web]\n# do not edit\nport = 81\n"],
  },
  "a new record's id and creation time are free": {
    prompt: 'Add the task "Buy milk" with priority 2.',
    free: ["kind:position"],
    file: "todo.json",
    seed: json(TODOS),
    end: json([...TODOS, todo(4, "Buy milk", { priority: 2, created: "2025-06-07T10:00:01Z" })]),
    right: [json([todo(9, "Buy milk", { priority: 2, created: "2026-01-01T09:30:00Z" }), ...TODOS])],
    wrong: [
      json([...TODOS, todo(4, "Buy milk", { priority: 3 })]),
      json([...TODOS.slice(1), todo(4, "Buy milk", { priority: 2 })]),
    ],
  },
  "the right record goes where ids are renumbered": {
    prompt: 'Delete "Call the bank".',
    file: "todo.json",
    seed: json(TODOS),
    end: json([todo(1, "Water plants"), todo(2, "Pay rent")]),
    wrong: [json(TODOS.slice(0, 2)), json([todo(1, "Water plants")]), json([TODOS[0], todo(2, "Call"), TODOS[2]])],
  },
  "a change with no stated value is the smallest stable one": {
    prompt: 'Tick off "Pay rent".',
    file: "todo.json",
    seed: json(TODOS),
    end: json([TODOS[0], TODOS[1], todo(3, "Pay rent", { done: true, updated: 1750000000 })]),
    right: [json([TODOS[0], TODOS[1], todo(3, "Pay rent", { done: true, updated: 1760000000 })])],
    wrong: [
      json([TODOS[0], todo(2, "Call the bank", { done: true }), TODOS[2]]),
      json(TODOS.map((each) => ({ ...each, done: true }))),
    ],
  },
  "a record is moved to the top": {
    prompt: 'Move "Pay rent" to the top.',
    file: "todo.json",
    seed: json(TODOS),
    end: json([TODOS[2], TODOS[0], TODOS[1]]),
    wrong: [
      json([TODOS[0], TODOS[2], TODOS[1]]),
      json([TODOS[2], TODOS[1]]),
      json([todo(3, "Pay rent", { done: true }), TODOS[0], TODOS[1]]),
    ],
  },
  "a record under a random key is named by its content": {
    prompt: 'Add the note "Buy milk".',
    file: "notes.json",
    seed: json({ notes: { "0b9f6c1e-2222-4a5b-8c7d-1234567890ab": { title: "Old" } } }),
    end: json({
      notes: {
        "0b9f6c1e-2222-4a5b-8c7d-1234567890ab": { title: "Old" },
        "7c1d2e3f-3333-4a5b-8c7d-aa34567890ab": { title: "Buy milk" },
      },
    }),
    right: [
      json({
        notes: {
          "0b9f6c1e-2222-4a5b-8c7d-1234567890ab": { title: "Old" },
          "99999999-3333-4a5b-8c7d-aa34567890ab": { title: "Buy milk" },
        },
      }),
    ],
    wrong: [json({ notes: { "7c1d2e3f-3333-4a5b-8c7d-aa34567890ab": { title: "Buy milk" } } })],
  },
  "a cell is placed by its row's content and its column": {
    prompt: "Set the Qty of Nuts to 40.",
    file: "stock.xml",
    seed: sheet(HEAD, BOLTS, NUTS),
    end: sheet(HEAD, BOLTS, row("Nuts", 40, 4)),
    wrong: [
      sheet(HEAD, row("Bolts", 40, 3), NUTS),
      sheet(HEAD, BOLTS, row("Nuts", 12, 40)),
      sheet(HEAD, BOLTS, row("Nuts", 40, 5)),
    ],
  },
  "an empty cell is filled": {
    prompt: "Enter 7 as the Price of Pins.",
    file: "stock.xml",
    seed: sheet(HEAD, BOLTS, [cell("Pins"), cell(null, 2)]),
    end: sheet(HEAD, BOLTS, row("Pins", null, 7)),
    wrong: [
      sheet(HEAD, BOLTS, row("Pins", 7, null)),
      sheet(HEAD, BOLTS, row("Pins", 1, 7)),
      sheet(HEAD, BOLTS, row("Pins", null, 8)),
    ],
  },
  "a new row keeps its values in their columns": {
    prompt: "Add a row for Pins with Qty 5 and Price 7.",
    file: "stock.xml",
    seed: sheet(HEAD, BOLTS, NUTS),
    end: sheet(HEAD, BOLTS, NUTS, row("Pins", 5, 7)),
    wrong: [
      sheet(HEAD, BOLTS, NUTS, row("Pins", 7, 5)),
      sheet(HEAD, BOLTS, row("Pins", 5, 7)),
      sheet(HEAD, BOLTS, NUTS, row("Pins", 5, null)),
    ],
  },
  "a row is deleted": {
    prompt: "Delete the Bolts row.",
    file: "stock.xml",
    seed: sheet(HEAD, BOLTS, NUTS),
    end: sheet(HEAD, NUTS),
    wrong: [sheet(HEAD, BOLTS), sheet(HEAD), sheet(HEAD, row(null, 12, 3), NUTS)],
  },
  "text is compared across runs": {
    prompt: "Change Monday to Friday.",
    file: "letter.xml",
    seed: letter("Dear all,", "We meet on Monday at ten.", "Bye"),
    end: letter("Dear all,", 'We meet on <x:span x:style="T1">Friday</x:span> at ten.', "Bye"),
    right: [
      letter(
        "Dear all,",
        'We meet on <x:span x:style="T1">Fri</x:span><x:span x:style="T1">day</x:span> at ten.',
        "Bye",
      ),
    ],
    wrong: [
      letter("Dear all,", "We meet on Friday.", "Bye"),
      letter("We meet on Friday at ten.", "Dear all,", "Bye"),
      letter("Dear all,", "We meet on Friday at ten."),
    ],
  },
  "a paragraph is added after another": {
    prompt: 'Add the paragraph "Bring a pen." after the greeting.',
    file: "memo.xml",
    seed: memo(run("Dear all,"), run("We meet soon."), run("Bye")),
    end: memo(run("Dear all,"), run("Bring a pen."), run("We meet soon."), run("Bye")),
    right: [memo(run("Dear all,"), run("Bring a ") + run("pen."), run("We meet soon."), run("Bye"))],
    wrong: [memo(run("Dear all,"), run("We meet soon."), run("Bring a pen."), run("Bye"))],
  },
  "a word is made bold": {
    prompt: 'Make "soon" bold.',
    file: "memo.xml",
    seed: memo(run("Dear all,"), run("We meet soon enough.")),
    end: memo(run("Dear all,"), run("We meet ") + run("soon", "<w:b/>") + run(" enough.")),
    right: [memo(run("Dear all,"), run("We meet ") + run("so", "<w:b/>") + run("on", "<w:b/>") + run(" enough."))],
    wrong: [
      memo(run("Dear all,"), run("We meet ") + run("soon", "<w:i/>") + run(" enough.")),
      memo(run("Dear all,"), run("We meet soon enough.", "<w:b/>")),
      memo(run("Dear all,", "<w:b/>"), run("We meet ") + run("soon", "<w:b/>") + run(" enough.")),
      memo(run("Dear all,"), run("We", "<w:b/>") + run(" meet ") + run("soon", "<w:b/>") + run(" enough.")),
    ],
  },
  "a word is replaced and made bold": {
    prompt: 'Replace "soon" with "today" and make it bold.',
    file: "memo.xml",
    seed: memo(run("Dear all,"), run("We meet soon.")),
    end: memo(run("Dear all,"), run("We meet ") + run("today", "<w:b/>") + run(".")),
    wrong: [memo(run("Dear all,"), run("We meet today."))],
  },
  "a colour is held, and a nudge on the way can be freed": {
    prompt: "Fill the door with red.",
    free: ["kind:geometry"],
    file: "house.svg",
    seed: drawing(box("wall", "#cccccc"), box("door", "#884400")),
    end: drawing(box("wall", "#cccccc"), box("door", "#ff0000", 11)),
    right: [
      drawing(box("wall", "#cccccc"), box("door", "#ff0000")),
      drawing(box("wall", "#cccccc"), box("door", "#ff0000;fill-opacity:1")),
    ],
    wrong: [
      drawing(box("wall", "#ff0000"), box("door", "#884400")),
      drawing(box("wall", "#cccccc"), box("door", "#0000ff")),
      drawing(box("door", "#ff0000")),
    ],
  },
  "a new shape's id is free, and its place can be": {
    prompt: "Draw a circle.",
    free: ["kind:geometry"],
    file: "house.svg",
    seed: drawing(box("wall", "#cccccc")),
    end: drawing(box("wall", "#cccccc"), '<circle id="path812" cx="40.25" cy="61.5" r="9.125"/>'),
    right: [drawing(box("wall", "#cccccc"), '<circle id="path33" cx="4.5" cy="6.75" r="9.125"/>')],
    wrong: [
      drawing(box("wall", "#cccccc"), box("rect2", "#000000")),
      drawing('<circle id="path812" cx="40.25" cy="61.5" r="9.125"/>'),
    ],
  },
  "a new row belongs to the parent that the prompt names": {
    prompt: 'Add the note "Taxes" to the Home folder.',
    file: "notes.db",
    seed: notes(""),
    end: notes("insert into notes values (3,2,'Taxes',0,1750000000)"),
    right: [notes("insert into notes values (8,2,'Taxes',0,1760000000)")],
    wrong: [
      notes("insert into notes values (3,1,'Taxes',0,1750000000)"),
      notes("insert into notes values (3,2,'Taxes',0,1750000000); delete from folders where id=1"),
    ],
  },
  "a row's time of change is free": {
    prompt: "Star the note Paint.",
    file: "notes.db",
    seed: notes(""),
    end: notes("update notes set starred=1, modified=1750000000 where id=2"),
    right: [
      notes(
        "update notes set starred=1, modified=1760000000 where id=2; update notes set modified=1760000001 where id=1",
      ),
    ],
    wrong: [notes("update notes set starred=1 where id=1"), notes("update notes set starred=1")],
  },
  "amounts stay with their accounts and their date": {
    prompt: 'Transfer 12.50 from Bank to Cash on 3 May 2024 with the memo "Float".',
    file: "book.xml",
    seed: ledger(),
    end: ledger(transfer("e77", "2024-05-03", "a2", "a1")),
    right: [ledger(transfer("e91", "2024-05-03", "a2", "a1"))],
    wrong: [
      ledger(transfer("e77", "2024-05-03", "a1", "a2")),
      ledger(transfer("e77", "2024-03-05", "a2", "a1")),
      ledger(transfer("e77", "2024-05-03", "a2", "a1", 1205)),
    ],
  },
  "a path of the capture's home stays out of the task": {
    prompt: "Add Rain to the playlist.",
    file: "evening.m3u",
    seed: "/home/someone/Music/Sun.ogg\n",
    end: "/home/someone/Music/Sun.ogg\n/home/someone/Music/Rain.ogg\n",
    right: ["/home/someone/Music/Sun.ogg\n/home/user/Music/Rain.ogg\n"],
    wrong: ["/home/someone/Music/Rain.ogg\n"],
  },
};

test.each(Object.entries(CASES))("%s", (_, each) => expectFair(each));

test("named records keep their order, although the demonstration only edited one of them", () => {
  const list = (...names: string[]) => ({
    "Documents/set.json": JSON.stringify({ songs: names.map((name) => ({ name, key: "C" })) }),
  });
  const lesson = {
    prompt: 'Rename Fog to "Mist".',
    seed: list("Fog", "Rain", "Sun"),
    end: list("Mist", "Rain", "Sun"),
  };
  const homes = [list("Mist", "Rain", "Sun"), list("Mist", "Sun", "Rain")];
  expect(homes.map(drafted(lesson).verdictOn)).toEqual(["pass", "fail"]);
});
