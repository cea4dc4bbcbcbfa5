import { isJsonObject } from "../../core/json";
import { DriverError } from "../errors";
import { pointsOf, readAction, type ScreenAction } from "./actions";
import { readOpenAiAction } from "./dialects/openai";
import { readComputer13Action, readPyautoguiAction } from "./dialects/osworld";
import { readQwenAction } from "./dialects/qwen";
import { BadField, LIMITS, type Surface } from "./fields";

const READERS = {
  anthropic: readAction,
  openai: readOpenAiAction,
  qwen: readQwenAction,
  osworld: readComputer13Action,
};

export type Dialect = keyof typeof READERS;
export const DIALECTS = Object.keys(READERS) as Dialect[];

export interface Batch {
  actions: readonly unknown[];
  dialect?: Dialect | undefined;
  text?: string | undefined;
}

function readOne(given: unknown, dialect: Dialect, surface: Surface): Iterable<ScreenAction> {
  if (isJsonObject(given)) return READERS[dialect](given, surface);
  if (typeof given === "string" && dialect === "osworld") return readPyautoguiAction(given, surface);
  throw new BadField("", 'must be an object. Only the dialect "osworld" also takes strings');
}

export const waitSecondsOf = (action: ScreenAction): number => ("duration" in action ? action.duration : 0);

/** Keys and notches of the wheel: the parts of an action whose number its input chooses. */
export function strokesOf(action: ScreenAction): number {
  if (action.action === "type") return [...action.text].length;
  if (action.action === "key") return action.repeat ?? 1;
  return action.action === "scroll" ? action.scroll_amount : pointsOf(action).length;
}

/**
 * A batch of any dialect as plain actions in pixels, up to its first ending. One bad action refuses them all, with its
 * index and its field.
 */
export function readBatch({ actions, dialect = "anthropic", text }: Batch, start: Surface): ScreenAction[] {
  const surface = { ...start };
  const read: ScreenAction[] = [];
  let [waitSeconds, strokes] = [0, 0];
  const add = (action: ScreenAction): void => {
    surface.cursor = pointsOf(action).at(-1)?.[1] ?? surface.cursor;
    waitSeconds += waitSecondsOf(action);
    strokes += strokesOf(action);
    const excess =
      (read.push(action) > LIMITS.actions && `${LIMITS.actions} actions`) ||
      (waitSeconds > LIMITS.batchWaitSeconds && `${LIMITS.batchWaitSeconds} seconds of waiting`) ||
      (strokes > LIMITS.batchStrokes && `${LIMITS.batchStrokes} keys, notches and points`);
    if (excess) throw new BadField("", `takes the batch over ${excess}`);
  };
  for (const [index, given] of actions.entries()) {
    try {
      const whole = text !== undefined && isJsonObject(given) ? { text, ...given } : given;
      for (const action of readOne(whole, dialect, surface)) add(action);
    } catch (error) {
      if (!(error instanceof BadField)) throw error;
      const field = `actions.${index}${error.field && "."}${error.field}`;
      throw new DriverError("invalid_argument", `${field}: ${error.message.trim().replace(/(?<![.?])$/, ".")}`, {
        remediation: "Nothing was played. Correct that field, and send the actions again.",
        details: { index, field },
      });
    }
  }
  const ending = read.findIndex(({ action }) => action === "finish");
  return ending < 0 ? read : read.slice(0, ending + 1);
}
