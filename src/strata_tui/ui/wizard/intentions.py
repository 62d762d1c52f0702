"""Step 1: what the next session should do, and which sessions are being closed."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical

from strata_tui.close.choices import CarriedStep, StepChoice
from strata_tui.close.threads import branch_thread_of
from strata_tui.documents.dates import age, short_date
from strata_tui.documents.text import count, one_line
from strata_tui.model.thread import Thread
from strata_tui.sessions.unclosed import Unclosed
from strata_tui.systems.base import CarriedLine, Role
from strata_tui.ui.actions import bindings
from strata_tui.ui.dialogs.questions import Labelled, text_box
from strata_tui.ui.lookups import Lookups
from strata_tui.ui.pages.drafts import SessionPages
from strata_tui.ui.pages.page import Page, blank, labelled, page_of, prose
from strata_tui.ui.pages.threads import thread_page, thread_text
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import joined, pill, plain, spaced, spelled_out, tick
from strata_tui.ui.widgets.rows import Row, caption, roomily
from strata_tui.ui.wizard.step import WizardStep

_WORDY_FROM = 64
_FATES = {
    StepChoice.KEEP: pill("keep", "accent"),
    StepChoice.DONE: pill("done", "good"),
    StepChoice.DROP: pill("drop"),
}


def _is_heading(row: Row) -> bool:
    return not row.key or isinstance(row.value, Thread)


class Intentions(WizardStep):
    """A text box above the open steps and the sessions, thread by thread."""

    TITLE, PURPOSE = "Intentions", "Say what comes next"
    BINDINGS = bindings("Wizard: intentions")
    DEFAULT_CSS = """
    Intentions #asking TextArea { height: auto; min-height: 2; max-height: 4; }
    Intentions #asking { height: 1fr; }
    """
    shrinks = False

    def __init__(self) -> None:
        super().__init__("Open steps and sessions")
        self.box = text_box("", "One step on each line")
        self.list.rewrap = lambda: self._fill() if self.list.rows else None
        self._goals = Lookups[Unclosed, str](self, lambda each: each.goal, "…", self.list.repaint)
        self._pages = SessionPages(self, self.follow)
        self._typed = ""

    def compose(self) -> ComposeResult:
        yield Vertical(
            Labelled("What should the next session do?", self.box), self.list, id="asking"
        )
        yield self.reader

    def enter(self) -> None:
        self._typed = "\n".join(
            spelled_out(one_line(entry.text)) for entry in self.close.intentions if entry.ticked
        )
        self.box.text = self._typed
        self.box.move_cursor(self.box.document.end)
        self.list.empty = (
            "No open next steps, and no session to close. The summary will come from git, or "
            "from what you type."
        )
        self._fill()

    @property
    def outcome(self) -> str:
        steps = sum(entry.ticked for entry in self.close.intentions)
        sessions = count(len(self.close.chosen), "session")
        return sessions + f", {count(steps, 'new step')}" * bool(steps)

    def focus_first(self) -> None:
        self.box.focus()

    def take_text(self) -> bool:
        """Put what was typed into the Close. Says whether it is new."""
        is_new = self.box.text != self._typed and not self.is_busy
        if is_new:
            self._typed = self.box.text
            self.close.set_intentions(self._typed.split("\n"))
        return is_new

    def on_key(self, event: events.Key) -> None:
        """The arrows cross from the box into the list, and back."""
        if (
            event.key == "down"
            and self.box.has_focus
            and self.box.cursor_at_end_of_text
            and self.list.row
        ):
            self.list.focus()
        elif (
            event.key == "up"
            and self.list.has_focus
            and not any(r.key for r in self.list.rows[: self.list.cursor])
        ):
            self.box.focus()
        else:
            return
        event.stop()

    def _fill(self) -> None:
        self.list.show(roomily([*self._threads(), *self._standing()], self.app.size, _is_heading))
        # A week of open steps pushes the sessions out of sight.
        chosen = len(self.close.chosen)
        told = f"closes {count(chosen, 'session')}" if chosen else "no session ticked"
        answered = {*self.close.chosen, *self.close.skipped}
        left = sum(each.id not in answered for each in self.close.backlog.due)
        told += f" · leaves {left} waiting" * bool(left)
        self.list.border_subtitle = told if chosen or self.close.backlog.unclosed else ""

    def _is_cramped(self) -> bool:
        return self.list.line_width < _WORDY_FROM

    def _threads(self) -> Iterator[Row]:
        """The current branch first. Threads that ask for no choice come last."""
        close, sessions = self.close, self._sessions()
        known = {thread.name: thread for thread in close.open_threads}
        current = {close.branches.current_thread} & {*known, *sessions}
        idle = []
        if loose := [*self._steps("")]:
            yield from (caption("Open next steps"), *loose)
        for name in filter(None, dict.fromkeys((*current, *known, *sessions))):
            head = (
                self._thread_row(known[name])
                if name in known
                else Row("", thread_text(Thread(name)))
            )
            rows = [*self._steps(name), *sessions.get(name, ())]
            if rows or name in current:
                yield from (head, *rows)
            else:
                idle.append(head)
        rest = [row for row in sessions.get("", ()) if not row.value.is_harvested]
        harvested = [row for row in sessions.get("", ()) if row.value.is_harvested]
        for title, rows in (
            ("Sessions with no thread yet", [row for row in rest if row.value.is_due]),
            ("Threads with no open step", idle),
            ("Other sessions, closed only if ticked", [r for r in rest if not r.value.is_due]),
            ("Harvested, closed only if ticked", harvested),
        ):
            yield from (caption(title), *rows) if rows else ()

    def _thread_row(self, thread: Thread) -> Row:
        is_ended = thread.name in self.close.ended_threads
        text = spaced(pill("end" * is_ended), thread_text(thread, "gone" * is_ended))
        return Row(f"thread {thread.name}", text, thread)

    def _steps(self, thread: str) -> Iterator[Row]:
        today = shell_of(self).workspace.today
        for number, each in enumerate(self.close.steps_of(thread)):
            text = plain(each.entry.text, "" if each.choice is StepChoice.KEEP else "gone")
            since = (short_date if self._is_cramped() else age)(each.since, today)
            yield Row(f"step {thread} {number}", spaced(_FATES[each.choice], text), each, since)

    def _sessions(self) -> dict[str, list[Row]]:
        """By thread, as far as that is known before they are read."""
        close, workspace = self.close, shell_of(self).workspace
        offered = {**close.chosen, **{each.id: each for each in close.backlog.unclosed}}
        homes = {key: thread.name for thread in close.open_threads for key in thread.sessions}
        live = {thread.name for thread in close.open_threads}
        found: dict[str, list[Row]] = {}
        for each in sorted(offered.values(), key=lambda u: u.session.last_active, reverse=True):
            running = "running" if self._is_cramped() else "may be running"
            when = running if each.may_be_running else short_date(each.day, workspace.today)
            if each.worktree and each.worktree != workspace.project.root:
                when = each.worktree.name + f" · {when}" * (not self._is_cramped())
            name = branch_thread_of(close, each.session) or homes.get(each.id, "")
            # Months of old branches would each take a heading.
            is_in_thread = each.is_due or (name in live and not each.is_harvested)
            rows = found.setdefault(name if is_in_thread else "", [])
            rows.append(Row(f"session {each.id}", partial(self._session_text, each), each, when))
        return found

    def _session_text(self, unclosed: Unclosed, width: int) -> Text:
        if unclosed.id in self.close.skipped:
            return spaced(pill("skip"), plain(self._goals.of(unclosed), "gone"))
        box = joined("  ", tick(unclosed.id in self.close.chosen), "   " * (not self._is_cramped()))
        return joined(box, plain(self._goals.of(unclosed)))

    def _standing(self) -> Iterator[Row]:
        keepers, group = self.close.loader.systems.keepers(Role.SESSIONS), ""
        for each in (line for system in keepers for line in system.standing(self.close.memory)):
            if each.group != group:
                yield caption(group := each.group)
            is_retired = each.text in self.close.retired
            text = spaced(
                _FATES[StepChoice.DROP if is_retired else StepChoice.KEEP],
                plain(each.text, "gone" * is_retired),
            )
            yield Row(f"standing {each.group} {each.text}", text, each)

    def page(self) -> Page:
        value, shell = self.list.value, shell_of(self)
        if isinstance(value, Unclosed):
            return self._pages.page(value, self.close.backlog)
        if isinstance(value, Thread):
            steps = [each.entry.text for each in self.close.steps_of(value.name)]
            how = f"{shell.key('change').capitalize()} ends the thread and drops its open steps."
            return thread_page(value, steps, self.close.backlog.all, how)
        if isinstance(value, CarriedLine):
            how = f"Every close carries it forward until you drop it with {shell.key('change')}."
            return page_of(
                value.text, value.group, [*prose(value.text), blank(), *prose(how, "muted")]
            )
        how = f"{shell.key('change').capitalize()} chooses among keep, done and drop."
        since = labelled("Open since", f"{value.since or 'an earlier session'}")
        lines = [*prose(value.entry.text, "bold"), blank(), since, blank(), *prose(how, "muted")]
        return page_of(value.entry.text, "Next step", lines)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("skip_session", "change") and self.box.has_focus:
            return False
        if action == "skip_session":
            return isinstance(self.list.value, Unclosed)
        return action not in ("change", "switch_box") or self.list.row is not None

    def on_row_list_opened(self) -> None:
        self.action_change()

    def action_switch_box(self) -> None:
        (self.list if self.box.has_focus else self.box).focus()

    def action_change(self) -> None:
        close, value = self.close, self.list.value
        if isinstance(value, CarriedStep):
            value.choice = list(StepChoice)[
                (list(StepChoice).index(value.choice) + 1) % len(StepChoice)
            ]
            if value.choice is StepChoice.KEEP:
                close.ended_threads.discard(value.entry.thread)
        elif isinstance(value, Thread):
            close.end_thread(value.name, value.name not in close.ended_threads)
        elif isinstance(value, CarriedLine):
            close.retired ^= {value.text}
        else:
            others = [each for each in close.chosen.values() if each.id != value.id]
            close.choose(others if value.id in close.chosen else [*others, value])
        self.changed()
        self._fill()

    def action_skip_session(self) -> None:
        close, key = self.close, self.list.value.id
        close.choose(each for each in close.chosen.values() if each.id != key)
        close.skipped ^= {key}
        self.changed()
        self._fill()
