import { expect, test } from "bun:test";
import { strToU8, zipSync } from "fflate";
import { database, drafted, type Files } from "../support/drafting";

// Requests of several parts, and requests in other words than the file's. Each has an idle run and a replay.

type Content = Files[string];
type Home = Content | Files;
interface Lesson {
  prompt: string;
  /** The choices that the prompt leaves open. */
  free?: string[];
  file?: string;
  seed: Home;
  end: Home;
  idle?: Home;
  replay?: Home;
  right?: Record<string, Home>;
  wrong?: Record<string, Home>;
}

function fair(
  name: string,
  { prompt, free, file = "", seed, end, idle = seed, replay = end, right = {}, wrong = {} }: Lesson,
) {
  const files = (home: Home): Files =>
    home && typeof home === "object" && !(home instanceof Uint8Array)
      ? home
      : { [file.startsWith(".") ? file : `Documents/${file}`]: home };
  test(name, () => {
    const draft = drafted({
      prompt,
      free,
      day: "2026-12-25T10:00:00Z",
      seed: files(seed),
      end: files(end),
      idles: [files(idle)],
      replays: [files(replay)],
    });
    const without = (verdict: string, homes: Record<string, Home>) =>
      Object.keys(homes).filter((each) => draft.verdictOn(files(homes[each])) !== verdict);
    expect({ failed: without("pass", { end, ...right }), passed: without("fail", { seed, ...wrong }) }).toEqual({
      failed: [],
      passed: [],
    });
  });
}

const lines = (...each: string[]) => `${each.join("\n")}\n`;
const json = (v: unknown) => JSON.stringify(v, null, 1);
const zipped = (e: Record<string, string>) =>
  zipSync(Object.fromEntries(Object.entries(e).map(([n, t]) => [n, strToU8(t)])));
const odf = (kind: string, body: string) =>
  zipped({
    "content.xml": `<office:document-content><office:automatic-styles><style:style style:name="B"><style:text-properties fo:font-weight="bold"/></style:style><style:style style:name="I"><style:text-properties fo:font-style="italic"/></style:style><style:style style:name="C"><style:paragraph-properties fo:text-align="center"/></style:style><style:style style:name="R"><style:paragraph-properties fo:text-align="end"/></style:style></office:automatic-styles><office:body><office:${kind}>${body}</office:${kind}></office:body></office:document-content>`,
  });
const odt = (...b: string[]) => odf("text", b.join(""));
const paragraph = (t: string, s = "Standard") => `<text:p text:style-name="${s}">${t}</text:p>`;
const heading = (t: string) => `<text:h text:style-name="Heading_20_1" text:outline-level="1">${t}</text:h>`;
const span = (t: string, s: string) => `<text:span text:style-name="${s}">${t}</text:span>`;
type Cell = string | number | { f?: string; v: number | string; s?: string };
const cell = (c: Cell): string => {
  const { f, v, s } = typeof c === "object" ? c : ({ v: c } as Exclude<Cell, string | number>);
  return v === ""
    ? "<table:table-cell/>"
    : `<table:table-cell${s ? ` table:style-name="${s}"` : ""}${f ? ` table:formula="of:=${f}"` : ""} ${typeof v === "number" ? `office:value-type="float" office:value="${v}"` : 'office:value-type="string"'}><text:p>${v}</text:p></table:table-cell>`;
};
const ods = (...rows: Cell[][]) =>
  odf(
    "spreadsheet",
    `<table:table table:name="Sheet1">${rows.map((r) => `<table:table-row>${r.map(cell).join("")}</table:table-row>`).join("")}</table:table>`,
  );
const ics = (...events: string[][]) =>
  [
    "BEGIN:VCALENDAR",
    "VERSION:2.0",
    ...events.flatMap((e) => ["BEGIN:VEVENT", ...e, "END:VEVENT"]),
    "END:VCALENDAR",
    "",
  ].join("\r\n");
