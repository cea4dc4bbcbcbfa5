import { existsSync, readFileSync } from "node:fs";
import { windowsKeptBeside } from "../../bundle/windows-file";
import { type Ending, endingSchema } from "../../core/ending";
import type { ShownWindow } from "../../core/shown-windows";
import { readActionLog } from "../../driver/log/action-log";
import { join } from "../../host/path";

/** A moment of a recording, kept in a folder: the actions that led to it, and the home. */
export class Snapshot {
  constructor(readonly folder: string) {}

  get log(): string {
    return join(this.folder, "actions.jsonl");
  }

  /** With the application still open. */
  get settledHome(): string {
    return join(this.folder, "home");
  }

  /** Exists only if the application was then closed. */
  get quitHome(): string {
    return join(this.folder, "home-after-quit");
  }

  get windows(): ShownWindow[] | undefined {
    return windowsKeptBeside(this.settledHome);
  }

  /** What `finish` was first called with. */
  get ending(): Ending | undefined {
    const steps = actionsIn(this.log) > 0 ? readActionLog(this.log) : [];
    const given = steps.find(({ operation }) => operation === "finish");
    return given && { status: "done", ...endingSchema.parse(given.input) };
  }

  get lastHome(): string {
    return existsSync(this.quitHome) ? this.quitHome : this.settledHome;
  }

  /** The home as a task reads it. Undefined when that was not kept. */
  homeFor(readAfter: "settle" | "quit" | undefined): string | undefined {
    const home = readAfter === "quit" ? this.quitHome : this.settledHome;
    return existsSync(home) ? home : undefined;
  }
}

export const actionsIn = (log: string): number => readFileSync(log, "utf8").split("\n").filter(Boolean).length;
