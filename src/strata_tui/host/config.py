"""The optional `config.toml`."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass, fields
from pathlib import Path

from strata_tui.errors import BadInputError
from strata_tui.host.files import read_document


@dataclass(frozen=True)
class Config:
    """Each field is a public key of the file."""

    # The systems that a close writes its session to. Empty means those in use.
    write_to: tuple[str, ...] = ()
    sensitive_terms: tuple[str, ...] = ()
    share_with_team: bool = False
    theme: str = ""


def load_config(path: Path) -> Config:
    """Read the file. An unknown key or a value of the wrong type is an error."""
    document = read_document(path)
    try:
        table = tomllib.loads(document.text) if document else {}
    except tomllib.TOMLDecodeError as error:
        raise BadInputError(f"{path}: not TOML: {error}") from error
    defaults = {field.name: field.default for field in fields(Config)}
    for key, value in table.items():
        if key not in defaults:
            raise BadInputError(f"{path}: unknown key {key!r} (known: {', '.join(defaults)})")
        if isinstance(defaults[key], tuple):
            if not isinstance(value, list) or not all(isinstance(part, str) for part in value):
                raise BadInputError(f"{path}: {key} must be a list of strings")
            table[key] = tuple(value)
        elif type(value) is not type(defaults[key]):
            wanted = "true or false" if isinstance(defaults[key], bool) else "a string"
            raise BadInputError(f"{path}: {key} must be {wanted}")
    return Config(**table)