const event = (uid: string, title: string, from: string, to: string, ...more: string[]) => [
  `UID:${uid}`,
  `SUMMARY:${title}`,
  `DTSTART:${from}`,
  `DTEND:${to}`,
  ...more,
];
const OLD = event("a1", "Yoga", "20270110T080000", "20270110T090000");
const RC = ".config/app/app.ini";
const HEAD = ["Item", "Count", "Price"],
  BOLTS = ["Bolts", 20, 3],
  NUTS = ["Nuts", 5, 2];
const BODY = [heading("Garden"), paragraph("We meet in May."), heading("Tools"), paragraph("Bring gloves.")];

const ini = (o: Record<string, string>) =>
  lines(
    "[Editor]",
    ...Object.entries({
      font: "Monospace 10",
      tab_width: "8",
      wrap: "false",
      scheme: "classic",
      line_numbers: "false",
      autosave_interval: "10",
      search_wrap: "true",
      recent_limit: "10",
      cursor_blink: "true",
      ...o,
    }).map(([k, v]) => `${k}=${v}`),
  );
const tasks = (rows: string) =>
  database(
    `create table tasks(id integer primary key,title text,due text,priority int,done int,starred int); insert into tasks values (1,'Buy milk','2027-01-03',1,0,0),(2,'Call bank','2027-01-04',2,1,1)${rows}`,
  );
const note = (t: string) =>
  json({
    notes: [
      { id: 1, title: "Shop", body: t },
      { id: 2, title: "Work", body: "x" },
    ],
  });
const playlist = (...t: string[]) => json({ tracks: t.map((title) => ({ title, file: `/m/${title}.ogg` })) });
const vcf = (...c: string[][]) =>
  `${c.flatMap((e) => ["BEGIN:VCARD", "VERSION:3.0", ...e, "END:VCARD"]).join("\r\n")}\r\n`;
const total = (v: Cell) => ["Total", v];
const stamped = (a: string) =>
  database(
    `create table tasks(id integer primary key,title text,completed_at text,count int,position int); insert into tasks values ${a}`,
  );
const idleIni = ini({ last_run: "77" });
for (const [prompt, b] of [
  ["Turn on line numbers and indent by 4 spaces.", { tab_width: "4" }],
  ["Turn on line numbers and make the font bigger.", { font: "Monospace 14" }],
  ["Turn on line numbers and save automatically every 5 minutes.", { autosave_interval: "5" }],
  ["Turn on line numbers and keep long lines inside the window.", { wrap: "true" }],
  ["Turn on line numbers, switch to the dark theme.", { scheme: "oblivion" }],
  ["Turn on line numbers and stop the caret from blinking.", { cursor_blink: "false" }],
] as const)
  fair(`both settings count: ${prompt}`, {
    prompt,
    file: RC,
    seed: ini({}),
    idle: idleIni,
    end: ini({ line_numbers: "true", ...b }),
    wrong: { onlyFirst: ini({ line_numbers: "true" }) },
  });

fair("a setting in other words counts beside a document", {
  prompt: "In a.txt change Birch to Maple, and use the dark theme.",
  seed: { "Documents/a.txt": lines("Room Birch"), [RC]: ini({}) },
  end: { "Documents/a.txt": lines("Room Maple"), [RC]: ini({ scheme: "oblivion" }) },
  wrong: { docOnly: { "Documents/a.txt": lines("Room Maple") } },
});

fair("so does a switch", {
  prompt: "In a.txt change Birch to Maple, and set the editor to wrap long text.",
  seed: { "Documents/a.txt": lines("Room Birch"), [RC]: ini({}) },
  end: { "Documents/a.txt": lines("Room Maple"), [RC]: ini({ wrap: "true" }) },
  wrong: { docOnly: { "Documents/a.txt": lines("Room Maple") } },
});

