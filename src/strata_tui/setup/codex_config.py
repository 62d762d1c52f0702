"""Our server's table in Codex's `config.toml`. Each edit is checked by parsing its result."""

from __future__ import annotations

import json
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from strata_tui.documents.regex import regex
from strata_tui.errors import BadInputError
from strata_tui.setup.server import SERVER

_SERVERS = "mcp_servers"
# Codex gives a server few variables, and these say where memory is.
_VARIABLES = (
    *("CODEX_HOME", "CLAUDE_CONFIG_DIR", "STRATAVARIOUS_HOME", "StrataVarious_HOME"),
    *("KATRA_DIR", "DEVLOG_DIR", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"),
)
# A table of ours with the line break before it, up to its last line that is not a comment or blank.
_OUR_TABLE = regex(
    rf"(?m)\n?^\[{_SERVERS}\.{SERVER}(?:\..+)?\].*(?:(?:\n[ \t]*(?:#.*)?)*\n[ \t]*[^\[#\s].*)*\n?"
)


def read_toml(path: Path, text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInputError(f"{path}: not TOML ({error}); it is left as it is") from error


def server_in(values: dict[str, Any]) -> object:
    servers = values.get(_SERVERS)
    return servers.get(SERVER) if isinstance(servers, dict) else None


def with_server(text: str, words: Sequence[str]) -> str | None:
    """`None` where the file's layout takes no such table. The person's own keys in ours stay."""
    # A JSON string or list of strings is TOML too.
    command, arguments = (json.dumps(v, ensure_ascii=False) for v in (words[0], list(words[1:])))
    lines = f"command = {command}\nargs = {arguments}\n"
    if table := _OUR_TABLE.search(text):
        heading, found, rest = (
            regex(r"(?m)^(?:command|args) *=.*\n?").sub("", table[0]).partition("]\n")
        )
        edited = text.replace(table[0], heading + found + lines + rest, 1)
    else:
        variables = json.dumps(_VARIABLES)
        edited = (
            text + "\n" * bool(text) + f"[{_SERVERS}.{SERVER}]\n{lines}env_vars = {variables}\n"
        )
    return edited if _differs_only_in_ours(text, edited, is_there=True) else None


def without_server(text: str) -> str | None:
    """`None` where the entry is not written as a table of its own."""

    def gap(table: Any) -> str:
        """Lines that stood either side of it must not run together."""
        before, after = text[: table.start()], text[table.end() :]
        return "\n" * bool(before and after and not before.endswith("\n"))

    edited = _OUR_TABLE.sub(gap, text)
    return edited if _differs_only_in_ours(text, edited, is_there=False) else None


def _differs_only_in_ours(text: str, edited: str, is_there: bool) -> bool:
    try:
        old, new = tomllib.loads(text), tomllib.loads(edited)
    except ValueError:
        return False
    if (server_in(new) is not None) != is_there:
        return False
    for values in (old, new):
        values.setdefault(_SERVERS, {}).pop(SERVER, None)
    return old == new
