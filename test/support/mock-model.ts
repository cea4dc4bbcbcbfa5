/** One tool call that the mock model makes. `tool` is the end of the name under which the host offers it. */
export interface ToolCall {
  tool: string;
  input: object;
}

const eventStream = (events: { type: string }[]) =>
  new Response(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""), {
    headers: { "Content-Type": "text/event-stream" },
  });

/** Anthropic's Messages API. */
const MESSAGES = {
  resultsIn: ({ messages }) =>
    messages.flatMap(({ content }) => content).filter((block) => block.type === "tool_result"),
  reply({ model, tools = [] }, call: ToolCall | undefined, id: string) {
    const name = call && tools.find((tool) => tool.name.endsWith(call.tool))?.name;
    const [content_block, delta] = name
      ? [
          { type: "tool_use", id, name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text: "Done." },
        ];
    const usage = { input_tokens: 1, output_tokens: 1 };
    return eventStream([
      {
        type: "message_start",
        message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage },
      },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: name ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ]);
  },
};

/** OpenAI's Responses API. */
const RESPONSES = {
  resultsIn: ({ input }) => input.filter((item) => item.type === "function_call_output"),
  reply({ tools = [] }, call: ToolCall | undefined, id: string) {
    const offered = tools.flatMap(
      (tool) => tool.tools?.map(({ name }) => ({ name, namespace: tool.name })) ?? { name: tool.name },
    );
    const tool = call && offered.find(({ name }) => name?.endsWith(call.tool));
    const item = tool
      ? { type: "function_call", call_id: id, ...tool, arguments: JSON.stringify(call.input) }
      : { type: "message", role: "assistant", id, content: [{ type: "output_text", text: "Done." }] };
    return eventStream([
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } },
    ]);
  },
};

/** A model on loopback that makes `calls` in order and then stops. `results` holds what the host sent back to it. */
export function startMockModel(calls: ToolCall[]) {
  const results: object[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const api = { "/v1/messages": MESSAGES, "/v1/responses": RESPONSES }[new URL(request.url).pathname];
      if (!api || request.method !== "POST") return new Response(null, { status: 404 });
      const body = await request.json();
      const sent = api.resultsIn(body);
      results.push(...sent.slice(results.length));
      return api.reply(body, calls[sent.length], `call_${sent.length}`);
    },
  });
  return { url: `http://127.0.0.1:${server.port}`, results, [Symbol.asyncDispose]: () => server.stop(true) };
}