fair("a new record keeps a grade that no other has", {
  prompt: 'Add an urgent task "Dentist".',
  file: "t.db",
  seed: tasks(""),
  end: tasks(",(3,'Dentist',null,3,0,0)"),
  wrong: { low: tasks(",(3,'Dentist',null,1,0,0)") },
});

fair("3 pm is a stated time", {
  prompt: 'Add a task "Dentist" due 14 January 2027 at 3 pm.',
  file: "t.db",
  seed: tasks(""),
  end: tasks(",(3,'Dentist','2027-01-14 15:00',1,0,0)"),
  wrong: { hour: tasks(",(3,'Dentist','2027-01-14 09:00',1,0,0)") },
});

fair("a new event keeps its repeat", {
  prompt: 'Add an event "Dentist" on 14 January 2027 at 15:00 for one hour, repeating every week.',
  file: "c.ics",
  seed: ics(OLD),
  end: ics(OLD, event("b2", "Dentist", "20270114T150000", "20270114T160000", "RRULE:FREQ=WEEKLY")),
  wrong: {
    once: ics(OLD, event("b2", "Dentist", "20270114T150000", "20270114T160000")),
    long: ics(OLD, event("b2", "Dentist", "20270114T150000", "20270114T190000", "RRULE:FREQ=WEEKLY")),
  },
});

fair("a new event keeps its reminder", {
  prompt: 'Add an event "Dentist" on 14 January 2027 at 15:00 with a reminder 30 minutes before.',
  file: "c.ics",
  seed: ics(OLD),
  end: ics(
    OLD,
    event(
      "b2",
      "Dentist",
      "20270114T150000",
      "20270114T160000",
      "BEGIN:VALARM",
      "ACTION:DISPLAY",
      "TRIGGER:-PT30M",
      "END:VALARM",
    ),
  ),
  wrong: { none: ics(OLD, event("b2", "Dentist", "20270114T150000", "20270114T160000")) },
});

fair("a new number keeps its kind", {
  prompt: "Add the mobile number 555 0142 to Ada Berg.",
  file: "c.vcf",
  seed: vcf(["UID:1", "FN:Ada Berg"], ["UID:2", "FN:Bo Dahl"]),
  end: vcf(["UID:1", "FN:Ada Berg", "TEL;TYPE=CELL:555 0142"], ["UID:2", "FN:Bo Dahl"]),
  wrong: { fax: vcf(["UID:1", "FN:Ada Berg", "TEL;TYPE=FAX:555 0142"], ["UID:2", "FN:Bo Dahl"]) },
});

fair("a line that gains the day's date is a change", {
  prompt: 'Mark "Call bank" as done.',
  file: "todo.txt",
  seed: lines("Buy milk", "Call bank"),
  end: lines("Buy milk", "x 2026-12-25 Call bank"),
  replay: lines("Buy milk", "x 2027-02-03 Call bank"),
  right: { later: lines("Buy milk", "x 2027-03-01 Call bank") },
  wrong: { other: lines("x 2026-12-25 Buy milk", "Call bank") },
});

fair("so it is beside another change", {
  prompt: 'Mark "Call bank" as done and add "Pay rent".',
  file: "todo.txt",
  seed: lines("Buy milk", "Call bank", "Walk"),
  end: lines("Buy milk", "x 2026-12-25 Call bank", "Walk", "Pay rent"),
  replay: lines("Buy milk", "x 2027-02-03 Call bank", "Walk", "Pay rent"),
  wrong: {
    notDone: lines("Buy milk", "Call bank", "Walk", "Pay rent"),
    deleted: lines("Buy milk", "Walk", "Pay rent"),
  },
});

