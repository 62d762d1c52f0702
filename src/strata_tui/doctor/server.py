"""Whether the MCP server answers through its registered command."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from strata_tui.doctor.children import ChildOutput, NoAnswerError, run_child
from strata_tui.doctor.diagnosis import Diagnosis
from strata_tui.doctor.installation import Installation, Launch
from strata_tui.documents.json_objects import object_in
from strata_tui.setup.server import SERVER

_GREETING = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "strata-tui doctor", "version": "1"},
}
# No tool is called: a search would index the sessions, and keep copies of them.
_MESSAGES: tuple[dict[str, Any], ...] = (
    {"id": 1, "method": "initialize", "params": _GREETING},
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/list"},
)


def check_servers(installation: Installation) -> Iterator[Diagnosis]:
    check, servers = installation.named("server"), installation.servers
    if not servers and installation.hooks:
        # The first release had none, and its installation is sound.
        yield Diagnosis(check, "info", "it is not registered", f"to add it, {installation.remedy}")
    if len(servers) > 1:
        said = f"it runs twice, as {' and '.join(each.file for each in servers)}"
        remedy = f"take one out with {installation.agent} mcp remove NAME"
        yield Diagnosis(check, "failed", said, remedy)
    for launch in servers:
        if launch.refusal:
            remedy = f"take that entry out, and {launch.remedy}"
            yield Diagnosis(check, "unchecked", launch.refusal, remedy)
            continue
        try:
            tools = _tools_of(installation, launch)
        except NoAnswerError as error:
            yield Diagnosis(check, "failed", f"{launch.file} does not work: {error}", launch.remedy)
        else:
            yield Diagnosis(check, "passed", f"{launch.file} offers {', '.join(tools)}")


def _tools_of(installation: Installation, launch: Launch) -> list[str]:
    given = "".join(json.dumps({"jsonrpc": "2.0", **each}) + "\n" for each in _MESSAGES)
    output = run_child(
        launch.words, launch.environ, installation.folder, given, until=lambda o: 2 in _results(o)
    )
    with suppress(LookupError, TypeError):
        results = _results(output)
        tools = [str(tool["name"]) for tool in results[2]["tools"]]
        if results[1]["serverInfo"]["name"] == SERVER and "search" in tools:
            return tools
    raise NoAnswerError(output.complaint or "it did not answer as our server does")


def _results(output: ChildOutput) -> dict[int, Any]:
    messages = map(object_in, output.out.split("\n"))
    return {m["id"]: m.get("result") for m in messages if m.get("id") in (1, 2)}
