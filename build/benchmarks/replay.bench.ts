import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { gradeTask } from "../../src/checks/grade";
import { readTaskFile } from "../../src/checks/task/file";
import { QUIET_JOB } from "../../src/core/progress";
import { Slots } from "../../src/core/slots";
import { readScript } from "../../src/desktop/script";
import { writeActionLog } from "../../src/driver/log/action-log";
import { scripted } from "../../src/episode/actors";
import { loggedActor } from "../../src/episode/logged-actor";
import { type Actor, play } from "../../src/episode/play";
import { folderTree } from "../../src/host/folder-tree";
import { CORPUS, draftedTaskOf, openRecipe } from "../../test/support/corpus";
import { corpusRecipe, recipeEnvironment, recordedLog } from "../../test/support/recipe-environment";
import { scratchFolder } from "../../test/support/scratch";
import { median, report } from "./measure";

// Records each recipe's solve.sh, and replays the log. Both are graded by the task that is drafted from the corpus, which
// was recorded without rea.
//   RECIPES="a b"  picks some. REPLAYS (5) is how often each log is played, and JOBS (2) how many desktops run at once.
//   LOAD=0         leaves out the busy loop on each core that runs during the replays.
//   KEEP=FOLDER    keeps the tasks, the logs and the results. Another run then plays only what is missing.
//   STORE=1        writes each log whose recording passed to fixtures/logs.

const { RECIPES, REPLAYS = "5", JOBS = "2", LOAD, KEEP = scratchFolder(), STORE } = process.env;
const names = RECIPES?.trim().split(/\s+/) ?? CORPUS;
const slots = new Slots(Number(JOBS));

interface Result {
  seconds: number;
  /** Why it did not pass. */
  miss?: string;
}

function taskOf(name: string) {
  const path = join(KEEP, name, "task.json");
  mkdirSync(join(KEEP, name), { recursive: true });
  if (!existsSync(path)) writeFileSync(path, JSON.stringify(draftedTaskOf(openRecipe(name))));
  return readTaskFile(path);
}

/** `atRest` runs before the application is closed. */
async function episode(name: string, run: string, actor: Actor, atRest?: () => Promise<void>): Promise<Result> {
  const [recipe, task, folder] = [corpusRecipe(name), taskOf(name), join(KEEP, name, run)];
  rmSync(folder, { recursive: true, force: true });
  await using environment = recipeEnvironment(recipe);
  const working: Actor = async (...given) => {
    await actor(...given);
    await atRest?.();
  };
  const plan = { actor: working, readAfter: "quit", screenshots: { folder, moments: ["after", "failure"] } } as const;
  const { end, error, timingsMs } = await play(environment, plan, QUIET_JOB);
  const seconds = timingsMs.act / 1000;
  if (error) return { seconds, miss: `${error.code}: ${error.message.slice(0, 300)}` };
  const seed = folderTree(recipe.home ?? scratchFolder());
  const { verdict, checks } = gradeTask(task, { home: folderTree(end.home), seed });
  const unmet = checks
    .filter((check) => check.verdict !== "pass")
    .map(({ id, found }) => `${id}: ${found.slice(0, 200)}`);
  return { seconds, ...(verdict !== "pass" && { miss: `${verdict}: ${unmet.join("; ")}` }) };
}

async function unlessKept(name: string, run: string, work: () => Promise<Result>): Promise<Result> {
  const path = join(KEEP, name, `${run}.json`);
  if (existsSync(path)) return JSON.parse(readFileSync(path, "utf8"));
  const result = await slots.take(work);
  writeFileSync(path, JSON.stringify(result));
  console.log(`${name.padEnd(28)}${run.padEnd(10)}${result.seconds.toFixed(1).padStart(5)} s  ${result.miss ?? ""}`);
  return result;
}

const logOf = (name: string) => join(KEEP, name, "solve.jsonl");

async function record(name: string): Promise<Result> {
  const script = scripted(readScript(join(corpusRecipe(name).folder, "solve.sh")), {});
  let seconds = 0;
  // The script's own time, without the recorder's start.
  const timed: Actor = async (...given) => {
    const began = performance.now();
    await script(...given);
    seconds = (performance.now() - began) / 1000;
  };
  await using logged = loggedActor(timed, {});
  const result = await episode(name, "script", logged.actor, async () =>
    writeActionLog(logOf(name), await logged.steps()),
  );
  if (STORE && !result.miss) copyFileSync(logOf(name), recordedLog(name));
  return { ...result, seconds };
}

const recordings = await Promise.all(names.map((name) => unlessKept(name, "script", () => record(name))));

const loops = Array.from({ length: LOAD === "0" ? 0 : availableParallelism() }, () =>
  Bun.spawn(["sh", "-c", 'while kill -0 "$PPID"; do :; done'], { stderr: "ignore" }),
);
const measured = await Promise.all(
  names.map(async (name, index) => {
    const recording = recordings[index];
    const runs = Array.from({ length: recording.miss ? 0 : Number(REPLAYS) }, (_, count) => `replay-${count + 1}`);
    const replay = (run: string) =>
      unlessKept(name, run, () => episode(name, run, scripted(readScript(logOf(name)), {})));
    return { name, recording, replays: await Promise.all(runs.map(replay)) };
  }),
);
for (const loop of loops) loop.kill();

const missed = measured.filter(({ recording, replays }) => [recording, ...replays].some(({ miss }) => miss));
for (const { name, recording, replays } of missed) {
  const misses = replays.flatMap(({ miss }) => miss ?? []);
  console.log(
    recording.miss ? `${name}: its script missed. ${recording.miss}` : `${name}: ${misses.length} missed. ${misses[0]}`,
  );
}
report(`recipes whose log passes ${REPLAYS} replays of ${REPLAYS}`, names.length - missed.length, "", {
  ...(!RECIPES && { atLeast: names.length - 3 }),
  detail: `of ${names.length}`,
});
const passed = measured.flatMap(({ recording, replays }) =>
  replays.filter(({ miss }) => !miss).map(({ seconds }) => ({ seconds, ratio: seconds / recording.seconds })),
);
report("median replay against its script", median(passed.map(({ ratio }) => ratio)), "×", {
  atMost: 0.6,
  detail: `${median(passed.map(({ seconds }) => seconds)).toFixed(1)} s, of ${passed.length} that passed`,
});
