import { describe, expect, test } from "bun:test";
import { generateKeyPairSync } from "node:crypto";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { homeRespellings, respellHomeInText } from "../../src/bundle/home-spelling";
import { readBundle } from "../../src/bundle/manifest";
import { laySeed, seedTree } from "../../src/bundle/shipped-seed";
import { sha256 } from "../../src/core/sha256";
import { withComputerHome } from "../../src/export/seed/seed-content";
import { compileDconf } from "../../src/state/dconf-database";
import { dumpDconf } from "../../src/views/formats/dconf";
import { hostApplication } from "../support/app-host";
import { exported } from "../support/exported";
import { PROJECT, PYTHON, run } from "../support/rea";
import { recordedCapture } from "../support/recorded-capture";
import { scratchFolder } from "../support/scratch";

const inState = (files: Record<string, unknown>) =>
  Object.fromEntries(Object.entries(files).map(([path, entry]) => [`.config/notes/${path}`, entry]));
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");

describe("the captured home is respelled", () => {
  const respell = (text: string, home = "/home/ann") =>
    Buffer.from(withComputerHome(Buffer.from(text), homeRespellings({ home, physical_home: home }))).toString();
  test.each(["@", "@/a", '"@"', "a=@;b=@", "It is @.", "file://@/a", "file://localhost@/a", "-I@", "<p>@</p>"])(
    "in %s",
    (text) => {
      expect(respell(text.replaceAll("@", "/home/ann"))).toBe(text.replaceAll("@", "/home/user"));
    },
  );
  test.each([
    "/home/anna",
    "/home/ann.old",
    "/home/ann-2",
    "/home/anné",
    "/mnt/home/ann/a",
    "https://example.com/home/ann",
  ])("but not in %s", (text) => {
    expect(respell(text)).toBe(text);
  });
  test("in URLs and escaped JSON", () => {
    expect(respell("file:///home/jos%C3%A9/a %2Fhome%2Fjos%C3%A9%2Fa \\/home\\/josé\\/a", "/home/josé")).toBe(
      "file:///home/user/a %2Fhome%2Fuser%2Fa \\/home\\/user\\/a",
    );
  });
  test("and /root is told from a closing tag", () => {
    expect(respell("<root>/root/a ch/root</root>", "/root")).toBe("<root>/home/user/a ch/root</root>");
  });

  test("in text, UTF-16 and gzipped text, while other files are copied as captured", async () => {
    const far = `${"x\n".repeat(131_070)}/home/ann/Music`;
    const before = inState({
      text: "/home/ann/Music\r\n",
      far,
      little: utf16("/home/ann/Music"),
      big: utf16("/home/ann/Music").swap16(),
      gzip: Bun.gzipSync("<a>/home/ann</a>"),
      binary: "\0\x01/home/ann/Music",
    });
    const { bytes } = await exported({ before });
    const shipped = (name: string) => bytes(`envs/notes/seed/.config/notes/${name}`);
    expect(["text", "far", "binary"].map((name) => shipped(name).toString())).toEqual([
      "/home/user/Music\r\n",
      far.replace("ann", "user"),
      "\0\x01/home/ann/Music",
    ]);
    expect([shipped("little"), shipped("big")]).toEqual([
      utf16("/home/user/Music"),
      utf16("/home/user/Music").swap16(),
    ]);
    expect(Buffer.from(Bun.gunzipSync(shipped("gzip"))).toString()).toBe("<a>/home/user</a>");
  });

  test("alike by rea and by the class", async () => {
    const piece = fc.constantFrom("/home/user", "/", ".", "a", "é", "-", " ", "\n", "file://", "<", "😀");
    const texts = await fc.sample(
      fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join("")),
      { seed: 1, numRuns: 2000 },
    );
    const script =
      "import json, sys, rea_home_spelling as m; print(json.dumps([m.respell_home(t, '/h/x') for t in json.load(sys.stdin)]))";
    const { json } = await run([PYTHON, "-B", "-c", script], {
      cwd: join(PROJECT, "src/guest"),
      stdin: JSON.stringify(texts),
    });
    expect(json).toEqual(texts.map((text) => respellHomeInText(text, "/home/user", "/h/x")));
  });
});

