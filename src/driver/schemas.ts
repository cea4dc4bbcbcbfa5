import * as z from "zod";
import { SHOWN_STATES } from "./atspi/element";

export const MAX_TEXT_CHARACTERS = 1_000_000;

const index = z.int().min(0);
const coordinate = z.number().min(-32_768).max(32_767);

export const appName = z
  .string()
  .trim()
  .min(1)
  .max(500)
  .describe("pid:N, an application id, or part of a name or window title");

export const windowSelector = z
  .strictObject({ id: z.string().optional(), index: index.optional(), title: z.string().optional() })
  .describe("Which window. By default the active one, or the dialog over it");
export type WindowSelector = z.infer<typeof windowSelector>;

export const selectorFields = {
  role: z.string().min(1).max(100).optional().describe("As the tree shows it, such as push button"),
  name: z.string().max(2000).optional().describe("The whole name, in any case"),
  text: z.string().min(1).max(2000).optional().describe("Part of the name or value"),
  states: z.array(z.enum(SHOWN_STATES)).optional(),
};

const reference = z.looseObject({
  ref: z.string(),
  contextToken: z.string().optional(),
  snapshotId: z.string().optional(),
});
export type Reference = z.infer<typeof reference>;

const windowReference = reference.optional().describe("A full reference, which names the context");

export const elementTarget = z
  .strictObject({
    kind: z.literal("element"),
    elementIndex: index.optional().describe("From the tree of the state that gave contextToken"),
    ref: z.union([z.string(), reference]).optional().describe("Such as element:7"),
    ...selectorFields,
    nth: index.optional().describe("Which of several matches, from 0"),
  })
  .refine(
    ({ elementIndex, ref, role, name, text, states }) =>
      [elementIndex, ref, role ?? name ?? text ?? states].filter((way) => way !== undefined).length === 1,
    "give one of elementIndex, ref, or a description by role, name, text and states",
  );
export type ElementTarget = z.infer<typeof elementTarget>;
export type Selector = Pick<ElementTarget, "role" | "name" | "text" | "states" | "nth">;

const coordinateTarget = z.strictObject({
  kind: z.literal("coordinate"),
  x: coordinate,
  y: coordinate,
  window: windowReference,
  space: z
    .enum(["window", "screen", "screenshot"])
    .optional()
    .describe("Default window. screenshot undoes the scale of the context's screenshot"),
});

export const windowPoint = z.strictObject({ x: z.int().min(-32_768).max(32_767), y: z.int().min(-32_768).max(32_767) });

const windowTarget = z.strictObject({ kind: z.literal("context-window"), window: windowReference });

export const pointTarget = z.discriminatedUnion("kind", [elementTarget, coordinateTarget, windowTarget]);
export type PointTarget = z.infer<typeof pointTarget>;

export const keyboardTarget = z
  .discriminatedUnion("kind", [windowTarget, elementTarget])
  .optional()
  .describe("By default whatever has the focus. An element is focused first");

export const subjectFields = {
  app: appName.optional(),
  window: windowSelector.optional(),
  contextToken: z.string().max(200).optional().describe("From the latest state. Needed for an element index"),
  captureScreenshot: z.boolean().optional().describe("Default true"),
  restoreWindow: z.boolean().optional().describe("First show, raise and focus the window"),
};

export const enteredText = z
  .string()
  .max(MAX_TEXT_CHARACTERS * 2)
  .refine(
    (text) => text.length <= MAX_TEXT_CHARACTERS || [...text].length <= MAX_TEXT_CHARACTERS,
    `is over ${MAX_TEXT_CHARACTERS} characters`,
  )
  .refine((text) => text.isWellFormed() && !text.includes("\0"), "holds a NUL or half a surrogate pair");

export const heldModifiers = z
  .array(z.string())
  .min(1)
  .max(4)
  .optional()
  .describe("Keys to hold, such as ctrl and shift");

export const pointerButton = z.enum(["left", "right", "middle"]).optional();

export const protectedInput = z.boolean().optional().describe("Keep the text out of the action log");
