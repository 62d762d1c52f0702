"""Working memory: what runs, each thread with its steps, sessions to close, recent ones, debt."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from datetime import date
from functools import partial

from rich.text import Text

from strata_tui.documents.dates import short_date
from strata_tui.documents.text import count
from strata_tui.model.draft import Part
from strata_tui.model.item import DebtInfo, Item, Kind
from strata_tui.model.live import LiveSession
from strata_tui.model.thread import Thread
from strata_tui.sessions.open_steps import OpenStep
from strata_tui.sessions.unclosed import Unclosed
from strata_tui.ui.actions import labels
from strata_tui.ui.flows.setup import WHAT_IT_DOES
from strata_tui.ui.pages.drafts import SessionPages
from strata_tui.ui.pages.live import live_cells, live_page
from strata_tui.ui.pages.page import Page, blank, bullet, message_page, page_of, prose
from strata_tui.ui.pages.threads import step_page, thread_page
from strata_tui.ui.panes.step_keys import StepKeys
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import WIDE_FROM, column, dotted, joined, plain, veiled, with_remark
from strata_tui.ui.view import MOST_DUE_SHOWN, REPO_MARK, View
from strata_tui.ui.widgets.rows import Row, aired, caption

_MOST_SESSIONS = 3
# The lines that bars, edges and the other panes keep. Sections stand apart if the rest holds them.
_LINES_OF_OTHERS = 20
# The values of rows that lead to another screen: the actions that open it.
TO_WIZARD, TO_TIMELINE, TO_HARVEST = "close_session", "timeline", "harvest"
TO_PROPOSALS, TO_SETUP = "inbox", "setup"


class WorkingPane(StepKeys):
    """Where the project stands."""

    TITLE, SHORT_TITLE = "Working memory", "Work"
    # Its pages are short.
    NARROW_SHARE = 0.7

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self._session_pages = SessionPages(self, lambda: self.follower())
        self._filled_for = (0, 0)
        # Where the rows' names end, so that what follows them starts in one column.
        self._name_ends: set[int] = set()

    def is_affected(self, earlier: View) -> bool:
        view = self.view
        before, now = ((each.live, each.told, each.is_unconnected) for each in (earlier, view))
        return earlier.overview is not view.overview or before != now

    def fill(self) -> None:
        due, key = len(self.view.to_close), shell_of(self).key
        waiting = sum(live.status == "waiting" for live in self.view.live)
        counts = (f"{waiting} waiting" * bool(waiting), f"{due} to close" * bool(due))
        self.summary = dotted(*(plain(each, "warning") for each in counts))
        self.badge = f"◐{waiting}" if waiting else f"○{due}" * bool(due)
        self.empty = (
            "No session yet. Work with Claude Code or Codex in this project, then press "
            f"{key('close_session')} to close the session: its next steps will wait here."
        )
        self.hint = f"{key('close_session')} closes a session"
        self._name_ends = set()
        work = (*self._live(), *self._steps(), *self._proposals(), *self._unclosed())
        rows = [*work, *self._earlier(), *self._first_steps(), *self._recent(), *self._debt()]
        width, height = self._filled_for = self.app.size
        has_room = width >= WIDE_FROM and len(aired(rows)) <= height - _LINES_OF_OTHERS
        self.show(aired(rows) if has_room else rows)

    def on_resize(self) -> None:
        if self.rows and self._filled_for != self.app.size:
            self.fill()

    def _named(self, name: Text, said: Text, is_remark: bool = True) -> Callable[[int], Text]:
        """A remark gives way to the name. Otherwise the name gives way."""
        self._name_ends.add(name.cell_len)

        def text(width: int) -> Text:
            # By the pane's width, since the dates leave each row a width of its own.
            most = self.line_width * 2 // 5
            edge = max((each for each in self._name_ends if each <= most), default=0)
            if is_remark:
                return with_remark(name, said, [edge], width)
            return joined(column(name, min(max(edge, name.cell_len), most)), "  ", said)

        return text

    def _live(self) -> Iterator[Row]:
        if self.view.live:
            yield caption("Running")
        for live in self.view.live:
            text = self._named(*live_cells(live, self.view.told.get(live.id, 0)), is_remark=False)
            yield Row(f"live {live.id}", text, live)

    def _proposals(self) -> Iterator[Row]:
        if waiting := self.view.overview.suggestions:
            yield caption("Proposed")
            more = f"+{len(waiting) - 1} more" * (len(waiting) > 1)
            text = joined(("✦ ", "accent"), plain(veiled(waiting[0].entry.text)))
            yield Row("proposals", text, TO_PROPOSALS, more)

    def _steps(self) -> Iterator[Row]:
        today = shell_of(self).workspace.today
        if loose := self._steps_of(None):
            yield from (caption("Next steps"), *loose)
        if (self.view.live or loose) and self.view.overview.threads:
            yield caption("Threads")
        for thread in self.view.overview.threads:
            yield from self._thread(thread)
        if self.view.overview.parent_steps:
            yield caption("Open in the parent repository")
        for step in self.view.overview.parent_steps:
            text = joined(("→ ", "muted"), plain(step.text))
            yield Row(f"parent step {step.text}", text, step, short_date(step.since, today))

    def _thread(self, thread: Thread) -> Iterator[Row]:
        is_theirs = not self.view.overview.repositorys.isdisjoint((thread.goal, thread.state))
        name = joined(
            ("◇ ", "muted"), (REPO_MARK * is_theirs, "warning"), plain(thread.name, "name")
        )
        text = self._named(name, plain(thread.goal, "muted"))
        when = short_date(thread.day, shell_of(self).workspace.today)
        yield from (Row(f"thread {thread.name}", text, thread, when), *self._steps_of(thread))

    def _steps_of(self, thread: Thread | None) -> list[Row]:
        """Under a thread they are indented, and dated only where they differ from it."""
        overview, today, rows = self.view.overview, shell_of(self).workspace.today, []
        name, day, mark = (thread.name, thread.day, "  → ") if thread else ("", None, "→ ")
        for step in (step for step in overview.steps if step.thread == name):
            is_theirs = step.text in overview.repositorys
            text = joined((mark, "muted"), (REPO_MARK * is_theirs, "warning"), plain(step.text))
            when = short_date(step.since, today) * (step.since != day)
            rows.append(Row(f"step {step.line}", text, step, when))
        return rows

    def _unclosed(self) -> Iterator[Row]:
        overview = self.view.overview
        shown = self.view.to_close[:MOST_DUE_SHOWN]
        if shown or overview.has_saved_draft or overview.waiting:
            yield caption("To close")
        if overview.has_saved_draft:
            yield Row("draft", joined(("✎ ", "accent"), "Your unfinished close"), TO_WIZARD)
        for number, title in enumerate(overview.waiting):
            yield Row(
                f"waiting {number}",
                joined(("✎ ", "accent"), plain(title)),
                TO_WIZARD,
                "from Claude",
            )
        yield from (self._session(each, "warning") for each in shown)
        if more := len(self.view.to_close) - len(shown):
            yield Row("more to close", joined((f"… {more} more", "muted")), TO_WIZARD)

    def _session(self, each: Unclosed, style: str) -> Row:
        name = joined(("○ ", style), plain(each.session.branch, "name"))
        goal = plain(self.view.goals.get(each.id, ""))
        text = self._named(name, goal, is_remark=False) if each.session.branch else name + goal
        day = short_date(each.day, shell_of(self).workspace.today)
        return Row(f"unclosed {each.id}", text, each, "running" if each.may_be_running else day)

    def _earlier(self) -> Iterator[Row]:
        """The unclosed sessions that the close key leaves alone."""
        backlog, taken = self.view.overview.backlog, len(self.view.to_close)
        shown = backlog.due[taken:MOST_DUE_SHOWN]
        others = sum(not each.is_harvested for each in backlog.unclosed) - taken
        # Under the sessions to close, a bare number needs no caption.
        is_captioned = bool(shown or not taken)
        if others and is_captioned:
            yield caption("Other sessions, not closed")
        yield from (self._session(each, "muted") for each in shown)
        if rest := others - len(shown):
            said = f"{rest} {'more' if shown else 'in all'}"
            said = said if is_captioned else f"{count(rest, 'other session')}, not closed"
            yield Row("older", joined((f"… {said}", "muted")), TO_TIMELINE)

    def _first_steps(self) -> Iterator[Row]:
        """An empty pane has a card instead. After a close, only the key bar offers to connect."""
        overview = self.view.overview
        is_new = bool(self.view.is_unconnected and overview.backlog.all and not overview.handoffs)
        if is_new or overview.to_harvest:
            yield caption("Get started")
        if is_new:
            yield Row("setup", joined(("✦ ", "accent"), "Connect your agent to memory"), TO_SETUP)
        if old := overview.to_harvest:
            text = joined(("✦ ", "accent"), f"Harvest memory from {old} old sessions")
            yield Row("harvest", text, TO_HARVEST)

    def _recent(self) -> Iterator[Row]:
        overview = self.view.overview
        # Where several systems keep sessions, each has its own record of one close.
        closes: dict[tuple[date | None, str], Item] = {}
        for item in overview.memory.newest(Kind.SESSION):
            closes.setdefault((item.date, item.value(Part.GOAL) or item.title), item)
        sessions = list(closes.values())[:_MOST_SESSIONS]
        handoffs = [item for item in overview.memory.newest(Kind.HANDOFF) if not item.retired]
        # One of each system: older handoffs are history, and the timeline has them.
        handoffs = list({item.system: item for item in reversed(handoffs)}.values())
        if sessions or handoffs:
            yield caption("Recent")
        for item in handoffs:
            whose = REPO_MARK * (item in overview.repositorys), "warning"
            text = joined(("◆ ", "muted"), whose, plain(item.path.name))
            yield Row(
                item.key, self._named(text, plain("handoff", "muted")), item, self.date_of(item)
            )
        for item in sessions:
            name = joined(("✓ ", "muted"), plain(item.title))
            said = self._named(name, plain(item.value(Part.GOAL), "muted"))
            yield Row(item.key, said, item, self.date_of(item))

    def _debt(self) -> Iterator[Row]:
        debts = [item for item in self.view.overview.memory.newest(Kind.DEBT) if not item.retired]
        if debts:
            yield caption("Debt")
        for item in debts:
            when = item.about(DebtInfo).revisit_when
            name = joined(("△ ", "warning"), plain(item.title))
            said = plain(when and f"revisit when {when}", "muted")
            yield Row(item.key, partial(with_remark, name, said, ()), item)

    def key_labels(self, has_reader: bool) -> dict[str, str]:
        if isinstance(self.value, str):
            opens = {TO_WIZARD: "go on", TO_TIMELINE: "list"}.get(self.value, "open")
            return {"open": opens, "add_step": ""}
        own = labels("finish_step", "drop_step", "add_step")
        if not isinstance(self.value, OpenStep | Thread):
            own = {"close_session": "close", "add_step": ""}
        return super().key_labels(has_reader) | own

    def page(self) -> Page:
        value, shell = self.value, shell_of(self)
        if isinstance(value, LiveSession):
            return live_page(
                shell.workspace, value, self.view.told.get(value.id, 0), shell.key("feed")
            )
        if isinstance(value, Thread):
            overview = self.view.overview
            steps = [step.text for step in overview.steps if step.thread == value.name]
            return thread_page(value, steps, overview.backlog.all)
        if isinstance(value, OpenStep):
            overview = self.view.overview
            own = (
                t for t in overview.threads if t.name == value.thread and value in overview.steps
            )
            return step_page(
                shell.workspace, value, next(own, None), value.text in overview.repositorys
            )
        if isinstance(value, Unclosed):
            return self._session_pages.page(value, self.view.overview.backlog)
        if isinstance(value, Item) or value is None:
            return super().page()
        if value == TO_SETUP:
            how = f"Press {shell.key(value)} to connect Claude Code or Codex."
            return page_of(value, "Connect", [*prose(how, "bold"), blank(), *prose(WHAT_IT_DOES)])
        if value == TO_HARVEST:
            return message_page(
                "Memory holds little yet, but your old sessions hold decisions, causes, dead ends "
                f"and corrections. Press {shell.key('harvest')} to see how much Claude would "
                "read. Nothing is sent before your yes.",
                "Harvest",
            )
        if value == TO_PROPOSALS:
            said = (plain(veiled(each.entry.text)) for each in self.view.overview.suggestions)
            how = f"Nothing is in memory before your yes. Press {shell.key(value)} to review."
            return page_of(value, "Proposals", [*prose(how, "muted"), blank(), *map(bullet, said)])
        if value == TO_WIZARD:
            return message_page(f"Press {shell.key('close_session')} to go on with it.", "Draft")
        return message_page(
            "Sessions of other worktrees, or from before strata-tui was first run here. They can "
            "be closed, but nobody will remind you.\n\nEnter shows them by day.",
            "Other sessions",
        )
