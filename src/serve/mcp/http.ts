import { randomBytes, timingSafeEqual } from "node:crypto";
import {
  createMcpHandler,
  hostHeaderValidationResponse,
  localhostAllowedHostnames,
  localhostAllowedOrigins,
  originValidationResponse,
} from "@modelcontextprotocol/server";
import { messageOf, refusal } from "../../core/errors";
import { sha256 } from "../../core/sha256";
import { MAX_REQUEST_BYTES } from "../request-lines";
import { type McpService, serverFactory } from "./server";

const PATH = "/mcp";

export interface McpEndpoint extends AsyncDisposable {
  url: string;
  token: string | null;
}

function carriesToken(request: Request, token: string): boolean {
  const given = /^Bearer +(.*)$/i.exec(request.headers.get("authorization") ?? "")?.[1] ?? "";
  return timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(token)));
}

/**
 * Serves streamable HTTP on loopback; port 0 picks a free one. Host and Origin are checked against web pages, and the
 * token, which is made up when none is given, against the machine's other users. A null token lets all of them
 * in, which suits only a container whose other user is the agent.
 */
export function serveMcpOnHttp(service: McpService, options: { port: number; token?: string | null }): McpEndpoint {
  const token = options.token === null ? null : options.token || randomBytes(24).toString("base64url");
  const handler = createMcpHandler(serverFactory(service), { maxRequestBodySize: MAX_REQUEST_BYTES });
  const fetch = (request: Request): Response | Promise<Response> => {
    const rejected =
      hostHeaderValidationResponse(request, localhostAllowedHostnames()) ??
      originValidationResponse(request, localhostAllowedOrigins());
    if (rejected) return rejected;
    if (new URL(request.url).pathname !== PATH) return new Response(`MCP is served at ${PATH}.\n`, { status: 404 });
    if (token === null || carriesToken(request, token)) return handler.fetch(request);
    return new Response("Send the token as `Authorization: Bearer TOKEN`.\n", {
      status: 401,
      headers: { "WWW-Authenticate": "Bearer" },
    });
  };
  try {
    const server = Bun.serve({
      hostname: "127.0.0.1",
      port: options.port,
      idleTimeout: 0,
      development: false,
      maxRequestBodySize: MAX_REQUEST_BYTES,
      fetch,
    });
    return {
      url: `http://127.0.0.1:${server.port}${PATH}`,
      token,
      async [Symbol.asyncDispose]() {
        await handler.close();
        await server.stop(true);
      },
    };
  } catch (error) {
    throw refusal(
      "port_unavailable",
      `Cannot listen on port ${options.port}: ${messageOf(error)}`,
      "Name another port, or 0 for any.",
    );
  }
}
