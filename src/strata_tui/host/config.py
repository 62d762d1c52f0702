"""The optional `config.toml`."""

from __future__ import annotations

import re
import tomllib
from pathlib import Path
from typing import Any

from msgspec import Struct, convert
from msgspec.structs import asdict

from strata_tui.documents.encoding import Document
from strata_tui.errors import BadInputError, UnreadableError
from strata_tui.host.files import MAX_SETTINGS_BYTES, read_document
from strata_tui.model.behaviours import GUARDS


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
    # For each project's copies of its sessions.
    history_limit_mb: int = 500
    # Tell the model what memory holds on a prompt, a failure or a file.
    recall: bool = True
    # These switch on what `model/behaviours.py` lists.
    guards: tuple[str, ...] = ()
    compact_gate: bool = False
    arckit_log: bool = False
    commit_reminder: bool = False
    start_line: bool = False


def load_config(path: Path) -> Config:
    """Read the file. An unknown key or a value of the wrong type is an error."""
    config, problems = read_config(path)
    if problems:
        raise problems[0]
    return config


def read_config(path: Path) -> tuple[Config, list[BadInputError]]:
    """The settings that can be used, and what is wrong with the others."""
    problems: list[BadInputError] = []
    text, defaults, sound = "", asdict(Config()), dict[str, Any]()
    try:
        text = (read_document(path, MAX_SETTINGS_BYTES) or Document()).text
        table = tomllib.loads(text)
    except UnreadableError as error:
        return Config(), [error]
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        problems.append(BadInputError(f"{path}: not TOML: {error}"))
        table = _sensitive_terms_in(text)
    for key, value in table.items():
        if key not in defaults:
            known = ", ".join(defaults)
            problems.append(BadInputError(f"{path}: unknown key {key!r} (known: {known})"))
        elif wanted := _unmet(defaults[key], value):
            problems.append(BadInputError(f"{path}: {key} must be {wanted}"))
            sound |= _sensitive_terms_in(text) if key == "sensitive_terms" else {}
        elif key == "guards" and (unknown := [name for name in value if name not in GUARDS]):
            known = ", ".join(GUARDS)
            problems.append(BadInputError(f"{path}: guards names {unknown[0]!r} (known: {known})"))
            # A slip in one name must not switch the others off.
            sound[key] = [name for name in value if name in GUARDS]
        else:
            sound[key] = value
    return convert(sound, Config), problems


def _sensitive_terms_in(text: str) -> dict[str, Any]:
    """Whatever stands in quotes after that key, since a slip must not let the terms through."""
    written = re.search(r"(?ms)^\s*sensitive_terms\b(.*?)(?=^\s*[\w-]+\s*=|^\[|\Z)", text)
    quoted = re.findall(r""""([^"\n]+)"|'([^'\n]+)'""", written[1]) if written else []
    return {"sensitive_terms": ["".join(pair) for pair in quoted]}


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
