"""Where StrataVarious keeps its files."""

from __future__ import annotations

import os
from pathlib import Path

from msgspec import Struct

from strata_tui.host.files import names_in, spelled
from strata_tui.host.places import Places
from strata_tui.model.draft import CATEGORIES
from strata_tui.systems.markdown_files import file_stem

NAME = "stratavarious"
NO_PROJECT = ("", "global", "_global")
RESERVED_FOLDERS = ("journal", "sessions", "_archive", "_global", *(f"{c}s" for c in CATEGORIES))


class Home(Struct, frozen=True):
    """`stray` is a second populated folder, which upstream's two readings of its variable make."""

    folder: Path
    stray: Path | None = None

    @property
    def working_memory(self) -> Path:
        """The last three sessions of all projects."""
        return spelled(self.folder, "STRATAVARIOUS.md")

    @property
    def index(self) -> Path:
        """The list of notes that a session is given."""
        return spelled(self.folder, "MEMORY.md")

    @property
    def profile(self) -> Path:
        """What is known about the person."""
        return spelled(self.folder, "profile.md")

    @property
    def buffer(self) -> Path:
        """The turns that the plugin captured."""
        return spelled(self.folder, "session-buffer.md")

    @property
    def vault(self) -> Path:
        """The notes, the journal and the archived sessions."""
        return spelled(self.folder, "vault")

    def log_folder(self, name: str) -> Path:
        """`journal` or `sessions`, where this vault has it."""
        flat, moved = spelled(self.vault, name), spelled(self.vault, f"_global/{name}")
        return moved if os.path.isdir(moved) and not os.path.isdir(flat) else flat

    def note_folder(self, category: str, project: str) -> Path:
        """Where a new note goes, in the layout that this vault uses."""
        names = names_in(self.vault)
        if ".v2-migrated" in names or "_global" in names:
            owner = project if project in names else file_stem(project, "project")
            owner = "_global" if not project else owner + "-project" * (owner in RESERVED_FOLDERS)
            return spelled(self.vault / owner, f"{category}s")
        has_categories = any(f"{known}s" in names for known in CATEGORIES)
        is_flat = not has_categories and any(name.lower().endswith(".md") for name in names)
        return self.vault if is_flat else spelled(self.vault, f"{category}s")


def find_home(places: Places) -> Home:
    """The variable names the parent of `memory/`, but some sessions wrote straight into it."""
    root = (
        places.named_by("STRATAVARIOUS_HOME")
        or places.named_by("StrataVarious_HOME")
        or _default_root(places)
    )
    inner = root / "memory"
    if not _is_populated(root):
        return Home(inner)
    return Home(inner, root) if _is_populated(inner) else Home(root)


def _default_root(places: Places) -> Path:
    # Upstream ignores CLAUDE_CONFIG_DIR.
    return places.home / ".claude/workspace/stratavarious"


def _is_populated(folder: Path) -> bool:
    names = {name.lower() for name in names_in(folder)}
    return "stratavarious.md" in names or (
        "vault" in names and bool(names_in(spelled(folder, "vault")))
    )


def project_named(written: str) -> str:
    """A project field's value, or nothing for the spellings of "no project"."""
    name = written.strip().strip("`")
    return "" if name.lower() in NO_PROJECT else name
