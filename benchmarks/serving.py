"""What a running session asks of us besides the hooks: the status line and the MCP server."""

import json
import subprocess
import sys
import time
from functools import partial
from statistics import median

from benchmarks.machines import STRATA
from benchmarks.processes import run


def serving(bench, machine):
    """As for the hooks, all the notes are this project's."""
    own = bench.scratch().with_notes_of(machine).close()
    yield from _status_line(bench, own)
    yield from _server(bench, own, machine.query)


def _status_line(bench, machine):
    floor = partial(run, [sys.executable, "-c", "import json"], machine)
    transcript = machine.session("growing", 40)
    given = {"session_id": transcript.id, "cwd": str(machine.project)}

    def after_a_message():
        transcript.run("pytest -q", "12 passed")
        return run([STRATA, "statusline"], machine, json.dumps(given))

    def after_a_change():
        with (machine.project / "STRATA.md").open("a") as handoff:
            handoff.write("\n")
        return after_a_message()

    run([STRATA, "recall", machine.request], machine)
    for event in ("SessionStart", "UserPromptSubmit"):
        asked = given | {"hook_event_name": event, "prompt": machine.request}
        run([STRATA, "hook"], machine, json.dumps(asked))
    after_a_message()
    yield bench.compare("`statusline`", after_a_message, floor, rounds=bench.rounds * 5)
    yield bench.compare("`statusline`, after an outside edit", after_a_change, floor)


def _server(bench, machine, query):
    run([STRATA, "index"], machine)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [STRATA, "mcp"], cwd=machine.project, env=machine.environ, **pipes
    ) as mcp:

        def seconds(method, **params):
            began = time.perf_counter()
            asked = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            print(json.dumps(asked), file=mcp.stdin, flush=True)
            if json.loads(answer := mcp.stdout.readline())["result"].get("isError"):
                raise RuntimeError(answer)
            return time.perf_counter() - began

        client = {"name": "benchmark", "version": "1"}
        start = seconds(
            "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client
        )
        search = partial(seconds, "tools/call", name="search", arguments={"query": query})
        first, later = search(), median(search() for _ in range(bench.rounds))
    for job, taken in {"start": start, "first search": first, "later search": later}.items():
        yield f"`mcp`, {job}", f"{taken * 1000:,.0f} ms", "", ""