fair("a record that is marked by a time must have one", {
  prompt: 'Mark "Call bank" as done and delete "Walk".',
  file: "t.db",
  seed: stamped("(1,'Buy milk',null,1,1),(2,'Call bank',null,1,2),(3,'Walk',null,1,3)"),
  end: stamped("(1,'Buy milk',null,1,1),(2,'Call bank','2026-12-25 10:00:03',1,2)"),
  replay: stamped("(1,'Buy milk',null,1,1),(2,'Call bank','2027-02-03 11:00:07',1,2)"),
  wrong: {
    notDone: stamped("(1,'Buy milk',null,1,1),(2,'Call bank',null,1,2)"),
    other: stamped("(1,'Buy milk','2026-12-25 10:00:03',1,1),(2,'Call bank',null,1,2)"),
  },
});

fair("that may be the whole task", {
  prompt: 'Mark "Call bank" as done.',
  file: "t.db",
  seed: stamped("(1,'Buy milk',null,1,1),(2,'Call bank',null,1,2)"),
  end: stamped("(1,'Buy milk',null,1,1),(2,'Call bank','2026-12-25 10:00:03',1,2)"),
  replay: stamped("(1,'Buy milk',null,1,1),(2,'Call bank','2027-02-03 11:00:07',1,2)"),
});

fair("a new paragraph keeps the alignment that was asked for", {
  prompt: 'Add the line "See you there" at the end and centre it.',
  file: "l.odt",
  seed: odt(...BODY),
  end: odt(...BODY, paragraph("See you there", "C")),
  wrong: { left: odt(...BODY, paragraph("See you there")), right: odt(...BODY, paragraph("See you there", "R")) },
});

fair("so does a new cell", {
  prompt: "Add a row for Clamps with count 7 and price 4, and centre its name.",
  file: "o.ods",
  seed: ods(HEAD, BOLTS, NUTS),
  end: ods(HEAD, BOLTS, NUTS, [{ v: "Clamps", s: "C" }, 7, 4]),
  wrong: { plain: ods(HEAD, BOLTS, NUTS, ["Clamps", 7, 4]) },
});

fair("new words keep their emphasis", {
  prompt: 'Change "May" to "June" and italicise it.',
  file: "l.odt",
  seed: odt(...BODY),
  end: odt(BODY[0], paragraph(`We meet in ${span("June", "I")}.`), BODY[2], BODY[3]),
  wrong: { plain: odt(BODY[0], paragraph("We meet in June."), BODY[2], BODY[3]) },
});

fair("a reworded paragraph keeps its other formatting", {
  prompt: 'Change "May" to "June".',
  file: "l.odt",
  seed: odt(heading("Garden"), paragraph(`We ${span("must", "B")} meet in May.`)),
  end: odt(heading("Garden"), paragraph(`We ${span("must", "B")} meet in June.`)),
  wrong: { boldLost: odt(heading("Garden"), paragraph("We must meet in June.")) },
});

fair("a new paragraph is in the section that is named", {
  prompt: 'In the Garden section, add the sentence "Tea is served." as a new paragraph.',
  file: "l.odt",
  seed: odt(...BODY),
  end: odt(BODY[0], BODY[1], paragraph("Tea is served."), BODY[2], BODY[3]),
  wrong: { otherSection: odt(...BODY, paragraph("Tea is served.")) },
});

fair("so is a new line, below other prose", {
  prompt: 'Add "- tea" to the Drinks section.',
  file: "a.md",
  seed: lines("# Drinks", "", "For the party:", "- milk", "", "# Food", "", "- bread"),
  end: lines("# Drinks", "", "For the party:", "- milk", "- tea", "", "# Food", "", "- bread"),
  wrong: { food: lines("# Drinks", "", "For the party:", "- milk", "", "# Food", "", "- bread", "- tea") },
});

fair("a new line of a table is below its header", {
  prompt: "Add a row for Clamps with count 7.",
  file: "o.csv",
  seed: lines("Item,Count", "Bolts,20"),
  end: lines("Item,Count", "Bolts,20", "Clamps,7"),
  wrong: { aboveHeader: lines("Clamps,7", "Item,Count", "Bolts,20") },
});

