"""`latest.md`, edited in place: whatever a close does not replace is carried forward."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime

from msgspec.structs import replace

from strata_tui.documents.dates import date_order
from strata_tui.documents.fields import bullet_lines, says_nothing, split_label
from strata_tui.documents.markdown import (
    Bullet,
    Markdown,
    Section,
    appended,
    without_bullet,
)
from strata_tui.documents.regex import regex
from strata_tui.documents.sameness import contains
from strata_tui.documents.text import fold, inert, without_emphasis
from strata_tui.model.draft import Draft, Entry, Part
from strata_tui.model.item import DebtInfo, Item, Kind
from strata_tui.model.thread import PAST
from strata_tui.systems.base import CarriedLine, Closing, OpenedFile
from strata_tui.systems.handoffs import (
    SESSION_LABELS,
    section_of,
    session_info,
    with_next_steps,
    with_threads,
)
from strata_tui.systems.lineage import with_descent
from strata_tui.systems.markdown_files import dated, read_markdown, unparsed
from strata_tui.systems.memento.chronicle import memento_fields
from strata_tui.systems.memento.rows import NAME, entry_of, row_lines, rows_in
from strata_tui.systems.thread_rows import filed, own_rows

_HEADINGS: dict[str, str] = {
    Part.DECISIONS: "Active Decisions",
    "constraints": "Known Constraints",
    Part.DEBT: "Pending Technical Debt",
    "profile": "User Profile",
    Part.OUTCOME: "Immediate Context",
    Part.NEXT_STEPS: "Priority Queue",
}
_CARRIED = (Part.DECISIONS, "constraints", Part.DEBT, "profile")
TEMPLATE = "\n\n".join(["# Current Project State", *(f"## {h}" for h in _HEADINGS.values())]) + "\n"
_TITLE = regex(r"current project state|etat (?:actuel|courant) du projet")


def is_unused(text: str) -> bool:
    """Whether it is as adoption left it."""
    return text.split() == TEMPLATE.split()


def is_latest(text: str) -> bool:
    """Whether a file of this name is Memento's."""
    titles = [title for _, _, title in Markdown(text).headings()]
    known = {SESSION_LABELS.name_of(title) for title in titles} & set(_HEADINGS)
    return len(known) >= 2 or any(_TITLE.match(fold(title)) for title in titles[:2])


def parse_latest(project: str, opened: OpenedFile) -> Iterator[Item]:
    """The handoff, and each piece of debt."""
    # As a handoff of its day, it would make late closes of the sessions that wait.
    if is_unused(opened.text):
        return
    if not is_latest(opened.text):
        if opened.text.strip():
            yield unparsed(opened, NAME, "it has none of the sections of Memento's state", project)
        return
    page = read_markdown(opened.text).body
    fields = memento_fields(page)
    number, labelled = _date_line(page), fields.pop("date", [])
    written = " ".join(labelled) if number is None else page.lines[number]
    day, faults = dated(written, (number or 0) + 1, date_order(opened.text))
    day = day or (None if faults else opened.changed)
    title, info = "Current project state", session_info(fields, page.lines)
    # Its decisions and debt come from many closes, so they belong to no one thread.
    threads_of = {part: names for part, names in info.threads_of.items() if part not in _CARRIED}
    yield Item(
        Kind.HANDOFF,
        NAME,
        title,
        opened.path,
        date=day,
        project=project,
        info=replace(info, threads_of=threads_of),
        faults=faults,
    )
    for row in rows_in(page, Part.DEBT):
        debt = entry_of(row, Part.DEBT)
        yield Item(
            Kind.DEBT,
            NAME,
            debt.text,
            opened.path,
            row.start + 1,
            row.end,
            day,
            project=project,
            retired=row.done,
            info=DebtInfo(debt.detail("revisit_when")),
        )


def _carried_rows(page: Markdown) -> list[tuple[CarriedLine, Bullet]]:
    return [
        (CarriedLine(_HEADINGS[name], without_emphasis(row.text)), row)
        for name in _CARRIED
        for row in rows_in(page, name)
    ]


def standing_lines(text: str) -> list[CarriedLine]:
    """Decisions, constraints, debt and the profile."""
    return [standing for standing, _ in _carried_rows(Markdown(text))]


def without_retired(text: str, retired: Collection[str]) -> tuple[str, list[str]]:
    """The text without the retired rows, and the lines of those rows."""
    page = Markdown(text)
    rows = (row for standing, row in _carried_rows(page) if standing.text in retired)
    taken = {number for row in rows for number in range(row.start, row.end)}
    kept = [line for number, line in enumerate(page.lines) if number not in taken]
    return "\n".join(kept), [page.lines[number] for number in sorted(taken)]


