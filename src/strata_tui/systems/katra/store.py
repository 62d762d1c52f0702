"""Finding katra's store, and reading the `memory` part of its `config.yml`."""

from __future__ import annotations

import os
import re
from pathlib import Path

from msgspec import Struct

from strata_tui.documents.frontmatter import read_frontmatter
from strata_tui.errors import UnreadableError
from strata_tui.host.files import MAX_SETTINGS_BYTES, read_document
from strata_tui.host.workspace import Workspace

CONFIG = "config.yml"
_FALSE = ("false", "no", "off", "n")


class KatraSettings(Struct, frozen=True):
    """With an `error`, the values are those that could be read line by line."""

    enabled: bool = True
    types: tuple[str, ...] = ("project",)
    sensitive_terms: tuple[str, ...] = ()
    error: UnreadableError | None = None


def find_store(workspace: Workspace) -> Path | None:
    """The store that katra would use if it were started here."""
    places, launch = workspace.places, workspace.project.launch
    if named := places.named_by("KATRA_DIR") or places.named_by("DEVLOG_DIR"):
        return named if os.path.exists(named / CONFIG) else None
    for folder in (launch, *launch.parents):
        if os.path.exists(folder / CONFIG) and os.path.isdir(folder / "entries"):
            return folder
        for store in (folder / "katra", folder / "devlog"):
            if os.path.exists(store / CONFIG):
                return store
    return None


def read_katra_settings(store: Path) -> KatraSettings:
    """A slip elsewhere in the file must not switch the sensitive terms off."""
    path, text, problem = store / CONFIG, "", None
    try:
        document = read_document(path, MAX_SETTINGS_BYTES)
        text = document.text if document else ""
        memory = _memory_table(path, text)
    except UnreadableError as error:
        keys = read_frontmatter(["---", "file: config", *text.split("\n"), "---"])
        memory, problem = {key: keys.get_list(key) for key in keys.values}, error
    return KatraSettings(
        "".join(_strings(memory.get("enabled"))).lower() not in _FALSE,
        tuple(name.lower() for name in _strings(memory.get("types"))) or KatraSettings().types,
        _strings(memory.get("sensitiveterms")),
        problem,
    )


def _memory_table(path: Path, text: str) -> dict[str, object]:
    # Every hook asks for the terms, and most stores have none: spare them the import.
    if "memory" not in text.lower():
        return {}
    import yaml

    try:
        # This loader keeps every scalar a string, so that a term like `no` stays one.
        table = yaml.load(text, yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" (line {mark.line + 1})" if mark else ""
        raise UnreadableError(path, f"it is not valid YAML{where}") from error
    memory = _lower_keys(_lower_keys(table).get("memory") or {})
    if not memory and re.search(r"^\s*sensitiveTerms\s*:", text, re.IGNORECASE | re.MULTILINE):
        raise UnreadableError(path, "sensitiveTerms is not under `memory:`")
    return memory


def _lower_keys(value: object) -> dict[str, object]:
    return {str(k).lower(): inner for k, inner in value.items()} if isinstance(value, dict) else {}


def _strings(value: object) -> tuple[str, ...]:
    values = value if isinstance(value, list) else [value]
    words = (each.strip() for each in values if isinstance(each, str))
    return tuple(word for word in words if word not in ("", "null", "~"))
