import { lstatSync } from "node:fs";
import { errnoOf } from "../core/errors";
import { within } from "../core/within";
import { folderTree } from "../host/folder-tree";
import { atPath } from "../host/long-paths";
import { dirname, join } from "../host/path";
import { systemPath } from "../host/path-bytes";
import type { Desktop } from "./desktop";

/** When a home is at rest: after `waitMs`, once no file has changed for `quietMs` and no process is at work. */
export interface Rest {
  waitMs: number;
  quietMs: number;
}

/** How long the processes are watched before they count as idle. The short look is for a home whose time is up already. */
const LOOK_MS = { short: 40, full: 250 };
const SETTLE_LIMIT_MS = 15_000;

/**
 * The kernel stamps each change on the file, and a removal on its folder. Unlike a watch, the stamps also tell of what
 * happened before anyone asked, and take none of a user's 128 inotify instances, which a hundred desktops use up.
 */
function lastChangeIn(home: string): number {
  const { paths } = folderTree(home).list("");
  const changedAt = (path: string): number => {
    try {
      return atPath(join(home, path), (file) => lstatSync(systemPath(file)).ctimeMs);
    } catch (error) {
      // One that has just been removed is a change too.
      return errnoOf(error) === "ENOENT" ? Date.now() : 0;
    }
  };
  const folders = new Set(["."]);
  for (const path of paths)
    for (let above = dirname(path); !folders.has(above); above = dirname(above)) folders.add(above);
  return [...paths, ...folders].reduce((latest, path) => Math.max(latest, changedAt(path)), 0);
}

/** Waits until the home is at rest. False when its files were still changing at the time limit. */
export async function settleFiles(desktop: Desktop, { waitMs, quietMs }: Rest, signal: AbortSignal): Promise<boolean> {
  const deadline = performance.now() + Math.max(waitMs, quietMs) + SETTLE_LIMIT_MS;
  const fullLookMs = Math.min(quietMs, LOOK_MS.full);
  for (let leftMs = waitMs; ; ) {
    const lookMs = Math.min(fullLookMs, Math.max(leftMs, LOOK_MS.short));
    if (leftMs > lookMs) await within(leftMs - lookMs, desktop.ended, signal);
    const rested = await desktop.processes.restedFor(lookMs);
    signal.throwIfAborted();
    const missingMs = Math.min(quietMs, lastChangeIn(desktop.home) + quietMs - Date.now());
    if ((missingMs <= 0 && rested) || performance.now() > deadline) return missingMs <= 0;
    leftMs = rested ? missingMs : Math.max(missingMs, fullLookMs);
  }
}