def after_close(text: str, closing: Closing) -> str:
    """The state with a session's decisions, debt and preferences added, and its new context."""
    draft, text = closing.draft, text if text.strip() else TEMPLATE
    for part in (Part.DECISIONS, Part.DEBT):
        for entry in draft.ticked(part):
            text = _with_entry(text, entry)
    text = with_preferences(text, draft.for_profile)
    context = _context(closing)
    if context or closing.threads:
        page, section = _with_section(text, Part.OUTCOME)
        said = filed(Draft(entries=context), closing.threads).sentences(Part.OUTCOME)
        text = page.with_body(section, bullet_lines(said))
    text = _dated(_with_queue(text, closing.filed.sentences(Part.NEXT_STEPS)), closing.at)
    rows = own_rows(Draft(entries=context), closing.threads)
    return with_descent(with_threads(text, rows, closing.other_threads), closing.descent)


def _context(closing: Closing) -> list[Entry]:
    """Each thread's goal and latest outcome, which this file holds under one heading."""
    draft, goals = closing.draft, {thread.name: thread.goal for thread in closing.threads}
    told = [
        entry for entry in draft.ticked(Part.GOAL) if goals.get(entry.thread) in (None, entry.text)
    ]
    told += [entry for entry in draft.ticked(Part.OUTCOME) if not entry.text.startswith(PAST)]
    return [replace(entry, part=Part.OUTCOME) for entry in told or draft.ticked(Part.ACTIONS)]


def with_preferences(text: str, preferences: Sequence[str]) -> str:
    """The profile with each preference that it lacks."""
    for preference in preferences:
        page, section = _with_section(text if text.strip() else TEMPLATE, "profile")
        rows = (bullet.text for bullet in page.bullets(section.start + 1, section.end))
        values = (label[1] if (label := split_label(row)) and label[2] else row for row in rows)
        if not any(contains(value, preference) for value in values):
            text = _with_rows(page, section, [f"- **Preferences:** {inert(preference)}"])
    return text


def _with_entry(text: str, entry: Entry) -> str:
    """A point that is there already is replaced only if the new wording says more."""
    page, section = _with_section(text, entry.part)
    for row in rows_in(page, entry.part):
        held = entry_of(row, entry.part)
        if held.identity == entry.identity:
            merged = Entry(entry.part, entry.text, {**held.details, **entry.details})
            is_same = merged.details == held.details
            return text if is_same else page.spliced(row.start, row.end, row_lines(merged))
    return _with_rows(page, section, row_lines(entry))


def _with_rows(page: Markdown, section: Section, rows: Sequence[str]) -> str:
    """Rows take the place of a "none"."""
    lines = page.lines[section.start + 1 : page.content_end(section.start, section.end)]
    if all(says_nothing(without_bullet(n).strip()) for n in lines):
        return page.with_body(section, rows)
    return page.with_rows(section, rows)


def _with_queue(text: str, steps: Sequence[str]) -> str:
    page, section = _with_section(text, Part.NEXT_STEPS)
    if rows_in(page, Part.NEXT_STEPS):
        return with_next_steps(text, steps)
    return page.with_body(section, [f"{n}. {inert(step)}" for n, step in enumerate(steps, 1)])


def _with_section(text: str, name: str) -> tuple[Markdown, Section]:
    page = Markdown(text)
    if section := section_of(page, name):
        return page, section
    level = next((s.level for s in page.sections() if SESSION_LABELS.name_of(s.title)), 2)
    page = Markdown(appended(text, f"{'#' * level} {_HEADINGS[name]}"))
    return page, page.sections()[-1]


def _header_end(page: Markdown) -> int:
    parts = (s.start for s in page.sections() if SESSION_LABELS.name_of(s.title) in _HEADINGS)
    return next(parts, len(page.lines))


def _date_line(page: Markdown) -> int | None:
    """Below the header, a plain "Date" is some decision's own."""
    header_end = _header_end(page)
    for number, line in page.prose():
        label = split_label(without_bullet(line).strip("> "))
        is_date = label and SESSION_LABELS.name_of(label[0]) == "date"
        if label and is_date and (number < header_end or fold(label[0]) == "last updated"):
            return number
    return None


def _dated(text: str, moment: datetime) -> str:
    page, line = read_markdown(text).body, f"**Last updated:** {moment:%Y-%m-%d %H:%M}"
    if (number := _date_line(page)) is not None:
        return page.spliced(number, number + 1, [line])
    at = page.content_end(0, _header_end(page))
    return page.spliced(at, at, [line])
