import { rmSync } from "node:fs";
import { failure, messageOf, ReaError } from "../../core/errors";
import type { Job } from "../../core/progress";
import { within } from "../../core/within";
import type { Desktop } from "../../desktop/desktop";
import { writeActionLog } from "../../driver/log/action-log";
import type { LogStep } from "../../driver/log/step";
import { type Recorder, startRecorder } from "../../driver/recorder/recorder";
import { readEndState } from "../../episode/end-state";
import { Environment } from "../../episode/environment";
import { listed } from "../../export/wording";
import { folderTree } from "../../host/folder-tree";
import { join } from "../../host/path";
import { isHidden, transientKind } from "../../state/transient";
import type { Recipe } from "../recipe";
import { uncapturedSetup } from "../recipe-setup";
import { layStartingHome } from "../session/starting-home";
import { replaceFolder } from "../session/workspace";
import { SOLUTION_LOG } from "../steps/build";
import { withDoubtsJudged } from "./doubtful-texts";
import { requireNoSecrets } from "./home-secrets";
import { adoptKeyboardLayout } from "./keyboard-layout";
import type { RecordRequest } from "./plan";
import { RecordedEnding } from "./recorded";
import type { TerminalInput } from "./terminal-input";

/** What ends one take. The last two are the person's doing in the window. */
type Cue = "done" | "start" | "again" | "quit" | "closed";
const CUES = new Map<string, Cue>([
  ["", "done"],
  ["done", "done"],
  ["stop", "done"],
  ["start", "start"],
  ["again", "again"],
]);

const HOW_TO_FINISH = [
  "When it is done and saved, press Enter here. Or type a word first:",
  "  start   begin from the present state, for instance once first-run dialogs are dismissed",
  "  again   discard what you did, and begin again",
].join("\n");
/** An application that loses its display ends at about the same moment. */
const DISPLAY_LOSS_MS = 500;

/** The visible files that differ between two homes. */
function changedDocuments(before: string, after: string): string[] {
  const [from, to] = [folderTree(before), folderTree(after)];
  return [...new Set([...from.list("").paths, ...to.list("").paths])].filter(
    (path) => !isHidden(path) && !transientKind(path) && !Bun.deepEquals(from.read(path), to.read(path)),
  );
}

/** A person at a recipe's application, in a window. The recipe's log is on disk from the first step on. */
export class Studio implements AsyncDisposable {
  /** Of the latest take. */
  steps: readonly LogStep[] = [];
  /** Whether the person has made the starting home anew. */
  isPrepared = false;
  private readonly environment: Environment;
  private readonly home: string;
  private recorder: Recorder | undefined;
  private hasTypedPassword = false;
  private hasWarnedOfLog = false;

  constructor(
    private readonly recipe: Recipe,
    private readonly request: RecordRequest,
    private readonly terminal: TerminalInput,
    private readonly job: Job,
    /** Called once the recipe's home is the person's own work. */
    private readonly onPrepared: () => void,
  ) {
    this.home = join(recipe.folder, "home");
    const setup = uncapturedSetup(recipe, [recipe.folder, request.output]);
    const beforeLaunch = (desktop: Desktop) => this.listenTo(desktop);
    this.environment = new Environment(setup, { ...request, show: true, patient: true, beforeLaunch });
  }

  private say(kind: string, message: string, details: object = {}): void {
    this.job.progress({ phase: "record", message, event: { kind, ...details } });
  }

  private keep(steps: readonly LogStep[]): void {
    const log = join(this.recipe.folder, SOLUTION_LOG);
    if (steps.length > 0) writeActionLog(log, steps);
    else rmSync(log, { force: true });
    this.steps = steps;
    this.hasWarnedOfLog = false;
  }

  /** The person can still make room: the steps are written once more when the take ends. */
  private keepMeanwhile(steps: readonly LogStep[]): void {
    try {
      this.keep(steps);
    } catch (error) {
      if (!this.hasWarnedOfLog)
        this.say("note", `Your steps cannot be saved: ${messageOf(error)}. Mend that before you finish.`);
      this.hasWarnedOfLog = true;
    }
  }

  /** Begins before the application does, because a person clicks as soon as they see its window. */
  private async listenTo(desktop: Desktop): Promise<void> {
    const { signal } = this.job;
    await adoptKeyboardLayout(desktop, signal).catch((error: unknown) => {
      signal.throwIfAborted();
      this.say("note", `The window has a US keyboard layout, because yours could not be copied: ${messageOf(error)}`);
    });
    const message =
      "That is a password field, or it closed before rea could tell. What you type there is not recorded, and the build will need it from you.";
    this.hasTypedPassword = false;
    this.recorder = await startRecorder(desktop, {
      prompt: this.recipe.prompt,
      byPerson: true,
      onSteps: (steps) => this.keepMeanwhile(steps),
      onPassword: () => {
        this.hasTypedPassword = true;
        this.say("password", message);
      },
    });
  }

  /** Records takes until the person is done with one. */
  async demonstrate(): Promise<void> {
    for (;;) {
      const { cue, before } = await this.take();
      if (cue !== "start" && cue !== "again") {
        if (this.steps.length === 0) return;
        await this.keepEnding(cue, before);
        return this.keep(await withDoubtsJudged(this.steps, this.terminal, this.job));
      }
      if (cue === "start") await this.startFromHere();
      this.keep([]);
      // The next window then opens in this one's place, and not beside it.
      await this.environment.desktop.close();
    }
  }

