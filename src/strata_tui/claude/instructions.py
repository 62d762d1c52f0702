"""The CLAUDE.md files and rules around a project, their imports, and which lines are sent."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

from strata_tui.claude.settings import read_settings
from strata_tui.documents.frontmatter import read_frontmatter
from strata_tui.documents.markdown import BULLET, Markdown
from strata_tui.documents.regex import regex
from strata_tui.host.files import spelled, text_or_nothing
from strata_tui.host.project import Project
from strata_tui.host.workspace import Workspace

IMPORT_HOPS = 4
_SHARED = ("CLAUDE.md", ".claude/CLAUDE.md")
_RULES = ".claude/rules"
_LOCAL = "CLAUDE.local.md"
AGENTS_NAMES = ("AGENTS.md", ".claude/AGENTS.md")
INSTRUCTION_NAMES = (*_SHARED, _LOCAL, *AGENTS_NAMES)
BOTH_KINDS = "claude-md-and-agents-md"
_IMPORT = regex(r"`[^`]*`|(?<!\S)[*_\[]{0,3}@(?=[A-Za-z0-9._~/-])((?:[^\s\\]|\\ ){1,400})")
# The client was seen to import these, and none of some thirty others, such as `mdx` and `mdc`.
_TEXT_EXTENSIONS = """
    adoc asciidoc astro bash bat c cc cfg clj cljc cljs cmake cmd conf config cpp cjs cs css csv cts
    cxx dart diff edn ejs elm env erb erl ex exs f f90 f95 fish for go gql gradle graphql h hbs hpp
    hrl hs htm html hxx ini jade java js json jsx kt kts latex less lhs lock log lua make makefile
    md mjs ml mli mts org patch php pl pm properties proto ps1 pug py pyi pyw r rake rb rs rst sass
    sbt scala scss sh sql svelte swift tex text toml ts tsx txt vue xml yaml yml zsh
"""
_IMPORTABLE = {"", *_TEXT_EXTENSIONS.split()}


class Import(NamedTuple):
    """An `@path` outside code, whether or not the file exists. Lines count from 1."""

    line: int
    written: str
    target: Path


def instruction_files(workspace: Workspace) -> list[Path]:
    """The user's CLAUDE.md, then the project's from the outermost folder in, with their imports.

    These are the files to show and to check. `session_start.py` says which of them load.
    """
    return _with_imports(workspace, (path for path, is_rules in _places(workspace) if not is_rules))


def rule_folders(workspace: Workspace) -> list[Path]:
    """The user's rules, then those from the outermost folder in."""
    return [path for path, is_rules in _places(workspace) if is_rules]


def is_outer_copy(project: Project, folder: Path) -> bool:
    """Whether it is in the main checkout, around a worktree that has its own tracked files."""
    if project.main == project.root:
        return False
    return folder in project.root.parents and folder.is_relative_to(project.client_root)


def claude_names(project: Project, folder: Path) -> tuple[str, ...]:
    """The files and the folder of rules that count in a folder, in the client's order."""
    return (_LOCAL,) if is_outer_copy(project, folder) else (*_SHARED, _RULES, _LOCAL)


def is_importable(path: Path) -> bool:
    """Whether the client takes a file of this name for text."""
    return path.suffix[1:].lower() in _IMPORTABLE


def _places(workspace: Workspace) -> list[tuple[Path, bool]]:
    """Each instruction file and folder of rules, whether or not it exists, and which it is."""
    project, claude = workspace.project, workspace.places.claude
    folders = list(reversed((project.launch, *project.launch.parents)))
    places = {claude / "CLAUDE.md": False, claude / "rules": True}
    has_own = False
    for folder in folders:
        for name in claude_names(project, folder):
            is_near = folder in (project.launch, project.root)
            path = spelled(folder, name) if is_near else folder / name
            if path not in places:
                places[path] = name == _RULES
                has_own |= not places[path] and os.path.lexists(folder / name)
    agents = [f / name for f in folders if not is_outer_copy(project, f) for name in AGENTS_NAMES]
    if has_own and any(map(os.path.lexists, agents)):
        has_own = read_settings(workspace).instruction_mode != BOTH_KINDS
    return [*places.items(), *((path, False) for path in agents if not has_own)]


def _with_imports(workspace: Workspace, starts: Iterable[Path]) -> list[Path]:
    """A project's imports are followed only inside it."""
    loaded: dict[str, Path] = {}

    def load(path: Path, hops: int, anywhere: bool) -> None:
        if loaded.setdefault(os.path.realpath(path), path) is not path:
            return
        for _, _, target in imports_of(workspace, path) if hops else ():
            is_near = anywhere or workspace.project.root in Path(os.path.realpath(target)).parents
            if is_near and os.path.isfile(target) and is_importable(target):
                load(target, hops - 1, anywhere)

    for start in filter(os.path.lexists, starts):
        load(start, IMPORT_HOPS, start == workspace.places.claude / "CLAUDE.md")
    return list(loaded.values())


def imports_of(workspace: Workspace, path: Path) -> Iterator[Import]:
    return (each for each, _ in imports_in(workspace, path, text_or_nothing(path)))


def imports_in(workspace: Workspace, path: Path, text: str) -> Iterator[tuple[Import, int]]:
    """Those of a text that lies at this path, each with the column of its `@`."""
    if "@" not in text:
        return
    page = Markdown(text, read_frontmatter(text.split("\n")).end)
    for number, line in page.prose():
        is_code = line.startswith(("    ", "\t")) and not page.lines[number - 1].strip()
        if "@" not in line or (is_code and not BULLET.match(line)):
            continue
        for match in _IMPORT.finditer(line):
            written = (match[1] or "").replace("\\ ", " ").partition("#")[0].partition("](")[0]
            if (written := written.rstrip(".,;:?!)*_")) and "\0" not in written:
                # The client starts from where the file really is.
                is_elsewhere = written.startswith("..") or os.path.islink(path)
                folder = Path(os.path.realpath(path) if is_elsewhere else path).parent
                target = os.path.normpath(folder / workspace.places.expand(written))
                yield Import(number + 1, written, Path(target)), match.start(1) - 1


def sent_lines(text: str) -> list[tuple[int, str]]:
    """The lines, numbered from 1, without frontmatter, comment blocks and blank ends."""
    lines = text.split("\n")
    header = read_frontmatter(lines)
    number = header.end if header.start == 0 and header.closed else 0
    sent = _uncommented(text, number) if "<!--" in text else list(enumerate(lines, 1))[number:]
    while sent and not sent[-1][1].strip():
        sent.pop()
    return list(dropwhile(lambda numbered: not numbered[1].strip(), sent))


def _uncommented(text: str, number: int) -> list[tuple[int, str]]:
    lines = text.split("\n")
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
        sent.append((number, line))
    return sent
