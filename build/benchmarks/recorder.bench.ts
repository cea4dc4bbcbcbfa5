import { readdirSync, readFileSync } from "node:fs";
import { QUIET_JOB } from "../../src/core/progress";
import { startRecorder } from "../../src/driver/recorder/recorder";
import { corpusRecipe, recipeEnvironment } from "../../test/support/recipe-environment";
import { median, report } from "./measure";

// A busy person works in Mousepad: a minute without the recorder, then MINUTES (30) with it. This process does nothing else.

const minutes = Number(process.env.MINUTES ?? 30);
/** In ten seconds: 35 keys with a correction, a menu, a click, the wheel, a save, and about 100 moves of the pointer. */
const HANDS = `
  glide() { for i in $(seq 25); do echo "mousemove_relative -- $1 $2 sleep 0.01"; done | xargs xdotool; }
  while :; do
    xdotool key ctrl+a type --delay 150 'The quick brown fix'
    xdotool key --delay 150 BackSpace BackSpace type --delay 150 'ox jumps high'
    xdotool mousemove --window "$(xdotool getactivewindow)" 120 212; glide -4 -8; xdotool sleep 0.3 click 1 sleep 0.5
    glide 1 4; xdotool sleep 0.4 key Escape; glide 8 4; xdotool sleep 0.3 click 1 sleep 0.5 click --repeat 3 5
    glide 2 1; xdotool key ctrl+s sleep 0.7
  done`;

await using environment = recipeEnvironment(corpusRecipe("mousepad"));
await environment.reset(QUIET_JOB.signal);
const { desktop } = environment;
const hands = Bun.spawn(["bash", "-c", HANDS], { env: desktop.env });

function processorSeconds(pids: readonly number[]): number {
  const threads = pids.flatMap((pid) =>
    readdirSync(`/proc/${pid}/task`).map((thread) => `/proc/${pid}/task/${thread}`),
  );
  return threads.reduce(
    (sum, thread) => sum + Number.parseInt(readFileSync(`${thread}/schedstat`, "latin1"), 10) / 1e9,
    0,
  );
}

/** Per cent of a core, and the memory at the minute's end. */
async function minute() {
  const others = desktop.processes.all().map(({ pid }) => pid);
  const [before, othersBefore] = [process.cpuUsage(), processorSeconds(others)];
  await Bun.sleep(60_000);
  const { user, system } = process.cpuUsage(before);
  return {
    own: (user + system) / 600_000,
    desktop: (processorSeconds(others) - othersBefore) / 0.6,
    megabytes: process.memoryUsage.rss() / 2 ** 20,
  };
}

const without = await minute();
const recorder = await startRecorder(desktop, { onSteps() {} });
const recorded: (typeof without)[] = [];
while (recorded.length < minutes) recorded.push(await minute());
const steps = await recorder.stop();
hands.kill();

const added = (part: "own" | "desktop") => median(recorded.map((each) => each[part])) - without[part];
report("processor time that recording adds", added("own") + added("desktop"), "% of a core", {
  atMost: 5,
  detail: `${added("own").toFixed(1)} in rea, ${added("desktop").toFixed(1)} on the desktop; ${steps.length} steps`,
});
const third = Math.ceil(minutes / 3);
const memoryOf = (some: typeof recorded) => median(some.map(({ megabytes }) => megabytes));
report(
  "memory in the last third against the first",
  memoryOf(recorded.slice(-third)) / memoryOf(recorded.slice(0, third)),
  "×",
  {
    atMost: 1.1,
    detail: `MB by the minute: ${recorded.map(({ megabytes }) => Math.round(megabytes)).join(" ")}`,
  },
);
