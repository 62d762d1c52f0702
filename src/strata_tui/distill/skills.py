"""The existing skills that a session touched on, and a patch to one section of one of them."""

from __future__ import annotations

from pathlib import Path

from msgspec import Struct

from strata_tui.documents.markdown import Markdown, Section
from strata_tui.documents.text import fold, inert_block, one_line
from strata_tui.errors import ConflictError
from strata_tui.host.files import names_in, text_or_nothing
from strata_tui.language.words import terms
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.item import Kind
from strata_tui.model.memory import Memory
from strata_tui.scan.scrubbing import scrubbed
from strata_tui.systems.markdown_files import read_markdown
from strata_tui.writing.edits import Edits
from strata_tui.writing.proposal import Proposal, propose

_MOST_SENT = 3
_LONGEST_SENT = 6_000


class Skill(Struct, frozen=True):
    """A `SKILL.md`, or a note of the category `skill`."""

    name: str
    path: Path
    text: str


class SkillPatch(Struct, frozen=True):
    """New text for the lines under one heading. It is never part of a close's own Plan."""

    skill: Skill
    section: str
    body: str
    why: str


def skills_touched(loader: MemoryLoader, memory: Memory, digest: str) -> list[Skill]:
    """Those whose name the session uses. One that cannot be sent whole cannot be patched."""
    workspace, said = loader.workspace, terms(digest)
    folders = (workspace.project.root / ".claude/skills", workspace.places.claude / "skills")
    named = [(name, up / name / "SKILL.md") for up in folders for name in names_in(up)]
    notes = (note for note in memory.newest(Kind.NOTE) if note.category == "skill")
    named += [(note.title, note.path) for note in notes if not note.retired]
    found: list[Skill] = []
    for name, path in named:
        words = terms(name)
        # Setup would overwrite a patch to our own skill.
        if name == "strata" or not words or len(words & said) < len(words) * 0.75:
            continue
        text = text_or_nothing(path)
        whole = f"{name}\n{text}"
        if 0 < len(text) <= _LONGEST_SENT and scrubbed(workspace.sensitive_terms, whole) == whole:
            found.append(Skill(one_line(name), path, text))
        if len(found) == _MOST_SENT:
            break
    return found


def section_of(text: str, heading: str) -> tuple[Markdown, Section] | None:
    """The section under a heading. The title's would be the whole skill."""
    page = read_markdown(text).body
    wanted = (s for s in page.sections() if s.level > 1 and fold(s.title) == fold(heading))
    return next(((page, section) for section in wanted), None)


def propose_skill_patch(loader: MemoryLoader, patch: SkillPatch) -> Proposal:
    """Replace that one section, if it still reads as it did when Claude saw it."""

    def lines_of(found: tuple[Markdown, Section] | None) -> list[str]:
        return found[0].lines[found[1].start : found[1].end] if found else []

    def build(edits: Edits) -> None:
        path = patch.skill.path
        found = section_of(edits.read(path), patch.section)
        if not found or lines_of(found) != lines_of(section_of(patch.skill.text, patch.section)):
            where = loader.workspace.label(path)
            raise ConflictError(
                f"{where}: its section {patch.section} has changed since; ask again"
            )
        page, section = found
        end = page.content_end(section.start, section.end)
        gap = [""] if end > section.start + 1 and not page.lines[section.start + 1].strip() else []
        body = inert_block(patch.body).split("\n")
        edits.write(path, page.spliced(section.start + 1, end, [*gap, *body]))

    return propose(f"Patch the skill {patch.skill.name}", build)
