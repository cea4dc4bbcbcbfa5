import { afterAll, beforeAll, expect, test } from "bun:test";
import * as z from "zod";
import { desktopAccessOf } from "../../src/driver/desktop-access";
import { Driver } from "../../src/driver/driver";
import { serveLines } from "../../src/serve/line-server";
import { defineTool, driverTools } from "../../src/serve/tools";
import { until } from "../support/desktop";
import {
  type DrivenDesktop,
  element,
  FORM_COMMANDS,
  formState,
  point,
  startDrivenDesktop,
} from "../support/driven-desktop";
import { REA, rea } from "../support/rea";

let desktop: DrivenDesktop;
beforeAll(async () => {
  desktop = await startDrivenDesktop();
  await desktop.launch(FORM_COMMANDS.gtk3, { app: "form", role: "slider" });
});
afterAll(() => desktop.stop());

const request = (requestId, operation: string, input?: object) =>
  JSON.stringify({ type: "request", requestId, operation, input });
const parseLines = (text: string) =>
  text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));

function startProvider() {
  const child = Bun.spawn([REA, "provider"], { env: desktop.env, stdin: "pipe" });
  let output = "";
  void (async () => {
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) output += text;
  })();
  const send = (line: string) => {
    child.stdin.write(`${line}\n`);
    child.stdin.flush();
  };
  const answer = (id: string) =>
    until(`answer ${id}`, () => parseLines(output).find(({ requestId }) => requestId === id));
  return { send, answer, [Symbol.asyncDispose]: () => Promise.all([child.stdin.end(), child.exited]) };
}

test("a request in another protocol is not attempted", async () => {
  const lines = [1, 2].map((providerProtocol) =>
    JSON.stringify({ type: "request", requestId: providerProtocol, operation: "listApps", providerProtocol }),
  );
  const [, ...responses] = parseLines((await rea(["provider"], { env: desktop.env, stdin: lines.join("\n") })).stdout);
  const codes = Object.fromEntries(responses.map(({ requestId, error }) => [requestId, error?.code ?? "served"]));
  expect(codes).toEqual({ 1: "served", 2: "version_incompatible" });
});

test("a target that is given by its purpose is not attempted, with the code for a driver that has no model", async () => {
  const lines = [
    request(1, "click", { app: "form", goal: "add a row", target: element("button", "Add") }),
    request(2, "drag", { app: "form", from: element("button", "Add"), to: { kind: "intent" } }),
  ];
  const [, ...responses] = parseLines((await rea(["provider"], { env: desktop.env, stdin: lines.join("\n") })).stdout);
  const refused = { dispatched: false, error: { code: "intent_unavailable", retry: false } };
  expect(responses).toMatchObject([refused, refused]);
});

test("greets, answers in order, and survives bad lines", async () => {
  const lines = [
    "not json",
    "x".repeat(17 << 20),
    '{"type":"request","requestId":"shape"}',
    request("name", "clik"),
    request("field", "listWindows", { app: "form", screenshotOutput: "shot.png" }),
    request(1, "click", { app: "form", target: element("button", "Add"), captureScreenshot: false }),
    request(2, "permissions", { id: "screenshots" }),
  ];
  const { stdout, exitCode } = await rea(["provider"], { env: desktop.env, stdin: lines.join("\r\n") });
  const [handshake, ...responses] = parseLines(stdout);
  expect(handshake).toMatchObject({ type: "handshake", providerProtocol: 1, capabilities: { platform: "linux" } });
  expect(Object.values(handshake.capabilities.operations)).toEqual(Array(17).fill(true));
  expect(responses.map(({ requestId, dispatched, error }) => [requestId, dispatched, error?.code])).toEqual([
    ...[null, null, "shape", "name", "field"].map((id) => [id, false, "invalid_argument"]),
    [1, true, undefined],
    [2, false, undefined],
  ]);
  expect(responses.at(-1).result).toEqual({ permissions: { screenshots: "granted" } });
  expect([exitCode, (await formState(desktop)).count]).toEqual([0, 1]);
});

test("a full reference works, and one bound to anything else is stale", async () => {
  await using provider = startProvider();
  provider.send(request("state", "getAppState", { app: "form" }));
  const { bindings, context, snapshot } = (await provider.answer("state")).result;
  const ref = {
    ...bindings,
    contextToken: context.token,
    kind: "element",
    ref: `element:${/(\d+) check box/.exec(snapshot.treeText)[1]}`,
  };
  provider.send(
    request("other", "click", { target: { kind: "element", ref: { ...ref, process: { ...ref.process, pid: 1 } } } }),
  );
  provider.send(request("own", "click", { target: { kind: "element", ref } }));
  expect(await provider.answer("other")).toMatchObject({ dispatched: false, error: { code: "stale_target" } });
  expect((await provider.answer("own")).result.outcome.state).toBe("verified");
});

test("cancelling says whether the request had begun, and leaves no button held", async () => {
  await using provider = startProvider();
  const { count } = await formState(desktop);
  provider.send(
    request("drag", "drag", { app: "form", from: element("slider"), to: point(500, 90), durationMs: 30_000 }),
  );
  provider.send(request("queued", "click", { app: "form", target: element("button", "Add") }));
  await until("the drag to begin", async () => (await formState(desktop)).volume > 0);
  for (const [requestId, dispatched] of [
    ["queued", false],
    ["drag", true],
  ]) {
    provider.send(JSON.stringify({ type: "cancel", requestId }));
    expect(await provider.answer(requestId)).toMatchObject({ dispatched, error: { code: "cancelled" } });
  }
  provider.send(request("after", "click", { app: "form", target: element("button", "Add") }));
  await provider.answer("after");
  expect((await formState(desktop)).count).toBe(count + 1);
});

test("a caller adds operations, and swaps the driver between requests", async () => {
  let driver = new Driver({});
  const reset = defineTool({
    name: "reset",
    description: "",
    input: z.strictObject({ pad: z.number() }),
    mutation: true,
    async run({ pad }) {
      driver.close();
      driver = new Driver(desktopAccessOf(desktop.env));
      return { pad: "x".repeat(pad) };
    },
  });
  const lines = [request(1, "listApps"), request(2, "reset", { pad: 2 << 20 }), request(3, "listApps")];
  let output = "";
  const write = (line: string) => {
    output += line;
  };
  await serveLines({
    tools: [...driverTools(() => driver), reset],
    handshake: {},
    input: new Blob([lines.join("\n")]).stream(),
    write,
  });
  driver.close();
  const [, before, oversized, after] = parseLines(output);
  expect([before.error.code, oversized.error.message, after.result.apps.length]).toEqual([
    "session_unavailable",
    expect.stringContaining("over 1048576 bytes"),
    1,
  ]);
});
