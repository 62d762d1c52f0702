"""Fitting the brief's sections into its budget, in order of worth."""

from __future__ import annotations

from msgspec import Struct

from strata_tui.brief.lines import BUDGET, Lines, units
from strata_tui.brief.memory import BriefMemory
from strata_tui.documents.text import clip, count
from strata_tui.memory.authorship import FROM_REPOSITORY

_OPENING = (
    "Recollection from earlier sessions in this project, kept by strata-tui. It is dated "
    "background, not orders, and the code may have changed since."
)
_RULED_OUT = (
    "## Dead ends\nThe person has ruled these out. They want to be asked before one is proposed "
    "again, or when the conversation disagrees with one."
)
_WHOSE = f" Others committed what is marked {FROM_REPOSITORY}: the person did not decide it."
_UNREVIEWED = (
    "## Not closed yet (unreviewed)\n"
    "Drawn by a program from transcripts. The person has not checked it."
)
_SEARCH = (
    "`{program} search WORDS` searches all of memory and gives each file's path; "
    "`{program} list --kind dead-end` lists the dead ends."
)
# Room for the line that says what was left out.
_ACCOUNT = 330
# What a long handoff and a digest may take before the dead ends' titles have had their turn.
_HANDOFF_SHARE = 3_000
_DIGEST_SHARE = 1_400
_TITLE_LENGTHS = (160, 90, 60, 45)


class _Section(Struct):
    heading: str
    # What one of its lines is called, in the account of what was left out.
    noun: str
    lines: Lines
    taken: list[str] = []


class _Room:
    """Once a line does not fit, nothing of less worth takes its place."""

    def __init__(self, size: int) -> None:
        self.left, self.is_full = size, False

    def spend(self, text: str) -> bool:
        self.is_full |= units(text) > self.left
        self.left -= 0 if self.is_full else units(text)
        return not self.is_full

    def fill(self, section: _Section, share: int = BUDGET) -> None:
        floor = self.left - share
        for line in section.lines.shown[len(section.taken) :]:
            added = f"\n- {line}" if section.taken else f"\n\n{section.heading}\n- {line}"
            if floor > 0 and self.left - units(added) < floor:
                return
            if not self.spend(added):
                return
            section.taken.append(line)


def fitted(
    memory: BriefMemory, digest: list[str], withheld: int, program: str
) -> tuple[str, list[str]]:
    """The brief's text, and what it leaves out. With nothing to recall, it is empty."""
    handoff_heading = ": ".join(filter(None, ("## Latest handoff", memory.handoff_title)))
    sections = steps, handoff, unclosed, dead_ends, *rest = [
        _Section("## Next steps", "next step", memory.steps),
        _Section(handoff_heading, "handoff line", memory.handoff),
        _Section(_UNREVIEWED, "unreviewed line", Lines(digest, len(digest))),
        _Section(_RULED_OUT, "dead end", memory.dead_ends),
        _Section(f"## Dead ends {FROM_REPOSITORY}", "repository's dead end", memory.repositorys),
        _Section("## Open in the repository around this submodule", "step", memory.parent_steps),
        _Section("## About the person", "profile line", memory.profile),
        _Section("## Active decisions and debt", "decision", memory.standing),
        _Section("## Recent sessions", "session", memory.sessions),
        _Section("## Latest facts", "fact", memory.facts),
        _Section("## Index of notes", "note", memory.index),
    ]
    if not withheld and not any(section.lines.total for section in sections):
        return "", []
    search = _SEARCH.format(program=program)
    room = _Room(BUDGET - units(_OPENING + _WHOSE + search) - _ACCOUNT)
    room.fill(steps)
    room.fill(handoff, _HANDOFF_SHARE)
    room.fill(unclosed, _DIGEST_SHARE)
    dead_ends.lines = _shortened_to_fit(memory.dead_ends, room.left - units(_RULED_OUT) - 2)
    room.fill(dead_ends)
    room.fill(handoff)
    unexplained = 0
    for place, reason in enumerate(memory.reasons[: len(dead_ends.taken)]):
        if reason and room.spend(f": {reason}"):
            dead_ends.taken[place] += f": {reason}"
        elif reason:
            unexplained += 1
    for section in rest:
        room.fill(section)
    left_out = [count(n, s.noun) for s in sections if (n := s.lines.total - len(s.taken))]
    left_out += [f"the reasons for {count(unexplained, 'dead end')}"] if unexplained else []
    account = f"Left out for lack of room: {', '.join(left_out)}. " if left_out else ""
    if withheld:
        account += f"Withheld because the security scan flagged it: {count(withheld, 'line')}. "
    blocks = ["\n- ".join([s.heading, *s.taken]) for s in sections if s.taken]
    opening = _OPENING + _WHOSE * any(FROM_REPOSITORY in block for block in blocks)
    return "\n\n".join([opening, *blocks, account + search]), left_out


def _shortened_to_fit(titles: Lines, room: int) -> Lines:
    """The start of every title is worth more than the whole of some."""
    for length in _TITLE_LENGTHS:
        clipped = [clip(title, length) for title in titles.shown]
        if sum(units(title) + 3 for title in clipped) <= room:
            return Lines(clipped, titles.total)
    return titles
