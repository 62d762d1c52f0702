"""Which skills a session ran and which instruction files it was given, with its subagents."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from strata_tui.documents.json_objects import object_in
from strata_tui.transcripts.claude.subagents import subagent_files
from strata_tui.transcripts.lines import LineStream
from strata_tui.transcripts.values import as_text, objects_in

_SIGNS = (b'"Skill"', b"<command-name>", b'"nested_memory"')


class Uses(Struct):
    """`skills` also has the client's own slash commands, which a transcript does not set apart."""

    skills: set[str] = set()
    # The paths of rules that arrived when a matching file was touched.
    rules: set[str] = set()


class _UseLines(LineStream[dict[str, Any]]):
    def _decode(self, line: bytes) -> tuple[Sequence[dict[str, Any]], bool]:
        record = object_in(line)
        return [record], bool(record)


def read_uses(transcript: Path) -> Uses:
    """Only the few lines that can tell are decoded."""
    uses = Uses()
    for path in (transcript, *subagent_files(transcript)):
        for records in _UseLines(path).lines(wanted=lambda line: any(s in line for s in _SIGNS)):
            for record in records:
                uses.skills.update(_skills_in(record))
                attached = objects_in([record.get("attachment")])
                uses.rules.update(
                    as_text(a.get("path")) for a in attached if a.get("type") == "nested_memory"
                )
    return uses


def _skills_in(record: dict[str, Any]) -> Iterator[str]:
    for message in objects_in([record.get("message")]):
        content = message.get("content")
        for block in objects_in([{"text": content}] if isinstance(content, str) else content):
            text = as_text(block.get("text"))
            if block.get("name") == "Skill":
                yield from (
                    as_text(i.get("skill")).lstrip("/") for i in objects_in([block.get("input")])
                )
            elif record.get("type") == "user" and text.startswith("<command-"):
                yield from re.findall(r"<command-name>/?([^<]+)<", text)[:1]
