import { failure, type ReaError } from "../core/errors";
import { randomBytes } from "../core/random-bytes";
import type { Service } from "../core/services";
import { within } from "../core/within";
import { XConnection } from "../driver/x11/connection";
import { idleMs, noteInput } from "../driver/x11/idle-time";
import { screenPng } from "../driver/x11/pixels";
import { listWindows, ping } from "../driver/x11/windows";
import { scratchPlace } from "../host/free-space";
import { join } from "../host/path";
import { publishPrivateFile } from "../host/private-files";
import { BOUND_PASSED } from "./bounds";
import type { Desktop } from "./desktop";
import { type Culprit, Lineup, type Member } from "./lineup";
import { LocalServices } from "./local-services";
import { awaitMainWindow, type Expectation, mainWindowAmong, type Readiness, windowsOfEach } from "./main-window";
import { describeStatus, describeStderr } from "./output";
import { closeWindows, type QuitWay, quit } from "./quit";
import { keepRestoredWindowsUsable } from "./restored-size";
import type { Launch, Program } from "./session-shell";

const DEFAULT_READY_TIMEOUT_SECONDS = 90;

export interface ApplicationOptions extends Expectation {
  /** For messages. */
  title: string;
  /** With several applications, all of them. The launch of the first is not used. */
  lineup?: readonly Member[] | undefined;
  services?: readonly Service[] | undefined;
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

/** The application on a private desktop, with any others and any services, from its launch to its end. Closing the desktop ends it too. */
export class RunningApplication {
  private status: number | null | undefined;
  private wasReady = false;
  private askedToQuit = false;
  private readonly lineup: Lineup | undefined;

  private constructor(
    readonly desktop: Desktop,
    readonly program: Program,
    private readonly x: XConnection,
    private readonly services: LocalServices,
    private readonly options: ApplicationOptions,
  ) {
    x.closeWhenSilentFor(Math.max(LEAST_SILENCE_SECONDS, this.timeoutSeconds));
    this.lineup = options.lineup && new Lineup(desktop, x, options.lineup, program);
    keepRestoredWindowsUsable(x);
    void program.exited.then((status) => {
      this.status = status;
    });
  }

  static async launch(
    desktop: Desktop,
    launch: Launch,
    options: ApplicationOptions,
    signal: AbortSignal,
  ): Promise<RunningApplication> {
    // A watcher must see the home before a service or another application writes in it.
    const watcher = launch.prepared && desktop.launch(launch);
    if (watcher) await within(Number.POSITIVE_INFINITY, Promise.race([launch.prepared, watcher.exited]), signal);
    const services = new LocalServices(desktop);
    await services.start(
      options.services ?? [],
      launch.env,
      options.timeoutSeconds ?? DEFAULT_READY_TIMEOUT_SECONDS,
      signal,
    );
    watcher?.write("\n");
    const program = watcher ?? desktop.launch(launch);
    return new RunningApplication(desktop, program, await XConnection.open(desktop.address), services, options);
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
      const shown =
        this.lineup?.ready(this.options, waiting) ??
        awaitMainWindow(this.x, this.desktop.processes, this.options, waiting);
      const outcome = await within(this.timeoutSeconds * 1000, Promise.race([shown, this.ended(waiting)]), signal);
      this.wasReady = outcome !== undefined;
      if (outcome && !this.services.fault()) return outcome;
    } finally {
      over.abort();
    }
    const trouble = this.passedBound() ?? this.services.fault();
    if (trouble) throw trouble;
    const crash = this.lineup?.crash;
    if (crash || (this.status !== undefined && this.desktop.processes.application().length === 0)) {
      throw await this.problem("application_exited", (ending) => `${ending} before its window was ready`, crash);
    }
    const windows = (await within(SCREENSHOT_TIMEOUT_MS, listWindows(this.x))) ?? [];
    const { lineup } = this.options;
    const missing = lineup?.[windowsOfEach(windows, lineup).indexOf(undefined)];
    const windowClass = missing ? missing.classes.join('" or "') : this.options.windowClass;
    if (lineup ? !missing : mainWindowAmong(windows, windowClass)) {
      throw await this.problem("application_hung", `has a window, but was not ready in ${this.timeoutSeconds} s`);
    }
    const others = windows.map(({ className, title }) => `"${title}" of class "${className}"`).join(", ");
    const wanted = windowClass ? `window ${missing ? "of its own " : ""}of class "${windowClass}"` : "window";
    throw await this.problem(
      "no_window",
      `showed no ${wanted} in ${this.timeoutSeconds} s${others && `, only ${others}`}`,
      missing && (this.lineup?.started.get(missing) ?? missing),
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
    const [ofService, crash] = [this.services.fault(), this.lineup?.crash];
    if (ofService) return ofService;
    if (crash) return this.problem("application_crashed", (ending) => ending, crash);
    if (this.desktop.processes.application().length > 0) return undefined;
    const status = await within(HANDOVER_MS, this.program.exited, signal);
    return status ? this.problem("application_crashed", (ending) => ending) : undefined;
  }

  /** How long the desktop has had no input. It is 0 when the display is gone. */
  idleMs(): Promise<number> {
    return idleMs(this.x).catch(() => 0);
  }

  /** For an actor that may have worked past the display until now. */
  noteInput(): Promise<void> {
    return noteInput(this.x).catch(() => {});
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

  /** False when a main window is there to ask, and stays silent. */
  private async answers(signal: AbortSignal): Promise<boolean> {
    const windows = (await this.lineup?.windows()) ?? [
      mainWindowAmong(await listWindows(this.x), this.options.windowClass),
    ];
    const wait = { timeoutMs: this.timeoutSeconds * 1000, signal };
    return !(await Promise.all(windows.map((window) => window && ping(this.x, window.id, wait)))).includes(false);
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

  /** By default it is the first application's. */
  private async problem(
    code: string,
    what: string | ((ending: string) => string),
    culprit?: Culprit,
  ): Promise<ReaError> {
    const { title, program, status } = culprit ?? {
      title: this.options.title,
      program: this.program,
      status: this.status,
    };
    const screenshot = await this.keepScreenshot();
    const account = program === this.program ? await this.options.accountOf?.(this.program) : undefined;
    const { stderr, ending } = account ?? { stderr: program?.stderrTail() ?? "", ending: describeStatus(status) };
    const said = describeStderr(stderr);
    const look = screenshot ? `Look at the screenshot ${screenshot}, or watch` : "Watch";
    const remedy = `${look} it with --show. --ready-timeout gives a slow application more time.`;
    return failure(code, `${title} ${typeof what === "string" ? what : what(ending)}. ${said}`, remedy, {
      screenshot,
      stderr,
    });
  }
}
