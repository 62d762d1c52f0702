"""The MCP server's tools, called in the test's own process."""

import re

from strata_tui.host.workspace import open_workspace
from strata_tui.mcp.desk import Desk
from strata_tui.mcp.tools import call_tool

FACT = {"kind": "fact", "text": "Staging deploys use the blue cluster"}
NOTE = {"kind": "note", "text": "Round per line", "body": "Invoices do.", "category": "decision"}
DEAD_END = {"kind": "dead_end", "text": "Using npm", "why": "It rewrites the lock file"}


class Caller:
    """One session's server."""

    def __init__(self, project, read_only=False):
        self.desk = Desk(open_workspace(project.root, read_only=read_only))

    def ask(self, tool, **arguments):
        text, failed = call_tool(self.desk, tool, arguments)
        assert not failed, text
        return text

    def refusal(self, tool, **arguments):
        text, failed = call_tool(self.desk, tool, arguments)
        assert failed, text
        return text

    def ids(self, query, **more):
        return ids_in(self.ask("search", query=query, **more))


def ids_in(answer):
    return re.findall(r"^- ([mh]:\S+)", answer, re.MULTILINE)


def propose(project, *entries):
    return [Caller(project).ask("propose", **entry) for entry in entries]


def waiting(project):
    return [each["text"] for each in project.json("status")["proposals"]]
