import { readdirSync, readFileSync } from "node:fs";
import { plainBundle, startServing } from "../../test/support/private-desktop";
import { startBare } from "./bare-desktop";
import { interleave, median, report, timed } from "./measure";

// How long a desktop with two applications takes to be ready, against each one's own start without rea.

const RUNS = 9;
/** An episode lasts at least this long before the next reset. */
const EPISODE_MS = 700;

const PAIRS: [string[], string][][] = [
  [
    [["mousepad", "note.txt"], "Mousepad"],
    [["galculator"], "Galculator"],
  ],
  [
    [["gnumeric"], "Gnumeric"],
    [["mousepad", "note.txt"], "Mousepad"],
  ],
];

function processorMs(pid: number): number {
  const nanoseconds = (task: string) =>
    Number.parseInt(readFileSync(`/proc/${pid}/task/${task}/schedstat`, "utf8"), 10);
  return readdirSync(`/proc/${pid}/task`).reduce((sum, task) => sum + nanoseconds(task), 0) / 1e6;
}

function alone(command: string[]) {
  const desktop = startBare(command);
  const used: number[] = [];
  const start = async () => {
    await Bun.sleep(EPISODE_MS);
    const ms = await timed(async () => used.push(processorMs(await desktop.step())));
    await Bun.sleep(EPISODE_MS);
    await desktop.step();
    return ms;
  };
  return { start, used, [Symbol.asyncDispose]: desktop[Symbol.asyncDispose] };
}

for (const [[command, windowClass], other] of PAIRS) {
  await using first = alone(command);
  await using second = alone(other[0]);
  await using serving = await startServing(plainBundle({ command, windowClass, others: [other] }));
  const ms = await interleave(RUNS, {
    first: first.start,
    second: second.start,
    both: () => timed(() => serving.ask("reset")),
  });
  const [slower, beside] = ms.first > ms.second ? [ms.first, median(second.used)] : [ms.second, median(first.used)];
  report(
    `${windowClass} and ${other[1]} / the slower one's own start plus the other's processor time`,
    ms.both / (slower + beside),
    "x",
    {
      atMost: 1.3,
      detail: `${ms.both.toFixed()} ms against ${slower.toFixed()} + ${beside.toFixed()} ms`,
    },
  );
}
