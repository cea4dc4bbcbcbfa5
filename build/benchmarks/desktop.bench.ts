import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { until } from "../../test/support/desktop";
import { leftoversIn, plainBundle, processesNaming, startRea, startServing } from "../../test/support/private-desktop";
import { startBare } from "./bare-desktop";
import { interleave, median, report, timed } from "./measure";

const RUNS = 9;
const AT_ONCE = Number(process.env.AT_ONCE ?? 32);
const RESETS = Number(process.env.RESETS ?? 200);
/** An episode lasts at least this long before the next reset. */
const EPISODE_MS = 700;
const bundle = plainBundle();

function megabytesOf(pids: readonly (string | number)[]): number {
  const kilobytes = (pid: string | number) =>
    Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))?.[1]);
  return pids.reduce<number>((sum, pid) => sum + kilobytes(pid), 0) / 1024;
}

async function measureBoot(): Promise<void> {
  const { bare, rea } = await interleave(RUNS, {
    async bare() {
      const began = performance.now();
      await using desktop = startBare();
      await desktop.step();
      return performance.now() - began;
    },
    async rea() {
      const began = performance.now();
      await using running = startRea(["run", bundle]);
      await running.event("ready");
      return performance.now() - began;
    },
  });
  report("boot to ready / bare script to a focused window", rea / bare, "x", {
    atMost: 1.3,
    detail: `${rea.toFixed()} and ${bare.toFixed()} ms`,
  });
}

async function measureReset(): Promise<void> {
  await using desktop = startBare();
  await using serving = await startServing(bundle);
  const { own, reset } = await interleave(RUNS, {
    async own() {
      await Bun.sleep(EPISODE_MS);
      const ms = await timed(desktop.step);
      await Bun.sleep(EPISODE_MS);
      await desktop.step();
      return ms;
    },
    reset: () => timed(() => serving.ask("reset")),
  });
  report("reset / Mousepad's own start", reset / own, "x", {
    atMost: 1.3,
    detail: `${reset.toFixed()} and ${own.toFixed()} ms`,
  });
}

async function measureMemory(): Promise<void> {
  {
    await using running = startRea(["run", bundle]);
    await running.event("ready");
    report("one environment alone, rea included (PSS)", megabytesOf(processesNaming(running.temporary)), " MB", {
      atMost: 150,
    });
  }
  await using serving = await startServing(bundle);
  await serving.ask("getAppState", { app: "mousepad" });
  await Bun.sleep(EPISODE_MS);
  report(
    "one served environment alone, with its spare desktop (PSS)",
    megabytesOf(processesNaming(serving.temporary)),
    " MB",
    { atMost: 150 },
  );
}

/** Each types its own word, and must then hold that word and no other. */
async function measureCrowd(): Promise<void> {
  const began = performance.now();
  const crowd = await Promise.all(Array.from({ length: AT_ONCE }, () => startServing(bundle)));
  const seconds = (performance.now() - began) / 1000;
  try {
    const intact = await Promise.all(
      crowd.map(async ({ ask, temporary }, index) => {
        const act = async (operation: string, input: object) => {
          const { context } = await ask("getAppState", { app: "mousepad", captureScreenshot: false });
          await ask(operation, {
            contextToken: context.token,
            target: { kind: "context-window" },
            captureScreenshot: false,
            ...input,
          });
        };
        await act("typeText", { text: `word${index}.` });
        await act("hotkey", { keys: ["ctrl", "s"] });
        await ask("grade");
        const notes = readdirSync(temporary).map((name) =>
          readFileSync(join(temporary, name, "home/note.txt"), "utf8"),
        );
        return (
          notes
            .join()
            .match(/word\d+\./g)
            ?.join() === `word${index}.`
        );
      }),
    );
    report(`of ${AT_ONCE} at once, those with exactly their own text`, intact.filter(Boolean).length, "", {
      atLeast: AT_ONCE,
      detail: `all ready in ${seconds.toFixed(1)} s`,
    });
    report(
      "each of them, rea included (PSS)",
      median(crowd.map(({ temporary }) => megabytesOf(processesNaming(temporary)))),
      " MB",
      { atMost: 150 },
    );
  } finally {
    await Promise.all(crowd.map((serving) => serving[Symbol.asyncDispose]()));
  }
}

async function measureEndurance(): Promise<void> {
  await using serving = await startServing(bundle);
  const { pid } = serving.child;
  const samples: number[] = [];
  const resets: number[] = [];
  const held = async () => {
    await Bun.sleep(2 * EPISODE_MS);
    return processesNaming(serving.temporary).length + readdirSync(`/proc/${pid}/fd`).length;
  };
  let heldAtFirst = 0;
  for (let count = 0; count < RESETS; count++) {
    resets.push(await timed(() => serving.ask("reset")));
    await serving.ask("getAppState", { app: "mousepad" });
    samples.push(megabytesOf([pid]));
    if (count === 0) heldAtFirst = await held();
  }
  const quarter = Math.floor(RESETS / 4);
  const [early, late] = [median(samples.slice(quarter, 2 * quarter)), median(samples.slice(-quarter))];
  report(`rea's memory in the last / second quarter of ${RESETS} resets`, late / early, "x", {
    atMost: 1.1,
    detail: `${late.toFixed()} and ${early.toFixed()} MB`,
  });
  report("processes and descriptors gained", (await held()) - heldAtFirst, "", { atMost: 0 });
  report("reset with no pause between episodes", median(resets), " ms");
  serving.child.stdin.end();
  await until("rea to end", () => serving.child.exitCode !== null);
  report("processes and folders left", leftoversIn(serving.temporary).length, "", { atMost: 0 });
}

const PARTS = {
  boot: measureBoot,
  reset: measureReset,
  memory: measureMemory,
  crowd: measureCrowd,
  endurance: measureEndurance,
};
for (const [name, measure] of Object.entries(PARTS)) {
  if (process.argv.length <= 2 || process.argv.includes(name)) await measure();
}
