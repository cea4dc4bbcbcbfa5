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
  reply({ model, tools = [], stream }, call: ToolCall | undefined, id: string) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage };
    if (!stream) {
      const { action, ...fields } = Object(call?.input);
      const isMember = call?.tool === "computer" && tools.some(({ type }) => type?.startsWith("computer_toolset"));
      const used = isMember
        ? { toolset_name: "computer", name: action, input: fields }
        : { name: call?.tool, input: call?.input };
      return Response.json({
        ...message,
        content: [call ? { type: "tool_use", id, ...used } : { type: "text", text: "Done." }],
      });
    }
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
    return eventStream([
      { type: "message_start", message },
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

/** OpenAI's chat completions, where a tool's picture follows as the user's message. */
const CHAT = {
  resultsIn: ({ messages }) =>
    messages.flatMap((message, at) => (message.role === "tool" ? [[message, messages[at + 1]]] : [])),
  reply({ model }, call: ToolCall | undefined, id: string) {
    const tool_calls = call && [
      { id, type: "function", function: { name: call.tool, arguments: JSON.stringify(call.input) } },
    ];
    const message = { role: "assistant", content: call ? null : "Done.", tool_calls };
    return Response.json({
      id,
      object: "chat.completion",
      created: 0,
      model,
      choices: [{ index: 0, finish_reason: "stop", message }],
    });
  },
};

const APIS = { "/v1/messages": MESSAGES, "/v1/responses": RESPONSES, "/v1/chat/completions": CHAT };

/**
 * A model on loopback that makes `calls` in order and then stops. `results` holds what the host sent back to it, and
 * `offered` the names of the tools that it had.
 */
export function startMockModel(calls: ToolCall[]) {
  const [results, offered]: [object[], string[]] = [[], []];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const api = APIS[new URL(request.url).pathname];
      if (!api || request.method !== "POST") return new Response(null, { status: 404 });
      const body = await request.json();
      offered.push(...(body.tools ?? []).flatMap(({ name }) => name ?? []));
      const sent = api.resultsIn(body);
      results.push(...sent.slice(results.length));
      return api.reply(body, calls[sent.length], `call_${sent.length}`);
    },
  });
  return { url: `http://127.0.0.1:${server.port}`, results, offered, [Symbol.asyncDispose]: () => server.stop(true) };
}
