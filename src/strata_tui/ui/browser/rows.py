"""The list of sessions by day, and the chart over it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from functools import partial

from rich.text import Text
from textual.message_pump import MessagePump

from strata_tui.documents.text import count
from strata_tui.model.draft import Part
from strata_tui.model.item import Item
from strata_tui.model.live import LiveSession
from strata_tui.sessions.catalog import ListedSession
from strata_tui.transcripts.readers import READERS
from strata_tui.ui.browser.shelf import Shelf
from strata_tui.ui.lookups import Lookups
from strata_tui.ui.pages.glance import activity
from strata_tui.ui.styles import dotted, joined, plain
from strata_tui.ui.widgets.rows import Row, caption


class SessionRows:
    """Draws each row once it is on screen. Its request is then read, on a thread."""

    def __init__(self, owner: MessagePump, on_ready: Callable[[], object]) -> None:
        self.live: Mapping[str, LiveSession] = {}
        # As far as the index has them.
        self.turns: Mapping[str, int] = {}
        # The title and the first request of each.
        self.names = Lookups[ListedSession, tuple[str, str]](
            owner, lambda each: (each.title, each.request), ("…", ""), on_ready
        )

    def by_day(
        self, conversations: Sequence[ListedSession], records: Sequence[Item]
    ) -> Iterator[Row]:
        self.names.outdate()
        days: dict[date, list[Row]] = {}
        for each in conversations:
            ended = each.session.last_active
            rows = days.setdefault(ended.date(), [])
            rows.append(Row(each.id, partial(self._title, each), each, f"{ended:%H:%M}"))
            if any(part.title for part in each.parts):
                rows.append(Row("", partial(self._request, each), goes_on=True))
            rows.append(Row("", partial(self._facts, each), goes_on=True))
        for item in records:
            goal = plain(item.value(Part.GOAL), "muted")
            text = joined(("✓ ", "good"), plain(item.title), "  ", goal)
            days.setdefault(item.date or date.min, []).append(Row(item.key, text, item, "record"))
        for day in sorted(days, reverse=True):
            yield caption("Undated" if day == date.min else f"{day:%a} {day.day} {day:%b %Y}")
            yield from days[day]

    def _title(self, listed: ListedSession, width: int) -> Text:
        mark, _, style = self.state_of(listed)
        return joined((f"{mark} ", style), plain(self.names.of(listed)[0], "bold"))

    def _request(self, listed: ListedSession, width: int) -> Text:
        request = self.names.of(listed)[1]
        return joined("  ", plain(request and f"“{request}”", "muted"))

    def _facts(self, listed: ListedSession, width: int) -> Text:
        """The branch gives way, so that the rest fits."""
        _, state, style = self.state_of(listed)
        words = [plain(state, style)] * (listed.id in self.live)
        words += (plain(word, "code") for word in peculiarities_of(listed))
        rest = plain(f"{READERS[listed.session.agent].name} · {self.length_of(listed)}", "muted")
        branch = plain(listed.session.branch, "name")
        branch.truncate(max(width - dotted(*words, rest).cell_len - 5, 8), overflow="ellipsis")
        return joined("  ", dotted(*words, branch, rest))

    def state_of(self, listed: ListedSession) -> tuple[str, str, str]:
        """A mark, the same in words, and their style."""
        if live := self.live.get(listed.id):
            is_waiting = live.status == "waiting"
            return ("◐", "waiting", "warning") if is_waiting else ("●", "running", "good")
        if listed.state == "harvested":
            return "◇", "harvested", "muted"
        if listed.unclosed:
            return (
                "○",
                "went on after its close" if listed.unclosed.start else "not closed",
                "warning",
            )
        return ("✓", "closed", "good") if listed.is_closed else ("·", "skipped", "muted")

    def length_of(self, listed: ListedSession) -> str:
        """In turns, or in time until they are counted."""
        if turns := self.turns.get(listed.id):
            return count(turns, "turn")
        lasted = listed.session.last_active - listed.parts[-1].started
        minutes = max(int(lasted.total_seconds()) // 60, 1)
        if minutes < 120:
            return f"{minutes} min"
        return f"{minutes // 60} h" if lasted.days < 2 else f"{lasted.days} days"


def peculiarities_of(listed: ListedSession) -> list[str]:
    return ["headless"] * listed.session.is_headless + ["our copy"] * (listed.id in listed.captures)


def activity_chart(shelf: Shelf, days: int) -> Text:
    active = Counter(each.session.last_active.date() for each in shelf.conversations)
    active += Counter(item.date for item in shelf.lone_records if item.date)
    open_days = {each.session.last_active.date() for each in shelf.conversations if each.waits}
    return activity(active, open_days, days)
