import { cpSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { within } from "../../src/core/within";
import { leftoversIn, processesNaming, startServing } from "../../test/support/private-desktop";
import { FIXTURES, REA } from "../../test/support/rea";
import { scratchFolder } from "../../test/support/scratch";
import { median, report } from "./measure";
import { randomActions } from "./random-actions";

// A seeded random policy plays episodes on `rea run --serve`, and each is graded by its recipe's drafted task.
// EPISODES and FIRST choose the episodes, whose numbers are their seeds. JOBS sets how many applications run at once,
// RECIPES names others, and KEEP names a folder in which the bundles are built, or found.

const ACTIONS_PER_EPISODE = 20;
/** rea's own longest wait, for an application that does not answer, is 90 s. */
const HANG_MS = 150_000;
const TICKS_PER_SECOND = 100;
/** The episodes in which rea still loads and compiles its code. */
const WARM_UP_SHARE = 0.2;

const names = process.env.RECIPES?.split(/\s+/) ?? ["mousepad", "tiled", "gnome-clocks"];
const [first, count] = [Number(process.env.FIRST ?? 0), Number(process.env.EPISODES ?? 1000)];
const kept = process.env.KEEP ?? scratchFolder();

function bundleOf(name: string): string {
  const output = join(kept, name);
  if (existsSync(join(output, "bundle/rea.json"))) return join(output, "bundle");
  const recipe = join(scratchFolder(), name);
  const isNeeded = (path: string) => !/\/(wrong|collateral|other-way)[^/]*\.(sh|jsonl)$/.test(path);
  cpSync(join(FIXTURES, "recipes", name), recipe, { recursive: true, filter: isNeeded });
  const built = Bun.spawnSync([REA, "build", recipe, "--output", output, "--no-witness", "--jobs", "1"]);
  if (!built.success) throw new Error(`${name} was not built: ${built.stdout}`);
  return join(output, "bundle");
}

const residentMb = (pid: number): number =>
  Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "latin1"))?.[1]) / 1024;

/** The processor time of these processes, each under a name that no later process has. */
function ticksOf(pids: readonly string[]): [string, number][] {
  return pids.flatMap((pid): [string, number][] => {
    try {
      const fields = readFileSync(`/proc/${pid}/stat`, "latin1").replace(/.*\) /s, "").split(" ");
      return [[`${pid} ${fields[19]}`, Number(fields[11]) + Number(fields[12])]];
    } catch {
      return [];
    }
  });
}

const faults = { hang: 0, undecided: 0, "refused action": 0, "failed reset": 0, "left behind": 0 };
const endings = new Map<string, number>();
const seconds: number[] = [];
const ticks = new Map<string, number>();

function note(fault: keyof typeof faults, where: string, detail: unknown): void {
  faults[fault]++;
  console.log(`${where}: ${fault}: ${JSON.stringify(detail).slice(0, 600)}`);
}

type Served = Awaited<ReturnType<typeof startServing>>;

/** False when rea gave no answer, and so cannot play on. */
async function playEpisode(served: Served, seed: number, where: string): Promise<boolean> {
  const requests: [string, object][] = [
    ["reset", {}],
    ...randomActions(seed, ACTIONS_PER_EPISODE).map((action): [string, object] => ["act", { actions: [action] }]),
    ["grade", {}],
  ];
  for (const [operation, input] of requests) {
    // A task may be graded after quitting, and then its application's time could no longer be read.
    if (operation === "grade") for (const [id, used] of ticksOf(processesNaming(served.temporary))) ticks.set(id, used);
    const response = await within(HANG_MS, served.request(operation, input)).catch(() => undefined);
    if (!response) note("hang", where, { operation, input });
    if (!response) return false;
    const { result, error } = response;
    if (error && operation === "reset") note("failed reset", where, error);
    else if (error && operation === "act") note("refused action", where, { input, error });
    else if (operation === "grade" && (error || result.verdict === "undecided")) note("undecided", where, response);
    else if (operation === "grade") {
      const ending = [result.verdict, result.application_error?.code, result.quit === "already" && "closed"];
      const key = ending.filter(Boolean).join(", ");
      endings.set(key, (endings.get(key) ?? 0) + 1);
      if (result.application_error) console.log(`${where}: ${result.application_error.message.slice(0, 200)}`);
    }
  }
  return true;
}

/** Plays one application's share of the episodes. Gives rea's memory and open files after each. */
async function playAll(name: string, bundle: string, seeds: readonly number[]) {
  const samples: { megabytes: number; files: number }[] = [];
  for (const left = [...seeds]; left.length > 0; ) {
    await using served = await startServing(bundle);
    const { pid } = served.child;
    for (let seed = left.shift(); seed !== undefined; seed = left.shift()) {
      const began = performance.now();
      if (!(await playEpisode(served, seed, `${name} ${seed}`))) break;
      seconds.push((performance.now() - began) / 1000);
      samples.push({ megabytes: residentMb(pid), files: readdirSync(`/proc/${pid}/fd`).length });
      // The current desktop and the spare one.
      const folders = readdirSync(served.temporary).filter((each) =>
        statSync(join(served.temporary, each)).isDirectory(),
      );
      if (folders.length > 2) note("left behind", `${name} ${seed}`, folders);
    }
    served.child.stdin.end();
    if ((await within(HANG_MS, served.child.exited)) === undefined) note("hang", name, "it did not exit");
    served.child.kill("SIGKILL");
    for (const leftover of leftoversIn(served.temporary)) note("left behind", name, leftover);
  }
  return samples;
}

const seeds = Array.from({ length: count }, (_, at) => first + at);
const waiting = names.map((name, at) => ({
  name,
  bundle: bundleOf(name),
  seeds: seeds.filter((seed) => seed % names.length === at),
}));
const growths: (() => void)[] = [];
async function work(): Promise<void> {
  for (let next = waiting.shift(); next; next = waiting.shift()) {
    const { name } = next;
    const samples = await playAll(name, next.bundle, next.seeds);
    const warm = samples.slice(Math.floor(samples.length * WARM_UP_SHARE));
    const quarter = Math.ceil(warm.length / 4);
    const [early, late] = [warm.slice(0, quarter), warm.slice(-quarter)].map((part) => ({
      megabytes: median(part.map(({ megabytes }) => megabytes)),
      files: median(part.map(({ files }) => files)),
    }));
    const detail = `${early.megabytes.toFixed(0)} to ${late.megabytes.toFixed(0)} MB, ${early.files} to ${late.files} open files`;
    growths.push(() =>
      report(`${name}: rea's memory, late against early`, late.megabytes / early.megabytes, "×", {
        atMost: 1.1,
        detail,
      }),
    );
  }
}
await Promise.all(Array.from({ length: Number(process.env.JOBS ?? names.length) }, work));

console.log(`${seconds.length} episodes: ${[...endings].map(([ending, times]) => `${times} ${ending}`).join("; ")}`);
for (const [fault, times] of Object.entries(faults)) report(fault, times, "", { atMost: 0 });
for (const growth of growths) growth();
const sum = (values: Iterable<number>) => [...values].reduce((total, value) => total + value, 0);
report("time for an episode", sum(seconds) / seconds.length, " s", {
  detail: `longest ${Math.max(...seconds).toFixed(1)} s`,
});
report("processor time for an episode", sum(ticks.values()) / TICKS_PER_SECOND / seconds.length, " s");
