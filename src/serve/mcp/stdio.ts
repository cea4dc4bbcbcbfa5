import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { MAX_REQUEST_BYTES } from "../line-server";
import { type McpService, serverFactory } from "./server";

/** Serves MCP on the standard input and output, until the input ends or `signal` aborts. */
export async function serveMcpOnStdio(service: McpService, signal: AbortSignal): Promise<void> {
  const { promise: ended, resolve } = Promise.withResolvers<unknown>();
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MAX_REQUEST_BYTES });
  // The transport closes itself on a request that is too long, and `serveStdio` keeps `onclose` for its own use.
  const close = transport.close.bind(transport);
  transport.close = () => close().finally(() => resolve(undefined));
  const handle = serveStdio(serverFactory(service), { transport });
  process.stdin.once("end", resolve).once("close", resolve);
  signal.addEventListener("abort", resolve);
  if (!signal.aborted) await ended;
  await handle.close();
}
