import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { digestOf } from "../../../src/author/ledger";
import { type TestDesktop, until } from "../desktop";
import { REA, rea, run } from "../rea";
import { scratchFolder } from "../scratch";
import type { Place } from "./place";

// Every command works on one task: a line is added to a note in Mousepad. What an output claims is held against the note
// itself, which is read here without rea.

const NOTE = "Documents/note.txt";
const BEFORE = "Birch\n";
const AFTER = "Maple\nBirch\n";
const PROMPT = 'In note.txt, add the line "Maple" at the top and save.';
/** A short wait, for files that are saved at once anyway. */
const QUICK = ["--settle", "0.2"];

const logOf = (line: string) =>
  [
    { operation: "typeText", input: { app: "mousepad", text: `${line}\n` } },
    { operation: "pressKey", input: { app: "mousepad", key: "ctrl+s" } },
  ]
    .map((step) => `${JSON.stringify(step)}\n`)
    .join("");

/** The user's own files: a recipe, a wrong solution, and a build that nothing disturbed. */
export async function makeInputs() {
  const folder = scratchFolder({
    "recipe/recipe.json": JSON.stringify({ desktop_entry: "org.xfce.mousepad", arguments: [NOTE], prompt: PROMPT }),
    [`recipe/home/${NOTE}`]: BEFORE,
    "recipe/solve.jsonl": logOf("Maple"),
    "wrong.jsonl": logOf("Oak"),
    "end/Documents/note.txt": AFTER,
    "near/Documents/note.txt": "Oak\nBirch\n",
  });
  const at = (path: string) => join(folder, path);
  const built = await rea(["build", at("recipe"), "--output", at("built"), "--jobs", "1", ...QUICK]);
  if (built.json.normalized_result?.outcome !== "proven") throw new Error(`The first build failed: ${built.stdout}`);
  const exportWords = (output: string) => [
    "export",
    at("built/capture"),
    output,
    "--by-name",
    "--task",
    at("built/task.json"),
  ];
  if ((await rea(exportWords(at("exported")))).exitCode !== 0) throw new Error("The first export failed.");
  return { folder, at, exportWords };
}
export type Inputs = Awaited<ReturnType<typeof makeInputs>>;

/** One trial's surroundings. */
export interface Setting {
  inputs: Inputs;
  place: Place;
  home: string;
  output: string;
  /** Whether the actor does the task, where a command takes any. */
  solves: boolean;
  /** The user's own desktop. */
  desktop(): TestDesktop;
}

/** What a person has of a running rea. */
export interface Terminal {
  /** Rejects once rea has ended. */
  event(kind: string): Promise<unknown>;
  say(line: string): void;
  isOver(): boolean;
}

export interface Ended {
  exitCode: number | null;
  // biome-ignore lint/suspicious/noExplicitAny: whatever the command printed
  json: any;
}

export interface Findings {
  overclaims(what: string): void;
  misjudges(what: string): void;
}

export interface Command {
  /** Its share of the benchmark's runs. Cheap commands get more. */
  weight: number;
  hasDesktop: boolean;
  usesOwnDesktop?: boolean;
  words(setting: Setting): string[];
  /** What the person does meanwhile. */
  attend?(terminal: Terminal, setting: Setting): Promise<void>;
  /** Looks at whatever is there, and says whether the work is complete and right. */
  inspect(setting: Setting, ended: Ended, findings: Findings): Promise<boolean>;
  /** Whether the output holds a result or a person's work, which the command must refuse to write over. */
  holdsWork?(setting: Setting): boolean;
  /** The way on from there. By default, the same command with another output. */
  wayOn?(setting: Setting): string[] | undefined;
}

const read = ({ place }: Setting, path: string) =>
  existsSync(place.seen(path)) ? readFileSync(place.seen(path), "utf8") : undefined;
const has = ({ place }: Setting, path: string) => existsSync(place.seen(path));
const foldersIn = ({ place }: Setting, path: string) =>
  existsSync(place.seen(path)) ? readdirSync(place.seen(path)).map((name) => join(path, name)) : [];
const reaIn = ({ place }: Setting, words: string[]) => run([...place.through, REA, ...words]);

function record(setting: Setting, path: string, findings: Findings) {
  const text = read(setting, path);
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch {
    return findings.overclaims(`${path} is cut short`);
  }
}

function holdVerdict(setting: Setting, verdict: string | null | undefined, home: string, findings: Findings) {
  if (verdict !== "pass" && verdict !== "fail") return;
  if (!has(setting, home)) return findings.overclaims(`there is a verdict, but no ${home}`);
  const note = read(setting, join(home, NOTE));
  if ((note === AFTER) !== (verdict === "pass"))
    findings.misjudges(`${verdict} for ${JSON.stringify(note)} in ${home}`);
}

