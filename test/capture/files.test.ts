import { describe, expect, test } from "bun:test";
import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { ContentStore } from "../../src/capture/files/content-store";
import { copyFile } from "../../src/capture/files/copy";
import { FileWorkers } from "../../src/capture/files/workers";
import { sha256 } from "../../src/core/sha256";
import { systemPath } from "../../src/host/path-bytes";
import { scratchFolder } from "../support/scratch";
import { recordFiles, scopeOf } from "./support";

const mkfifo = (path: string) => Bun.spawnSync(["mkfifo", path]);
const paths = (items, home) => items.map(({ path }) => path.replace(`${home}/`, ""));

describe("a checkpoint reports", () => {
  const cases: Record<string, [(at: (path: string) => string) => unknown, string[]]> = {
    nothing: [() => {}, []],
    "a created file and its folders": [
      (at) => [fs.mkdirSync(at("x/y"), { recursive: true }), fs.writeFileSync(at("x/y/z"), "")],
      ["created x", "created x/y", "created x/y/z"],
    ],
    "new content of the same size and mtime": [
      (at) => [fs.writeFileSync(at("a"), "two"), fs.utimesSync(at("a"), 1, 1)],
      ["modified a"],
    ],
    "a save by rename": [(at) => [fs.writeFileSync(at("t"), "two"), fs.renameSync(at("t"), at("a"))], ["modified a"]],
    "a new mode": [(at) => fs.chmodSync(at("a"), 0o700), ["modified a"]],
    "a deleted tree": [(at) => fs.rmSync(at("d"), { recursive: true }), ["deleted d", "deleted d/b"]],
    "a folder that became a link, without following it": [
      (at) => [fs.rmSync(at("d"), { recursive: true }), fs.symlinkSync("/etc", at("d"))],
      ["retyped d", "deleted d/b"],
    ],
    "a file that became a FIFO": [(at) => [fs.rmSync(at("a")), mkfifo(at("a"))], ["retyped a"]],
    "a link that points elsewhere": [
      (at) => [fs.rmSync(at("link")), fs.symlinkSync("d", at("link"))],
      ["modified link"],
    ],
  };
  test.each(Object.keys(cases))("%s", async (name) => {
    const home = scratchFolder({ a: "one", "d/b": "bee" });
    fs.utimesSync(join(home, "a"), 1, 1);
    fs.symlinkSync("a", join(home, "link"));
    await using files = await recordFiles(home, { wholeHome: true });
    cases[name][0]((path) => join(home, path));
    expect(await files.changes()).toEqual(cases[name][1]);
    expect(await files.changes()).toEqual([]);
  });
});

test("the baseline retains the content roots, and records every non-file path without following links", async () => {
  const home = scratchFolder({
    "doc.txt": "doc",
    ".config/app/rc": "rc",
    ".config/dconf/user": "keys",
    "Other/diary": "secret",
  });
  fs.chmodSync(join(home, "doc.txt"), 0o640);
  fs.chmodSync(join(home, "Other"), 0o750);
  mkfifo(join(home, "doc.txt-wal"));
  fs.symlinkSync("loop", join(home, "loop"));
  const socket = Bun.listen({ unix: join(home, ".config/app/socket"), socket: { data() {} } });
  await using files = await recordFiles(home, {
    arguments: [join(home, "doc.txt")],
    statePaths: ["loop"],
    stateDirectories: [join(home, ".config/app")],
  });
  const state = await files.finish();
  socket.stop();

  expect(paths(state.baseline.files, home)).toEqual([".config/app/rc", ".config/dconf/user", "doc.txt"]);
  expect(fs.readdirSync(files.content).sort()).toEqual(["doc", "rc", "keys"].map(sha256).sort());
  expect(state.at("doc.txt", 0).version).toMatchObject({ mode: 0o640, size: 3 });
  expect(state.at("Other", 0).version).toEqual({ type: "directory", mode: 0o750 });
  expect(state.at("loop", 0).version).toEqual({ type: "symlink", target: "loop" });
  expect([".config/app/socket", "doc.txt-wal"].map((path) => state.at(path, 0).version.type)).toEqual([
    "other",
    "other",
  ]);
  expect([state.at("doc.txt-journal", 0).state, state.at("Other/diary", 0).state]).toEqual(["absent", "unknown"]);
});

