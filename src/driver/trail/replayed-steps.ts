import * as z from "zod";
import type { Connections } from "../connections";
import type { Point } from "../geometry";
import type { LogStep } from "../log/step";
import { pointsOf, type ScreenAction } from "../screen/actions";
import { asTool, pointerOf, pointsOfBatch } from "./listener";
import type { Trail } from "./trail";

const windowPoint = z.object({ x: z.number(), y: z.number() });
const fieldsSchema = z
  .object({
    target: windowPoint,
    from: windowPoint,
    to: windowPoint,
    via: z.array(windowPoint),
    x: z.number(),
    y: z.number(),
    clickCount: z.number(),
    button: z.string(),
    modifiers: z.array(z.string()),
    direction: z.enum(["up", "down", "left", "right"]),
    notches: z.number(),
    text: z.string(),
    key: z.string(),
    keys: z.array(z.string()),
  })
  .partial();

const LEFT_CLICKS = ["left_click", "double_click", "triple_click"] as const;
const OTHER_CLICKS: Record<string, "right_click" | "middle_click" | undefined> = {
  right: "right_click",
  middle: "middle_click",
};

/** What a policy that has only the screen would do for this step. Undefined where no one action does the same. */
export function screenActionOf(operation: string, input: unknown, corner: Point): ScreenAction | undefined {
  const { data: fields } = fieldsSchema.safeParse(input);
  if (!fields) return undefined;
  const { target, from, to, via, x, y, button = "left", clickCount = 1, direction, notches, text } = fields;
  const onScreen = (point: Point): [number, number] => [Math.round(corner.x + point.x), Math.round(corner.y + point.y)];
  const held = fields.modifiers?.length ? { text: fields.modifiers.join("+") } : {};
  const chord = fields.keys ?? (fields.key === undefined ? undefined : [fields.key]);

  if (operation === "click" && target) {
    const action = button === "left" ? LEFT_CLICKS[clickCount - 1] : clickCount === 1 && OTHER_CLICKS[button];
    return action ? { action, coordinate: onScreen(target), ...held } : undefined;
  }
  if (operation === "drag" && from && to && button === "left") {
    const corners = via?.length ? { path: via.map(onScreen) } : {};
    return {
      action: "left_click_drag",
      start_coordinate: onScreen(from),
      ...corners,
      coordinate: onScreen(to),
      ...held,
    };
  }
  if (operation === "scroll" && target && direction && notches) {
    const coordinate = onScreen(target);
    return { action: "scroll", scroll_direction: direction, scroll_amount: notches, coordinate, ...held };
  }
  if (operation === "hover" && x !== undefined && y !== undefined) {
    return { action: "mouse_move", coordinate: onScreen({ x, y }) };
  }
  if (operation === "closeWindow") return { action: "key", text: "alt+F4" };
  if (target) return undefined;
  if (operation === "typeText" && text !== undefined) return { action: "type", text };
  return chord && { action: "key", text: chord.map((key) => (key === "+" ? "plus" : key)).join("+") };
}

/** Adds a replay's steps to a trail, each after the screen on which it was taken. */
export class ReplayedSteps {
  #pointer: [number, number] | undefined;

  constructor(
    private readonly trail: Trail,
    private readonly connections: Connections,
  ) {}

  /** To be called when the application is at rest: before each step, and after the last. */
  async atRest(): Promise<void> {
    await this.trail.photograph(this.connections);
    this.#pointer = await pointerOf(this.connections);
  }

  /** `input` is what was sent, and `corner` is where the step's window lay. */
  async sent({ operation, withheld = [] }: LogStep, input: Record<string, unknown>, corner?: Point): Promise<void> {
    const told = Object.fromEntries(Object.entries(input).filter(([field]) => !withheld.includes(field)));
    const action = corner && withheld.length === 0 ? screenActionOf(operation, input, corner) : undefined;
    if (action) {
      this.trail.step({ tool: "computer", input: action, points: pointsOf(action).map(([, point]) => point) });
      return;
    }
    const isBatch = operation === "act" && this.#pointer && withheld.length === 0;
    const points = isBatch ? await pointsOfBatch(input, this.connections, this.#pointer ?? [0, 0]) : [];
    this.trail.step({ ...asTool(operation, told), points });
  }
}
