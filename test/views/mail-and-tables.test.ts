import { beforeAll, expect, test } from "bun:test";
import {
  chmodSync,
  cpSync,
  linkSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { mustRun } from "../support/apt-root";
import { taskFile } from "../support/exported";
import { rea } from "../support/rea";
import { scratchFolder } from "../support/scratch";

const folder = scratchFolder();
let python: { mail: Record<string, { id: string }[]>; tables: Record<string, string[][]> };
beforeAll(async () => {
  python = JSON.parse(await mustRun(["/usr/bin/python3", join(import.meta.dir, "mail-and-tables.py"), folder]));
});

const viewOf = async (path: string) => (await rea(["view", path])).json.view;
const byId = (messages: { id: string }[]) => messages.toSorted((left, right) => left.id.localeCompare(right.id));

test.each(["Inbox", "Maildir", "one.eml"])("%s has the messages that Python's mailbox reads", async (name) => {
  expect(python.mail[name]).toHaveLength(name === "one.eml" ? 1 : 3);
  expect(byId((await viewOf(join(folder, name))).messages)).toMatchObject(byId(python.mail[name]));
});

test("each dialect of CSV has the cells that Python's csv reads", async () => {
  for (const [name, rows] of Object.entries(python.tables)) {
    const read = (await viewOf(join(folder, name))).rows.map((row) => [..."ABC"].map((column) => row[column] ?? ""));
    expect(read, name).toEqual(rows);
  }
});

test("a Maildir is compared by its messages, and not by the names of their files", async () => {
  const changed = (change: (cur: string, unread: string) => void) => {
    const home = scratchFolder();
    cpSync(join(folder, "Maildir"), join(home, "Maildir"), { recursive: true });
    change(join(home, "Maildir/cur"), join(home, "Maildir/new", readdirSync(join(home, "Maildir/new"))[0]));
    return home;
  };
  const seed = changed(() => {});
  const listed = changed((cur, unread) => renameSync(unread, join(cur, "1999999999.M1P1.host:2,")));
  const seen = changed((cur, unread) => renameSync(unread, join(cur, "1999999999.M1P1.host:2,S")));
  const task = taskFile({ name: "keep", prompt: "Keep.", checks: [{ kind: "unchanged", file: "Maildir" }] });
  const verdictOn = async (home: string) => (await rea(["check", task, "--home", home, "--seed", seed])).json.verdict;
  expect([await verdictOn(listed), await verdictOn(seen)]).toEqual(["pass", "fail"]);
  expect((await rea(["diff", seed, listed])).json.files).toEqual([]);
  expect((await rea(["diff", seed, seen])).json.files).toMatchObject([
    { path: "Maildir/cur", changes: [{ pointer: expect.stringMatching(/m0@example.org.*flags\/seen$/), after: true }] },
  ]);
});

test("GNU tar's formats give one view, in which a link's target and the right to run count", async () => {
  const long = `${"deep/".repeat(24)}é.json`;
  const files = scratchFolder({ [long]: '{"a": 1}', "run.sh": "true\n" });
  symlinkSync("run.sh", join(files, "link"));
  linkSync(join(files, "run.sh"), join(files, "twin.sh"));
  const packed = async (...flags: string[]) => {
    const archive = join(scratchFolder(), "a.tar");
    await mustRun(["tar", "-cf", archive, ...flags, "-C", files, "."]);
    return archive;
  };
  const statusOf = async (left: string, right: string) => (await rea(["diff", left, right])).json.files[0].status;
  const gnu = await packed("--format=gnu");
  expect((await viewOf(gnu)).entries).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ name: long, view: { a: 1 } }),
      expect.objectContaining({ name: "link", kind: "link to run.sh" }),
      expect.objectContaining({ name: "twin.sh", size: 5 }),
    ]),
  );
  for (const flags of [
    ["--format=pax", "--gzip"],
    ["--format=ustar", "--mtime=@0", "--hard-dereference"],
  ])
    expect(await statusOf(gnu, await packed(...flags))).toBe("rewritten");
  chmodSync(join(files, "run.sh"), 0o755);
  expect(await statusOf(gnu, await packed())).toBe("modified");
  writeFileSync(gnu, readFileSync(gnu).subarray(0, 700));
  expect((await rea(["view", gnu])).json.error.code).toBe("malformed");
});
