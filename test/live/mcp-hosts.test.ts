import { afterAll, beforeAll, expect, test } from "bun:test";
import { type DrivenDesktop, FORM_COMMANDS, startDrivenDesktop } from "../support/driven-desktop";
import { MCP_HOSTS, type McpServer } from "../support/mcp-hosts";
import { startMockModel } from "../support/mock-model";
import { REA } from "../support/rea";

/** The start of every PNG file, in base64. */
const PNG = "iVBORw0KGgo";

let desktop: DrivenDesktop;
let servers: Record<string, McpServer>;
beforeAll(async () => {
  desktop = await startDrivenDesktop();
  await desktop.launch(FORM_COMMANDS.gtk3, { app: "form", role: "slider" });
  const server = desktop.spawn([REA, "mcp", "--http"]);
  const http = JSON.parse(Buffer.from((await server.stdout.getReader().read()).value).toString());
  servers = { stdio: { command: REA, args: ["mcp"], env: desktop.env }, http };
});
afterAll(() => desktop.stop());

test.each(Object.keys(MCP_HOSTS).flatMap((host) => ["stdio", "http"].map((transport) => [host, transport])))(
  "%s over %s shows its model the picture, the tree and the warning",
  async (host, transport) => {
    await using model = startMockModel([
      { tool: "getAppState", input: { app: "form" } },
      { tool: "listApps", input: {} },
      { tool: "getAppState", input: { app: "absent" } },
    ]);
    expect(await MCP_HOSTS[host](model.url, servers[transport])).toMatchObject({ exitCode: 0 });
    const [state, list, failed] = model.results.map((result) => JSON.stringify(result));
    expect(state).toMatch(/untrusted.*push button Add/);
    expect(state).toMatch(new RegExp(`"type":"(input_)?image".*${PNG}|${PNG}.*"type":"image"`));
    expect(list).toMatch(/untrusted.*form/);
    expect(failed).toMatch(/untrusted.*app_not_found/);
  },
);