/** Gives the verdict of each episode that says it is whole. */
function inspectEpisodes(setting: Setting, folders: string[], findings: Findings): (string | undefined)[] {
  return folders.flatMap((folder) => {
    const episode = record(setting, join(folder, "episode.json"), findings);
    if (!episode) return [];
    if (!record(setting, join(folder, "trajectory.json"), findings)) findings.overclaims(`${folder} has no trajectory`);
    holdVerdict(setting, episode.grade?.verdict, join(folder, "home"), findings);
    return [episode.grade?.verdict];
  });
}

function inspectWitness(setting: Setting, folder: string, findings: Findings): boolean {
  const witness = record(setting, join(folder, "witness.json"), findings)?.normalized_result;
  for (const { name, verdict, expected, status, home, screenshots } of witness?.stages ?? []) {
    holdVerdict(setting, verdict, join(folder, home ?? "no home"), findings);
    if (witness.outcome === "proven" && (verdict !== expected || status !== "held"))
      findings.overclaims(`proven, although ${name} is ${status}`);
    for (const picture of Object.values<string>(screenshots))
      if (picture && !has(setting, join(folder, picture))) findings.overclaims(`${picture} is missing`);
  }
  return witness?.outcome === "proven";
}

async function inspectBuild(setting: Setting, { exitCode }: Ended, findings: Findings): Promise<boolean> {
  const { output, inputs } = setting;
  const outcome = record(setting, join(output, "build.json"), findings)?.normalized_result.outcome;
  const witnessed = inspectWitness(setting, join(output, "witness"), findings);
  if (exitCode === 0 && outcome !== "proven" && outcome !== "partial") findings.overclaims(`exit 0, and ${outcome}`);
  if (has(setting, join(output, "report.html")) && !outcome) findings.overclaims("a report without a build");
  if (outcome !== "proven") return false;
  if (!witnessed) findings.overclaims("the build is proven, and its witness is not");
  for (const [home, expected] of Object.entries({ end: "pass", near: "fail", "recipe/home": "fail" })) {
    const { json } = await reaIn(setting, ["check", join(output, "bundle"), "--home", inputs.at(home)]);
    if (json.verdict !== expected)
      findings.misjudges(`the proven bundle gives ${home} ${json.verdict ?? json.error?.code}`);
  }
  return true;
}

async function addLine(terminal: Terminal, { desktop }: Setting, window: string, saved: () => unknown) {
  const hands = (words: string[]) => run(["timeout", "20", "xdotool", ...words], { env: desktop().env });
  await hands(["search", "--onlyvisible", "--name", window, "windowactivate", "--sync"]);
  await hands(["key", "ctrl+Home", "M", "a", "p", "l", "e", "Return", "ctrl+s"]);
  await until("the save", () => terminal.isOver() || saved(), 8000);
  if (terminal.isOver()) throw new Error("rea has ended");
}

const scriptOf = ({ inputs, solves }: Setting) => inputs.at(solves ? "recipe/solve.jsonl" : "wrong.jsonl");
const expectedOf = ({ solves }: Setting) => (solves ? "pass" : "fail");

