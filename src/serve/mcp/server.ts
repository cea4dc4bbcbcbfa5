import {
  CLIENT_INFO_META_KEY,
  Server,
  type ServerContext,
  type Tool as ToolDescription,
} from "@modelcontextprotocol/server";
import * as z from "zod";
import { isJsonObject } from "../../core/json";
import type { Job } from "../../core/progress";
import { VERSION } from "../../core/version";
import { DriverError } from "../../driver/errors";
import { dispatcherOf, type Tool } from "../tools";
import { toolResult } from "./tool-result";

const INSTRUCTIONS =
  "Reads and controls a Linux desktop. Start with listApps and getAppState. Act on elements by role and name, or by " +
  "index with the latest contextToken. Each action answers with the fresh state. An indeterminate outcome was " +
  "delivered but not proven: check the state before you repeat it.";

export interface McpService {
  tools: readonly Tool[];
  /** What the client's model is told about the server. By default, how to use the driver. */
  instructions?: string;
}

function describe({ name, description, input, mutation }: Tool): ToolDescription {
  const { $schema, ...inputSchema } = z.toJSONSchema(input, { io: "input", unrepresentable: "any" });
  const annotations = { readOnlyHint: !mutation, destructiveHint: mutation };
  return { name, description, inputSchema: inputSchema as ToolDescription["inputSchema"], annotations };
}

/** A client names itself in each request, or once as it connects. Stateless HTTP forgets that, and has only the header. */
function clientNameOf(server: Server, { mcpReq, http }: ServerContext): string {
  const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
  const client = envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion();
  return isJsonObject(client) ? String(client.name) : (http?.req?.headers.get("user-agent") ?? "");
}

/** Undefined unless the client asked to hear of progress. Passing counts are left out. */
function progressOf({ mcpReq }: ServerContext): Job["progress"] | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  return ({ message, count }) => {
    if (count) return;
    const params = { progressToken, progress: ++progress, message };
    // A client that has gone is no reason to stop the work.
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  };
}

/** Makes a server for each connection. All of them share the tools, and take turns. */
export function serverFactory({ tools, instructions = INSTRUCTIONS }: McpService): () => Server {
  const dispatch = dispatcherOf(tools);
  let described: ToolDescription[] | undefined;
  return () => {
    const server = new Server({ name: "rea", version: VERSION }, { capabilities: { tools: {} }, instructions });
    server.setRequestHandler("tools/list", () => {
      described ??= tools.map(describe);
      return { tools: described };
    });
    server.setRequestHandler("tools/call", async ({ params: { name, arguments: input } }, context) => {
      const mutation = tools.some((tool) => tool.name === name && tool.mutation);
      const client = clientNameOf(server, context);
      if (input?.protectedInput !== true)
        return toolResult(await dispatch(name, input, context.mcpReq.signal, progressOf(context)), mutation, client);
      const message =
        "A secret must not pass through a model's transcript. Give it to `rea computer` on its standard input.";
      const error = new DriverError("invalid_argument", message, { remediation: "use_cli_stdin" }).toJSON();
      return toolResult({ dispatched: false, error }, mutation, client);
    });
    return server;
  };
}
