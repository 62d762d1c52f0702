"""Claude's answers, kept with the lines that each has read, so that none is paid for twice."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.distill.digest import Passage, in_parts, lines_of
from strata_tui.distill.skills import SkillPatch
from strata_tui.documents.text import short_digest
from strata_tui.extract.draft import entries_from
from strata_tui.host.workspace import Workspace
from strata_tui.model.draft import Entry, Part
from strata_tui.model.session import Session
from strata_tui.sessions.closed import Marks
from strata_tui.sessions.continuations import family_file
from strata_tui.sessions.pauses import read_pauses
from strata_tui.sessions.unclosed import Unclosed, conversation_of
from strata_tui.store.state import StoreFiles, files_of
from strata_tui.store.table import ANSWERS
from strata_tui.transcripts.readers import agent_name


class Claim(Struct):
    """An entry, and the key of the line that proves it, if one does."""

    entry: Entry
    line: str = ""


class KeptAnswer(Struct, omit_defaults=True):
    """One answer, once it is checked. `read` has the keys of its lines, the last words last."""

    read: list[str]
    claims: list[Claim] = []
    # The parts that it speaks for, though it may have nothing to put in them.
    parts: list[Part] = []
    name: str = ""
    continues: str = ""
    # The texts of earlier entries that no longer hold.
    withdrawn: list[str] = []
    # Each pattern's wording, with the digests of its lines.
    patterns: dict[str, list[str]] = {}
    skill_patch: SkillPatch | None = None
    is_sample: bool = False


class _Answers(Struct):
    answers: list[KeptAnswer] = []


class Material(Struct, frozen=True):
    """The part of a session that is to be read."""

    unclosed: Unclosed
    lines: list[Passage]
    cwd: str
    span: tuple[datetime, datetime]
    # The byte up to which the lines go.
    end: int
    open_tasks: list[str]


def material_of(
    workspace: Workspace, unclosed: Unclosed, others: Sequence[Session], marks: Marks
) -> Material:
    """What happened while capture was paused is not sent."""
    conversation, session = conversation_of(workspace, unclosed, others, marks), unclosed.session
    read_pauses(workspace).leave_out(conversation, session)
    drawn = entries_from(workspace, conversation, [])
    return Material(
        unclosed,
        lines_of(conversation, agent_name(session)),
        conversation.cwd,
        conversation.span or (session.started, session.last_active),
        conversation.end,
        [entry.text for entry in drawn if entry.part is Part.NEXT_STEPS and entry.ticked],
    )


class Distilled(Struct, frozen=True):
    """What the answers so far make of a Material, and the parts of it that none has read."""

    material: Material
    entries: list[Entry]
    answers: list[KeptAnswer]
    unread: list[list[Passage]]

    @property
    def session(self) -> str:
        return self.material.unclosed.id

    @property
    def parts(self) -> set[Part]:
        """Those in which it takes the place of the offline Draft."""
        spoken_for = {part for answer in self.answers for part in answer.parts}
        if not any(entry.part is Part.OUTCOME and entry.ticked for entry in self.entries):
            spoken_for.discard(Part.OUTCOME)
        return spoken_for & {Part.GOAL} if self.unread else spoken_for

    @property
    def stamp(self) -> str:
        """Changes when there is a new answer."""
        said = [(r.read[-1:], [claim.entry.text for claim in r.claims]) for r in self.answers]
        return short_digest(ascii((said, bool(self.unread))).encode(), 12)


def distilled_from(material: Material, stored: Sequence[KeptAnswer]) -> Distilled:
    """An entry goes with its line: one that was rewound, closed or another fork's is left out."""
    turns = {line.key: line.turn for line in material.lines}
    answers = [answer for answer in stored if any(key in turns for key in answer.read)]
    read = {key for answer in answers for key in answer.read}
    left = [line for line in material.lines if line.key not in read]
    # A command or two after the last word is not worth a call.
    unread = in_parts(left) if any(line.is_said for line in left) else []
    entries: list[Entry] = []
    for answer in answers:
        claims = [c for c in answer.claims if not c.line or c.line in turns]
        if answer.read[-1] not in turns:
            claims = [claim for claim in claims if claim.entry.part is not Part.OUTCOME]
        new = [_entry_of(claim, material, turns, answer.is_sample) for claim in claims]
        replaced = {Part.OUTCOME} | {e.part for e in new if e.part is Part.GOAL and e.ticked}
        entries = [e for e in entries if e.part not in replaced and e.text not in answer.withdrawn]
        entries += new
    return Distilled(material, entries, answers, unread)


def _entry_of(claim: Claim, material: Material, turns: dict[str, int], is_sample: bool) -> Entry:
    turn, unclosed = turns.get(claim.line, 0), material.unclosed
    where = f", turn {turn}{' since the last close' * bool(unclosed.start)}" if turn else ""
    return replace(
        claim.entry,
        details=dict(claim.entry.details),
        session=unclosed.id,
        turn=0 if unclosed.start else turn,
        source=("a sample of what Claude writes" if is_sample else "Claude") + where,
    )


def _stored(workspace: Workspace, name: str) -> list[KeptAnswer]:
    return (files_of(ANSWERS, workspace).read_if_sound(_Answers, name) or _Answers()).answers


def _file_names(unclosed: Unclosed) -> list[str]:
    parts = (*reversed(unclosed.earlier), unclosed)
    return list(dict.fromkeys(family_file(part.session) for part in parts))


def stored_answers(workspace: Workspace, unclosed: Unclosed) -> list[KeptAnswer]:
    """Oldest first."""
    return [each for name in _file_names(unclosed) for each in _stored(workspace, name)]


def keep_answer(workspace: Workspace, session: Session, answer: KeptAnswer) -> None:
    """The caller holds the session's lock."""
    name = family_file(session)
    files_of(ANSWERS, workspace).write(_Answers([*_stored(workspace, name), answer]), name)


def forget_answers(workspace: Workspace, distilled: Distilled) -> None:
    """So that its session is read afresh."""
    read = [answer.read for answer in distilled.answers]
    for name in _file_names(distilled.material.unclosed):
        kept = [each for each in _stored(workspace, name) if each.read not in read]
        files_of(ANSWERS, workspace).write(_Answers(kept), name)


def lock_of(workspace: Workspace, session: Session) -> AbstractContextManager[None]:
    """Raises a LockedError at once while another app or command has the session read."""
    files = files_of(ANSWERS, workspace)
    return StoreFiles(ANSWERS, files.path / family_file(session)).lock(0)
