import { interruption, ReaError, refusal } from "../../core/errors";
import type { Job, ProgressUpdate } from "../../core/progress";
import { isolationProblem, requireDesktopPrograms } from "../../desktop/requirements";
import type { Conditions } from "../../episode/setup";
import { lock } from "../build";
import { forAgent } from "./advice";
import type { AuthoringFolder } from "./authoring-folder";
import { Recording } from "./recording";
import { Workspace } from "./workspace";

const HEARTBEAT_MS = 2000;

/** What one authoring server holds: the environment that is being made, and at most one open desktop. */
export class AuthoringSession implements AsyncDisposable {
  /** Always isolated: without that, any file dialog would reach the user's home. */
  readonly conditions: Conditions = { isolated: true };
  private held: { workspace: Workspace; lock: Disposable } | undefined;
  private open: Recording | undefined;
  private readonly disposal = new AbortController();
  private running: Promise<unknown> = Promise.resolve();

  constructor(readonly output: AuthoringFolder) {}

  /** Runs one call. It reports progress at least every few seconds, and ends when the session does. */
  async perform<T>(name: string, caller: Job, work: (job: Job) => T | Promise<T>): Promise<T> {
    const signal = AbortSignal.any([caller.signal, this.disposal.signal]);
    let latest: ProgressUpdate = { phase: name, message: `${name} is at work` };
    const heartbeat = setInterval(() => caller.progress(latest), HEARTBEAT_MS);
    const progress = (update: ProgressUpdate): void => {
      if (update.count) return;
      latest = update;
      caller.progress(update);
    };
    const done = (async () => {
      signal.throwIfAborted();
      return work({ signal, progress });
    })();
    this.running = done.catch(() => undefined);
    try {
      return await done;
    } catch (error) {
      if (signal.aborted) throw interruption();
      throw error instanceof ReaError ? forAgent(error) : error;
    } finally {
      clearInterval(heartbeat);
    }
  }

  get current(): Workspace | undefined {
    return this.held?.workspace;
  }

  get workspace(): Workspace {
    if (this.held) return this.held.workspace;
    throw refusal("no_environment", "No environment is being made.", "Call startApplication, or resumeEnvironment.");
  }

  get openRecording(): Recording | undefined {
    return this.open;
  }

  get recording(): Recording {
    if (this.open) return this.open;
    throw refusal("no_desktop", "No desktop is open.", this.held ? "Call resetDesktop." : "Call startApplication.");
  }

  async requireDesktops(): Promise<void> {
    requireDesktopPrograms(this.conditions);
    const problem = await isolationProblem();
    if (!problem) return;
    const message = `The private desktop cannot be isolated here (${problem}), and authoring needs that.`;
    throw refusal("isolation_unavailable", message, "Ask the user to run `rea doctor`, which gives the remedy.");
  }

  /** Makes `name` the environment that is being made, and locks it against other servers. */
  async hold(name: string): Promise<Workspace> {
    if (this.held?.workspace.name === name) return this.held.workspace;
    const workspace = new Workspace(this.output, name);
    const taken = lock(workspace.path());
    await this.release();
    this.held = { workspace, lock: taken };
    return workspace;
  }

  async release(): Promise<void> {
    await this.closeDesktop();
    this.held?.lock[Symbol.dispose]();
    this.held = undefined;
  }

  async openDesktop(job: Job): Promise<Recording> {
    const { workspace } = this;
    await this.closeDesktop();
    job.progress({ phase: "start", message: "Starting the application" });
    this.open = await Recording.start(workspace, this.conditions, job);
    return this.open;
  }

  /** Plays the log again without its last steps. The old desktop goes only once the new one has got there. */
  async undo(count: number, job: Job): Promise<void> {
    const earlier = this.recording.without(count);
    job.progress({ phase: "undo", message: "Playing the other actions again" });
    const replayed = await Recording.start(this.workspace, this.conditions, job, earlier);
    await this.closeDesktop();
    this.open = replayed;
  }

  async closeDesktop(): Promise<void> {
    const { open } = this;
    this.open = undefined;
    await open?.[Symbol.asyncDispose]();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.disposal.abort(interruption());
    await this.running;
    await this.release();
  }
}
