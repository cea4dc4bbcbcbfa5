import { expect, test } from "bun:test";
import { compileDconf, DCONF_PATH } from "../../src/state/dconf-database";
import { drafted } from "../support/drafting";

// Tasks whose change lies among an application's own files.

const FILE = ".config/app/app.conf";
const conf = (keys: Record<string, unknown>) => ({
  [FILE]: `[main]\n${Object.entries(keys)
    .map((pair) => pair.join("="))
    .join("\n")}\n`,
});

test("a request in other words than its key's is required beside one that names its key", () => {
  const seed = { scrollback: 100, bell: true, tabs: true };
  const draft = drafted({
    prompt: "Set the scrollback to 5000, and make it stop beeping. Leave the rest alone.",
    seed: conf(seed),
    end: conf({ ...seed, scrollback: 5000, bell: false }),
  });
  expect(draft.verdictOn(conf({ ...seed, scrollback: 5000, bell: false }))).toBe("pass");
  expect(draft.verdictOn(conf({ ...seed, scrollback: 5000 }))).toBe("fail");
});

test("a new 0 or 1 is damage where the task's own switch is spelled so", () => {
  const draft = drafted({
    prompt: "Allow only one instance.",
    seed: conf({ network: 0 }),
    end: conf({ network: 0, "one-instance": 1 }),
  });
  expect(draft.verdictOn(conf({ network: 0, "one-instance": 1, output: "any" }))).toBe("pass");
  expect(draft.verdictOn(conf({ network: 0, "one-instance": 1, "pause-at-end": 1 }))).toBe("fail");
});

test("a font that an idle run writes too is guarded", () => {
  const written = { wrap: false, font: "Mono 10" };
  const draft = drafted({
    prompt: "Turn on wrap.",
    seed: {},
    idles: [conf(written)],
    end: conf({ ...written, wrap: true }),
  });
  expect(draft.verdictOn(conf({ wrap: true, font: "Serif 14" }))).toBe("fail");
});

test("a record that is kept as a file must be gone when the prompt names it", () => {
  const [old, kept] = [".config/app/1.host", ".config/app/2.host"];
  const seed = { [old]: "[host]\nname=Till (old)\n", [kept]: "[host]\nname=Printer\ngroup=Shop\n" };
  const moved = { [kept]: "[host]\nname=Printer\ngroup=Warehouse\n" };
  const prompt = "Remove the old till, and put Printer in the group Warehouse.";
  const draft = drafted({ prompt, seed, end: { ...moved, [old]: null } });
  expect([draft.verdictOn({ ...moved, [old]: null }), draft.verdictOn(moved)]).toEqual(["pass", "fail"]);
});

test("the fields of named records are required, and an order that a replay shuffles is not", () => {
  const song = (title: string, more = "") => `<entry><title>${title}</title><genre>Folk</genre>${more}</entry>`;
  const library = (songs: string[], listed = "") => ({
    ".config/app/songs.xml": `<db>${songs.join("")}</db>`,
    ".config/app/lists.xml": `<lists><list name="Commute"><location>tide.wav</location>${listed}</list><list name="Gym"/></lists>`,
  });
  const [rated, tide, road] = [song("Night Bus", "<rating>4</rating>"), song("Low Tide"), song("Amber Road")];
  const added = "<location>night-bus.wav</location>";
  const draft = drafted({
    prompt: "Give Night Bus four stars, and add it to the end of Commute.",
    seed: library([song("Night Bus"), tide, road]),
    end: library([tide, road, rated], added),
    replays: [library([road, rated, tide], added)],
  });
  const homes = [
    library([rated, tide, road], added),
    library([tide, road, rated]),
    library([tide, road, song("Night Bus")], added),
  ];
  expect(homes.map(draft.verdictOn)).toEqual(["pass", "fail", "fail"]);
});

test("a position that is one of a few options is a preference", () => {
  const seed = { scheme: "Linux", TabsPosition: 0, ScrollbarPosition: 2, window_x: 0 };
  const end = { ...seed, scheme: "Green", TabsPosition: 1 };
  const draft = drafted({
    prompt: "Show the tabs along the bottom, and use the scheme Green.",
    seed: conf(seed),
    end: conf(end),
  });
  const homes = [{ window_x: 300 }, { TabsPosition: 0 }, { ScrollbarPosition: 0 }].map((keys) =>
    conf({ ...end, ...keys }),
  );
  expect(homes.map(draft.verdictOn)).toEqual(["pass", "fail", "fail"]);
});

