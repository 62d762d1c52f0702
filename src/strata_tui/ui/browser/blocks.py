"""A conversation cut into the blocks that the cursor walks over. Nothing here is styled yet."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal

from msgspec import Struct

from strata_tui.documents.text import clip, count, one_line
from strata_tui.model.session import Compaction, Event, Prompt, Report, Tool, ToolCall
from strata_tui.sessions.as_markdown import call_line, speaker_of, words_of
from strata_tui.sessions.catalog import ListedSession, SessionText
from strata_tui.ui.pages.markdown.stretches import lead_after

Form = Literal["markdown", "typed", "fold", "call", "command", "output"]
# A block is wrapped whole, between two keys.
_MOST_LINES, _MOST_CHARACTERS = 16, 1_500
_FENCES = ("```", "~~~")
_FAILURES = ("failed", "slip")


class Block(Struct, gc=False):
    """A paragraph, a call, or the line of a fold. An event's texts join up to what it said."""

    form: Form
    text: str
    event: Event
    # The id of the transcript that holds it, and its turn there.
    session: str = ""
    turn: int = 0
    # Set where another speaker takes over.
    speaker: str = ""
    labels: Sequence[str] = ()
    # Of a fold, how many of the next blocks it holds. Of those, how far back the fold is.
    holds: int = 0
    fold_back: int = 0
    # The last block ended in the middle of a paragraph.
    goes_on: bool = False
    # What reopens the code or the table that it begins in.
    lead: str = ""


class Spot(Struct, frozen=True):
    """Where to open a conversation. `words` are highlighted, and choose among an event's blocks."""

    session: str
    turn: int = 0
    uuid: str = ""
    words: tuple[str, ...] = ()
    passage: str = ""


def blocks_of(listed: ListedSession, text: SessionText) -> list[Block]:
    """In order. A fold comes before what it holds."""
    blocks: list[Block] = []
    agent, folder = listed.session.agent, listed.session.cwd
    session, turn, heading, run = listed.id, 0, ("", list[str]()), list[Block]()

    def end_run() -> None:
        if run:
            blocks.extend(_folded(_summary(run), run))
            run.clear()

    for place, event in enumerate(text.events):
        # A subagent's edits have no turn of their own.
        session, turn = text.part_starts.get(place, session), event.turn or turn
        labels, speaker = text.labels_of(event), speaker_of(event, agent)
        calls = list(_call(event, folder)) if isinstance(event, ToolCall) else []
        said = _said(event)
        for block in (*calls, *said):
            block.session, block.turn, block.labels = session, turn, labels
        is_new = heading != (speaker, labels) or isinstance(event, Prompt | Report)
        if is_new and (calls or said):
            end_run()
            heading, (calls or said)[0].speaker = (speaker, labels), speaker
        run += calls
        if said:
            end_run()
            blocks += said
    end_run()
    return blocks


def _said(event: Event) -> list[Block]:
    """What is long, and is not the person's or the agent's own word, is folded."""
    words = words_of(event)
    pasted = event.pasted if isinstance(event, Prompt) else ""
    if pasted.count("\n") >= _MOST_LINES or len(pasted) > _MOST_CHARACTERS:
        summary = f"pasted, {count(pasted.count(chr(10)) + 1, 'line')}"
        typed = _paragraphs(words.removesuffix(pasted), "typed", event)
        return [*typed, *_folded(summary, list(_paragraphs(pasted, "typed", event)))]
    is_typed = isinstance(event, Prompt) and not event.plan
    blocks = list(_paragraphs(words, "typed" if is_typed else "markdown", event))
    if isinstance(event, Report | Compaction) and len(blocks) > 1:
        return _folded(clip(one_line(blocks[0].text), 80), blocks)
    return blocks


def _call(call: ToolCall, folder: str) -> Iterator[Block]:
    is_command = call.kind is Tool.SHELL and call.command.strip()
    first, *rest = _paragraphs(
        call.command if is_command else call_line(call, folder) or "?", "command", call
    )
    first.form = "call"
    yield from (first, *rest)
    if call.outcome in _FAILURES:
        yield from _paragraphs(call.output, "output", call)


