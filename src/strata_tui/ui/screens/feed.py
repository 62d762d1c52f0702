"""The live feed: what recall told each session, and why."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from msgspec import Struct
from textual.app import ComposeResult

from strata_tui.documents.dates import short_date
from strata_tui.documents.text import count
from strata_tui.host.workspace import Workspace
from strata_tui.model.item import Item, Kind
from strata_tui.notes.mutes import muted_keys, set_muted
from strata_tui.recall.feed import Telling, read_tellings
from strata_tui.recall.points import key_of
from strata_tui.sessions.catalog import list_conversations
from strata_tui.transcripts.forgotten import forgotten_ids
from strata_tui.ui.actions import bindings
from strata_tui.ui.flows.editor import edit_page
from strata_tui.ui.pages.page import Page
from strata_tui.ui.pages.tellings import row_key, telling_page, telling_text
from strata_tui.ui.screens.reading import ItemScreen
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import plain
from strata_tui.ui.view import View
from strata_tui.ui.widgets.rows import Row
from strata_tui.ui.widgets.split import Listing, sheet


class _Feed(Struct, frozen=True):
    tellings: list[Telling] = []
    muted: frozenset[str] = frozenset()
    # Of the sessions that were told, or pointed to, and can be opened.
    titles: dict[str, str] = {}


def _read_feed(workspace: Workspace, view: View) -> _Feed:
    forgotten = forgotten_ids(workspace)
    tellings = [each for each in read_tellings(workspace) if each.session not in forgotten]
    named = {key for each in tellings for key in (each.session, each.earlier_session)}
    listed = list_conversations(workspace, view.overview.backlog) if tellings else ()
    titles = {key: each.title for each in listed for key in each.ids & named}
    return _Feed(tellings, muted_keys(workspace), titles)


class FeedScreen(Listing[None]):
    """Session by session, the latest first."""

    BINDINGS = bindings("Recall feed")
    DEFAULT_CLASSES = "-sheet"

    def __init__(self, view: View) -> None:
        super().__init__("Recall")
        self.list.border_title = "What each session was told"
        self._view, self._feed = view, _Feed()

    def compose(self) -> ComposeResult:
        yield sheet(self.split, self.bar)

    def on_mount(self) -> None:
        shell_of(self).viewed.subscribe(self, self._take)
        self._load()

    def _take(self, view: View) -> None:
        earlier, self._view = self._view, view
        if view.overview is not earlier.overview or view.recalled != earlier.recalled:
            self._load()
        elif view.live != earlier.live and self._feed.tellings:
            self._show(self._feed)

    def _load(self) -> None:
        shell = shell_of(self)
        shell.jobs.start(self, "feed", partial(_read_feed, shell.workspace, self._view), self._show)

    def _show(self, feed: _Feed) -> None:
        # A row that arrives on top must not take the place of the one being muted.
        if self.list.row:
            self.list.pin()
        self._feed, self.list.empty = feed, self._why_empty()
        by_session: dict[str, list[Telling]] = {}
        for each in feed.tellings:
            by_session.setdefault(each.session, []).append(each)
        self.list.show([row for each in by_session.values() for row in self._rows(each)])
        told = f"{count(len(feed.tellings), 'recall')} in {count(len(by_session), 'session')}"
        muted = f" · {len(feed.muted)} muted" * bool(feed.muted)
        self.summarise(*((told + muted, told) if feed.tellings else ("",)))

    def _why_empty(self) -> str:
        shell = shell_of(self)
        if not shell.workspace.config.recall:
            config = shell.workspace.label(shell.workspace.places.config_file)
            return f"Recall is off. Take `recall = false` out of {config} to fill this feed."
        return (
            "Nothing was recalled yet. When a prompt, a failed command or a file brings a note or "
            "a dead end back to a session, it shows here at once, with the reason. That takes the "
            f"hooks, which {shell.key('setup')} on the main screen installs."
        )

    def _rows(self, tellings: list[Telling]) -> Iterator[Row]:
        session, today = tellings[0].session, shell_of(self).workspace.today
        is_live = any(each.id == session for each in self._view.live)
        name = plain(self._feed.titles.get(session) or f"Session {session[:8]}", "bold")
        when = "running" if is_live else short_date(tellings[0].at.date(), today)
        yield Row("", name, aside=when, is_ruled=True)
        for each in tellings:
            is_muted = each.key in self._feed.muted
            text = telling_text(each, self._title_of(each), is_muted)
            is_earlier = each.at.date() != tellings[0].at.date()
            day = short_date(each.at.date(), today) * is_earlier
            yield Row(row_key(each), text, each, "muted" if is_muted else day)

    def _title_of(self, telling: Telling) -> str:
        if telling.earlier_session:
            return self._feed.titles.get(telling.earlier_session, "a session that is gone")
        return telling.title

    def _item_of(self, telling: Telling) -> Item | None:
        """By its key, since lines move. A line of a record is found only by its place."""
        memory, path = self._view.overview.memory, telling.path
        own = [item for item in memory.items if item.path == path] if path else []
        keyed = (item for item in own if key_of(item) == telling.key)
        placed = (
            item
            for item in own
            if item.kind is not Kind.DEAD_END
            and item.line <= telling.line <= (item.last_line or telling.line)
        )
        return next(keyed, None) or next(placed, None)

    def page(self) -> Page:
        each, workspace = self.list.value, shell_of(self).workspace
        is_muted = each.key in self._feed.muted
        return telling_page(workspace, each, self._title_of(each), self._item_of(each), is_muted)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        each = self.list.value
        return {
            "mute": bool(each and each.path),
            "correct": bool(each and self.reader.page.path),
            "open_told_session": bool(each and each.session in self._feed.titles),
        }.get(action, True)

    def key_labels(self) -> dict[str, str]:
        each = self.list.value
        if not each:
            return {}
        leads_on = self.reader.page.path or each.earlier_session in self._feed.titles
        return {
            "open": ("open" if leads_on else "read") * self.list.has_focus,
            "mute": "unmute" if each.key in self._feed.muted else "mute",
        }

    def on_row_list_opened(self) -> None:
        each = self.list.value
        if item := self._item_of(each):
            self.app.push_screen(ItemScreen(self._view, item))
        elif each.earlier_session in self._feed.titles:
            self._open_session(each.earlier_session)
        else:
            self.reader.focus()

    def action_open_told_session(self) -> None:
        self._open_session(self.list.value.session)

    def _open_session(self, session: str) -> None:
        from strata_tui.ui.browser.blocks import Spot
        from strata_tui.ui.browser.screen import BrowserScreen

        self.app.push_screen(BrowserScreen(self._view, Spot(session)))

    def action_mute(self) -> None:
        shell, key = shell_of(self), self.list.value.key
        if shell.may_write():
            work = partial(set_muted, shell.workspace, key, key not in self._feed.muted)
            shell.jobs.start(self, "mute", work, lambda _: self._load(), must_finish=True)

    def action_correct(self) -> None:
        edit_page(shell_of(self), self.reader.page)
