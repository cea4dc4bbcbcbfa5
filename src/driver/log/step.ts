import * as z from "zod";
import { OPERATION_NAMES, OPERATIONS } from "../operations/table";
import { appName } from "../schemas";

export const LOG_FORMAT = 2;

const coordinate = z.int().min(-32_768).max(32_767);
const extent = z.int().min(1).max(32_767);

/** What a person does with the pointer or through the window manager, and the driver has no operation for. */
export const GESTURES = {
  /** Rests the pointer at a point of the window, which opens a submenu. */
  hover: z.strictObject({ app: appName, x: coordinate, y: coordinate }),
  /** `x` and `y` are those of the frame's corner on the screen. What is not given stays as it is. */
  arrangeWindow: z.strictObject({
    app: appName,
    maximized: z.boolean().optional(),
    x: coordinate.optional(),
    y: coordinate.optional(),
    width: extent.optional(),
    height: extent.optional(),
  }),
  closeWindow: z.strictObject({ app: appName }),
};
export type GestureName = keyof typeof GESTURES;
export type GestureInput<Name extends GestureName> = z.infer<(typeof GESTURES)[Name]>;

export const isGesture = (operation: string): operation is GestureName => Object.hasOwn(GESTURES, operation);

export const stepSchema = z.object({
  operation: z.enum([...OPERATION_NAMES, ...(Object.keys(GESTURES) as GestureName[])]),
  input: z.record(z.string(), z.unknown()),
  /** The window that the step went to. */
  window: z
    .object({
      title: z.string(),
      dialog: z.boolean(),
      /** The same for as long as the window stays open, whatever its title. It counts from 1. */
      number: z.int().min(1).optional(),
      width: extent.optional(),
      height: extent.optional(),
    })
    .optional(),
  /** A menu or a list was open. `under` means that the step's point lay on it. */
  popup: z.enum(["open", "under"]).optional(),
  /** What lay at the step's point, where the tree could tell. With `afterwards`, the click may already have changed it. */
  hit: z.object({ role: z.string(), name: z.string(), afterwards: z.boolean().optional() }).optional(),
  /** The time since the end of the step before. Only a recorded step has it. */
  pauseMs: z.number().min(0).optional(),
  /** The paths in the home that were written or removed between this step and the next. */
  written: z.array(z.string()).optional(),
  /** How long after the step the last of them was written. */
  writtenAfterMs: z.number().min(0).optional(),
  outcome: z.string().optional(),
  /** The fields of `input` that were left out because they went to a password field. */
  withheld: z.array(z.string()).optional(),
  /** Which of the log's passwords that was. It counts from 1. */
  password: z.int().min(1).optional(),
  /** A person typed this where no password field can be told, and has not said whether it is one. */
  maybePassword: z.boolean().optional(),
});

/** One line of an action log. */
export type LogStep = z.infer<typeof stepSchema>;

export interface ReplayStep extends LogStep {
  line: number;
  /** A line of format 1, or of none, may go to the current window when no window has its title. */
  anyTitle?: boolean;
}

export function inputSchemaOf({ operation }: LogStep): z.ZodType {
  return isGesture(operation) ? GESTURES[operation] : OPERATIONS[operation].input;
}

/** The first field that went to a password field and has not been given since. */
export function missingField({ withheld, input }: LogStep): string | undefined {
  return withheld?.find((field) => !(field in input));
}
