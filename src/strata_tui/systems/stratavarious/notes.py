"""Vault notes, read in every spelling and written to pass upstream's validator."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

from strata_tui.documents.dates import find_date
from strata_tui.documents.frontmatter import (
    quoted,
    read_frontmatter,
    with_scalar,
    with_value,
)
from strata_tui.documents.links import read_links
from strata_tui.documents.markdown import appended
from strata_tui.documents.regex import regex
from strata_tui.documents.tags import with_tags
from strata_tui.documents.text import fold, inert_block
from strata_tui.host.workspace import Workspace
from strata_tui.model.draft import CATEGORIES
from strata_tui.model.item import Fault, Item, Kind
from strata_tui.systems.base import Note, OpenedFile
from strata_tui.systems.markdown_files import (
    MarkdownFile,
    header_faults,
    read_markdown,
    with_sound_header,
)
from strata_tui.systems.note_format import NoteFormat
from strata_tui.systems.note_keys import is_marked_retired, note_info, origin_keys, with_origin
from strata_tui.systems.stratavarious.home import NAME, RESERVED_FOLDERS, find_home, project_named

_TAG = regex(r"[a-z0-9_-]+")
# Of upstream's spellings, the one that is valid YAML.
_USUAL_TAGS = '"#"'
_CATEGORY_KEYS = ("categorie", "category", "catégorie")
_FRENCH_CATEGORIES = {"erreur": "error", "environnement": "environment", "competence": "skill"}


def parse_note(folders: Sequence[str], opened: OpenedFile) -> Iterator[Item]:
    """`folders` lead from the vault to the note, and stand in for keys that it lacks."""
    page = read_markdown(opened.text)
    header = page.header
    is_in_project = len(folders) > 1 and folders[0].lower() not in RESERVED_FOLDERS
    has_project = header.has("projet") or header.has("project")
    project = folders[0] if is_in_project and not has_project else header.get("projet", "project")
    category = _category(header.get(*_CATEGORY_KEYS), *folders[-1:])
    day, tags = find_date(header.get("date")).day, header.tags()
    yield Item(
        Kind.NOTE,
        NAME,
        page.title or header.get("title") or opened.path.stem,
        opened.path,
        date=day or find_date(opened.path.stem).day,
        category=category,
        tags=tags,
        project=project_named(project),
        project_path=header.get("project_path"),
        retired="_archive" in folders or is_marked_retired(header),
        info=note_info(header, source_session=header.get("source_session")),
        links=read_links(page.body),
        faults=tuple(_faults(page, category, day, tags)),
    )


def _category(*spellings: str) -> str:
    for spelling in spellings:
        name = spelling if spelling in CATEGORIES else fold(spelling).removesuffix("s")
        if (name := _FRENCH_CATEGORIES.get(name, name)) in CATEGORIES:
            return name
    return ""


def _faults(
    page: MarkdownFile, category: str, day: date | None, tags: Sequence[str]
) -> Iterator[Fault]:
    header = page.header
    if broken := header_faults(page.body.lines, header):
        yield from broken
        return
    if not header.end:
        yield Fault("it has no frontmatter, so the index skips it", repairable=bool(category))
        return
    if not header.get("date"):
        yield Fault("it has no date", header.line_of("date"), repairable=True)
    elif day is None:
        why = find_date(header.get("date")).problem or "its date is not a full date"
        yield Fault(why, header.line_of("date"))
    written = header.get(*_CATEGORY_KEYS)
    if written.lower() not in CATEGORIES:
        why = f"{written[:30]!r} is not a category" if written else "it has no category"
        is_clear = bool(category) and (not written or _category(written) == category)
        yield Fault(why, header.line_of(*_CATEGORY_KEYS), repairable=is_clear)
    if not tags:
        yield Fault("it has no tags", header.line_of("tags"), repairable=bool(category))
    elif not all(map(_TAG.fullmatch, tags)):
        is_clear = all(map(tag_form, tags))
        yield Fault("its tags are not lower-case words", header.line_of("tags"), is_clear)


def repaired(item: Item, text: str, changed: date) -> str:
    """The note with what its name, its folder and its own header make plain."""
    text = with_sound_header(text)
    header = read_markdown(text).header
    if not header.end and not item.category:
        return text
    if not header.get("date"):
        text = with_value(text, "date", str(item.date or changed))
    key = "category" if "category" in header.values else "categorie"
    written = header.get(key)
    category = _category(written) if written else item.category
    if category and written.lower() != category:
        text = with_value(text, key, category)
    tags = [tag_form(tag) for tag in header.tags()] or [item.category]
    if all(tags) and tuple(tags) != header.tags():
        text = with_tags(text, list(dict.fromkeys(tags)), _USUAL_TAGS)
    return text


def tag_form(tag: str) -> str:
    """A tag as the validator wants it; empty if none of it can be kept."""
    spelled = tag if _TAG.fullmatch(tag) else fold(tag.replace("++", "pp"))
    return "-".join(_TAG.findall(spelled))


def note_text(workspace: Workspace, note: Note) -> str:
    tags = [tag for tag in map(tag_form, note.tags) if tag] or [note.category]
    values = {
        "date": note.day,
        "categorie": note.category,
        "tags": " ".join(f"#{tag}" for tag in dict.fromkeys(tags)),
        "projet": workspace.project.name,
        "project_path": workspace.places.abbreviate(workspace.project.main),
    }
    closed = {"source_session": note.session} if note.session else {}
    return note.text_under(values | closed | origin_keys(note))


def with_update(text: str, note: Note) -> str:
    """An existing note with a dated addition. Its old text stays as it is."""
    text = with_origin(text, note)
    return appended(text, f"## Update — {note.day}\n\n{inert_block(note.body or note.title)}")


def superseded(text: str, successor: Path, day: date) -> str:
    """A note marked as no longer in force."""
    text = with_value(text, "deprecated", "true")
    return with_value(text, "deprecated_reason", quoted(f"superseded on {day} by {successor.name}"))


class VaultNoteFormat(NoteFormat):
    """A note's header says whose it is; its folder only follows."""

    categories = CATEGORIES
    is_listed_by_category = is_shared_by_projects = True

    def tag(self, typed: str) -> str:
        return tag_form(typed)

    def tagged(self, text: str, tags: list[str]) -> str:
        return with_tags(text, tags, _USUAL_TAGS)

    def recategorised(self, note: Item, text: str, category: str) -> tuple[Path, str]:
        path = note.path
        if path.parent.name.lower() == f"{note.category}s":
            path = path.parent.with_name(f"{category}s") / path.name
        return path, with_scalar(text, _key(text, *_CATEGORY_KEYS), category)

    def folder_for(self, note: Item, for_all_projects: bool) -> Path:
        project = "" if for_all_projects else self.workspace.project.name
        home = find_home(self.workspace.places)
        folder = home.note_folder(note.category or "pattern", project)
        # Only one layout has folders for projects, and in the others nothing has to move.
        return folder if folder.parent.parent == home.vault else note.path.parent

    def adopted(self, text: str, for_all_projects: bool) -> str:
        project, places = self.workspace.project, self.workspace.places
        name, path = (
            ("", "") if for_all_projects else (project.name, places.abbreviate(project.main))
        )
        text = with_scalar(text, _key(text, "projet", "project"), quoted(name))
        is_named = path or read_frontmatter(text.split("\n")).has("project_path")
        return with_scalar(text, "project_path", quoted(path)) if is_named else text


def _key(text: str, *spellings: str) -> str:
    return next(filter(read_frontmatter(text.split("\n")).has, spellings), spellings[0])
