"""The part of the brief that comes from memory's files, scanned and not yet fitted."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct, field

from strata_tui.brief.knowledge import Knowledge, KnowledgeReader
from strata_tui.brief.lines import BUDGET, BriefLine, Lines
from strata_tui.brief.reading import BriefReading
from strata_tui.brief.work import Work, WorkReader
from strata_tui.memory.loader import MemoryLoader
from strata_tui.memory.losses import losses
from strata_tui.model.item import DeadEndInfo, Item, Kind
from strata_tui.model.memory import Memory

# More than the shortest titles could fill a brief with.
_MOST_DEAD_ENDS = BUDGET // 10
# More on one day are an import, not a day's work.
_MOST_NEW_DEAD_ENDS = 12


class BriefMemory(Struct):
    """Each section's lines, best first."""

    work: Work
    knowledge: Knowledge
    # The newest day's, each with its reason, and then the titles of the others.
    new_dead_ends: Lines = field(default_factory=Lines)
    dead_ends: Lines = field(default_factory=Lines)
    # One for each title in `dead_ends`; empty where none is known.
    reasons: list[str] = []
    # Dead ends that others committed, each with its reason.
    repositorys: Lines = field(default_factory=Lines)
    withheld: int = 0
    # Private files that are gone, for the person to hear of.
    lost: list[str] = []
    # The files that it rests on.
    sources: list[str] = []
    # Codex limits a hook's bytes, where Claude Code limits its UTF-16 units.
    counts_bytes: bool = False


def read_brief_memory(loader: MemoryLoader, memory: Memory, agent: str = "claude") -> BriefMemory:
    """Everything that the client does not load by itself."""
    reading = BriefReading(loader, memory, agent)
    found = BriefMemory(WorkReader(reading).read(), KnowledgeReader(reading).read())
    found.counts_bytes = agent == "codex"
    _add_dead_ends(reading, found)
    found.lost = [copy.path.name for copy in losses(loader.workspace, memory)]
    # The latest journal is where the next fact would be added.
    journal = [item.path for item in memory.newest(Kind.JOURNAL)[:1]]
    found.sources = sorted(map(str, {*reading.quoted, *journal, *_git_files(reading)}))
    found.withheld = reading.scanner.withheld
    return found


def needless_to_brief(loader: MemoryLoader, memory: Memory, agent: str) -> set[Item]:
    """The bulk of a vault, which no brief draws on, whatever the handoff says."""
    builtin = loader.systems.builtin.name if agent == "claude" else None
    return {
        *(item for item in memory.elsewhere if item.kind in (Kind.NOTE, Kind.INDEX)),
        *(item for item in memory.of(Kind.NOTE) if item.system == builtin and not item.retired),
        *memory.of(Kind.INDEX),
    }


def _git_files(reading: BriefReading) -> Iterator[Path]:
    """Those that change when another thread becomes the current one, or when one ends."""
    project, busy = reading.workspace.project, reading.work.busy
    if project.git_dir and project.common_dir:
        yield from (project.git_dir / "HEAD", project.git_dir / "reftable")
        idle = (t.name for t in reading.threads if t.is_branch and t.name not in busy)
        if others := set(idle) - {reading.branches.current_thread}:
            refs = (*reading.branches.main_refs, *(f"refs/heads/{name}" for name in others))
            yield from (project.common_dir / name for name in ("packed-refs", *refs))


def _add_dead_ends(reading: BriefReading, found: BriefMemory) -> None:
    scanner, items = reading.scanner, reading.in_force(Kind.DEAD_END)
    theirs = dict.fromkeys(filter(reading.whose, items))
    rows = (_whole(item.title, _dated_reason(item)) for item in theirs)
    found.repositorys = scanner.lines(rows, 400)
    own = [item for item in items if item not in theirs]
    is_day = sum(item.date == own[0].date for item in own) <= _MOST_NEW_DEAD_ENDS
    for item in own[:_MOST_DEAD_ENDS]:
        if not (title := scanner.line(item.title, 300)):
            continue
        reason = scanner.line(_dated_reason(item), 600)
        if is_day and item.date == own[0].date:
            found.new_dead_ends.shown.append(_whole(title, reason))
            found.new_dead_ends.total += 1
        else:
            found.dead_ends.shown.append(BriefLine(title))
            found.reasons.append(reason)
    found.dead_ends.total = len(found.reasons) + len(own[_MOST_DEAD_ENDS:])


def _whole(title: str, reason: str) -> BriefLine:
    return BriefLine(": ".join(filter(None, (title, reason))))


def reasons_of(dead_end: Item) -> dict[str, str]:
    """Each of its texts after the label that it is told with."""
    info = dead_end.about(DeadEndInfo)
    labelled = {"": info.why, "Instead: ": info.instead, "Retry when: ": info.retry_when}
    return {label: text.rstrip(".") for label, text in labelled.items() if text}


def _dated_reason(dead_end: Item) -> str:
    said = ". ".join(map("".join, reasons_of(dead_end).items()))
    return f"{said} ({dead_end.date})" if dead_end.date and said else said
