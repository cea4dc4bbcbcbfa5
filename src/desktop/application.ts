import { constants } from "node:os";
import { failure, type ReaError } from "../core/errors";
import { randomBytes } from "../core/random-bytes";
import { within } from "../core/within";
import { XConnection } from "../driver/x11/connection";
import { screenPng } from "../driver/x11/pixels";
import { listWindows, ping } from "../driver/x11/windows";
import { scratchPlace } from "../host/free-space";
import { join } from "../host/path";
import { publishPrivateFile } from "../host/private-files";
import { BOUND_PASSED } from "./bounds";
import type { Desktop } from "./desktop";
import { awaitMainWindow, type Expectation, mainWindowAmong, type Readiness } from "./main-window";
import { closeWindows, type QuitWay, quit } from "./quit";
import { keepRestoredWindowsUsable } from "./restored-size";
import type { Launch, Program } from "./session-shell";

export const DEFAULT_READY_TIMEOUT_SECONDS = 90;

export interface ApplicationOptions extends Expectation {
  /** For messages. */
  title: string;
  /** How long the application may take to show its window, and to answer later on. */
  timeoutSeconds?: number;
  /** Where the screenshot of a failure goes. By default it is a new file in the temporary folder. */
  failureScreenshot?: string;
  /** After the start, that default is the desktop's own folder, so that many episodes leave no pile of pictures. */
  oneOfMany?: boolean | undefined;
  /** For a launched program that only runs the application: the application's own stderr, and how it ended. */
  accountOf?(program: Program): Promise<{ stderr: string; ending: string }>;
}

/** A launcher may end before the application that it asked the bus for has a window. */
const HANDOVER_MS = 5000;
const LEAST_SILENCE_SECONDS = 5;
const SCREENSHOT_TIMEOUT_MS = 10_000;
const QUOTED_STDERR_CHARACTERS = 1500;

function describeStatus(status: number): string {
  const signal = Object.entries(constants.signals).find(([, number]) => number === status - 128)?.[0];
  return signal ? `was ended by ${signal}` : `exited with status ${status}`;
}

/** The application on a private desktop, from its launch to its end. Closing the desktop ends it too. */
export class RunningApplication {
  private status: number | null | undefined;
  private wasReady = false;
  private askedToQuit = false;

  private constructor(
    readonly desktop: Desktop,
    readonly program: Program,
    private readonly x: XConnection,
    private readonly options: ApplicationOptions,
  ) {
    x.closeWhenSilentFor(Math.max(LEAST_SILENCE_SECONDS, this.timeoutSeconds));
    keepRestoredWindowsUsable(x);
    void program.exited.then((status) => {
      this.status = status;
    });
  }

  static async launch(desktop: Desktop, launch: Launch, options: ApplicationOptions): Promise<RunningApplication> {
    const program = desktop.launch(launch);
    return new RunningApplication(desktop, program, await XConnection.open(desktop.address), options);
  }

  private get timeoutSeconds(): number {
    return this.options.timeoutSeconds ?? DEFAULT_READY_TIMEOUT_SECONDS;
  }

  /** Resolves when the application has ended, by itself or with the desktop. */
  async ended(signal: AbortSignal): Promise<void> {
    await within(Number.POSITIVE_INFINITY, this.program.exited, signal);
    const handover = performance.now() + (this.status === 0 && !this.wasReady ? HANDOVER_MS : 0);
    while (performance.now() < handover || this.desktop.processes.application().length > 0) {
      await within(250, new Promise(() => {}), signal);
    }
  }

  /** Waits for the main window. Fails, with a screenshot and stderr, when the application ends, hangs or shows none. */
  async ready(signal: AbortSignal): Promise<Readiness> {
    const over = new AbortController();
    const waiting = AbortSignal.any([signal, over.signal]);
    try {
      const shown = awaitMainWindow(this.x, this.desktop.processes, this.options, waiting);
      const outcome = await within(this.timeoutSeconds * 1000, Promise.race([shown, this.ended(waiting)]), signal);
      this.wasReady = outcome !== undefined;
      if (outcome) return outcome;
    } finally {
      over.abort();
    }
    const excess = this.passedBound();
    if (excess) throw excess;
    if (this.status !== undefined && this.desktop.processes.application().length === 0) {
      throw await this.problem("application_exited", (ending) => `${ending} before its window was ready`);
    }
    const windows = (await within(SCREENSHOT_TIMEOUT_MS, listWindows(this.x))) ?? [];
    const { windowClass } = this.options;
    if (mainWindowAmong(windows, windowClass)) {
      throw await this.problem("application_hung", `has a window, but was not ready in ${this.timeoutSeconds} s`);
    }
    const others = windows.map(({ className, title }) => `"${title}" of class "${className}"`).join(", ");
    const wanted = windowClass ? `window of class "${windowClass}"` : "window";
    throw await this.problem(
      "no_window",
      `showed no ${wanted} in ${this.timeoutSeconds} s${others && `, only ${others}`}`,
    );
  }

