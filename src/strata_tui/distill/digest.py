"""A session as lines for a model: all that was said, whole, and a little of what was run."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.documents.text import sentences, short_digest
from strata_tui.model.session import (
    Compaction,
    Conversation,
    Event,
    Prompt,
    PullRequest,
    Reply,
    Tool,
    ToolCall,
)
from strata_tui.scan.scrubbing import abridged

# In characters. One call reads one part.
LONGEST_PART = 150_000
MOST_PARTS = 8
_WHOLE = 40_000
_LONGEST_PASTE = 12_000
_LONGEST_LEAD_IN = 100
# For a turn's heading, and the indent of a text's later lines.
_OVERHEAD = 20
PERSON = "PERSON"
_APPROVED, _UNAPPROVED = "APPROVED PLAN", "PLAN, NOT APPROVED"


class Passage(Struct, frozen=True):
    """`key` knows its event again. A line without text is not sent, but counts as read."""

    key: str
    turn: int
    label: str = ""
    text: str = ""
    limit: int = _WHOLE

    @property
    def size(self) -> int:
        return min(len(self.text), self.limit) + len(self.label) + _OVERHEAD if self.text else 0

    @property
    def is_persons(self) -> bool:
        return self.label.startswith(PERSON)

    @property
    def is_plan(self) -> bool:
        return self.label in (_APPROVED, _UNAPPROVED)

    @property
    def is_said(self) -> bool:
        """Whether it is words, and not a tool's doing."""
        return bool(self.text) and self.limit >= _LONGEST_PASTE


def lines_of(conversation: Conversation, agent: str = "Claude") -> list[Passage]:
    """In order, and not yet scanned."""
    lines: list[Passage] = []
    events, seen = conversation.events, set[tuple[int, str, str]]()
    for event, following in zip_longest(events, events[1:]):
        silent = Passage(_key_of(event), max(event.turn, 1))
        lines.append(silent)
        for label, text, limit in _told_by(event, following, agent.upper()):
            if label != "EDITED" or (silent.turn, label, text) not in seen:
                seen.add((silent.turn, label, text[:300]))
                lines.append(replace(silent, label=label, text=text, limit=limit))
    if lines and (paths := "\n".join(dict.fromkeys(c.path for c in conversation.delegated))):
        lines.append(replace(lines[-1], label="EDITED BY ITS AGENTS", text=paths, limit=2_000))
    return lines


def _key_of(event: Event) -> str:
    # A call that has been answered since is news.
    said = event.outcome if isinstance(event, ToolCall) else ""
    name = event.uuid or f"{event.time} {getattr(event, 'text', '')[:80]}"
    return short_digest(ascii((name, said)).encode(), 10)


def _told_by(event: Event, following: Event | None, agent: str) -> Iterator[tuple[str, str, int]]:
    if isinstance(event, Prompt) and not event.is_housekeeping:
        label = f"{PERSON}, interrupting" if event.interjected else PERSON
        if text := f"{event.command} {event.text}".strip():
            yield _APPROVED if event.plan else label, text, _WHOLE
        if event.pasted:
            yield "PASTED", event.pasted, _LONGEST_PASTE
    elif isinstance(event, Reply):
        if not (isinstance(following, ToolCall) and _is_lead_in(event.text)):
            yield agent, event.text, _WHOLE
    elif isinstance(event, Compaction):
        # It knows what was read and edited, which the lines before it do not show.
        yield "SUMMARY SO FAR", event.text, _WHOLE
    elif isinstance(event, PullRequest):
        yield "PULL REQUEST", event.url or event.number, 300
    elif isinstance(event, ToolCall):
        yield from _done(event, agent)
        if event.comment:
            yield f"{PERSON}, refusing that", event.comment, _WHOLE


def _is_lead_in(text: str) -> bool:
    """One short sentence before a call only announces it."""
    return len(text) <= _LONGEST_LEAD_IN and "\n" not in text and len(sentences(text)) < 2


def _done(call: ToolCall, agent: str) -> Iterator[tuple[str, str, int]]:
    if call.kind is Tool.PLAN and call.plan:
        yield _APPROVED if call.outcome == "ok" else _UNAPPROVED, call.plan, _WHOLE
    elif call.outcome == "refused":
        yield "NOT ALLOWED TO RUN", call.command or call.path or call.name, 400
    elif call.outcome == "failed":
        yield "FAILED", f"{call.command}\n{call.output}", 1_200
    elif call.kind is Tool.SHELL and call.outcome == "unanswered":
        yield "STARTED, RESULT UNKNOWN", call.command, 300
    elif call.outcome != "ok":
        return
    elif call.kind is Tool.SHELL:
        yield "RAN", f"{call.command}\n{call.output}", 500
    elif call.is_edit:
        yield "EDITED", call.path, 300
    else:
        for each in call.answers:
            yield f"{agent}, asking", each.question, _WHOLE
            meaning = f" ({each.description})" if each.description else ""
            yield f"{PERSON}, answering", each.choice + meaning, _WHOLE


def in_parts(lines: Sequence[Passage]) -> list[list[Passage]]:
    """As few parts as hold them, cut between turns where a turn fits in one."""
    parts: list[list[Passage]] = [[]]
    room = LONGEST_PART
    for _, grouped in groupby(_fitting(lines), key=lambda line: line.turn):
        turn = list(grouped)
        is_short = sum(line.size for line in turn) <= LONGEST_PART // 4
        for run in [turn] if is_short else (list(g) for _, g in groupby(turn, lambda n: n.key)):
            if (size := sum(line.size for line in run)) > room and parts[-1]:
                parts.append([])
                room = LONGEST_PART
            parts[-1] += run
            room -= size
    return parts


def _fitting(lines: Sequence[Passage]) -> list[Passage]:
    """Past the limit, tools' lines go first and the person's last, each from the start on."""
    surplus = sum(line.size for line in lines) - LONGEST_PART * MOST_PARTS * 3 // 4
    kept, opening = list(lines), lines[0].key if lines else ""
    for place, line in sorted(enumerate(lines), key=lambda e: (e[1].is_persons, e[1].is_said)):
        if surplus > 0 and line.key != opening:
            surplus -= line.size
            kept[place] = replace(line, text="")
    return kept


def is_shortened(part: Sequence[Passage]) -> bool:
    """Whether lines were given up for length."""
    return any(line.label and not line.text for line in part)


def scanned(terms: Sequence[str], part: Sequence[Passage], cwd: str) -> list[Passage]:
    """The lines as they are sent."""

    def sent(line: Passage) -> Passage:
        text = abridged(terms, line.text, line.limit)
        return replace(line, text=text.replace(f"{cwd}/", "") if cwd[1:] else text)

    return [sent(line) for line in part if line.text]


def as_text(lines: Sequence[Passage]) -> str:
    """Turn by turn. Indented, no line of a tool's output can pass for the person's."""
    rows = []
    for turn, grouped in groupby(lines, key=lambda line: line.turn):
        rows.append(f"## Turn {turn}")
        for line in grouped:
            rows.append(f"{line.label}: " + "\n  ".join(filter(str.strip, line.text.splitlines())))
    return "\n".join(rows)
