import asyncio
import io
import json
import os
import random
import signal
import subprocess
import tracemalloc

from mcp import Client, StdioServerParameters
from mcp_support import FACT, ids_in, waiting
from recall_support import note
from support import PROGRAM

from strata_tui.mcp.wire import LONGEST_MESSAGE, Overlong, read_message


async def test_the_sdks_client_uses_every_tool(project):
    note(project, "Round per line", "`totals.py` rounds invoices per line.")
    # Started in the home folder, so only the variable names the project.
    environ = {**os.environ, "CLAUDE_PROJECT_DIR": str(project.root)}
    started = StdioServerParameters(command=PROGRAM[0], args=[*PROGRAM[1:], "mcp"], env=environ)
    async with Client(started) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            return "error " * result.is_error + result.content[0].text

        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        found, of_file = await asyncio.gather(
            call("search", query="invoices"), call("file", path="totals.py")
        )
        assert ids_in(found) == ids_in(of_file)
        assert "rounds invoices" in await call("read", id=ids_in(found)[0])
        assert (await call("search", words="x")).startswith("error Bad arguments")
        assert (await call("propose", **FACT)).startswith("Proposed")

    assert [n for n, t in tools.items() if t.annotations.read_only_hint] == [
        "search",
        "read",
        "file",
    ]
    assert {n: t.meta for n, t in tools.items() if t.meta} == {
        "search": {"anthropic/alwaysLoad": True}
    }
    assert tools["search"].input_schema["required"] == ["query"]
    assert waiting(project) == [FACT["text"]]


def test_it_goes_on_after_an_unknown_request_and_prints_only_the_protocol(project):
    project.write(project.vault / "broken.md", b"\x00\x01\x02")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*PROGRAM, "mcp", "--read-only"], cwd=project.root, **pipes) as server:

        def request(method, **params):
            asked = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
            print(json.dumps(asked), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())

        modern = {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}
        assert request("server/discover", _meta=modern)["error"]["code"] == -32601
        client = {"name": "codex", "version": "1"}
        hello = request(
            "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client
        )
        assert "`search`" in hello["result"]["instructions"]
        refusal = request("tools/call", name="search", arguments={"query": "x" * 3_000_000})
        assert refusal["id"] == "tools/call" and "1,048,576 bytes" in refusal["error"]["message"]
        assert not request("tools/call", name="search", arguments={"query": "x"})["result"][
            "isError"
        ]
        assert request("tools/call", name="propose", arguments=FACT)["result"]["isError"]

        server.terminate()
        assert (server.wait(60), server.stdout.read()) == (-signal.SIGTERM, "")


def test_it_ends_when_its_client_does(project):
    done = subprocess.run([*PROGRAM, "mcp"], input=b"", capture_output=True, cwd=project.root)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_an_overlong_message_keeps_its_id_and_spares_the_next():
    for seed in range(40):
        chance = random.Random(seed)
        own = chance.choice([0, chance.randrange(10**9), "call-7", None])
        size = chance.randint(1, 2) * LONGEST_MESSAGE - chance.randint(-3, 3) * 20
        arguments = chance.sample([("id", "decoy"), ("pad", "é}" * 9 + "x" * size)], 2)
        keys = [("jsonrpc", "2.0"), ("method", "m"), ("params", dict(arguments))]
        keys += [("id", own)] * (own is not None)
        line = json.dumps(dict(chance.sample(keys, len(keys))), ensure_ascii=False)
        stream = io.BytesIO(f"{line}\nnext\n".encode())

        assert [read_message(stream) for _ in range(3)] == [Overlong(own), "next\n", ""], seed


def test_a_message_is_read_up_to_the_limit_and_no_more_is_held():
    longest = "x" * LONGEST_MESSAGE + "\n"
    stream = io.BytesIO(longest.encode() + b"x" * 40 * LONGEST_MESSAGE)
    assert read_message(stream) == longest

    tracemalloc.start()
    message, peak = read_message(stream), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert message == Overlong(None) and peak < 4 * LONGEST_MESSAGE
