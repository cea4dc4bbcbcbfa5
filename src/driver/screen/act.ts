import * as z from "zod";
import { screenSizeText } from "../../core/screen-size";
import { noWholeScreen } from "../connections";
import { giveEnding } from "../ending-file";
import { DriverError } from "../errors";
import type { Box, Point } from "../geometry";
import { type Call, defineOperation } from "../operation";
import type { ScreenAction } from "./actions";
import { type Batch, DIALECTS, readBatch, strokesOf, waitSecondsOf } from "./batch";
import { type Coordinate, LIMITS, type Surface } from "./fields";
import { Guard } from "./guard";
import { Hands } from "./hands";
import { SETTLE_BOUND_MS } from "./pace";
import { isClick, onlyLooks, perform, pointAt } from "./perform";
import { type Picture, takePicture } from "./picture";

const DOUBLE_CLICK_MS = 520;
const DOUBLE_CLICK_DISTANCE = 8;
const MS_PER_STROKE = 50;
/** Stands in for the screen while a request's deadline is set. */
const ANY_SURFACE: Surface = { width: 32_767, height: 32_767, cursor: [0, 0] };

export interface ActResult {
  screenshot?: Picture;
  cursor: Coordinate;
  /** False when the screen was animated, or the application still busy at the bound. */
  settled: boolean;
  /** What the batch's last action said about the episode, which it has ended as `finish` does. */
  ending?: { status: "done" | "infeasible"; answer?: string };
}

const input = z.strictObject({
  actions: z.array(z.unknown()).max(LIMITS.actions, `are over ${LIMITS.actions}`),
  dialect: z.enum(DIALECTS).optional().describe("Default anthropic"),
  screenshot: z.boolean().optional().describe("Default true"),
  screen: z.string().max(20).optional().describe("Such as 1280x800. On a screen of another size, nothing is played"),
});

const isNear = (first: Point, second: Point): boolean =>
  Math.hypot(first.x - second.x, first.y - second.y) <= DOUBLE_CLICK_DISTANCE;

/** Where a click lands. Undefined for other actions. */
function clickPoint(action: ScreenAction | undefined, cursor: Point): Point | undefined {
  if (!action || !isClick(action)) return undefined;
  return action.coordinate ? pointAt(action.coordinate) : cursor;
}

/**
 * Plays actions, each once the screen has settled after the one before. Whether two clicks in one place are a double
 * click must not depend on anybody's speed: they are if one follows the other in a batch, and otherwise they are not.
 */
async function play(call: Call, hands: Hands, actions: readonly ScreenAction[]): Promise<boolean> {
  const { contexts } = call.connections;
  let settled = true;
  let joined = false;
  for (const [index, action] of actions.entries()) {
    const point = clickPoint(action, hands.cursor);
    const last = point && !joined ? contexts.lastClick : undefined;
    if (point && last && isNear(last, point)) {
      await hands.pause(Math.min(DOUBLE_CLICK_MS, Math.max(0, last.at + DOUBLE_CLICK_MS - Date.now())));
    }
    await perform(hands, action);
    if (point) contexts.noteClick(point);
    const next = clickPoint(actions[index + 1], hands.cursor);
    joined = point !== undefined && next !== undefined && isNear(point, next);
    if (!joined && !onlyLooks(action) && action.action !== "finish") settled = await hands.settle();
  }
  return settled;
}

function zoomOf(action: ScreenAction | undefined): Box | undefined {
  if (action?.action !== "zoom") return undefined;
  const [x, y, right, bottom] = action.region;
  return { x, y, width: right - x, height: bottom - y };
}

async function run(call: Call, given: z.output<typeof input>): Promise<ActResult> {
  const { connections, signal } = call;
  const x = await connections.requireDisplay("input to the whole screen");
  const display = await connections.display();
  if (!display || display.rootless) throw noWholeScreen();
  using _lock = await display.lock.acquire(signal);
  const guard = new Guard(connections, x);
  const [screen, hands] = await Promise.all([x.screen(), Hands.open(call, display, guard)]);
  if (given.screen !== undefined && given.screen !== screenSizeText(screen)) {
    const message = `screen: these actions are for a screen of ${given.screen}, and this one is ${screenSizeText(screen)}.`;
    throw new DriverError("invalid_argument", message, { remediation: `Start it with --screen ${given.screen}.` });
  }
  const actions = readBatch(given, { ...screen, cursor: [hands.cursor.x, hands.cursor.y] });
  const settled = await play(call, hands, actions);
  const last = actions.at(-1);
  const screenshot = given.screenshot === false ? undefined : await takePicture(x, guard, zoomOf(last));
  const { rootX, rootY } = await x.request("QueryPointer", x.root);
  const ending = last?.action === "finish" && { status: last.status ?? "done", answer: last.answer };
  if (ending && connections.access.endingFile) giveEnding(connections.access.endingFile, ending);
  return { ...(screenshot && { screenshot }), cursor: [rootX, rootY], settled, ...(ending && { ending }) };
}

function longestTimeMs(given: Batch): number {
  const timeOf = (action: ScreenAction): number =>
    2 * SETTLE_BOUND_MS + waitSecondsOf(action) * 1000 + strokesOf(action) * MS_PER_STROKE;
  try {
    return readBatch(given, ANY_SURFACE).reduce((ms, action) => ms + timeOf(action), 0);
  } catch {
    // `run` refuses it, in the terms of the real screen.
    return 0;
  }
}

export const act = defineOperation({
  description:
    "Plays mouse and keyboard actions on the whole screen, and answers with its picture once it has settled.",
  input,
  mutation: true,
  extraTimeMs: longestTimeMs,
  run,
});
