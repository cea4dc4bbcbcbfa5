import { failure, interruption, refusal } from "../../core/errors";
import type { Job } from "../../core/progress";
import type { Variables } from "../../host/programs";
import type { ActionOutcome } from "../acting/define-action";
import type { Driver } from "../driver";
import { DriverError, type DriverErrorJson, errorJsonOf } from "../errors";
import { activeWindow, readScene, type Scene, type SceneWindow } from "../observing/scene";
import type { Reply } from "../operation";
import { OPERATIONS } from "../operations/table";
import { findApplication } from "../targets/applications";
import { currentWindow } from "../targets/subject";
import { ReplayedSteps } from "../trail/replayed-steps";
import { trailIn } from "../trail/trail";
import { requireWhole } from "./action-log";
import { performGesture } from "./gestures";
import { awaitLateWrites, type SentStep } from "./late-writes";
import { Pace } from "./pace";
import { type Passwords, passwordsIn, withPasswords } from "./passwords";
import { Readiness } from "./readiness";
import { isGesture, type ReplayStep } from "./step";
import { ANY_TITLE_AFTER_MS, describeWindows, WindowFinder } from "./window-finder";

export const STEP_TIMEOUT_MS = 20_000;
/** The code of a replay that stopped because the desktop was not as its log says. */
const ASTRAY = "replay_astray";

/** Before a step the application must be calm for a share of the pause that the demonstrator made there. */
const QUIET = { share: 0.25, leastMs: 25, mostMs: 300, afterHoverMs: 300, atEndMs: 100 };
/** An application that never rests gets as long as the demonstrator gave it, within these bounds. */
const BUSY = { leastMs: 1000, mostMs: 10_000 };
/** A recorded step waits this much longer for its window and element than the demonstrator did. */
const PATIENCE_MS = 2000;
/** On a loaded machine a recorded step may take this many times its time limit. */
const LOAD_FACTOR = 3;
const NO_SCENE: Scene = { windows: [], popups: [] };

export interface ReplayResult {
  steps: { line: number; operation: string; outcome?: ActionOutcome["state"] }[];
}

export interface ReplayOptions {
  stepTimeoutMs?: number;
  /** Those of the desktop. A private one's name its home and its processes, by which a replay knows what to wait for. */
  variables?: Variables;
  /** By default they come from `variables`. */
  passwords?: Passwords | undefined;
  /** Hears each step that was sent, with the desktop as it was just before. */
  onSent?(sent: SentStep & { scene: Scene; window: SceneWindow | undefined }): void;
}

type StepReply = Reply<{ outcome?: ActionOutcome }>;

const clamp = (value: number, { leastMs, mostMs }: { leastMs: number; mostMs: number }): number =>
  Math.min(mostMs, Math.max(leastMs, value));

class Player {
  readonly #finder: WindowFinder;
  readonly #pace: Pace;
  readonly #sent: SentStep[] = [];
  readonly #timeoutMs: number;
  readonly #kept: ReplayedSteps | undefined;

  constructor(
    private readonly driver: Driver,
    private readonly signal: AbortSignal,
    private readonly options: ReplayOptions,
  ) {
    this.#pace = new Pace(driver.connections, Number(options.variables?.REA_DESKTOP_SESSION) || undefined, signal);
    this.#finder = new WindowFinder(options.variables?.REA_DESKTOP_HOME ?? options.variables?.HOME);
    this.#timeoutMs = options.stepTimeoutMs ?? STEP_TIMEOUT_MS;
    const trail = trailIn(options.variables);
    this.#kept = trail && new ReplayedSteps(trail, driver.connections);
  }

  /** A step that could not yet be attempted is tried again. One that was dispatched never is. */
  async play(step: ReplayStep): Promise<StepReply> {
    const pace = this.#pace;
    const { pauseMs } = step;
    const afterHover = this.#sent.at(-1)?.step.operation === "hover";
    await this.#rest(afterHover ? QUIET.afterHoverMs : clamp((pauseMs ?? 0) * QUIET.share, QUIET), pauseMs);
    const [beganAt, restedMs] = [performance.now(), pace.hadMs];
    const readiness = new Readiness(this.driver.connections, step, this.signal);
    for (; ; await pace.look()) {
      const passedMs = performance.now() - beganAt;
      const waitedMs = pauseMs === undefined ? passedMs : pace.hadMs - restedMs;
      const reply = await this.#attempt(step, readiness, waitedMs).catch(
        (error: unknown): StepReply => ({ dispatched: false, error: errorJsonOf(error) }),
      );
      const isOver =
        pauseMs === undefined
          ? passedMs > this.#timeoutMs
          : waitedMs > pauseMs + Math.min(PATIENCE_MS, this.#timeoutMs) ||
            passedMs > pauseMs + this.#timeoutMs * LOAD_FACTOR;
      if (!reply.error?.retry || reply.error.code === "session_unavailable" || reply.dispatched || isOver) return reply;
    }
  }

  /** Waits for what the last step has set going. */
  async finish(): Promise<void> {
    await this.#rest(QUIET.atEndMs);
    const home = this.options.variables?.REA_DESKTOP_HOME;
    if (home) await awaitLateWrites(home, this.#sent, this.#pace, performance.now() + this.#timeoutMs);
    await this.#kept?.atRest();
  }

  async #scene(): Promise<Scene> {
    const { connections } = this.driver;
    return (await connections.display()) ? readScene(connections) : NO_SCENE;
  }

