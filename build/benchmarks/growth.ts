import { readFileSync } from "node:fs";
import { REA } from "../../test/support/rea";
import { type Cost, measureProcess, median, report } from "./measure";

function peakMegabytes(pid: string | number): number {
  return Number(/^VmHWM:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "latin1"))?.[1] ?? 0) / 1024;
}

/** `time` does not see the reading process, which is never waited for. So both processes' peaks are watched, and added. */
export async function costOf(words: string[], status = 0): Promise<Cost> {
  const seconds = median(Array.from({ length: 3 }, () => measureProcess([REA, ...words], [status]).seconds));
  const child = Bun.spawn([REA, ...words], { stdout: "ignore", stderr: "ignore" });
  let [own, readers] = [0, 0];
  while (child.exitCode === null) {
    try {
      own = Math.max(own, peakMegabytes(child.pid));
      const children = readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, "latin1").match(/\d+/g) ?? [];
      readers = Math.max(readers, ...children.map(peakMegabytes));
    } catch {
      // One of them has just ended.
    }
    await Bun.sleep(1);
  }
  return { seconds, megabytes: own + readers };
}

/** `small` and `large` are two command lines of rea, of which the second has ten times the input. */
export async function reportGrowth(name: string, small: string[], large: string[]): Promise<void> {
  const [before, after] = [await costOf(small), await costOf(large)];
  const [time, memory] = [`${after.seconds.toFixed(2)} s`, `${after.megabytes.toFixed(0)} MB`];
  report(`ten times the ${name}, time`, after.seconds / before.seconds, "×", { atMost: 12, detail: time });
  report(`ten times the ${name}, memory`, after.megabytes / before.megabytes, "×", { atMost: 12, detail: memory });
}
