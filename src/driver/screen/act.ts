import * as z from "zod";
import { screenSizeText } from "../../core/screen-size";
import { noWholeScreen } from "../connections";
import { giveEnding } from "../ending-file";
import { DriverError } from "../errors";
import type { Box } from "../geometry";
import { type Call, defineOperation } from "../operation";
import type { ScreenAction } from "./actions";
import { type Batch, DIALECTS, readBatch, strokesOf, waitSecondsOf } from "./batch";
import { type Coordinate, LIMITS, type Surface } from "./fields";
import { Guard } from "./guard";
import { Hands } from "./hands";
import { SETTLE_BOUND_MS } from "./pace";
import { type Picture, takePicture } from "./picture";
import { play } from "./play";

const MS_PER_STROKE = 200;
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
  text: z.string().optional().describe("For an action that lacks its own, as a password's does in an action log"),
  screen: z.string().max(20).optional().describe("Such as 1280x800. On a screen of another size, nothing is played"),
});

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
  const pictured = given.screenshot ?? true;
  const settled = await play(call, hands, actions, { screen: screenSizeText(screen), pictured });
  const last = actions.at(-1);
  const screenshot = pictured && (await takePicture(x, guard, zoomOf(last)));
  const { rootX, rootY } = await x.request("QueryPointer", x.root);
  const ending = last?.action === "finish" && { status: last.status ?? "done", answer: last.answer };
  if (ending && connections.access.endingFile) giveEnding(connections.access.endingFile, ending);
  return { ...(screenshot && { screenshot }), cursor: [rootX, rootY], settled, ...(ending && { ending }) };
}

function longestTimeMs(given: Batch): number {
  const timeOf = (action: ScreenAction): number =>
    3 * SETTLE_BOUND_MS + waitSecondsOf(action) * 1000 + strokesOf(action) * MS_PER_STROKE;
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
