"""What Claude found in deep audits, kept so that it is paid for once."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

from msgspec import Struct

from strata_tui.distill.proof import line_of
from strata_tui.host.files import text_or_nothing
from strata_tui.host.workspace import Workspace
from strata_tui.scan import mask_secrets
from strata_tui.scan.scrubbing import scrubbed
from strata_tui.store.state import files_of
from strata_tui.store.table import DEEP_AUDIT


class Quote(Struct, frozen=True):
    """Without a path, it is of a commit's line in the log."""

    path: Path | None
    words: str


class Conflict(Struct, frozen=True):
    """Both quotes were found in what was sent."""

    kind: Literal["contradiction", "overtaken"]
    wrong: Quote
    against: Quote
    why: str
    correction: str


class Answers(Struct):
    conflicts: list[Conflict] = []
    # The digest of each excerpt that was read, with the commit that was checked out then.
    read: dict[str, str] = {}


def read_answers(workspace: Workspace) -> Answers:
    """After damage, the notes are only read again."""
    return files_of(DEEP_AUDIT, workspace).read_if_sound(Answers) or Answers()


def as_sent(workspace: Workspace, path: Path) -> str:
    """A file's scanned text. Masking first keeps its lines where they are."""
    return scrubbed(workspace.sensitive_terms, mask_secrets(text_or_nothing(path)))


def lines_of(workspace: Workspace, conflict: Conflict) -> tuple[int, int] | None:
    """Where its two quotes stand now, from 0, unless one is gone."""
    wrong, against = (
        line_of(quote.words, as_sent(workspace, quote.path)) if quote.path else 0
        for quote in (conflict.wrong, conflict.against)
    )
    return None if wrong is None or against is None else (wrong, against)
