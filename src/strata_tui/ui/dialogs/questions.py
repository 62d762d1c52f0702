"""Small questions: a form, a choice, and a page to read."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import TypeVar

from msgspec import Struct
from rich.cells import cell_len
from textual import events
from textual.containers import VerticalScroll
from textual.geometry import Size
from textual.reactive import Reactive
from textual.widget import Widget
from textual.widgets import Input, TextArea

from strata_tui.documents.text import visible
from strata_tui.ui.actions import bindings
from strata_tui.ui.dialogs.dialog import MARGINS, Dialog
from strata_tui.ui.pages.page import Page
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import joined, plain
from strata_tui.ui.widgets.reader import Reader, wrapped
from strata_tui.ui.widgets.rows import Row, RowList

T = TypeVar("T")
Answers = dict[str, str]


class Field(Struct, frozen=True):
    """One box of a form."""

    name: str
    label: str
    value: str = ""
    hint: str = ""
    is_long: bool = False
    is_required: bool = False


class Labelled(Widget):
    """A box in a frame that holds its label, and lights up with the focus."""

    DEFAULT_CSS = """
    Labelled {
        height: auto;
        padding: 0 1;
        border-title-style: bold;
        background: $background;
        border: round $border-blurred;
        border-title-color: $foreground-muted;
        &:focus-within { border: round $accent; border-title-color: $accent; }
        &:focus-within:nocolor { border: heavy $accent; }
        & > Input, & > Input:focus, & > TextArea { background: $background; background-tint: 0%; }
        & > TextArea { height: auto; min-height: 2; max-height: 8; padding: 0; }
        & > TextArea { scrollbar-size-vertical: 1; }
    }
    """

    def __init__(self, label: str, box: Widget) -> None:
        super().__init__(box)
        self.border_title = plain(label)


def text_box(text: str, placeholder: str = "") -> TextArea:
    """A box for several lines. A blinking cursor would keep an idle app awake."""
    box = TextArea(
        visible(text), compact=True, placeholder=placeholder, highlight_cursor_line=False
    )
    box.cursor_blink = False
    box.move_cursor(box.document.end)
    return box


class _LineBox(Input):
    # Its size is fixed, so typing need not lay out and repaint the whole screen.
    virtual_size = Reactive(Size(0, 0))

    def on_input_changed(self) -> None:
        """After a long paste, Textual leaves the cursor out of sight."""
        if self.cursor_at_end and self.size.width:
            self.scroll_to(x=self.max_scroll_x, animate=False, force=True)


def line_box(text: str = "", placeholder: str = "") -> Input:
    box = _LineBox(visible(text), placeholder, compact=True, select_on_focus=False)
    box.cursor_blink = False
    return box


class Form(Dialog[Answers]):
    """Enter goes to the next box, and saves from the last one."""

    BINDINGS = bindings("Forms")
    DEFAULT_CSS = """
    Form VerticalScroll { height: auto; padding: 0 1; scrollbar-size-vertical: 1; }
    Form.-short Labelled, Form.-short Labelled:focus-within {
        border-bottom: none;
        border-left: none;
        border-right: none;
    }
    Form.-short TextArea { min-height: 1; }
    """
    WIDEST = 72

    def __init__(
        self,
        title: str,
        fields: Sequence[Field],
        check: Callable[[Answers], str] = lambda _: "",
        verb: str = "save",
    ) -> None:
        super().__init__(title)
        self._fields, self._check, self._verb = fields, check, verb
        self._scroll = VerticalScroll(can_focus=False)
        self._boxes = [(text_box if f.is_long else line_box)(f.value, f.hint) for f in fields]
        # What Esc may throw away without asking.
        self._given_up = self._typed()

    def body(self) -> Iterable[Widget]:
        with self._scroll:
            for field, box in zip(self._fields, self._boxes, strict=True):
                yield Labelled(field.label + " (required)" * field.is_required, box)

    def fit(self, room: Size) -> int:
        self._scroll.styles.max_height = room.height
        return room.width

    def key_labels(self) -> dict[str, str]:
        return {"submit": self._verb, "next_box": "next" * (len(self._boxes) > 1)}

    def action_next_box(self) -> None:
        self.focus_next()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.input is self._boxes[-1]:
            self.action_submit()
        else:
            self.focus_next()

    def set_focus(
        self, widget: Widget | None, scroll_visible: bool = True, from_app_focus: bool = False
    ) -> None:
        """Textual would centre the box, which can push its label off a small screen."""
        super().set_focus(widget, False, from_app_focus)
        if widget in self._boxes:
            self.call_after_refresh(self._reveal, widget)

    def _reveal(self, box: Widget) -> None:
        with_label = box.query_ancestor(Labelled).virtual_region
        self._scroll.scroll_to_region(with_label, animate=False, immediate=True)

    def _typed(self) -> list[str]:
        return [box.text if isinstance(box, TextArea) else box.value for box in self._boxes]

    def action_submit(self) -> None:
        answers = {}
        for field, box, typed in zip(self._fields, self._boxes, self._typed(), strict=True):
            # A box shows hidden characters spelled out; untouched, the value stays as it was.
            answers[field.name] = field.value if typed == visible(field.value) else typed.strip()
            if field.is_required and not answers[field.name]:
                shell_of(self).tell(f"Fill in “{field.label}” first.")
                box.focus()
                return
        if problem := self._check(answers):
            shell_of(self).complain(problem)
        else:
            self.dismiss(answers)

    def action_cancel(self) -> None:
        if self._typed() == self._given_up:
            self.dismiss(None)
        else:
            self._given_up = self._typed()
            shell_of(self).tell(f"{shell_of(self).key('cancel')} again discards what you typed.")


class Choice(Dialog[T]):
    """Each option is a value, its name and a remark. The first nine have a digit as their key."""

    BINDINGS = bindings("Other screens")

    def __init__(
        self, title: str, options: Sequence[tuple[T, str, str]], start: int = 0, intro: str = ""
    ) -> None:
        super().__init__(title)
        self._least = max(cell_len(title) + 4, 52 if intro else 32)
        self._options, self._start, self._intro = options, start, intro
        self.list = RowList()
        self.list.follower = self._follow
        self._remarks_fit = True

    def body(self) -> Iterable[Widget]:
        yield self.list

    def fit(self, room: Size) -> int:
        names = max(cell_len(name) for _, name, _ in self._options)
        whole = names + max(cell_len(remark) for _, _, remark in self._options) + 5
        width = max(min(max(whole, self._least), room.width - MARGINS), 1)
        self._remarks_fit = whole <= width
        rows = [Row("", plain(line)) for line in textwrap.wrap(self._intro, width)]
        rows += [Row("", joined())] * bool(rows)
        for number, (value, name, remark) in enumerate(self._options, 1):
            # Names that differ only at their ends, as file names do, stay distinct.
            said = name if len(name) <= width - 3 else f"{name[:12]}…{name[16 - width :]}"
            beside = f"{' ' * (names - cell_len(name))}  {remark}" * self._remarks_fit
            digit = (f"{number}  " if number < 10 else "   ", "key")
            rows.append(Row(str(number), joined(digit, said, (beside, "muted")), value))
        self.list.styles.height = min(len(rows), room.height)
        self.list.show(rows, None if self.list.rows else str(self._start + 1))
        return width + MARGINS

    def _follow(self) -> None:
        row = None if self._remarks_fit else self.list.row
        self.frame.border_subtitle = plain(self._options[int(row.key) - 1][2] if row else "")

    def key_labels(self) -> dict[str, str]:
        return {"open": "choose"}

    def on_key(self, event: events.Key) -> None:
        if event.key in tuple("123456789"[: len(self._options)]):
            event.stop()
            self.dismiss(self._options[int(event.key) - 1][0])

    def on_row_list_opened(self) -> None:
        self.dismiss(self.list.value)


class PageDialog(Dialog[T]):
    """A page over the screen. A long one scrolls."""

    BINDINGS = bindings("Other screens")

    def __init__(self, page: Page) -> None:
        super().__init__(page.title)
        self._page, self.reader = page, Reader()

    def body(self) -> Iterable[Widget]:
        yield self.reader

    def on_mount(self) -> None:
        self.reader.show(self._page)

    def fit(self, room: Size) -> int:
        width = room.width - MARGINS
        rows = (row for line in self._page.lines(width) for row in wrapped(line, width))
        self.reader.styles.height = len([*islice(rows, room.height)])
        return room.width
