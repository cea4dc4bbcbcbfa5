import { USUAL_SAVE_MS } from "../bundle/late-saves";
import { failure } from "../core/errors";
import { DEFAULT_SCREEN, type ScreenSize } from "../core/screen-size";
import { within } from "../core/within";
import type { ApplicationOptions, RunningApplication } from "../desktop/application";
import { type Desktop, type DesktopOptions, startDesktop } from "../desktop/desktop";
import type { Readiness } from "../desktop/main-window";
import type { QuitWay } from "../desktop/quit";
import { restoreReadAccess } from "../desktop/read-access";
import { type Rest, settleFiles } from "../desktop/settling";
import type { ClientWindow } from "../driver/x11/windows";
import { isNearlyFull } from "../host/free-space";
import { type Conditions, exposedPaths, type Setup, type StartChanges } from "./setup";

export interface EnvironmentOptions
  extends Conditions,
    Pick<DesktopOptions, "home" | "hostname" | "mounts">,
    Pick<ApplicationOptions, "accountOf"> {
  /** Waits longer for a still screen at each start. A script needs that: it would type into a window that is still loading. */
  patient?: boolean;
  /** Keeps the next desktop started and seeded, so that a reset only has to launch the application. */
  keepSpare?: boolean;
  /** Gets each new desktop while it is still empty. */
  beforeLaunch?(desktop: Desktop): Promise<void>;
}

/** The wait before and after a quit. Quitting makes the application save now, so only writes under way have to end. */
const BRIEF_REST: Rest = { waitMs: 200, quietMs: 200 };

/**
 * When the home is read: once its files have stopped changing (`settle`), the same after a wait for the application's
 * saves, or after closing the application (`quit`).
 */
export type ReadAfter = "settle" | { waitMs: number; fromLastInput: boolean } | "quit";

/** How the home came to rest. */
export interface Conclusion {
  /** Null when the application was left running. */
  quit: QuitWay | null;
  /** False when files were still changing at the time limit. */
  files_settled: boolean;
}

/** An application on a private desktop, at its starting state. A reset replaces the whole desktop. */
export class Environment implements AsyncDisposable {
  /** Those of the next reset. They are made after the seed is laid, so that one spare desktop serves every variant. */
  startChanges: StartChanges | undefined;
  private current: { desktop: Desktop; application?: RunningApplication } | undefined;
  private spare: Promise<Desktop | undefined> | undefined;
  private readonly closing = new Set<Promise<void>>();
  private readonly disposal = new AbortController();
  private firstStart: Readiness | undefined;

  constructor(
    private readonly setup: Setup,
    private readonly options: EnvironmentOptions,
  ) {
    this.startChanges = setup.startChanges;
  }

  get application(): RunningApplication {
    if (this.current?.application) return this.current.application;
    throw failure("not_running", "The application is not running: its last start failed.", "Reset the environment.");
  }

  get desktop(): Desktop {
    return this.application.desktop;
  }

  get screen(): ScreenSize {
    return this.options.screen ?? this.setup.screen ?? DEFAULT_SCREEN;
  }

  /** Begins to start the next reset's desktop. If that fails, the reset starts it again and can report why. */
  prepare(after?: Promise<unknown>): void {
    const start = () => this.seededDesktop(this.disposal.signal);
    this.spare ??= (after?.then(start) ?? start()).catch(() => undefined);
  }