test("rea and the class lay the same home: modes, empty folders, links, odd names and the home's own path", async () => {
  const before = {
    ...inState({
      "run.sh": { content: "#!/bin/sh\n", mode: 0o755 },
      "fixed.txt": { content: "/home/ann/Music", mode: 0o444 },
      wide: utf16("/home/ann/Music"),
      empty: { folder: 0o700 },
      current: { link: "/home/ann/.config/notes/fixed.txt" },
      "desktop.ini": "1",
      "e\u0301 a\\b": "2",
      "caf\udce9": "3",
    }),
    ".config/dconf/user": compileDconf("[org/example/notes]\nlast='/home/ann/Music'\n\n[org/other]\nkey=1\n"),
  };
  const { bundle, files } = await exported({ before });
  expect(files.filter((path) => path.includes("/.rea-renamed/"))).toHaveLength(3);
  const [byClass, byRea] = [scratchFolder(), scratchFolder()];
  await (await hostApplication(bundle, { HOME: byClass, PATH: "/usr/bin:/bin" })).stop();
  laySeed(readBundle(bundle), byRea, byClass);

  const listing = async (cwd: string) =>
    (
      await run(["sh", "-c", "find .config/notes -printf '%p %m %l\\n' -type f -exec cat {} \\; | LC_ALL=C sort"], {
        cwd,
      })
    ).stdout;
  const laid = await listing(byClass);
  expect(await listing(byRea)).toBe(laid);
  for (const fact of [
    "run.sh 755",
    "fixed.txt 444",
    "empty 700",
    "current 777 fixed.txt",
    "desktop.ini 644",
    `${byClass}/Music`,
  ])
    expect(laid).toContain(fact);
  const databases = await Promise.all(
    [byClass, byRea].map((home) => Bun.file(join(home, ".config/dconf/user")).bytes()),
  );
  expect(databases.map(dumpDconf)).toEqual(Array(2).fill(`[org/example/notes]\nlast='${byClass}/Music'\n`));
  expect(seedTree(readBundle(bundle)).read(".config/notes/current")).toEqual({
    state: "file",
    bytes: Buffer.from("/home/user/Music"),
  });
});

test("locks, sockets, logs, caches and crash recovery stay out and are listed; documents and database logs never do", async () => {
  const before = {
    ...inState({
      lock: "",
      ipc: { socket: true },
      "run.log": "",
      "Cache/a": "",
      "recovery/a": "",
      "a.db": "",
      "a.db-wal": "",
      "a.db-shm": "",
    }),
    "Documents/build.log": "",
    "Documents/.~lock.build.log#": "",
  };
  const { result, text } = await exported({ before, statePaths: ["Documents"] });
  expect(result.seed_files).toEqual([".config/notes/a.db", ".config/notes/a.db-wal", "Documents/build.log"]);
  expect(result.transient_files.map(({ kind }) => kind)).toEqual([
    "cache",
    "lock",
    "socket",
    "lock",
    "crash_recovery",
    "log",
    "lock",
  ]);
  expect(text("README.md")).toContain("`~/.config/notes/run.log`: log");
});

test("files whose starting bytes were not retained are listed, and so are folders of files held open", async () => {
  const { result, text, limitations } = await exported({
    arguments: ["Documents/a.txt"],
    before: {
      "Documents/a.txt": "a",
      "Documents/b.txt": "b",
      "Documents/Diary": { folder: 0o700 },
      ...inState({ big: { content: "c", omitted: "too_large" } }),
    },
    checkpoints: { saved: { "Documents/b.txt": "B", "Documents/new.txt": "" } },
    heldOpen: [".local/share/Vendor/fonts.bin", "Documents/.goutputstream-A1", "Documents/new.txt"],
  });
  expect(result).toMatchObject({
    seed_files: ["Documents/a.txt"],
    unseeded_files: [".config/notes/big"],
  });
  expect(text("README.md")).toContain("`~/.config/notes/big`: it is larger than");
  expect(limitations).toContain("lacks what was in ~/.local/share/Vendor,");
  expect(limitations).toContain("Of ~/Documents, only the files that the capture retained");
  expect(text("rea.json")).not.toContain("Diary");
});

test("of two files with one home path, the one present before the capture is used and the other is named", async () => {
  const { text, limitations } = await exported({
    stateDirectories: [[".config/notes", "/srv/notes"]],
    before: { "/srv/notes/a": "linked" },
    checkpoints: { saved: { ".config/notes/a": "plain" } },
  });
  expect(text("envs/notes/seed/.config/notes/a")).toBe("linked");
  expect(limitations).toContain("/home/ann/.config/notes/a is left out");
});