  private async take(): Promise<{ cue: Cue; before: Buffer | undefined }> {
    const over = new AbortController();
    const signal = AbortSignal.any([this.job.signal, over.signal]);
    try {
      this.job.progress({ phase: "record", message: "Starting the application in a new window" });
      await this.environment.reset(signal);
      const { desktop, application } = this.environment;
      const before = await application.screenshot();
      const message = `Recording. Do this in the window: ${this.recipe.prompt}\n${HOW_TO_FINISH}`;
      this.say("demonstrate", message, { display: desktop.env.DISPLAY });
      const closed = desktop.ended.then((): Cue => "closed");
      const quit = application.ended(signal).then(async () => (await within(DISPLAY_LOSS_MS, closed)) ?? "quit");
      return { cue: await Promise.race([this.typedCue(signal), quit, closed]), before };
    } finally {
      over.abort();
      this.keep((await this.recorder?.stop()) ?? []);
      this.recorder = undefined;
    }
  }

  private async typedCue(signal: AbortSignal): Promise<Cue> {
    let lastDoubt: string | undefined;
    for (let line = await this.terminal.next(signal); line !== undefined; line = await this.terminal.next(signal)) {
      const cue = CUES.get(line.trim().toLowerCase());
      const doubt = cue && (await this.doubtAbout(cue, signal));
      // Asking twice overrules a doubt, but there is nothing to build from no steps.
      if (cue && (!doubt || (doubt === lastDoubt && (await this.hasSteps())))) return cue;
      lastDoubt = doubt;
      this.say("still_recording", doubt ?? `Still recording. ${HOW_TO_FINISH}`);
    }
    this.say("input_ended", "The input has ended, so finish by quitting the application or by closing its window.");
    await within(Number.POSITIVE_INFINITY, new Promise(() => {}), signal);
    return "done";
  }

  private async hasSteps(): Promise<boolean> {
    return ((await this.recorder?.countSteps()) ?? 0) > 0;
  }

  /** The slips that can still be mended while the window is open. */
  private async doubtAbout(cue: Cue, signal: AbortSignal): Promise<string | undefined> {
    if (cue === "start" && this.hasTypedPassword)
      return "You have typed a password. If the application stored it, the bundle would ship it. Type start once more to accept that, or type again.";
    if (cue !== "done" || !this.terminal.isAttended) return undefined;
    await this.environment.conclude("settle", signal);
    if (changedDocuments(this.home, this.environment.desktop.home).length > 0) return undefined;
    if (!(await this.hasSteps()))
      return "Nothing has been recorded yet. Do the task in the window, or give up with Ctrl-C.";
    if (this.request.files.length === 0) return undefined;
    return "No document has changed. Save it in the window, and then press Enter. If the task changes no document, just press Enter.";
  }

  /** Lets the application close, since many write their settings only then. Its question is the person's to answer. */
  private async closeApplication(): Promise<void> {
    const { application } = this.environment;
    if ((await application.closeWindows(this.job.signal)) || !this.terminal.isAttended) return;
    this.say(
      "question",
      "The application has not closed. Answer it in the window, or press Enter here to end it without saving.",
    );
    const over = new AbortController();
    const signal = AbortSignal.any([this.job.signal, over.signal]);
    await Promise.race([application.ended(signal), this.terminal.next(signal)]).finally(() => over.abort());
  }

  private async startFromHere(): Promise<void> {
    const { environment, job, home } = this;
    await this.closeApplication();
    await environment.conclude("quit", job.signal);
    const changed = changedDocuments(home, environment.desktop.home);
    try {
      await replaceFolder(home, (staging) => {
        layStartingHome(
          staging,
          { folder: environment.desktop.home, madeByApplication: true },
          { files: [], folders: [] },
        );
        requireNoSecrets(staging, this.request.allowPrivate);
      });
    } catch (error) {
      if (!(error instanceof ReaError)) throw error;
      return this.say("start_refused", `The start stays as it was. ${error.message} ${error.remediation}`);
    }
    this.isPrepared = true;
    this.onPrepared();
    const documents = changed.length > 0 ? `, and with your changes to ${listed(changed)}` : "";
    this.say("prepared", `The task now starts with the application's present settings${documents}.`, { changed });
  }

  /** Throws when the demonstration is not fit to build from. */
  private async keepEnding(cue: Cue, before: Buffer | undefined): Promise<void> {
    const { environment, job } = this;
    const recorded = new RecordedEnding(this.recipe.folder);
    await environment.conclude("settle", job.signal);
    const after = cue === "done" ? await environment.application.screenshot() : undefined;
    const plan = {
      readAfter: cue === "closed" ? "settle" : "quit",
      readsWindows: true,
      keepHome: recorded.home,
    } as const;
    const ending = await readEndState(environment, plan, job.signal);
    recorded.describe(ending, { before, after });
    const wasForced = ending.quit === "sigterm" || ending.quit === "sigkill";
    if (!wasForced || this.request.files.length === 0 || changedDocuments(this.home, ending.home).length > 0) return;
    const message =
      "No document has changed, and the application did not close when asked: your work seems not to be saved.";
    throw failure("not_saved", message, "Record it again into another folder, and save before you press Enter.");
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.environment[Symbol.asyncDispose]();
  }
}
