import { afterAll, beforeAll, expect, setDefaultTimeout, test } from "bun:test";
import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describeBuild } from "../../src/cli/render/build";
import { readActionLog } from "../../src/driver/log/action-log";
import { folderTree } from "../../src/host/folder-tree";
import { startTestDesktop, type TestDesktop, until } from "../support/desktop";
import { leftoversIn, startRea } from "../support/private-desktop";
import { REA, rea, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

setDefaultTimeout(600_000);

/** The user's own display. */
let outer: TestDesktop;
beforeAll(async () => {
  outer = await startTestDesktop();
});
afterAll(() => outer.stop());

async function hands(...words: string[]) {
  expect((await run(["xdotool", ...words], { env: outer.env })).exitCode).toBe(0);
}
const onWindow = (...words: string[]) => hands("search", "--name", "rea private desktop", ...words);
const focus = () => onWindow("windowactivate", "--sync");
const typedIn = (log: string) => readActionLog(log).flatMap(({ input }) => input.text ?? []);
const stagesOf = ({ normalized_result }) =>
  Object.fromEntries(normalized_result.recipes[0].witness.stages.map(({ name, status }) => [name, status]));

function mousepadOn(name: string, prompt = "Add the line Maple to note.txt.") {
  const original = join(scratchFolder({ [name]: "Birch\n" }), name);
  const output = join(scratchFolder(), "my task");
  const words = ["--desktop-entry", "org.xfce.mousepad", "--file", original, "--prompt", prompt];
  return { original, output, words: [...words, "--output", output], log: join(output, "recipe/solve.jsonl") };
}

function recording(words: string[], env: Record<string, string> = {}) {
  const running = startRea(["record", ...words], { DISPLAY: outer.env.DISPLAY, ...env });
  return {
    ...running,
    say(line: string) {
      running.child.stdin.write(`${line}\n`);
      running.child.stdin.flush();
    },
    async ready() {
      await running.event("demonstrate");
      await focus();
    },
  };
}

/** rea on a terminal, as a person has it. */
function atTerminal(words: string[]) {
  let [shown, read] = ["", 0];
  const child = Bun.spawn([REA, "record", ...words], {
    env: { PATH: "/usr/bin:/bin", HOME: scratchFolder(), DISPLAY: outer.env.DISPLAY },
    terminal: {
      data(_, bytes) {
        shown += Buffer.from(bytes).toString();
      },
    },
  });
  return {
    child,
    shown: () => shown,
    type: (text: string) => child.terminal.write(text),
    async sees(text: string) {
      await until(text, () => shown.includes(text, read) || child.exitCode !== null, 400_000);
      await until(`"${text}" in: ${shown}`, () => shown.includes(text, read), 2000);
      read = shown.indexOf(text, read) + text.length;
    },
    async [Symbol.asyncDispose]() {
      child.kill();
      await child.exited;
      child.terminal.close();
    },
  };
}

test("a person with a German keyboard prepares the start, slips, does the task, and gets a proven bundle", async () => {
  const name = "Größen 1.txt";
  const { original, output, words, log } = mousepadOn(name, `Add the line "Zäh@é" to ${name}, and save.`);
  await run(["setxkbmap", "-layout", "de"], { env: outer.env });
  await using person = recording(words);
  try {
    await person.ready();
    await hands("key", "ctrl+End", "O", "a", "k", "Return", "ctrl+s");
    person.say("start");
    expect((await person.event("prepared")).changed).toEqual([`Documents/${name}`]);
    await person.ready();
    await hands("key", "x", "ctrl+s");
    person.say("agian");
    await person.event("still_recording");
    person.say("again");
    await person.ready();
    // The keys that a US keyboard calls Y, ', H, right Alt with Q, = and E.
    await hands("key", "ctrl+End", "shift+29", "48", "43", "108+24", "21", "26", "ctrl+s");
    person.say("");
    await person.event("recorded");
  } finally {
    await run(["setxkbmap", "-layout", "us"], { env: outer.env });
  }
  const built = await person.nextLine();
  expect(built.normalized_result).toMatchObject({ outcome: "proven", recipes: [{ name: "my task" }] });
  expect(stagesOf(built)).toMatchObject({ solution: "held", recorded: "held" });
  expect([await person.child.exited, leftoversIn(person.temporary)]).toEqual([0, []]);
  const document = (home: string) => readFileSync(join(output, home, "Documents", name), "utf8");
  expect(["recipe/home", "witness/solution/home"].map(document)).toEqual(["Birch\nOak\n", "Birch\nOak\nZäh@é"]);
  expect([typedIn(log), readFileSync(original, "utf8")]).toEqual([["Zäh@é"], "Birch\n"]);
  expect(existsSync(join(output, "report.html"))).toBe(true);

  // Had the replay done less than the person, the task would not be called proven.
  writeFileSync(join(output, "recipe/recorded/home/Documents", name), "Birch\nOak\nZäh@é\nPine");
  const again = await rea(["build", join(output, "recipe"), "--output", output]);
  expect([again.exitCode, stagesOf(again.json).recorded]).toEqual([1, "broken"]);
  const advice = describeBuild(again.json.normalized_result, (_, text) => text).at(-1);
  const pictures = [...advice.matchAll(/'([^']+\.png)'/g)].map(([, path]) => existsSync(path));
  expect(pictures, advice).toEqual([true, true]);
});

test("a terminal asks before it finishes too early, and Ctrl-C keeps the recording", async () => {
  const { output, words, log } = mousepadOn("note.txt");
  // The answer is then due before the recorder has reported its steps by itself.
  await using person = atTerminal([...words, "--settle", "0.2"]);
  await person.sees("Recording.");
  person.type("\n");
  await person.sees("Nothing has been recorded yet");
  await focus();
  await hands("type", "Maple");
  person.type("\n");
  await until("the answer", () => person.shown().match(/No document has changed|(Nothing has been recorded.*){2}/s));
  expect(person.shown()).toContain("No document has changed");
  person.type("\x03");
  await person.sees(`rea build '${output}/recipe' --output '${output}'`);
  expect([await person.child.exited, typedIn(log)]).toEqual([130, ["Maple"]]);
});

test("doing nothing leaves nothing, and work that was not saved is kept but not built", async () => {
  const { output, words, log } = mousepadOn("note.txt");
  await using idle = recording(words);
  await idle.ready();
  idle.say("");
  expect([(await idle.nextLine()).error.code, existsSync(output)]).toEqual(["nothing_recorded", false]);
  await idle.child.exited;

  await using hasty = recording(words);
  await hasty.ready();
  await hands("type", "Maple");
  hasty.say("");
  expect([(await hasty.nextLine()).error.code, await hasty.child.exited]).toEqual(["not_saved", 4]);
  expect([typedIn(log), readdirSync(output).sort()]).toEqual([["Maple"], ["recipe", "steps.json"]]);
});

test.each([
  ["quitting the application", () => hands("key", "ctrl+q")],
  ["closing the desktop's window", () => onWindow("windowkill")],
])("without any input, %s finishes, and an interrupted build says how to go on", async (_, finish) => {
  const { output, words } = mousepadOn("note.txt");
  await using person = recording(words);
  person.child.stdin.end();
  await person.event("input_ended");
  await focus();
  await hands("key", "ctrl+End", "M", "a", "p", "l", "e", "ctrl+s");
  const [desktop] = readdirSync(person.temporary).filter((name) => name.startsWith("rea-desktop-"));
  const live = folderTree(join(person.temporary, desktop, "home/Documents"));
  await until("the save", () => live.read("note.txt").bytes?.includes("Maple"));
  await finish();
  await person.event("recorded");
  expect(await person.event("step")).toMatchObject({ name: "capture", status: "done" });
  person.child.kill("SIGINT");
  expect((await person.nextLine()).error.remediation).toContain(`rea build '${output}/recipe' --output '${output}'`);
  expect([await person.child.exited, leftoversIn(person.temporary)]).toEqual([130, []]);
  for (const home of ["recipe/recorded/home", "runs/demonstration/home"])
    expect(readFileSync(join(output, home, "Documents/note.txt"), "utf8")).toBe("Birch\nMaple");
});

test("a password is announced, asked for unseen, and shipped only when the recipe spells it out", async () => {
  const password = "tulip-77";
  const program = join(scratchFolder({ vault: "" }), "vault");
  const asks =
    '#!/bin/sh\ntyped=$(zenity --password) || exit 0\n[ "$typed" = "$(echo 77-pilut | rev)" ] && echo open >door.txt';
  writeFileSync(program, `${asks}\nexit 0\n`);
  chmodSync(program, 0o755);
  const output = join(scratchFolder(), "out");
  const recipe = join(output, "recipe");
  const holding = () =>
    folderTree(output)
      .list("")
      .paths.filter((path) => readFileSync(join(output, path)).includes(password));

  await using person = atTerminal(["--executable", program, "--prompt", "Open the door.", "--output", output]);
  await person.sees("Recording.");
  await focus();
  await hands("type", password);
  await person.sees("is not recorded");
  person.type("start\n");
  await person.sees("the bundle would ship it");
  await hands("key", "Return");
  await person.sees("Type it here");
  person.type(`${password}\n`);
  await person.sees("PROVEN");
  expect([await person.child.exited, holding(), person.shown().includes(password)]).toEqual([0, [], false]);

  writeFileSync(program, `${asks}\necho "$typed" >.remembered\n`);
  const definition = JSON.parse(readFileSync(join(recipe, "recipe.json"), "utf8"));
  const buildWith = (passwords: unknown[], env = {}) => {
    writeFileSync(join(recipe, "recipe.json"), JSON.stringify({ ...definition, passwords }));
    return rea(["build", recipe, "--output", output, "--target", "harbor", "--no-witness"], { env });
  };
  const stored = await buildWith([{ variable: "VAULT" }], { VAULT: password });
  expect([stored.json.normalized_result.recipes[0].error.code, holding()]).toEqual(["password_stored", []]);
  await buildWith([password]);
  expect(holding()).toEqual(
    expect.arrayContaining(["solve.jsonl", expect.stringMatching(/^bundle.*solution.*\.jsonl$/)]),
  );
});

test("where the application has no tree, the person is asked which text was a password", async () => {
  const program = join(scratchFolder({ vault: "" }), "vault");
  const lines = [
    "#!/bin/sh",
    "typed=$(NO_AT_BRIDGE=1 GTK_A11Y=none zenity --password --username --title Vault) || exit 0",
    '[ "$typed" = "$(echo "77-pilut|adA" | rev)" ] && echo open >door.txt',
    "exit 0",
  ];
  writeFileSync(program, lines.join("\n"));
  chmodSync(program, 0o755);
  const output = join(scratchFolder(), "out");
  const words = ["--executable", program, "--prompt", "Open the door.", "--target", "harbor", "--output", output];

  await using person = atTerminal(words);
  await person.sees("Recording.");
  await focus();
  await hands("type", "Ada\ttulip-78\b7");
  const log = join(output, "recipe/solve.jsonl");
  await until("the recorder's judgement", () => existsSync(log) && typedIn(log).at(-1) === "7");
  await hands("key", "Return");
  await person.sees('1. 3 characters in "Vault"');
  await person.sees('2. 8 characters in "Vault"');
  person.type("2\n");
  await person.sees("Type it here");
  person.type("tulip-77\n");
  await person.sees("PROVEN");
  await person.child.exited;
  const holding = folderTree(output)
    .list("")
    .paths.filter((path) => readFileSync(join(output, path)).includes("tulip-7"));
  expect([holding, person.shown().includes("tulip-7")]).toEqual([[], false]);
  expect(typedIn(join(output, "solve.jsonl"))).toEqual(["Ada"]);
  expect(person.shown()).not.toContain("Whether the log holds a password");
});
