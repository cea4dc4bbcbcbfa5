import { afterEach, describe, expect, test } from "bun:test";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { filesHolding, RecipePasswords } from "../../src/author/passwords";
import { readRecipe } from "../../src/author/recipe";
import { withDoubtsJudged } from "../../src/author/record/doubtful-texts";
import { GivenHome, isOwnHome } from "../../src/author/record/given-home";
import { requireNoSecrets } from "../../src/author/record/home-secrets";
import { writeActionLog } from "../../src/driver/log/action-log";
import { passwordsIn, withPasswords } from "../../src/driver/log/passwords";
import { folderTree } from "../../src/host/folder-tree";
import { compileDconf, DCONF_PATH } from "../../src/state/dconf-database";
import { dumpDconf } from "../../src/views/formats/dconf";
import { rea } from "../support/rea";
import { scratchFolder } from "../support/scratch";

const MOUSEPAD = ["--desktop-entry", "org.xfce.mousepad"];
const KEY = "-----BEGIN OPENSSH PRIVATE KEY-----\nb3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQ\n";

test.each([
  ["launch_invalid", [], "exactly one"],
  ["desktop_entry_not_found", ["--desktop-entry", "mousepad"], "Did you mean org.xfce.mousepad?"],
  ["file_not_found", [...MOUSEPAD, "--file", "absent.txt"], "absent.txt does not exist"],
  ["file_not_found", [...MOUSEPAD, "--file", "/dev/null"], "not a file or a folder"],
  ["file_name_repeated", [...MOUSEPAD, "--file", "a/n.txt", "--file", "b/n.txt"], "~/Documents/n.txt"],
  ["file_name_repeated", [...MOUSEPAD, "--file", "a/n.txt", "--home", "start"], "start/Documents/n.txt"],
  ["file_too_large", [...MOUSEPAD, "--file", "huge"], "64 MiB"],
  ["home_too_large", [...MOUSEPAD, "--file", "~"], "your whole home"],
  ["folder_not_found", [...MOUSEPAD, "--home", "a/n.txt"], "not a folder"],
  ["invalid_argument", [...MOUSEPAD, "--prompt", " "], "--prompt is empty"],
  ["launch_holds_secret", [...MOUSEPAD, "--argument=--password=tulip-77"], "--allow-private launch"],
  ["package_missing", [...MOUSEPAD, "--package", "rea-absent"], "apt-get install rea-absent"],
  ["harbor_option", [...MOUSEPAD, "--image", "x"], "--target harbor"],
  ["output_not_empty", [...MOUSEPAD, "--output", "a"], "new or empty"],
  [
    "output_not_empty",
    [...MOUSEPAD, "--output", "o l d", "--target=harbor"],
    "'o l d/recipe' --output 'o l d' --target harbor",
  ],
  ["no_display", [...MOUSEPAD, "--file", "a/n.txt"], "desktop session"],
])("rea record refuses with %s before it writes or opens anything", async (code, words, said) => {
  const files = ["a/n.txt", "b/n.txt", "start/Documents/n.txt", "huge", "o l d/recipe/recipe.json"];
  const cwd = scratchFolder(Object.fromEntries(files.map((path) => [path, path])));
  truncateSync(join(cwd, "huge"), 65 * 1024 ** 2);
  const before = readdirSync(cwd, { recursive: true });
  const { exitCode, json } = await rea(["record", "--prompt", "Do it.", "--output", "out", ...words], { cwd });
  expect([exitCode, json.error.code]).toEqual([2, code]);
  expect(`${json.error.message} ${json.error.remediation}`).toContain(said);
  expect(readdirSync(cwd, { recursive: true })).toEqual(before);
});

test("an entry that the desktop cannot find is sought in the user's own folders, and its path is offered", async () => {
  const entry = ".local/share/applications/mine.desktop";
  const HOME = scratchFolder({ [entry]: "[Desktop Entry]\nType=Application\nName=Mine\nExec=mousepad\n" });
  const errorOf = async (id: string) => {
    const words = ["record", "--prompt", "Do it.", "--output", join(HOME, "out"), "--desktop-entry", id];
    return (await rea(words, { env: { HOME } })).json.error;
  };
  expect((await errorOf("rea-absent")).message).toContain(`${HOME}/.local/share/applications`);
  expect((await errorOf("mine")).remediation).toEndWith(`--desktop-entry ${HOME}/${entry}`);
  expect((await errorOf(join(HOME, entry))).code).toBe("no_display");
});

