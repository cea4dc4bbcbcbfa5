import * as z from "zod";
import { PROVIDER_PROTOCOL } from "../driver/driver";
import { DriverError, errorJsonOf } from "../driver/errors";
import { parseInput, type Reply } from "../driver/operation";
import { requestLines } from "./request-lines";
import { dispatcherOf, type Tool } from "./tools";

const MAX_RESPONSE_BYTES = 1 << 20;

const requestId = z.union([z.string().max(200), z.number()]);
const frame = z.discriminatedUnion("type", [
  z.object({ type: z.literal("request"), requestId, operation: z.string(), input: z.unknown().optional() }),
  z.object({ type: z.literal("cancel"), requestId }),
]);

export interface LineServer {
  tools: readonly Tool[];
  /** The first line's fields, such as `driver.handshake()` gives. */
  handshake: object;
  /** Stops serving, and cancels what is running. */
  signal?: AbortSignal;
  /** By default the standard input and output. */
  input?: ReadableStream<Uint8Array>;
  write?(line: string): void;
}

function parseJson(line: string): { requestId?: unknown; providerProtocol?: unknown } | null {
  try {
    return JSON.parse(line);
  } catch {
    throw new DriverError("invalid_argument", "The line is not JSON.", {
      remediation: "Send one JSON object on each line.",
    });
  }
}

function responseLine(id: unknown, reply: Reply, unbounded = false): string {
  const line = JSON.stringify({ type: "response", requestId: id, ...reply });
  if (unbounded || Buffer.byteLength(line) < MAX_RESPONSE_BYTES) return line;
  const error = new DriverError("provider_crashed", `The answer is over ${MAX_RESPONSE_BYTES} bytes.`, {
    remediation: "Ask for less, for instance without a screenshot.",
  });
  return responseLine(id, { dispatched: reply.dispatched, error: error.toJSON() });
}

/** Serves JSON lines until the input ends and every request has its answer. A bad line is answered, and ends nothing. */
export async function serveLines(server: LineServer): Promise<void> {
  const write = server.write ?? ((line) => process.stdout.write(line));
  const dispatch = dispatcherOf(server.tools);
  const running = new Map<string | number, { cancel: AbortController; done: Promise<void> }>();
  const reader = (server.input ?? Bun.stdin.stream()).getReader();
  const stop = (): void => {
    for (const { cancel } of running.values()) cancel.abort();
    void reader.cancel();
  };
  server.signal?.addEventListener("abort", stop);
  if (server.signal?.aborted) stop();
  write(`${JSON.stringify({ type: "handshake", ...server.handshake })}\n`);
  for await (const line of requestLines(reader)) {
    if ((typeof line === "string" && line.trim() === "") || server.signal?.aborted) continue;
    let id: unknown = null;
    try {
      if (typeof line !== "string") {
        id = line.idNamed("requestId");
        throw new DriverError("invalid_argument", line.reason);
      }
      const json = parseJson(line);
      id = requestId.safeParse(json?.requestId).data ?? null;
      if ((json?.providerProtocol ?? PROVIDER_PROTOCOL) !== PROVIDER_PROTOCOL)
        throw new DriverError("version_incompatible", `This provider speaks protocol ${PROVIDER_PROTOCOL} only.`);
      const message = parseInput(frame, json);
      if (message.type === "cancel") {
        running.get(message.requestId)?.cancel.abort();
        continue;
      }
      if (running.has(message.requestId)) throw new DriverError("invalid_argument", "This requestId is still in use.");
      const cancel = new AbortController();
      const unbounded = server.tools.find(({ name }) => name === message.operation)?.unbounded;
      const done = dispatch(message.operation, message.input, cancel.signal).then((reply) => {
        running.delete(message.requestId);
        write(`${responseLine(message.requestId, reply, unbounded)}\n`);
      });
      running.set(message.requestId, { cancel, done });
    } catch (error) {
      write(`${responseLine(id, { dispatched: false, error: errorJsonOf(error) })}\n`);
    }
  }
  await Promise.all([...running.values()].map(({ done }) => done));
  server.signal?.removeEventListener("abort", stop);
}
