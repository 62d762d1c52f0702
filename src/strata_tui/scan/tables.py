"""Secrets in the column of a Markdown table whose heading names them."""

import re
from collections.abc import Iterator

from strata_tui.documents.regex import regex
from strata_tui.scan.keywords import PASSWORD, PASSWORD_RULE, SECRET_RULE
from strata_tui.scan.spans import Span
from strata_tui.scan.values import is_password, is_token

_ROW = regex(r"(?m)^[-+]?[ \t]*+\|.*")
_HEADING = regex(rf"(?:(?P<password>{PASSWORD})|secret|token|api[ _]key|jeton)[*` ]{{0,40}}+$")


def find(text: str, lowered: str) -> Iterator[Span]:
    if "|-" not in text and "| -" not in text and ":-" not in text:
        return
    columns: dict[int, re.Match[str]] = {}
    previous, previous_end = "", -1
    for row in _ROW.finditer(lowered):
        if row.start() != previous_end + 1:
            previous, columns = "", {}
        if "-" in row[0] and not row[0].strip("|-+: \t\r"):
            found = (_HEADING.search(cell) for cell in previous.split("|"))
            columns = {index: heading for index, heading in enumerate(found) if heading}
        elif columns:
            yield from _secret_cells(text, row, columns)
        previous, previous_end = row[0], row.end()


def _secret_cells(
    text: str, row: re.Match[str], columns: dict[int, re.Match[str]]
) -> Iterator[Span]:
    position = row.start()
    for index, cell in enumerate(row[0].split("|")):
        if heading := columns.get(index):
            start = position + len(cell) - len(cell.lstrip(" `*"))
            end = position + len(cell.rstrip(" `*\r"))
            # "Pass" also heads a column of test results.
            if heading["password"] not in (None, "pass"):
                if is_password(text[start:end]):
                    yield Span(start, end, "secret", PASSWORD_RULE)
            elif is_token(text[start:end]):
                yield Span(start, end, "secret", SECRET_RULE)
        position += len(cell) + 1