test("every changed file is retained, also outside the content roots", async () => {
  const home = scratchFolder({ note: "old" });
  await using files = await recordFiles(home);
  fs.writeFileSync(join(home, "note"), "newer");
  const [first] = (await files.checkpoint()).changes;
  fs.rmSync(join(home, "note"));
  const [second] = (await files.checkpoint()).changes;
  expect([first.before, first.after]).toMatchObject([{ size: 3, sha256: null }, { sha256: sha256("newer") }]);
  expect(second.before).toEqual(first.after);
});

test("a database selected outside the home is captured with its logs, and its neighbours are not", async () => {
  const outside = scratchFolder({ "a.db": "db", "a.db-wal": "wal", neighbour: "no" });
  await using files = await recordFiles(scratchFolder(), { statePaths: [join(outside, "a.db")] });
  fs.writeFileSync(join(outside, "a.db-journal"), "journal");
  fs.writeFileSync(join(outside, "neighbour"), "still no");
  expect(await files.changes()).toEqual([`created ${outside}/a.db-journal`]);
  const state = await files.finish();
  expect(paths(state.baseline.files, outside)).toEqual(["a.db", "a.db-wal"]);
  expect(paths(state.selected_paths, outside)).toEqual(["a.db"]);
});

test("what was selected through a link keeps both spellings, and says whether it is a folder", async () => {
  const home = scratchFolder({ "real/rc": "rc" });
  fs.symlinkSync("real", join(home, "alias"));
  await using files = await recordFiles(home, { statePaths: ["alias", "alias/later", "never"] });
  fs.writeFileSync(join(home, "real/later"), "");
  expect(await files.changes()).toEqual(["created real/later"]);
  expect((await files.finish()).selected_paths).toEqual([
    { named: `${home}/alias`, path: `${home}/real`, type: "directory", origin: "state_path" },
    { named: `${home}/alias/later`, path: `${home}/real/later`, type: "file", origin: "state_path" },
    { named: `${home}/never`, path: `${home}/never`, type: null, origin: "state_path" },
  ]);
});

test("arguments select absolute paths, file URLs and relative paths that exist, but nothing that holds the home", () => {
  const home = scratchFolder({ "here.txt": "" });
  const words = [
    "/",
    join(home, ".."),
    home,
    "/srv/new.txt",
    `file://${home}/a%20%C3%A9%FF`,
    "here.txt",
    "word",
    "--flag",
    "",
    "file://host/x",
  ];
  const scope = scopeOf(home, { arguments: words });
  expect(paths(scope.selected, home)).toEqual(["/srv/new.txt", "a é\udcff", "here.txt"]);
  expect(scope.limitations).toHaveLength(3);
  expect(scope.roots).toEqual([home, "/srv/new.txt", "/srv/new.txt-wal", "/srv/new.txt-journal"]);
});

test("an exclude wins over a selection, and what it hides is unknown", async () => {
  const home = scratchFolder({ "app/keep": "1", "app/secret/key": "2" });
  const request = { statePaths: ["app", "app/secret/key"], excludes: ["app/secret"] };
  await using files = await recordFiles(home, request);
  fs.writeFileSync(join(home, "app/secret/more"), "3");
  expect(await files.changes()).toEqual([]);
  const state = await files.finish();
  expect([paths(state.baseline.files, home), state.excluded]).toEqual([["app/keep"], [`${home}/app/secret`]]);
  expect(state.at("app/secret/key", 1).state).toBe("unknown");
  expect(scopeOf(home, request).limitations[0]).toContain("is excluded");
});

test("names that are not UTF-8 or hold newlines survive walks and retention", async () => {
  const home = scratchFolder();
  const odd = "caf\udce9/two\nlines \udcff";
  fs.mkdirSync(systemPath(`${home}/caf\udce9`));
  fs.writeFileSync(systemPath(`${home}/${odd}`), "one");
  await using files = await recordFiles(home, { statePaths: ["caf\udce9"] });
  fs.writeFileSync(systemPath(`${home}/${odd}`), "two");
  const changes = JSON.parse(JSON.stringify((await files.checkpoint()).changes));
  expect(changes).toMatchObject([
    { path: `${home}/${odd}`, before: { sha256: sha256("one") }, after: { sha256: sha256("two") } },
  ]);
});

