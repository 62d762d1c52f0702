"""Which architecture artifacts some paths are, and what kind of session that makes."""

from __future__ import annotations

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from strata_tui.documents.regex import regex

# Project number, then category, then names.
Artifacts = dict[str, dict[str, list[str]]]

_FILE_NAME = regex(r"ARC-(\d{3})-([A-Z][A-Z0-9]*(?:-[A-Z][A-Z0-9]*)*)[-.]")
_CLASSES = (
    "Compliance",
    "Governance",
    "Research",
    "Procurement",
    "Architecture",
    "Planning",
    "Discovery",
    "Operations",
)


@cache
def _document_types() -> dict[str, tuple[str, str]]:
    table = tomllib.loads(Path(__file__).with_name("document_types.toml").read_text("utf-8"))
    return {code: (group, name) for group, names in table.items() for code, name in names.items()}


def artifacts_in(paths: Iterable[str]) -> Artifacts:
    """Projects ascend; categories and names keep the order in which they are first seen."""
    found: Artifacts = {}
    for path in paths:
        match = _FILE_NAME.search(path.rpartition("/")[2])
        if match and path.startswith("projects/"):
            category, name = _type_of(match[2])
            names = found.setdefault(match[1], {}).setdefault(category, [])
            names += [] if name in names else [name]
    return dict(sorted(found.items()))


def _type_of(written: str) -> tuple[str, str]:
    """The longest known code wins: `PRIN-COMP` is not `PRIN`. Each release adds new ones."""
    words = written.split("-")
    codes = ("-".join(words[:length]) for length in range(len(words), 0, -1))
    known = _document_types()
    return next((known[code] for code in codes if code in known), ("Other", written))


def session_class(artifacts: Artifacts) -> str:
    """The weightiest category present."""
    present = {category for categories in artifacts.values() for category in categories}
    return next((name.lower() for name in _CLASSES if name in present), "general")
