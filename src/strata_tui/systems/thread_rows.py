"""The rows by which a record or a handoff names its threads."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from strata_tui.documents.dates import find_date
from strata_tui.documents.regex import regex
from strata_tui.documents.text import one_line
from strata_tui.model.thread import SUPERSEDED, Thread

# Nested rows are read as part of the row above, after a semicolon.
_ROW = regex(
    r"(?:branch (?P<own>\S+?)|(?P<name>\S+?)(?: · on (?P<branch>\S+?))?)"
    r" · (?:(?P<day>\d{4}-\d\d-\d\d)(?: (?P<time>\d\d:\d\d))?|undated)(?P<ended> · ended)?"
    r"(?: · sessions? (?P<sessions>[^;]+))?(?:; Goal: (?P<goal>.*?))?(?:; State: (?P<state>.*))?"
)

# Each text with its thread.
Said = Sequence[tuple[str, str]]


def thread_in(row: str) -> Thread | None:
    """The thread that a row names, if it is one of ours."""
    if not (match := _ROW.fullmatch(row)):
        return None
    found = match.groupdict("")
    return Thread(
        found["own"] or found["name"],
        found["own"] or found["branch"],
        tuple(filter(None, found["sessions"].split(", "))),
        find_date(found["day"]).day,
        found["goal"],
        found["state"],
        found["time"],
        bool(found["ended"]),
    )


def as_told(thread: Thread, goals: Said, outcomes: Said) -> Thread:
    """With the goal and state that a file's own lines give it, where it has none."""
    own = [text for name, text in goals if name == thread.name]
    said = [t for name, t in outcomes if name == thread.name and not t.startswith(SUPERSEDED)]
    return replace(
        thread, goal=thread.goal or "".join(own[-1:]), state=thread.state or " ".join(said)
    )


def thread_rows(threads: Iterable[Thread], goals: Said = (), outcomes: Said = ()) -> list[str]:
    """A row for each, and below it what the file's own lines do not say."""
    lines = []
    for thread in threads:
        told = as_told(Thread(thread.name), goals, outcomes)
        facts = (
            f"branch {thread.name}" if thread.is_branch else thread.name,
            f"on {thread.branch}" if thread.branch and not thread.is_branch else "",
            f"{thread.day} {thread.time}" if thread.day else "undated",
            "ended" * thread.is_ended,
            f"session{'s' * (len(thread.sessions) > 1)} {', '.join(thread.sessions)}"
            * bool(thread.sessions),
        )
        lines.append(f"- {' · '.join(map(one_line, filter(None, facts)))}")
        for label, text, said in (
            ("Goal", thread.goal, told.goal),
            ("State", thread.state, told.state),
        ):
            lines += [f"  - {label}: {one_line(text)}"] if text not in ("", said) else []
    return lines