test("a walk stops at --max-entries, content roots first, and what comes or goes past it is only counted", async () => {
  const home = scratchFolder({ "big/1": "", "big/2": "", "big/3": "", "z/deep/doc": "doc" });
  await using files = await recordFiles(home, { statePaths: ["z/deep"] }, { max_entries: 6 });
  expect(await files.checkpoint()).toMatchObject({ entries: 6, changes: [], unconfirmed_changes: 0 });
  fs.writeFileSync(join(home, "z/deep/new"), "");
  const checkpoint = await files.checkpoint();
  expect(paths(checkpoint.changes, home)).toEqual(["z/deep/new"]);
  expect(checkpoint).toMatchObject({ entries: 6, unconfirmed_changes: 1 });
  expect(checkpoint.unlisted).toContainEqual({ path: `${home}/big`, reason: "max_entries" });
  expect((await files.finish()).at("z/deep/doc", 2).version.sha256).toBe(sha256("doc"));
});

test("the limits omit files with their reason, and stored content is not charged again", async () => {
  const home = scratchFolder({
    a: "12345",
    b: "12345",
    c: "123",
    d: "12345",
    e: "54321",
    f: "1234",
    g: "12",
    huge: "1234567",
  });
  await using files = await recordFiles(home, { wholeHome: true }, { max_file_bytes: 6, max_content_bytes: 10 });
  const state = await files.finish();
  expect(state.omissions.map(({ path, reason }) => [path.replace(`${home}/`, ""), reason])).toEqual([
    ["e", "content_budget"],
    ["f", "content_budget"],
    ["huge", "too_large"],
  ]);
  expect(state.at("d", 0).version.sha256).toBe(sha256("12345"));
  expect(state.content).toEqual({ files: 3, bytes: 10 });
});

test("with the budget spent, only a file that may be a duplicate gets opened", async () => {
  const folder = scratchFolder({ stored: "123" });
  const workers = new FileWorkers(new AbortController().signal);
  const store = new ContentStore(scratchFolder(), { max_file_bytes: 9, max_content_bytes: 3 }, workers);
  const { mode, mtimeMs, ctimeMs, ino } = fs.lstatSync(join(folder, "stored"));
  const file = (name: string, size: number) => ({
    path: join(folder, name),
    stamp: { mode, size, mtimeMs, ctimeMs, ino },
  });
  // Reading a file that is gone would show as another reason.
  const outcomes: unknown[] = [];
  const files = [file("stored", 3), file("gone", 4), file("gone too", 3)];
  await store.retain(
    files,
    (_, outcome) => outcomes.push(outcome),
    () => {},
  );
  await workers.close();
  expect(outcomes).toMatchObject([
    { sha256: sha256("123") },
    { omitted: "content_budget" },
    { omitted: "changed_while_read" },
  ]);
});

test("documents get the content budget before anything else", async () => {
  const home = scratchFolder({ ".config/app/cache": "1234", "z.txt": "5678" });
  await using files = await recordFiles(
    home,
    { arguments: ["z.txt"], stateDirectories: [`${home}/.config/app`] },
    { max_content_bytes: 4 },
  );
  expect(fs.readdirSync(files.content)).toEqual([sha256("5678")]);
});

describe("retention", () => {
  const replacements: Record<string, (path: string) => unknown> = {
    rewritten: (path) => fs.writeFileSync(path, "other bytes"),
    removed: (path) => fs.rmSync(path),
    "replaced by a link to itself": (path) => [fs.renameSync(path, `${path}2`), fs.symlinkSync(`${path}2`, path)],
    "replaced by a FIFO": (path) => [fs.rmSync(path), mkfifo(path)],
    "replaced by a folder": (path) => [fs.rmSync(path), fs.mkdirSync(path)],
  };
  test.each(Object.keys(replacements))("omits a file that was %s after the walk", async (name) => {
    const [path, content] = [join(scratchFolder({ a: "one" }), "a"), scratchFolder()];
    const stamp = fs.lstatSync(path);
    replacements[name](path);
    expect(await copyFile({ path, stamp }, { contentFolder: content })).toEqual({ omitted: "changed_while_read" });
    expect(fs.readdirSync(content)).toEqual([]);
  });

  test("omits a file that changes while it is read", async () => {
    const [path, content] = [join(scratchFolder({ a: Buffer.alloc(3 << 20) }), "a"), scratchFolder()];
    let pieces = 0;
    const abandoned = () => {
      if (++pieces === 2) fs.writeFileSync(path, "x", { flag: "r+" });
      return false;
    };
    expect(await copyFile({ path, stamp: fs.lstatSync(path) }, { contentFolder: content, abandoned })).toEqual({
      omitted: "changed_while_read",
    });
    expect(fs.readdirSync(content)).toEqual([]);
  });

  test.each([0, 1, 256 << 10, (3 << 20) + 1])(
    "copies %d bytes exactly, and leaves the access time alone",
    async (size) => {
      const bytes = randomBytes(size);
      const [path, content] = [join(scratchFolder({ a: bytes }), "a"), scratchFolder()];
      fs.utimesSync(path, 1, 2);
      expect(await copyFile({ path, stamp: fs.lstatSync(path) }, { contentFolder: content })).toEqual({
        sha256: sha256(bytes),
      });
      expect(sha256(fs.readFileSync(join(content, sha256(bytes))))).toBe(sha256(bytes));
      expect(fs.statSync(path).atimeMs).toBe(1000);
    },
  );
});

