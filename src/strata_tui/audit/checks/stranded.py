"""`stranded`: memory filed under a name that no session uses, or that two projects use."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from strata_tui.audit.citations import paths_in
from strata_tui.audit.context import AuditContext
from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.claude.paths import ARCHIVE, folder_name, memory_folder, projects_folder
from strata_tui.documents.links import (
    read_links,
    retargeted,
)
from strata_tui.documents.markdown import BULLET, Markdown, appended
from strata_tui.documents.text import count
from strata_tui.host.files import markdown_files, name_key, names_in, spelled, text_or_nothing
from strata_tui.host.project import Project, find_project
from strata_tui.transcripts.claude.projects import origin_of, other_memory_folders, sessions_in
from strata_tui.writing.edits import Edits

_LEAST_CITED = 2


def stranded(context: AuditContext) -> Iterator[Finding]:
    """Other memory folders that are, or may be, this project's."""
    workspace = context.workspace
    own = memory_folder(workspace)
    for folder in other_memory_folders(workspace):
        files = list(markdown_files(folder))
        if not files or own.resolve() in folder.resolve().parents:
            continue
        origin = origin_of(folder.parent)
        is_gone = origin is None or not os.path.isdir(origin)
        proof = _proof(context, folder.parent, origin, is_gone, files)
        guess = _guess(context, folder.parent) if is_gone and not proof else ""
        if not (proof or guess or (is_gone and context.all_projects)):
            continue
        source = workspace.places.abbreviate(origin) if origin else folder.parent.name
        merge = Fix("merge into this project", partial(adopt, folder, own), moves=True)
        yield Finding(
            "stranded",
            Severity.WARNING if proof else Severity.INFO,
            folder,
            1,
            f"{count(len(files), 'file')} of {source}, {proof or guess or 'which is gone'}",
            (merge,),
            (own,),
            tuple(str(path.relative_to(folder)) for path in files),
        )


def _proof(
    context: AuditContext, folder: Path, origin: Path | None, is_gone: bool, files: list[Path]
) -> str:
    project, name = context.workspace.project, folder.name
    if name == folder_name(project.main):
        return "unread since a setting moved its memory"
    if name in map(folder_name, project.former):
        return "where this project was before"
    if origin and not is_gone:
        is_part = project.git_dir is not None and find_project(origin).main == project.main
        return "a part of this project whose memory is now the root's" if is_part else ""
    # A home folder under git has every project below it.
    if project.main != context.workspace.places.home and _was_inside(project, name, origin):
        return "a worktree or folder of this project that is gone"
    own_sessions = sessions_in(projects_folder(context.workspace) / folder_name(project.main))
    is_namesake = origin is not None and origin.name == project.main.name
    if is_namesake or any(folder_name(session.cwd) == name for session in own_sessions):
        return "where this project was before"
    texts = map(text_or_nothing, files)
    paths = (Path(path) for text in texts for path in paths_in(text) if path[0] not in "/~")
    cited = {path for path in paths if path.suffix and path.parent.name}
    here = sum(os.path.exists(project.root / path) for path in cited)
    is_about_us = here >= _LEAST_CITED and here * 2 > len(cited)
    return "which is gone; they cite this project's files" if is_about_us else ""


def _was_inside(project: Project, name: str, origin: Path | None) -> bool:
    if origin and project.git_dir and project.main in origin.parents:
        return True
    listed = {folder_name(worktree) for worktree in project.worktrees}
    return name in listed or name.startswith(folder_name(project.main / ".claude/worktrees/"))


def _guess(context: AuditContext, folder: Path) -> str:
    """Why a folder that is gone may have become this one."""
    main = context.workspace.project.main
    if folder.name.endswith(folder_name(f"/{main.name}")):
        return "which is gone and had this project's name"
    if not folder.name.startswith(folder_name(f"{main.parent}/")):
        return ""
    if folder.name.startswith(folder_name(f"{main}/")):
        return "which is gone and may have been a worktree"
    ours = [session.started for session in sessions_in(folder.parent / folder_name(main))]
    theirs = [session.last_active for session in sessions_in(folder)]
    follows = not ours or (bool(theirs) and max(theirs) <= min(ours))
    return "which is gone and may be this project's old name" if follows else ""


