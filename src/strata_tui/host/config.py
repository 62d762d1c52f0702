"""The optional `config.toml`."""

from __future__ import annotations

import tomllib
from pathlib import Path

from msgspec import Struct
from msgspec.structs import asdict

from strata_tui.errors import BadInputError
from strata_tui.host.files import MAX_SETTINGS_BYTES, read_document


class Config(Struct, frozen=True):
    """Each field is a public key of the file."""

    # The systems that a close writes its session to. Empty means those in use.
    write_to: tuple[str, ...] = ()
    sensitive_terms: tuple[str, ...] = ()
    share_with_team: bool = False
    theme: str = ""
    # Action names, each with the key that it should have in place of its own.
    keys: dict[str, str] = {}
    # Given to `claude --model`: an alias or a full name.
    distill_model: str = "sonnet"
    # Have Claude write the Draft of every close, without waiting for the key.
    always_distill: bool = False
    distill_timeout_seconds: int = 300


def load_config(path: Path) -> Config:
    """Read the file. An unknown key or a value of the wrong type is an error."""
    document = read_document(path, MAX_SETTINGS_BYTES)
    try:
        table = tomllib.loads(document.text) if document else {}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInputError(f"{path}: not TOML: {error}") from error
    defaults = asdict(Config())
    for key, value in table.items():
        if key not in defaults:
            raise BadInputError(f"{path}: unknown key {key!r} (known: {', '.join(defaults)})")
        if wanted := _unmet(defaults[key], value):
            raise BadInputError(f"{path}: {key} must be {wanted}")
        table[key] = tuple(value) if isinstance(value, list) else value
    return Config(**table)


def _unmet(default: object, value: object) -> str:
    """What a value should be, if it is not of its default's kind."""
    if isinstance(default, tuple):
        is_right = isinstance(value, list) and all(isinstance(part, str) for part in value)
        return "" if is_right else "a list of strings"
    if isinstance(default, dict):
        is_right = isinstance(value, dict) and all(isinstance(v, str) for v in value.values())
        return "" if is_right else "a table of strings"
    if isinstance(default, bool):
        return "" if isinstance(value, bool) else "true or false"
    if isinstance(default, int):
        return "" if type(value) is int and value > 0 else "a whole number above 0"
    return "" if isinstance(value, str) else "a string"
