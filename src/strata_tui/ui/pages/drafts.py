"""Pages of a close in the making: an entry with its source, and a session's offline Draft."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from rich.text import Text
from textual.message_pump import MessagePump

from strata_tui.model.draft import Entry, Part
from strata_tui.sessions.closed import read_marks
from strata_tui.sessions.unclosed import Backlog, Unclosed
from strata_tui.ui.pages.markdown.inline import inline
from strata_tui.ui.pages.markdown.stretches import markdown_lines
from strata_tui.ui.pages.page import (
    Line,
    Page,
    blank,
    bullet,
    callout,
    facts,
    heading,
    page_of,
    prose,
)
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import joined, plain, veiled

_MOST_FILES_SHOWN = 12


def detail_label(name: str) -> str:
    """A detail's name for people."""
    return name.replace("_", " ").capitalize()


def entry_page(entry: Entry, remarks: Sequence[str] = ()) -> Page:
    """The entry in full, why to look twice, and the words or the commit that it came from."""
    lines = [Line(inline(veiled(entry.text), "bold"))]
    for remark in (*([f"Check it: {entry.doubt}."] if entry.doubt else []), *remarks):
        lines += [blank(), *callout("", prose(remark), "warning")]
    details = {name: veiled(value) for name, value in entry.details.items() if value}
    body, _ = details.pop("body", ""), details.pop("title", "")
    if entry.part is Part.PREFERENCES:
        details["scope"] = "this project" if details.get("scope") else "all your projects"
    lines += [blank()] * bool(details)
    lines += facts({detail_label(n): inline(v.replace("\n", ", ")) for n, v in details.items()})
    lines += [blank(), *markdown_lines(body)] if body else []
    if entry.source and (entry.proposed or not (entry.quote or entry.excerpt)):
        lines += [blank(), *prose(f"From {entry.source}", "muted")]
    elif entry.source:
        lines += heading(f"From {entry.source}")
        if entry.by_claude and entry.quote:
            lines += [*callout("", prose(f"“{veiled(entry.quote)}”", "italic")), blank()]
        lines += prose(veiled(entry.excerpt), "muted")
    return page_of(f"entry {id(entry)}", entry.part.label, lines)


def draft_lines(entries: Sequence[Entry]) -> Iterator[Line]:
    """The ticked entries, part by part, after an empty line."""
    for part in Part:
        said = [veiled(e.sentence()) for e in entries if e.part is part and e.ticked]
        if part is Part.FILES and len(said) > _MOST_FILES_SHOWN:
            said[_MOST_FILES_SHOWN:] = [f"and {len(said) - _MOST_FILES_SHOWN} more"]
        if said:
            yield from heading(part.label)
            yield from (bullet(inline(text)) for text in said)


class SessionPages:
    """Reads one transcript at a time on a thread, and keeps the last few pages."""

    def __init__(self, owner: MessagePump, on_ready: Callable[[], object]) -> None:
        self._owner, self._on_ready = owner, on_ready
        self._drafts: dict[tuple[str, int], list[Line]] = {}
        self._is_reading = False

    def page(self, unclosed: Unclosed, backlog: Backlog) -> Page:
        """The page as far as it is known. `on_ready` is called when there is more."""
        session, key = unclosed.session, (unclosed.id, unclosed.session.size)
        if key not in self._drafts and not self._is_reading:
            self._read(unclosed, backlog, key)
        state = "went on after its close" if unclosed.start else "not closed"
        state = "harvested" if unclosed.is_harvested else state
        when = f"{session.started:%a %d %b %Y, %H:%M}-{session.last_active:%H:%M}"
        running = ", may be running" * unclosed.may_be_running
        about: dict[str, str | Text] = {
            "Branch": plain(session.branch, "thread"),
            "When": when,
            "State": joined(state, (running, "warning")),
        }
        waiting = [blank(), *prose("Reading the transcript…", "muted")]
        lines = [*facts(about), *self._drafts.get(key, waiting)]
        return page_of(f"session {unclosed.id}", f"Session {unclosed.id[:8]}", lines)

    def _read(self, unclosed: Unclosed, backlog: Backlog, key: tuple[str, int]) -> None:
        shell = shell_of(self._owner)
        workspace = shell.workspace

        def read() -> list[Line]:
            from strata_tui.close.evidence import session_evidence

            found = session_evidence(workspace, unclosed, backlog.all, read_marks(workspace))
            return list(draft_lines(found.entries))

        def keep(lines: list[Line]) -> None:
            self._drafts = {**dict(list(self._drafts.items())[-30:]), key: lines}
            self._is_reading = False
            self._on_ready()

        self._is_reading = True
        shell.jobs.start(
            self._owner, "session", read, keep, lambda e: keep([*prose(str(e), "error")])
        )
