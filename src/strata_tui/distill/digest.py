"""Sessions as scanned text for a model, fitted to a budget with corrections and endings kept."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from enum import IntEnum

from msgspec import Struct

from strata_tui.documents.text import one_line
from strata_tui.extract.corrections import sentences_of
from strata_tui.host.workspace import Workspace
from strata_tui.language.cues import is_correction, sounds_like_dead_end
from strata_tui.model.session import Compaction, Conversation, Event, Prompt, Reply, Tool, ToolCall
from strata_tui.scan.scrubbing import abridged

BUDGET = 120_000
_LAST_PIECES = 6
_LONGEST_PROMPT = 2_000
_LONGEST_PLAN = 6_000
# For a label, a turn's heading and the mark of a gap.
_OVERHEAD = 50


class _Rank(IntEnum):
    """What is given up last comes first."""

    EDGE = 0
    CORRECTION = 1
    PERSON = 2
    RESULT = 3
    DETAIL = 4


class _Piece(Struct):
    rank: _Rank
    label: str
    text: str
    limit: int
    turn: int = 0

    @property
    def size(self) -> int:
        return min(len(self.text), self.limit) + len(self.label) + _OVERHEAD


class SentTurn(Struct):
    """A turn as it was sent. `number` counts within its session."""

    session: str
    number: int
    lines: list[str] = []


class Digest(Struct, frozen=True):
    """`turns` are numbered through all sessions, as the model cites them."""

    text: str
    turns: dict[int, SentTurn]
    left_out: int


def digest_of(
    workspace: Workspace, conversations: Mapping[str, Conversation], budget: int = BUDGET
) -> Digest:
    """Only what fits is scanned, so a huge transcript costs no more than a long one."""
    pieces = {key: _pieces(conversation) for key, conversation in conversations.items()}
    kept = _fitting(list(pieces.values()), budget)
    turns: dict[int, SentTurn] = {}
    lines: list[str] = []
    for count, (key, conversation) in enumerate(conversations.items(), 1):
        when = f", {conversation.span[0]:%Y-%m-%d %H:%M}" if conversation.span else ""
        lines.append(f"## Session {count}{when}")
        offset, skipped = max(turns, default=0), False
        for piece in pieces[key]:
            if id(piece) not in kept:
                skipped = True
                continue
            lines += ["[…]"] if skipped else []
            if (number := offset + piece.turn) not in turns:
                turns[number] = SentTurn(key, piece.turn)
                lines.append(f"### Turn {number}")
            text = abridged(workspace.sensitive_terms, piece.text, piece.limit)
            text = text.replace(f"{conversation.cwd}/", "") if conversation.cwd[1:] else text
            # Indented, no line of a tool's output can pass for the person's.
            line = f"{piece.label}: " + "\n  ".join(filter(str.strip, text.splitlines()))
            turns[number].lines.append(line)
            lines.append(line)
            skipped = False
    unread = sum(conversation.left_out for conversation in conversations.values())
    return Digest("\n".join(lines), turns, sum(map(len, pieces.values())) - len(kept) + unread)


def _fitting(sessions: list[list[_Piece]], budget: int) -> set[int]:
    """By rank, and within a rank from each session's end backwards."""
    ranked = sorted(
        ((p, len(pieces) - place) for pieces in sessions for place, p in enumerate(pieces)),
        key=lambda each: (each[0].rank, each[1]),
    )
    kept = set()
    for piece, _ in ranked:
        if piece.size <= budget:
            budget -= piece.size
            kept.add(id(piece))
    return kept


def _pieces(conversation: Conversation) -> list[_Piece]:
    pieces: list[_Piece] = []
    events, failed = conversation.events, set[str]()
    for event, following in zip(events, [*events[1:], None], strict=False):
        closes_turn = following is None or isinstance(following, Prompt)
        for piece in _pieces_of(event, closes_turn, failed):
            piece.turn = max(event.turn, 1)
            if not pieces or (piece.label, piece.text) != (pieces[-1].label, pieces[-1].text):
                pieces.append(piece)
    spoken = [piece for piece in pieces if piece.label.startswith("PERSON")]
    for piece in (*spoken[:1], *spoken[-1:], *pieces[-_LAST_PIECES:]):
        piece.rank = _Rank.EDGE
    if paths := "\n".join(dict.fromkeys(call.path for call in conversation.delegated)):
        turn = pieces[-1].turn if pieces else 1
        pieces.append(_Piece(_Rank.RESULT, "EDITED BY ITS AGENTS", paths, _LONGEST_PROMPT, turn))
    return pieces


