"""`sessions.md`: entries headed by a UTC time, newest first, and the artifacts that they name."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, time
from functools import cache
from pathlib import Path

from msgspec import Struct

from strata_tui.documents.dates import date_order, find_date
from strata_tui.documents.fields import split_label
from strata_tui.documents.markdown import BULLET, Markdown, appended, is_filler
from strata_tui.documents.regex import regex
from strata_tui.documents.text import clip, fold, inert, one_line, unescaped
from strata_tui.host.git import Commit
from strata_tui.model.item import Fault, Item, Kind
from strata_tui.scan import mask_secrets
from strata_tui.systems.base import OpenedFile
from strata_tui.systems.markdown_files import unparsed

NAME = "arckit"
MOST_ENTRIES = 30
_MOST_SUBJECTS = 8
_HEADER = "# Session Log\n\nWhat each session committed, newest first. Times are UTC.\n"
_ARCHIVE_HEADER = "# Session Log Archive\n\nEntries that no longer fit in sessions.md.\n"
_AFTER_DATE = regex(
    r"[\sT,]*(?:([01]?\d|2[0-3]):([0-5]\d)(?::[\d.]+)? ?([ap]m)?\s*(?:UTC|Z)?)?[\s—–:|-]*(.*)", re.I
)
_NEVER = datetime.min.replace(tzinfo=UTC)

# Project number, then category, then names.
Artifacts = dict[str, dict[str, list[str]]]

_FILE_NAME = regex(r"ARC-(\d{3})-([A-Z][A-Z0-9]*(?:-[A-Z][A-Z0-9]*)*)[-.]")
_CLASSES = (
    "Compliance",
    "Governance",
    "Research",
    "Procurement",
    "Architecture",
    "Planning",
    "Discovery",
    "Operations",
)


class LogEntry(Struct, frozen=True):
    """Lines `start` to `end`, counted from 0. A heading does not identify one: they repeat."""

    start: int
    end: int
    level: int
    at: datetime | None
    has_time: bool
    session_class: str
    problem: str
    # The nested rows under each label, such as `summary` and `artifacts`.
    rows: dict[str, list[str]]


def find_entries(page: Markdown) -> list[LogEntry]:
    """The entries in file order, whatever their heading level."""
    order = date_order("\n".join(page.lines))
    dated = [(n, level, title, find_date(title, order)) for n, level, title in page.headings()]
    dated = [each for each in dated if each[3].end and not each[2][: each[3].start].strip(" [")]
    ends = [*(each[0] for each in dated[1:]), len(page.lines)]
    entries = []
    for (start, level, title, found), limit in zip(dated, ends, strict=False):
        rest = _AFTER_DATE.match(title[found.end :].lstrip("]"))
        hour, minute, half, kind = rest.groups("") if rest else ("",) * 4
        hours = int(hour or 0) % 12 + 12 * (half.lower() == "pm") if half else int(hour or 0)
        at = datetime.combine(found.day, time(hours, int(minute or 0)), UTC) if found.day else None
        end = page.content_end(start, limit)
        rows = _labelled_rows(page, start + 1, end)
        entries.append(LogEntry(start, end, level, at, bool(hour), kind, found.problem, rows))
    return entries


def _labelled_rows(page: Markdown, start: int, end: int) -> dict[str, list[str]]:
    rows: dict[str, list[str]] = {}
    current: list[str] = []
    for _, line in page.prose(start, end):
        bullet = BULLET.match(line)
        label = split_label(bullet[3] if bullet else line)
        if label and label[2] and not line[0].isspace():
            current = rows.setdefault(fold(label[0]), [])
        elif bullet:
            current.append(unescaped(one_line(bullet[3])))
    return rows


def oldest_first(entries: Sequence[LogEntry]) -> list[LogEntry]:
    """By time. Of two in one minute, the lower is the older."""
    return sorted(entries, key=lambda entry: (entry.at or _NEVER, -entry.start))


def parse_log(project: str, opened: OpenedFile) -> Iterator[Item]:
    """Each entry as a session, dated in local time."""
    page = Markdown(opened.text)
    entries = find_entries(page)
    for entry in oldest_first(entries):
        subject = next(iter(entry.rows.get("summary", [])), "")
        at = entry.at.astimezone() if entry.at and entry.has_time else entry.at
        faults = [Fault(entry.problem, entry.start + 1, check="unreadable")]
        yield Item(
            Kind.SESSION,
            NAME,
            clip(" — ".join(filter(None, (entry.session_class or "general", subject))), 120),
            opened.path,
            entry.start + 1,
            entry.end,
            at.date() if at else None,
            category=entry.session_class.partition(" (")[0].lower(),
            project=project,
            faults=tuple(faults) if entry.problem else (),
        )
    if not entries and (page.bullets() or len(page.paragraphs()) > 1):
        yield unparsed(opened, NAME, "it has no heading like `### DATE TIME — class`", project)


def subject_of(commit: Commit) -> str:
    """A subject as the log has it. Git keeps the whole of one that holds a secret."""
    return one_line(mask_secrets(commit.subject))


def entry_lines(commits: Sequence[Commit], at: datetime, folder: str) -> list[str]:
    """A new entry for commits given oldest first. `folder` leads from git's root to ArcKit's."""
    newest_first = commits[::-1]
    files = list(dict.fromkeys(name for commit in newest_first for name in commit.files))
    artifacts = artifacts_in(name[len(folder) :] for name in files if name.startswith(folder))
    lines = [
        f"### {at.astimezone(UTC):%Y-%m-%d %H:%M} — {session_class(artifacts)}",
        "",
        f"- **Commits:** {len(commits)} | **Files changed:** {len(files)}",
        "- **Artifacts:**" if artifacts else "- **Artifacts:** none detected",
    ]
    for number, categories in artifacts.items():
        groups = (f"{category}: {', '.join(names)}" for category, names in categories.items())
        lines.append(f"  - [{number}] {' | '.join(groups)}")
    subjects = (f"  - {inert(subject_of(commit))}" for commit in newest_first[:_MOST_SUBJECTS])
    return [*lines, "- **Summary:**", *subjects]


def with_entry(text: str, lines: Sequence[str], header: str = _HEADER) -> str:
    """The log with an entry on top, which for the hook is above the first `###`."""
    page = Markdown(text)
    entries = find_entries(page)
    if not entries:
        return appended(text if text.strip() else header, "\n".join(lines))
    top = next((entry for entry in entries if entry.level == 3), entries[0]).start
    # Without a header, the hook would take the top entry for one.
    above = [] if any(map(str.strip, page.lines[:top])) else header.split("\n")
    return page.spliced(top, top, [*above, *lines, ""])


def trimmed(text: str, archive: str) -> tuple[str, str]:
    """The log within its cap, and the archive with the entries that left it."""
    page = Markdown(text)
    # One whose date cannot be read may be of any age, so it stays.
    entries = oldest_first(find_entries(page))
    leaving = [entry for entry in entries if entry.at][: max(len(entries) - MOST_ENTRIES, 0)]
    for entry in leaving:
        archive = with_entry(archive, page.lines[entry.start : entry.end], _ARCHIVE_HEADER)
    for entry in sorted(leaving, key=lambda entry: -entry.start):
        end = entry.end
        while end < len(page.lines) - 1 and is_filler(page.lines[end]):
            end += 1
        del page.lines[entry.start : end]
    return "\n".join(page.lines), archive


@cache
def _document_types() -> dict[str, tuple[str, str]]:
    table = tomllib.loads(Path(__file__).with_name("document_types.toml").read_text("utf-8"))
    return {code: (group, name) for group, names in table.items() for code, name in names.items()}


def artifacts_in(paths: Iterable[str]) -> Artifacts:
    """Projects ascend; categories and names keep the order in which they are first seen."""
    found: Artifacts = {}
    for path in paths:
        match = _FILE_NAME.search(path.rpartition("/")[2])
        if match and path.startswith("projects/"):
            category, name = _type_of(match[2])
            names = found.setdefault(match[1], {}).setdefault(category, [])
            names += [] if name in names else [name]
    return dict(sorted(found.items()))


def _type_of(written: str) -> tuple[str, str]:
    """The longest known code wins: `PRIN-COMP` is not `PRIN`. Each release adds new ones."""
    words = written.split("-")
    codes = ("-".join(words[:length]) for length in range(len(words), 0, -1))
    known = _document_types()
    return next((known[code] for code in codes if code in known), ("Other", written))


def session_class(artifacts: Artifacts) -> str:
    """The weightiest category present."""
    present = {category for categories in artifacts.values() for category in categories}
    return next((name.lower() for name in _CLASSES if name in present), "general")