test("records that are kept under their names come and go as asked, and the rest stay", () => {
  const kinds = (...names: string[]) => ({
    ".config/app/kinds.json": JSON.stringify(Object.fromEntries(names.map((name) => [name, { save_path: "" }]))),
  });
  const draft = drafted({
    prompt: 'Get rid of the category "Temp", and create one called "Lectures".',
    seed: kinds("Temp", "Templates"),
    end: kinds("Lectures", "Templates"),
  });
  const homes = [
    kinds("Templates", "Lectures"),
    kinds("Temp", "Templates", "Lectures"),
    kinds("Lectures"),
    kinds("Templates", "Talks"),
  ];
  expect(homes.map(draft.verdictOn)).toEqual(["pass", "fail", "fail", "fail"]);
});

test("a list that reaches dconf only as the application closes is its own, and one that came earlier is asked for", () => {
  const [edited, listed] = [
    { "Documents/a.txt": "new\n" },
    { [DCONF_PATH]: compileDconf("[app]\nactive=['a', 'b']\n") },
  ];
  const end = { ...edited, ...listed };
  const lesson = { prompt: "Edit it.", seed: { "Documents/a.txt": "old\n" }, end, replays: [end], idles: [{}] };
  const [late, early] = [edited, end].map((beforeQuit) => drafted({ ...lesson, beforeQuit }));
  expect([late.read_after, late.verdictOn(edited), early.verdictOn(edited)]).toEqual(["settle", "pass", "fail"]);
});

test.each([
  ["sort_dirs_first", "fail"],
  ["SortHiddenLast", "fail"],
  ["ReopenLastTabs", "fail"],
  ["autoloadMostRecent", "fail"],
  ["checkForNewVersion", "fail"],
  ["fit-on-fullscreen", "fail"],
  ["FirstRun", "pass"],
  ["LastWindowMaximized", "pass"],
  ["last_sort_reversed", "pass"],
])("a new switch %s: %s", (key, verdict) => {
  const draft = drafted({ prompt: "Turn on wrap.", seed: conf({ wrap: false }), end: conf({ wrap: true }) });
  expect(draft.verdictOn(conf({ wrap: true, [key]: true }))).toBe(verdict);
});

test("a seeded setting that the application drops leaves the file's other preferences guarded", () => {
  const item = ([path, name, value]: string[]) => `<item path="${path}"><prop name="${name}">${value}</prop></item>`;
  const xml = (...items: string[][]) => ({ ".config/app/settings.xml": `<items>${items.map(item).join("")}</items>` });
  const [held, dropped] = [
    ["/Misc", "Spelling", "false"],
    ["/Jobs", "AutoCheck", "false"],
  ];
  const [written, remembered] = [
    ["/Misc", "Persona", "plain"],
    ["/Misc", "LastTab", "2"],
  ];
  const edited = { "Documents/a.txt": "new\n" };
  const end = { ...edited, ...xml(held, written) };
  const seed = { "Documents/a.txt": "old\n", ...xml(held, dropped) };
  const draft = drafted({ prompt: "Edit it.", seed, end, replays: [end], idles: [xml(held, written)] });
  const homes = [
    [held, remembered],
    [held, written, ["/View", "Grid", "true"]],
    [held, ["/Misc", "Persona", "dark"]],
    [written],
  ];
  expect(homes.map((items) => draft.verdictOn({ ...edited, ...xml(...items) }))).toEqual([
    "pass",
    "fail",
    "fail",
    "fail",
  ]);
});

test("a key that the application writes twice leaves the file's preferences guarded", () => {
  const twice = (wrap: boolean) => ({ [FILE]: `[main]\nwin_height=700\nwin_height=700\nwrap=${wrap}\n` });
  const edited = { "Documents/a.txt": "new\n" };
  const end = { ...edited, ...twice(false) };
  const seed = { "Documents/a.txt": "old\n" };
  const draft = drafted({ prompt: "Edit it.", seed, end, replays: [end], idles: [twice(false)] });
  expect([end, { ...edited, ...twice(true) }].map(draft.verdictOn)).toEqual(["pass", "fail"]);
});
