import { messageOf } from "../../core/errors";
import { READERS } from "../formats/table";
import { Unviewable } from "../view";
import { CHANNEL, Hangup, type Reply, type Request, receive, send } from "./frames";

async function answer({ format, input }: Request): Promise<Reply> {
  try {
    const work = await READERS[format].apart?.();
    return { result: await work?.(input as never) };
  } catch (error) {
    if (error instanceof Unviewable) return { error: { code: error.code, message: error.message } };
    return { error: { code: "unknown", message: `Its reader failed: ${messageOf(error)}` } };
  }
}

/** Answers requests, one at a time, until the process that started this one hangs up. */
export async function serveReaders(): Promise<never> {
  const wait = () => {};
  try {
    for (;;) send(CHANNEL, await answer(receive<Request>(CHANNEL, wait)), wait);
  } catch (error) {
    if (!(error instanceof Hangup)) throw error;
    process.exit(0);
  }
}

if (import.meta.main) await serveReaders();