  /**
   * Starts afresh, the first time too, and resolves when the main window is ready. Until the next reset, the picture of a
   * fault goes to `failureScreenshot`, or else to the temporary folder.
   */
  async reset(signal: AbortSignal, failureScreenshot?: string): Promise<ClientWindow> {
    const previous = this.current?.desktop;
    this.current = undefined;
    // The last episode's screenshots are megabytes of garbage. Collecting them while the next launch is awaited costs no time.
    if (previous) this.discard(previous, () => Bun.gc(true));
    // What the last episode wrote may leave the next one no room.
    if (previous && isNearlyFull(previous.home)) await Promise.all(this.closing);
    const { RunningApplication } = await import("../desktop/application");
    const spare = this.spare && (await within(Number.POSITIVE_INFINITY, this.spare, signal));
    this.spare = undefined;
    const desktop = spare ?? (await this.seededDesktop(signal));
    this.current = { desktop };

    const { setup, options, startChanges } = this;
    startChanges?.alterHome?.(desktop.home, desktop.homeSpelling);
    await options.beforeLaunch?.(desktop);
    const launch = setup.launch(desktop.homeSpelling);
    const lineup = setup.lineup?.(desktop.homeSpelling).map((member) => ({
      ...member,
      launch: { ...member.launch, env: launch.env },
      ...(options.patient && { titleSigns: undefined }),
    }));
    const application = await RunningApplication.launch(
      desktop,
      launch,
      {
        title: setup.title,
        lineup,
        services: setup.services,
        windowClass: setup.windowClass,
        ...(!options.patient && { titleSigns: setup.documents, earlier: this.firstStart }),
        timeoutSeconds: options.readyTimeoutSeconds,
        failureScreenshot,
        oneOfMany: options.keepSpare,
        accountOf: options.accountOf,
      },
      signal,
    ).catch((error: unknown) => {
      if (!spare) throw error;
    });
    // A spare may have waited for long, and lost its display to the kernel's memory killer.
    if (!application) return this.reset(signal, failureScreenshot);
    const readiness = await application.ready(signal);
    this.firstStart ??= readiness;
    if (startChanges?.window) {
      const { placeWindow } = await import("./window-place");
      await placeWindow(desktop, readiness, startChanges.window, signal);
    }
    this.current.application = application;
    // The next spare starts a moment later, so that it does not delay the answer to this reset.
    if (options.keepSpare && !options.show) this.prepare(new Promise(setImmediate));
    return readiness.window;
  }

  /**
   * Brings the home to the state in which it is read: its files at rest and readable, after quitting if that is asked.
   * `atRest` runs when the application has finished its work and has not yet been asked to quit. `idleMs` is how long the
   * application is known to have had no input.
   */
  async conclude(
    readAfter: ReadAfter,
    signal: AbortSignal,
    atRest?: () => Promise<void>,
    idleMs = 0,
  ): Promise<Conclusion> {
    const conclusion = await this.comeToRest(readAfter, signal, atRest, idleMs);
    restoreReadAccess(this.desktop.home);
    return conclusion;
  }

  private restAfter(readAfter: Exclude<ReadAfter, "quit">, idleMs: number): Rest {
    const { settleSeconds } = this.options;
    if (settleSeconds !== undefined) return { waitMs: settleSeconds * 1000, quietMs: settleSeconds * 1000 };
    if (readAfter === "settle") return { waitMs: USUAL_SAVE_MS, quietMs: USUAL_SAVE_MS };
    const { waitMs, fromLastInput } = readAfter;
    return { waitMs: waitMs - (fromLastInput ? idleMs : 0), quietMs: Math.min(waitMs, USUAL_SAVE_MS) };
  }

  private async comeToRest(
    readAfter: ReadAfter,
    signal: AbortSignal,
    atRest: (() => Promise<void>) | undefined,
    idleMs: number,
  ): Promise<Conclusion> {
    if (readAfter !== "quit") {
      const files_settled = await settleFiles(this.desktop, this.restAfter(readAfter, idleMs), signal);
      await atRest?.();
      return { quit: null, files_settled };
    }
    await settleFiles(this.desktop, BRIEF_REST, signal);
    await atRest?.();
    const quit = await this.application.quit(signal);
    const files_settled = await settleFiles(this.desktop, BRIEF_REST, signal);
    const { flushServices } = await import("../desktop/quit");
    await flushServices(this.desktop.processes, signal);
    return { quit, files_settled };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.disposal.abort();
    for (const desktop of [this.current?.desktop, await this.spare]) if (desktop) this.discard(desktop);
    this.current = this.spare = undefined;
    await Promise.all(this.closing);
  }

  private async seededDesktop(signal: AbortSignal): Promise<Desktop> {
    const { setup, options } = this;
    const { isolated, show, home, hostname, mounts } = options;
    const openGl = options.openGl ?? setup.openGl;
    const visibility = {
      names: setup.names,
      hidden: setup.hidden,
      readOnly: exposedPaths(setup, options),
      applications: [...setup.names, ...setup.programFiles],
      opensOthers: setup.opensOthers,
    };
    const desktop = await startDesktop(
      { isolated, show, openGl, screen: this.screen, home, hostname, mounts, ...visibility },
      signal,
    );
    try {
      setup.layHome(desktop.home, desktop.homeSpelling);
      return desktop;
    } catch (error) {
      await desktop.close();
      throw error;
    }
  }

  private discard(desktop: Desktop, afterwards?: () => void): void {
    const closed = desktop
      .close()
      .then(afterwards)
      .finally(() => this.closing.delete(closed));
    this.closing.add(closed);
  }
}
