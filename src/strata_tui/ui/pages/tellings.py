"""What recall told a session: its row and its page, and the line on an item's own page."""

from __future__ import annotations

from contextlib import suppress

from msgspec.structs import replace
from rich.text import Text

from strata_tui.documents.dates import age
from strata_tui.errors import UnreadableError
from strata_tui.host.workspace import Workspace
from strata_tui.model.item import Item
from strata_tui.notes.mutes import muted_keys
from strata_tui.recall.feed import Telling, times_recalled
from strata_tui.recall.points import key_of
from strata_tui.recall.wording import with_gist
from strata_tui.ui.pages.markdown.inline import inline
from strata_tui.ui.pages.page import Line, Page, blank, callout, labelled, page_of, prose
from strata_tui.ui.styles import joined, pill, plain

_MOMENTS = {
    "prompt": ("prompt", "your prompt had: {}"),
    "failure": ("error", "a command failed with: {}"),
    "file": ("file", "it read or edited {}"),
    "subagent": ("agent", "a subagent started"),
    "compaction": ("compact", "the conversation was compacted"),
}
_INKS = {"prompt": "accent", "failure": "error"}


def telling_text(telling: Telling, title: str, is_muted: bool) -> Text:
    moment = _MOMENTS.get(telling.moment, (telling.moment,))[0]
    return joined(
        (f"{telling.at:%H:%M} ", "muted"),
        pill(moment, _INKS.get(telling.moment, "code"), 7),
        " ",
        ("history: " * bool(telling.earlier_session), "warning"),
        plain(title, "gone" if is_muted else ""),
    )


def telling_page(
    workspace: Workspace, telling: Telling, title: str, item: Item | None, is_muted: bool
) -> Page:
    """The reason comes first, as a narrow reader shows few lines. `item` is what it is now."""
    why = _MOMENTS.get(telling.moment, ("", "{}"))[1].format(telling.why)
    if telling.earlier_session:
        asked = "your prompt" if telling.moment == "prompt" else "an error"
        why = f"that session has every word of {asked}; it is unreviewed"
    # A long sentence is stored as a title and its rest.
    if (gist := telling.gist).startswith("…"):
        title, gist = with_gist(title, gist), ""
    lines = [Line(inline(title, "bold")), blank(), *callout("", [labelled("Why", plain(why), 5)])]
    lines += [*prose("Muted: no session is told it again.", "warning")] * is_muted
    lines += [*prose("It is no longer in memory.", "warning")] * bool(telling.path and not item)
    lines += [blank()] * bool(gist)
    lines += [Line(inline(row)) for row in gist.splitlines()]
    when = f"{age(telling.at.date(), workspace.today)} {telling.at:%H:%M}"
    page = page_of(row_key(telling), f"{telling.label} · {when}", lines)
    if item is None:
        return page
    return replace(page, subtitle=workspace.label(item.path), path=item.path, path_line=item.line)


def row_key(telling: Telling) -> str:
    return f"{telling.at} {telling.session} {telling.key}"


def times_told(workspace: Workspace, item: Item) -> Text:
    times, last = times_recalled(workspace, item)
    said = {0: "never", 1: "once", 2: "twice"}.get(times, f"{times:,} times")
    if last:
        said += f", {'last ' * (times > 1)}{age(last.date(), workspace.today)}"
    remark = "" if workspace.config.recall else "recall is off"
    with suppress(UnreadableError):
        remark = "muted" if key_of(item) in muted_keys(workspace) else remark
    return joined(said, (" · " * bool(remark), "muted"), (remark, "warning"))
