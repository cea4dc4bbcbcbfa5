"""An agent for `rea eval` on any server with OpenAI's chat completions and tool calls, such as vLLM.

pip install openai mcp
export OPENAI_BASE_URL=http://localhost:8000/v1 OPENAI_API_KEY=unused
rea eval built/bundle --agent 'python examples/openai_agent.py MODEL' --output results
"""

import asyncio
import json
import os
import sys

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import ImageContent, TextContent
from openai import AsyncOpenAI
from openai.types.chat import ChatCompletionMessageParam, ChatCompletionToolParam

# Servers limit the pictures in one request.
KEPT_PICTURES = 3


async def play(desktop: Client, name: str, arguments: str) -> tuple[str, list[str], bool]:
    """The answer's text, its pictures, and whether the call failed."""
    try:
        given = dict(json.loads(arguments or "{}"))
    except (ValueError, TypeError):
        return "The arguments are not a JSON object.", [], True
    answer = await desktop.call_tool(name, given)
    text = "\n".join(part.text for part in answer.content if isinstance(part, TextContent))
    return text, [part.data for part in answer.content if isinstance(part, ImageContent)], answer.is_error


async def main(model: str) -> None:
    headers = {"Authorization": f"Bearer {os.environ['REA_MCP_TOKEN']}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=None, trust_env=False) as http,
        Client(streamable_http_client(os.environ["REA_MCP_URL"], http_client=http)) as desktop,
        AsyncOpenAI() as server,
    ):
        tools: list[ChatCompletionToolParam] = [
            {
                "type": "function",
                "function": {"name": tool.name, "description": tool.description or "", "parameters": tool.input_schema},
            }
            for tool in (await desktop.list_tools()).tools
        ]
        messages: list[ChatCompletionMessageParam] = [
            {"role": "system", "content": desktop.instructions or ""},
            {"role": "user", "content": os.environ["REA_PROMPT"]},
        ]
        pictures_at: list[int] = []
        while True:
            reply = (
                (await server.chat.completions.create(model=model, tools=tools, messages=messages)).choices[0].message
            )
            calls = [call for call in reply.tool_calls or [] if call.type == "function"]
            if not calls:
                return
            messages.append(json.loads(reply.model_dump_json(exclude_none=True)))
            seen: list[str] = []
            for call in calls:
                text, pictures, failed = await play(desktop, call.function.name, call.function.arguments)
                if call.function.name == "finish" and not failed:
                    return
                messages.append({"role": "tool", "tool_call_id": call.id, "content": text})
                seen += pictures
            # A tool's message cannot hold a picture, so the last one follows as the user's.
            if seen:
                url = f"data:image/png;base64,{seen[-1]}"
                pictures_at.append(len(messages))
                messages.append({"role": "user", "content": [{"type": "image_url", "image_url": {"url": url}}]})
            if len(pictures_at) > KEPT_PICTURES:
                messages[pictures_at.pop(0)] = {"role": "user", "content": "An earlier screen was here."}


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    asyncio.run(main(sys.argv[1]))
