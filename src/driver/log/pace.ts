import { ActivityMeter } from "../../host/activity";
import type { Connections } from "../connections";
import { activeWindow, type Scene } from "../observing/scene";
import { waitUntilSettled } from "../x11/settle";
import { ping } from "../x11/windows";

/** Longer than the time between two frames of an animation. */
const LOOK_MS = 30;
/** Processes that ran for less than this between two looks did nothing. */
const STILL_MS = 0.5;
/** Below this share of the time, their work is a blinking caret or a clock. */
const CALM_SHARE = 0.25;
/** How much longer to wait for processes that are calm, but never quite still. */
const TICKING_MS = 300;
const RESTLESS_AFTER_STEPS = 2;

/** Keeps time as the application feels it: what it spends waiting for a processor on a loaded machine does not count. */
export class Pace {
  /** The time that the application has had since the last step. */
  hadMs = 0;
  readonly #meter = new ActivityMeter();
  #roots: number[] = [];
  #calmMs = 0;
  #isStill = false;
  #lookedAt = 0;
  /** How many steps in a row found the application busy for as long as they could wait. */
  #restlessSteps = 0;

  /** `sessionPid` is the process below which a private desktop runs everything. */
  constructor(
    private readonly connections: Connections,
    private readonly sessionPid: number | undefined,
    private readonly signal: AbortSignal,
  ) {}

  /** A step has been sent. Resolves when the application has read it, or has not answered for `timeoutMs`. */
  async restart(scene: Scene, timeoutMs: number): Promise<void> {
    const display = await this.connections.display();
    const owners = display?.sharesPids ? scene.windows.map(({ application }) => application.pid) : [];
    this.#roots = [...(this.sessionPid ? [this.sessionPid] : []), ...owners.filter(Boolean)];
    const active = activeWindow(scene);
    if (display && active) await ping(display.x, active.id, { timeoutMs, signal: this.signal });
    this.#meter.measure(this.#roots);
    [this.hadMs, this.#calmMs, this.#isStill] = [0, 0, false];
    this.#lookedAt = performance.now();
  }

  /** Lets a moment pass. */
  async look(): Promise<void> {
    const { x, rootless } = (await this.connections.display()) ?? {};
    const began = this.#lookedAt;
    await Bun.sleep(LOOK_MS);
    this.signal.throwIfAborted();
    const passedMs = performance.now() - began;
    // An application that sleeps until the X server answers it is not at rest.
    await x?.sync();
    const activity = this.#meter.measure(this.#roots);
    this.#lookedAt = performance.now();
    if (!activity) {
      const wait = { quietMs: LOOK_MS, timeoutMs: LOOK_MS, signal: this.signal };
      this.#isStill = !x || rootless || (await waitUntilSettled(x, wait));
      this.#lookedAt = performance.now();
      this.hadMs += this.#lookedAt - began;
      if (this.#isStill) this.#calmMs += this.#lookedAt - began;
      return;
    }
    const { ranMs, queuedMs, atWork } = activity;
    const isCalm = !atWork && ranMs + queuedMs < passedMs * CALM_SHARE;
    this.#isStill = !atWork && ranMs < STILL_MS;
    if (isCalm) this.#calmMs += passedMs;
    this.hadMs += isCalm ? passedMs : passedMs * (ranMs / (ranMs + queuedMs || 1));
  }

  /**
   * Waits until the application has been calm for `quietMs`, in which its short timers fire, and has nothing left to do.
   * One that never rests, such as a player, gets `busyLimitMs` of its own time, and less once it is known for that.
   */
  async rest(quietMs: number, busyLimitMs: number, deadline: number): Promise<void> {
    const isRested = (): boolean => this.#calmMs >= quietMs + (this.#isStill ? 0 : TICKING_MS);
    const limitMs = this.#restlessSteps < RESTLESS_AFTER_STEPS ? busyLimitMs : quietMs + TICKING_MS / 2;
    while (!isRested() && this.hadMs < limitMs && performance.now() < deadline) await this.look();
    this.#restlessSteps = this.#calmMs > 0 ? 0 : this.#restlessSteps + 1;
  }
}