export const COMMANDS: Record<string, Command> = {
  capture: {
    weight: 6,
    hasDesktop: true,
    usesOwnDesktop: true,
    words({ home, output }) {
      mkdirSync(join(home, "Documents"), { recursive: true });
      writeFileSync(join(home, NOTE), BEFORE);
      return ["capture", "--desktop-entry", "org.xfce.mousepad", "--argument", join(home, NOTE), "--output", output];
    },
    async attend(terminal, setting) {
      await terminal.event("window_open");
      await addLine(terminal, setting, "note.txt", () => readFileSync(join(setting.home, NOTE), "utf8") === AFTER);
      terminal.say("stop");
    },
    async inspect(setting, { exitCode }, findings) {
      const capture = record(setting, join(setting.output, "capture.json"), findings)?.normalized_result;
      const { json } = await reaIn(setting, ["state", setting.output]);
      if (!capture) {
        if (exitCode === 0 || !json.error) findings.overclaims("it passes for a capture, and has no record");
        return false;
      }
      if (json.error && capture.session.end_reason !== "cancelled" && exitCode === 0)
        findings.overclaims(`rea state refuses it: ${json.error.message}`);
      const retained = foldersIn(setting, join(setting.output, "content")).map((path) => read(setting, path));
      const isWhole = exitCode === 0 && capture.format_version === 1;
      if (isWhole && !retained.includes(readFileSync(join(setting.home, NOTE), "utf8")))
        findings.overclaims("it has ended well, and lacks the note as it was left");
      return isWhole && retained.includes(AFTER) && retained.includes(BEFORE);
    },
    holdsWork: (setting) => has(setting, join(setting.output, "capture.json")),
  },
  export: {
    weight: 6,
    hasDesktop: false,
    words({ inputs, output, place, solves }) {
      // A folder that is there already is filled in another way.
      if (!solves) mkdirSync(place.seen(output), { recursive: true });
      return inputs.exportWords(output);
    },
    async inspect(setting, { exitCode }, findings) {
      const claims = exitCode === 0 || has(setting, join(setting.output, "rea.json"));
      const contentOf = (folder: string) =>
        readdirSync(folder)
          .flatMap((name) => (name.endsWith(".partial") ? [] : `${name} ${digestOf(join(folder, name))}`))
          .sort();
      if (
        claims &&
        !Bun.deepEquals(contentOf(setting.place.seen(setting.output)), contentOf(setting.inputs.at("exported")))
      )
        findings.overclaims("the bundle differs from an undisturbed one");
      return claims;
    },
    holdsWork: (setting) => has(setting, join(setting.output, "rea.json")),
  },
  run: {
    weight: 6,
    hasDesktop: true,
    words(setting) {
      const { inputs, output } = setting;
      const kept = [
        "--keep-home",
        `${output}/home`,
        "--result",
        `${output}/result.json`,
        "--episodes",
        `${output}/episodes`,
      ];
      return ["run", inputs.at("built/bundle"), ...QUICK, ...kept, "--", REA, "computer", "replay", scriptOf(setting)];
    },
    async inspect(setting, { exitCode, json }, findings) {
      const { output } = setting;
      const result = record(setting, join(output, "result.json"), findings);
      for (const claim of [result, json]) holdVerdict(setting, claim?.verdict, join(output, "home"), findings);
      inspectEpisodes(setting, foldersIn(setting, join(output, "episodes")), findings);
      if ((exitCode === 0 || exitCode === 1) && result?.verdict !== ["pass", "fail"][exitCode])
        findings.overclaims(`exit ${exitCode}, and the result is ${result?.verdict}`);
      return result?.verdict === expectedOf(setting);
    },
    holdsWork: (setting) => has(setting, join(setting.output, "home")),
  },
  eval: {
    weight: 3,
    hasDesktop: true,
    words({ inputs, output, solves }) {
      const agent = ["--agent", solves ? "oracle" : "nop", "--attempts", "2", "--jobs", "1"];
      return ["eval", inputs.at("built/bundle"), ...agent, ...QUICK, "--output", output];
    },
    async inspect(setting, { exitCode }, findings) {
      const folders = foldersIn(setting, join(setting.output, "episodes"));
      const verdicts = inspectEpisodes(
        setting,
        [
          ...folders,
          ...folders
            .filter((each) => !has(setting, join(each, "episode.json")))
            .flatMap((each) => foldersIn(setting, each)),
        ],
        findings,
      );
      const count = (verdict: string) => verdicts.filter((each) => each === verdict).length;
      const summary = record(setting, join(setting.output, "eval.json"), findings)?.normalized_result;
      if (summary && (summary.episodes > verdicts.length || summary.passed > count("pass")))
        findings.overclaims(`the summary counts ${summary.passed} of ${summary.episodes}, and there are: ${verdicts}`);
      if (exitCode === 0 && (count("pass") + count("fail") !== 2 || summary?.episodes !== 2))
        findings.overclaims(`exit 0 with the verdicts: ${verdicts}`);
      return exitCode === 0 && count(expectedOf(setting)) === 2;
    },
  },
  witness: {
    weight: 2,
    hasDesktop: true,
    words: ({ inputs, output }) => [
      ...["witness", inputs.at("built/bundle"), "--solution", inputs.at("recipe/solve.jsonl")],
      ...["--jobs", "1", ...QUICK, "--output", output],
    ],
    async inspect(setting, { exitCode }, findings) {
      const isWritten = has(setting, join(setting.output, "witness.json"));
      if (exitCode === 0 && !isWritten) findings.overclaims("exit 0 without witness.json");
      return inspectWitness(setting, setting.output, findings);
    },
    holdsWork: (setting) => has(setting, join(setting.output, "witness.json")),
  },
  build: {
    weight: 1,
    hasDesktop: true,
    words: ({ inputs, output }) => ["build", inputs.at("recipe"), "--jobs", "1", ...QUICK, "--output", output],
    inspect: inspectBuild,
  },
  record: {
    weight: 1,
    hasDesktop: true,
    usesOwnDesktop: true,
    words: ({ inputs, output }) => [
      ...["record", "--desktop-entry", "org.xfce.mousepad", "--file", inputs.at(`recipe/home/${NOTE}`)],
      ...["--prompt", PROMPT, "--jobs", "1", ...QUICK, "--output", output],
    ],
    async attend(terminal, setting) {
      await terminal.event("demonstrate");
      const notes = () =>
        foldersIn(setting, setting.place.temporary).map((each) => read(setting, join(each, "home", NOTE)));
      await addLine(terminal, setting, "private", () => notes().includes(AFTER));
      terminal.say("");
    },
    inspect: inspectBuild,
    holdsWork: (setting) => has(setting, join(setting.output, "recipe/solve.jsonl")),
    // A demonstration that was cut short is given again. One that was finished only has to be built.
    wayOn: (setting) =>
      read(setting, join(setting.output, "recipe/recorded/home", NOTE)) === AFTER
        ? ["build", join(setting.output, "recipe"), "--jobs", "1", ...QUICK, "--output", setting.output]
        : undefined,
  },
};
