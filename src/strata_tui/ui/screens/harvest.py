"""The harvest: what would be sent, the reading with its progress, and one ranked review."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from datetime import date
from enum import Enum, auto
from functools import partial

from textual.app import ComposeResult

from strata_tui.claude.client import CancelledError
from strata_tui.distill.calls import CallReport, spending
from strata_tui.documents.text import count
from strata_tui.errors import StrataError
from strata_tui.harvest.gathering import Crop, Harvest, begin_harvest, read_sessions
from strata_tui.harvest.planning import propose_harvest
from strata_tui.harvest.sifting import sift
from strata_tui.model.draft import Entry
from strata_tui.sessions.unclosed import Unclosed
from strata_tui.ui.actions import bindings, labels
from strata_tui.ui.dialogs.preview import preview
from strata_tui.ui.dialogs.questions import Choice
from strata_tui.ui.flows.entries import edit_entry
from strata_tui.ui.pages.drafts import draft_lines, entry_page
from strata_tui.ui.pages.page import Page, blank, bullet, callout, page_of, prose
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import is_roomy, joined, plain
from strata_tui.ui.widgets.entry_rows import entry_rows
from strata_tui.ui.widgets.reader import wrapped
from strata_tui.ui.widgets.rows import Row
from strata_tui.ui.widgets.split import Listing, sheet
from strata_tui.ui.widgets.stepper import Stepper, Steps

_WHAT_FOR = (
    "Claude draws decisions, causes, dead ends and corrections from them. You tick what to keep, "
    "and see the diff."
)
_WHEN_EMPTY = "Those that Claude has not yet read for memory are listed here."
_MOST_LISTED = 8
_LATEST, _SPAN_DAYS = 10, (7, 30, 90)
_READ, _UNREAD = ("✓ ", "good"), ("○ ", "muted")


class _Stage(Enum):
    BUSY = auto()
    OFFER = auto()
    READING = auto()
    REVIEW = auto()


class HarvestScreen(Listing[None]):
    """Nothing is sent before the person's key, and leaving stops the calls."""

    BINDINGS = bindings("Harvest")
    OPENS = ""
    DEFAULT_CLASSES = "-sheet"

    def __init__(self, harvest: Harvest | None) -> None:
        super().__init__("Harvest")
        self.list.rewrap, self._stepper = self._fill, Stepper("Harvest")
        self._harvest, self._stage = harvest, _Stage.BUSY
        self.list.border_title = "Sessions"
        self._stop: threading.Event | None = None
        self._has_choices = False
        # Newest first, with those that lie further back than the person has chosen.
        self._measured: dict[str, Crop] = {}
        # What was left out of the offer, and why.
        self._remarks: list[str] = []

    def compose(self) -> ComposeResult:
        yield sheet(self.split, self._stepper)

    def on_mount(self) -> None:
        shell = shell_of(self)

        def show(done: int, total: int) -> None:
            if self._harvest is None:
                self._wait(f"Measuring the sessions… {done + 1} of {total}")

        begin = partial(begin_harvest, shell.loader, progress=shell.progress_for(show))
        shell.jobs.start(self, "harvest", lambda: self._harvest or begin(), self._offer, self._fail)
        self._clock = self.set_interval(1, self._fill, pause=True)

    def on_unmount(self) -> None:
        self.action_stop_harvest()

    def _wait(self, doing: str) -> None:
        self._stage, self.list.empty = _Stage.BUSY, doing
        self.list.show([])

    def _fail(self, error: StrataError) -> None:
        shell_of(self).complain(str(error))
        self.dismiss(None)

    def _offer(self, harvest: Harvest) -> None:
        if self._stop is None:
            self._remarks, harvest.warnings = harvest.warnings, []
        self._harvest = harvest
        self._measured |= harvest.crops
        self._clock.pause()
        self._enter(_Stage.OFFER)
        shell_of(self).surprises.appeared(self)

    def _enter(self, stage: _Stage) -> None:
        assert self._harvest
        self._stage = stage
        while self._harvest.warnings:
            shell_of(self).complain(self._harvest.warnings.pop(0))
        self.list.show([], "")
        self._fill()

    def _fill(self) -> None:
        harvest, width = self._harvest, self.list.line_width
        if harvest is None or self._stage is _Stage.BUSY:
            return
        if not harvest.crops:
            self.list.empty = "\n".join((f"{harvest.offer} {_WHEN_EMPTY}", *self._remarks))
            self.list.show([])
            return
        is_review = self._stage is _Stage.REVIEW
        if is_review:
            entries = harvest.draft.entries
            days = {key: f"{crop.day:%d %b}" for key, crop in harvest.crops.items()}
            rows = [r for e in entries for r in entry_rows(e, width, days[e.session])]
            self.list.empty = "Claude found nothing that lasts and that memory lacks."
        else:
            rows = [*self._offer_rows(harvest)] if self._stage is _Stage.OFFER else []
            rows += map(_report_row, harvest.reports) if harvest.reports else _crop_rows(harvest)
        self.list.border_title = "Found, the best first" if is_review else "Sessions"
        self.list.show(rows)
        self._stepper.show(self._steps(harvest))

    def _steps(self, harvest: Harvest) -> Steps:
        entries, ripe, total = harvest.draft.entries, len(harvest.ripe), len(harvest.crops)
        read = f"{ripe} of {total} read"
        spent = f" · {spending(harvest.reports)}" * bool(harvest.reports)
        ticked = f"{sum(entry.ticked for entry in entries)} of {len(entries)} ticked"
        stages = [
            ("Read", "Claude reads each session"),
            ("Review", "Tick what to keep"),
            ("Confirm", "See the diff and write"),
        ]
        if self._stage is _Stage.REVIEW:
            return Steps("Harvest", stages, 1, ("finish_harvest", "See the diff →"), ticked + spent)
        onward = ("finish_harvest" * bool(ripe), "Review →")
        if self._stage is _Stage.READING:
            onward = ("stop_harvest", "Stop")
        elif harvest.unread:
            onward = ("start_harvest", f"Read {count(len(harvest.unread), 'session')}")
        return Steps("Harvest", stages, 0, onward, read + spent, ripe / total)

    def _offer_rows(self, harvest: Harvest) -> Iterator[Row]:
        room = max(self.list.line_width - 2, 10)
        sessions, *cost = harvest.offer.split(". ", 1)
        lines = [*[blank()] * is_roomy(self.app.size), *prose(sessions.removesuffix("."), "bold")]
        lines += [*prose(_WHAT_FOR, "muted")] * bool(harvest.unread and self.has_class("-tall"))
        for said in cost:
            lines += [*[blank()] * self.has_class("-tall"), *callout("", prose(said), "warning")]
        lines += [bullet(plain(remark, "warning"), "!") for remark in self._remarks]
        yield from (Row("", row) for line in (*lines, blank()) for row in wrapped(line, room))

    def page(self) -> Page:
        value = self.list.value
        if isinstance(value, Entry):
            return entry_page(value)
        if isinstance(value, Crop):
            return page_of(value.unclosed.id, "Found", [*draft_lines(value.entries)][1:])
        assert self._harvest
        lines = [*draft_lines(self._harvest.crops[value.unclosed.id].entries)][1:]
        waiting = "Claude is reading it…" if value.began else "It waits for its turn."
        lines = lines or [*prose("Nothing that lasts." if value.is_over else waiting, "muted")]
        said = prose(str(value.error), "error") if value.error else lines
        return page_of(f"{value.unclosed.id} {value.is_over}", "Found", said)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        harvest, stage = self._harvest, self._stage
        is_entry = isinstance(self.list.value, Entry)
        return {
            "start_harvest": stage is _Stage.OFFER and bool(harvest and harvest.unread),
            "harvest_span": stage is _Stage.OFFER and len(self._measured) > 1,
            "stop_harvest": stage is _Stage.READING,
            "finish_harvest": stage in (_Stage.OFFER, _Stage.REVIEW)
            and bool(harvest and harvest.ripe),
            "tick_find": is_entry,
            "edit_find": is_entry,
        }.get(action, True)

    def key_labels(self) -> dict[str, str]:
        onward = "diff" if self._stage is _Stage.REVIEW else "review"
        is_cut = not self.list.row and len(self.list.rows) > self.list.size.height
        own = {"finish_harvest": onward, **labels("harvest_span"), "down": "more" * is_cut}
        return labels("start_harvest") | own

    def action_harvest_span(self) -> None:
        def chosen(crops: list[Crop] | None) -> None:
            if crops and (harvest := self._harvest):
                harvest.crops, harvest.reports = {each.unclosed.id: each for each in crops}, []
                self._enter(_Stage.OFFER)

        spans = _spans([*self._measured.values()], shell_of(self).workspace.today)
        options = [(crops, name, count(len(crops), "session")) for name, crops in spans]
        self.app.push_screen(Choice("How far back?", options), chosen)

    def action_start_harvest(self) -> None:
        harvest, jobs = self._harvest, shell_of(self).jobs
        assert harvest
        self._stop = jobs.stop_signal()

        def over(_: None) -> None:
            self._offer(harvest)
            if not harvest.unread:
                self.action_finish_harvest()

        work = partial(read_sessions, harvest, self._stop, lambda _: self.call_later(self._fill))
        jobs.start(self, "harvest", work, over, self._fail, must_finish=True)
        self._enter(_Stage.READING)
        self._clock.resume()

    def action_stop_harvest(self) -> None:
        if self._stop:
            self._stop.set()

    def action_finish_harvest(self) -> None:
        harvest, shell = self._harvest, shell_of(self)
        assert harvest
        if self._stage is _Stage.REVIEW:
            preview(shell, propose_harvest(harvest), lambda: self.dismiss(None))
            return
        self._stop = shell.jobs.stop_signal()
        self._wait("Claude is merging repeats, and ranking what was found…")
        work, review = partial(sift, harvest, self._stop), lambda _: self._enter(_Stage.REVIEW)

        def offer_again(error: StrataError) -> None:
            shell.complain(str(error))
            self._offer(harvest)

        shell.jobs.start(self, "harvest", work, review, offer_again, must_finish=True)

    def action_back(self) -> None:
        def answered(is_leaving: bool | None) -> None:
            if is_leaving:
                self.dismiss(None)

        if self._has_choices and not self.reader.has_focus:
            options = [(False, "Go on with the review", ""), (True, "Leave", "they are lost")]
            shell_of(self).push_screen(
                Choice("Your ticks and edits are not written", options), answered
            )
        else:
            super().action_back()

    def action_tick_find(self) -> None:
        self.list.value.ticked ^= True
        self._has_choices = True
        self.list.pin()
        self._fill()

    def action_edit_find(self) -> None:
        self._has_choices = True
        self.list.pin()
        edit_entry(shell_of(self), self.list.value, self._fill)


