import type { Connections } from "../connections";
import type { Point } from "../geometry";
import type { LogStep } from "../log/step";
import { hitAt, readSurroundings, type Surroundings } from "../observing/element-at";
import { isUnderPopup, type Scene, windowAt } from "../observing/scene";

const REST_MS = 40;
/** After a look, the next waits this many times as long as it took, which bounds the share of time that looks take. */
const PAUSE_PER_LOOK = 10;
const MAX_PAUSE_MS = 300;
/** What was seen longer ago may have changed by itself since, as when a list has loaded. */
const FRESH_MS = 1500;
const SAME_PLACE = 3;

interface Sight extends Surroundings {
  point: Point;
  popups: string;
  beganAt: number;
  endedAt: number;
}

const popupsOf = ({ popups }: Scene): string => JSON.stringify(popups.map(({ id, bounds }) => [id, bounds]));

/** Names what clicks hit. A click is heard after the fact, when a menu is gone, so this looks wherever the pointer rests. */
export class Lookout {
  #sights: Sight[] = [];
  #timer: Timer | undefined;
  #looking: Promise<void> = Promise.resolve();
  #nextLookAt = 0;

  constructor(
    private readonly connections: Connections,
    private readonly signal: AbortSignal,
  ) {}

  /** The pointer has moved, or the windows have changed below it. */
  pointerIsAt(point: Point, scene: Scene): void {
    clearTimeout(this.#timer);
    const look = async (): Promise<void> => {
      const timer = this.#timer;
      await this.#looking;
      if (timer === this.#timer) this.#looking = this.#look(point, scene);
    };
    this.#timer = setTimeout(look, Math.max(REST_MS, this.#nextLookAt - Date.now()));
  }

  /**
   * What a press hit. `since` is the time of the input before it, and `released` gives the time at which the press took
   * effect: most controls act only when the button comes up.
   */
  async nameOf(press: {
    point: Point;
    scene: Scene;
    at: number;
    since: number;
    released: Promise<number>;
  }): Promise<LogStep["hit"]> {
    const { point, scene } = press;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const covers = (sight: Sight): boolean =>
      sight.beganAt > press.since &&
      sight.ofPopups === isUnderPopup(scene, point) &&
      (sight.ofPopups
        ? sight.popups === popupsOf(scene)
        : Math.hypot(sight.point.x - point.x, sight.point.y - point.y) <= SAME_PLACE);
    const earlier = this.#sights.findLast((sight) => covers(sight) && sight.endedAt <= press.at);
    if (earlier && (earlier.ofPopups || press.at - earlier.endedAt < FRESH_MS)) return hitAt(earlier, point);
    await this.#looking;
    if (!this.#sights.some((sight) => covers(sight) && sight !== earlier)) await this.#look(point, scene);
    const later = this.#sights.findLast(covers);
    const [before, after] = [earlier, later].map((sight) => sight && hitAt(sight, point));
    if (later !== earlier && Bun.deepEquals(before, after)) return after;
    const hit = before ?? after;
    const inTime = !before && later?.ofPopups && later.endedAt < (await press.released);
    return hit && (inTime ? hit : { ...hit, afterwards: true });
  }

  async #look(point: Point, scene: Scene): Promise<void> {
    const window = windowAt(scene, point);
    const beganAt = Date.now();
    const found =
      window &&
      (await readSurroundings(this.connections, { scene, window, point }, this.signal).catch(() => undefined));
    const endedAt = Date.now();
    this.#nextLookAt = endedAt + Math.min(MAX_PAUSE_MS, (endedAt - beganAt) * PAUSE_PER_LOOK);
    if (found)
      this.#sights = [...this.#sights.slice(-1), { ...found, point, popups: popupsOf(scene), beganAt, endedAt }];
  }
}
