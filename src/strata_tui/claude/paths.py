"""Which of Claude Code's folders belong to a project."""

from __future__ import annotations

import os
import re
import struct
import unicodedata
from pathlib import Path

from strata_tui.claude.settings import NO, YES, read_settings
from strata_tui.host.files import form_key, forms_of, names_in
from strata_tui.host.workspace import Workspace

# Claude Code cuts a longer name here and adds a hash.
NAME_LIMIT = 200
_BASE_36 = "0123456789abcdefghijklmnopqrstuvwxyz"
# Where we put the notes that are retired from a memory folder.
ARCHIVE = "_archive"


def folder_name(path: Path | str) -> str:
    """Claude Code's name for a folder. It counts UTF-16 units, as JavaScript does."""
    name = re.sub(r"[^A-Za-z0-9]", lambda m: "--" if ord(m[0]) > 0xFFFF else "-", str(path))
    if len(name) <= NAME_LIMIT:
        return name
    digest = 0
    for (unit,) in struct.iter_unpack("<H", str(path).encode("utf-16-le", "surrogatepass")):
        digest = (digest * 31 + unit) & 0xFFFFFFFF
    digest, digits = min(digest, 2**32 - digest), ""
    while digest or not digits:
        digest, digit = divmod(digest, 36)
        digits = _BASE_36[digit] + digits
    return f"{name[:NAME_LIMIT]}-{digits}"


def projects_folder(workspace: Workspace) -> Path:
    return workspace.places.claude / "projects"


def _forced_name(workspace: Workspace) -> str:
    environ = workspace.places.environ
    name = environ.get("CLAUDE_CODE_PROJECT_DIR_NAME", "")
    return name if environ.get("CLAUDE_CONFIG_DIR") and "/" not in name and name != ".." else ""


def memory_folder(workspace: Workspace) -> Path:
    """The project's auto memory, whether or not it exists yet."""
    if chosen := _chosen_memory_folder(workspace):
        return chosen
    forced = _forced_name(workspace)
    names = [forced] if forced else map(folder_name, forms_of(workspace.project.client_root))
    folders = [projects_folder(workspace) / name / "memory" for name in names]
    return next((folder for folder in folders if os.path.isdir(folder)), folders[0])


def _chosen_memory_folder(workspace: Workspace) -> Path | None:
    """The client takes an absolute path, or one below the home folder, and composes it."""
    setting = read_settings(workspace).find("autoMemoryDirectory")
    if not setting or not re.fullmatch(r"~?/[^\0\ud800-\udfff]*", setting[1]):
        return None
    folder = Path(os.path.normpath(workspace.places.expand(setting[1])))
    above = workspace.places.home if setting[1][0] == "~" else Path("/")
    return Path(form_key(str(folder))) if above in folder.parents else None


def auto_memory_is_off(workspace: Workspace) -> str:
    """What switches auto memory off, if anything: a variable, or a settings file's path."""
    settings, name = read_settings(workspace), "CLAUDE_CODE_DISABLE_AUTO_MEMORY"
    if settings.files_switched_off_by:
        return settings.files_switched_off_by
    # Either answer overrides the setting.
    if (answer := settings.variable(name)) in (*YES, *NO):
        return name if answer in YES else ""
    setting = settings.find("autoMemoryEnabled")
    return str(setting[0]) if setting and setting[1] is False else ""


def transcripts_in(folder: Path) -> list[Path]:
    """The sessions' transcripts in one of the folders. Older clients put subagents' there too."""
    names = (name for name in names_in(folder) if name.endswith(".jsonl"))
    return [folder / name for name in names if not name.startswith("agent-")]


def transcript_folders(workspace: Workspace) -> list[Path]:
    """Folders that may hold the project's sessions, which are filed by launch folder.

    A name cannot be decoded, so `app-old` looks like `app/old`: a transcript's `cwd` decides.
    """
    roots = map(str, (*workspace.project.worktrees, *workspace.project.former))
    spellings = (
        s for r in roots for s in (r, *(unicodedata.normalize(f, r) for f in ("NFC", "NFD")))
    )
    stems = {folder_name(spelling)[:NAME_LIMIT] for spelling in spellings}
    prefixes = tuple(f"{stem}-" for stem in stems)
    parent = projects_folder(workspace)
    exact = stems | {_forced_name(workspace)}
    return [
        parent / name for name in names_in(parent) if name in exact or name.startswith(prefixes)
    ]
