import type { EndReason } from "../capture-format/session";
import type { Job } from "../core/progress";
import type { Cleanup } from "../host/owned-process";
import { stillOpenUpdate } from "./announcements";
import { askToClose, type Closing, type ClosingParts, lookAgain } from "./close-request";
import type { StopCause } from "./sampling";

export interface EndingParts extends ClosingParts {
  name: string;
  atTerminal: boolean;
  /** Takes the last checkpoint before the windows are asked to close. */
  checkpoint(name: "stop" | "time-limit"): Promise<unknown>;
}

export interface Ended {
  closing: Closing;
  leftRunning: boolean;
  cleanup: Cleanup;
}

/**
 * Ends the application without destroying work. Its windows are asked to close, once, and signals then clear away what
 * is left. If it stays, only a script's `stop` goes on to the signals: every other ending leaves it running.
 */
export class Ending {
  /** From here on, an exit is not the application's own doing. */
  begun = false;
  private closing: Closing | undefined;
  private waited = false;
  private forced = false;

  constructor(
    private readonly parts: EndingParts,
    private readonly job: Job,
  ) {}

  /** False when a person is to answer the application first. A second `stop` does not wait for that. */
  async mayStop(cause: StopCause): Promise<boolean> {
    const { name, atTerminal } = this.parts;
    if (this.closing) return true;
    this.forced = cause === "stop" && !atTerminal;
    const closing = await this.close("stop");
    if (closing === "closed" || !atTerminal || this.job.signal.aborted) return true;
    this.waited = true;
    this.job.progress(stillOpenUpdate(name, closing, true));
    return false;
  }

  async finish(reason: EndReason): Promise<Ended> {
    const { name, launched } = this.parts;
    const closing = await (this.waited ? lookAgain(this.parts) : this.close(reason));
    if (closing === "closed" || this.forced) return { closing, leftRunning: false, cleanup: await launched.release() };
    this.job.progress(stillOpenUpdate(name, closing, false));
    return { closing, leftRunning: true, cleanup: await launched.leaveRunning() };
  }

  private async close(reason: EndReason): Promise<Closing> {
    const { name, watcher, checkpoint } = this.parts;
    if (this.closing) return this.closing;
    if ((reason === "stop" || reason === "time_limit") && watcher.presence() !== "gone")
      await checkpoint(reason === "stop" ? "stop" : "time-limit");
    this.begun = true;
    const message = reason === "exit" ? `${name} has exited.` : `Asking ${name} to close.`;
    this.job.progress({ phase: "release", message, event: { kind: "ending", reason } });
    this.closing = await askToClose(this.parts);
    return this.closing;
  }
}
