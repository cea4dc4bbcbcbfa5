import * as z from "zod";
import { HOW_TO_FINISH } from "../core/ending";
import { type ScreenSize, screenSizeText } from "../core/screen-size";
import type { ToolSet } from "../core/tool-set";
import { SCROLL_DIRECTIONS } from "../driver/screen/actions";
import { LIMITS } from "../driver/screen/fields";
import { type CurrentDriver, driverTool, driverTools, type Tool } from "./tools";

/** For a line server. Its picture is never shrunk, so its answer has no bound but the screen's size. */
export function actTool(current: CurrentDriver): Tool {
  return { ...driverTool("act", current), unbounded: true };
}

// biome-ignore format: a packed list
const OFFERED_ACTIONS = [
  "screenshot", "left_click", "right_click", "middle_click", "double_click", "triple_click", "mouse_move",
  "left_click_drag", "left_mouse_down", "left_mouse_up", "scroll", "type", "key", "hold_key", "key_down", "key_up",
  "wait", "zoom", "cursor_position",
] as const;

const numbers = (count: number) => z.array(z.number()).length(count);

/** One flat object, because several hosts refuse a tool whose schema is a union or has tuples. `act` checks the input. */
const computerInput = z.object({
  action: z.enum(OFFERED_ACTIONS),
  coordinate: numbers(2)
    .optional()
    .describe("[x, y] to click, move, scroll or drag to. By default where the pointer is"),
  start_coordinate: numbers(2).optional().describe("[x, y] at which left_click_drag starts"),
  path: z.array(numbers(2)).optional().describe("Points that left_click_drag passes through"),
  text: z
    .string()
    .optional()
    .describe(
      "For type, the text. For key, hold_key, key_down and key_up, keys such as ctrl+s or Return. For a click, drag or scroll, keys to hold",
    ),
  repeat: z.number().optional().describe("How often key presses its keys"),
  scroll_direction: z.enum(SCROLL_DIRECTIONS).optional(),
  scroll_amount: z.number().optional().describe("Notches of the wheel"),
  duration: z.number().optional().describe(`Seconds of wait or hold_key, up to ${LIMITS.waitSeconds}`),
  region: numbers(4)
    .optional()
    .describe("[x0, y0, x1, y1] for zoom to enlarge. Coordinates stay those of the whole screen"),
});

function computerTool(current: CurrentDriver, screen: ScreenSize): Tool {
  return {
    name: "computer",
    description: `Does one thing with the mouse or the keyboard, and answers with a picture of the whole screen, ${screenSizeText(screen)} pixels.`,
    input: computerInput,
    mutation: true,
    async call(action, signal) {
      const reply = await (await current()).perform("act", { actions: [action ?? {}] }, signal);
      if (reply.error?.details?.index !== 0) return reply;
      // The agent sent no batch, so its field has no index.
      const { details: _, message, ...error } = reply.error;
      return { dispatched: false, error: { ...error, message: message.replace(/^actions\.0(\.|: )/, "") } };
    },
  };
}

/** What an agent gets over MCP, and what its model is told about that. */
export function agentService(
  toolSet: ToolSet,
  current: CurrentDriver,
  screen: ScreenSize,
): { tools: Tool[]; instructions?: string } {
  const finish = driverTool("finish", current);
  if (toolSet === "driver") return { tools: [...driverTools(current), finish] };
  const instructions =
    `Shows and controls a Linux desktop whose screen is ${screenSizeText(screen)} pixels. Start with the action ` +
    "screenshot of the tool computer. Coordinates are [x, y] in the picture's pixels, from its top left corner. Every " +
    `action answers with the screen as it is afterwards. Alt+Tab switches between windows. ${HOW_TO_FINISH}`;
  return { tools: [computerTool(current, screen), finish], instructions };
}
