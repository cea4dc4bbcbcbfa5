import { expect, test } from "bun:test";
import { database, drafted } from "../support/drafting";

const [NOTE, SETTINGS] = ["Documents/meeting.txt", ".config/app/app.conf"];
const note = (room: string, time = "ten") => ({ [NOTE]: `Meeting\nRoom: ${room}\nAt ${time}\n` });
const settings = (keys: Record<string, unknown>) => ({
  [SETTINGS]: `[main]\n${Object.entries({ numbers: false, wrap: false, ...keys })
    .map((pair) => pair.join("="))
    .join("\n")}\n`,
});
const NUMBERS = settings({ numbers: true });
const ROOM_AND_SETTING = {
  prompt: "Change the room to Maple, and turn on line numbers.",
  typed: ["Maple"],
  seed: { ...note("Birch"), ...settings({}) },
  end: { ...note("Maple"), ...NUMBERS },
};

test("each group of steps is a goal, and damage takes the score away", () => {
  const { goals, scoreOf } = drafted({ ...ROOM_AND_SETTING, omits: [NUMBERS, note("Maple")] });
  expect(goals.map(({ description }) => description)).toEqual([
    'Documents/meeting.txt: "Room: Birch" becomes "Room: Maple".',
    "app.conf: numbers is true.",
  ]);
  const homes = [
    {},
    note("Maple"),
    NUMBERS,
    { ...note("Oak"), ...NUMBERS },
    ROOM_AND_SETTING.end,
    { ...note("Maple", "six"), ...NUMBERS },
    { ...note("Maple"), ...settings({ numbers: true, wrap: true }) },
  ];
  expect(homes.map(scoreOf)).toEqual([0, 0.5, 0.5, 0.5, 1, 0, 0]);
});

test("without omit probes the task is one goal", () => {
  const { goals, scoreOf } = drafted(ROOM_AND_SETTING);
  expect([goals.length, scoreOf(note("Maple"))]).toEqual([1, 0]);
});

test("two goals in one document score apart, and a total that follows from both is held", () => {
  const bill = (rent: number, gas: number, total = rent + gas) => ({
    "Documents/bill.json": JSON.stringify({ rent, gas, total, owner: "Ada" }),
  });
  const { goals, scoreOf } = drafted({
    prompt: "Make the rent 950 and the gas 45.",
    seed: bill(900, 40),
    end: bill(950, 45),
    omits: [bill(900, 45), bill(950, 40)],
  });
  expect(goals).toHaveLength(2);
  expect([bill(900, 40), bill(950, 40), bill(900, 45), bill(950, 45)].map(scoreOf)).toEqual([0, 0.5, 0.5, 1]);
  expect(scoreOf(bill(950, 45, 7))).toBe(0);
});

test("new rows are goals of their own, whichever id each gets", () => {
  const books = (...titles: string[]) => ({
    "Documents/a.db": database(
      `create table t(id integer primary key, title); insert into t(title) values ${["Old", ...titles].map((title) => `('${title}')`)}`,
    ),
  });
  const lesson = { prompt: 'Add "Dune" and "Emma".', seed: books(), end: books("Dune", "Emma") };
  const { scoreOf } = drafted({ ...lesson, omits: [books("Emma"), books("Dune")] });
  const homes = [books(), books("Emma"), books("Dune"), books("Emma", "Dune"), books("Dune", "Emma", "Junk")];
  expect(homes.map(scoreOf)).toEqual([0, 0.5, 0.5, 1, 0]);
});

test("a prior does not free the only effect of a group of steps", () => {
  const end = { ...note("Maple"), ...settings({ last_view: "details" }) };
  const lesson = { ...ROOM_AND_SETTING, end };
  expect(drafted(lesson).verdictOn(note("Maple"))).toBe("pass");
  const probed = drafted({ ...lesson, omits: [settings({ last_view: "details" }), note("Maple")] });
  expect([probed.verdictOn(note("Maple")), probed.verdictOn(end)]).toEqual(["fail", "pass"]);
});

test("nor a typed value, unless it served to find something", () => {
  const end = { ...note("Maple"), ...settings({ window_width: 900, last_search: "Birch" }) };
  const { verdictOn } = drafted({ ...ROOM_AND_SETTING, end, typed: ["Birch", "Maple", "900"] });
  const homes = [settings({ window_width: 900 }), settings({ window_width: 800, last_search: "Birch" })];
  expect(homes.map((home) => verdictOn({ ...note("Maple"), ...home }))).toEqual(["pass", "fail"]);
});

test("the prompt's wording changes no check", () => {
  const prompts = [
    "Raum auf Maple ändern, Zeilennummern einschalten.",
    "Save before you finish, anywhere you like.",
    "",
  ];
  for (const prompt of prompts)
    expect(drafted({ ...ROOM_AND_SETTING, prompt }).checks).toEqual(drafted(ROOM_AND_SETTING).checks);
});

test("defaults that a dialog writes out, whichever field is left out, may be missing but not other", () => {
  const palette = (red: string) => `[colors]\nred=${red}\nblue=b2\ngreen=c3\nblack=d4\nwhite=e5\n`;
  const home = (lines: number, away: string, colors = palette("a1")) => ({
    ".config/app/app.conf": `[main]\nlines=${lines}\naway=${away}\n${colors}`,
  });
  const lesson = {
    prompt: 'Keep 900 lines, and say "Soon".',
    seed: home(500, "Busy", ""),
    end: home(900, "Soon"),
    omits: [home(500, "Soon"), home(900, "Busy")],
  };
  const homes = [home(900, "Soon", ""), home(900, "Soon", palette("f6")), home(900, "Busy", "")];
  expect(homes.map(drafted({ ...lesson, omitsEveryGroup: true }).scoreOf)).toEqual([1, 0, 0.5]);
  // A group whose probe went astray may have chosen those colours.
  expect(drafted(lesson).verdictOn(homes[0])).toBe("fail");
});

