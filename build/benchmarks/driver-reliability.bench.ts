// Repeats every case of the driver's live tests, without retries. REA_BENCH_REPETITIONS sets how often (default 100),
// and REA_BENCH_CASES is a regular expression that selects cases by "application: case".
// The applications run side by side, each on its own desktop, which keeps the machine loaded. JOBS sets how many (default 8).
import { Slots } from "../../src/core/slots";
import { FalseVerified, SUITES, type Suite, Trial } from "../../test/support/driver-cases";
import { PITFALL_SUITES } from "../../test/support/driver-pitfalls";
import { report } from "./measure";

const repetitions = Number(process.env.REA_BENCH_REPETITIONS || 100);
const filter = new RegExp(process.env.REA_BENCH_CASES ?? "", "i");
if (!Number.isInteger(repetitions) || repetitions < 1)
  throw new Error("REA_BENCH_REPETITIONS must be a whole number above 0.");

const passes: number[] = [];
let falselyVerified = 0;

async function repeat(name: string, { app, start, cases }: Suite): Promise<void> {
  let desktop: Awaited<ReturnType<Suite["start"]>> | undefined;
  try {
    for (const [title, run] of Object.entries(cases).filter(([title]) => filter.test(`${name}: ${title}`))) {
      let passed = 0;
      let spentMs = 0;
      for (let round = 0; round < repetitions; round++) {
        desktop ??= await start();
        const startedAt = performance.now();
        try {
          await run(new Trial(desktop, app, round));
          passed++;
        } catch (error) {
          if (error instanceof FalseVerified) falselyVerified++;
          console.error(`${name}: ${title}, round ${round}: ${error}`);
          // What one failure leaves on the screen must not fail the next round too.
          await desktop.stop();
          desktop = undefined;
        }
        spentMs += performance.now() - startedAt;
      }
      passes.push(passed);
      const detail = `${passed} of ${repetitions}, ${Math.round(spentMs / repetitions)} ms each`;
      report(`${name}: ${title}`, (100 * passed) / repetitions, "%", { atLeast: 99, detail });
    }
  } finally {
    await desktop?.stop();
  }
}

const desktops = new Slots(Number(process.env.JOBS || 8));
const ends = await Promise.allSettled(
  Object.entries({ ...SUITES, ...PITFALL_SUITES }).map(([name, suite]) => desktops.take(() => repeat(name, suite))),
);
for (const end of ends) if (end.status === "rejected") throw end.reason;
if (passes.length === 0) throw new Error("REA_BENCH_CASES selects no case.");
const total = passes.reduce((sum, passed) => sum + passed);
const detail = `${total} of ${passes.length * repetitions} runs passed in all`;
report("the worst case", (100 * Math.min(...passes)) / repetitions, "%", { atLeast: 99, detail });
report("false verified", falselyVerified, "", { atMost: 0 });
