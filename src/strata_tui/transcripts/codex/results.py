"""What a tool's output says of how it went. Codex has no flag for that, only words."""

from __future__ import annotations

from typing import NamedTuple

from strata_tui.documents.json_objects import object_in
from strata_tui.documents.regex import regex
from strata_tui.model.session import Outcome
from strata_tui.transcripts.values import as_text

_OUTPUT = "\nOutput:\n"
_EXIT = regex(r"(?m)^(?:Exit code:|Process exited with code) (-?\d{1,10})$")
_RUNNING = regex(r"(?m)^Process running with session ID (\d+)$")
_REFUSAL = regex(r"rejected by user|blocked by PreToolUse hook|^aborted by user")
_HEADER_LENGTH = 400


class Result(NamedTuple):
    """With neither an exit code nor a process, the command never ran."""

    printed: str = ""
    exit_code: int | None = None
    # The id under which it is still running.
    process: str = ""
    is_refusal: bool = False

    @property
    def outcome(self) -> Outcome:
        if self.exit_code is not None:
            return "failed" if self.exit_code else "ok"
        return "refused" if self.is_refusal else "slip"


def result_of(output: str) -> Result:
    """Only the header is believed, since a command can print anything."""
    wrapped = object_in(output) if output.startswith("{") else {}
    if isinstance(about := wrapped.get("metadata"), dict) and type(about.get("exit_code")) is int:
        return Result(as_text(wrapped.get("output")), about["exit_code"])
    header, _, printed = output.partition(_OUTPUT)
    header = header[:_HEADER_LENGTH]
    if exited := _EXIT.search(header):
        return Result(printed, int(exited[1]))
    if running := _RUNNING.search(header):
        return Result(printed, process=running[1])
    # The rest is the client's or a hook's, and not kept.
    return Result(is_refusal=bool(_REFUSAL.search(header)))


def patch_outcome(output: str) -> Outcome:
    """A patch that does not apply is the model's slip, and says nothing about the project."""
    result = result_of(output)
    if result.outcome == "ok" or "Success. Updated the following" in output[:_HEADER_LENGTH]:
        return "ok"
    return "refused" if result.is_refusal else "slip"
