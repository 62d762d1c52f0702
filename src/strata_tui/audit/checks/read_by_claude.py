"""`contradiction` and `overtaken` from earlier deep audits. It calls no model."""

from __future__ import annotations

from collections.abc import Iterator

from strata_tui.audit.context import AuditContext
from strata_tui.audit.deep.answers import Conflict, Quote, lines_of, read_answers
from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.audit.fixes import rewriting
from strata_tui.host.files import text_or_nothing
from strata_tui.model.item import Item


def deep_findings(context: AuditContext) -> Iterator[Finding]:
    """Each lasts while both of its quotes stand in files that are in force."""
    conflicts = read_answers(context.workspace).conflicts
    items = {item.path: item for item in context.believed} if conflicts else {}
    for each in conflicts:
        other = each.against.path
        if each.wrong.path not in items or (other and other not in items):
            continue
        if lines := lines_of(context.workspace, each):
            item = items[each.wrong.path]
            yield Finding(
                each.kind,
                Severity.INFO,
                item.path,
                lines[0] + 1,
                f"Claude: {each.why}",
                _correction(context, item, each),
                (other,) if other and other != item.path else (),
                tuple(map(_cited, (each.wrong, each.against), lines)),
            )


def _cited(quote: Quote, line: int) -> str:
    return f"{f'{quote.path.name}:{line + 1}' if quote.path else 'commit'}: “{quote.words}”"


def _correction(context: AuditContext, item: Item, conflict: Conflict) -> tuple[Fix, ...]:
    """Only where the quote is in the file once, letter for letter."""
    old, new = conflict.wrong.words, conflict.correction
    if new in ("", old) or text_or_nothing(item.path).count(old) != 1:
        return ()
    label = "take Claude's wording"
    return (rewriting(context.loader, item, label, lambda text: text.replace(old, new, 1)),)
