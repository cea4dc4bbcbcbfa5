import { expect, test } from "bun:test";
import { database, drafted } from "../support/drafting";
import { note, SETTINGS, settings } from "../support/meeting-home";

// What an application writes beside the task: defaults, marks, times and files of its own.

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

test("without runs, a timer's stamp and a serialized value may change on another day, but a preference may not", () => {
  const STAMPS = ".config/app/bounces";
  const home = (room: string, day: number, wrap = true) => ({
    ...note(room),
    ...settings({ wrap, model: `ClIKDXNob3BwaW5nX3VzZXISQQo2DQAAAAAQ0uyZh${day}` }),
    [STAMPS]: database(`create table config(key, at); insert into config values('timer_last_fired', ${day})`),
  });
  const lesson = { prompt: "Change the room to Maple.", seed: home("Birch", 1), end: home("Maple", 1) };
  expect([home("Maple", 2), home("Maple", 2, false)].map(drafted(lesson).verdictOn)).toEqual(["pass", "fail"]);
  const measured = drafted({ ...lesson, idles: [{}], replays: [lesson.end] });
  expect(measured.verdictOn(home("Maple", 2))).toBe("fail");
});

test("among the many keys of a first start, an empty one or the system's may be missing, but a switch may not", () => {
  const stock = Object.fromEntries(Array.from({ length: 50 }, (_, at) => [`part${at}`, "on"]));
  const home = (more: object) => ({ ...note("Maple"), ...settings({ ...stock, ...more }) });
  const { verdictOn } = drafted({
    prompt: "Change the room, and wrap lines.",
    seed: note("Birch"),
    end: home({ arch: "", system_theme: 1, wrap: true }),
  });
  expect([home({ wrap: true }), home({ arch: "" })].map(verdictOn)).toEqual(["pass", "fail"]);
});

test("a first start's many keys leave a new preference guarded, unless a replay writes other keys or timers may", () => {
  const stock = Object.fromEntries(Array.from({ length: 50 }, (_, at) => [`part${at}`, "on"]));
  const home = (more = {}) => ({ ...note("Maple"), ...settings({ ...stock, ...more }) });
  const lesson = { prompt: "Change the room.", seed: note("Birch"), end: home(), idles: [settings(stock)] };
  const verdictWith = (replay: object) => drafted({ ...lesson, replays: [replay] }).verdictOn(home({ warn: false }));
  expect([home(), home({ trial: "on" })].map(verdictWith)).toEqual(["fail", "pass"]);

  const times = Object.fromEntries(Array.from({ length: 10 }, (_, at) => [`job${at}`, 1_700_000_000 + at]));
  const onTimers = drafted({ ...lesson, end: home(times), replays: [home(times)] });
  expect(onTimers.verdictOn(home({ ...times, later: "on" }))).toBe("pass");
});

test("a seeded file of settings that holds none must stay", () => {
  const seed = { ...note("Birch"), ".config/app/registry.xml": "<registry/>" };
  const { verdictOn } = drafted({ prompt: "Change the room.", seed, end: note("Maple") });
  expect(verdictOn({ ...note("Maple"), ".config/app/registry.xml": null })).toBe("fail");
});
