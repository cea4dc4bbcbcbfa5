import { expect, test } from "bun:test";
import { chmodSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import cases from "../../fixtures/checks/cases.yaml";
import { VERSION } from "../../src/core/version";
import { verifierSource } from "../../src/export/verifier";
import { folderTree } from "../../src/host/folder-tree";
import { bytesOf, layOut, taskOf } from "../checks/support";
import { PYTHON, REA, rea, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

const DCONF = ".config/dconf/user";
const MILK = { id: "milk", kind: "lines_present", file: "todo.txt", lines: ["milk"] };

function writeVerifier(task, seed = scratchFolder(), plan = undefined) {
  const source = verifierSource({ task, environmentName: "pad", seed: folderTree(seed), plan });
  return join(scratchFolder({ "verify.py": source }), "verify.py");
}

/** Without site packages, so without agentenv. */
const gradeFolder = (verifier, home, env = {}) => run(["python3", "-I", "-S", verifier, "--home", home], { env });

test.each(["unchanged-folder", "unchanged-settings", "saved-under-another-name", "generated-file-names"])(
  "the seed that it embeds decides %s",
  async (name) => {
    const row = cases[name];
    const { home, seed } = layOut(row.home, row.seed);
    const task = taskOf(...[...row.pass, ...row.fail].map((check) => ({ file: Object.keys(row.home)[0], ...check })));
    const { exitCode, json } = await gradeFolder(writeVerifier(task, seed), home);
    expect(json.checks.map((each) => each.verdict)).toEqual([
      ...row.pass.map(() => "pass"),
      ...row.fail.map(() => "fail"),
    ]);
    expect(exitCode).toBe(1);
  },
);

test("values and names that look like Python stay text", async () => {
  const text = `"""'''\\ \\n {x} $& $(id) \u2028 é😀 \\u0041 #\t r"""{}"""`;
  const { home, seed } = layOut({ [text]: `${text}\n` }, { [text]: text });
  const task = taskOf({ ...MILK, id: `${text}\n\udc80`, file: text, lines: [text] }, { kind: "unchanged", file: "." });
  const { exitCode, json } = await gradeFolder(writeVerifier(task, seed), home);
  expect([exitCode, json.checks[0].id]).toEqual([0, task.checks[0].id]);
});

test("it embeds only the seed files that a guard reads", async () => {
  const { seed } = layOut({}, { "D/a.txt": "a", "D/skipped.log": "b", "private.txt": "c" });
  const source = await Bun.file(
    writeVerifier(taskOf({ kind: "unchanged", file: "D", except_files: ["*.log"] }), seed),
  ).text();
  expect(["D/a.txt", "skipped.log", "private.txt"].map((name) => source.includes(name))).toEqual([true, false, false]);
});

test("it exits 3 when it cannot decide, and 2 for a home that is not there", async () => {
  const { home } = layOut({ [DCONF]: { dconf: "[a]\nk=1\n" } });
  const verifier = writeVerifier(taskOf({ kind: "value_absent", file: DCONF, pointer: "/groups/b" }));
  expect((await gradeFolder(verifier, home, { REA_DCONF_COMMAND: join(home, "none") })).exitCode).toBe(3);
  expect((await gradeFolder(verifier, join(home, "none"))).exitCode).toBe(2);
});

test("it finds rea on PATH, and takes a program or a command line from REA_COMMAND", async () => {
  const [verifier, home] = [writeVerifier(taskOf(MILK)), scratchFolder({ "todo.txt": "milk" })];
  const bin = join(scratchFolder({ "my bin/a": "" }), "my bin");
  symlinkSync(REA, join(bin, "rea"));
  for (const env of [
    { PATH: `${bin}:/usr/bin`, REA_COMMAND: undefined },
    { REA_COMMAND: `${bin}/rea` },
    { REA_COMMAND: `env '${bin}/rea'` },
  ]) {
    expect([env, (await gradeFolder(verifier, home, env)).exitCode]).toEqual([env, 0]);
  }
});

test("it finds a file whose name is not ASCII, under a locale that is not UTF-8", async () => {
  const env = { LC_ALL: "C", PYTHONCOERCECLOCALE: "0", PYTHONUTF8: "0" };
  const home = join(scratchFolder({ "Jörg/Grüße.txt": "milk" }), "Jörg");
  const verifier = writeVerifier(taskOf({ ...MILK, file: "Grüße.txt" }));
  expect((await run(["python3", verifier, "--home", home], { env })).exitCode).toBe(0);
});

test.each(["", "[]", "{}", '{"rea_version": "0.2.0", "seed": 1}'])("rea refuses the request %j", async (stdin) => {
  const { exitCode, json } = await rea(["check", "--from-verifier", "--home", "."], { stdin });
  expect([exitCode, json.error.code]).toEqual([2, "request_invalid"]);
});

// Loads the file as agentenv's verifier step does, which leaves the module out of sys.modules. Its sleeps take no
// time, and only move the clock in the file CLOCK.
const CALL_VERIFY = `
import asyncio, importlib.util, json, os, pathlib, sys
spec = importlib.util.spec_from_file_location("outcome_verifier", sys.argv[1])
module = importlib.util.module_from_spec(spec)
spec.loader.exec_module(module)
clock, real_sleep = pathlib.Path(os.environ["CLOCK"]), asyncio.sleep
async def sleep(seconds):
    if seconds:
        clock.write_text(str(float(clock.read_text()) + seconds))
    await real_sleep(0)
asyncio.sleep = sleep
print(json.dumps(asyncio.run(module.verify(*sys.argv[2:]))))
`;

const partsOf = (files, dconf = null) => [
  ...Object.entries(files).map(([path, text]) => ({
    kind: "file",
    file: { bytes: Buffer.from(text).toBase64() },
    metadata: { "urn:agentenv:data-objects/v1": { path } },
  })),
  { kind: "data", data: { rea_state: 1, home: "/home/user", files: {}, dconf } },
];

/** Calls `verify`, and through it agentenv's own client. `answer` gives the parts of each read, or nothing for a failure. */
async function verifyAgainst(
  verifier,
  answer,
  { seconds = "60", command = REA, urls = (base) => [`${base}/mcp`, base] } = {},
) {
  let reads = 0;
  const CLOCK = join(scratchFolder({ clock: "0" }), "clock");
  const now = () => Number(readFileSync(CLOCK, "utf8"));
  using server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const isGet =
        new URL(request.url).pathname === "/svc/pad/agentenv" && (await request.json()).method === "data/get";
      const parts = isGet && answer(reads++, now());
      return parts ? Response.json({ jsonrpc: "2.0", id: 1, result: { parts } }) : new Response("", { status: 502 });
    },
  });
  const env = {
    CLOCK,
    REA_COMMAND: command,
    REA_VERIFY_SECONDS: seconds,
    REA_DCONF_COMMAND: join(scratchFolder(), "none"),
  };
  const called = await run([PYTHON, "-B", "-c", CALL_VERIFY, verifier, ...urls(server.url.origin)], { env });
  return { reads, seconds: now(), stderr: called.stderr, criteria: called.exitCode === 0 ? called.json : undefined };
}