test("the history of random edits is the truth or unknown, and never unknown when the walks were complete", async () => {
  const names = ["a", "b", "a/a", "a/b", "b/a", "a/a/a", "a/a/b"];
  const edit = fc.tuple(fc.constantFrom(...names), fc.constantFrom("one", "two", null));
  const rounds = fc.array(fc.array(edit, { maxLength: 4 }), { minLength: 2, maxLength: 5 });
  const apply = (home: string, [name, text]: [string, string | null]) => {
    const steps = name.split("/");
    for (let depth = 1; depth < steps.length; depth++) {
      const folder = join(home, ...steps.slice(0, depth));
      if (fs.statSync(folder, { throwIfNoEntry: false })?.isFile()) fs.rmSync(folder);
      fs.mkdirSync(folder, { recursive: true });
    }
    fs.rmSync(join(home, name), { recursive: true, force: true });
    if (text) fs.writeFileSync(join(home, name), text);
  };
  const truth = (path: string) => {
    if (!fs.existsSync(path)) return "absent";
    return fs.statSync(path).isFile() ? sha256(fs.readFileSync(path)) : "directory";
  };
  const property = fc.asyncProperty(
    rounds,
    fc.constantFrom(3, 4, 5, 100),
    fc.subarray(["a", "a/a"]),
    async ([first, ...later], max_entries, statePaths) => {
      const home = scratchFolder();
      for (const each of first) apply(home, each);
      const truths = [names.map((name) => truth(join(home, name)))];
      await using files = await recordFiles(home, { wholeHome: true, statePaths }, { max_entries });
      for (const round of later) {
        for (const each of round) apply(home, each);
        truths.push(names.map((name) => truth(join(home, name))));
        await files.checkpoint();
      }
      const state = await files.finish();
      for (const [index, expected] of truths.entries()) {
        for (const [at, name] of names.entries()) {
          const { state: seen, version } = state.at(name, index);
          if (max_entries < 100 && (seen === "unknown" || version?.sha256 === null)) continue;
          expect([name, index, version?.sha256 ?? version?.type ?? seen]).toEqual([name, index, expected[at]]);
        }
      }
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 60 });
});

test("a database that was not selected is known to have no log, unless one lay beside it at the baseline", async () => {
  const home = scratchFolder({ "old.db": "a", "old.db-wal": "b" });
  await using files = await recordFiles(home);
  for (const name of ["old.db", "new.db"]) await Bun.write(`${home}/${name}`, "saved");
  await files.checkpoint();
  const { at } = await files.finish();
  const logs = ["new.db-wal", "new.db-journal", "old.db-journal", "old.db-wal"];
  expect(logs.map((path) => at(path, 1).state)).toEqual(["absent", "absent", "absent", "unknown"]);
});

test("a subfolder that does not answer, as a dead mount does not, leaves its siblings known", async () => {
  const home = scratchFolder();
  let parent = home;
  while (parent.length < 3850) parent += `/${"p".repeat(100)}`;
  const silent = "s".repeat(250);
  Bun.spawnSync(["sh", "-c", 'mkdir -p "$0" && cd "$0" && mkdir "$1"', parent, silent]);
  await using files = await recordFiles(home);
  await Bun.write(`${parent}/new`, "x");
  const { changes, unlisted } = await files.checkpoint();
  expect(changes.map(({ path }) => path)).toEqual([`${parent}/new`]);
  expect(unlisted).toEqual([{ path: `${parent}/${silent}`, reason: "unreadable" }]);
});
