"""Commands in the background. Their calls succeed at once, and a later message tells their end."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct

from strata_tui.documents.regex import regex
from strata_tui.model.session import ToolCall
from strata_tui.transcripts.claude.prompts import inside, notices_in
from strata_tui.transcripts.claude.records import Record
from strata_tui.transcripts.values import as_text

_STARTED = regex(r"Command .{0,80}?background.{0,20}? \(?(?:with )?ID: (\w+)")
_EXIT_CODE = regex(r"exit code (\d{1,3})\)?$")
_PIPE = regex(r"(?<!\|)\|(?!\|)")


class Ending(Struct):
    """Older clients name only the task, and not the call that started it."""

    call: str
    task: str
    failed: bool
    output: str

    def complete(self, call: ToolCall) -> None:
        """A pipe exits as its last command does, and here no output says more."""
        if self.failed:
            call.outcome, call.output = "failed", self.output
        elif not _PIPE.search(call.command):
            call.outcome, call.output = "ok", ""


def task_started(output: str, record: Record) -> str:
    """The task's id, if the agent, the person or a timeout sent a command to the background."""
    if b'"backgroundTaskId"' in bytes(record.tool_use_result):
        return as_text(record.result().get("backgroundTaskId"))
    return match[1] if output.startswith("Command ") and (match := _STARTED.match(output)) else ""


def endings_in(text: str) -> Iterator[Ending]:
    """The ends that a message reports. A command that was stopped neither passed nor failed."""
    for notice in notices_in(text):
        status, summary = inside(notice, "status"), inside(notice, "summary")
        code = int(match[1]) if (match := _EXIT_CODE.search(summary)) else None
        failed = status == "failed" or bool(code)
        if status in ("completed", "failed"):
            said = f"Exit code {code or 'unknown'}\nIt failed in the background"
            yield Ending(inside(notice, "tool-use-id"), inside(notice, "task-id"), failed, said)
