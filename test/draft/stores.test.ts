import { expect, test } from "bun:test";
import { database, drafted } from "../support/drafting";

// What an application keeps for its user among its own files, and files that have no view.

const uuid = (digit: number) => `${String(digit).repeat(8)}-2222-4a5b-8c7d-1234567890ab`;

test("of records in one string, only the random id is free", () => {
  const alarm = (id: number, name: string, hour: number) =>
    `{'id': <'${uuid(id)}'>, 'name': <'${name}'>, 'hour': <${hour}>}`;
  const alarms = (...more: string[]) => ({
    ".config/app/app.conf": `[main]\nalarms=[${[alarm(1, "Bins", 5), ...more].join(", ")}]\n`,
  });
  const lesson = { prompt: "Add an alarm.", seed: alarms(), end: alarms(alarm(2, "Swim", 6)) };
  for (const { verdictOn } of [drafted({ ...lesson, replays: [alarms(alarm(3, "Swim", 6))] }), drafted(lesson)]) {
    const homes = [
      alarms(alarm(4, "Swim", 6)),
      alarms(alarm(4, "Swim", 7)),
      alarms(alarm(4, "Junk", 1), alarm(5, "Swim", 6)),
    ];
    expect(homes.map(verdictOn)).toEqual(["pass", "fail", "fail"]);
  }
});

test("a profile under a random name is required, and the others are kept", () => {
  const profiles = (...more: [number, string][]) => ({
    ".config/app/profiles.ini": [[1, "Home"], ...more]
      .map(([id, title]) => `[${uuid(id)}]\ntitle=${title}\nbell=true\n`)
      .join(""),
  });
  const { verdictOn } = drafted({
    prompt: "Add a profile.",
    seed: profiles(),
    end: profiles([2, "Work"]),
    replays: [profiles([3, "Work"])],
  });
  expect([profiles([4, "Work"]), profiles([4, "Walk"]), profiles([4, "Work"], [5, "Work"])].map(verdictOn)).toEqual([
    "pass",
    "fail",
    "fail",
  ]);
});

test("a seeded dot file or backup is guarded, and a new one is no damage", () => {
  const kept = ["Documents/.env", "Documents/budget.bak", "Documents/.git/HEAD", "Documents/history/.recent"];
  const seed = { "Documents/a.txt": "Birch\n", ...Object.fromEntries(kept.map((path) => [path, "precious\n"])) };
  const end = { "Documents/a.txt": "Maple\n" };
  const { verdictOn } = drafted({ prompt: "Change it.", seed, end });
  expect(kept.map((path) => verdictOn({ ...end, [path]: "junk\n" }))).toEqual(kept.map(() => "fail"));
  expect(verdictOn({ ...end, "Documents/a.txt~": "Birch\n", "Documents/.a.swap": "x" })).toBe("pass");
});

const binary = (last: number) => ({ "Documents/a.xcf": new Uint8Array([103, 105, 109, 0, 159, last]) });

test("a binary file must have the bytes that replays write alike", () => {
  const draft = drafted({ prompt: "Paint.", seed: binary(1), end: binary(2), replays: [binary(2)] });
  expect([draft.noteCodes, draft.verdictOn(binary(2)), draft.verdictOn(binary(3))]).toEqual([[], "pass", "fail"]);
});

test("and where they do not, the draft says that it is unchecked", () => {
  const draft = drafted({ prompt: "Paint.", seed: {}, end: binary(2), replays: [binary(3)] });
  expect([draft.noteCodes, draft.verdictOn(binary(4)), draft.verdictOn({ "Documents/a.xcf": "" })]).toEqual([
    ["binary_file"],
    "pass",
    "fail",
  ]);
});

