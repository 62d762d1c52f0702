"""List the points that came up on three or more dates."""

from __future__ import annotations

from collections.abc import Iterator

from strata_tui.cli.invocation import Invocation, warn
from strata_tui.notes.patterns import Pattern, find_patterns
from strata_tui.transcripts.readers import list_sessions


def run(call: Invocation) -> int:
    sessions, errors = list_sessions(call.workspace)
    for error in errors:
        warn(str(error))
    patterns = find_patterns(call.workspace, call.memory(), sessions)
    value = [
        {
            "text": pattern.text,
            "dates": pattern.dates,
            "evidence": [{"text": m.text, "date": m.day, "path": m.path} for m in pattern.mentions],
        }
        for pattern in patterns
    ]
    call.answer(value, _lines(patterns))
    return 0


def _lines(patterns: list[Pattern]) -> Iterator[str]:
    for pattern in patterns:
        yield f"{pattern.text} ({len(pattern.dates)} days)"
        yield from (f"  {mention.day}  {mention.text}" for mention in pattern.mentions)
    yield (
        "The wizard promotes them: strata-tui close"
        if patterns
        else "Nothing has come up on three dates yet."
    )