def _spans(crops: list[Crop], today: date) -> list[tuple[str, list[Crop]]]:
    """From the fewest sessions to all. Of spans that hold the same ones, only one is named."""
    spans = [("The latest", crops[:1]), (f"The latest {_LATEST}", crops[:_LATEST])]
    for days in _SPAN_DAYS:
        spans.append((f"The last {days} days", [c for c in crops if (today - c.day).days < days]))
    by_size = {len(own): (name, own) for name, own in (*spans, ("All", crops)) if own}
    return [by_size[size] for size in sorted(by_size)]


def _session_row(unclosed: Unclosed, mark: tuple[str, str], value: object = None) -> Row:
    """Without a value, it cannot take the cursor."""
    key, day = unclosed.id if value else "", f"{unclosed.day:%d %b}"
    return Row(key, lambda _: joined(mark, plain(unclosed.goal)), value, day)


def _crop_rows(harvest: Harvest) -> list[Row]:
    """A cursor on those still to be read would scroll the offer out of sight."""
    if not (unread := harvest.unread):
        return [_session_row(crop.unclosed, _READ, crop) for crop in harvest.ripe]
    rest = Row("", plain(f"… and {len(unread) - _MOST_LISTED} more", "muted"))
    listed = [_session_row(crop.unclosed, _UNREAD) for crop in unread[:_MOST_LISTED]]
    return listed + [rest] * (len(unread) > _MOST_LISTED)


def _report_row(report: CallReport) -> Row:
    mark = ("◐ ", "accent") if report.began and not report.is_over else _UNREAD
    if report.is_over and not isinstance(report.error, CancelledError):
        mark = ("✗ ", "error") if report.error else _READ
    return _session_row(report.unclosed, mark, report)