test("--seed-checkpoint starts from a document that the capture made", async () => {
  const spec = {
    titles: ["a.txt"],
    checkpoints: { made: { "Documents/a.txt": "one" }, changed: { "Documents/a.txt": "two" } },
  };
  expect((await exported(spec)).result.seed_files).toEqual([]);
  expect((await exported(spec, ["--seed-checkpoint", "made"])).text("envs/notes/seed/Documents/a.txt")).toBe("one");
});

test("tells by file, without the value, of keys, tokens and the capture host's name and user", async () => {
  const key = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
  const token = `ghp_${"a1".repeat(18)}`;
  const before = inState({
    "a.pem": key,
    "b.json": JSON.stringify({ remote: token }),
    "c.ini": utf16("[Sync]\nPassword=correct-horse\n"),
    "d.odt": zipSync({ "meta.xml": strToU8("<creator>ann</creator>") }),
    "e.txt": "saved on larkspur",
    "f.env": "DB_PASSWORD=correct-horse\n",
    "g.txt": "https://bob:correct-horse@example.com/\n",
    "h.json": JSON.stringify({ Authorization: `Bearer ${"a1".repeat(12)}` }),
    "i.ini": `aws_secret_access_key = ${"a1/".repeat(13)}\n`,
    "j.xml": `<authToken>${"a1".repeat(12)}</authToken>`,
    "k.ppk": "PuTTY-User-Key-File-3: ssh-ed25519\nPrivate-Lines: 1\n",
    "plain.txt": "https://example.com:8080/a@b\nsort_key=column-of-the-year-2024\n",
    "plain.ini": "remember_password=false\nplanning=/home/ann/Music\ntoken=\ntask-list-of-2024-things=1\n",
  });
  const { result, stdout, text } = await exported({ before }, ["--allow-private", ".config/notes"]);
  expect(result.private_data.map(({ path, kinds }) => [path.slice(14), ...kinds])).toEqual([
    ["a.pem", "private_key"],
    ["b.json", "token"],
    ["c.ini", "token"],
    ["d.odt", "user_name"],
    ["e.txt", "host_name"],
    ...["f.env", "g.txt", "h.json", "i.ini", "j.xml"].map((name) => [name, "token"]),
    ["k.ppk", "private_key"],
  ]);
  for (const value of [token, "correct-horse", "larkspur"]) expect(stdout + text("README.md")).not.toContain(value);
});

test("a seed large enough for several threads is written in order, and damage that any of them meets leaves nothing", async () => {
  const contents = Array.from({ length: 40 }, (_, at) =>
    Buffer.alloc(2 ** 20, `${at} /home/ann/Music\n${" ".repeat(9000)}`),
  );
  const capture = recordedCapture({
    before: inState(Object.fromEntries(contents.map((content, at) => [100 + at, content]))),
  });
  const { result, text } = await exported(capture);
  expect(result.seed_files.map((path) => text(`envs/notes/seed/${path}`).split("\n")[0])).toEqual(
    contents.map((_, at) => `${at} /home/user/Music`),
  );
  for (const content of contents.slice(30)) writeFileSync(join(capture, "content", sha256(content)), "damaged");
  const { error, parent } = await exported(capture);
  expect([error.code, readdirSync(parent)]).toEqual(["capture_damaged", []]);
});

test("a seed taken while the application ran lacks the recovery records that it keeps among its settings", async () => {
  const item = (path: string) => `<item oor:path="/org.openoffice.Office.${path}"><node/></item>\n`;
  const running = {
    ".config/notes/registrymodifications.xcu": `<items>\n${item("Recovery/RecoveryList")}${item("Recovery/AutoSave")}</items>`,
    ".config/dconf/user": compileDconf(
      "[org/example/notes/state/application]\nsession=['a']\n\n[org/example/notes/view]\nsession=['b']\n",
    ),
  };
  const { text } = await exported({ checkpoints: { running } }, ["--seed-checkpoint", "running"]);
  expect(text("envs/notes/seed/.config/notes/registrymodifications.xcu")).toBe(
    `<items>\n${item("Recovery/AutoSave")}</items>`,
  );
  expect(JSON.parse(text("envs/notes/seed.json")).dconf.keyfile.trim()).toBe("[org/example/notes/view]\nsession=['b']");
});
