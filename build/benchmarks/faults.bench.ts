// Ends the compiled rea's commands at random moments, fills their disk, and kills their application or display.
// RUNS sets how many faults strike (default 1,000) and SEED which ones (default 1). FIRST starts at a later run, COMMANDS
// is a regular expression that selects commands, and MINUTES ends the benchmark early. One desktop runs at a time.
import { COMMANDS, makeInputs } from "../../test/support/faults/commands";
import { FAULTS, type Outcome, type Plan, PROMISES, Trials } from "../../test/support/faults/trial";
import { report } from "./measure";

function setting(name: string, usual: number): number {
  const value = Number(process.env[name] || usual);
  if (value >= 0) return value;
  throw new Error(`${name} must be a number that is not negative.`);
}
const [runs, seed, first] = [setting("RUNS", 1000), setting("SEED", 1), setting("FIRST", 0)];
const deadline = performance.now() + setting("MINUTES", Number.POSITIVE_INFINITY) * 60_000;
const names = Object.keys(COMMANDS).filter((name) => new RegExp(process.env.COMMANDS ?? "").test(name));
if (names.length === 0) throw new Error("COMMANDS selects no command.");
const deck = names.flatMap((name) => Array<string>(COMMANDS[name].weight).fill(name));

await using trials = new Trials(await makeInputs());
const undisturbedMs = new Map<string, number>();

/** How long the command takes when nothing disturbs it. A fault strikes at any moment of that time. */
async function durationOf(command: string, solves: boolean): Promise<number> {
  const key = `${command} ${command === "eval" && solves}`;
  if (!undisturbedMs.has(key)) {
    const { firstMs, broken } = await trials.play({ command, moment: 0, solves, small: "nothing" });
    if (broken.length > 0) throw new Error(`${command} fails undisturbed: ${JSON.stringify(broken)}`);
    undisturbedMs.set(key, firstMs);
  }
  return undisturbedMs.get(key);
}

/** Each run has its own numbers, so that FIRST can repeat one alone. A fault that came too late is tried earlier. */
async function planOf(run: number, misses: number): Promise<Plan> {
  const random = (purpose: string) => Number(Bun.hash(`${seed} ${run} ${purpose}`) >> 11n) / 2 ** 53;
  const pick = <T>(purpose: string, among: readonly T[]) => among[Math.floor(random(purpose) * among.length)];
  const command = pick("command", deck);
  const fault = pick("fault", COMMANDS[command].hasDesktop ? FAULTS : FAULTS.slice(0, 4));
  const solves = random("solves") < 0.6;
  const small = fault === "full disk" ? pick("disk", ["output", "temporary files", "both"] as const) : "nothing";
  const moment = Math.round(random("moment") * (await durationOf(command, solves)) * 0.8 ** misses);
  return { command, fault, moment, solves, small };
}

const played: (Plan & Outcome)[] = [];
for (let run = first, misses = 0; run < first + runs && performance.now() < deadline; ) {
  const plan = await planOf(run, misses);
  const outcome = await trials.play(plan);
  for (const { promise, what } of outcome.broken)
    console.error(`run ${run}, ${JSON.stringify(plan)}: ${promise}: ${what}`);
  if (outcome.struck || outcome.broken.length > 0) {
    played.push({ ...plan, ...outcome });
    [run, misses] = [run + 1, 0];
  } else misses++;
}

function tally(field: "command" | "fault" | "finishedBy", among = played): string {
  const groups = Map.groupBy(among, (each) => each[field] ?? "nothing");
  return [...groups]
    .sort(([, left], [, right]) => right.length - left.length)
    .map(([name, { length }]) => `${name} ${length}`)
    .join(", ");
}
console.log(`faults that struck: ${played.length}, with the seed ${seed}`);
console.log(`by command: ${tally("command")}`);
console.log(`by fault: ${tally("fault")}`);
console.log(`finished by: ${tally("finishedBy")}`);
const beside = played.filter(({ finishedBy }) => finishedBy === "another output");
console.log(`finished in another output, by command: ${tally("command", beside)}`);
for (const [promise, words] of Object.entries(PROMISES)) {
  const count = played.filter(({ broken }) => broken.some((each) => each.promise === promise)).length;
  report(`runs in which ${words}`, count, "", { atMost: 0 });
}
