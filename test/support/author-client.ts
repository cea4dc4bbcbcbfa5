import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { leftoversIn } from "./private-desktop";
import { REA } from "./rea";
import { scratchFolder } from "./scratch";

export const MOUSEPAD = "org.xfce.mousepad";

/** The official client on a `rea mcp --author` whose home, folder, runtime folder and temporary folder are its own. */
export async function startAuthor(output = join(scratchFolder(), "out"), env: Record<string, string> = {}) {
  const [home, temporary] = [scratchFolder({ "secret.txt": "the user's own" }), scratchFolder()];
  const transport = new StdioClientTransport({
    command: REA,
    args: ["mcp", "--author", "--output", output],
    cwd: home,
    env: { PATH: "/usr/local/bin:/usr/bin:/bin", HOME: home, XDG_RUNTIME_DIR: home, TMPDIR: temporary, ...env },
  });
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  const pid = String(transport.pid);
  const request = (name: string, input: object = {}, options: object = {}) =>
    client.callTool({ name, arguments: input }, { timeout: 600_000, ...options });
  return {
    client,
    output,
    home,
    pid,
    request,
    async call(name: string, input: object = {}, options: object = {}) {
      const { isError, structuredContent } = await request(name, input, options);
      if (isError) throw new Error(`${name}: ${JSON.stringify(structuredContent)}`);
      return structuredContent;
    },
    async refused(name: string, input: object = {}) {
      const { isError, structuredContent } = await request(name, input);
      if (!isError) throw new Error(`${name} was not refused: ${JSON.stringify(structuredContent)}`);
      return structuredContent.error;
    },
    /** The processes and temporary files of its desktops. */
    leftovers: () => leftoversIn(temporary).filter((each) => each !== pid),
    writtenInHome: () => readdirSync(home).filter((name) => name !== "secret.txt"),
    [Symbol.asyncDispose]: () => client.close(),
  };
}
