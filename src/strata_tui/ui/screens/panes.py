"""The main screen: four panes and the reader, side by side or one at a time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container

from strata_tui.documents.text import count
from strata_tui.host.workspace import Workspace
from strata_tui.ui.pages.link_map import MAP_LINE
from strata_tui.ui.pages.page import Page
from strata_tui.ui.panes.audit import AuditPane
from strata_tui.ui.panes.graveyard import GraveyardPane
from strata_tui.ui.panes.heights import BORDER, heights_of
from strata_tui.ui.panes.pane import Pane
from strata_tui.ui.panes.vault import VaultPane
from strata_tui.ui.panes.working import WorkingPane
from strata_tui.ui.screens.reading import ReadingScreen
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import WIDE_FROM, joined, offer, pill, plain, spaced, thousands
from strata_tui.ui.view import View
from strata_tui.ui.view_loader import ViewLoader
from strata_tui.ui.widgets.bars import Bar, KeyBar, Piece
from strata_tui.ui.widgets.canvas import Runs, runs_of
from strata_tui.ui.widgets.rows import RowList

# With fewer rows, a narrow screen has no room for the reader under the pane.
TALL_FROM = 22
_BARS = 2


class PanesScreen(ReadingScreen):
    """Lays the panes out, and keeps the reader on the cursor."""

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.working, self.vault = WorkingPane("working"), VaultPane("vault")
        self.graveyard, self.audit = GraveyardPane("graveyard"), AuditPane("audit")
        self.panes: tuple[Pane, ...] = (self.working, self.vault, self.graveyard, self.audit)
        self.pane: Pane = self.working
        self.headline, self.strip = Bar("headline"), Bar("strip")
        self._left = Container(*self.panes, id="left")
        self._body = Container(self._left, self.reader, id="body")
        self._summaries: list[Text] = []
        self._glances: dict[tuple[int, int], list[Runs]] = {}
        self.reader.filler = self._glance
        self._is_zoomed = self._is_reading = False

    def compose(self) -> ComposeResult:
        # Arranged before they are mounted, the widgets are styled once and not three times.
        width, height = self.app.size
        self.add_class(
            "-wide" if width >= WIDE_FROM else "-narrow",
            "-tall" if height >= TALL_FROM else "-short",
        )
        self._arrange()
        yield self.headline
        yield self.strip
        yield self._body
        yield KeyBar()

    def on_mount(self) -> None:
        self.view_loader = ViewLoader(self, self.view, self._show)
        self.view_loader.on_progress = self.audit.show_progress
        self.audit.summary_follower = self._show_summaries
        for pane in self.panes:
            pane.follower = partial(self._follow, pane)
        self.screen_layout_refresh_signal.subscribe(self, lambda _: self._share_room())
        self._show(self.view)
        self.go_to(self.working)
        # The loading threads would compete with the one that is still writing the first frame.
        self.call_after_refresh(self.set_timer, 0.03, self.view_loader.start)

    def _compositor_refresh(self) -> None:
        """Textual would draw the first frame in a batch, drop it, and then draw it in parts."""
        if not self.app._batch_count:
            super()._compositor_refresh()

    def on_unmount(self) -> None:
        self.view_loader.stop()

    def _show(self, view: View) -> None:
        earlier, self.view = self.view, view
        for pane in self.panes:
            pane.take(view)
        if self._glances:
            self._glances = {}
            self.reader.refresh()
        # A note's page tells of what is loaded after the rows.
        if earlier.standing != view.standing:
            self._read()
            self.refresh_bindings()
        self._show_summaries()
        shell_of(self).viewed.publish(view)

    def _glance(self, width: int, room: int) -> list[Runs]:
        """Beside working memory, once everything has been read."""
        if self.pane is not self.working or self._is_reading or self.strip.display:
            return []
        if (width, room) not in self._glances:
            rows = self._glances[width, room] = []
            if self.view.overview.memory.complete and self.view.findings is not None:
                from strata_tui.ui.pages.glance import glance_rows

                rows += map(runs_of, glance_rows(self.view, shell_of(self).key, width, room))
        return self._glances[width, room]

    def _show_summaries(self) -> None:
        self._summaries = [pane.summary for pane in self.panes]
        self._share_room()
        shell = shell_of(self)
        self.headline.show(*headline(shell.workspace, self.view, bool(shell.guide)))
        self.strip.show(*pane_strip(self.panes, self.pane, self.go_to))

    def go_to(self, pane: Pane) -> None:
        """Make a pane the active one."""
        self.pane, self._is_reading, self._trail = pane, False, []
        self._arrange()
        self.set_focus(pane)
        self._show_summaries()
        self._read()
        self.refresh_bindings()

    def first_page(self) -> Page:
        return self.pane.page()

    def first_value(self) -> object:
        return self.pane.value

    def open_page(self, page: Callable[[], Page]) -> None:
        super().open_page(page)
        self._focus_reader()

    def _focus_reader(self) -> None:
        self._is_reading = True
        self._arrange()
        self.set_focus(self.reader)

    def _arrange(self) -> None:
        width, height = self.app.size
        is_wide = width >= WIDE_FROM
        is_alone = self._is_zoomed or (not is_wide and (height < TALL_FROM or self._is_reading))
        for pane in self.panes:
            is_active = pane is self.pane and not (is_alone and self._is_reading)
            pane.display = is_active or (is_wide and not is_alone)
            if pane.keeps_cursor != (pane is self.pane):
                pane.keeps_cursor = pane is self.pane
                pane.refresh()
        self.reader.display = self._is_reading or not is_alone
        self._left.display = any(pane.display for pane in self.panes)
        self.strip.display = not is_wide
        self.set_class(is_alone, "-alone")
        self._share_room()

    def _share_room(self) -> None:
        """Nothing is laid out again unless a height changes."""
        # Under the headline stands the strip, or in a tall window a blank line.
        room = self.app.size.height - _BARS - (self.strip.display or self.has_class("-tall"))
        # Once it is laid out, the body knows what a notice or the tour's caption has left it.
        room = min(self._body.size.height or room, room)
        rows = [pane.line_count if pane is self.pane else len(pane.rows) for pane in self.panes]
        active = self.panes.index(self.pane)
        heights: list[int | None] = [None] * len(rows)
        # Under the strip, a pane has a band of its own only where there is no colour.
        edges = BORDER - (not self.app.no_color)
        if not self.has_class("-alone") and self.strip.display:
            heights[active] = min(self.pane.line_count + edges, int(room * self.pane.NARROW_SHARE))
        elif not self.has_class("-alone"):
            heights = [*heights_of(rows, active, room)]
            # It stretches, so that the column is full whatever comes under it.
            heights[active] = None
        for number, (pane, height) in enumerate(zip(self.panes, heights, strict=True), 1):
            pane.fit(number, height)

    def on_resize(self) -> None:
        self._arrange()
        self.refresh_bindings()

    def key_labels(self) -> dict[str, str]:
        """For the key bar: the way into a reader that is out of sight, and the way out of it."""
        readers = super().key_labels()
        if self._is_reading:
            return readers | {"leave": "back"}
        own = self.pane.key_labels(self.reader.display)
        if self.view.is_unconnected and self.pane is self.working:
            own["setup"] = "connect"
        own |= {"open_origin": readers["open_origin"], "leave": "unzoom" * self._is_zoomed}
        return own | {"edit": own.get("edit", "")}

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        """The mouse moves the focus too."""
        if event.widget is not self.focused:
            return
        if isinstance(event.widget, Pane) and (event.widget is not self.pane or self._is_reading):
            self.go_to(event.widget)
        self._is_reading = event.widget is self.reader

    def _follow(self, moved: Pane) -> None:
        if [pane.summary for pane in self.panes] != self._summaries:
            self._show_summaries()
        self._share_room()
        if moved is self.pane:
            if not self._is_reading:
                self._trail = []
            self._read()
            self.refresh_bindings()

    def on_row_list_opened(self, event: RowList.Opened) -> None:
        value = event.source.value
        if isinstance(value, str):
            self.call_later(self.run_action, value)
        else:
            self._focus_reader()

    def on_row_list_reader_scrolled(self, event: RowList.ReaderScrolled) -> None:
        self.reader.scroll_by_lines(event.lines)

    def on_audit_pane_scope_switched(self) -> None:
        self.view_loader.audits_all = not self.view_loader.audits_all
        self.audit.scope = "all projects" * self.view_loader.audits_all
        self._share_room()
        self.view_loader.reload()

    def on_vault_pane_map_asked(self, event: VaultPane.MapAsked) -> None:
        self._open_file(event.path, MAP_LINE)

    def action_leave(self) -> None:
        if self._trail:
            self._trail.pop()
            self._read()
            if not self._trail:
                self.go_to(self.pane)
        else:
            self._is_zoomed &= self._is_reading
            self.go_to(self.pane)

    def action_zoom(self) -> None:
        self._is_zoomed = not self._is_zoomed
        self._arrange()
        self.refresh_bindings()

    def action_next_pane(self) -> None:
        self.go_to(self.panes[(self.panes.index(self.pane) + 1) % len(self.panes)])

    def action_previous_pane(self) -> None:
        self.go_to(self.panes[self.panes.index(self.pane) - 1])

    def action_pane_working(self) -> None:
        self.go_to(self.working)

    def action_pane_vault(self) -> None:
        self.go_to(self.vault)

    def action_pane_graveyard(self) -> None:
        self.go_to(self.graveyard)

    def action_pane_audit(self) -> None:
        self.go_to(self.audit)


def headline(workspace: Workspace, view: View, is_toured: bool) -> list[tuple[Text, Text]]:
    """The project, and what waits: in full, and ever shorter."""
    name, due = offer(plain(workspace.project.name, "bold"), "projects"), len(view.to_close)
    branch = plain(view.overview.branch, "name")
    mode = pill("read-only" * (workspace.read_only and not is_toured), "error")
    to_review = view.inbox + len(view.overview.suggestions)
    inbox = offer(pill(f"inbox {to_review}" * bool(to_review)), "inbox")
    loads = offer(pill(f"loads ~{thousands(view.tokens)} tokens" * bool(view.tokens)), "context")
    to_close, tersely = (
        offer(pill(f"{said} to close" * bool(due), "warning"), "close_session")
        for said in (count(due, "session"), due)
    )
    short = spaced(mode, tersely, inbox)
    whole = spaced(joined((" ≡ strata ", "brand")), name, branch, between="  ")
    return [
        (whole, spaced(mode, to_close, inbox, loads)),
        (spaced(name, branch), short),
        (name, short),
    ]


def pane_strip(
    panes: Sequence[Pane], active: Pane, go_to: Callable[[Pane], None]
) -> list[tuple[list[Piece], Text]]:
    """The four names, as long as the width allows."""

    def tabs(name_of: Callable[[Pane], str], badges: bool) -> tuple[list[Piece], Text]:
        pieces: list[Piece] = []
        for number, pane in enumerate(panes, 1):
            own, badge = "tab" * (pane is active), f"{pane.badge} " * bool(badges and pane.badge)
            text = joined((f" {number} {name_of(pane)} ", own or "muted"), (badge, own or "accent"))
            pieces.append((text, partial(go_to, pane)))
        return pieces, Text()

    return [
        tabs(lambda pane: pane.TITLE, True),
        tabs(lambda pane: pane.TITLE.partition(" ")[0], True),
        tabs(lambda pane: pane.SHORT_TITLE, True),
        tabs(lambda pane: pane.SHORT_TITLE, False),
    ]
