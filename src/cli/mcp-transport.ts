import { once } from "node:events";
import { type Command, InvalidArgumentError, type OptionValues } from "@commander-js/extra-typings";
import { refusal } from "../core/errors";
import { readInput } from "../host/input-file";
import type { McpService } from "../serve/mcp/server";
import type { Invocation } from "./invocation";

export interface TransportOptions {
  http?: boolean | number;
  port?: number;
  tokenFile?: string;
}

function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Expected a port from 0 to 65535.");
  return Number(text);
}

/** The flags of every command that serves MCP. */
export function withTransportOptions<Words extends unknown[], Options extends OptionValues>(
  command: Command<Words, Options>,
) {
  return command
    .option("--http [port]", "serve streamable HTTP on 127.0.0.1 in place of stdio, and print the URL", port)
    .option("--port <port>", "the port; implies --http (default: a free one)", port)
    .option("--token-file <file>", "holds the bearer token (default: $REA_MCP_TOKEN, or a new one, which is printed)");
}

function tokenOf({ tokenFile }: TransportOptions): string | undefined {
  const remedy = "Give a token of printable ASCII without spaces.";
  const token =
    tokenFile === undefined
      ? process.env.REA_MCP_TOKEN || undefined
      : readInput(tokenFile, { code: "token_invalid", remedy, mayBePipe: true }).trim();
  if (token === undefined || /^[!-~]+$/.test(token)) return token;
  throw refusal("token_invalid", `${tokenFile ?? "REA_MCP_TOKEN"} holds no usable token.`, remedy);
}

/** Serves until stdin ends or, over HTTP, until the command is interrupted. */
export async function serveMcp(run: Invocation, service: McpService, options: TransportOptions): Promise<void> {
  const { http = options.port !== undefined } = options;
  if (http === false) {
    if (options.tokenFile !== undefined)
      throw refusal("usage", "Only HTTP takes a token.", "Add --http, or leave --token-file out.");
    return (await import("../serve/mcp/stdio")).serveMcpOnStdio(service, run.signal);
  }
  // Read first: while the read waits on a pipe, no signal handler could run.
  const given = tokenOf(options);
  const { signal } = run;
  const { serveMcpOnHttp } = await import("../serve/mcp/http");
  await using endpoint = serveMcpOnHttp(service, { port: options.port ?? (http === true ? 0 : http), token: given });
  const { url, token } = endpoint;
  run.print({ url, ...(!given && { token }) }, () => [
    `Serving MCP at ${url}`,
    ...(given ? [] : [`Authorization: Bearer ${token}`]),
  ]);
  if (!signal.aborted) await once(signal, "abort");
}
