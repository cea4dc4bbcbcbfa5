import { describe, expect, test } from "bun:test";
import { chmodSync, mkdirSync, readFileSync, symlinkSync, truncateSync } from "node:fs";
import { officeEntries } from "../support/office";
import { FIXTURES, REA, rea, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";
import { databaseOf, read, zipOf } from "./support";

describe("rea view", () => {
  test("prints the format, the view and how the file was stored", async () => {
    const result = await rea(["view", `${FIXTURES}/recipes/gnumeric/home/Documents/budget.gnumeric`]);
    expect(result.exitCode).toBe(0);
    expect(result.json).toMatchObject({
      format: "xml",
      view: { root: { name: "gnm:Workbook" } },
      error: null,
      compression: "gzip",
      encoding: "utf-8",
    });
  });

  test("--resolved prints an office file's resolved view, cut unless --full, and any other file as it is", async () => {
    const text = (body) => zipOf(officeEntries({ odt: body }));
    const cwd = scratchFolder({
      "long.odt": text("<text:p>x</text:p>".repeat(3000)),
      "bomb.odt": text('<table:table-column table:number-columns-repeated="99999999"/>'),
      "a.txt": "x",
    });
    const view = (...words) => rea(["view", ...words, "--resolved"], { cwd });
    const [cut, full] = [(await view("long.odt")).json.view, (await view("long.odt", "--full")).json.view];
    expect([cut.document.truncated, cut.document.root.children.length]).toEqual([true, 2500]);
    expect([full.document.truncated, full.document.root.children.length]).toEqual([false, 3000]);
    const { stdout } = await view("long.odt", "--format", "text");
    expect(stdout).toContain('document\n  text\n    p  "x"\n');
    expect(stdout).toContain("cut here");
    expect(await view("bomb.odt")).toMatchObject({ exitCode: 3, json: { error: { code: "limit_exceeded" } } });
    expect((await view("a.txt")).json.view.lines).toEqual(["x"]);
  });

  test("refuses what is not a file, follows a link, and exits 3 on an error", async () => {
    const cwd = scratchFolder({ "bad.xml": "<a>" });
    symlinkSync(`${scratchFolder({ real: "x" })}/real`, `${cwd}/link`);
    await run(["mkfifo", `${cwd}/pipe`]);
    const results = await Promise.all(
      ["missing", ".", "pipe", "bad.xml", "link"].map((name) => rea(["view", name], { cwd })),
    );
    expect(results.map((result) => [result.exitCode, result.json.error?.code])).toEqual([
      [2, "path_not_found"],
      [2, "not_a_file"],
      [2, "not_a_file"],
      [3, "malformed"],
      [0, undefined],
    ]);
  });

  test("control characters never reach a terminal", async () => {
    const RED = "\x1b[31m";
    const files = (value) => ({
      [`text${RED}`]: `${RED}${value}`,
      keys: `[${RED}]\n#${RED}${value}\n${RED}=${RED}${value}`,
      json: JSON.stringify({ "\x9b": `\x9b${value}` }),
      xml: `<a b="\x9b${value}">\x9b</a>`,
      zip: zipOf({ [RED]: RED + value }),
      db: databaseOf(`CREATE TABLE "${RED}" ("${RED}"); INSERT INTO "${RED}" VALUES ('\x9b${value}')`),
    });
    const [before, after] = [scratchFolder(files(1)), scratchFolder(files(2))];
    const commands = [
      ...Object.keys(files(1)).map((name) => ["view", `${before}/${name}`, "--full"]),
      ["diff", before, after],
      ["diff", before, after, "--full"],
    ];
    for (const command of commands) {
      const { stdout, exitCode } = await rea([...command, "--format", "text"]);
      expect([exitCode, stdout.includes("\x1b"), stdout.includes("\x9b"), /\\u00(1b|9b)/.test(stdout)]).toEqual([
        0,
        false,
        false,
        true,
      ]);
    }
  });

  test("dconf is read through its tool, and is unknown without it", async () => {
    const cwd = scratchFolder({ "keys/a": "[org/example/editor]\nwrap=true\nfont='Mono 10'\n" });
    await run(["dconf", "compile", "user", "keys"], { cwd });
    expect((await rea(["view", "user"], { cwd })).json).toMatchObject({
      format: "dconf",
      view: { groups: { "org/example/editor": { wrap: "true", font: "'Mono 10'" } } },
    });
    const missing = await rea(["view", "user"], { cwd, env: { REA_DCONF_COMMAND: `${cwd}/none` } });
    expect(missing.json.error).toEqual({ code: "unknown", message: expect.stringContaining("dconf-cli") });
    expect(read(readFileSync(`${cwd}/user`).subarray(0, 16)).error.code).toBe("malformed");
  });
});

describe("limits", () => {
  const MEBIBYTE = 2 ** 20;
  const declaring = (size) => {
    const archive = Buffer.from(zipOf({ a: new Uint8Array(MEBIBYTE) }));
    archive.writeUInt32LE(size, archive.lastIndexOf("PK\x01\x02") + 24);
    return archive;
  };
  test.each([
    ["gzip-bomb", () => Buffer.concat(Array(300).fill(Bun.gzipSync(new Uint8Array(MEBIBYTE))))],
    ["zip-bomb", () => declaring(257 * MEBIBYTE)],
    ["nested-zip-bomb", () => zipOf({ a: declaring(200 * MEBIBYTE), b: declaring(200 * MEBIBYTE) })],
    ["deep-xml", () => "<a>".repeat(501) + "</a>".repeat(501)],
    ["bottomless-xml", () => "<a>".repeat(1e6)],
    ["deep-json", () => "[".repeat(501) + "]".repeat(501)],
    ["countless-lines", () => Bun.gzipSync(Buffer.alloc(10_000_001, "\n"))],
    ["countless-utf-16-lines", () => Buffer.alloc(20_000_004, "\n\0")],
    ["computed-past-a-file", () => databaseOf("CREATE TABLE t (n, big AS (zeroblob(n))); INSERT INTO t VALUES (7e7)")],
    [
      "computed-column",
      () =>
        databaseOf("CREATE TABLE t (n); INSERT INTO t VALUES (1); ALTER TABLE t ADD big AS (zeroblob(n * 900000000))"),
    ],
  ])("%s", (_, make) => expect(read(make())).toMatchObject({ view: null, error: { code: "limit_exceeded" } }));

  test("an entry that lies about its size is not unpacked", () => {
    expect(read(declaring(10)).view.entries[0].error.message).toContain("more than it declares");
  });

  test("the deepest documents that are allowed can be compared and printed", async () => {
    const files = (leaf) => ({
      xml: `${"<a>".repeat(500)}${leaf}${"</a>".repeat(500)}`,
      json: `${"[".repeat(500)}${leaf}${"]".repeat(500)}`,
    });
    const result = await rea(["diff", scratchFolder(files(1)), scratchFolder(files(2))]);
    expect(result.json.files.map((file) => file.changes.map((change) => String(change.after)))).toEqual([["2"], ["2"]]);
  });
});

describe("rea diff", () => {
  test("a new file with nothing in it is called empty", async () => {
    const { stdout } = await rea(["diff", scratchFolder(), scratchFolder({ new: "" }), "--format", "text"]);
    expect(stdout).toContain("new  created · text · empty");
  });

  test("reads standard input and process substitution by the other side's name, and /dev/null as no file", async () => {
    const cwd = scratchFolder({ "a.ini": "k=1\n" });
    const statusOf = async (words) => {
      const { json } = await run(["bash", "-c", `echo k=2 | "$0" diff ${words}`, REA], { cwd });
      return json.files.map((file) => `${file.status} ${file.format}`).join();
    };
    expect(await Promise.all(["a.ini -", "<(echo k=3) a.ini", "/dev/null a.ini"].map(statusOf))).toEqual([
      "modified keyfile",
      "modified keyfile",
      "created keyfile",
    ]);
    expect((await rea(["view", "-"], { stdin: "[1]" })).json.view).toEqual([1]);
  });

  test("a link that leads elsewhere, a new dangling link, chmod +x and other line endings are told", async () => {
    const [before, after] = [
      scratchFolder({ script: "x", text: "a\n" }),
      scratchFolder({ script: "x", text: "a\r\n" }),
    ];
    symlinkSync("/one", `${before}/link`);
    symlinkSync("/two", `${after}/link`);
    symlinkSync("nothing", `${after}/dangling`);
    chmodSync(`${after}/script`, 0o700);
    const { json } = await rea(["diff", before, after]);
    expect(json.files.map(({ path, status, notes }) => [path, status, ...notes])).toEqual([
      ["dangling", "created", "It is now a link to nothing."],
      ["link", "modified", "The link led to /one and now leads to /two."],
      ["script", "modified", "It is now executable."],
      ["text", "rewritten", "Its line endings went from LF to CRLF."],
    ]);
  });

  test("folders: documents come first, and one unreadable file spoils no other", async () => {
    const before = scratchFolder({
      ".config/a.ini": "[a]\nk=1",
      same: "x",
      gone: "x",
      "note.txt": "a\n",
      crlf: "a\n",
      huge: "",
      link: "x",
    });
    const after = scratchFolder({
      ".config/a.ini": "[a]\nk=2",
      same: "x",
      fresh: "x",
      "note.txt": "a\nb\n",
      crlf: "a\r\n",
      huge: "",
    });
    truncateSync(`${after}/huge`, 65 * 2 ** 20);
    symlinkSync("/nowhere", `${after}/link`);
    mkdirSync(`${after}/empty`);
    const result = await rea(["diff", before, after]);
    expect(result.exitCode).toBe(0);
    expect(result.json.unchanged_files).toBe(1);
    expect(result.json.files.map((file) => `${file.path} ${file.status}`)).toEqual([
      "crlf rewritten",
      "fresh created",
      "gone deleted",
      "huge unknown",
      "link retyped",
      "note.txt modified",
      ".config/a.ini modified",
    ]);
    expect(result.json.files[5].changes).toEqual([
      { kind: "added", pointer: "/lines/[.=b]", after: "b", new_index: 1 },
    ]);
  });

  test("on a terminal, spelling and hidden files are folded away until --full", async () => {
    const files = (amount, wording, size) => ({
      "a.xml": `<r><ope amount="${amount}" wording="${wording}"/></r>`,
      ".config/a.ini": `[a]\nsize=${size}`,
    });
    const folders = [
      scratchFolder(files("-54.1", "Bus", 111)),
      scratchFolder(files("-54.100000000000001", "Tram", 222)),
    ];
    const [brief, full] = await Promise.all(
      [[], ["--full"]].map(async (flags) => (await rea(["diff", ...folders, "--format", "text", ...flags])).stdout),
    );
    expect(brief).toContain('@wording  "Bus" → "Tram"');
    expect(brief).toContain("1 change, 1 of spelling only");
    for (const folded of ["-54.100000000000001", '"222"', "/root/children/[name=ope]"]) {
      expect([brief.includes(folded), full.includes(folded)]).toEqual([false, true]);
    }
  });

  test("a file cannot be compared with a folder", async () => {
    const folder = scratchFolder({ a: "x" });
    expect((await rea(["diff", folder, `${folder}/a`])).json.error.code).toBe("diff_mismatch");
  });
});
