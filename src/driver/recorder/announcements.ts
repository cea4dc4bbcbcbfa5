import type { CallListener, HeardCall } from "../listener";
import type { LogStep } from "../log/step";
import type { XConnection } from "../x11/connection";
import { Request } from "./tap";

/** Set for a script that is being recorded. */
export const RECORDING_VARIABLE = "REA_RECORDING";
const PREFIX = "rea announces ";
const MAX_REQUEST_BYTES = 0xffff * 4;

/** A call of the driver begins, has taken a step, or ends. */
export type Announcement = "begin" | LogStep | "end";

/** In a request that does nothing, which the recorder hears in its right place among the keys and clicks. */
function announce(x: XConnection, announcement: Announcement): void {
  const text = Buffer.from(PREFIX + JSON.stringify(announcement));
  const request = Buffer.alloc(4 + Math.ceil(text.length / 4) * 4, " ");
  if (request.length > MAX_REQUEST_BYTES) return;
  request.writeUInt32LE(Request.noOperation + (request.length / 4) * 0x10000);
  text.copy(request, 4);
  x.sendRaw(request);
}

export function announcementIn(request: Buffer): Announcement | undefined {
  const text = request[0] === Request.noOperation ? request.toString("utf8", 4) : "";
  try {
    return text.startsWith(PREFIX) ? JSON.parse(text.slice(PREFIX.length)) : undefined;
  } catch {
    return undefined;
  }
}

/** Tells the recorder what the driver does. Much of that goes through the accessibility tree, where it would hear nothing. */
export function announcer(isAction: (operation: HeardCall["operation"]) => boolean): CallListener {
  let x: XConnection | undefined;
  return {
    async before({ operation, connections }) {
      x = (await connections.display())?.x;
      if (x && isAction(operation)) announce(x, "begin");
    },
    step: ({ operation }, step) => x && announce(x, { operation, ...step }),
    async after({ operation }) {
      if (x && isAction(operation)) announce(x, "end");
      await x?.sync().catch(() => {});
    },
  };
}
