"""`secret` and `injection`: what the security scan finds in text that memory already holds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial

from strata_tui.audit.context import AuditContext
from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.host.files import document_or_nothing
from strata_tui.model.item import Item
from strata_tui.notes.rewrite import rewrite
from strata_tui.scan import Hit, mask_secrets, redact, scan
from strata_tui.scan.scanner import SMUGGLING, smuggled_in
from strata_tui.writing.edits import Edits

_QUOTES = ("`", '"', "'", "“", "«")


def hazards(context: AuditContext) -> Iterator[Finding]:
    """Archived files count too: a secret in one is still on disk."""
    for path, item in context.files.items():
        if context.summaries[path].is_flagged:
            yield from _in_file(context, item)


def _in_file(context: AuditContext, item: Item) -> Iterator[Finding]:
    document = document_or_nothing(item.path)
    for hit in {hit.rule: hit for hit in smuggled_in(document)}.values():
        check, severity, message = _verdict(hit)
        yield Finding(
            check, severity, item.path, hit.line, f"{message}, in a file that is not UTF-8"
        )
    text = document.text
    masked, seen = mask_secrets(text).split("\n"), Counter[str]()
    for hit in scan(text):
        seen[hit.rule] += 1
        # All invisible characters of one kind make one finding, with one fix.
        if hit.kind == "invisible" and seen[hit.rule] > 1:
            continue
        check, severity, message = _verdict(hit)
        if hit.kind == "injection" and text.endswith(_QUOTES, 0, hit.start):
            # Notes on security quote attacks as examples.
            severity = Severity.INFO
        value = None if hit.kind == "invisible" else text[hit.start : hit.end]
        fix = _taking_out(context, item, hit, value)
        evidence = tuple(masked[hit.line - 1 : hit.line])
        yield Finding(
            check, severity, item.path, hit.line, message, (fix,), (), evidence, seen[hit.rule]
        )


def _verdict(hit: Hit) -> tuple[str, Severity, str]:
    if hit.kind == "secret":
        return "secret", Severity.ERROR, f"a secret ({hit.rule}); replace it at its issuer too"
    if hit.kind == "injection":
        return "injection", Severity.WARNING, f"text that gives the model orders ({hit.rule})"
    severity = Severity.WARNING if hit.rule in SMUGGLING else Severity.INFO
    return "injection", severity, f"characters that a reader cannot see ({hit.rule})"


def _taking_out(context: AuditContext, item: Item, hit: Hit, value: str | None) -> Fix:
    def apply(edits: Edits) -> None:
        rewrite(context.loader, edits, item, partial(_without, hit.rule, value))
        if hit.kind == "secret":
            edits.notice("The secret stays in undo history until strata-tui history --purge")

    return Fix("redact" if hit.kind == "secret" else "remove", apply)


def _without(rule: str, value: str | None, text: str) -> str:
    hits = (hit for hit in scan(text) if hit.rule == rule)
    return redact(text, [hit for hit in hits if value in (None, text[hit.start : hit.end])])
