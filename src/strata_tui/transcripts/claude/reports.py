"""What subagents and teammates say to the agent, which the client files under the person's role."""

from __future__ import annotations

from collections.abc import Iterator

from strata_tui.model.session import Report, ToolCall
from strata_tui.transcripts.claude.prompts import inside, notices_in, without_reminders
from strata_tui.transcripts.claude.records import ContentBlock, Record
from strata_tui.transcripts.values import TEXT_KEPT, two_ends

AGENT_TOOLS = ("Task", "Agent")
_MESSAGE = "<teammate-message"
# The client's own lines at the end of a report.
_EPILOGUE = "\nagentId: "


def report_of(call: ToolCall, result: ContentBlock, record: Record) -> Report | None:
    """A subagent's answer. One that runs in the background answers later, in a notice."""
    if call.name not in AGENT_TOOLS or call.outcome != "ok":
        return None
    if record.result().get("status", "completed") != "completed":
        return None
    text = without_reminders(result.output()).partition(_EPILOGUE)[0].strip()
    return Report(two_ends(text, TEXT_KEPT), by="subagent") if text else None


def reports_in(text: str) -> Iterator[Report]:
    """Those in a message. A teammate's JSON only says that it is idle or done."""
    text = text.lstrip()
    for notice in notices_in(text):
        if said := inside(notice, "result"):
            yield Report(two_ends(said, TEXT_KEPT), by="subagent")
    for message in text.split(_MESSAGE)[1:] if text.startswith(_MESSAGE) else ():
        said = message.partition(">")[2].partition("</teammate-message>")[0].strip()
        if said and not said.startswith('{"'):
            yield Report(two_ends(said, TEXT_KEPT), by="team")
