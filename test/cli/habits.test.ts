import { describe, expect, test } from "bun:test";
import { readlinkSync, symlinkSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { listedCommands } from "../../src/cli/command-entry";
import { COMMANDS } from "../../src/cli/command-table";
import { plainBundle } from "../support/private-desktop";
import { REA, rea, run } from "../support/rea";
import { recordedCapture } from "../support/recorded-capture";
import { scratchFolder } from "../support/scratch";

const pages = [];
for (const { name, alias, load } of listedCommands(COMMANDS)) {
  const { command } = await load();
  pages.push({ words: [alias ?? name], command });
  for (const inner of command.createHelp().visibleCommands(command)) {
    if (inner.name() !== "help") pages.push({ words: [alias ?? name, inner.name()], command: inner });
  }
}

/** The flags of an example's first rea command, up to a `--`. */
const flagsOf = (example: string) =>
  example
    .replace(/'[^']*'|"[^"]*"/g, "")
    .split(/ (?:--|[|>]|&&|>>) /)[0]
    .match(/(?<= )--[\w-]+/g) ?? [];

describe.each(pages.map((page) => [page.words.join(" "), page]))("rea %s", (line, { words, command }) => {
  test("has help with an example, whose flags exist, and exit codes", async () => {
    const { stdout, exitCode } = await rea([...words, "--help"]);
    expect(exitCode).toBe(0);
    expect(stdout).toStartWith(`Usage: rea ${line}`);
    // The help is wrapped anew, which would tear a table's row or leave half a line where the source breaks a sentence.
    const lines = command.description().split("\n");
    const isTorn = (text: string) => (text.startsWith("  ") ? text.length > 80 : /[^.:]$/.test(text));
    if (lines.length > 1) expect(lines.filter(isTorn)).toEqual([]);
    expect(stdout).toMatch(/^Exit status:\n {2}0 .*(\n.*)*\n {2}2 .*(\n.*)*\n {2}4 /m);
    const examples = stdout.split("\nExamples:\n")[1].match(new RegExp(`\\brea ${line}\\b.*`, "g"));
    expect(examples.length).toBeGreaterThan(0);
    const known = [command, ...command.commands].flatMap(({ options }) => options.map(({ long }) => long));
    expect([...known, "--help"]).toEqual(expect.arrayContaining(examples.flatMap(flagsOf)));
  });

  if (command.commands.length > 0) return;
  test("suggests the flag that was mistyped", async () => {
    const { exitCode, json } = await rea([...words, "--formta", "json"]);
    expect(exitCode).toBe(2);
    expect(json.error.message).toContain("Did you mean --format?");
  });
});

test("the overview lists every command, an example and the exit codes", async () => {
  const { stdout } = await rea(["--help"]);
  for (const { name, alias, summary } of listedCommands(COMMANDS))
    expect(stdout).toMatch(new RegExp(`^ {2}${alias ?? name} +${RegExp.escape(summary)}$`, "m"));
  expect(stdout).toMatch(/Examples?:\n {2}rea /);
  expect(stdout).toContain("Exit status:");
  expect(stdout).not.toContain("__complete");
});

test.each([
  ["captrue", "capture"],
  ["docter", "doctor"],
  ["completion", "completions"],
  ["capture-desktop-aplication", "capture-desktop-application"],
  ["--verison", "--version"],
  ["version", "--version"],
  ["--hlep", "--help"],
])("rea %s suggests %s", async (typed, meant) => {
  const { exitCode, json } = await rea([typed]);
  expect(exitCode).toBe(2);
  expect(json.error.remediation).toContain(`Did you mean \`rea ${meant}\`?`);
});

describe("a closed pipe is quiet", () => {
  const big = join(scratchFolder({ "big.txt": "a line of some length\n".repeat(50_000) }), "big.txt");
  const piped = (script: string, words: string[]) => run(["bash", "-c", `set -o pipefail; ${script}`, REA, ...words]);

  test.each([["--version"], ["--help"], ["capture --help"], ["doctor"], ["completions bash"], [`view ${big}`]])(
    "when nobody reads rea %s",
    async (line) => {
      const result = await piped('exec > >(:); wait $!; "$0" "$@"', line.split(" "));
      expect(result).toMatchObject({ exitCode: 0, stderr: "" });
    },
  );

  test.each(["json", "text"])("when the reader of %s leaves half-way", async (format) => {
    const result = await piped('"$0" "$@" | head -c 1', ["view", big, "--full", "--format", format]);
    expect(result).toMatchObject({ exitCode: 0, stderr: "" });
    expect(result.stdout).toHaveLength(1);
  });

  test("but a full disk is an error", async () => {
    const result = await piped('"$0" "$@" >/dev/full', ["view", big]);
    expect(result.exitCode).toBe(4);
    expect(result.stderr).toContain("cannot write the result");
  });
});

describe.each([
  ["report", () => [recordedCapture(), "--output"]],
  ["draft", () => [recordedCapture(), "--output"]],
  ["run", () => [plainBundle(), "--result"]],
])("rea %s", (command, words) => {
  // /dev/stdout is such a link, and root may replace it.
  test.each(["empty", "absent"])("does not put its file in the place of a link to an %s file", async (target) => {
    const link = join(scratchFolder({ empty: "" }), "link");
    symlinkSync(target, link);
    const { exitCode, json } = await rea([command, ...words(), link]);
    expect([exitCode, json.error.code, readlinkSync(link)]).toEqual([2, "output_exists", target]);
  });
});

test("a command that waits for its input on a pipe can be ended", async () => {
  const pipe = join(scratchFolder(), "token");
  await run(["mkfifo", pipe]);
  const child = Bun.spawn([REA, "mcp", "--http", "--token-file", pipe], { env: { HOME: scratchFolder() } });
  // Opening returns once rea has the other end.
  await using _writer = await open(pipe, "w");
  child.kill("SIGTERM");
  await child.exited;
  expect(child.signalCode).toBe("SIGTERM");
});
