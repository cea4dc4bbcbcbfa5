import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { readDefinition } from "../../src/author/recipe";
import { readEpisode } from "../../src/bundle/episode-file";
import { readTaskFile } from "../../src/checks/task/file";
import { readActionLog } from "../../src/driver/log/action-log";
import { isBlocked } from "../../src/driver/targets/blocking";
import { readSettings } from "../../src/host/settings";
import { scratchFolder } from "../support/scratch";

const WORD = "Gehälter";
const step = (text: string) => JSON.stringify({ operation: "typeText", input: { app: "a", text } });

/** Each file has the word on its second line, and `read` gives the word back. */
const KINDS: Record<string, { text: string; code: string; read(folder: string): unknown }> = {
  "recipe.json": {
    text: `{"executable": "true",\n"prompt": "${WORD}"}\n`,
    code: "recipe_invalid",
    read: (folder) => readDefinition(folder).prompt,
  },
  "task.json": {
    text: `{"name": "t",\n"prompt": "${WORD}", "checks": [{"kind": "unchanged", "file": "a"}]}\n`,
    code: "task_invalid",
    read: (folder) => readTaskFile(join(folder, "task.json")).prompt,
  },
  "solve.jsonl": {
    text: `${step("a")}\n${step(WORD)}\n`,
    code: "invalid_argument",
    read: (folder) => readActionLog(join(folder, "solve.jsonl"))[1].input.text,
  },
  "rea/config.ini": {
    text: `[driver]\nblocked_application = ${WORD}\n`,
    code: "config_invalid",
    read: (folder) => readSettings({ HOME: folder, XDG_CONFIG_HOME: folder }).blockedApplications[0],
  },
  "episode.json": {
    text: `{"format_version": 2, "timings_ms": {},\n"home_spelling": "${WORD}"}\n`,
    code: "episode_invalid",
    read: (folder) => readEpisode(folder).home_spelling,
  },
};

function refusalOf(read: () => unknown) {
  try {
    return { read: read() };
  } catch (error) {
    return error.toJSON();
  }
}

describe.each(Object.entries(KINDS))("%s", (name, { text, code, read }) => {
  test.each([
    ["UTF-8", text],
    ["a byte-order mark and CRLF", `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["no last line break", text.trimEnd()],
  ])("is read right with %s", (_, saved) => {
    expect(read(scratchFolder({ [name]: saved }))).toBe(WORD);
  });

  test.each([
    ["Windows-1252", Buffer.from(text, "latin1"), 2],
    ["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le"), 1],
    ["UTF-16 without a mark or an accent", Buffer.from(text.replace("ä", "a"), "utf16le"), 1],
    ["a file that is cut within a letter", Buffer.from(text).subarray(0, text.indexOf("ä") + 1), 2],
  ])("is refused as %s, with its name, the cause and the line", (_, saved, line) => {
    const folder = scratchFolder({ [name]: saved });
    const message = expect.stringContaining(`${join(folder, name)}:${line}: this line is not UTF-8`);
    expect(refusalOf(() => read(folder))).toMatchObject({ code, message });
  });

  test("is refused when it is a folder", () => {
    const folder = scratchFolder({ [`${name}/inner`]: "" });
    expect(refusalOf(() => read(folder)).message).toContain(`${name} cannot be read: it is a folder`);
  });
});

test("a recipe may have comments and trailing commas, as a task may", () => {
  const text = '{\n // Why not.\n "executable": "true",\n "prompt": "p",\n "choices": {"a": "free",},\n}\n';
  expect(readDefinition(scratchFolder({ "recipe.json": text }))).toMatchObject({ prompt: "p", choices: { a: "free" } });
});

test.each([
  ["recipe.json", '{\n"executable": "true"\n"prompt": "p"}', ":3:1: not JSON: comma expected"],
  ["recipe.json", '{\n"prompt": "p",\n"prompt": "q"}', ':3:1: "prompt" is given twice'],
  ["recipe.json", '{\n"executable": "true",\n"promt": "p"}', ':3:1: has the unknown field "promt"'],
  ["recipe.json", '{\n"executable": "true",\n"prompt": 1}', ":3:1: at /prompt"],
  ["episode.json", '{\n"steps": 1,\n}', ":3:1: not JSON"],
  ["rea/config.ini", "[capture]\n\nexlude = a", ":3: there is no setting"],
  ["rea/config.ini", "[capture]\nmax-entries = 5\nmax-entries = lots", ':3: max_entries is "lots"'],
])("a slip in %s is named with its line: %p", (name, text, said) => {
  expect(() => KINDS[name].read(scratchFolder({ [name]: text }))).toThrow(name + said);
});

test("a blocked name matches whatever kind of space it was typed with", () => {
  const spaces = [" ", "  ", "\t", "\u00a0", "\u202f", "\u2009", "\u3000", "\u200b", " \u200e"];
  for (const typed of spaces) {
    for (const shown of spaces) expect(isBlocked([], [`My${shown}Bank - Web`], [`my${typed}bank`])).toBe(true);
    expect(isBlocked([], [`Proton${typed}Pass`])).toBe(true);
    expect(isBlocked(["editor"], ["My notes"], [typed, `my${typed}bank`])).toBe(false);
  }
  expect(isBlocked([], [WORD.normalize("NFD")], [WORD])).toBe(true);
});
