import type { Point } from "../geometry";
import type { LogStep } from "../log/step";
import { WindowNumbers } from "../log/window-numbers";
import type { WrittenFiles } from "../log/written-files";
import { isUnderPopup, type Scene, type SceneWindow } from "../observing/scene";
import type { Action } from "./typed-text";

/** One thing that the demonstrator did. It may still grow, as text does, or a click that becomes a double click. */
export interface Entry {
  beganAt: number;
  endedAt: number;
  windowId: number;
  place: Pick<LogStep, "window" | "popup" | "hit"> & { app: string };
  /** Mostly one. Text with a BackSpace that had to stay is several. */
  readonly what: { actions: Action[] };
  /** A step of the driver is played as the driver's own log would be. */
  byDriver?: boolean;
}

/** The entries of a recording, in order. */
export class Transcript {
  readonly #entries: Entry[] = [];
  readonly #numbers = new WindowNumbers();
  readonly #beganAt = Date.now();

  constructor(private readonly files: WrittenFiles) {}

  get last(): Entry | undefined {
    return this.#entries.at(-1);
  }

  add(at: number, where: { scene: Scene; window: SceneWindow; point?: Point }, what: Entry["what"]): Entry {
    const { scene, window, point } = where;
    const popup = point && isUnderPopup(scene, point) ? "under" : scene.popups.length > 0 ? "open" : undefined;
    const place = { app: window.application.name, window: this.#numbers.describe(window), popup } as const;
    // Two entries of one millisecond must still differ in time, by which their files are found.
    const beganAt = Math.max(at, (this.last?.beganAt ?? 0) + 0.001);
    const entry = { beganAt, endedAt: at, windowId: window.id, place, what };
    this.#entries.push(entry);
    this.files.noteStep(beganAt);
    return entry;
  }

  get steps(): LogStep[] {
    return this.#entries.flatMap(({ beganAt, place: { app, ...place }, what: { actions }, byDriver }, index) => {
      const pauseMs = Math.max(0, Math.round(beganAt - (this.#entries[index - 1]?.endedAt ?? this.#beganAt)));
      return actions.map((action, at) => ({
        ...action,
        input: { app, ...action.input },
        ...place,
        ...(at > 0 && { popup: undefined }),
        ...(!byDriver && { pauseMs: at === 0 ? pauseMs : 0 }),
        ...(at === actions.length - 1 && this.files.after(beganAt)),
      }));
    });
  }
}
