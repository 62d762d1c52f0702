"""The project at a glance: a few charts of what the View holds, for the reader's spare room."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from datetime import date, timedelta

from rich.text import Text

from strata_tui.documents.text import count
from strata_tui.model.item import Kind
from strata_tui.ui.pages.findings import SEVERITIES, severity_name
from strata_tui.ui.pages.page import packed, ruled
from strata_tui.ui.styles import joined, kind_badge, offer, plain, shares_bar, thousands
from strata_tui.ui.view import View

# How much of a whole something is, the words for it, and its ink.
Share = tuple[int, str, str]
_LEVELS = "▁▂▃▄▅▆▇█"
_KINDS = (Kind.NOTE, Kind.DEAD_END, Kind.SESSION, Kind.FACT, Kind.RULE)
_INKS = ("accent", "link", "keyword", "code", "muted")
_MOST_FILES = 3
_LABEL_WIDTH, _TWO_DATES = 12, 14


def glance_rows(view: View, key: Callable[[str], str], width: int, height: int) -> list[Text]:
    """The charts that have data and fit, each beside the key that leads to its details."""
    room, backlog = width - _LABEL_WIDTH, view.overview.backlog
    days = Counter(session.last_active.date() for session in backlog.all)
    waiting = [each for each in backlog.unclosed if not each.is_harvested]
    sessions = [
        (days.total(), f"{days.total():,} in all", "muted"),
        (len(waiting), f"{len(waiting):,} not closed", "warning"),
    ]
    calendar = activity(days, {each.day for each in waiting}, room - _TWO_DATES)
    charts = (
        ("timeline", "Sessions", sessions, calendar),
        ("pane_vault", "Memory", _kinds(view), None),
        ("context", "At start", _files(view), None),
        ("pane_audit", "Audit", _severities(view), None),
    )
    rows = [ruled(joined(("At a glance", "caption")), width)]
    for action, name, shares, chart in charts:
        shares = [share for share in shares if share[0]]
        legend = packed((plain(words, f"hue.{ink}") for _, words, ink in shares), room)
        if shares and len(rows) + 2 + len(legend) <= height:
            label = joined((key(action), "key"), " ", name)
            label.truncate(_LABEL_WIDTH, pad=True)
            chart = chart or shares_bar([(number, ink) for number, _, ink in shares], room, "─")
            rows += [Text(), offer(joined(label, chart), action)]
            rows += (offer(joined(" " * _LABEL_WIDTH, row), action) for row in legend)
    return rows if rows[1:] else []


def activity(active: Mapping[date, int], open_days: Collection[date], days: int) -> Text:
    """One cell a day, as high as its sessions are many, up to the latest day with any."""
    if not active:
        return Text()
    last = max(active)
    back = reversed(range(min(max(days, 1), last.toordinal())))
    shown, most = [last - timedelta(days=each) for each in back], max(active.values())

    def cell(day: date) -> tuple[str, str]:
        if not active.get(day):
            return _LEVELS[0], "rule"
        level = _LEVELS[(active[day] * (len(_LEVELS) - 1) - 1) // most + 1]
        return level, "warning" if day in open_days else "muted"

    ends = [f"{day.day} {day:%b}" for day in (shown[0], last)]
    return joined((f"{ends[0]} ", "muted"), *map(cell, shown), (f" {ends[1]}", "muted"))


def _kinds(view: View) -> list[Share]:
    held = Counter(item.kind for item in view.overview.memory.items if not item.retired)
    inked = zip(_KINDS, _INKS, strict=True)
    return [(held[kind], count(held[kind], kind_badge(kind)[0]), ink) for kind, ink in inked]


def _files(view: View) -> list[Share]:
    """The largest of what a new session loads, by their part of its tokens."""
    entries = sorted(view.context or (), key=lambda entry: entry.chars, reverse=True)
    sizes = [(e.tokens, "brief" if e.is_brief else e.path.name) for e in entries]
    sizes[_MOST_FILES:] = [(sum(size for size, _ in sizes[_MOST_FILES:]), "others")]
    inked = zip(sizes, _INKS, strict=False)
    return [(size, f"{name} ~{thousands(size)}", ink) for (size, name), ink in inked]


def _severities(view: View) -> list[Share]:
    found = Counter(finding.severity for finding in view.findings or ())
    return [
        (found[s], count(found[s], severity_name(s)), ink) for s, (_, ink) in SEVERITIES.items()
    ]
