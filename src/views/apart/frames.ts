import { deserialize, serialize } from "bun:jsc";
import { readSync, writeSync } from "node:fs";
import { errnoOf } from "../../core/errors";
import type { Format, ViewError } from "../view";

export type Request = { format: Format; input: unknown };
export type Reply = { result: unknown } | { error: ViewError };

/** The socket's descriptor in the reading process. */
export const CHANNEL = 3;
/** The first argument that makes the compiled executable a reading process. */
export const READER_FLAG = "--read-apart";

/** The other process is gone. */
export class Hangup extends Error {}

const LONGEST_PAUSE_MS = 4;
const NEVER_WOKEN = new Int32Array(new SharedArrayBuffer(4));

/** The socket does not block, so it is asked again after a pause that grows. `wait` may throw to give up. */
function transfer(bytes: Uint8Array, move: (at: number) => number, wait: () => void): void {
  for (let at = 0, pause = 0; at < bytes.length; ) {
    try {
      const moved = move(at);
      if (moved === 0) throw new Hangup();
      [at, pause] = [at + moved, 0];
    } catch (error) {
      if (errnoOf(error) !== "EAGAIN" && errnoOf(error) !== "EINTR") throw errnoOf(error) ? new Hangup() : error;
      wait();
      pause = Math.min(pause * 1.1 + 0.02, LONGEST_PAUSE_MS);
      Atomics.wait(NEVER_WOKEN, 0, 0, pause);
    }
  }
}

export function send(socket: number, message: Request | Reply, wait: () => void): void {
  const body = serialize(message, { binaryType: "nodebuffer" });
  for (const bytes of [new Uint8Array(Uint32Array.of(body.length).buffer), body])
    transfer(bytes, (at) => writeSync(socket, bytes, at), wait);
}

export function receive<Message extends Request | Reply>(socket: number, wait: () => void): Message {
  const read = (length: number): Buffer => {
    const bytes = Buffer.allocUnsafe(length);
    transfer(bytes, (at) => readSync(socket, bytes, at, length - at, null), wait);
    return bytes;
  };
  return deserialize(read(read(4).readUInt32LE()));
}
