import type { Point } from "../geometry";
import { XConnection } from "../x11/connection";
import { required } from "../x11/input";

const ALL_CLIENTS = 3;
const ENABLE_CONTEXT = 5;
const Category = { fromServer: 0, fromClient: 1, clientLeft: 3, start: 4, end: 5 };
const Event = { keyPress: 2, keyRelease: 3, buttonPress: 4, motion: 6, destroy: 17, configure: 22, property: 28 };
export const Request = { configureWindow: 12, sendEvent: 25, changeKeyboardMapping: 100, noOperation: 127 };
const EVENT_BYTES = 32;
/** The server holds what it has recorded until it writes to some client, so it is asked something all the time. */
const FLUSH_MS = { active: 30, idle: 150 };
const ACTIVE_FOR_MS = 300;

/** `at` is when the server got the input, on the clock of `Date.now()`. */
export type Tapped =
  | { kind: "key"; at: number; down: boolean; keycode: number; state: number }
  | { kind: "button"; at: number; down: boolean; button: number; point: Point }
  | { kind: "motion"; at: number; point: Point }
  /** An event about a window that was sent to the tap's own connection. */
  | { kind: "change"; at: number; atom?: number }
  /** `client` is the part that all ids of the sender's windows share. */
  | { kind: "left"; client: number }
  | { kind: "request"; at: number; client: number; bytes: Buffer };

export interface Tap {
  /** Resolves once all that happened so far has been heard. */
  close(): Promise<void>;
}

/**
 * Hears a display's keys and pointer through the RECORD extension. The events that `x` has asked for come in the same
 * stream, so it is known whether a window changed before a key or after it.
 */
export async function openTap(x: XConnection, hear: (tapped: Tapped) => void): Promise<Tap> {
  const record = await required(x, "record");
  const context = x.newId();
  const range = (first: number, last = first) => ({ first, last });
  record.CreateContext(
    context,
    0,
    [ALL_CLIENTS],
    [
      { deviceEvents: range(Event.keyPress, Event.motion), clientDied: true },
      ...Object.values(Request).map((opcode) => ({ coreRequests: range(opcode) })),
    ],
  );
  record.RegisterClients(
    context,
    0,
    [x.setup.resource_base],
    [{ deliveredEvents: range(Event.destroy, Event.configure) }, { deliveredEvents: range(Event.property) }],
  );
  await x.sync();

  // The report that came quickest tells best how far the server's clock is from ours.
  let clockOffset = Number.POSITIVE_INFINITY;
  let inputAt = 0;
  let heardAt = 0;
  const hearEvent = (bytes: Buffer, sentAt: number): void => {
    const type = bytes.readUInt8(0);
    if (type > Event.motion) {
      hear({ kind: "change", at: sentAt, ...(type === Event.property && { atom: bytes.readUInt32LE(8) }) });
      return;
    }
    const at = bytes.readUInt32LE(4) + clockOffset;
    const point = { x: bytes.readInt16LE(20), y: bytes.readInt16LE(22) };
    const detail = bytes.readUInt8(1);
    inputAt = performance.now();
    if (type === Event.motion) hear({ kind: "motion", at, point });
    else if (type > Event.keyRelease)
      hear({ kind: "button", at, down: type === Event.buttonPress, button: detail, point });
    else hear({ kind: "key", at, down: type === Event.keyPress, keycode: detail, state: bytes.readUInt16LE(28) });
  };
  const started = Promise.withResolvers<void>();
  const hearReply = (body: Buffer, category: number): boolean => {
    heardAt = performance.now();
    const serverTime = body.readUInt32LE(8);
    clockOffset = Math.min(clockOffset, Date.now() - serverTime);
    const at = serverTime + clockOffset;
    if (category === Category.clientLeft) hear({ kind: "left", client: body.readUInt32LE(4) });
    if (category === Category.start) started.resolve();
    for (let data = body.subarray(24); data.length > 0 && category <= Category.fromClient; ) {
      const fromServer = category === Category.fromServer;
      const length = fromServer ? EVENT_BYTES : (data.readUInt16LE(2) || data.readUInt32LE(4)) * 4;
      if (fromServer) hearEvent(data, at);
      else hear({ kind: "request", at, client: body.readUInt32LE(4), bytes: data.subarray(0, length) });
      data = data.subarray(length || data.length);
    }
    return category !== Category.end;
  };

  const stream = await XConnection.open(x.address);
  const enable = Buffer.of(record.majorOpcode, ENABLE_CONTEXT, 2, 0, 0, 0, 0, 0);
  enable.writeUInt32LE(context, 4);
  const ended = stream.rawSeries(enable, hearReply).catch(started.reject);
  void (async () => {
    while (stream.isOpen && x.isOpen) {
      if (performance.now() - heardAt >= FLUSH_MS.active) await x.sync().catch(() => {});
      await Bun.sleep(performance.now() - inputAt < ACTIVE_FOR_MS ? FLUSH_MS.active : FLUSH_MS.idle);
    }
  })();
  await started.promise;
  return {
    async close() {
      if (x.isOpen) record.DisableContext(context);
      await Promise.race([ended, x.closed]);
      stream.close();
    },
  };
}