  async #rest(quietMs: number, pauseMs = 0): Promise<void> {
    const deadline = performance.now() + this.#timeoutMs;
    await this.#pace.restart(await this.#scene(), this.#timeoutMs);
    await this.#pace.rest(quietMs, clamp(pauseMs, BUSY), deadline);
  }

  async #attempt(step: ReplayStep, readiness: Readiness, waitedMs: number): Promise<StepReply> {
    const { driver, signal } = this;
    const { operation } = step;
    const scene = await this.#scene();
    const window = await this.#windowFor(step, scene, waitedMs);
    const target = scene.windows.find((each) => each.window.key === window?.key);
    const isRecorded = step.pauseMs !== undefined && target !== undefined;
    const input = isRecorded ? await readiness.inputFor(scene, target, waitedMs) : step.input;
    await this.#kept?.atRest();
    const sentAt = Date.now();
    let reply: StepReply = { dispatched: true, result: {} };
    if (isGesture(operation)) {
      if (!target) throw new DriverError("invalid_argument", `${operation} needs a window on an X11 desktop.`);
      await performGesture(driver.connections, operation, input, target);
    } else if (operation === "act") {
      this.#requireActive(step, scene, waitedMs);
      reply = (await driver.perform(operation, { ...input, screenshot: false }, signal)) as StepReply;
    } else {
      const quiet =
        OPERATIONS[operation].mutation && operation !== "finish"
          ? { returnState: false, restoreWindow: !isRecorded }
          : {};
      const chosen = target
        ? { app: target.application.id, window: { index: target.window.index } }
        : window && { window: { index: window.index } };
      const whole = { ...quiet, ...input, ...(!isRecorded && chosen) };
      reply = (await driver.perform(operation, whole, signal, isRecorded ? target : undefined)) as StepReply;
    }
    if (reply.error && !reply.dispatched) return reply;
    if (window && step.window) this.#finder.confirm(window, step.window);
    this.#sent.push({ step, sentAt });
    await this.#kept?.sent(step, input, target?.window.bounds);
    this.options.onSent?.({ step, sentAt, scene, window: target });
    return reply;
  }

  /** The pixels and keys of `act` go to whatever is there, so that must be the window which was there then. */
  #requireActive({ window: named }: ReplayStep, scene: Scene, waitedMs: number): void {
    const active = [activeWindow(scene)?.window ?? []].flat();
    if (!named || this.#finder.find(active, named, waitedMs)) return;
    throw new DriverError(
      "window_not_found",
      `The active one is not ${describeWindows([named])}, but ${describeWindows(active)}.`,
    );
  }

  /** Undefined for a step that leaves the choice to the driver. */
  async #windowFor({ input, window: named, anyTitle, operation }: ReplayStep, scene: Scene, waitedMs: number) {
    const { app } = input;
    if (typeof app !== "string" || input.window || !(named || isGesture(operation))) return undefined;
    // Several processes may have one name, and the title then tells their windows apart.
    const owned = scene.windows.filter(({ application }) => application.names.includes(app) && !application.blocked);
    const application = owned[0]?.application ?? (await findApplication(this.driver.connections, app));
    if (!named) return currentWindow(application);
    const windows = owned.length > 0 ? owned.map(({ window }) => window) : application.windows;
    const patienceIsOver = waitedMs > Math.min(ANY_TITLE_AFTER_MS, this.#timeoutMs / 2);
    const found =
      this.#finder.find(windows, named, waitedMs) ??
      (anyTitle ? this.#finder.findAnyway(application, named, patienceIsOver) : undefined);
    if (found) return found;
    const wanted = `${named.dialog ? "dialog" : "window"} "${named.title}"`;
    throw new DriverError(
      "window_not_found",
      `${application.name} shows no ${wanted}, but ${describeWindows(windows)}.`,
    );
  }
}

/** The desktop is there and the step is sound, but what the step needs is missing. */
function isAstray({ code }: DriverErrorJson): boolean {
  return /^(app_not_found|window_|element_|ambiguous_target|stale_target|timeout)/.test(code);
}

/** Plays steps back, each once the application is at rest and shows its window and element. Throws at the first that fails. */
export async function replay(
  driver: Driver,
  logged: readonly ReplayStep[],
  job: Job,
  options: ReplayOptions = {},
): Promise<ReplayResult> {
  const steps = withPasswords(logged, options.passwords ?? passwordsIn(options.variables ?? {}));
  requireWhole(steps);
  const played: ReplayResult["steps"] = [];
  const player = new Player(driver, job.signal, options);
  let changedAnything = false;
  for (const step of steps) {
    const { line, operation } = step;
    job.progress({
      phase: "replay",
      message: `Line ${line}: ${operation}`,
      count: { done: played.length, total: steps.length },
    });
    const reply = await player
      .play(step)
      .catch((error: unknown): StepReply => ({ dispatched: false, error: errorJsonOf(error) }));
    changedAnything ||= reply.dispatched;
    if (job.signal.aborted) throw interruption({ line, played });
    const outcome = reply.result?.outcome;
    const error = reply.error ?? (outcome?.state === "failed" ? outcome.error : undefined);
    if (error) {
      const stop = changedAnything ? failure : refusal;
      const message = `Line ${line} (${operation}): ${error.message}`;
      if (!isAstray(error) || step.anyTitle) throw stop(error.code, message, error.remediation, { line, played });
      const remedy = "Start from the state in which the log was recorded, or correct that line.";
      throw stop(ASTRAY, message, remedy, { line, played, cause: error.code });
    }
    played.push({ line, operation, outcome: outcome?.state });
  }
  // The last step may have ended the application, and its desktop with it.
  await player.finish().catch(() => {});
  if (job.signal.aborted) throw interruption({ played });
  return { steps: played };
}
