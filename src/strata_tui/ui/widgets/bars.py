"""One-line bars: a heading with something at each end, and the keys that work here."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.widget import Widget

from strata_tui.ui.actions import ACTIONS
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import column, joined
from strata_tui.ui.widgets.canvas import runs_of, strip_of

# A piece of a bar, and what a click on it does.
Piece = tuple[Text, Callable[[], object] | None]
_FIRST = ("next_step", "preview_moves")
_BACK = ("leave", "back", "previous_step", "cancel", "untick_notes")
_LAST = (*_BACK, "help", "quit")
_PLACES = {name: place for place, name in enumerate(ACTIONS)}
_FEW_KEYS, _CELLS_A_KEY, _QUIT_FROM = 5, 14, 70


class Bar(Widget):
    """Shows the first of its layouts that fits."""

    ALLOW_SELECT = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._layouts: Sequence[tuple[Sequence[Piece], Text]] = ()

    def show(self, *layouts: tuple[Sequence[Piece] | Text, Text]) -> None:
        """Each layout is a left and a right end, from the fullest to the tersest."""
        self._layouts = [([(a, None)] if isinstance(a, Text) else a, b) for a, b in layouts]
        self.refresh()

    def layout_for(self, width: int) -> tuple[Sequence[Piece], Text]:
        for left, right in self._layouts:
            spaces = 4 if right else 2
            if sum(text.cell_len for text, _ in left) + right.cell_len + spaces <= width:
                return left, right
        return self._layouts[-1] if self._layouts else ((), Text())

    def render_line(self, y: int) -> Strip:
        pieces, right = self.layout_for(self.size.width)
        left = joined(" ", *(text for text, _ in pieces))
        left = column(left, self.size.width - right.cell_len - 1 - bool(right))
        return self._paint(joined(left, " " * bool(right), right))

    def _paint(self, line: Text) -> Strip:
        return strip_of(shell_of(self).painter, self.rich_style, runs_of(line), self.size.width)

    def on_click(self, event: events.Click) -> None:
        edge = 1
        for text, clicked in self.layout_for(self.size.width)[0]:
            edge += text.cell_len
            if event.x < edge:
                if clicked:
                    clicked()
                return


class KeyBar(Bar):
    """The few keys that matter here, and the ways out. Each is also a button.

    A screen's `key_labels()` names those that come first just now, and may give them other
    labels, or none. Then come the focused widget's, and the screen's, as `SCOPES` lists them.
    """

    _active: tuple[tuple[str, tuple[str, str]], ...] = ()

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self._update())
        self._update()

    def _update(self) -> None:
        screen = self.screen
        labels: dict[str, str] = getattr(screen, "key_labels", dict)()
        first, nodes = [*_FIRST, *labels], (screen.focused or screen).ancestors_with_self
        ranked: dict[str, tuple[tuple[int, int, int], str, str]] = {}
        for key, found in screen.active_bindings.items():
            name = found.binding.id or ""
            if name in ACTIONS and (label := labels.get(name, ACTIONS[name].label)):
                named = first.index(name) if name in first else len(first)
                ranked.setdefault(
                    name, ((named, nodes.index(found.node), _PLACES[name]), key, label)
                )
        names = sorted(ranked, key=lambda name: (self._is_off(name), ranked[name]))
        active = tuple((name, ranked[name][1:]) for name in names)
        if active != self._active:
            self._active = active
            self.refresh()

    def layout_for(self, width: int) -> tuple[Sequence[Piece], Text]:
        active = dict(self._active)
        if width < _QUIT_FROM or active.keys() & set(_BACK):
            active.pop("quit", None)
        # The way back and the way to the other keys must never be the ones that do not fit.
        last = [self._piece(name, *active.pop(name)) for name in _LAST if name in active]
        most = max(_FEW_KEYS, width // _CELLS_A_KEY)
        pieces = [self._piece(name, *active[name]) for name in list(active)[:most]]
        # The margin takes one cell, and the last piece's two spaces may hang over the edge.
        while (gap := width + 1 - sum(t.cell_len for t, _ in (*pieces, *last))) < 0 and pieces:
            pieces.pop()
        return [*pieces, (Text(" " * (gap - 1)), None), *last], Text()

    def render_line(self, y: int) -> Strip:
        line = joined(" ", *(text for text, _ in self.layout_for(self.size.width)[0]))
        return self._paint(line)

    def _is_off(self, name: str) -> bool:
        return ACTIONS[name].writes and shell_of(self).workspace.read_only

    def _piece(self, name: str, key: str, label: str) -> Piece:
        shell, is_off = shell_of(self), self._is_off(name)
        shown = shell.key(name).replace("ctrl+", "^") if self.size.width < 60 else shell.key(name)
        shown = "f1" if name == "help" and key == "f1" else shown
        text = joined(
            (shown, "muted" if is_off else "key"),
            " ",
            (label, "gone" if is_off else "muted"),
            "  ",
        )
        return text, lambda: shell.simulate_key(key)
