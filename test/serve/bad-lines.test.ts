import { expect, test } from "bun:test";
import { MAX_REQUEST_BYTES } from "../../src/serve/request-lines";
import { rea } from "../support/rea";

const LONG = "x".repeat(MAX_REQUEST_BYTES);
const linesOf = (text: string) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const bytesOf = (messages: object[]) =>
  Buffer.from(messages.map((message) => `${JSON.stringify(message)}\n`).join(""), "latin1");

test("MCP answers a line that is too long or not UTF-8 with an error for its id, and goes on", async () => {
  const client = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "t", version: "1" } };
  const call = (text: string) => ({ method: "tools/call", params: { name: "typeText", arguments: { id: 99, text } } });
  const stdin = bytesOf(
    [
      { id: 0, method: "initialize", params: client },
      { id: 1, ...call(LONG) },
      { ...call(LONG), id: 'the "last"' },
      call(LONG),
      { id: 2, ...call("Grüße") },
      { id: 3, method: "ping" },
    ].map((message) => ({ jsonrpc: "2.0", ...message })),
  );
  const { stdout, exitCode } = await rea(["mcp"], { stdin });
  const long = `The line is over ${MAX_REQUEST_BYTES} bytes.`;
  expect(new Map(linesOf(stdout).map(({ id, error }) => [id, error?.message]))).toEqual(
    new Map<unknown, unknown>([
      [0, undefined],
      [1, long],
      ['the "last"', long],
      [null, long],
      [2, "The line is not UTF-8."],
      [3, undefined],
    ]),
  );
  expect(exitCode).toBe(0);
});

test("JSON lines refuse a text that is not UTF-8, rather than type other letters", async () => {
  const stdin = bytesOf([{ type: "request", requestId: 7, operation: "typeText", input: { app: "a", text: "Grüße" } }]);
  const [, answer] = linesOf((await rea(["provider"], { stdin })).stdout);
  expect(answer).toMatchObject({ requestId: 7, dispatched: false, error: { message: "The line is not UTF-8." } });
});