  /** The error to report if the application has crashed, hangs or has passed a bound. One that quit in good order has none. */
  async fault(signal: AbortSignal): Promise<ReaError | undefined> {
    const excess = this.passedBound();
    if (excess || this.askedToQuit) return excess;
    const answered = await this.answers(signal).catch((error: unknown) => {
      if (this.x.isOpen) throw error;
    });
    if (!this.x.isOpen) return this.desktop.shown ? undefined : this.problem("desktop_failed", "lost its display");
    if (answered === false) return this.problem("application_hung", `has not answered for ${this.timeoutSeconds} s`);
    if (this.desktop.processes.application().length > 0) return undefined;
    const status = await within(HANDOVER_MS, this.program.exited, signal);
    return status ? this.problem("application_crashed", (ending) => ending) : undefined;
  }

  /** The whole screen as a PNG, or undefined when the display is gone or does not answer. */
  screenshot(): Promise<Buffer | undefined> {
    return within(SCREENSHOT_TIMEOUT_MS, screenPng(this.x)).catch(() => undefined);
  }

  /** Only the close request. True when the application then ended. */
  closeWindows(signal: AbortSignal): Promise<boolean> {
    this.askedToQuit = true;
    return closeWindows(this.x, this.desktop.processes, signal);
  }

  quit(signal: AbortSignal): Promise<QuitWay> {
    this.askedToQuit = true;
    return quit(this.x, this.desktop.processes, signal).catch(async (error: unknown) => {
      throw this.x.isOpen || signal.aborted ? error : await this.problem("desktop_failed", "lost its display");
    });
  }

  private passedBound(): ReaError | undefined {
    const excess = this.desktop.passedBound();
    if (!excess) return undefined;
    const message = `${this.options.title} ${excess.what}, and was killed.`;
    return failure(BOUND_PASSED, message, `If the task needs that much, raise ${excess.variable}.`);
  }

  /** Undefined when there is no main window to ask. */
  private async answers(signal: AbortSignal): Promise<boolean | undefined> {
    const window = mainWindowAmong(await listWindows(this.x), this.options.windowClass);
    return window && ping(this.x, window.id, { timeoutMs: this.timeoutSeconds * 1000, signal });
  }

  /** Gives its path, or null when there is no picture, or it cannot be written. */
  private async keepScreenshot(): Promise<string | null> {
    const png = await this.screenshot();
    if (!png) return null;
    const folder = this.wasReady && this.options.oneOfMany ? this.desktop.folder : scratchPlace();
    const path = this.options.failureScreenshot ?? join(folder, `rea-failure-${randomBytes(6).toString("hex")}.png`);
    try {
      publishPrivateFile(path, png);
      return path;
    } catch {
      // The episode may have filled the disk, and its fault matters more than the picture of it.
      return null;
    }
  }

  private async problem(code: string, what: string | ((ending: string) => string)): Promise<ReaError> {
    const screenshot = await this.keepScreenshot();
    const { stderr, ending } = (await this.options.accountOf?.(this.program)) ?? {
      stderr: this.program.stderrTail(),
      ending: typeof this.status === "number" ? describeStatus(this.status) : "lost its desktop",
    };
    const said = stderr ? `Its stderr ends:\n${stderr.slice(-QUOTED_STDERR_CHARACTERS)}` : "Its stderr is empty.";
    const look = screenshot ? `Look at the screenshot ${screenshot}, or watch` : "Watch";
    const remedy = `${look} it with --show. --ready-timeout gives a slow application more time.`;
    return failure(code, `${this.options.title} ${typeof what === "string" ? what : what(ending)}. ${said}`, remedy, {
      screenshot,
      stderr,
    });
  }
}
