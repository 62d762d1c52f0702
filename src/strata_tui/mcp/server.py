"""The tools over stdin and stdout."""

from __future__ import annotations

import asyncio
import sys
from collections.abc import AsyncIterator
from importlib.metadata import version
from typing import Any, cast

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.runner import serve_loop
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from strata_tui.mcp.desk import Desk
from strata_tui.mcp.tools import INSTRUCTIONS, TOOLS, ToolEntry, call_tool
from strata_tui.mcp.wire import LONGEST_MESSAGE, Overlong, read_message


async def serve(desk: Desk) -> None:
    """Until the client closes stdin."""

    async def list_tools(_: object, __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_described(*each) for each in TOOLS.items()])

    async def call(_: object, asked: types.CallToolRequestParams) -> types.CallToolResult:
        # A first search may index for a while, and a ping must be answered meanwhile.
        text, failed = await asyncio.to_thread(call_tool, desk, asked.name, asked.arguments or {})
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)

    server = Server(
        "strata-tui",
        version=version("strata-tui"),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call,
    )

    async def lines() -> AsyncIterator[str]:
        while message := await asyncio.to_thread(read_message, sys.stdin.buffer):
            if isinstance(message, Overlong):
                await answers.send(_refusal(message))
            else:
                yield message

    # The SDK only iterates over its `stdin`, and would read a line of any length.
    async with stdio_server(cast(Any, lines())) as (requests, answers):
        # After `server/discover`, `Server.run` would refuse the `initialize` that Codex sends next.
        await serve_loop(server, requests, answers, lifespan_state={})


def _refusal(message: Overlong) -> SessionMessage:
    said = f"a message may have at most {LONGEST_MESSAGE:,} bytes"
    error = types.ErrorData(code=types.INVALID_REQUEST, message=said)
    return SessionMessage(types.JSONRPCError(jsonrpc="2.0", id=message.id, error=error))


def _described(name: str, tool: ToolEntry) -> types.Tool:
    return types.Tool(
        name=name,
        description=tool.description,
        input_schema=tool.schema,
        annotations=types.ToolAnnotations(
            read_only_hint=tool.only_reads, destructive_hint=False, open_world_hint=False
        ),
        _meta={"anthropic/alwaysLoad": True} if tool.is_always_loaded else None,
    )
