"""Prove the installation, and say which rules, skills and notes are used.

It tries our hooks, guards and server on samples, and exits 1 if something is wrong.
It runs nobody else's hooks and calls no model.
"""

from __future__ import annotations

import shutil
import sys
import textwrap
from collections.abc import Iterator

from strata_tui.cli.invocation import Invocation
from strata_tui.doctor.diagnosis import Diagnosis
from strata_tui.doctor.run import examine
from strata_tui.documents.text import count, one_line

_MARKS = {"passed": "✓", "failed": "✗", "unchecked": "?", "info": "·"}


def run(call: Invocation) -> int:
    diagnoses = list(examine(call.workspace))
    call.answer([each.as_json() for each in diagnoses], _lines(diagnoses))
    return int(not all(each.ok for each in diagnoses))


def _lines(diagnoses: list[Diagnosis]) -> Iterator[str]:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    for each in diagnoses:
        line = one_line(f"{_MARKS[each.state]} {each.check}: {each.message}")
        # Words stay whole, so that the scan knows a secret and a path can be copied.
        yield from textwrap.wrap(
            line, width, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
        )
        yield from (f"    {one_line(row)}" for row in each.rows)
    wrong = sum(not each.ok for each in diagnoses)
    yield f"\n{count(wrong, 'check')} did not pass." if wrong else "\nNothing is wrong."
