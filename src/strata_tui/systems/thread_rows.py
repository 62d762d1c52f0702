"""Threads in a record or a handoff: the rows that name them, and the prefixes of their lines."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from strata_tui.documents.dates import find_date
from strata_tui.documents.regex import regex
from strata_tui.documents.text import one_line
from strata_tui.model.draft import SINGLE_TEXTS, Draft, Part
from strata_tui.model.thread import PAST, Thread, tagged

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


def implied_by(threads: Sequence[Thread]) -> str:
    """In a file about one thread, lines that name none belong to it."""
    return threads[0].name if len(threads) == 1 else ""


def filed(draft: Draft, threads: Sequence[Thread]) -> Draft:
    """The Draft as a file about these threads has it: with each line's thread before its text."""
    implied, entries = implied_by(threads), []
    for entry in draft.entries:
        # Only a step has to say that it has no thread: the thread is part of what it is.
        thread = entry.thread or ("" if entry.part is Part.NEXT_STEPS else implied)
        text = entry.text if entry.part is Part.FILES else tagged(thread, entry.text, implied)
        entries.append(replace(entry, text=text))
    return replace(draft, entries=entries)


def own_rows(draft: Draft, threads: Sequence[Thread]) -> list[str]:
    """The rows for a file that holds this Draft."""
    implied = implied_by(threads)
    said = ([(e.thread or implied, e.text) for e in draft.ticked(part)] for part in SINGLE_TEXTS)
    return thread_rows(threads, *said)


def as_told(thread: Thread, goals: Said, outcomes: Said) -> Thread:
    """With the goal and state that a file's own lines give it, where it has none."""
    own = [text for name, text in goals if name == thread.name]
    said = [text for name, text in outcomes if name == thread.name and text != thread.goal]
    said = [text for text in said if not text.startswith(PAST)]
    return replace(
        thread, goal=thread.goal or "".join(own[-1:]), state=thread.state or " ".join(said)
    )


def thread_rows(threads: Iterable[Thread], goals: Said = (), outcomes: Said = ()) -> list[str]:
    """A row for each, and below it what the file's own lines do not say."""
    lines = []
    for thread in threads:
        goal = as_told(Thread(thread.name), goals, ()).goal
        state = as_told(replace(thread, state=""), (), outcomes).state
        facts = (
            f"branch {thread.name}" if thread.is_branch else thread.name,
            f"on {thread.branch}" if thread.branch and not thread.is_branch else "",
            f"{thread.day} {thread.time}" if thread.day else "undated",
            "ended" * thread.is_ended,
            f"session{'s' * (len(thread.sessions) > 1)} {', '.join(thread.sessions)}"
            * bool(thread.sessions),
        )
        lines.append(f"- {' · '.join(map(one_line, filter(None, facts)))}")
        for label, text, said in (("Goal", thread.goal, goal), ("State", thread.state, state)):
            lines += [f"  - {label}: {one_line(text)}"] if text not in ("", said) else []
    return lines
