import { join } from "node:path";
import { PROJECT, run } from "./rea";
import { scratchFolder } from "./scratch";

const HOST_PROGRAMS = join(PROJECT, "dist/tools/hosts/node_modules/.bin");
const PROMPT = "Use the desktop.";

export type McpServer = { command: string; args: string[]; env: object } | { url: string; token: string };

/**
 * The variables that turn each host and SDK to the mock model. Whatever else one would ask of the network ends there
 * too, and is refused.
 */
export function mockedAt(modelUrl: string, codexServers: object = {}) {
  const codexConfig = Bun.TOML.stringify({
    model: "mock",
    model_provider: "mock",
    check_for_update_on_startup: false,
    analytics: { enabled: false },
    features: { plugins: false, apps: false },
    model_providers: { mock: { name: "mock", base_url: `${modelUrl}/v1`, wire_api: "responses" } },
    mcp_servers: codexServers,
  });
  return {
    PATH: `${HOST_PROGRAMS}:${process.env.PATH}`,
    HTTPS_PROXY: modelUrl,
    HTTP_PROXY: modelUrl,
    NO_PROXY: "127.0.0.1",
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: "mock",
    OPENAI_BASE_URL: `${modelUrl}/v1`,
    OPENAI_API_KEY: "mock",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    // Otherwise Claude Code's model has to search for the tools first.
    ENABLE_TOOL_SEARCH: "false",
    CODEX_HOME: scratchFolder({ "config.toml": codexConfig }),
  };
}

function claudeCode(modelUrl: string, server: McpServer) {
  const desktop =
    "url" in server ? { type: "http", url: server.url, headers: { Authorization: `Bearer ${server.token}` } } : server;
  const words = ["--mcp-config", JSON.stringify({ mcpServers: { desktop } }), "--allowedTools", "mcp__desktop"];
  return run([join(HOST_PROGRAMS, "claude"), "--print", PROMPT, ...words], { env: mockedAt(modelUrl) });
}

function codex(modelUrl: string, server: McpServer) {
  const desktop = "url" in server ? { url: server.url, bearer_token_env_var: "DESKTOP_TOKEN" } : server;
  const servers = { desktop: { ...desktop, required: true, default_tools_approval_mode: "approve" } };
  return run([join(HOST_PROGRAMS, "codex"), "exec", "--skip-git-repo-check", PROMPT], {
    env: { ...mockedAt(modelUrl, servers), ...("url" in server && { DESKTOP_TOKEN: server.token }) },
  });
}

/** The real command lines of MCP hosts. Each runs one prompt against the model at `modelUrl`. */
export const MCP_HOSTS = { "Claude Code": claudeCode, Codex: codex };