test("verify reads until two reads agree on the task's files, through a passing failure", async () => {
  const states = ["", undefined, "mi", "milk", "milk"];
  const answer = (read) =>
    states[read] !== undefined && partsOf({ "todo.txt": states[read], "busy.log": String(read) });
  const { criteria, reads } = await verifyAgainst(
    writeVerifier(taskOf(MILK, { kind: "file_present", file: "b" })),
    answer,
  );
  expect(reads).toBe(5);
  expect(criteria).toEqual([
    { id: "milk", result: true, description: 'todo.txt: expected the line "milk"; found at line 1' },
    { id: "file_present-2", result: false, description: "b: expected the file exists; found no such file" },
  ]);
});

test("verify resolves an office file that data/get serves, and the seed's that it embeds", async () => {
  const row = cases["resolved-workbook"];
  const task = taskOf(...[...row.pass, ...row.fail].map((check) => ({ file: "a.xlsx", ...check })));
  const served = Object.fromEntries(Object.entries(row.home).map(([path, file]) => [path, bytesOf(file)]));
  const { criteria } = await verifyAgainst(writeVerifier(task, layOut({}, row.seed).seed), () => partsOf(served));
  expect(criteria.map(({ result }) => result)).toEqual([...row.pass.map(() => true), ...row.fail.map(() => false)]);
});

const SETTINGS = ".config/pad/list";

test.each([
  ["solves", "settle", "", "milk", true],
  ["solves", "quit", "", "milk", true],
  ["spoils", "settle", "milk", "", false],
])("verify waits for a late save that %s a task read after %s", async (_, read_after, early, late, result) => {
  const task = { ...taskOf({ ...MILK, file: SETTINGS }), read_after };
  const answer = (_read, seconds) => partsOf({ [SETTINGS]: seconds > 5 ? late : early });
  expect((await verifyAgainst(writeVerifier(task), answer)).criteria).toMatchObject([{ result }]);
});

test.each([
  ["a document", MILK, 1],
  ["dconf", { kind: "value_absent", file: DCONF, pointer: "/groups/a" }, 1],
  ["a home with settings", { kind: "unchanged", file: "." }, 6],
  ["a home without its settings", { kind: "unchanged", file: ".", except_files: [".*"] }, 1],
  ["settings in a group", { kind: "any_of", checks: [MILK, { ...MILK, id: "other", file: `./${SETTINGS}` }] }, 6],
])("verify waits no longer than a check on %s needs", async (_, check, seconds) => {
  const plan = { owned_paths: ["todo.txt", ".config/pad"], seed: { dconf: { subtrees: [], keyfile: "" } } };
  const verifier = writeVerifier(taskOf(check), scratchFolder(), plan);
  const verified = await verifyAgainst(verifier, () => partsOf({ "todo.txt": "milk" }, { keyfile: "" }));
  expect(verified).toMatchObject({ seconds, criteria: [{ result: expect.any(Boolean) }] });
});