describe("the starting home", () => {
  const ownHome = process.env.HOME;
  afterEach(() => {
    process.env.HOME = ownHome;
  });

  function laid(request: { home?: string; files?: string[]; allowPrivate?: string[] }) {
    const state_directories = [".config/editor", ".editorrc"].map((path) => join(process.env.HOME, path));
    const given = new GivenHome(
      { files: [], allowPrivate: [], ...request },
      isOwnHome(request.home) ? { name: "Editor", names: ["editor"], state_directories } : undefined,
    );
    const home = join(scratchFolder(), "home");
    const notes = given.lay(home).join("\n");
    const text = (path: string) => readFileSync(join(home, path), "utf8");
    const admit = () => requireNoSecrets(home, given.allowedPrivate);
    return { home, notes, text, admit, documents: given.documents, paths: folderTree(home).list("").paths };
  }

  test("holds a file whose name is not UTF-8, and still searches it for secrets", () => {
    const folderWith = (content: string) => {
      const folder = join(scratchFolder({ "site/index.txt": "" }), "site");
      writeFileSync(Buffer.concat([Buffer.from(folder), Buffer.from("/caf\xe9.txt", "latin1")]), content);
      return laid({ files: [folder] });
    };
    const plain = folderWith("Two coffees and a tea.\n");
    expect(plain.paths).toContain("Documents/site/caf\udce9.txt");
    expect(plain.admit).not.toThrow();
    expect(folderWith(KEY).admit).toThrow("a private key");
  });

  test("holds each file once, a folder whole, and a database with its log", () => {
    const from = scratchFolder({
      "-Bücher 1.txt": "a",
      "site/css/b.css": "b",
      "site/.~lock.b#": "",
      "c.db": "",
      "c.db-wal": "",
    });
    symlinkSync("-Bücher 1.txt", join(from, "link.txt"));
    symlinkSync("../c.db", join(from, "site/outside"));
    symlinkSync("css/b.css", join(from, "site/inside"));
    const names = ["-Bücher 1.txt", "link.txt", "site", "c.db"];
    const { documents, paths, notes, text } = laid({ files: [...names, "site/"].map((name) => join(from, name)) });
    expect(documents).toEqual(names.map((name) => `Documents/${name}`));
    expect(paths).toEqual(
      ["-Bücher 1.txt", "c.db", "c.db-wal", "link.txt", "site/css/b.css", "site/inside"].map(
        (name) => `Documents/${name}`,
      ),
    );
    expect([text("Documents/link.txt"), text("Documents/site/inside")]).toEqual(["a", "b"]);
    expect(notes).toContain("Documents/site/outside");
  });

  function usedHome() {
    const home = scratchFolder({
      "Documents/plan.txt": "plan",
      ".config/editor/backups/1": "my salary",
      ".config/other/settings": "x",
      ".bash_history": "ls",
    });
    const recent = `[recent]\nfile1=${home}/Documents/plan.txt\nfile2=${home}/Private/divorce.odt\n[view]\nwrap=true\n`;
    writeFileSync(join(home, ".config/editor/settings.ini"), recent);
    mkdirSync(join(home, ".config/dconf"));
    const keys = `[org/editor]\nfont='Serif'\nlast='file://${home}/Private/divorce.odt'\n\n[org/mail]\nuser='ann'\n`;
    writeFileSync(join(home, DCONF_PATH), compileDconf(keys));
    return home;
  }

  test("forgets the documents that it does not hold", () => {
    const { home, paths, text, notes } = laid({ home: usedHome() });
    expect(paths).toEqual([DCONF_PATH, ".config/editor/settings.ini", ".config/other/settings", "Documents/plan.txt"]);
    expect(text(".config/editor/settings.ini")).toBe(
      "[recent]\nfile1=/home/user/Documents/plan.txt\n[view]\nwrap=true\n",
    );
    expect(dumpDconf(readFileSync(join(home, DCONF_PATH)))).toBe(
      "[org/editor]\nfont='Serif'\n\n[org/mail]\nuser='ann'\n",
    );
    for (const path of [".bash_history", "backups/1", "settings.ini"]) expect(notes).toContain(path);
  });

  test("takes only the application's settings from the user's own home", () => {
    process.env.HOME = usedHome();
    const { home, paths, text } = laid({ home: process.env.HOME });
    expect(paths).toEqual([DCONF_PATH, ".config/editor/settings.ini"]);
    expect(text(".config/editor/settings.ini")).not.toMatch(/divorce|plan/);
    expect(dumpDconf(readFileSync(join(home, DCONF_PATH)))).toBe("[org/editor]\nfont='Serif'\n");
  });

  test.each([
    [".ssh/id_ed25519", KEY],
    [".config/editor/sync.ini", "password=tulip-77\n"],
    ["Documents/notes.txt.gz", Bun.gzipSync(KEY)],
    [DCONF_PATH, compileDconf("[org/editor]\npassword='tulip-77'\n")],
  ])("is refused with a secret in %s, unless that is allowed", (path, content) => {
    const home = scratchFolder({ [path]: content });
    expect(laid({ home }).admit).toThrow(`~/${path} (`);
    expect(laid({ home, allowPrivate: [home, "", "."] }).admit).toThrow("secret");
    for (const allowed of [path, join(home, path)]) expect(laid({ home, allowPrivate: [allowed] }).admit).not.toThrow();
  });

  test("lets a --file through by the path that the user gave", () => {
    const files = [join(scratchFolder({ "key.txt": KEY }), "key.txt")];
    expect(laid({ files }).admit).toThrow("~/Documents/key.txt");
    expect(laid({ files, allowPrivate: files }).admit).not.toThrow();
  });
});

