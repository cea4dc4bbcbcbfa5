import { afterAll, beforeAll, expect, test } from "bun:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { type DrivenDesktop, element, FORM_COMMANDS, formState, startDrivenDesktop } from "../support/driven-desktop";
import { REA, rea } from "../support/rea";

let desktop: DrivenDesktop;
let endpoint: { url: string; token: string };
beforeAll(async () => {
  desktop = await startDrivenDesktop();
  await desktop.launch(FORM_COMMANDS.gtk3, { app: "form", role: "slider" });
  const server = desktop.spawn([REA, "mcp", "--http"]);
  endpoint = JSON.parse(Buffer.from((await server.stdout.getReader().read()).value).toString());
});
afterAll(() => desktop.stop());

const TRANSPORTS = {
  stdio: () => new StdioClientTransport({ command: REA, args: ["mcp"], env: desktop.env }),
  http: () =>
    new StreamableHTTPClientTransport(new URL(endpoint.url), {
      requestInit: { headers: { Authorization: `Bearer ${endpoint.token}` } },
    }),
};

async function connect(transport: string, options = {}) {
  const client = new Client({ name: "test", version: "1" }, options);
  await client.connect(TRANSPORTS[transport]());
  return Object.assign(client, { [Symbol.asyncDispose]: () => client.close() });
}

test.each([
  ["stdio", "legacy"],
  ["http", "legacy"],
  ["stdio", "auto"],
  ["http", "auto"],
])("the official client drives the desktop over %s, with %s negotiation", async (transport, mode) => {
  await using client = await connect(transport, { versionNegotiation: { mode } });
  const state = await client.callTool({ name: "getAppState", arguments: { app: "form" } });
  const [text, image] = state.content;
  expect(text.text).toMatch(/untrusted[\s\S]*push button Add/);
  expect([image.type, image.mimeType, Buffer.from(image.data, "base64").toString("latin1", 1, 4)]).toEqual([
    "image",
    "image/png",
    "PNG",
  ]);
  expect(state.structuredContent.screenshot).toEqual({ format: "png", width: 520, height: 560, scale: 1 });

  const value = `${transport} ${mode} é`;
  const input = { contextToken: state.structuredContent.context.token, target: element("text", "Name"), value };
  const set = await client.callTool({ name: "setValue", arguments: input });
  expect([set.structuredContent.outcome.state, set.content[1].type, (await formState(desktop)).name]).toEqual([
    "verified",
    "image",
    value,
  ]);
  const again = await client.callTool({ name: "setValue", arguments: input });
  expect(again).toMatchObject({
    isError: true,
    structuredContent: { error: { code: "stale_target" }, outcome: { state: "not_attempted" } },
  });
});

test("the tools are the operations, and none takes a path", async () => {
  await using client = await connect("stdio");
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name).join(" ")).toBe(
    "capabilities permissions listApps listWindows getAppState click performSecondaryAction scroll drag typeText " +
      "pressKey hotkey pasteText setValue waitFor screenshot",
  );
  for (const { inputSchema } of tools) {
    expect(inputSchema).toMatchObject({ type: "object", additionalProperties: false });
    expect(Object.keys(inputSchema.properties).join()).not.toMatch(/path|file|output|log/i);
  }
  const secret = await client.callTool({
    name: "typeText",
    arguments: { app: "form", text: "x", protectedInput: true },
  });
  expect(secret).toMatchObject({ isError: true, structuredContent: { error: { remediation: "use_cli_stdin" } } });
});

test("a cancelled call frees the server", async () => {
  await using client = await connect("stdio");
  const waiting = client.callTool(
    { name: "waitFor", arguments: { app: "absent", timeoutMs: 600_000 } },
    { signal: AbortSignal.timeout(200) },
  );
  await expect(waiting).rejects.toThrow();
  expect((await client.callTool({ name: "listApps" })).structuredContent.apps).toHaveLength(1);
});

test.each([
  ["no token", { Authorization: "" }, 401],
  ["a wrong token", { Authorization: "Bearer wrong" }, 401],
  ["another site's origin", { Origin: "https://example.org" }, 403],
  ["another host's name", { Host: "example.org" }, 403],
  ["the token", {}, 200],
])("HTTP with %s", async (_, headers, status) => {
  const response = await fetch(endpoint.url, {
    method: "POST",
    headers: {
      Authorization: `Bearer ${endpoint.token}`,
      "Content-Type": "application/json",
      Accept: "application/json, text/event-stream",
      ...headers,
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" }),
  });
  expect([new URL(endpoint.url).hostname, response.status]).toEqual(["127.0.0.1", status]);
});

test("a port that is taken is refused, and stdio ends with its input", async () => {
  const taken = await rea(["mcp", "--port", new URL(endpoint.url).port]);
  expect([taken.exitCode, taken.json.error.code]).toEqual([2, "port_unavailable"]);
  expect(await rea(["mcp"], { stdin: "" })).toMatchObject({ exitCode: 0, stdout: "" });
});