test("verify grades dconf keys on a host without dconf, and given only the MCP address", async () => {
  const { seed } = layOut({}, { [DCONF]: { dconf: "[a]\nk=1\nj=1\n" } });
  const task = taskOf(
    { kind: "value_equals", file: DCONF, pointer: "/groups/a/k", value: "2" },
    { kind: "unchanged", file: DCONF, except: ["/groups/a/k"] },
    { kind: "unchanged", file: DCONF },
  );
  const answer = () => partsOf({}, { keyfile: "[a]\nj=1\nk=2\n" });
  const { criteria } = await verifyAgainst(writeVerifier(task, seed), answer, { urls: (base) => [`${base}/mcp`] });
  expect(criteria.map((each) => each.result)).toEqual([true, true, false]);
});

test.each([
  ["cannot be reached", () => undefined, "could not be reached"],
  ["never settles", (read) => partsOf({ "todo.txt": String(read) }), "kept changing"],
  ["is not the exported one", () => [], "not answered by an environment that rea exported"],
  ["cannot read its dconf keys", () => partsOf({ "todo.txt": "milk" }, { error: "no bus" }), "could not be decided"],
])("verify raises, and gives no score, when the application %s", async (_, answer, message) => {
  const task = taskOf(MILK, { kind: "value_absent", file: DCONF, pointer: "/groups/a" });
  const { criteria, stderr } = await verifyAgainst(writeVerifier(task), answer, { seconds: "0" });
  expect(criteria).toBeUndefined();
  expect(stderr.trim().split("\n").join(" ")).toMatch(new RegExp(`VerifierError: .*${message}`));
});

test("verify gives no score when the class should close the application, and fails to", async () => {
  const parts = partsOf({ "todo.txt": "milk" });
  Object.assign(parts.at(-1).data, { answers_verifier: true });
  const verifier = writeVerifier({ ...taskOf(MILK), read_after: "quit" });
  const { criteria, stderr } = await verifyAgainst(verifier, () => parts, { seconds: "0" });
  expect([criteria, stderr]).toEqual([undefined, expect.stringMatching(/VerifierError: .*ExtensionCallError/)]);
});

function program(script: string) {
  const path = join(scratchFolder({ rea: `#!/bin/sh\n${script}\n` }), "rea");
  chmodSync(path, 0o755);
  return path;
}

test.each([
  ["is missing", () => "/no/such/rea", VERSION, "No such file"],
  ["is older than the one that exported", () => REA, "0.10.0", "rea_too_old"],
  // What rea 0.1.0 answers.
  ["lacks the option", () => program(`echo '{"error": {"code": "usage"}}'; exit 2`), VERSION, "usage"],
  ["crashes with the status of a fail", () => program("echo boom >&2; exit 1"), VERSION, "boom"],
  ["is another program", () => "true", VERSION, "no verdict"],
])("neither entry point gives a score when rea %s", async (_, command, version, cause) => {
  const verifier = writeVerifier(taskOf(MILK));
  writeFileSync(verifier, readFileSync(verifier, "utf8").replace(`"${VERSION}"`, `"${version}"`));
  const folder = await gradeFolder(verifier, scratchFolder({ "todo.txt": "milk" }), { REA_COMMAND: command() });
  const served = await verifyAgainst(verifier, () => partsOf({ "todo.txt": "milk" }), { command: command() });
  expect([folder.exitCode, folder.json.verdict, served.criteria]).toEqual([3, "undecided", undefined]);
  for (const { stderr } of [folder, served]) {
    expect(stderr).toMatch(new RegExp(`VerifierError: .*${cause}.*needs rea ${version} or later`, "s"));
  }
});

test("a name with accents is found under a Latin-1 locale", async () => {
  const locales = scratchFolder();
  const compiled = await run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", join(locales, "de_DE.ISO-8859-1")]);
  expect(compiled.exitCode, compiled.stderr).toBe(0);
  const home = join(scratchFolder({ "Büro/Grüße.txt": "milk\n" }), "Büro");
  const verifier = writeVerifier(taskOf({ ...MILK, file: "Grüße.txt" }));
  const { exitCode, json } = await gradeFolder(verifier, home, { LOCPATH: locales, LC_ALL: "de_DE.ISO-8859-1" });
  expect([exitCode, json.verdict]).toEqual([0, "pass"]);
});
