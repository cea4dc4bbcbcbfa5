import { PassThrough } from "node:stream";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { MAX_REQUEST_BYTES, type RefusedLine, requestLines } from "../request-lines";
import { type McpService, serverFactory } from "./server";

const INVALID_REQUEST = -32_600;

function refusalOf(line: RefusedLine): string {
  const error = { code: INVALID_REQUEST, message: line.reason };
  return `${JSON.stringify({ jsonrpc: "2.0", id: line.idNamed("id"), error })}\n`;
}

/** Serves MCP on the standard input and output, until the input ends or `signal` aborts. */
export async function serveMcpOnStdio(service: McpService, signal: AbortSignal): Promise<void> {
  // The transport would close on a line that is too long, so it gets only those that it can take.
  const accepted = new PassThrough();
  const transport = new StdioServerTransport(accepted, process.stdout, { maxBufferSize: 2 * MAX_REQUEST_BYTES });
  const reader = Bun.stdin.stream().getReader();
  const stop = (): void => void reader.cancel();
  // The transport closes itself when its output has gone, and `serveStdio` keeps `onclose` for its own use.
  const close = transport.close.bind(transport);
  transport.close = () => close().finally(stop);
  const handle = serveStdio(serverFactory(service), { transport });
  signal.addEventListener("abort", stop);
  if (signal.aborted) stop();
  for await (const line of requestLines(reader)) {
    if (typeof line === "string") accepted.write(`${line}\n`);
    else process.stdout.write(refusalOf(line));
  }
  // What needs no waiting, such as a last ping, is still answered.
  await new Promise(setImmediate);
  await handle.close();
}