fair("a new row whose position is freed may stand anywhere, once", {
  free: ["kind:position"],
  prompt: "Add a row for Clamps with count 7 and price 4.",
  file: "o.ods",
  seed: ods(HEAD, BOLTS, NUTS),
  end: ods(HEAD, BOLTS, NUTS, ["Clamps", 7, 4]),
  right: { mid: ods(HEAD, BOLTS, ["Clamps", 7, 4], NUTS) },
  wrong: {
    othersSwapped: ods(HEAD, NUTS, BOLTS, ["Clamps", 7, 4]),
    twice: ods(HEAD, BOLTS, NUTS, ["Clamps", 7, 4], ["Clamps", 7, 4]),
  },
});

fair("alphabetical order is a place", {
  prompt: 'Add "Cora" to the list, keeping it in alphabetical order.',
  file: "g.txt",
  seed: lines("Ada", "Bo", "Dan"),
  end: lines("Ada", "Bo", "Cora", "Dan"),
  wrong: { end: lines("Ada", "Bo", "Dan", "Cora") },
});

fair("a text of several lines counts whole when a place is given", {
  prompt: 'Add the line "tea" at the end of the note Shop.',
  file: "n.json",
  seed: note("milk\neggs"),
  end: note("milk\neggs\ntea"),
  wrong: { top: note("tea\nmilk\neggs"), junk: note("milk\neggs\ntea\njunk"), near: note("milk\neggs\nsteak") },
});

fair("and when a line of it changes", {
  prompt: "In the note Shop change the eggs from 6 to 12.",
  file: "n.json",
  seed: note("milk: 1\neggs: 6"),
  end: note("milk: 1\neggs: 12"),
  wrong: { near: note("milk: 1\neggs: 120") },
});

fair("a formula that replaces a number gives the same result", {
  prompt: "Replace the typed total in B4 by a formula that sums the counts.",
  file: "o.ods",
  seed: ods(HEAD, BOLTS, NUTS, ["Total", 25]),
  end: ods(HEAD, BOLTS, NUTS, ["Total", { f: "SUM([.B2:.B3])", v: 25 }]),
  wrong: { off: ods(HEAD, BOLTS, NUTS, ["Total", { f: "SUM([.C2:.C3])", v: 5 }]) },
});

fair("a formula that must change is not the old one", {
  prompt: "Make the reference in B4 absolute and change the price of Nuts to 9.",
  file: "o.ods",
  seed: ods(HEAD, BOLTS, NUTS, total({ f: "[.B2]", v: 20 })),
  end: ods(HEAD, BOLTS, ["Nuts", 5, 9], total({ f: "[.$B$2]", v: 20 })),
  wrong: { half: ods(HEAD, BOLTS, ["Nuts", 5, 9], total({ f: "[.B2]", v: 20 })) },
});

fair("an empty line that is asked for counts", {
  prompt: "Fix the typo in the first line and put an empty line before the signature.",
  file: "a.txt",
  seed: lines("Helo Ada", "See you soon.", "Bo"),
  end: lines("Hello Ada", "See you soon.", "", "Bo"),
  wrong: { noBlank: lines("Hello Ada", "See you soon.", "Bo") },
});

fair("blank lines may not all go", {
  prompt: 'Add "- tea" to the Drinks section.',
  file: "a.md",
  seed: lines("# Drinks", "", "- milk", "", "# Food", "", "First para.", "", "Second para."),
  end: lines("# Drinks", "", "- milk", "- tea", "", "# Food", "", "First para.", "", "Second para."),
  wrong: { joined: lines("# Drinks", "- milk", "- tea", "# Food", "First para.", "Second para.") },
});

fair("empty lines that must go count beside another change", {
  prompt: "Change Birch to Maple and remove the empty lines.",
  file: "a.txt",
  seed: lines("Room Birch", "", "At ten", "", "Tea"),
  end: lines("Room Maple", "At ten", "Tea"),
  wrong: { half: lines("Room Maple", "", "At ten", "", "Tea") },
});