test("a dialog's option is remembered state when leaving it out changes too much of the document", () => {
  const home = (text: string, scope: string) => ({
    "Documents/a.txt": text,
    ".config/app/app.conf": `[dialog]\nscope=${scope}\n`,
  });
  const [seed, end] = [home("a\nb\n", "all"), home("a\nB\n", "selection")];
  const lesson = { prompt: "Capitalise the second line.", seed, end, replays: [end] };
  const otherWay = home("a\nB\n", "all");
  expect(drafted({ ...lesson, omits: [home("A\nB\n", "all")] }).verdictOn(otherWay)).toBe("pass");
  expect(drafted({ ...lesson, omits: [otherWay] }).verdictOn(otherWay)).toBe("fail");
});

test("where each run writes another selection of defaults, they may be missing but not other, and a setting elsewhere counts", () => {
  const home = (keys: string, wrap: boolean, value = "on") => ({
    [SETTINGS]: `[main]\nwrap=${wrap}\n[builtin]\n${[...keys].map((key) => `${key}${key}=${value}\n`).join("")}`,
  });
  const lesson = { prompt: "Wrap long lines.", seed: home("", false), end: home("abcdefg", true) };
  const { verdictOn } = drafted({ ...lesson, replays: [home("ghijklm", true)] });
  expect([home("ahm", true), home("ahm", true, "off"), home("abcdefg", false)].map(verdictOn)).toEqual([
    "pass",
    "fail",
    "fail",
  ]);
});

test("the files of a LevelDB are no notes, unless one alone holds what was typed", () => {
  const store = (number: number, text = "") => ({
    [`.config/app/db/00000${number}.log`]: text,
    ".config/app/db/CURRENT": `MANIFEST-00000${number}\n`,
  });
  const lesson = { prompt: 'Change the room to "Maple".', seed: { ...note("Birch"), ...store(3) } };
  const beside = drafted({ ...lesson, end: { ...note("Maple"), ...store(6) } });
  expect(beside.verdictOn({ ...note("Maple"), ...store(8, "other") })).toBe("pass");
  const inside = drafted({ ...lesson, end: { ...note("Birch"), ...store(6, "room Maple") } });
  expect(
    [store(6, "room Maple"), store(6, "room Oak")].map((each) => inside.verdictOn({ ...note("Birch"), ...each })),
  ).toEqual(["pass", "fail"]);
});

test("a mark that the application has not yet exited is no damage", () => {
  const home = (room: string, exit_type: string) => ({ ...note(room), ...settings({ exit_type }) });
  const lesson = { prompt: "Change the room to Maple.", seed: home("Birch", "Normal"), end: home("Maple", "Normal") };
  expect(drafted(lesson).verdictOn(home("Maple", "Crashed"))).toBe("pass");
});

test("a default that every idle run writes is not required for equalling a typed key", () => {
  const stock = settings({ mass: "3.00" });
  const idle = { ...note("Birch"), ...stock };
  const lesson = { prompt: "Change the room.", typed: ["3", "Maple"], seed: note("Birch"), idles: [idle, idle] };
  expect(drafted({ ...lesson, end: { ...note("Maple"), ...stock } }).verdictOn(note("Maple"))).toBe("pass");
});

test("one more file in a hidden folder of like files is damage, whether the task adds one or changes one", () => {
  const session = (name: string, host: string) => ({ [`.config/app/sessions/${name}`]: `Host=${host}\nPort=22\n` });
  const end = session("office", "office.example");
  for (const seed of [note("Birch"), session("office", "old.example")]) {
    const { verdictOn } = drafted({ prompt: 'Save "office.example".', seed, end, replays: [end] });
    expect([end, { ...end, ...session("Default", "office.example") }].map(verdictOn)).toEqual(["pass", "fail"]);
  }
});

test("a new key that says it has the default is not required, unless leaving out some steps loses it", () => {
  const [both, style] = [{ numbers: true, wrap: true }, "System's default"];
  const lesson = {
    prompt: "Number and wrap.",
    seed: settings({}),
    end: settings({ ...both, style }),
    omitsEveryGroup: true,
  };
  const omits = [settings({ numbers: true, style }), settings({ wrap: true, style })];
  expect(drafted({ ...lesson, omits }).verdictOn(settings(both))).toBe("pass");
  expect(drafted({ ...lesson, omits: [...omits, settings(both)] }).verdictOn(settings(both))).toBe("fail");
});

test("a file without a view is held to its bytes, apart from a time that the replay wrote otherwise", () => {
  const data = (time: string, value: string) => ({ "Documents/a.dat": `\0\x01${time}${"\0".repeat(200)}${value}` });
  const lesson = { prompt: "Correct it.", seed: data("09:00:00", "250"), end: data("10:15:07", "125") };
  const { verdictOn, notes } = drafted({ ...lesson, replays: [data("17:16:27", "125")] });
  const homes = [data("23:59:59", "125"), data("23:59:59", "126"), data("23:59:59", "1250")];
  expect(homes.map(verdictOn)).toEqual(["pass", "fail", "fail"]);
  expect(notes.map(({ code }) => code)).toContain("binary_file");
});