test("a new encoding or new line ends are required beside an edit", () => {
  const text = (word: string, ending: string) => ({ "Documents/a.txt": `one${ending}${word}${ending}` });
  const { verdictOn } = drafted({ prompt: "Mend it for Windows.", seed: text("to", "\n"), end: text("two", "\r\n") });
  expect([text("two", "\r\n"), text("two", "\n")].map(verdictOn)).toEqual(["pass", "fail"]);
});

test("every one of many changes counts, in a task file that stays small", () => {
  const rows = (town: (at: number) => string) => ({
    "Documents/a.csv": Array.from({ length: 4000 }, (_, at) => `part ${at},${town(at)}`).join("\n"),
  });
  const draft = drafted({ prompt: "Replace Leeds.", seed: rows(() => "Leeds"), end: rows(() => "Truro") });
  expect(JSON.stringify(draft.checks).length).toBeLessThan(30_000);
  const homes = [
    rows(() => "Truro"),
    rows((at) => (at === 2345 ? "Leeds" : "Truro")),
    rows((at) => (at === 7 ? "" : "Truro")),
  ];
  expect(homes.map(draft.verdictOn)).toEqual(["pass", "fail", "fail"]);
});

test("rows that were only reordered are a saved change that no check compares, unless their ids tell the order", () => {
  const table = (key: string, names: string) => ({
    "Documents/a.db": database(`CREATE TABLE t (${key}name TEXT); INSERT INTO t (name) VALUES ${names};`),
  });
  const sorting = (key: string) =>
    drafted({ prompt: "Sort.", seed: table(key, "('b'), ('a')"), end: table(key, "('a'), ('b')") });
  expect([sorting("").checks, sorting("").noteCodes[0]]).toEqual([[], "not_compared"]);
  const numbered = "id INTEGER PRIMARY KEY, ";
  expect([{}, table(numbered, "('a'), ('b')")].map(sorting(numbered).verdictOn)).toEqual(["fail", "pass"]);
});

test("a folder that each run names anew is not required, and is said to be unchecked if it holds a typed value", () => {
  const home = (profile: string) => ({
    "Documents/ticket.txt": "Ferry\n",
    [`.config/web/${profile}/settings.ini`]: "[start]\npage=harbour\nwide=true\n",
  });
  const lesson = { prompt: "Download it.", seed: {}, end: home("abcdefgh"), replays: [home("qrstuvwx")] };
  const draft = drafted(lesson);
  expect([draft.noteCodes, draft.verdictOn(home("ijklmnop")), draft.verdictOn({})]).toEqual([[], "pass", "fail"]);
  expect(drafted({ ...lesson, typed: ["harbour"] }).noteCodes).toContain("made_up_folder");
});

test("a count among an application's many own keys is not required beside a document", () => {
  const own = Array.from({ length: 50 }, (_, at) => `key${at}=a\n`).join("");
  const settings = (more: string) => ({ ".config/web/settings.ini": `[main]\n${own}${more}` });
  const ticket = { "Documents/ticket.txt": "Ferry\n" };
  const end = { ...ticket, ...settings("bubble_impressions=1\n") };
  const { verdictOn } = drafted({ prompt: "Download it.", seed: {}, end, replays: [end], idles: [settings("")] });
  expect(verdictOn({ ...ticket, ...settings("") })).toBe("pass");
});

test("without an idle run, a file from before the first window is not required, and a later one is", () => {
  const [stock, later] = [".config/app/samples.txt", ".config/app/words.txt"];
  const end = { "Documents/a.txt": "Maple\n", [stock]: "one\ntwo\n", [later]: "quince\n" };
  const seed = { "Documents/a.txt": "Birch\n" };
  const { verdictOn } = drafted({ prompt: "Change it.", seed, end, writtenOnStarting: [stock] });
  expect(verdictOn({ ...end, [stock]: null })).toBe("pass");
  expect(verdictOn({ ...end, [later]: null })).toBe("fail");
  expect(drafted({ prompt: "Change it.", seed, end }).verdictOn({ ...end, [stock]: null })).toBe("fail");
});
