"""Pages of a close in the making: an entry with its source, and a session's offline Draft."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from strata_tui.model.draft import Entry, Part
from strata_tui.ui.look import joined, veiled
from strata_tui.ui.pages.markup import inline, markdown_lines
from strata_tui.ui.pages.page import Line, Page, blank, bullet, heading, labelled, page_of, prose

_MOST_FILES_SHOWN = 12


def detail_label(name: str) -> str:
    """A detail's name for people."""
    return name.replace("_", " ").capitalize()


def entry_page(entry: Entry, remarks: Sequence[str] = ()) -> Page:
    """The entry in full, and the turn or commit that it came from."""
    lines = [Line(inline(veiled(entry.text), "bold"))]
    details = {name: veiled(value) for name, value in entry.details.items() if value}
    body = details.pop("body", "")
    lines += [blank()] * bool(details)
    lines += [labelled(detail_label(n), inline(v.replace("\n", ", "))) for n, v in details.items()]
    lines += [blank(), *markdown_lines(body)] if body else []
    for remark in remarks:
        lines += [blank(), bullet(joined((remark, "warning")), "!")]
    if entry.source:
        lines += heading(f"From {entry.source}")
        lines += prose(veiled(entry.excerpt), "muted") if not entry.proposed else []
    return page_of(f"entry {id(entry)}", entry.part.label, lines)


def draft_lines(entries: Sequence[Entry]) -> Iterator[Line]:
    """The ticked entries, part by part."""
    for part in Part:
        said = [veiled(e.sentence()) for e in entries if e.part is part and e.ticked]
        if part is Part.FILES and len(said) > _MOST_FILES_SHOWN:
            said[_MOST_FILES_SHOWN:] = [f"and {len(said) - _MOST_FILES_SHOWN} more"]
        if said:
            yield from heading(part.label)
            yield from (bullet(inline(text)) for text in said)