def shared_names(context: AuditContext) -> Iterator[Finding]:
    """Another project that is filed under this one's name."""
    workspace, main = context.workspace, context.workspace.project.main
    own, name = memory_folder(workspace), folder_name(main)
    launched = (
        {session.cwd for session in sessions_in(own.parent)} if own.parent.name == name else ()
    )
    for cwd in sorted(launched):
        if folder_name(cwd) == name and os.path.isdir(cwd) and not os.path.samefile(cwd, main):
            message = f"{workspace.places.abbreviate(Path(cwd))} shares this memory folder"
            advice = "Rename one project, or set autoMemoryDirectory in its local settings."
            yield Finding(
                "stranded", Severity.WARNING, own, 1, message, (), (Path(cwd),), (advice,)
            )
    project = workspace.project.name
    namesakes = {
        item.project_path
        for item in context.memory.elsewhere
        if item.project == project and not item.origin.other_memory
    }
    shared = {item.system for item in context.memory.elsewhere if item.project_path in namesakes}
    unsure = [
        item
        for item in context.notes
        if item.system in shared and item.project == project and not item.project_path
    ]
    for other in sorted(namesakes) if unsure else ():
        message = f"{other} has this project's name, so notes marked only by name show in both"
        related = tuple(item.path for item in unsure[1:])
        yield Finding("stranded", Severity.INFO, unsure[0].path, 1, message, (), related)


def adopt(old: Path, own: Path, edits: Edits) -> None:
    """Move every note. Of two that differ under one name both stay, the newcomer numbered."""
    old_index, index = spelled(old, "MEMORY.md"), spelled(own, "MEMORY.md")
    files = [path for path in markdown_files(old) if edits.exists(path)]
    names = {name_key(name) for name in (*names_in(own), *(path.name for path in files))}
    targets: dict[Path, Path] = {}
    for path in (path for path in files if path != old_index):
        target = spelled(own, path.relative_to(old).as_posix())
        if edits.exists(target) and edits.read_bytes(target) != edits.read_bytes(path):
            target = edits.free_path(target.parent, target.stem, names)
        targets[path] = target
    for path, target in targets.items():
        is_held = edits.exists(target)
        text = edits.read(path)
        edits.move(path, target)
        if not is_held and (changed := _following(text, path.parent, targets)) != text:
            edits.write(target, changed)
    if old_index not in files:
        return
    listing = _following(edits.read(old_index), old, targets)
    if edits.read(index).strip():
        edits.write(index, _joined(edits.read(index), listing))
        edits.move(old_index, edits.free_path(own / ARCHIVE, "stranded-index"))
    else:
        edits.move(old_index, index)
        edits.write(index, listing)


def _following(text: str, folder: Path, targets: dict[Path, Path]) -> str:
    """The text with its links following the notes that were numbered."""
    for link in read_links(Markdown(text), rows=True):
        is_stem = link.style == "wiki" and not link.target.endswith(".md")
        path = folder / (f"{link.target}.md" if is_stem else link.target)
        if (target := targets.get(path)) and target.name != path.name:
            head, slash, _ = link.target.rpartition("/")
            text = retargeted(text, link, head + slash + (target.stem if is_stem else target.name))
    return text


def _joined(index: str, listing: str) -> str:
    held, page = set(index.split("\n")), Markdown(listing)
    lines = [
        line
        for line, is_prose in zip(page.lines, page.is_prose, strict=True)
        if not is_prose or not line.strip() or not (line in held or line.startswith("# "))
    ]
    added = "\n".join(lines).strip("\n")
    if BULLET.match(added) and BULLET.match(index.removesuffix("\n").rpartition("\n")[2]):
        return index.removesuffix("\n") + f"\n{added}\n"
    return appended(index, added) if added else index
