"""The old sessions that Claude has not read for memory, and what it finds in each."""

from __future__ import annotations

import threading
from collections.abc import Callable
from datetime import date

from msgspec import Struct, field

from strata_tui.claude.client import find_client
from strata_tui.distill.answers import (
    Distilled,
    Material,
    distilled_from,
    material_of,
    stored_answers,
)
from strata_tui.distill.calls import CallReport, Calls
from strata_tui.distill.consent import what_is_sent
from strata_tui.distill.request import Background, size_in_words
from strata_tui.documents.text import count
from strata_tui.errors import BadInputError, UnreadableError
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.draft import Draft, Entry, Part
from strata_tui.model.memory import Memory
from strata_tui.model.progress import Progress, unwatched
from strata_tui.sessions.branches import Branches
from strata_tui.sessions.closed import Marks, read_marks
from strata_tui.sessions.open_steps import WorkInHand
from strata_tui.sessions.pauses import why_capture_is_off
from strata_tui.sessions.unclosed import Backlog, Unclosed, read_backlog
from strata_tui.writing.proposal import Allowance

LASTING = (
    Part.PREFERENCES,
    Part.DEAD_ENDS,
    Part.DECISIONS,
    Part.ERRORS,
    Part.FACTS,
    Part.DEBT,
    Part.WORKED,
    Part.NOTES,
)


class Crop(Struct, frozen=True):
    """One session's lasting entries so far, without its lines: there may be thousands."""

    unclosed: Unclosed
    day: date
    end: int
    entries: list[Entry]
    unread_characters: int
    unread_parts: int

    @classmethod
    def of(cls, distilled: Distilled) -> Crop:
        material = distilled.material
        return cls(
            material.unclosed,
            material.span[1].date(),
            material.end,
            [entry for entry in distilled.entries if entry.part in LASTING],
            sum(line.size for part in distilled.unread for line in part),
            len(distilled.unread),
        )


class Harvest(Struct):
    """`crops` are by session, newest first. `draft` is what the person reviews."""

    loader: MemoryLoader
    memory: Memory
    marks: Marks
    backlog: Backlog
    crops: dict[str, Crop] = {}
    draft: Draft = field(default_factory=Draft)
    # Not worth keeping for months, though a handoff may still need them.
    minor: list[Entry] = []
    reports: list[CallReport] = []
    warnings: list[str] = []
    share: bool = False
    allowed: Allowance = field(default_factory=Allowance)

    @property
    def unread(self) -> list[Crop]:
        return [crop for crop in self.crops.values() if crop.unread_parts]

    @property
    def ripe(self) -> list[Crop]:
        """The sessions that Claude has read to the end."""
        return [crop for crop in self.crops.values() if not crop.unread_parts]

    @property
    def offer(self) -> str:
        """How many sessions there are, and what reading the rest would send."""
        if not self.crops:
            return "No session is left to harvest."
        days, unread = [crop.day for crop in self.crops.values()], self.unread
        span = " to ".join(dict.fromkeys(map(str, (min(days), max(days)))))
        if not unread:
            more = "What it found waits for your review; one more call merges and ranks it."
            return f"Claude has read {count(len(days), 'session')}, {span}. {more}"
        read = f", of which Claude has read {len(self.ripe)}" * bool(self.ripe)
        size = size_in_words(
            sum(crop.unread_characters for crop in unread), sum(c.unread_parts for c in unread)
        )
        sent = what_is_sent(self.loader.workspace, len(unread), f"about {size}")
        more = f" {sent} One more call merges and ranks what is found."
        return f"{count(len(days), 'session')} to harvest, {span}{read}.{more}"

    def material(self, unclosed: Unclosed) -> Material:
        return material_of(self.loader.workspace, unclosed, self.backlog.all, self.marks)


def begin_harvest(
    loader: MemoryLoader,
    since: date = date.min,
    limit: int | None = None,
    progress: Progress = unwatched,
) -> Harvest:
    """Measure the sessions, closed or not. It calls nothing."""
    if why := why_capture_is_off(loader):
        raise BadInputError(f"nothing is harvested while capture is off: {why}")
    workspace = loader.workspace
    marks = read_marks(workspace).of_distilled
    backlog = read_backlog(workspace, marks)
    harvest = Harvest(loader, loader.load(), marks, backlog, share=workspace.config.share_with_team)
    harvest.warnings += map(str, backlog.errors)
    wanted = [each for each in backlog.unclosed if each.day >= since]
    if running := sum(each.may_be_running for each in wanted):
        harvest.warnings.append(f"left out {count(running, 'session')} that may be running")
    for done, each in enumerate(each for each in wanted if not each.may_be_running):
        if len(harvest.crops) == limit:
            break
        progress(done, len(wanted))
        try:
            distilled = distilled_from(harvest.material(each), stored_answers(workspace, each))
        except UnreadableError as error:
            harvest.warnings.append(str(error))
            continue
        if distilled.unread or distilled.answers:
            harvest.crops[each.id] = Crop.of(distilled)
    return harvest


def read_sessions(
    harvest: Harvest, cancel: threading.Event, on_report: Callable[[CallReport], object]
) -> None:
    """Newest first. Each answer is stored as it comes, so a stopped harvest goes on from there."""

    def take(report: CallReport) -> None:
        if report.distilled:
            harvest.crops[report.unclosed.id] = Crop.of(report.distilled)
        on_report(report)
        report.distilled = None

    find_client(harvest.loader.workspace.places.environ)
    reports = harvest.reports = [CallReport(crop.unclosed) for crop in harvest.unread]
    # Its answer serves the session's close too, if that is still to come.
    in_hand = WorkInHand(harvest.loader, harvest.memory, read_marks(harvest.loader.workspace))
    background = Background(harvest.loader, harvest.memory, steps=in_hand.steps)
    branches, chains = Branches(harvest.loader.workspace), dict[str, list[CallReport]]()
    for report in reports:
        each = report.unclosed
        # As a close would read them, so that a later one can finish an earlier one's steps.
        thread = branches.thread_of(each.session.branch) if each.is_due else ""
        chains.setdefault(thread or each.id, []).insert(0, report)
    Calls(background, harvest.material, cancel).run(list(chains.values()), take)
