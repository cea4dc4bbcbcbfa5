import type { ProgressUpdate } from "../core/progress";
import { stderr } from "../host/standard-streams";
import { printable, printableLines } from "./terminal";

export interface ProgressDisplay {
  show(update: ProgressUpdate): void;
  /** Takes the bar off the screen, before anything else is printed. */
  clear(): void;
}

const BAR_CELLS = 24;
const COUNT_INTERVAL_MS = { json: 1000, terminal: 100 };

/** Lets a count through only once its work has lasted a while, and then at most once per interval. */
function countThrottle(intervalMs: number): (update: ProgressUpdate) => boolean {
  let shownAt = performance.now() + 400;
  return (update) => {
    if (!update.count) return true;
    if (performance.now() - shownAt < intervalMs) return false;
    shownAt = performance.now();
    return true;
  };
}

export function jsonProgress(): ProgressDisplay {
  const due = countThrottle(COUNT_INTERVAL_MS.json);
  return {
    show(update) {
      if (due(update)) stderr.write(`${JSON.stringify({ rea_progress: update })}\n`);
    },
    clear() {},
  };
}

function bar({ done, total }: NonNullable<ProgressUpdate["count"]>): string {
  if (!total) {
    const cell = Math.floor(performance.now() / 100) % BAR_CELLS;
    return `[${`${" ".repeat(cell)}#`.padEnd(BAR_CELLS)}]`;
  }
  const share = Math.min(1, done / total);
  return `[${"#".repeat(Math.round(share * BAR_CELLS)).padEnd(BAR_CELLS)}] ${Math.floor(share * 100)}%`;
}

export function terminalProgress(): ProgressDisplay {
  const due = countThrottle(COUNT_INTERVAL_MS.terminal);
  let barShowing = false;
  const clear = (): void => {
    if (barShowing) stderr.write("\r\x1b[K");
    barShowing = false;
  };
  return {
    clear,
    show(update) {
      if (!due(update)) return;
      clear();
      if (!update.count) stderr.write(`${printableLines(update.message)}\n`);
      else if (stderr.isTTY) {
        stderr.write(`${bar(update.count)} ${printable(update.message)}`.slice(0, (process.stderr.columns || 80) - 1));
        barShowing = true;
      }
    },
  };
}
