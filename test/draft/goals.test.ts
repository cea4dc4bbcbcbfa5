import { expect, test } from "bun:test";
import { database, drafted } from "../support/drafting";
import { NUMBERS, note, settings } from "../support/meeting-home";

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
