import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type DraftRequest, draftTask } from "../../src/draft/draft-task";
import { FIXTURES } from "./rea";
import { recordedCapture } from "./recorded-capture";
import { scratchFolder } from "./scratch";

/** Every end state in the fixtures was recorded on this day. */
const RECORDED_AT = "2026-12-25T06:00:00.000Z";

const archivesIn = (folder: string) =>
  readdirSync(join(FIXTURES, folder))
    .filter((name) => name.endsWith(".tar.gz"))
    .map((name) => basename(name, ".tar.gz"))
    .sort();

export const CORPUS = archivesIn("corpus");
export const CASES = archivesIn("cases");

/** A task with labelled end states. `request` holds all that the drafter is given, and `states` are the others. */
export interface LabelledTask {
  name: string;
  seed: string;
  folder: string;
  request: DraftRequest & { idles: string[]; replays: string[] };
  states: { name: string; home: string; expected: "pass" | "fail" }[];
}

function unpacked(archive: string): string {
  const folder = scratchFolder();
  Bun.spawnSync(["tar", "-xzf", join(FIXTURES, `${archive}.tar.gz`), "-C", folder]);
  return folder;
}

function filesIn(home: string): Record<string, Buffer> {
  if (!existsSync(home)) return {};
  const paths = [...new Bun.Glob("**").scanSync({ cwd: home, dot: true })];
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(home, path))]));
}

/** The capture of a whole home that passed through these states. */
function captureOf(seed: string, states: Record<string, string>, names: string[]): string {
  let previous = filesIn(seed);
  const before = previous;
  const checkpoints = Object.entries(states).map(([name, home]) => {
    const [old, files] = [previous, filesIn(home)];
    previous = files;
    const changed = Object.keys({ ...old, ...files }).filter((path) => !files[path] || !old[path]?.equals(files[path]));
    return [name, Object.fromEntries(changed.map((path) => [path, files[path] ?? null]))];
  });
  return recordedCapture({
    before,
    checkpoints: Object.fromEntries(checkpoints),
    wholeHome: true,
    isAuthored: true,
    home: "/home/user",
    startedAt: RECORDED_AT,
    stateDirectories: [],
    application: { name: names[0], names },
  });
}

const statesIn = (folder: string, right: RegExp, wrong: RegExp): LabelledTask["states"] =>
  readdirSync(folder)
    .sort()
    .filter((name) => right.test(name) || wrong.test(name))
    .map((name) => ({ name, home: join(folder, name), expected: right.test(name) ? "pass" : "fail" }));

/** A recipe of the corpus with its recorded end states. */
export function openRecipe(name: string, { calibrated = true } = {}): LabelledTask {
  const folder = unpacked(`corpus/${name}`);
  const recipe = JSON.parse(readFileSync(join(FIXTURES, "recipes", name, "recipe.json"), "utf8"));
  const home = join(FIXTURES, "recipes", name, "home");
  const seed = existsSync(home) ? home : scratchFolder();
  const at = (...states: string[]) => states.map((state) => join(folder, state));
  const names = [name, recipe.packages[0], recipe.desktop_entry ?? name, recipe.window_class ?? name];
  const capture = captureOf(seed, { saved: join(folder, "solve-open"), exit: join(folder, "solve") }, names);
  const runs = calibrated
    ? { idles: at("open-close", "idle").filter(existsSync), replays: at("replay") }
    : { idles: [], replays: [] };
  const states = statesIn(folder, /^other-way/, /^(?:wrong|collateral|half)/);
  return { name, seed, folder, request: { capture, prompt: recipe.prompt, ...runs }, states };
}

/** One of the drafting cases. */
export function openCase(name: string, { calibrated = true } = {}): LabelledTask {
  const folder = unpacked(`cases/${name}`);
  const seed = join(folder, "seed");
  const given = (state: string) => (calibrated && existsSync(join(folder, state)) ? [join(folder, state)] : []);
  const request = {
    capture: captureOf(seed, { done: join(folder, "demo") }, ["stand-in"]),
    prompt: readFileSync(join(folder, "prompt.txt"), "utf8").trim(),
    idles: given("idle"),
    replays: given("replay"),
  };
  return { name, seed, folder, request, states: statesIn(folder, /^pass-/, /^fail-/) };
}

export function draftedTaskOf({ name, request }: LabelledTask) {
  const { task } = draftTask(request).normalized_result;
  if (!task) throw new Error(`No task could be drafted for ${name}.`);
  return task;
}
