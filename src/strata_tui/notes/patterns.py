"""Points that keep coming up, and which of them the person has already dealt with."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.documents.sameness import wording
from strata_tui.documents.text import fold, short_digest
from strata_tui.host.files import text_or_nothing
from strata_tui.host.workspace import Workspace
from strata_tui.language.repetition import find_repeats
from strata_tui.model.draft import Part
from strata_tui.model.item import Item, Kind, NoteInfo
from strata_tui.model.memory import Memory
from strata_tui.model.progress import Progress, unwatched
from strata_tui.model.session import Session
from strata_tui.scan import mask_secrets, scan
from strata_tui.sessions.corrections import corrections
from strata_tui.store.state import files_of
from strata_tui.store.table import PATTERNS
from strata_tui.writing.edits import Edits

LASTING_PARTS = (
    Part.FACTS,
    Part.PREFERENCES,
    Part.DECISIONS,
    Part.ERRORS,
    Part.WORKED,
    Part.DEAD_ENDS,
)
DAYS_IN_A_PATTERN = 3
# Finding repeats takes about a second for every 2,000 lines.
_MOST_LINES = 4_000


class Mention(Struct, frozen=True):
    """One dated line. `item` is set where the line is all of an item."""

    text: str
    day: date
    path: Path | None
    item: Item | None = None

    @property
    def digest(self) -> str:
        """Recognises the line later without storing it."""
        return short_digest(fold(self.text).encode(), 16)


class Pattern(Struct, frozen=True):
    """The same point on three or more dates."""

    text: str
    mentions: tuple[Mention, ...]

    @property
    def dates(self) -> list[date]:
        """The distinct dates, in order."""
        return sorted({mention.day for mention in self.mentions})


def find_patterns(
    workspace: Workspace,
    memory: Memory,
    sessions: Sequence[Session],
    unwritten: Iterable[Mention] = (),
    progress: Progress = unwatched,
) -> list[Pattern]:
    """The candidates for promotion, best first."""
    said = (Mention(*each) for each in corrections(workspace, sessions, progress))
    distinct: dict[tuple[str, date], Mention] = {}
    for mention in (*mentions_in(workspace, memory), *said, *unwritten):
        # A quote that a close kept is the remark itself, and not a second mention of it.
        if mention.text.startswith("“") and mention.text.endswith("”"):
            mention = replace(mention, text=mention.text[1:-1])
        distinct.setdefault((wording(mention.text), mention.day), mention)
    mentions = sorted(distinct.values(), key=lambda mention: mention.day)[-_MOST_LINES:]
    settled, patterns = settled_digests(workspace), []
    for repeat in find_repeats(
        [(mention.text, mention.day) for mention in mentions], DAYS_IN_A_PATTERN
    ):
        members = tuple(mentions[index] for index in repeat.members)
        if sum(member.digest in settled for member in members) < 2:
            patterns.append(Pattern(mask_secrets(mentions[repeat.representative].text), members))
    return patterns


def mentions_in(workspace: Workspace, memory: Memory) -> Iterator[Mention]:
    """The dated lines in memory. A note that the inbox would quarantine gives none."""
    for item in memory.of(Kind.FACT, Kind.SESSION, Kind.HANDOFF, Kind.NOTE):
        if item.date is None or item.retired:
            continue
        if item.kind is Kind.FACT:
            yield Mention(item.title, item.date, item.path, item)
        elif item.kind is not Kind.NOTE:
            values = (value for part in LASTING_PARTS for value in item.values(part))
            yield from (Mention(value, item.date, item.path) for value in values)
        elif item.category == "feedback" and not _is_tainted(workspace, item):
            yield Mention(
                item.about(NoteInfo).description or item.title, item.date, item.path, item
            )


def _is_tainted(workspace: Workspace, note: Item) -> bool:
    hits = scan(text_or_nothing(note.path), workspace.sensitive_terms)
    return any(hit.kind in ("secret", "sensitive") for hit in hits)


class _Settled(Struct):
    mentions: list[str] = []


def settled_digests(workspace: Workspace) -> set[str]:
    """The lines of the patterns that were promoted or turned down."""
    held, errors = files_of(PATTERNS, workspace).read_all(_Settled)
    if errors:
        raise errors[0]
    return {digest for each in held.values() for digest in each.mentions}


def settle(workspace: Workspace, edits: Edits, pattern: Pattern) -> None:
    """Never offer a pattern again: it was promoted, or turned down for good."""
    digests = sorted({mention.digest for mention in pattern.mentions})
    edits.keep(files_of(PATTERNS, workspace), _Settled(digests), f"{digests[0]}.json")
