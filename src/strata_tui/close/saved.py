"""The draft of a close that was left unfinished. Two open apps each keep their own."""

from __future__ import annotations

import os
from datetime import datetime
from itertools import count

from msgspec import Struct, convert
from msgspec.structs import asdict, replace

from strata_tui.close.choices import Close, StepChoice
from strata_tui.close.evidence import Evidence
from strata_tui.documents.text import fold
from strata_tui.host.files import read_bytes
from strata_tui.model.draft import Draft
from strata_tui.model.session import Session
from strata_tui.sessions.draft_queue import queued_as
from strata_tui.sessions.overview import saved_drafts
from strata_tui.sessions.suggestions import Suggestion
from strata_tui.store.state import StoreFiles, files_of
from strata_tui.store.table import DRAFTS, QUEUE
from strata_tui.writing.edits import Edits


class _Source(Struct):
    """An Evidence whose entries are given by their places in the Draft."""

    entries: list[int]
    until: datetime | None
    offset: int
    commits: list[str]
    name: str = ""
    continues: str = ""
    stamp: str = ""
    is_distilled: bool = False


class _Saved(Struct):
    draft: Draft
    is_supplied: bool = False
    intentions: list[str] = []
    step_choices: dict[str, StepChoice] = {}
    chosen: list[str] = []
    offered: list[str] = []
    skipped: list[str] = []
    sources: dict[str, _Source] = {}
    retired: list[str] = []
    share: bool = False
    # The first release's choices, by a key that is blind to symbols.
    fates: dict[str, StepChoice] = {}
    ended_threads: list[str] = []
    suggestions: list[Suggestion] = []


def _as_saved(close: Close) -> _Saved:
    places = {entry: place for place, entry in enumerate(close.draft.entries)}

    def source_of(found: Evidence) -> _Source:
        entries = [places[entry] for entry in found.entries if entry in places]
        return convert(asdict(found) | {"entries": entries}, _Source)

    return _Saved(
        close.draft,
        close.is_supplied,
        [entry.text for entry in close.intentions if entry.ticked],
        {each.entry.step_key: each.choice for each in close.carried},
        list(close.chosen),
        [each.id for each in close.backlog.unclosed],
        sorted(close.skipped),
        {key: source_of(found) for key, found in close.evidence.items()},
        sorted(close.retired),
        close.share,
        ended_threads=sorted(close.ended_threads),
        suggestions=[e for e in close.suggestions if e.entry.ticked or e.entry.edited],
    )


def save(close: Close) -> None:
    """Keep the person's work so far. The file is private: it may hold what the scan blocks."""
    if not close.loader.workspace.read_only:
        files, value = _own_file(close), _as_saved(close)
        files.write(value)
        close.is_saved, close.saved_as = True, (files.path, files.encoded(value))


def _own_file(close: Close) -> StoreFiles:
    """The one that it was saved in, unless another app has saved there since; else a free one."""
    if close.saved_as and read_bytes(close.saved_as[0]) in (None, close.saved_as[1]):
        return StoreFiles(DRAFTS, close.saved_as[0])
    first = files_of(DRAFTS, close.loader.workspace).path
    paths = (first.with_stem(f"{first.stem}_{n}") if n > 1 else first for n in count(1))
    return StoreFiles(DRAFTS, next(path for path in paths if not os.path.lexists(path)))


def discard(close: Close) -> None:
    """Forget the unfinished close."""
    _own_file(close).remove()


def start_over(close: Close) -> None:
    """Forget the saved draft, and the queued Draft that it was made from."""
    workspace = close.loader.workspace
    discard(close)
    for name in queued_as(workspace, close.draft) if close.is_supplied else ():
        files_of(QUEUE, workspace).remove(name)


def hand_back(close: Close, edits: Edits) -> None:
    """With a close: remove its saved draft, and let an undo bring the draft back."""
    files = _own_file(close)
    data = files.encoded(_as_saved(close))
    twins = (path for path in saved_drafts(close.loader.workspace) if read_bytes(path) == data)
    files = StoreFiles(DRAFTS, next(twins, files.path))
    edits.reopens[files.path] = data
    edits.keep(files, None)


def resume(close: Close) -> bool:
    """Take up the saved draft, if there is one. Sessions that began or went on since join it."""
    saved = None
    for path in saved_drafts(close.loader.workspace)[:1]:
        close.saved_as = path, read_bytes(path) or b""
        saved = StoreFiles(DRAFTS, path).read(_Saved)
    if saved is None:
        return False
    close.draft, close.is_supplied, close.share = saved.draft, saved.is_supplied, saved.share
    close.skipped, close.retired, close.is_saved = set(saved.skipped), set(saved.retired), True
    close.ended_threads, close.suggestions = set(saved.ended_threads), saved.suggestions
    close.set_intentions(saved.intentions)
    for each in close.carried:
        earlier = saved.fates.get(fold(each.entry.text), StepChoice.KEEP)
        each.choice = saved.step_choices.get(each.entry.step_key, earlier)
    new = [] if saved.is_supplied else [key for key in close.chosen if key not in saved.offered]
    close.choose(each for each in close.backlog.unclosed if each.id in (*saved.chosen, *new))
    held = close.draft.entries
    for key, source in saved.sources.items():
        entries = [held[place] for place in source.entries if place < len(held)]
        if key in close.chosen and _went_on(close.chosen[key].session, source):
            close.draft.entries = [e for e in close.draft.entries if e.edited or e not in entries]
        else:
            close.evidence[key] = replace(Evidence(**asdict(source)), entries=entries)
    return True


def _went_on(session: Session, source: _Source) -> bool:
    is_later = source.until is None or session.last_active > source.until
    return is_later and session.size > source.offset
