"""`not-loaded`: Claude's notes that were written inside the project, not in its memory folder."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from strata_tui.audit.checks.stranded import adopt
from strata_tui.audit.context import AuditContext
from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.claude.paths import ARCHIVE, memory_folder
from strata_tui.documents.frontmatter import read_frontmatter
from strata_tui.documents.text import count
from strata_tui.host.files import markdown_files, name_key, names_in, text_or_nothing
from strata_tui.writing.edits import Edits

_TYPES = ("user", "feedback", "project", "reference")


def misplaced_notes(context: AuditContext) -> Iterator[Finding]:
    """A folder that instructions name is read. One that shares a note is a mirror, and may lag."""
    workspace, own = context.workspace, memory_folder(context.workspace)
    held = set(map(name_key, (*names_in(own), *names_in(own / ARCHIVE))))
    for folder in _likely_folders(context):
        if workspace.project.root not in folder.resolve().parents or own == folder:
            continue
        files = (path for path in markdown_files(folder, deep=False) if path not in context.files)
        claudes = list(filter(_is_claudes, files))
        notes = [path for path in claudes if name_key(path.name) not in held]
        if notes and not _is_named_by_instructions(context, folder):
            move = Fix("move into auto memory", partial(_move, context, folder, own), moves=True)
            # Moving a mirror would bring back the notes that were forgotten or renamed since.
            is_mirror = notes != claudes
            yield Finding(
                "not-loaded",
                Severity.INFO if is_mirror else Severity.WARNING,
                folder,
                1,
                f"{count(len(notes), 'note')} of Claude's in the project, where none loads",
                () if is_mirror else (move,),
                (own,),
                tuple(path.name for path in notes),
            )


def _likely_folders(context: AuditContext) -> list[Path]:
    """Where a relative path, or one without the home folder, puts them."""
    project, root = context.workspace.project, context.workspace.project.root
    tops = dict.fromkeys((root, project.launch))
    folders = [top / name for top in tops for name in ("memory", ".claude/memory")]
    if root != context.workspace.places.home:
        nested = root / ".claude/projects"
        folders += (nested / name / "memory" for name in names_in(nested))
    return list(filter(os.path.isdir, folders))


def _is_claudes(path: Path) -> bool:
    header = read_frontmatter(text_or_nothing(path).split("\n"))
    return header.get("type") in _TYPES and bool(header.get("description"))


def _is_named_by_instructions(context: AuditContext, folder: Path) -> bool:
    name = f"{os.path.relpath(folder, context.workspace.project.root)}/"
    cited = (
        p for f in context.loaded if f in context.summaries for p in context.summaries[f].paths
    )
    return any(f"{path.lstrip('@').removeprefix('./')}/".startswith(name) for path in cited)


def _move(context: AuditContext, folder: Path, own: Path, edits: Edits) -> None:
    if context.workspace.git.tracked(list(markdown_files(folder))):
        edits.notice(
            "Git tracks these notes: they may be someone else's, and will leave the project"
        )
    adopt(folder, own, edits)
