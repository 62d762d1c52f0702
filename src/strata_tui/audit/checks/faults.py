"""`frontmatter`, `unreadable`, and whatever else the systems noticed while reading."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from functools import partial

from strata_tui.audit.context import AuditContext
from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.audit.fixes import rewriting
from strata_tui.documents.frontmatter import quoted, read_frontmatter, with_value
from strata_tui.host.files import text_or_nothing
from strata_tui.host.stamps import day_of
from strata_tui.model.item import Item
from strata_tui.notes.rewrite import rewrite
from strata_tui.systems.base import Index
from strata_tui.writing.diff import text_of
from strata_tui.writing.edits import Edits

_BLANKED_KEYS = ("name", "description", "type")


def faults(context: AuditContext) -> Iterator[Finding]:
    """Files that could not be read, and items that are not written as their system wants."""
    for problem in context.memory.problems:
        yield Finding("unreadable", Severity.ERROR, problem.path, 1, problem.cause)
    for item in context.items:
        for fault in () if item.retired else item.faults:
            is_safe = fault.repairable and not _would_list(context, item)
            repair = Fix("repair", partial(_repair, context, item), is_safe)
            severity = Severity.INFO if fault.is_hint else Severity.WARNING
            fixes = (repair,) if fault.repairable else ()
            fixes = (_renaming(context, item),) if fault.is_loss else fixes
            yield Finding(fault.check, severity, item.path, fault.line, fault.message, fixes)


def _renaming(context: AuditContext, item: Item) -> Fix:
    """With no earlier version, a made-up name ends the finding but not the loss: it is not safe."""
    versions = context.note_versions
    history = versions.histories.get(item.path)
    for version in reversed(history.versions if history else ()):
        header = read_frontmatter(text_of(versions.content(version.digest) or b"").split("\n"))
        if header.get("name"):
            restore = partial(_filled, {key: header.get(key) for key in _BLANKED_KEYS})
            return rewriting(context.loader, item, "restore the earlier header", restore, safe=True)
    name = partial(_filled, {"name": item.path.stem})
    return rewriting(context.loader, item, "name it after its file", name)


def _filled(values: dict[str, str], text: str) -> str:
    for key, value in values.items():
        if value and not read_frontmatter(text.split("\n")).get(key):
            text = with_value(text, key, quoted(value))
    return text


def _repair(context: AuditContext, item: Item, edits: Edits) -> None:
    loader = context.loader
    rewrite(loader, edits, item, partial(loader.systems.of(item).repaired, item))
    for index, mended in _new_rows(context, item, edits.read(item.path)):
        if item.path.name not in edits.read(index.path):
            index.add(edits, mended)


def _new_rows(context: AuditContext, item: Item, repaired: str) -> Iterator[tuple[Index, Item]]:
    """An index skips a note with a bad header, so the repair would turn it into an orphan."""
    for mended in context.loader.reread(item, repaired):
        for index in context.indexes.values():
            if index.covers(mended) and not index.covers(item):
                yield index, mended


def _would_list(context: AuditContext, item: Item) -> bool:
    """Whether its repair gives it a row, which takes judgement as it does for an orphan."""
    with suppress(OSError):
        repaired = context.loader.systems.of(item).repaired(item, text_or_nothing(item.path))
        indexes = (index for index, _ in _new_rows(context, item, repaired))
        return any(item.path.name not in text_or_nothing(index.path) for index in indexes)
    return True


def future_dates(context: AuditContext) -> Iterator[Finding]:
    """Notes dated on a day still to come. One day is allowed for time zones."""
    latest = context.workspace.today + timedelta(days=1)
    for note in context.notes:
        if note.date and note.date > latest:
            stamp = context.loader.stamp_of(note)
            # A date that is only the file's time shows a wrong clock, not a wrong header.
            if stamp is None or day_of(stamp) != note.date:
                message = f"its date, {note.date}, is in the future"
                yield Finding("frontmatter", Severity.WARNING, note.path, 1, message)
