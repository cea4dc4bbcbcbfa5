import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { until } from "../support/desktop";
import { REA, rea } from "../support/rea";
import { scratchFolder } from "../support/scratch";

const SHELLS = {
  bash: { command: ["bash", "--norc", "-i"], install: "source <(rea completions bash)" },
  zsh: { command: ["zsh", "-f", "-i"], install: "autoload -U compinit; compinit -u -D; source <(rea completions zsh)" },
  "zsh, by fpath": {
    command: ["zsh", "-f", "-i"],
    install: "rea completions zsh >_rea; fpath+=$PWD; autoload -U compinit; compinit -u -D",
  },
  fish: { command: ["fish", "--no-config", "-i"], install: "rea completions fish | source" },
};

/** A real shell on a terminal. `complete` types a line, presses Tab, and gives the words that the line became. */
function startShell(command: string[]) {
  const home = scratchFolder({ "my notes.txt": "" });
  const bin = scratchFolder();
  symlinkSync(REA, join(bin, "rea"));
  let screen = "";
  const child = Bun.spawn(command, {
    cwd: home,
    env: { PATH: `${bin}:/usr/bin:/bin`, HOME: home, TERM: "dumb", LANG: "C.UTF-8" },
    terminal: {
      cols: 200,
      data(_, bytes) {
        screen += Buffer.from(bytes).toString();
      },
    },
  });
  const enter = async (keys: string) => {
    screen = "";
    child.terminal.write(`${keys}\x01printf '<%s>' \x05 END\r`);
    const printed = await until("the shell", () => /((?:<[^<>%]*>)*)<END>/.exec(screen), 30_000);
    return printed[1].slice(1, -1).split("><");
  };
  return {
    run: (line: string) => enter(`x; ${line}; printf '<%s>'`),
    complete: (line: string) => enter(`${line}\t`),
    stop: () => child.kill("SIGKILL"),
  };
}

describe.each(Object.entries(SHELLS))("in %s", (_, { command, install }) => {
  let shell: ReturnType<typeof startShell>;
  beforeAll(async () => {
    shell = startShell(command);
    await shell.run(install);
  });
  afterAll(() => shell.stop());

  test.each([
    ["rea doc", "doctor"],
    ["rea cap", "capture"],
    ["rea capture-", "capture-desktop-application"],
    ["rea help doc", "doctor"],
    ["rea capture --desk", "--desktop-entry"],
    ["rea view --format j", "json"],
    ["rea view --format=j", "--format=json"],
    ["rea completions --format text z", "zsh"],
    ["rea doctor build wit", "witness"],
    ["rea computer capab", "capabilities"],
    ["rea view my", "my notes.txt"],
    ["rea capture --argument my", "my notes.txt"],
  ])("%s completes to %s", async (line, word) => {
    expect(await shell.complete(line)).toEqual([...line.split(" ").slice(0, -1), word]);
  });
});

test("nothing is offered for the words of another program, or after an unknown command", async () => {
  for (const words of [
    ["view", "--", "--f"],
    ["nonsense", "--f"],
  ])
    expect(await rea(["__complete", "--", ...words])).toMatchObject({ exitCode: 0, stdout: "", stderr: "" });
});
