"""What the next session will load, in order, and how full each capped file is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult

from strata_tui.brief.context import ContextEntry, read_context
from strata_tui.claude.hook_settings import hooks_installed
from strata_tui.documents.text import count
from strata_tui.host.files import text_or_nothing
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.memory import Memory
from strata_tui.systems.limits import Gauge, usage_of
from strata_tui.ui.flows.setup import WHAT_IT_DOES, set_up
from strata_tui.ui.pages.items import file_page
from strata_tui.ui.pages.markdown.stretches import markdown_lines
from strata_tui.ui.pages.page import Line, Page, blank, callout, message_page
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import (
    apart,
    bar,
    column,
    is_roomy,
    joined,
    pill,
    plain,
    shares_bar,
    short_path,
    spaced,
    thousands,
)
from strata_tui.ui.view import View
from strata_tui.ui.widgets.banner import Banner
from strata_tui.ui.widgets.bars import KeyBar
from strata_tui.ui.widgets.rows import Row, caption, roomily
from strata_tui.ui.widgets.split import Listing

_Caps = dict[Path, tuple[Gauge, ...]]
_INKS = ("link", "keyword", "accent", "code", "warning", "good")
_AMOUNT_WIDTH = 36


def _read(loader: MemoryLoader, known: Memory) -> tuple[list[ContextEntry], _Caps, bool]:
    memory = known if known.complete else loader.load()
    limits = (limit for system in loader.systems for limit in system.limits())
    texts = ((limit, text_or_nothing(limit.path)) for limit in limits)
    caps = {limit.path: usage_of(limit, text, memory).gauges for limit, text in texts if text}
    return read_context(loader, memory), caps, hooks_installed(loader.workspace)


def _cap_text(gauge: Gauge, width: int) -> Text:
    is_over, share = gauge.used > gauge.cap, gauge.used / (gauge.cap or 1)
    # One close is one record, however many sessions it took.
    amount = f" {gauge.used:,} of {gauge.cap:,} {gauge.unit.replace('sessions', 'closes')}"
    # Working memory rolls over by itself, so being full of sessions is its normal state.
    warns = gauge.unit != "sessions" or is_over
    full = bar(gauge.used, gauge.cap, max(width - _AMOUNT_WIDTH, 4), warns)
    return joined(
        "  ",
        full,
        (f"{share:>5.0%} ", "ink.error" if is_over else "bold"),
        (amount, "error" if is_over else "muted"),
    )


def _name_of(entry: ContextEntry) -> str:
    return "Our brief" if entry.is_brief else entry.path.name


def _ink(place: int) -> str:
    return _INKS[place % len(_INKS)]


def _numbered_text(lines: Sequence[tuple[int, str]], is_dimmed: bool = False) -> Iterator[Line]:
    """Each keeps its number in the file, although the loader leaves some out."""
    for _, pairs in groupby(enumerate(lines), lambda pair: pair[1][0] - pair[0]):
        run = [line for _, line in pairs]
        text = "".join(f"{line}\n" for _, line in run)
        yield from markdown_lines(text, run[0][0], is_dimmed=is_dimmed)


class ContextScreen(Listing[None]):
    """It opens on the largest file. Token counts are estimates, and say so."""

    DEFAULT_CLASSES = "-list-first"

    def __init__(self, view: View) -> None:
        super().__init__("Next session")
        self._view, self._budget = view, Banner(self._budget_lines)
        self._entries: list[ContextEntry] = []
        self.list.border_title = "Before your first prompt"

    def compose(self) -> ComposeResult:
        yield from (self.bar, self._budget, self.split, KeyBar())

    def _budget_lines(self, width: int) -> list[Text]:
        if not self._entries:
            return []
        shares = [(entry.tokens, _ink(place)) for place, entry in enumerate(self._entries)]
        if not is_roomy(self.app.size):
            return [shares_bar(shares, width, "━")]
        whole = sum(tokens for tokens, _ in shares) or 1
        legend = (
            joined(
                ("■ ", f"hue.{ink}"), plain(_name_of(entry)), (f" {tokens / whole:.0%}", "muted")
            )
            for entry, (tokens, ink) in zip(self._entries, shares, strict=True)
        )
        return [
            Text(),
            shares_bar(shares, width, "█"),
            column(spaced(*legend, between="   "), width),
        ]

    def on_mount(self) -> None:
        self.keep_fresh(self._view, self._load)

    def _load(self, view: View) -> None:
        shell = shell_of(self)
        work = partial(_read, shell.loader, view.overview.memory)
        shell.jobs.start(self, "context", work, self._show)

    def _show(self, read: tuple[list[ContextEntry], _Caps, bool]) -> None:
        entries, caps, is_connected = read
        tokens, rows = sum(entry.tokens for entry in entries), []
        self._entries = entries
        self._budget.redraw()
        for number, entry in enumerate(entries):
            if not number or entry.loaded_by != entries[number - 1].loaded_by:
                rows.append(caption(f"Loaded by {entry.loaded_by}"))
            key = f"{entry.path} {entry.loaded_by}"
            rows.append(Row(key, partial(self._entry_text, entry, number), entry))
        if not is_connected and (entries or caps):
            rows.append(Row("connect", joined(("□ No brief yet: not connected", "muted"))))
        for path, gauges in caps.items():
            rows.append(Row("", partial(self._cap_caption, path), is_ruled=True))
            rows += [Row(f"{path} {g.unit}", partial(_cap_text, g), path) for g in gauges]
        how = f" {shell_of(self).key('setup')} on the main screen connects it." * (not is_connected)
        self.list.empty = (
            "A new session here is given nothing. CLAUDE.md, rules, Claude's own index and our "
            f"brief are listed here.{how}"
        )
        listed = (row for row in rows if isinstance(row.value, ContextEntry))
        largest = max(listed, key=lambda row: row.value.tokens, default=None)
        start = largest.key if largest and not self.list.row else None
        self.list.show(roomily(rows, self.app.size), start)
        self.summarise(
            f"{count(len(entries), 'file')} · an estimated {tokens:,} tokens",
            f"{count(len(entries), 'file')} · ~{thousands(tokens)} tokens",
            f"~{thousands(tokens)} tokens",
        )

    def _entry_text(self, entry: ContextEntry, place: int, width: int) -> Text:
        name = "Our brief" if entry.is_brief else shell_of(self).workspace.label(entry.path)
        figure = spaced(
            pill("cut" * bool(entry.lost), "error"),
            pill("twice" * bool(entry.repeats), "warning"),
            joined(f"~{thousands(entry.tokens)}", (" tokens" * (width > 50), "muted")),
        )
        label = plain(short_path(name, width - figure.cell_len - 3))
        return apart(joined(("■ ", f"hue.{_ink(place)}"), label), figure, width)

    def _cap_caption(self, path: Path, width: int) -> Text:
        label = shell_of(self).workspace.label(path)
        return plain(f"Limits of {short_path(label, width - 10)}", "caption")

    def page(self) -> Page:
        entry, shell = self.list.value, shell_of(self)
        if entry is None:
            return message_page(WHAT_IT_DOES, "Connect Claude Code")
        if isinstance(entry, Path):
            return file_page(shell.loader, entry, None)
        title = f"{_name_of(entry)} · {entry.chars:,} characters"
        path = "" if entry.is_brief else shell.workspace.label(entry.path)
        return Page(f"{entry.path} {entry.loaded_by}", title, lambda _: self._lines(entry), path)

    def _lines(self, entry: ContextEntry) -> Iterator[Line]:
        label = shell_of(self).workspace.label
        notes = [
            f"Line {r.line} is also in {label(r.first_path)}:{r.first_line}."
            for r in entry.repeats[:10]
        ]
        if entry.lost:
            notes.insert(
                0,
                f"Cut at line {entry.lost[0][0]}: {count(len(entry.lost), 'line')} never loaded.",
            )
        yield from callout("", (Line(plain(note)) for note in notes), "warning")
        yield from [blank()] * bool(notes)
        yield from _numbered_text(entry.lines)
        if entry.lost:
            yield Line(joined((f"── cut here, at line {entry.first_cut_line} ──", "error")))
            yield from _numbered_text(entry.lost, is_dimmed=True)

    def key_labels(self) -> dict[str, str]:
        is_offer = self.list.has_focus and self.list.row and self.list.value is None
        return {"open": "connect"} if is_offer else super().key_labels()

    def on_row_list_opened(self) -> None:
        if self.list.value is None:
            set_up(shell_of(self))
        else:
            self.reader.focus()
