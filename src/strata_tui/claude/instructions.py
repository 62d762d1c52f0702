"""The CLAUDE.md files and rules that a session started here is given, and which of their lines."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from strata_tui.claude.settings import read_settings
from strata_tui.documents.frontmatter import read_frontmatter
from strata_tui.documents.markdown import BULLET, Markdown
from strata_tui.documents.regex import regex
from strata_tui.host.files import markdown_files, spelled, text_or_nothing
from strata_tui.host.workspace import Workspace

IMPORT_HOPS = 4
_SHARED = ("CLAUDE.md", ".claude/CLAUDE.md")
_LOCAL = "CLAUDE.local.md"
_FALLBACKS = ("AGENTS.md", ".claude/AGENTS.md")
INSTRUCTION_NAMES = (*_SHARED, _LOCAL, *_FALLBACKS)
_IMPORT = regex(r"`[^`]*`|(?<!\S)\*{0,3}@((?:[^\s\\]|\\ ){1,400})")
_NOT_TEXT = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".pdf", ".zip")


class Import(NamedTuple):
    """An `@path` outside code, whether or not the file exists. Lines count from 1."""

    line: int
    written: str
    target: Path


def instruction_files(workspace: Workspace) -> list[Path]:
    """The user's CLAUDE.md, then the project's from the outermost folder in, with their imports."""
    starts = [path for path, is_rules in _places(workspace) if not is_rules]
    return _with_imports(workspace, starts, workspace.project.root)


def rule_folders(workspace: Workspace) -> list[Path]:
    """The user's rules, then those from the outermost folder in."""
    return [path for path, is_rules in _places(workspace) if is_rules]


def session_files(workspace: Workspace) -> list[Path]:
    """The instructions, rules and imports that a new session starts with, in its order."""
    starts: list[Path] = []
    for path, is_rules in _places(workspace):
        starts += filter(_always_applies, markdown_files(path)) if is_rules else [path]
    excluded = [
        pattern
        for _, values in read_settings(workspace).layers
        if isinstance(patterns := values.get("claudeMdExcludes"), list)
        for pattern in patterns
        if isinstance(pattern, str)
    ]
    wanted = (path for path in starts if not any(fnmatchcase(str(path), p) for p in excluded))
    return _with_imports(workspace, wanted, workspace.project.launch)


def _always_applies(rule: Path) -> bool:
    # A rule with `paths:` arrives only once a matching file is touched.
    paths = read_frontmatter(text_or_nothing(rule).split("\n")).get_list("paths")
    return set(paths) <= {"**"}


def _places(workspace: Workspace) -> list[tuple[Path, bool]]:
    """Each instruction file and folder of rules, whether or not it exists, and which it is."""
    project, claude = workspace.project, workspace.places.claude
    folders = list(reversed((project.launch, *project.launch.parents)))
    places = {claude / "CLAUDE.md": False, claude / "rules": True}
    has_own = False
    for folder in folders:
        # A worktree inside the main checkout has its own copy of the tracked files.
        is_outer_copy = folder == project.main and folder in project.root.parents
        for name in (_LOCAL,) if is_outer_copy else (*_SHARED, ".claude/rules", _LOCAL):
            is_near = folder in (project.launch, project.root)
            path = spelled(folder, name) if is_near else folder / name
            if path not in places:
                places[path] = name == ".claude/rules"
                has_own |= not places[path] and os.path.lexists(path)
    if not has_own:
        places |= {folder / name: False for folder in folders for name in _FALLBACKS}
    return list(places.items())


def _with_imports(workspace: Workspace, starts: Iterable[Path], inside: Path) -> list[Path]:
    """A project's import from outside `inside` loads only once the person has approved it."""
    loaded: dict[str, Path] = {}

    def load(path: Path, hops: int, anywhere: bool) -> None:
        if loaded.setdefault(os.path.realpath(path), path) is not path:
            return
        for _, _, target in imports_of(workspace, path) if hops else ():
            approved = anywhere or inside in Path(os.path.realpath(target)).parents
            if approved and os.path.isfile(target) and target.suffix.lower() not in _NOT_TEXT:
                load(target, hops - 1, anywhere)

    claude = workspace.places.claude
    for start in filter(os.path.lexists, starts):
        load(start, IMPORT_HOPS, start == claude / "CLAUDE.md" or claude / "rules" in start.parents)
    return list(loaded.values())


def imports_of(workspace: Workspace, path: Path) -> Iterator[Import]:
    text = text_or_nothing(path)
    if "@" not in text:
        return
    page = Markdown(text, read_frontmatter(text.split("\n")).end)
    for number, line in page.prose():
        is_code = line.startswith(("    ", "\t")) and not page.lines[number - 1].strip()
        if "@" not in line or (is_code and not BULLET.match(line)):
            continue
        for match in _IMPORT.finditer(line):
            written = (match[1] or "").replace("\\ ", " ").partition("#")[0].rstrip(".,;:)*")
            if written and "\0" not in written:
                target = os.path.normpath(path.parent / workspace.places.expand(written))
                yield Import(number + 1, written, Path(target))


def sent_lines(text: str) -> list[tuple[int, str]]:
    """The lines, numbered from 1, without frontmatter, comment blocks and blank ends."""
    lines = text.split("\n")
    header = read_frontmatter(lines)
    number = header.end if header.start == 0 and header.closed else 0
    page = Markdown(text, number)
    sent: list[tuple[int, str]] = []
    fence = ""
    while number < len(lines):
        line = lines[number]
        if not fence and not page.is_prose[number] and line.startswith("<!--"):
            last = next(n for n in range(number, len(lines)) if "-->" in lines[n])
            number, rest = last + 1, lines[last].partition("-->")[2]
            if rest.strip():
                sent.append((number, rest))
            # The blank lines under a comment go with it.
            while not rest.strip() and number < len(lines) and not lines[number].strip():
                number += 1
            continue
        mark = line.strip()[:3]
        if page.is_prose[number] or mark == fence:
            fence = ""
        elif not fence and mark in ("```", "~~~"):
            fence = mark
        number += 1
        if sent or line.strip():
            sent.append((number, line))
    while sent and not sent[-1][1].strip():
        sent.pop()
    return sent
