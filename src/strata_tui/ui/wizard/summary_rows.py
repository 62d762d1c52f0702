"""The Summary's list: thread by thread, what needs a judgement first and the record folded."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterator, Sequence

from msgspec import Struct

from strata_tui.close.choices import Close
from strata_tui.distill.calls import CallReport, spending
from strata_tui.documents.text import count
from strata_tui.model.draft import Draft, Entry, Part
from strata_tui.ui.pages.page import packed, ruled
from strata_tui.ui.styles import joined, plain, shares_bar, tick
from strata_tui.ui.widgets.canvas import Runs, runs_of
from strata_tui.ui.widgets.entry_rows import PARTS_IN_ORDER, entry_rows, ink_of
from strata_tui.ui.widgets.rows import Row

_FOLDED = {Part.OUTCOME: "earlier state", Part.ACTIONS: "action", Part.FILES: "file"}


class Fold(Struct):
    """A thread's entries that are true by the record."""

    thread: str
    entries: list[Entry]


def notes_by_entry(draft: Draft) -> dict[Entry, Entry]:
    """Each ticked entry's note, which has no row of its own."""
    notes = {(note.note_on, note.session): note for note in draft.of(Part.NOTES) if note.note_on}
    ticked = (entry for entry in draft.entries if entry.ticked and entry.part is not Part.NOTES)
    return {e: note for e in ticked if (note := notes.get((e.text, e.session)))}


def summary_rows(
    close: Close,
    reports: Sequence[CallReport],
    unfolded: Container[str],
    width: int,
) -> Iterator[Row]:
    """A step that a later session has ended shows only as that."""
    notes, place = notes_by_entry(close.draft), {key: n for n, key in enumerate(close.chosen)}
    hidden = {*notes.values(), *close.ended_by_sessions()}
    shown = [entry for entry in (*close.intentions, *close.draft.entries) if entry not in hidden]
    shown.sort(
        key=lambda e: (
            PARTS_IN_ORDER.index(e.part),
            e not in close.intentions,
            place.get(e.session, len(place)),
        )
    )
    thread_of = {key: thread.name for thread in close.threads for key in thread.sessions}
    loose = (entry.thread for entry in close.intentions if not entry.thread)
    names = [*loose, *(thread.name for thread in close.threads), *(entry.thread for entry in shown)]
    for each in close.suggestions:
        yield from entry_rows(each.entry, width, "proposed")
    for name in dict.fromkeys([*names, *(thread_of.get(r.unclosed.id, "") for r in reports)]):
        own = [report for report in reports if thread_of.get(report.unclosed.id, "") == name]
        entries = [entry for entry in shown if entry.thread == name]
        spent = spending(own) if any(report.calls and report.is_over for report in own) else ""
        if (entries or own) and (name or any(names)):
            yield Row(
                "",
                plain(name or "No thread", "thread" if name else "caption"),
                aside=spent,
                is_ruled=True,
            )
        yield from (row for report in own if (row := _report_row(report)))
        states = [entry for entry in entries if entry.part is Part.OUTCOME]
        fold = Fold(name, [e for e in entries if _is_record(e, states[-1] if states else None)])
        for entry in (entry for entry in entries if entry not in fold.entries):
            note = notes.get(entry)
            aside = "yours" if entry in close.intentions else "note" * bool(note and note.ticked)
            yield from entry_rows(entry, width, aside)
        if fold.entries:
            yield _fold_row(fold, name in unfolded)
        for entry in fold.entries if name in unfolded else ():
            yield from entry_rows(entry, width)


def tally_rows(kept: Counter[Part], width: int, room: int) -> list[Runs]:
    """How much of each kind is ticked, for the reader's spare room."""
    parts = [part for part in PARTS_IN_ORDER if kept[part]]
    legend = (plain(f"{part.label} {kept[part]}", f"hue.{ink_of(part)}") for part in parts)
    rows = [
        ruled(
            joined((f"This close keeps {count(kept.total(), 'entry', 'entries')}", "caption")),
            width,
        ),
        joined(),
        shares_bar([(kept[part], ink_of(part)) for part in parts], width),
        *packed(legend, width),
    ]
    return [*map(runs_of, rows)] if parts and len(rows) <= room else []


def _is_record(entry: Entry, latest_state: Entry | None) -> bool:
    if entry.part is Part.OUTCOME:
        return bool(entry.session and latest_state and entry.session != latest_state.session)
    return entry.part in _FOLDED and not (entry.ends or entry.doubt)


def _fold_row(fold: Fold, is_open: bool) -> Row:
    counts = Counter(entry.part for entry in fold.entries)
    said = ", ".join(count(number, _FOLDED[part]) for part, number in counts.items())
    box = tick(any(entry.ticked for entry in fold.entries))
    return Row(
        f"fold {fold.thread}", joined(box, (f"{'▾' if is_open else '▸'} {said}", "muted")), fold
    )


def _report_row(report: CallReport) -> Row | None:
    key = f"call {report.unclosed.id}"
    if report.error:
        return Row(key, joined(("✗ ", "error"), plain(str(report.error), "error")), report)
    if report.is_over:
        return None
    doing = "Claude is writing…" if report.began else "Waiting for Claude…"
    aside = spending([report]) if report.began else ""
    return Row(key, joined(("◐ ", "accent"), (doing, "muted")), report, aside)
