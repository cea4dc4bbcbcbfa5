import { existsSync, readFileSync } from "node:fs";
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
