"""What every screen and widget may ask of the app."""

from __future__ import annotations

import re
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from msgspec.structs import replace
from rich.console import Console
from textual import events
from textual.app import App
from textual.filter import LineFilter, NoColor
from textual.message_pump import MessagePump
from textual.screen import Screen
from textual.signal import Signal

from strata_tui.documents.text import count, visible, without_surrogates
from strata_tui.host.workspace import Workspace
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.progress import Progress
from strata_tui.ui.actions import ACTIONS, keys_of
from strata_tui.ui.few_colours import GreyGrounds
from strata_tui.ui.jobs import Jobs
from strata_tui.ui.results import result_of
from strata_tui.ui.styles import TICK, console_for, offered
from strata_tui.ui.surprises import Surprises
from strata_tui.ui.themes import own_name
from strata_tui.ui.typeahead import Typeahead
from strata_tui.ui.view import View

if TYPE_CHECKING:
    from strata_tui.ui.indexing import Indexing

_MESSAGE_SECONDS, _COMPLAINT_SECONDS = 4, 12
# A key that comes sooner than this after a complaint was typed before it could be read.
_READING_SECONDS = 2
# Terminals drop a longer one without a word, or stall on it.
_LONGEST_COPY = 700_000


class Shell(App[None]):
    """The app's services. `app.StrataApp` wires the screens to them."""

    def __init__(self, loader: MemoryLoader) -> None:
        super().__init__()
        self.loader = loader
        # Each newer View, for the screens that lie over the main one.
        self.viewed: Signal[View] = Signal(self, "viewed")
        # For the readers, when either of these two changes.
        self.redrawn: Signal[None] = Signal(self, "redrawn")
        self.shows_source = self.has_painted = False
        # The complaints on show, each with the time that it was made.
        self._complaints: dict[str, float] = {}
        self._has_messages = False
        self._said: set[str] = set()
        self._indexing: Indexing | None = None
        self.jobs = Jobs(self.complain)
        self._typeahead = Typeahead(self, self.jobs)
        self.surprises = Surprises()
        # While the tour runs, it is offered all input first, and says whether it took it.
        self.guide: Callable[[events.Event], Awaitable[bool]] | None = None

    async def on_event(self, event: events.Event) -> None:
        is_typed = isinstance(event, events.Key | events.Paste) and not event.is_forwarded
        if is_typed and self._typeahead.holds_back(event):
            return
        if is_typed and self._is_for_another_screen(event):
            return
        # Messages cover what is under them, so the next key takes them away.
        if is_typed and self._has_messages:
            self._show_complaints(_READING_SECONDS)
        is_input = is_typed or (isinstance(event, events.MouseEvent) and not event.is_forwarded)
        if not (is_input and self.guide and await self.guide(event)):
            await super().on_event(event)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        """Not at the click: by then, taking the focus may have moved the text."""
        if event.button == 1 and (action := offered(event.style)):
            names = [n for n, a in ACTIONS.items() if a.keys == "space"] * (action == TICK)
            bound = self.screen.active_bindings.items()
            if keys := [key for key, found in bound if found.binding.id in (action, *names)]:
                self.simulate_key(keys[0])

    def _is_for_another_screen(self, event: events.Event) -> bool:
        quits = getattr(event, "key", "") in keys_of("interrupt", self.workspace.config.keys)
        return (
            not quits and bool(self.screen_stack) and self.surprises.drops(self.screen, event.time)
        )

    def push_screen(self, *given: Any, **named: Any) -> Any:
        """A screen that a job opens comes in the midst of whatever the person does meanwhile."""
        pushed = super().push_screen(*given, **named)
        if self.jobs.is_delivering:
            self.surprises.appeared(self.screen)
        return pushed

    def on_unmount(self) -> None:
        self.jobs.stop_all()

    @property
    def workspace(self) -> Workspace:
        """The project on show."""
        return self.loader.workspace

    @property
    def indexing(self) -> Indexing:
        """The project's search indexes. The first screen does not load them."""
        from strata_tui.ui.indexing import Indexing

        if not self._indexing or self._indexing.searcher.loader is not self.loader:
            self._indexing = Indexing(self, self.jobs, self.loader, self.complain_once)
        return self._indexing

    @contextmanager
    def only_looking(self) -> Iterator[None]:
        """Screens opened meanwhile get a project that cannot be written, and no embedding model."""
        held = self.loader, self._indexing
        self.loader = MemoryLoader(replace(self.workspace, read_only=True))
        indexing = self.indexing
        indexing.searcher.model = None
        try:
            yield
        finally:
            indexing.abandon()
            self.loader, self._indexing = held

    @property
    def painter(self) -> Console:
        """Resolves style names for the current theme."""
        return console_for(own_name(self.theme), self.no_color)

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Textual's would turn NO_COLOR into greys, and search each line for ANSI colours."""
        return self._line_filters

    @cached_property
    def _line_filters(self) -> Sequence[LineFilter]:
        if self.no_color:
            return [NoColor()]
        return [GreyGrounds()] * (self.console.color_system == "256" and not self.is_headless)

    def key(self, action: str) -> str:
        """The key to name in a hint."""
        return keys_of(action, self.workspace.config.keys)[0]

    def tell(self, message: str) -> None:
        """A passing message. It replaces the last one, unless that was a complaint."""
        self._show_complaints(_COMPLAINT_SECONDS)
        self._has_messages = True
        self.notify(visible(message), markup=False, timeout=_MESSAGE_SECONDS)

    def tell_result(self, title: str, screen: Screen[Any]) -> None:
        """What a change did. The key for undo is named if it works on the screen that follows."""
        undo = f" To take it back: {self.key('history')}." * (screen is self.screen_stack[0])
        self.tell(f"✓ {result_of(title).removesuffix('.')}.{undo}")

    def complain(self, message: str) -> None:
        """A message about something that did not work."""
        message = re.sub(rf"(?<!\S){re.escape(str(self.workspace.places.home))}/", "~/", message)
        self._complaints[f"✗ {visible(message)}"] = time.monotonic()
        self._show_complaints(_COMPLAINT_SECONDS)

    def is_news(self, message: str) -> bool:
        """True the first time in a run."""
        is_new = message not in self._said
        self._said.add(message)
        return is_new

    def complain_once(self, *messages: str) -> None:
        """Of what every reading would find again. Many at once are counted, not listed."""
        if news := list(filter(self.is_news, messages)):
            self.complain(news[0] + f" (and {len(news) - 1} more)" * (len(news) > 1))

    def _show_complaints(self, newer_than: float) -> None:
        now = time.monotonic()
        self._complaints = {m: at for m, at in self._complaints.items() if now - at < newer_than}
        self._has_messages = bool(self._complaints)
        # Notifying posts a message, so the clearing has to wait its turn behind earlier ones.
        self.call_later(self.clear_notifications)
        for message, at in self._complaints.items():
            left = _COMPLAINT_SECONDS - (now - at)
            self.notify(message, markup=False, severity="error", timeout=left)

    def copy_text(self, text: str, otherwise: str) -> None:
        """`otherwise` says what to do about a text that is too long."""
        if len(text) > _LONGEST_COPY:
            self.complain(f"Too long for a terminal's clipboard; {otherwise}")
        elif text:
            self.copy_to_clipboard(without_surrogates(text))
            self.tell(f"Copied {count(len(text), 'character')}.")
        else:
            self.tell("Nothing to copy.")

    def may_write(self) -> bool:
        """False, after saying why, when writing is off."""
        if self.workspace.read_only:
            self.tell("To write, start without --read-only.")
        return not self.workspace.read_only

    def progress_for(self, show: Progress) -> Progress:
        """A progress callback that a job's thread may call."""

        def report(done: int, total: int) -> None:
            self.call_later(show, done, total)

        return report

    def switch_to(self, loader: MemoryLoader) -> None:
        """Show another project."""

    def reload(self) -> None:
        """Read memory again."""


def shell_of(node: MessagePump) -> Shell:
    """The app that a widget lives in."""
    return cast(Shell, node.app)
