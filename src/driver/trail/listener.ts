import { isJsonObject } from "../../core/json";
import type { Connections } from "../connections";
import type { CallListener, HeardCall } from "../listener";
import type { Reply } from "../operation";
import { OPERATIONS } from "../operations/table";
import type { ActResult } from "../screen/act";
import { pointsOf } from "../screen/actions";
import { type Batch, readBatch } from "../screen/batch";
import type { Trail, TrailStep } from "./trail";

type Place = [number, number];

export async function pointerOf(connections: Connections): Promise<Place | undefined> {
  try {
    const x = await connections.requireDisplay("keeping an episode");
    const { rootX, rootY } = await x.request("QueryPointer", x.root);
    return [rootX, rootY];
  } catch {
    return undefined;
  }
}

const withoutPictures = (key: string, value: unknown): unknown => (key === "screenshot" ? undefined : value);

function withoutSecret(input: unknown): unknown {
  return isJsonObject(input) && input.protectedInput === true ? { ...input, text: undefined, value: undefined } : input;
}

/** A batch of one plain action is the tool `computer`, which is how models know it. */
export function asTool(operation: string, input: unknown): Pick<TrailStep, "tool" | "input"> {
  const { actions, dialect = "anthropic" } = Object(input);
  const isOneAction = operation === "act" && dialect === "anthropic" && Array.isArray(actions) && actions.length === 1;
  return isOneAction ? { tool: "computer", input: actions[0] } : { tool: operation, input: withoutSecret(input) };
}

/** The points of a batch that was played, and so is sound. */
export async function pointsOfBatch(batch: unknown, connections: Connections, cursor: Place): Promise<Place[]> {
  const screen = await (await connections.requireDisplay("keeping an episode")).screen();
  let last = cursor;
  return readBatch(batch as Batch, { ...screen, cursor }).flatMap((action) => {
    const named = pointsOf(action).map(([, point]) => point);
    const isFromPointer = action.action === "left_click_drag" && !action.start_coordinate;
    const points = isFromPointer || (named.length === 0 && /click|mouse|scroll/.test(action.action)) ? [last] : [];
    last = named.at(-1) ?? last;
    return [...points, ...named];
  });
}

/** Adds every call to the trail, refused ones too, with the screen that follows it. */
export function trailListener(trail: Trail): CallListener {
  let start: Place | undefined;
  const pointsOfCall = async ({ operation, input, connections }: HeardCall, reply: Reply): Promise<Place[]> => {
    if (!reply.result || !start) return [];
    if (operation === "act") return pointsOfBatch(input, connections, start).catch(() => []);
    const end = await pointerOf(connections);
    return end && String(end) !== String(start) ? [end] : [];
  };
  return {
    async before({ operation, connections }) {
      start = OPERATIONS[operation].mutation ? await pointerOf(connections) : undefined;
    },
    async after(call, reply) {
      const { operation, input, connections } = call;
      if (operation === "capabilities") return;
      const answer = JSON.stringify(reply.result ?? { error: reply.error }, withoutPictures);
      trail.step({ ...asTool(operation, input), answer, points: await pointsOfCall(call, reply) });
      const seen = operation === "act" ? (reply.result as ActResult | undefined)?.screenshot : undefined;
      if (seen) trail.png(Buffer.from(seen.data, "base64"));
      else await trail.photograph(connections);
    },
  };
}