def _summary(run: Sequence[Block]) -> str:
    calls = [b.event for b in run if b.form == "call" and isinstance(b.event, ToolCall)]
    files = list(dict.fromkeys(call.path.rpartition("/")[2] for call in calls if call.is_edit))
    edited = ", ".join(files) if len(files) <= 2 else count(len(files), "file")
    failed = sum(call.outcome in _FAILURES for call in calls)
    parts = (
        count(len(calls), "action"),
        edited and f"edited {edited}",
        failed and f"{failed} failed",
    )
    return " · ".join(part for part in parts if part)


def _folded(summary: str, held: list[Block]) -> list[Block]:
    if not held:
        return []
    first = held[0]
    fold = Block(
        "fold", summary, first.event, first.session, first.turn, first.speaker, first.labels
    )
    fold.holds, first.speaker = len(held), ""
    for back, block in enumerate(held, 1):
        block.fold_back = back
    return [fold, *held]


def _paragraphs(text: str, form: Form, event: Event) -> Iterator[Block]:
    """Fenced code stays together, as far as the limits allow."""
    lines: list[str] = []
    size, is_fenced, lead, has_ended, goes_on = 0, False, "", False, False
    for line in _short_lines(text.strip("\n")) if text.strip() else ():
        is_blank = line.isspace()
        if (has_ended and not is_blank) or len(lines) >= _MOST_LINES or size > _MOST_CHARACTERS:
            yield (block := Block(form, "".join(lines), event, goes_on=goes_on, lead=lead))
            goes_on = not lines[-1].isspace()
            is_cut = form == "markdown" and (is_fenced or goes_on)
            lead = lead_after(lead + block.text, line[0]) if is_cut else ""
            lines, size, has_ended = [], 0, False
        lines.append(line)
        size += len(line)
        if form == "markdown" and line.lstrip().startswith(_FENCES):
            has_ended, is_fenced = is_fenced, not is_fenced
        has_ended |= is_blank and not is_fenced and form in ("markdown", "typed")
    if lines:
        yield Block(form, "".join(lines), event, goes_on=goes_on, lead=lead)


def _short_lines(text: str) -> Iterator[str]:
    for line in text.splitlines(keepends=True):
        while len(line) > _MOST_CHARACTERS:
            cut = line.rfind(" ", 0, _MOST_CHARACTERS) + 1 or _MOST_CHARACTERS
            yield line[:cut]
            line = line[cut:]
        yield line


def markdown_of(blocks: Sequence[Block]) -> str:
    """A passage in its own words, with calls and their output as code."""

    def source(block: Block) -> tuple[int, str]:
        kind = {"call": "command", "command": "command", "output": "output"}.get(block.form, "")
        return id(block.event), kind

    pieces = []
    for (_, kind), group in groupby((b for b in blocks if b.form != "fold"), source):
        said = "".join(block.text for block in group).strip("\n")
        fence = "`" * max(3, 1 + max(map(len, re.findall("`+", said)), default=0))
        pieces.append(f"{fence}\n{said}\n{fence}" if kind else said)
    return "\n\n".join(pieces)


def place_of(spot: Spot, blocks: Sequence[Block], is_complete: bool) -> int | None:
    """None if it is not among these. A record that is gone gives way to its turn."""
    if spot.uuid:
        own = [n for n, b in enumerate(blocks) if spot.uuid in (b.event.uuid, b.event.copy_of)]
        if own or not is_complete:
            return max(own, key=lambda n: _likeness(blocks[n], spot), default=None)
    in_turn = [n for n, b in enumerate(blocks) if b.turn == spot.turn and "rewound" not in b.labels]
    # A fork's early turns are shown from its original.
    fallback = in_turn[0] if in_turn and is_complete else None
    return next((n for n in in_turn if blocks[n].session == spot.session), fallback)


def _likeness(block: Block, spot: Spot) -> tuple[bool, int, bool]:
    said = block.text.strip()
    is_same = said[:80] in spot.passage or spot.passage[:80] in said
    return block.form != "fold", sum(word in said.lower() for word in spot.words), is_same
