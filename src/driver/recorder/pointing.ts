import type { Point } from "../geometry";
import { type Scene, type SceneWindow, windowAt } from "../observing/scene";
import { modalOver } from "../targets/subject";
import { BUTTONS, WHEEL_BUTTONS } from "../x11/input";
import type { Lookout } from "./lookout";
import { cornersOf } from "./pointer-path";
import type { Entry, Transcript } from "./transcript";

/** The limits of the common toolkits, within which presses count as one double click. */
const REPEAT = { withinMs: 400, distance: 5, most: 3 };
/** A hand moves the pointer this far without meaning to. */
const TREMOR = 4;
const LONG_PRESS_MS = 800;
const MAX_DRAG_MS = 30_000;
const SAME_SCROLL = { withinMs: 1000, distance: 20, most: 10_000 };

const distance = (first: Point, second: Point): number => Math.hypot(first.x - second.x, first.y - second.y);
const nameIn = (table: Record<string, number>, button: number) =>
  Object.keys(table).find((name) => table[name] === button);

function within({ window: { bounds } }: SceneWindow, { x, y }: Point): Point {
  return { x: x - bounds.x, y: y - bounds.y };
}

function targetAt(window: SceneWindow, point: Point) {
  return { kind: "coordinate", ...within(window, point) };
}

interface ButtonEvent {
  at: number;
  button: number;
  point: Point;
  scene: Scene;
  modifiers: string[];
}

/** A click or a turn of the wheel, which the next press may add to. */
interface Repeatable extends ButtonEvent {
  entry: Entry;
  count: number;
}

interface Press extends ButtonEvent {
  window: SceneWindow;
  path: Point[];
  /** The click that this press repeats, unless it turns into a drag. */
  repeats: Repeatable | undefined;
  /** A press that repeats a click has none of its own. */
  entry: Entry | undefined;
  released(at: number): void;
}

/** Turns the pointer's events into clicks, drags, turns of the wheel, and the rests that open a submenu. */
export class Pointing {
  #press: Press | undefined;
  #latest: Repeatable | undefined;
  #point: Point | undefined;
  /** Where the pointer was at the last step. */
  #anchor: Point | undefined;

  constructor(
    private readonly transcript: Transcript,
    private readonly lookout: Lookout,
    /** Takes work that must end before the steps are whole. */
    private readonly awaitLater: (work: Promise<unknown>) => void,
  ) {}

  move(point: Point, scene: Scene): void {
    this.#point = point;
    if (this.#press) this.#press.path.push(point);
    else this.lookout.pointerIsAt(point, scene);
  }

  /** A menu that opens beside another without any input was opened by the pointer resting on its item. */
  sceneChanged(at: number, before: Scene, scene: Scene): void {
    const point = this.#point;
    if (!point || this.#press) return;
    const opened = scene.popups.some(({ id }) => !before.popups.some((popup) => popup.id === id));
    if (opened) this.lookout.pointerIsAt(point, scene);
    const window = windowAt(before, point);
    if (!opened || before.popups.length === 0 || !window || !this.#anchor || distance(this.#anchor, point) <= TREMOR)
      return;
    this.#anchor = point;
    const entry = this.transcript.add(
      at,
      { scene: before, window, point },
      { actions: [{ operation: "hover", input: { ...within(window, point) } }] },
    );
    // The menu that the pointer has left may have closed in the meantime.
    entry.place.popup ??= "open";
  }

  /** Another kind of step was taken, which explains a menu that opens next. */
  interrupt(): void {
    this.#anchor = this.#point;
  }

  down(event: ButtonEvent): void {
    const { at, button, point, scene } = event;
    this.#point = this.#anchor = point;
    const window = windowAt(scene, point);
    const direction = nameIn(WHEEL_BUTTONS, button);
    if (!window || this.#press) return;
    // A window under a modal dialog takes no notice of the pointer.
    if (scene.popups.length === 0 && modalOver(window.application, window.window)) return;
    if (direction) this.#turn(event, window, direction);
    if (!nameIn(BUTTONS, button)) return;
    const repeats = this.#repeated(event, REPEAT);
    const { promise: released, resolve } = Promise.withResolvers<number>();
    const since = this.transcript.last?.endedAt ?? 0;
    const entry = repeats ? undefined : this.transcript.add(at, { scene, window, point }, { actions: [] });
    this.#press = { ...event, window, path: [point], repeats, entry, released: resolve };
    if (!entry) return;
    this.awaitLater(
      this.lookout.nameOf({ point, scene, at, since, released }).then((hit) => Object.assign(entry.place, { hit })),
    );
  }

  /** Without `event`, the recording has ended while a button was down. */
  up(event?: Omit<ButtonEvent, "scene">): void {
    const press = this.#press;
    if (!press || (event && event.button !== press.button)) return;
    this.#press = undefined;
    const { at, point } = event ?? press;
    press.released(at);
    this.#anchor = point;
    const { window, path, repeats } = press;
    const held = [...new Set([...press.modifiers, ...(event?.modifiers ?? [])])];
    const how = {
      ...(press.button !== BUTTONS.left && { button: nameIn(BUTTONS, press.button) }),
      ...(held.length > 0 && { modifiers: held }),
    };
    const moved = path.some((each) => distance(each, press.point) > TREMOR);
    const isClick = !moved && at - press.at < LONG_PRESS_MS;
    if (isClick && repeats) {
      Object.assign(repeats.entry.what.actions[0]?.input ?? {}, { clickCount: ++repeats.count });
      repeats.at = press.at;
      repeats.entry.endedAt = at;
      return;
    }
    const entry = press.entry ?? this.transcript.add(press.at, press, { actions: [] });
    entry.endedAt = at;
    this.#latest = isClick ? { ...press, entry, count: 1 } : undefined;
    if (isClick) {
      entry.what.actions.push({ operation: "click", input: { target: targetAt(window, press.point), ...how } });
      return;
    }
    const corners = cornersOf([...path, point]).map((corner) => within(window, corner));
    const shape = moved
      ? corners.length > 0 && { via: corners }
      : { durationMs: Math.min(MAX_DRAG_MS, Math.round(at - press.at)) };
    entry.what.actions.push({
      operation: "drag",
      input: { from: targetAt(window, press.point), to: targetAt(window, point), ...shape, ...how },
    });
  }

  #repeated({ at, button, point, modifiers }: ButtonEvent, limits: typeof REPEAT): Repeatable | undefined {
    const latest = this.#latest;
    if (!latest || latest.entry !== this.transcript.last || latest.button !== button || latest.count >= limits.most)
      return undefined;
    const isNear = at - latest.at <= limits.withinMs && distance(latest.point, point) <= limits.distance;
    return isNear && latest.modifiers.join() === modifiers.join() ? latest : undefined;
  }

  #turn(event: ButtonEvent, window: SceneWindow, direction: string): void {
    const { at, point, scene, modifiers } = event;
    const input = { target: targetAt(window, point), direction, ...(modifiers.length > 0 && { modifiers }) };
    const turn = this.#repeated(event, SAME_SCROLL) ?? {
      ...event,
      entry: this.transcript.add(at, { scene, window, point }, { actions: [{ operation: "scroll", input }] }),
      count: 0,
    };
    Object.assign(turn.entry.what.actions[0]?.input ?? {}, { notches: ++turn.count });
    turn.at = turn.entry.endedAt = at;
    this.#latest = turn;
    this.lookout.pointerIsAt(point, scene);
  }
}
