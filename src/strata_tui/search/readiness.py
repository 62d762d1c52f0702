"""Recording that the indexes are current, so that the next search can be a quick one."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from strata_tui.claude.paths import projects_folder
from strata_tui.memory.item_cache import ItemDecoder
from strata_tui.memory.sources import settings_sources
from strata_tui.model.item import Kind
from strata_tui.search.embedding import how_to_get_meaning
from strata_tui.search.quick import Setting, answer_name
from strata_tui.search.searcher import Searcher
from strata_tui.store.answers import AnswerStore
from strata_tui.store.fast import quick_stamp
from strata_tui.store.state import files_of
from strata_tui.store.table import CAPTURES, KEEPING, MEANING, PAUSES
from strata_tui.transcripts.readers import watched_for_sessions


def setting_of(searcher: Searcher) -> Setting:
    workspace, decoder = searcher.loader.workspace, ItemDecoder()
    asked = "SELECT id, item FROM entries JOIN texts USING (id) WHERE kind IN (?, ?)"
    repositorys = [
        row
        for row, encoded in searcher.items.ask(asked, [Kind.DEAD_END.value, Kind.HANDOFF.value])
        if any(map(searcher.loader.authorship.is_repositorys, decoder.decode(encoded) or ()))
    ]
    advice = "" if searcher.model else how_to_get_meaning()
    return Setting(str(workspace.project.root), str(workspace.places.home), repositorys, advice)


def note_readiness(
    searcher: Searcher, answers: AnswerStore, setting: Setting, is_wide: bool
) -> None:
    """After a refresh. A search that needs the model, or has something to say, is never quick."""
    turns = searcher.turn_indexes(is_wide)
    files = [searcher.items.file.path_on_disk, *(index.file.path_on_disk for index in turns)]
    feeds = [searcher.feeds.get(index.source.root) for index in turns]
    is_plain = all(feed and not feed.why_off and not feed.problems for feed in feeds)
    if searcher.model or not (is_plain and all(files) and searcher.items.is_complete):
        return
    value = {
        "items": files[0],
        "owners": None if is_wide else searcher.items.own_owners(),
        "turns": [[file, *index.source[1:]] for file, index in zip(files[1:], turns, strict=True)],
        "setting": setting,
    }
    kept = (
        files_of(s, index.loader.workspace).path for index in turns for s in (CAPTURES, KEEPING)
    )
    ours = {path: quick_stamp(path) for path in map(str, (*files, *kept))}
    workspace = searcher.loader.workspace
    answers.store(workspace, answer_name(is_wide), value, _sources(searcher, is_wide), ours)


def _sources(searcher: Searcher, is_wide: bool) -> Iterator[Path | str]:
    own = searcher.loader.workspace
    yield from searcher.loader.sources()
    yield from (files_of(store, own).path for store in (PAUSES, MEANING))
    if own.project.git_dir:
        # A commit can change who wrote a line.
        yield own.project.git_dir / "logs/HEAD"
    if is_wide:
        yield from projects_folder(own).glob("*")
    for index in searcher.turn_indexes(is_wide):
        workspace = index.loader.workspace
        yield from (*settings_sources(workspace), *watched_for_sessions(workspace))
        yield from (session.path for session in searcher.feeds[index.source.root].listed)
