import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../../test/support/scratch";

export function median(values: readonly number[]): number {
  return values.toSorted((left, right) => left - right)[values.length >> 1] ?? Number.NaN;
}

export interface Cost {
  seconds: number;
  megabytes: number;
}

/** Wall time and peak resident memory of one whole process, which must exit with an `accepted` status. */
export function measureProcess(command: readonly string[], accepted: readonly number[] = [0]): Cost {
  const report = join(scratchFolder(), "time");
  const start = performance.now();
  const run = Bun.spawnSync(["/usr/bin/time", "-q", "-f", "%M", "-o", report, ...command], { stdout: "ignore" });
  const seconds = (performance.now() - start) / 1000;
  if (!accepted.includes(run.exitCode)) throw new Error(`${command.join(" ")} exited ${run.exitCode}: ${run.stderr}`);
  return { seconds, megabytes: Number(readFileSync(report, "utf8")) / 1024 };
}

/** Medians of interleaved runs, so that a change in the machine's load meets every contender alike. */
export async function interleave<Name extends string>(
  runs: number,
  contenders: Record<Name, () => number | Promise<number>>,
): Promise<Record<Name, number>> {
  const names = Object.keys(contenders) as Name[];
  const samples = new Map<Name, number[]>(names.map((name) => [name, []]));
  for (let run = 0; run < runs; run++) {
    for (const name of names) samples.get(name)?.push(await contenders[name]());
  }
  return Object.fromEntries(names.map((name) => [name, median(samples.get(name) ?? [])])) as Record<Name, number>;
}

/** Prints one figure, with its target where it has one. A miss is reported, never hidden. */
export function report(
  name: string,
  value: number,
  unit: string,
  options: { atMost?: number; atLeast?: number; detail?: string } = {},
): void {
  const { atMost, atLeast, detail } = options;
  const met = value <= (atMost ?? Number.POSITIVE_INFINITY) && value >= (atLeast ?? Number.NEGATIVE_INFINITY);
  const target = atMost !== undefined ? `at most ${atMost}` : atLeast !== undefined ? `at least ${atLeast}` : undefined;
  const verdict = target ? `  [${met ? "met" : "MISSED"}: ${target}]` : "";
  console.log(`${name}: ${Number(value.toPrecision(3))}${unit}${verdict}${detail ? `  (${detail})` : ""}`);
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}
