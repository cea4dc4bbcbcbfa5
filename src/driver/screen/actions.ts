import * as z from "zod";
import {
  BadField,
  chord,
  coordinate,
  heldChord,
  LIMITS,
  onScreen,
  readFields,
  repeatCount,
  rowNamed,
  type Surface,
  seconds,
  typedText,
} from "./fields";

/** X's numbers for them. */
export const BUTTONS = { left: 1, middle: 2, right: 3, back: 8, forward: 9 } as const;
export const SCROLL_DIRECTIONS = ["up", "down", "left", "right"] as const;

const action = <Name extends string, Fields extends z.ZodRawShape>(name: Name, fields: Fields) =>
  z.strictObject({ action: z.literal(name), ...fields });

const clickFields = { coordinate: coordinate.optional(), text: heldChord };
const pressFields = {
  coordinate: coordinate.optional(),
  button: z.enum(["left", "middle", "right"]).optional(),
};

/** Anthropic's 17 actions, and after them what the other dialects need. Every dialect is read into these. */
const ACTIONS = [
  action("screenshot", {}),
  action("cursor_position", {}),
  action("mouse_move", { coordinate, text: heldChord }),
  action("left_click", clickFields),
  action("right_click", clickFields),
  action("middle_click", clickFields),
  action("double_click", clickFields),
  action("triple_click", clickFields),
  action("left_mouse_down", { coordinate: coordinate.optional() }),
  action("left_mouse_up", { coordinate: coordinate.optional() }),
  action("left_click_drag", {
    start_coordinate: coordinate.optional(),
    path: z.array(coordinate).max(LIMITS.pathPoints).optional(),
    ...clickFields,
  }),
  action("scroll", {
    scroll_direction: z.enum(SCROLL_DIRECTIONS),
    scroll_amount: z.int().min(0).max(LIMITS.notches, `is over ${LIMITS.notches} notches`),
    ...clickFields,
  }),
  action("type", { text: typedText }),
  action("key", { text: chord, repeat: repeatCount.optional() }),
  action("hold_key", { text: chord, duration: seconds }),
  action("wait", { duration: seconds }),
  action("zoom", { region: z.tuple([z.int(), z.int(), z.int(), z.int()], "must be [x0, y0, x1, y1]") }),

  action("key_down", { text: chord }),
  action("key_up", { text: chord }),
  action("back_click", clickFields),
  action("forward_click", clickFields),
  action("mouse_down", pressFields),
  action("mouse_up", pressFields),
  action("finish", { status: z.enum(["done", "infeasible"]).optional(), answer: z.string().max(100_000).optional() }),
];

export type ScreenAction = z.output<(typeof ACTIONS)[number]>;
export type ActionNamed<Name> = Extract<ScreenAction, { action: Name }>;

const SCHEMAS: Record<string, z.ZodType<ScreenAction>> = Object.fromEntries(
  ACTIONS.map((schema) => [schema.shape.action.value, schema]),
);

/** The points that the pointer goes to, in order, each with the field that gives it. */
export function pointsOf(action: ScreenAction): [field: string, point: [number, number]][] {
  const { start_coordinate, path = [], coordinate } = action as Partial<ActionNamed<"left_click_drag">>;
  const given = [["start_coordinate", start_coordinate], ...path.map((point, at) => [`path.${at}`, point])];
  return [...given, ["coordinate", coordinate]].filter(([, point]) => point) as ReturnType<typeof pointsOf>;
}

export function readAction(given: Record<string, unknown>, surface: Surface): ScreenAction[] {
  const read = readFields(rowNamed(SCHEMAS, given.action, "action"), given);
  for (const [field, point] of pointsOf(read)) onScreen(point, surface, field);
  if (read.action === "left_click_drag" && !read.coordinate && !read.path?.length) {
    throw new BadField("coordinate", "is missing");
  }
  if (read.action === "zoom") {
    const [left, top, right, bottom] = read.region;
    if (left >= right || top >= bottom) throw new BadField("region", "must have x0 below x1, and y0 below y1");
    if (left < 0 || top < 0 || right > surface.width || bottom > surface.height) {
      throw new BadField("region", `is not on the screen, which is ${surface.width}x${surface.height}`);
    }
  }
  return [read];
}
