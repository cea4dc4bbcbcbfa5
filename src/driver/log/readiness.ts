import * as z from "zod";
import { type Element, isDisabled, WHOLE_CONTROLS } from "../atspi/element";
import type { Connections } from "../connections";
import { DriverError } from "../errors";
import { centreOf, contains, type Point } from "../geometry";
import { elementAt, readSurroundings } from "../observing/element-at";
import { nameOf, outlineOf } from "../observing/outline";
import { isUnderPopup, type Scene, type SceneWindow, windowAt } from "../observing/scene";
import { readWindowTree } from "../observing/window-tree";
import { restore } from "../targets/subject";
import { arrange, performGesture } from "./gestures";
import { isGesture, type ReplayStep } from "./step";
import { isAlikeTitle } from "./titles";

/** How long the desktop gets to put something right by itself, before the replay does so or lets it be. */
const GRACE_MS = 400;
const SEARCH_AFTER_MS = 1000;

const pointSchema = z.object({ x: z.number(), y: z.number() });

/** The field of a step's input that says where it presses. */
function fieldOfPoint({ operation }: ReplayStep): string {
  return operation === "drag" ? "from" : "target";
}

/** Whether the desktop is as it was when a recorded step was taken. One is made for each step, and asked until it agrees. */
export class Readiness {
  readonly #tried = new Set<string>();

  constructor(
    private readonly connections: Connections,
    private readonly step: ReplayStep,
    private readonly signal: AbortSignal,
  ) {}

  /** Gives the input to send, or throws what is still missing. */
  async inputFor(scene: Scene, target: SceneWindow, waitedMs: number): Promise<ReplayStep["input"]> {
    const { input, operation, popup } = this.step;
    if (isGesture(operation) && operation !== "hover") return input;
    const inGrace = waitedMs < GRACE_MS;
    const { bounds, active } = target.window;
    const { data: within } = pointSchema.safeParse(operation === "hover" ? input : input[fieldOfPoint(this.step)]);
    if (popup && scene.popups.length === 0) throw new DriverError("element_not_found", "No menu or list is open.");
    if (!within) {
      // The demonstrator may have typed ahead of a menu that was about to open.
      if (inGrace && !popup && scene.popups.length > 0) throw new DriverError("window_unavailable", "A menu is open.");
      if (inGrace && !active) throw new DriverError("window_not_focused", "It is not the active window.");
      return { ...input, restoreWindow: true };
    }

    await this.#requireSize(target, inGrace);
    const point = { x: bounds.x + within.x, y: bounds.y + within.y };
    if (operation === "hover") return input;
    const moved = await this.#pointOfElement(scene, target, point, waitedMs);
    const at = `(${within.x}, ${within.y})`;
    if ((popup === "under") !== isUnderPopup(scene, moved)) {
      throw new DriverError(
        "window_unavailable",
        popup === "under" ? `No menu lies at ${at}.` : `A menu covers ${at}.`,
      );
    }
    if (windowAt(scene, moved) !== target) {
      if (!inGrace && this.#firstTry("raise")) await restore(this.connections, target, this.signal);
      throw new DriverError("window_unavailable", `Another window covers ${at}, or it lies outside this one.`);
    }
    return {
      ...input,
      [fieldOfPoint(this.step)]: { kind: "coordinate", x: moved.x - bounds.x, y: moved.y - bounds.y },
    };
  }

  #firstTry(remedy: string): boolean {
    return !this.#tried.has(remedy) && Boolean(this.#tried.add(remedy));
  }

  /** A point means the same only in a window of the same size. */
  async #requireSize(target: SceneWindow, inGrace: boolean): Promise<void> {
    const { bounds } = target.window;
    const { width = bounds.width, height = bounds.height } = this.step.window ?? {};
    if ((width === bounds.width && height === bounds.height) || !(inGrace || this.#firstTry("resize"))) return;
    if (!inGrace) await arrange(await this.connections.requireDisplay("resizing"), target, { width, height });
    throw new DriverError("window_unavailable", `It is not ${width}×${height} in size.`);
  }

  /** The step's own point while its element lies there. If the element has moved, its new place. */
  async #pointOfElement(scene: Scene, window: SceneWindow, point: Point, waitedMs: number): Promise<Point> {
    const { connections, signal } = this;
    const { hit, popup, input } = this.step;
    if (!hit?.name || hit.afterwards) return point;
    const surroundings = await readSurroundings(connections, { scene, window, point }, signal);
    if (!surroundings) return point;
    const isWanted = (element: Element): boolean =>
      element.role === hit.role && isAlikeTitle(nameOf(element), hit.name);
    const there = elementAt(surroundings, point);
    const wanted = `${hit.role} "${hit.name}"`;
    if (there && isWanted(there)) {
      if (WHOLE_CONTROLS.test(there.role) && isDisabled(there) && waitedMs < SEARCH_AFTER_MS)
        throw new DriverError("element_not_clickable", `The ${wanted} is disabled.`);
      return point;
    }
    const { bounds } = window.window;
    // Some controls show only under the pointer.
    if (!popup && this.#firstTry("hover")) {
      await performGesture(
        connections,
        "hover",
        { app: input.app, x: point.x - bounds.x, y: point.y - bounds.y },
        window,
      );
    } else if (waitedMs >= SEARCH_AFTER_MS && this.#firstTry(`search ${Math.floor(waitedMs / SEARCH_AFTER_MS)}`)) {
      const { selectable } = outlineOf(await readWindowTree(connections, window, { signal }));
      const boxes = selectable
        .filter((element) => isWanted(element) && element.floating === (popup === "under"))
        .flatMap(({ box }) => box ?? []);
      if (boxes.some((box) => contains(box, point))) return point;
      if (boxes.length === 1 && boxes[0]) return centreOf(boxes[0]);
    }
    const instead = there ? `, but a ${there.role} "${nameOf(there)}"` : "";
    throw new DriverError(
      "element_not_found",
      `There is no ${wanted} at (${point.x - bounds.x}, ${point.y - bounds.y})${instead}.`,
    );
  }
}