describe("texts that may be passwords", () => {
  const inWindow = (number: number) => ({ window: { title: `W${number}`, dialog: false, number } });
  const text = (text: string, number = 1) => ({
    operation: "typeText",
    input: { app: "a", text },
    maybePassword: true,
    ...inWindow(number),
  });
  const key = (key: string, more = {}) => ({
    operation: "pressKey",
    input: { app: "a", key },
    ...inWindow(1),
    ...more,
  });
  const erase = key("BackSpace", { maybePassword: true });
  const steps = [
    text("Ada"),
    key("Tab"),
    text("tulip8"),
    erase,
    text("7"),
    text("Oak", 2),
    key("Tab"),
    text("x"),
    erase,
  ];

  async function answering(answers: (string | undefined)[], isAttended = true) {
    const asked: string[] = [];
    const terminal = { isAttended, answer: async (ask) => ask() ?? answers.shift() };
    const job = { signal: new AbortController().signal, progress: ({ message }) => void asked.push(message) };
    const kept = await withDoubtsJudged(steps, terminal, job);
    return { asked, kept, words: kept.map(({ input }) => input.text ?? input.key ?? "(withheld)").join(" ") };
  }

  test("those that the person names are withheld whole, and the question shows none", async () => {
    const { asked, kept, words } = await answering(["5", "tulip7", "2, 4"]);
    expect(words).toBe("Ada Tab (withheld) Oak Tab");
    expect(kept.filter(({ maybePassword }) => maybePassword)).toEqual([]);
    expect(asked).toHaveLength(3);
    expect(asked[0]).toContain('2. 6 characters in "W1"\n  3. 3 characters in "W2"');
    expect(asked.join()).not.toMatch(/Ada|tulip|Oak/);
    expect((await answering([""])).words).toBe("Ada Tab tulip8 BackSpace 7 Oak Tab x BackSpace");
  });

  test("without an answer the build says that it does not know", async () => {
    for (const { kept } of [await answering([undefined]), await answering(["1"], false)]) {
      const log = join(scratchFolder(), "solve.jsonl");
      writeActionLog(log, kept);
      const limitations = new RecipePasswords(
        readRecipe(scratchFolder({ "recipe.json": '{"executable": "mousepad", "prompt": "Log in."}' })),
      ).limitationsOf(log);
      expect(limitations).toEqual([expect.stringContaining("line 1, 3, 4, 5, 6, 8, 9.")]);
    }
  });
});

describe("passwords", () => {
  const typed = { operation: "typeText", input: { app: "a" }, withheld: ["text"] };
  const recipeWith = (fields: object) =>
    scratchFolder({
      "recipe.json": JSON.stringify({ executable: "mousepad", prompt: "Log in.", ...fields }),
      "solve.jsonl": `${JSON.stringify(typed)}\n`,
    });

  test("each step keeps its password when an earlier one is left out", () => {
    const numbered = withPasswords([typed, typed, typed], () => undefined);
    const passwords = passwordsIn({ REA_PASSWORD: "old", REA_PASSWORD_2: "new" });
    expect(withPasswords(numbered.slice(1), passwords).map(({ input }) => input.text)).toEqual(["new", "old"]);
  });

  test.each([
    [{}, "REA_PASSWORD"],
    [{ passwords: [{ variable: "VAULT_KEY" }] }, "VAULT_KEY"],
  ])("a build of %j is refused without its password", async (fields, variable) => {
    const output = join(scratchFolder(), "out");
    const { exitCode, json } = await rea(["build", recipeWith(fields), "--output", output]);
    expect([exitCode, json.error.code, existsSync(output)]).toEqual([2, "password_missing", false]);
    expect(json.error.remediation).toContain(`Set ${variable}`);
  });

  test.each([
    [{}, ["tulip"]],
    [{ prompt: "Sort the tulips." }, ["tulip"]],
    [{ prompt: 'Log in with "tulip".' }, []],
    [{ passwords: ["tulip"] }, []],
  ])("with %j, the secrets are %j and only the others are shipped", (fields, secrets) => {
    const passwords = new RecipePasswords(readRecipe(recipeWith(fields)), () => "tulip");
    expect([passwords.secrets, passwords.shipped(1)]).toEqual([secrets, secrets.length > 0 ? undefined : "tulip"]);
  });

  test("a stored one is found however it is spelled, but not where it stood before", () => {
    const password = "tül<ip>77";
    const stored = {
      plain: `pass=${password}`,
      base64: `<Pass>${Buffer.from(password).toString("base64")}</Pass>`,
      xml: "<a b='tül&lt;ip&gt;77'/>",
      url: encodeURIComponent(password),
      wide: Buffer.from(`\0\0${password}`, "utf16le"),
      gzip: Bun.gzipSync(password),
    };
    const start = { "hint.txt": password };
    const home = scratchFolder({ ...stored, ...start, other: "tulip" });
    expect(filesHolding([password], scratchFolder(start), home)).toEqual(Object.keys(stored).sort());
  });
});
