"""An agent for `rea eval` that gives Claude its own computer toolset.

pip install anthropic mcp
rea eval built/bundle --agent 'python examples/anthropic_agent.py MODEL' --output results
"""

import asyncio
import os
import sys

import httpx2
from anthropic import AsyncAnthropic
from anthropic.types import MessageParam, ToolResultBlockParam, ToolUnionParam, ToolUseBlock
from anthropic.types.tool_result_block_param import Content
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import ImageContent, TextContent


async def play(desktop: Client, call: ToolUseBlock) -> ToolResultBlockParam:
    """Each member of the toolset is one action of rea's tool `computer`, with the same fields."""
    name, given = ("computer", {"action": call.name, **call.input}) if call.toolset_name else (call.name, call.input)
    answer = await desktop.call_tool(name, given)
    content: list[Content] = []
    for part in answer.content:
        if isinstance(part, TextContent):
            content.append({"type": "text", "text": part.text})
        elif isinstance(part, ImageContent):
            content.append(
                {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": part.data}}
            )
    return result_of(call, content, answer.is_error)


def result_of(call: ToolUseBlock, content: list[Content], is_error: bool) -> ToolResultBlockParam:
    result = ToolResultBlockParam(type="tool_result", tool_use_id=call.id, content=content, is_error=is_error)
    if call.toolset_name:
        result["toolset_name"] = call.toolset_name
    return result


async def main(model: str) -> None:
    headers = {"Authorization": f"Bearer {os.environ['REA_MCP_TOKEN']}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=None, trust_env=False) as http,
        Client(streamable_http_client(os.environ["REA_MCP_URL"], http_client=http)) as desktop,
        AsyncAnthropic() as claude,
    ):
        finish = next(tool for tool in (await desktop.list_tools()).tools if tool.name == "finish")
        tools: list[ToolUnionParam] = [
            {"type": "computer_toolset_20260801"},
            {"name": "finish", "description": finish.description or "", "input_schema": finish.input_schema},
        ]
        messages: list[MessageParam] = [{"role": "user", "content": os.environ["REA_PROMPT"]}]
        while True:
            reply = await claude.messages.create(model=model, max_tokens=4096, tools=tools, messages=messages)
            results: list[ToolResultBlockParam] = []
            for call in (block for block in reply.content if isinstance(block, ToolUseBlock)):
                # The calls of one turn build on each other, so none is played after one has failed.
                if results and results[-1]["is_error"]:
                    results.append(result_of(call, [{"type": "text", "text": "Not played."}], True))
                    continue
                results.append(await play(desktop, call))
                if call.name == "finish" and not results[-1]["is_error"]:
                    return
            if not results:
                return
            messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    asyncio.run(main(sys.argv[1]))