fair("alphabetizing counts beside an addition", {
  prompt: 'Add "Delta" and alphabetize the playlist.',
  file: "p.json",
  seed: playlist("Gamma", "Beta", "Alpha"),
  end: playlist("Alpha", "Beta", "Delta", "Gamma"),
  wrong: { noMove: playlist("Gamma", "Beta", "Alpha", "Delta") },
});

fair("a tab's width is a preference", {
  prompt: "Turn on line numbers.",
  file: RC,
  seed: ini({}),
  idle: idleIni,
  end: ini({ line_numbers: "true" }),
  wrong: { tab: ini({ line_numbers: "true", tab_width: "2" }) },
});

fair("an exported file is of its kind", {
  prompt: "Export l.odt as l.pdf.",
  seed: { "Documents/l.odt": odt(...BODY) },
  file: "l.pdf",
  end: new Uint8Array([37, 80, 68, 70, 45, 49, 0, 255, 1, 2]),
  wrong: { empty: "", odt: odt(...BODY) },
});

fair("so may new lines beside a removal", {
  free: ["kind:position"],
  prompt: 'Add "tea" and "jam" to the list, and remove "milk".',
  file: "g.txt",
  seed: lines("milk", "eggs", "rice"),
  end: lines("eggs", "rice", "tea", "jam"),
  right: { order: lines("eggs", "rice", "jam", "tea"), inPlace: lines("tea", "jam", "eggs", "rice") },
});

fair("and a new line of a table", {
  free: ["kind:position"],
  prompt: "Add a guest with first name Cora and last name Lund.",
  file: "g.csv",
  seed: lines("first,last", "Ada,Berg", "Bo,Dahl"),
  end: lines("first,last", "Ada,Berg", "Bo,Dahl", "Cora,Lund"),
  right: { mid: lines("first,last", "Ada,Berg", "Cora,Lund", "Bo,Dahl") },
});

fair("an empty paragraph at the very end is no damage", {
  prompt: 'Add the line "See you" at the end.',
  file: "l.odt",
  seed: odt(...BODY),
  end: odt(...BODY, paragraph("See you")),
  right: {
    enter: odt(...BODY, paragraph("See you"), paragraph("")),
  },
  wrong: { heading: odt(...BODY, heading("See you")) },
});

fair("a deleted paragraph is gone, and its neighbours stay", {
  prompt: 'Delete the sentence "We meet in May."',
  file: "l.odt",
  seed: odt(...BODY),
  end: odt(BODY[0], BODY[2], BODY[3]),
  wrong: { other: odt(BODY[0], BODY[1], BODY[2]) },
});

fair("a new text holds what follows its stated heading", {
  prompt: 'Create summary.txt with the heading "Unpaid" followed by the customers who have not paid.',
  seed: { "Documents/orders.csv": lines("name,paid", "Ada,no", "Bo,yes", "Cy,no") },
  file: "summary.txt",
  end: lines("Unpaid", "Ada", "Cy"),
  wrong: { headingOnly: lines("Unpaid"), oneMissing: lines("Unpaid", "Ada") },
});

fair("so does a new table", {
  prompt: 'Write the unpaid orders to due.csv, with the header "name,sum".',
  seed: { "Documents/orders.ods": ods(HEAD, BOLTS) },
  file: "due.csv",
  end: lines("name,sum", "Ada,40", "Cy,75"),
  wrong: { headerOnly: lines("name,sum") },
});

fair("and a new office document", {
  prompt: 'Write a new document note.odt with the heading "Unpaid" followed by the customers who have not paid.',
  seed: { "Documents/o.txt": "x\n" },
  file: "note.odt",
  end: odt(heading("Unpaid"), paragraph("Ada"), paragraph("Cy")),
  wrong: { headingOnly: odt(heading("Unpaid")), wrongName: odt(heading("Unpaid"), paragraph("Bo")) },
});
