"""Forgetting, renaming, tagging, merging and superseding notes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from strata_tui.claude.paths import ARCHIVE
from strata_tui.documents.frontmatter import with_items
from strata_tui.documents.text import one_line, without_emphasis
from strata_tui.errors import BadInputError
from strata_tui.memory.links import space_of
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.item import Item
from strata_tui.notes.curation import (
    Curation,
    is_personal,
    propose_curation,
    refuse_retired,
    unwritable,
)
from strata_tui.notes.relinking import Destination
from strata_tui.notes.rewrite import rewrite
from strata_tui.writing.privacy import would_publish
from strata_tui.writing.proposal import Proposal, title_words, titled

_LONGEST_TITLE, _LONGEST_TAG = 200, 60


def propose_forgetting(loader: MemoryLoader, notes: Sequence[Item]) -> Proposal:
    """Archive them. One that is in an archive stays where it is."""

    def forget(curation: Curation, own: list[Item]) -> None:
        curation.retiring.archive(*(n for n in own if not (n.retired and ARCHIVE in n.path.parts)))

    return propose_curation(loader, "Forget", notes, forget)


def propose_renaming(loader: MemoryLoader, note: Item, title: str) -> Proposal:
    """Give it a title, and its file the name that goes with that."""
    if not 0 < len(title := one_line(title)) <= _LONGEST_TITLE:
        raise BadInputError(f"a title has 1 to {_LONGEST_TITLE} characters, not {len(title):,}")

    def rename(curation: Curation, own: list[Item]) -> None:
        (note,), edits = own, curation.edits
        form = curation.format_of(note)
        path = curation.free_path(note, note.path.with_stem(form.stem(note, title)))
        old_titles = note.title, curation.title_of(note)
        where = Destination(path, space_of(note), True, title=title, old_titles=old_titles)
        curation.retiring.follow({note: where})
        text = form.retitled(edits.read(note.path), title)
        shown = curation.read_back(note, text).title
        # A system may put a mark before a title, as in "Proposed: Use Redis".
        if shown == note.title and not f": {shown}".endswith(f": {without_emphasis(title)}"):
            raise unwritable(note)
        if path != note.path:
            edits.move(note.path, path)
        edits.write(path, text)
        edits.title = titled("Rename to", title)

    return propose_curation(loader, "Rename", [note], rename)


def propose_tagging(
    loader: MemoryLoader,
    notes: Sequence[Item],
    added: Sequence[str],
    removed: Sequence[str] = (),
) -> Proposal:
    """Add some tags and remove others. Commas, spaces and `#` only separate them."""
    new, gone = _tags_in(added), {tag.casefold() for tag in (*removed, *_tags_in(removed))}
    if not new and not gone:
        raise BadInputError("there is no tag to add or remove")
    for tag in new:
        if len(tag) > _LONGEST_TAG or not re.fullmatch(r"\w[\w./+-]*", tag):
            raise BadInputError(
                f"{tag[:_LONGEST_TAG]}: a tag has up to {_LONGEST_TAG} letters, digits and ./+-_"
            )

    def tag_all(curation: Curation, own: list[Item]) -> None:
        for note in own:
            form = curation.format_of(note)
            for tag in (tag for tag in new if not form.tag(tag)):
                raise BadInputError(f"{tag}: {loader.systems.of(note).label} cannot take this tag")
            kept = (tag for tag in note.tags if tag.casefold() not in gone)
            _set_tags(curation, note, [*kept, *map(form.tag, new)])

    return propose_curation(loader, "Tag", notes, tag_all)


def _tags_in(typed: Sequence[str]) -> list[str]:
    return [tag for words in typed for tag in re.findall(r"[^\s,#]+", words)]


def _set_tags(curation: Curation, note: Item, wanted: list[str]) -> None:
    spellings: dict[str, str] = {}
    for tag in filter(None, wanted):
        spellings.setdefault(tag.casefold(), tag)
    if (tags := list(spellings.values())) != list(note.tags):
        text = curation.format_of(note).tagged(curation.edits.read(note.path), tags)
        if set(curation.read_back(note, text).tags) != set(tags):
            raise unwritable(note)
        rewrite(curation.loader, curation.edits, note, lambda _: text)


def propose_merging(
    loader: MemoryLoader, notes: Sequence[Item], into: Item, share: bool = False
) -> Proposal:
    """Add to one note the text, tags and cues that only the others have, and archive those."""

    def merge(curation: Curation, own: list[Item]) -> None:
        keeper = curation.current(into)
        refuse_retired(keeper, *own)
        curation.edits.title += f" into {title_words(curation.title_of(keeper))}"
        is_public = bool(would_publish(loader.workspace, [keeper.path]))
        for note in own:
            if is_public and is_personal(note) and not curation.may_publish(note, share):
                raise BadInputError(
                    f"{note.path.name} is about you, and git would publish {keeper.path.name}; "
                    "merge the other way round, or use note merge --share"
                )
            curation.retiring.merge(note, keeper)
        tags = (curation.format_of(keeper).tag(tag) for note in own for tag in note.tags)
        _set_tags(curation, keeper, [*keeper.tags, *tags])
        cues = list(dict.fromkeys(cue for note in own for cue in note.recall.cues))
        rewrite(loader, curation.edits, keeper, partial(with_items, key="cues", items=cues))
        _list_in_their_place(curation, own, keeper)

    proposal = propose_curation(loader, "Merge", _without(into, notes), merge)
    proposal.subject = into.path
    return proposal


def propose_superseding(loader: MemoryLoader, notes: Sequence[Item], by: Item) -> Proposal:
    """Mark them as replaced. They stay where they are, out of force and out of the index."""

    def supersede(curation: Curation, own: list[Item]) -> None:
        successor = curation.current(by)
        refuse_retired(successor, *own)
        curation.edits.title += f" by {title_words(curation.title_of(successor))}"
        for note in own:
            curation.retiring.supersede(note, successor)
            if not curation.read_back(note, curation.edits.read(note.path)).retired:
                raise unwritable(note)
        _list_in_their_place(curation, own, successor)

    return propose_curation(loader, "Supersede", _without(by, notes), supersede)


def _without(other: Item, notes: Sequence[Item]) -> list[Item]:
    return [note for note in notes if note.path != other.path]


def _list_in_their_place(curation: Curation, old: list[Item], new: Item) -> None:
    if any(map(curation.retiring.is_listed, old)) and not curation.retiring.is_listed(new):
        curation.list_in_index(new)
