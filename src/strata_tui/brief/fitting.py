"""Fitting the brief into its budget: each section has a share, and unused room is passed on."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from strata_tui.brief.lines import BUDGET, BriefLine, Lines, units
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
_EARLIER = "## Earlier on these threads (later work may have changed it)"
_SEARCH = (
    "`{program} search WORDS` searches all of memory and gives each file's path; "
    "`{program} list --kind dead-end` lists the dead ends."
)
_ALL_STEPS = "`{program} status` lists every thread and step. "
# Below this, a line would lose its reason, so whole lines are left out instead.
_SHORTEST = 150
_SHORTEST_TITLE = 45
_LONGEST = 1_000
_LEAST_SHARE = 400


class _Section(Struct):
    """One with no heading goes on from the one before. One with no weight gets what is left."""

    heading: str
    # What one of its lines is called, in the account of what was left out.
    noun: str
    weight: int
    lines: Lines
    shortest: int = _SHORTEST
    # What follows each line after a colon, where there is room.
    reasons: Sequence[str] = ()
    taken: list[BriefLine] = []
    unexplained: int = 0

    def text_of(self, lines: Sequence[BriefLine]) -> str:
        groups: dict[str, list[str]] = {"": []}
        for line in lines:
            groups.setdefault(line.group, []).append(f"\n- {line.text}")
        rows = (f"\n### {name}" * bool(name) + "".join(said) for name, said in groups.items())
        return f"\n\n{self.heading}" * bool(self.heading and lines) + "".join(rows)

    def _form(self, number: int, length: int, explained: int) -> list[BriefLine]:
        lines = [BriefLine(clip(e.text, length), e.group) for e in self.lines.shown[:number]]
        for place, reason in enumerate(self.reasons[: min(explained, number)]):
            lines[place] = BriefLine(": ".join(filter(None, (lines[place].text, reason))))
        return lines

    @property
    def need(self) -> int:
        number = len(self.lines.shown)
        return units(self.text_of(self._form(number, _LONGEST, number)))

    def fit(self, room: int) -> int:
        """Take as many lines as can be, then as much of each, then reasons. Returns the size."""

        def size(number: int, length: int, explained: int) -> int:
            return units(self.text_of(self._form(number, length, explained)))

        places = range(1, len(self.lines.shown) + 1)
        number = bisect_right(places, room, key=lambda n: size(n, self.shortest, 0))
        lengths = range(self.shortest + 1, _LONGEST + 1)
        length = self.shortest + bisect_right(lengths, room, key=lambda n: size(number, n, 0))
        places = range(1, len(self.reasons) + 1 if number == self.lines.total else 0)
        explained = bisect_right(places, room, key=lambda n: size(number, length, n))
        self.taken = self._form(number, length, explained)
        self.unexplained = sum(map(bool, self.reasons[explained:number]))
        return units(self.text_of(self.taken))


def _sections(memory: BriefMemory, digest: Lines) -> list[_Section]:
    work, known = memory.work, memory.knowledge
    handoff = ": ".join(filter(None, ("## Latest handoff", work.handoff_title)))
    ruled_out = "" if memory.new_dead_ends.total else _RULED_OUT
    return [
        # What the person typed for no thread in particular.
        _Section("## Next steps", "next step", 6, work.steps),
        _Section(f"## {work.thread_title}", "line", 8, work.thread),
        _Section("", "next step", 10, work.thread_steps),
        _Section("", "note", 60 if work.is_on_branch else 14, known.of_thread),
        _Section(handoff, "handoff line", 6, work.handoff, 450),
        _Section("## Other threads", "thread", 12, work.other_threads, 250),
        _Section("## Their next steps", "next step", 10, work.other_steps),
        _Section(_EARLIER, "earlier line", 8, work.earlier, 200),
        _Section("## Older threads", "thread", 1, work.older_threads, 200),
        _Section("## Next steps of older threads", "next step", 1, work.older_steps),
        _Section(_UNREVIEWED, "unreviewed line", 5, digest, 300),
        _Section(_RULED_OUT, "dead end", 12, memory.new_dead_ends),
        _Section(ruled_out, "dead end", 3, memory.dead_ends, _SHORTEST_TITLE, memory.reasons),
        _Section(f"## Dead ends {FROM_REPOSITORY}", "repository's dead end", 1, memory.repositorys),
        _Section("## Open in the repository around this submodule", "step", 1, work.parent_steps),
        _Section("## Corrections and preferences", "preference", 5, known.corrections, 250),
        _Section("## Decided and learned lately", "note", 30, known.recent),
        _Section("## Earlier decisions and notes", "note", 2, known.earlier, 250),
        _Section("## Earlier sessions", "", 0, work.sessions),
        _Section("## Done in the last close", "", 0, work.done),
    ]


def fitted(
    memory: BriefMemory, digest: Lines, withheld: int, program: str
) -> tuple[str, list[str]]:
    """The brief's text, and what it leaves out. With nothing to recall, it is empty."""
    sections = [section for section in _sections(memory, digest) if section.lines.total]
    if not withheld and not sections:
        return "", []
    room = BUDGET - units(_text([], "", withheld, program))
    while True:
        _share(room, sections)
        left_out = _left_out(sections)
        text = _text(sections, ", ".join(left_out), withheld, program)
        # The account of what is left out takes room too.
        size = len(text.encode(errors="replace")) if memory.counts_bytes else units(text)
        if size <= BUDGET:
            return text, left_out
        room -= (size - BUDGET) * units(text) // size + _SHORTEST_TITLE


def _share(room: int, sections: Sequence[_Section]) -> None:
    """Those that need least of their share go first, so that the rest is passed on."""
    weighted = sorted((s for s in sections if s.weight), key=lambda s: s.need / s.weight)
    weights = sum(section.weight for section in weighted)
    for section in weighted:
        # However many compete, a share holds a heading and a line.
        room -= section.fit(max(room * section.weight // weights, min(room, _LEAST_SHARE)))
        weights -= section.weight
    for section in (section for section in sections if not section.weight):
        room -= section.fit(room)


def _left_out(sections: Sequence[_Section]) -> list[str]:
    missing = Counter[str]()
    for section in sections:
        missing[section.noun] += section.lines.total - len(section.taken)
    said = [count(n, noun) for noun, n in missing.items() if noun and n]
    unexplained = sum(section.unexplained for section in sections)
    return said + [f"the reasons for {count(unexplained, 'dead end')}"] * bool(unexplained)


def _text(sections: Sequence[_Section], left_out: str, withheld: int, program: str) -> str:
    body = "".join(section.text_of(section.taken) for section in sections)
    account = f"Left out for lack of room: {left_out}. " if left_out else ""
    if withheld:
        account += f"Withheld because the security scan flagged it: {count(withheld, 'line')}. "
    where = _ALL_STEPS * ("next step" in left_out or "thread" in left_out) + _SEARCH
    opening = _OPENING + _WHOSE * (FROM_REPOSITORY in body)
    return f"{opening}{body}\n\n{account}{where.format(program=program)}"
