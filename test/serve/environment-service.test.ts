import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { OPERATION_NAMES } from "../../src/driver/operations/table";
import { until } from "../support/desktop";
import {
  jsonLines,
  leftoversIn,
  MAPLE_TASK,
  plainBundle,
  processesNaming,
  startServing,
} from "../support/private-desktop";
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
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(
    OPERATION_NAMES.filter((name) => name !== "act"),
  );
  expect((await client.callTool({ name: "grade", arguments: {} })).isError).toBe(true);
  await client.callTool({ name: "typeText", arguments: { app: "mousepad", text: "Maple\n" } });
  await client.callTool({ name: "pressKey", arguments: { app: "mousepad", key: "ctrl+s" } });
  await client.close();
  await until("the grade", () => existsSync(result) && leftoversIn(temporary).length === 0);
  expect(JSON.parse(readFileSync(result, "utf8")).verdict).toBe("pass");
});

test("an agent whose application crashes gets its fail, although its client kills the server before that", async () => {
  const [result, temporary] = [join(scratchFolder(), "result.json"), scratchFolder()];
  const crashing =
    "mousepad note.txt & until grep -q Oak note.txt; do sleep 0.1; done; kill -SEGV $!; touch went; wait $!";
  const bundle = plainBundle({ command: ["sh", "-c", crashing] });
  const args = ["run", bundle, "--mcp", "--result", result, "--settle", "5"];
  const client = new Client({ name: "agent", version: "1" });
  await client.connect(new StdioClientTransport({ command: REA, args, env: { TMPDIR: temporary }, stderr: "ignore" }));
  await client.callTool({ name: "typeText", arguments: { app: "mousepad", text: "Oak\n" } });
  await client.callTool({ name: "pressKey", arguments: { app: "mousepad", key: "ctrl+s" } });
  await until("the crash", () => readdirSync(temporary).some((name) => existsSync(join(temporary, name, "home/went"))));
  await client.close();
  await until("the grade", () => existsSync(result));
  const { verdict, application_error } = JSON.parse(readFileSync(result, "utf8"));
  expect([verdict, application_error.code]).toEqual(["fail", "application_crashed"]);
  rmSync(application_error.details.screenshot);
  await until("the desktop to be cleared away", () => leftoversIn(temporary).length === 0);
});

test.each(["SIGKILL", "SIGTERM"])(
  "%s before the agent has left gives no result, and leaves nothing",
  async (signal) => {
    const result = join(scratchFolder(), "result.json");
    // The shell keeps the server's input open, as a client that is still there would.
    const input = join(scratchFolder(), "input");
    await run(["mkfifo", input]);
    const temporary = scratchFolder();
    const words = ["sh", "-c", 'exec "$@" <> "$0"', input, REA, "run", plainBundle(), "--mcp", "--result", result];
    const server = Bun.spawn(words, { env: { PATH: "/usr/bin:/bin", TMPDIR: temporary }, stderr: "pipe" });
    expect((await jsonLines(server.stderr)()).rea_progress.event.kind).toBe("ready");
    server.kill(signal);
    await until("the desktop to be cleared away", () => leftoversIn(temporary).length === 0);
    expect(existsSync(result)).toBe(false);
  },
);

test("a lost display is no verdict, and a reset mends it", async () => {
  await using serving = await startServing(plainBundle());
  const displays = async () => {
    const names = (pid: string) =>
      Bun.file(`/proc/${pid}/comm`)
        .text()
        .then(
          (name) => (name === "Xvfb\n" ? [pid] : []),
          () => [],
        );
    return (await Promise.all(processesNaming(serving.temporary).map(names))).flat();
  };
  await until("the spare desktop", async () => (await displays()).length === 2);
  for (const pid of await displays()) process.kill(Number(pid), "SIGKILL");
  await until("the displays to end", async () => (await displays()).length === 0);
  expect((await serving.request("grade")).error.code).toBe("desktop_failed");
  await serving.ask("reset");
  expect((await serving.ask("grade")).verdict).toBe("fail");
});
