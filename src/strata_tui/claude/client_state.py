"""The few things that we read in `.claude.json`. The file is the client's, and is never copied."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from strata_tui.errors import UnreadableError
from strata_tui.host.files import form_key, read_bytes
from strata_tui.host.places import Places
from strata_tui.host.stamps import Stamp, stamp_of

# Older clients kept every prompt in it.
_MOST_BYTES = 64 << 20
_APPROVAL = "hasClaudeMdExternalIncludesApproved"


class ClientState(Struct, frozen=True):
    """Variables for every session, and the projects that may import from outside, composed."""

    env: dict[str, object] = {}
    approved_projects: frozenset[str] = frozenset()
    # MCP servers by name, under a project's composed path or under "" for all projects.
    servers: dict[str, dict[str, object]] = {}


def read_client_state(places: Places) -> ClientState:
    """Empty if the file is missing or damaged."""
    folder = places.named_by("CLAUDE_CONFIG_DIR") or places.home
    for path in (places.claude / ".config.json", folder / ".claude.json"):
        with suppress(OSError):
            return _decoded(path, stamp_of(os.stat(path)))
    return ClientState()


@lru_cache(maxsize=1)
def _decoded(path: Path, stamp: Stamp) -> ClientState:
    try:
        values = json.loads(read_bytes(path, _MOST_BYTES) or b"{}")
        answers = values.get("projects", {}).items()
        approved = frozenset(form_key(root) for root, given in answers if given.get(_APPROVAL))
        owners = [("", values), *answers]
        servers = {form_key(root): dict(given.get("mcpServers") or {}) for root, given in owners}
        return ClientState(dict(values.get("env", {})), approved, servers)
    except (UnreadableError, ValueError, TypeError, AttributeError, RecursionError):
        return ClientState()