def _pieces_of(event: Event, closes_turn: bool, failed: set[str]) -> Iterator[_Piece]:
    if isinstance(event, Prompt):
        yield from _said(event)
        if event.pasted:
            limit = _LONGEST_PLAN if event.turn <= 1 else _LONGEST_PROMPT
            yield _Piece(
                _Rank.RESULT if event.text else _Rank.PERSON, "PASTED", event.pasted, limit
            )
    elif isinstance(event, Reply):
        rank, limit = (_Rank.RESULT, 2_500) if closes_turn else (_Rank.DETAIL, 500)
        yield _Piece(rank, "CLAUDE", event.text, limit)
    elif isinstance(event, Compaction):
        yield _Piece(_Rank.RESULT, "SUMMARY SO FAR", event.text, _LONGEST_PLAN)
    elif isinstance(event, ToolCall):
        yield from _done(event, failed)


def _said(prompt: Prompt) -> Iterator[_Piece]:
    if not prompt.text:
        return
    label = "PERSON, interrupting" if prompt.interjected else "PERSON"
    text = f"/{prompt.command.lstrip('/')} {prompt.text}" if prompt.command else prompt.text
    limit = _LONGEST_PLAN if prompt.turn <= 1 else _LONGEST_PROMPT
    corrections = [s for s in sentences_of(text) if is_correction(s) or sounds_like_dead_end(s)]
    is_whole = len(text) <= limit
    corrects = is_whole and (prompt.interjected or bool(corrections))
    yield _Piece(_Rank.CORRECTION if corrects else _Rank.PERSON, label, text, limit)
    if corrections and not is_whole:
        yield _Piece(_Rank.CORRECTION, "PERSON, within that", "\n".join(corrections), 1_000)


def _done(call: ToolCall, failed: set[str]) -> Iterator[_Piece]:
    command = call.command
    target = command or call.path
    if call.comment:
        label = f"PERSON, refusing {one_line(call.name)[:40]}"
        yield _Piece(_Rank.PERSON, "PROPOSED", target or call.plan or call.name, 400)
        yield _Piece(_Rank.CORRECTION, label, call.comment, _LONGEST_PROMPT)
    elif call.outcome == "refused":
        yield _Piece(_Rank.RESULT, "NOT ALLOWED TO RUN", target or call.name, 300)
    elif call.outcome == "failed":
        failed.add(command)
        yield _Piece(_Rank.RESULT, "FAILED", f"{command}\n{call.output}", 1_200)
    elif call.in_background and call.outcome == "unanswered":
        yield _Piece(_Rank.DETAIL, "STARTED, RESULT UNKNOWN", command, 300)
    elif call.outcome != "ok":
        return
    elif call.kind is Tool.SHELL:
        # The run that shows a failure to be fixed is worth as much as the failure.
        rank = _Rank.RESULT if command in failed else _Rank.DETAIL
        failed.discard(command)
        yield _Piece(rank, "RAN", f"{command}\n{call.output}", 300)
    elif call.is_edit:
        yield _Piece(_Rank.DETAIL, "EDITED", target, 300)
    elif call.kind is Tool.PLAN:
        yield _Piece(_Rank.PERSON, "APPROVED PLAN", call.plan, _LONGEST_PLAN)
    elif call.answers:
        said = "\n".join(f"{each.question} → {each.choice}" for each in call.answers)
        yield _Piece(_Rank.CORRECTION, "PERSON, answering", said, _LONGEST_PROMPT)
    elif call.tasks:
        listed = (f"{task.status}: {task.text or f'task {task.id}'}" for task in call.tasks)
        yield _Piece(_Rank.DETAIL, "TASKS", "\n".join(listed), 600)
