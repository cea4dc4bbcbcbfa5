import { expect, test } from "bun:test";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { OPERATION_NAMES } from "../../src/driver/operations/table";
import { until } from "../support/desktop";
import { leftoversIn, MAPLE_TASK, plainBundle, startServing } from "../support/private-desktop";
import { PROJECT, PYTHON, REA, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

test("nothing survives a reset: no file, temporary file, clipboard or context", async () => {
  const launch = "[ -e /tmp/trace ] && echo Trace >> note.txt; touch /tmp/trace; exec mousepad note.txt";
  await using serving = await startServing(plainBundle({ command: ["sh", "-c", launch] }));
  const { ask, request } = serving;
  const press = (key: string) => ask("pressKey", { app: "mousepad", key });
  expect(serving.handshake).toMatchObject({ type: "handshake", task: { prompt: MAPLE_TASK.prompt } });
  await ask("typeText", { app: "mousepad", text: "Maple\n" });
  for (const key of ["ctrl+s", "ctrl+a", "ctrl+c"]) await press(key);
  expect((await ask("grade")).verdict).toBe("pass");
  const { context } = await ask("getAppState", { app: "mousepad" });

  expect((await ask("reset")).window.class).toBe("Mousepad");
  const stale = await request("getAppState", { contextToken: context.token });
  expect(stale.error.code).toBe("interaction_context_invalid");
  for (const key of ["ctrl+v", "ctrl+s"]) await press(key);
  const { treeText } = (await ask("getAppState", { app: "mousepad" })).snapshot;
  expect(treeText).toContain("Birch");
  expect(treeText).not.toMatch(/Maple|Trace/);
  expect((await ask("grade")).verdict).toBe("fail");

  serving.child.stdin.end();
  expect(await serving.child.exited).toBe(0);
  expect(leftoversIn(serving.temporary)).toEqual([]);
});

test("the documented Python loop runs", async () => {
  const [, loop] = /```python\n(.*?)```/s.exec(readFileSync(join(PROJECT, "docs/running.md"), "utf8"));
  const pointer = "/groups/org~1xfce~1mousepad~1preferences~1view/show-line-numbers";
  const checks = [
    { kind: "lines_present", file: "note.txt", lines: ["Room: Maple"] },
    { kind: "value_equals", file: ".config/dconf/user", pointer, value: "true" },
  ];
  const meeting = readFileSync(join(PROJECT, "fixtures/recipes/mousepad/home/Documents/meeting.txt"), "utf8");
  const bin = scratchFolder();
  symlinkSync(REA, join(bin, "rea"));
  const bundle = plainBundle({ task: { ...MAPLE_TASK, checks }, note: meeting });
  const { stdout, stderr } = await run([PYTHON, "-c", loop, bundle], { env: { PATH: `${bin}:/usr/bin:/bin` } });
  expect(stdout, stderr).toBe("fail\npass\nfail\n");
});

test("an MCP agent gets the driver's tools and no others, and is graded when it leaves", async () => {
  const [result, temporary] = [join(scratchFolder(), "result.json"), scratchFolder()];
  const client = new Client({ name: "agent", version: "1" });
  const args = ["run", plainBundle(), "--mcp", "--result", result];
  const transport = new StdioClientTransport({ command: REA, args, env: { TMPDIR: temporary }, stderr: "ignore" });
  await client.connect(transport);
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([...OPERATION_NAMES]);
  expect((await client.callTool({ name: "grade", arguments: {} })).isError).toBe(true);
  await client.callTool({ name: "typeText", arguments: { app: "mousepad", text: "Maple\n" } });
  await client.callTool({ name: "pressKey", arguments: { app: "mousepad", key: "ctrl+s" } });
  await client.close();
  await until("the grade", () => existsSync(result) && leftoversIn(temporary).length === 0);
  expect(JSON.parse(readFileSync(result, "utf8")).verdict).toBe("pass");
});
