import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../src/core/sha256";
import { compileDconf } from "../../src/state/dconf-database";
import { rea } from "../support/rea";
import { recordedCapture } from "../support/recorded-capture";
import { scratchFolder } from "../support/scratch";

const keys = (wrap: boolean) => compileDconf(`[org/example/notes]\nwrap=${wrap}\n\n[org/other]\nsecret='${wrap}'\n`);
const session = () =>
  recordedCapture({
    arguments: ["Documents/a.txt"],
    before: {
      "Documents/a.txt": "Room: Birch\n",
      ".config/notes/n.ini": "[View]\nzoom=1\n",
      ".config/dconf/user": keys(false),
    },
    checkpoints: {
      first: {
        "Documents/a.txt": "Room: Maple\u001b[2J\n",
        ".config/notes/lock": "7",
        ".local/share/recently-used.xbel": "<a/>",
      },
      second: {
        ".config/notes/n.ini": "[View]\nzoom=2\n",
        ".config/dconf/user": keys(true),
        "Music/list.txt": "private",
      },
      exit: { ".config/notes/lock": null },
    },
  });
const entryOf = (json, homePath: string) => json.normalized_result.paths.find((each) => each.home_path === homePath);

test("lists roles, one version for each checkpoint that changed a path, and typed changes", async () => {
  const { json, exitCode } = await rea(["state", session()]);
  expect(exitCode).toBe(0);
  expect(json).toMatchObject({
    operation: "inspect_desktop_application_state",
    predicate_type: "rea.desktop-application-state",
  });
  expect(
    json.normalized_result.paths.map((each) => [each.home_path, each.role, each.versions.map((v) => v.checkpoint)]),
  ).toEqual([
    ["Documents/a.txt", "document", ["baseline", "first"]],
    [".config/dconf/user", "application_state", ["baseline", "second"]],
    [".config/notes/lock", "application_state", ["first", "exit"]],
    [".config/notes/n.ini", "application_state", ["baseline", "second"]],
    [".local/share/recently-used.xbel", "shared_desktop", ["first"]],
    ["Music/list.txt", "unrelated", ["second"]],
  ]);
  expect(entryOf(json, ".config/notes/n.ini").versions[1]).toMatchObject({
    format: "keyfile",
    view: { groups: { View: { zoom: "2" } } },
    diff: { changes: [{ kind: "changed", pointer: "/groups/View/zoom", before: "1", after: "2" }] },
  });
});

test("shows only the application's dconf keys, even with --all", async () => {
  const { json, stdout } = await rea(["state", session(), "--all"]);
  expect(json.normalized_result.dconf_subtrees).toEqual(["/org/example/notes/"]);
  expect(entryOf(json, ".config/dconf/user").versions[1].diff.changes).toMatchObject([
    { before: "false", after: "true" },
  ]);
  expect(stdout).not.toContain("secret");
});

test("without dconf the keys are unknown, and the package is named", async () => {
  const { json } = await rea(["state", session()], { env: { REA_DCONF_COMMAND: "/nonexistent/dconf" } });
  expect(json.limitations.join()).toContain("dconf-cli");
  expect(entryOf(json, "Documents/a.txt").versions[1].diff.change_count).toBe(1);
});

test("on a terminal, documents come first, noise is folded and control characters are escaped", async () => {
  const { stdout } = await rea(["state", session(), "--format", "text"]);
  const order = [
    "~/Documents/a.txt",
    "- Room: Birch",
    "+ Room: Maple",
    "zoom",
    "Locks, logs and caches: ~/.config/notes/lock",
  ];
  const places = order.map((text) => stdout.indexOf(text));
  expect(places).not.toContain(-1);
  expect(places).toEqual(places.toSorted((a, b) => a - b));
  expect(stdout).not.toContain("\u001b");
  expect(stdout).not.toContain("private");
});

test("says so when nothing was saved", async () => {
  const { stdout } = await rea(["state", recordedCapture({ checkpoints: { exit: {} } }), "--format", "text"]);
  expect(stdout).toContain("only when they quit");
});

test("--path reads one file whatever its role, and a misspelt one is refused", async () => {
  const capture = session();
  const { json } = await rea(["state", capture, "--path", "~/Music/"]);
  expect(json.normalized_result.paths).toMatchObject([{ versions: [{ view: { lines: ["private"] } }] }]);
  const misspelt = await rea(["state", capture, "--path", "Documents/a.text"]);
  expect([misspelt.exitCode, misspelt.json.error.remediation]).toEqual([2, "Did you mean --path Documents/a.txt?"]);
});

test("retained bytes that no longer match their SHA-256 are unknown, and fail nothing else", async () => {
  const capture = session();
  writeFileSync(join(capture, "content", sha256("Room: Birch\n")), "Room: Oak\n");
  const { json, stdout } = await rea(["state", capture]);
  expect(entryOf(json, "Documents/a.txt").versions[0].error).toMatchObject({
    code: "unknown",
    message: expect.stringContaining("SHA-256"),
  });
  expect(entryOf(json, ".config/notes/n.ini").versions[1].diff.change_count).toBe(1);
  expect(stdout).not.toContain("Oak");
});

function databaseWithLog() {
  const path = join(scratchFolder(), "a.db");
  using database = new Database(path);
  database.run(
    "pragma journal_mode=wal; create table books(id integer primary key, title); pragma wal_checkpoint(truncate)",
  );
  database.run("insert into books values (1, 'Salt Roads')");
  return { database: readFileSync(path), log: readFileSync(`${path}-wal`) };
}

test("a change that is only in a database's log is a version of the database", async () => {
  const { database, log } = databaseWithLog();
  const capture = recordedCapture({
    arguments: ["a.db"],
    before: { "a.db": database },
    checkpoints: { saved: { "a.db-wal": log } },
  });
  expect(entryOf((await rea(["state", capture])).json, "a.db").versions[1]).toMatchObject({
    kind: "log_changed",
    diff: { changes: [{ kind: "added", after: { title: "Salt Roads" } }] },
  });
});

test("a database whose log the capture cannot tell is unknown", async () => {
  const capture = recordedCapture({
    titles: ["a.db"],
    before: { "a.db": "" },
    checkpoints: { saved: { "a.db": databaseWithLog().database } },
  });
  expect(entryOf((await rea(["state", capture])).json, "a.db").versions[1]).toMatchObject({
    view: null,
    error: { code: "unknown" },
  });
});

test("a folder that is not a capture is refused", async () => {
  const { exitCode, json } = await rea(["state", scratchFolder()]);
  expect([exitCode, json.error.code]).toEqual([2, "not_a_capture"]);
});
